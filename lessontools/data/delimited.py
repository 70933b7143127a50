"""Read delimited text. Plain numbers stay as pandas reads them, and the rest as typed."""

import csv
import io
import re
import warnings
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice

import pandas as pd

from lessontools.core.messages import counted, listed
from lessontools.data import limits
from lessontools.data.choices import Choices, folded
from lessontools.data.columns import Habits, labels
from lessontools.data.header import HEAD_ROWS, filled, find_header, is_header_repeat
from lessontools.data.numbers import GAP_WORDS, GAPS, proven_marks, read_number
from lessontools.data.report import Report

_GAPS = ["NaN", *GAPS, *GAP_WORDS, *map(str.upper, GAPS | GAP_WORDS)]
_ENDLESS = 'has a cell that never ends. Look for an unclosed ".'
_LEADING_ZERO = re.compile(rb"0(?<![\w.]0)\d\d")


def read_delimited(data: bytes, choices: Choices, report: Report, habits: Habits) -> pd.DataFrame:
    """The table in some UTF-8 text. What its numbers show about their spelling goes in `habits`.

    >>> read_delimited(b"Flats\\narea;code\\n30;007\\n", Choices(), Report("flats"), Habits())
      area code
    3   30  007
    """
    source = report.source
    separator = choices.separator or _separator(data, choices.target, source)
    if separator == " ":
        data = re.sub(rb"(?m) +$", b"", data.replace(b"\t", b" "))
    head = list(islice(_rows(io.BytesIO(data), separator, source), HEAD_ROWS))
    skip, names = find_header(head, choices, report)
    limits.check_shape(source, data.count(b"\n") - skip, len(names))
    proven = proven_marks(map(read_number, set(map(str.strip, chain(*head[skip:])))))
    habits.usual_mark = "." if separator == "," else None
    shown = None if len(proven) > 1 else min(proven, default=habits.usual_mark)
    mark = choices.decimal or shown  # if None, 1.234 could be 1234
    # Spare columns catch the end of a long row, which pandas can cut off without a word.
    spare = list(range(1 + max(map(len, head)) - len(names)))

    def parse(text: Collection[str], rows: int | None = None) -> pd.DataFrame:
        """The rows below the header, with these columns exactly as they were typed."""
        file = io.BytesIO(data)
        list(islice(_rows(file, separator, source), skip))
        gaps = {name: [*_GAPS, *choices.gaps] for name in names if name not in text}
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # that column is read again
            warnings.simplefilter("error", pd.errors.ParserWarning)
            return pd.read_csv(
                file,
                sep=separator,
                decimal=mark or ".",
                names=[*names, *spare],
                nrows=rows,
                index_col=False,
                skipinitialspace=True,
                skip_blank_lines=False,
                keep_default_na=False,
                na_values=dict.fromkeys([*text, *spare], [""]) | gaps,
                dtype=dict.fromkeys(text, object),
            )

    text = {name for name, kind in choices.kinds_among(names, source).items() if kind != "number"}
    try:
        # Most text shows in the first rows, and then the whole file is parsed only once.
        text |= set(parse(text, HEAD_ROWS)[names].select_dtypes(exclude="number"))
        table = parse(text)
    except (pd.errors.ParserError, pd.errors.ParserWarning):
        _refuse_ragged(data, separator, skip, names, source)
        raise ValueError(f"{source} {_ENDLESS}") from None
    if table[spare].count().any() or table[names[-1]].hasnans:
        _refuse_ragged(data, separator, skip, names, source)
    has_codes = bool(_LEADING_ZERO.search(data))
    plain = [name for name in names if _is_plain(table[name], mark, has_codes)]
    if len(plain) + len(text) < len(names):
        table = parse(text := set(names) - set(plain))
    # Whether NA is a gap among text depends on whether it is one among the numbers.
    if (gappy := [name for name in plain if table[name].hasnans]) and _gap_words(table[list(text)]):
        habits.gap_words |= _gap_words(parse(gappy)[gappy].where(table[gappy].isna()))
    if any(table[name].dtype.kind == "f" for name in plain):
        habits.marks |= proven
        if mark == ",":
            report.note("decimal comma", "Commas in numbers are decimal marks: 1,5 is 1.5.")
    return table[names].set_axis(table.index + skip + 1)


def _gap_words(table: pd.DataFrame) -> frozenset[str]:
    return GAP_WORDS & {folded(cell) for name in table for cell in labels(table[name])}


def _separator(data: bytes, target: str | None, source: str) -> str:
    """The separator in the line that names the target, or else in a line well clear of titles."""
    lines = [line.decode() for line in islice(io.BytesIO(data), HEAD_ROWS) if line.strip()] or [""]
    rows = [[folded(cell).strip('"') for cell in re.split("[,;|\t]", line)] for line in lines]
    naming = [at for at, row in enumerate(rows) if folded(target or "\0") in row]
    at = max(naming, key=lambda at: len(rows[at]), default=len(lines) // 2)
    line = re.sub(r"(?<=\d),(?=\d)", "", lines[at]) if ";" in lines[at] else lines[at]  # 1,5;2,5
    found = [mark for mark in "\t;|," if mark in line]  # the comma last, as it is common in text
    if not found or re.match(r" *[-\d.]+  +[-\d.?]+\s", lines[-1]):  # lined up with spaces
        return " "
    sniffer = csv.Sniffer()
    sniffer.preferred = found
    try:
        return sniffer.sniff("".join(lines[at : at + len(found)]), "".join(found)).delimiter
    except csv.Error:
        raise ValueError(
            f"The columns of {source} could be separated by any of {listed(found)}. Name one, as in"
            f" separator={found[0]!r}."
        ) from None


def _rows(file: Iterable[bytes], separator: str, source: str) -> Iterator[list[str]]:
    try:
        yield from csv.reader(map(bytes.decode, file), delimiter=separator, skipinitialspace=True)
    except csv.Error:
        raise ValueError(f"{source} {_ENDLESS}") from None


def _refuse_ragged(data: bytes, separator: str, skip: int, names: list[str], source: str) -> None:
    """pandas pads a short row, leaving cells under the wrong names.

    A row may be short only if it is a footnote, or a title above a repeat of the header.
    """
    width = len(names)
    numbered = enumerate(_rows(io.BytesIO(data), separator, source), 1)
    rows = ((number, row) for number, row in numbered if number > skip and "".join(row).strip())
    for number, row in rows:
        if len(row) == 1 < width:
            following = next((below for _, below in rows if len(filled(below)) > 1), None)
            if following is None or is_header_repeat(following, names):
                continue
        if len(row) < width or filled(row[width:]):
            raise ValueError(
                f"Row {number:,} of {source} has {counted(len(row), 'cell')} ({listed(row, 3)}),"
                f" but the table has {counted(width, 'column')}. Mend or remove that row; a value"
                f" that contains {separator!r} needs double quotes."
            )


def _is_plain(column: pd.Series, mark: str | None, has_codes: bool) -> bool:
    """Whether pandas' reading is the only one: 7 may have been 007, and 1.234 may be 1234."""
    if column.dtype.kind not in "if" or not column.abs().max() < 1e15:
        return False
    could_be_codes = has_codes and column.nunique() <= limits.CATEGORIES and not (column % 1).any()
    return not could_be_codes and (mark is not None or column.dtype.kind == "i")
