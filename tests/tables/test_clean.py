"""A long clean file is read by pandas alone. One flaw far down must still be found."""

from functools import partial

import pytest
from pandas.testing import assert_frame_equal

from course_lib.tables.clean import PIECE, read_clean
from course_lib.tables.layout import find_table
from course_lib.tables.reading import parse_table, read_table

NAMES = "town,land,zip,a,b\n"
ROWS = 'Ayr,DE,02134,1.5,7\n"Ely, Cambs",FR,90210,,18\nKöln,DE,10001,NA,-3\n' * 20
NEVER = [10**6]  # a row to skip, which takes any file the slow way


def quickly(text, delimiter=","):
    find = partial(find_table, header=None, skip=set(), decimal=None, delimiter=delimiter)
    return read_clean(text.encode(), delimiter, find, None)


@pytest.mark.parametrize(
    "text, delimiter",
    [
        (NAMES + ROWS, ","),
        ("Sales in 01/2024\n\n" + NAMES + ROWS + "\n\n", ","),
        (ROWS, ","),
        (NAMES + ROWS + "\nSource: ours, 01/2024\n\n", ","),
        ("a;b;c\r\n" + "1,5;2;\r\n2;3;4\r\n" * 30 + ";;\r\n* Estimated;;\r\n", ";"),
        ("day;x;y\r\n" + "01.02.2024;1,5;3\r\n03.02.2024;2,25;\r\n" * 30, ";"),
        ("a b\n" + "1  2.5\n 3 4\n" * 30, " "),
    ],
)
def test_clean_files_go_the_quick_way_and_equal_the_slow_one(text, delimiter):
    assert len(quickly(text, delimiter).rows) == 60
    table, notes = parse_table(text.encode(), "data")
    slow, slow_notes = parse_table(text.encode(), "data", skip=NEVER)
    assert_frame_equal(table, slow)
    assert notes == slow_notes


@pytest.mark.parametrize(
    "flaw",
    [
        "\n",
        ",,,,\n",
        "# later,,,,\n",
        NAMES,
        "Rome,IT\n",
        " , ,,,\n",
        "Rome ,\tIT,1,2,3\n",
        'Rome, "IT",1, 2,3\n',
        "Rome,IT,1,2\n",
        "Rome,IT,1,2,007\n",
        "Rome,IT,1,about 2,3\n",
        "Rome,IT,1,$2,3\n",
        "Windhoek,NA,1,2,3\n",
        '"New\nRoss",IE,1,2,3\n',
        "Source: ours,,,,\n",
        "Total,,,30,440\n",
    ],
)
@pytest.mark.parametrize("below", ["", ROWS], ids=["last", "within"])
def test_a_flaw_far_down_is_treated_as_the_slow_way_treats_it(flaw, below):
    data = (NAMES + ROWS + flaw + below).encode()
    table, notes = parse_table(data, "data")
    slow, slow_notes = parse_table(data, "data", skip=NEVER)
    assert_frame_equal(table, slow)
    assert notes == slow_notes


@pytest.mark.parametrize("n_notes", range(1, 7))
@pytest.mark.parametrize("within", ["", "Rome,IT,1,007,3\n", "Rome,IT,1,2\n", '"A\nB",IE,1,2,3\n'])
def test_a_footer_of_any_length_hides_no_flaw_and_is_left_out(n_notes, within):
    data = (NAMES + ROWS + within + ROWS + "Note: from 01 May, 2024\n" * n_notes).encode()
    table, notes = parse_table(data, "data")
    slow, slow_notes = parse_table(data, "data", skip=NEVER)
    assert_frame_equal(table, slow)
    assert notes == slow_notes and len(table) == 120 + bool(within)


@pytest.mark.parametrize("footer", ["", "Source: ours\n"])
def test_a_large_file_on_disk_is_read_whole(tmp_path, footer):
    (path := tmp_path / "data.csv").write_text(NAMES + ROWS * 800 + footer, encoding="utf-8")
    assert path.stat().st_size > PIECE
    table = read_table(path)
    assert len(table) == 48_000 and table["b"].sum() == 22 * 16_000


def test_rows_above_a_very_long_last_line_are_not_taken_for_a_footer():
    table, _ = parse_table((NAMES + ROWS + "Rome" * 20_000 + ",IT,1,2,3\n").encode(), "data")
    assert len(table) == 61


@pytest.mark.parametrize("flaw", ["Rome,IT,1,2,3,4\n", '"Rome,IT,1,2,3\n'])
def test_a_broken_row_far_down_is_named(flaw):
    with pytest.raises(ValueError, match="ow 62"):
        parse_table((NAMES + ROWS + flaw + ROWS).encode(), "data")


@pytest.mark.parametrize("n_comments", range(17, 23))
def test_names_near_the_end_of_the_first_look_are_found(n_comments):
    table, _ = parse_table(b"# a,b\n" * n_comments + b"Q,R\n" + b"y,n\nn,y\n" * 30, "data")
    assert table.columns.tolist() == ["Q", "R"] and len(table) == 60


def test_an_unnamed_column_that_starts_far_down_is_kept():
    rows = b"1,2,,\n3,5,,\n" * 20
    table, _ = parse_table(b"a,b,c,\n" + rows + b"1,2,,9\n" + rows, "data")
    assert table["column 4"].sum() == 9


def test_text_that_seldom_repeats_is_trimmed_and_has_gaps_too():
    names = [f"shop {letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
    rows = "".join(f"{name} ,1\n" for name in [*names, "n/a", *names])
    table, _ = parse_table(f"name,a\n{rows}".encode(), "data")
    assert table["name"].dropna().tolist() == names * 2 and len(table) == 53


def test_the_table_can_be_changed(tmp_path):
    (path := tmp_path / "data.csv").write_text(NAMES + ROWS, encoding="utf-8")
    table = read_table(path)
    table.loc[0, ["town", "a", "b"]] = "Rome", 2.5, 8
    assert table.iloc[0].tolist() == ["Rome", "DE", "02134", 2.5, 8]
