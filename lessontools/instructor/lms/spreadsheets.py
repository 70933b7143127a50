"""Read and write small CSV and xlsx tables that people edit. Every cell is read as text."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from lessontools.core.messages import listed
from lessontools.data.limits import check_size

if TYPE_CHECKING:
    from openpyxl.cell.read_only import ReadOnlyCell

MAX_FILE_BYTES = 20_000_000
_MAX_HEADER_ROW_INDEX = 50
_SIZE_SUGGESTION = "Keep only this class's rows and save it as CSV."
_FORMULA_PATTERN = re.compile(r"'*\s*[=+\-@].", re.DOTALL)
_SCIENTIFIC_PATTERN = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)

type Rows = list[list[str]]


def format_csv(rows: Iterable[Iterable[object]]) -> str:
    """Format `rows` as CSV, escaping text that a spreadsheet would evaluate as a formula.

    >>> print(format_csv([["=1+1", -2.0, 0.1 + 0.2, None]]), end="")
    '=1+1,-2,0.3,
    """
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(map(_escape_cell, row) for row in rows)
    return buffer.getvalue()


def _escape_cell(cell: object) -> object:
    if isinstance(cell, str):
        return "'" * bool(_FORMULA_PATTERN.match(cell)) + re.sub(r"\r\n?", "\n", cell)
    return f"{cell:.10g}" if isinstance(cell, float) else cell


def _unescape_cell(cell: str) -> str:
    return (cell.removeprefix("'") if _FORMULA_PATTERN.match(cell) else cell).strip()


@lru_cache(maxsize=4096)
def normalize_heading(heading: str) -> str:
    """Return `heading` without case, whitespace and punctuation.

    >>> normalize_heading("ID number") == normalize_heading(" id_number")
    True
    """
    return "".join(filter(str.isalnum, heading.casefold()))


def is_rounded_id(cell: str) -> bool:
    """Return whether `cell` is in the scientific notation that spreadsheets give long numbers."""
    return bool(_SCIENTIFIC_PATTERN.fullmatch(cell))


def read_rows(path: str | Path, headings: Collection[str] = ("student",)) -> Rows:
    """Return the header and the non-empty rows below it, padded to the header's width.

    The header is the first row that contains the most of `headings`. The same criterion selects
    the delimiter of a CSV file and the sheet of a workbook. The escaping of `format_csv` is undone.
    """
    path = Path(path)
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {path}. Pass the path of a CSV or xlsx file.")
    check_size(path.name, path.stat().st_size, "bytes", MAX_FILE_BYTES, _SIZE_SUGGESTION)
    expected_headings = set(map(normalize_heading, headings))

    def count_headings(row: list[str]) -> int:
        return len(expected_headings.intersection(map(normalize_heading, row)))

    tables = []
    for raw_rows in _read_workbook(path) if zipfile.is_zipfile(path) else _read_delimited(path):
        if rows := [list(map(_unescape_cell, row)) for row in raw_rows if "".join(row).strip()]:
            header = max(rows[:_MAX_HEADER_ROW_INDEX], key=count_headings)
            tables.append(rows[rows.index(header) :])
    if not tables:
        raise ValueError(f"{path.name} is empty. It needs a header and at least one row.")
    header, *body = max(tables, key=lambda rows: (count_headings(rows[0]), len(rows[0]), len(rows)))
    for row in body:
        if any(row[len(header) :]):
            raise ValueError(
                f"A row of {path.name} ({listed(row)}) has more cells than its header"
                f" ({listed(header)}). Give each column a heading, and put double quotes around a"
                " value that contains the delimiter."
            )
    return [(row + [""] * len(header))[: len(header)] for row in [header, *body]]


def _read_delimited(path: Path) -> list[Rows]:
    """Return one table for each delimiter that spreadsheets use."""
    from bs4 import UnicodeDammit

    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if "\0" in text:
        raise ValueError(f"{path.name} is not a CSV or xlsx file. Save it as CSV UTF-8.")
    text = text.removesuffix("\x1a")
    if text.count('"') % 2:  # csv.reader would merge all the following rows into one cell
        raise ValueError(f'{path.name} has a " that is never closed. Remove it or close it.')
    try:
        return [
            list(csv.reader(io.StringIO(text, None), delimiter=delimiter, skipinitialspace=True))
            for delimiter in ",;\t|"
        ]
    except csv.Error as error:
        raise ValueError(f"{path.name} could not be read: {error}. {_SIZE_SUGGESTION}") from None


def _read_workbook(path: Path) -> list[Rows]:
    """Return one table for each sheet."""
    from openpyxl import load_workbook

    content = io.BytesIO(path.read_bytes())
    try:
        size = sum(member.file_size for member in zipfile.ZipFile(content).infolist())
        check_size(path.name, size, "bytes unzipped", MAX_FILE_BYTES, _SIZE_SUGGESTION)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # unsupported styles
            sheets = load_workbook(content, read_only=True, data_only=True).worksheets
            for sheet in sheets:
                sheet.reset_dimensions()  # a sheet can declare far more cells than it has
            return [[list(map(_format_cell, row)) for row in sheet.rows if row] for sheet in sheets]
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError):
        raise ValueError(f"{path.name} is not a valid xlsx file. Save it as CSV UTF-8.") from None


def _format_cell(cell: "ReadOnlyCell") -> str:
    """Return the cell's display text: 421 in the number format 00000 is 00421."""
    if isinstance(cell.value, int | float) and cell.value % 1 == 0:
        width = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
        return str(int(cell.value)).zfill(width)
    return "" if cell.value is None else str(cell.value)
