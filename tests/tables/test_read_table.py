import csv
import io
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from pandas.testing import assert_frame_equal

import course_lib as cl
from course_lib.tables import reading
from course_lib.tables.reading import parse_table

CLEAN = """id,name,spend,visits
007,José Müller,12345.5,1200
012,"Núñez, Zoë",-980.25,15
113,Åsa; Søren,,34000
240,François,0.125,7
"""
EXPECTED = pd.DataFrame(
    {
        "id": ["007", "012", "113", "240"],
        "name": ["José Müller", "Núñez, Zoë", "Åsa; Søren", "François"],
        "spend": [12345.5, -980.25, np.nan, 0.125],
        "visits": [1200, 15, 34000, 7],
    }
)
ROWS = list(csv.reader(io.StringIO(CLEAN)))


def saved(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def respelt(*changes, **dialect):
    return saved([[dict(changes).get(cell, cell) for cell in row] for row in ROWS], **dialect)


def parse(text, encode="utf-8", **options):
    return parse_table(text.encode(encode), "data.csv", **options)


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    return book


GERMAN = ("12345.5", "12.345,5"), ("-980.25", "-980,25"), ("0.125", "0,125"), ("1200", "1.200")
FORMS = {
    "clean": CLEAN,
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "tabs": saved(delimiter="\t"),
    "all quoted": saved(delimiter=";", quoting=csv.QUOTE_ALL),
    "sep line": "sep=|\n" + saved(delimiter="|"),
    "spaces after commas": CLEAN.replace(",", ", ").replace(",  ", ", "),
    "German": respelt(*GERMAN, delimiter=";"),
    "German with commas": respelt(*GERMAN),
    "French": respelt(*GERMAN, ("12345.5", "12\xa0345,5"), ("1200", "1 200"), delimiter=";"),
    "Swiss": respelt(("12345.5", "12'345.5"), delimiter=";"),
    "accountant's": respelt(("12345.5", "$12,345.50"), ("-980.25", "($980.25)"), ("1200", "1,200")),
    "title": "Sales, by customer; 2024\n\n" + saved(delimiter=";"),
    "padded title": saved([["Sales", "", "", ""], ["Exported", "2024", "", ""], *ROWS]),
    "comments": "# one, two, three, four\n" + CLEAN.replace("113", "# later\n113") + "# end\n",
    "footnote": CLEAN + "\nSource: our tills\n",
    "empty rows and columns": saved([[], *(["", *r[:2], "", *r[2:], ""] for r in ROWS), [""] * 7]),
    "rule of dashes": saved([ROWS[0], ["---"] * 4, *ROWS[1:]]),
    "totals": CLEAN + "Total,,11365.375,35222\n",
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_saved_forms_equal_the_clean_file(form, encoding, tmp_path):
    path = tmp_path / "data.CSV"
    path.write_bytes(FORMS[form].encode(encoding))
    assert_frame_equal(cl.read_table(path), EXPECTED)


@pytest.mark.parametrize("gap", ["NA", "n/a", "NULL", "-", "?", "#DIV/0!", ".", " ", "None"])
def test_spellings_of_missing(gap):
    assert_frame_equal(parse(respelt(("", gap)))[0], EXPECTED)


def test_words_that_only_look_missing_or_numeric_survive():
    table, _ = parse("land,cover,card,x\nNA,None,12345678901234567,1\nDE,n/a,12345678901234568,2")
    assert table["land"].tolist() == ["NA", "DE"]
    assert table["cover"][0] == "None" and pd.isna(table["cover"][1])
    assert table["card"].tolist() == ["12345678901234567", "12345678901234568"]


@pytest.mark.parametrize(
    "name, encoding", [("город и вес", "cp1251"), ("όνομα ηλικία", "cp1253"), ("Größe", "cp1252")]
)
def test_a_code_page_is_found_from_the_header_alone_and_reported(name, encoding):
    table, notes = parse(f"{name};x\n" + "1;2\n" * 500, encoding)
    assert table.columns[0] == name
    assert encoding in notes[0] and "encoding=" in notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("word", ["Zürich", "Côte d’Ivoire", "año"])
def test_one_accent_far_down_is_read(word, encoding):
    mark = "\ufeff" * encoding.startswith("utf-16")
    table, _ = parse(f"{mark}town;x\n" + "Ayr;2\n" * 50_000 + f"{word};3\n", encoding)
    assert table["town"].iloc[-1] == word


def test_totals_of_long_groups_are_left_out():
    group = "".join(f"shop,{n % 7 + 1},{n % 5 + 0.5}\n" for n in range(17_500))
    table, notes = parse("name,a,b\n" + f"{group}North total,70000,43750\n" * 2 + group)
    assert len(table) == 3 * 17_500 and "rows 17502, 35003." in notes[0]


def test_what_is_left_out_is_logged(tmp_path, caplog):
    path = tmp_path / "data.csv"
    path.write_text("Sales\n" + FORMS["totals"], encoding="utf-8")
    cl.read_table(path)
    assert "row 1." in caplog.text and "row 7." in caplog.text


def test_totals_without_a_label_are_left_out_too():
    table, notes = parse("a,b\n1,5\n2,6\n3,7\n4,8\n10,26")
    assert len(table) == 4 and "row 6" in notes[0]


def test_a_firm_called_total_is_no_total():
    table, notes = parse("firm,staff\nShell,90\nBP,70\nTotal,100\n")
    assert len(table) == 3 and "skip=[4]" in notes[0]


@pytest.mark.parametrize(
    "text, message, options, first_row",
    [
        (
            "a;b\n1.234;5\n2.500;6",
            "'1.234' in row 2, column 'a'.*decimal",
            {"decimal": ","},
            [1234, 5],
        ),
        ('a,b\n"1,234",5\n7,6', "decimal=", {"decimal": "."}, [1234, 5]),
        ("a,b\n1,2,5\n3,4\n5,6\n7,8", "Row 2 has more", {"skip": [2]}, [3, 4]),
    ],
)
def test_an_ambiguous_file_names_the_argument_that_settles_it(text, message, options, first_row):
    with pytest.raises(ValueError, match=message):
        parse(text)
    assert parse(text, **options)[0].iloc[0].tolist() == first_row


@pytest.mark.parametrize(
    "cell, cause", [("about 3", "'about 3' in row 4"), ('"3,5"', "row 4"), ("€3", r"$ and €")]
)
def test_a_column_with_a_stray_cell_stays_text_and_says_why(cell, cause):
    table, notes = parse(f"a,b\n$1.5,1\n2.5,2\n{cell},3\n4.5,4")
    assert table["a"][1] == "2.5" and cause in notes[0]


@pytest.mark.parametrize(
    "data, message",
    [
        (b"", "no rows"),
        (b"a,b\n", "no rows"),
        (b'a,b\n1,"2\n3,4\n', "row 2, a quotation mark"),
        ("a,b\n1,2".encode("utf-16-le"), "encoding="),
        (b"\xd0\xcf\x11\xe0old", "locked"),
        (b"PK\x03\x04cut short", "damaged"),
    ],
)
def test_unreadable_files_are_refused(data, message):
    with pytest.raises(ValueError, match=message):
        parse_table(data, "data")


def test_missing_and_huge_files_are_refused(tmp_path, monkeypatch):
    path = tmp_path / "data.csv"
    with pytest.raises(ValueError, match="cannot open"):
        cl.read_table(path)
    path.write_text(CLEAN, encoding="utf-8")
    monkeypatch.setattr(reading, "MAX_BYTES", 10)
    with pytest.raises(ValueError, match="over the limit"):
        cl.read_table(path)


def test_unnamed_and_repeated_columns_are_all_kept():
    assert parse(",x,x\n0,1,2\n1,3,4")[0].columns.tolist() == ["column 1", "x", "x (2)"]


def test_a_workbook_equals_the_clean_file(tmp_path):
    rows = [[None, i, name, "#N/A" if pd.isna(x) else x, n] for i, name, x, n in EXPECTED.values]
    dates = [["day"], [datetime(2024, 1, 31)]]
    book = workbook(about=dates, data=[["Sales"], [], [None, *EXPECTED], *rows])
    book.save(path := tmp_path / "data.xlsx")
    assert_frame_equal(cl.read_table(path), EXPECTED)
    assert cl.read_table(path, sheet="about")["day"][0] == datetime(2024, 1, 31)
    with pytest.raises(ValueError, match=r"Choose from \['about', 'data'\]"):
        cl.read_table(path, sheet="other")


@given(
    st.lists(st.lists(st.floats(-1e12, 1e12), min_size=2, max_size=2), min_size=1, max_size=6),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ","), (",", ",")]),
)
def test_numbers_come_back_or_the_doubt_is_named(rows, marks):
    table = pd.DataFrame(rows, columns=["a", "b"])
    try:
        found, _ = parse(table.to_csv(index=False, sep=marks[0], decimal=marks[1]))
    except ValueError as error:
        assert "decimal=" in str(error)
    else:
        assert_frame_equal(found, table, rtol=1e-11, atol=0, check_dtype=False)
