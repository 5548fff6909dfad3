"""The cells of a workbook: .xlsx, .xls or .ods."""

import io
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from course_lib.tables.cells import kinds, tidy
from course_lib.tables.layout import HEAD_ROWS

MAX_CELLS = 20_000_000
YEARS = set(range(1900, 2100))  # a list of contents has no other numbers
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def sheet_names(data: bytes) -> list[str]:
    """The visible sheets. A text file has none."""
    try:
        pages = CalamineWorkbook.from_filelike(io.BytesIO(data)).sheets_metadata
    except CalamineError:
        return []
    return [page.name for page in pages if page.visible == SheetVisibleEnum.Visible]


def read_sheet(data: bytes, sheet: str | None) -> tuple[list[list[Any]], list[str]]:
    """The rows of that sheet, or of the first with rows of numbers, or the fullest; and notes."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    if sheet is not None and sheet not in book.sheet_names:
        raise ValueError(f"There is no sheet {sheet!r}. Choose from {book.sheet_names}.")
    names = [sheet] if sheet else sheet_names(data)
    most, chosen, rows = 0, "", []
    for name in names:
        page = book.get_sheet_by_name(name, load_merged_cells=False)
        if (page.total_height + 1) * (page.total_width + 1) > MAX_CELLS:
            raise ValueError(f"Sheet {name!r} has over {MAX_CELLS:,} cells. Use a part.")
        cells = page.to_python(skip_empty_area=False)
        no_years = ([cell for cell in row if cell not in YEARS] for row in cells[:HEAD_ROWS])
        has_numbers = sum(kinds(row).count("number") > 1 for row in no_years) > 2
        if has_numbers or page.height * page.width > most:
            most, chosen, rows = page.height * page.width, name, cells
        if has_numbers:
            break
    notes = [f"Read the sheet {chosen!r}, of {names}. Pass sheet= for another."] * (len(names) > 1)
    return [[tidy(c).strip() if type(c) is str else c for c in row] for row in rows], notes
