"""How large a table may be. Each limit is checked before the memory for it is spent."""

from numbers import Integral
from typing import IO

BYTES = 1_000_000_000
WORKBOOK_BYTES = 250_000_000  # unzipped; a workbook is far slower to read than text
ROWS = 2_000_000
COLUMNS = 2_000
CELLS = 100_000_000
CATEGORIES = 10_000
CLASSES = 100


def check_size(name: str, count: int, unit: str, limit: int, mend: str) -> None:
    """Refuse a count that is past its limit.

    >>> check_size("big.csv", 12, "rows", 10, "Keep fewer.")
    Traceback (most recent call last):
    ValueError: big.csv has 12 rows; the limit is 10. Keep fewer.
    """
    if count > limit:
        raise ValueError(f"{name} has {count:,} {unit}; the limit is {limit:,}. {mend}")


def check_whole_number(name: str, value: object, least: int, most: int) -> None:
    """Refuse an argument that is not a whole number within its limits."""
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}.")


def check_shape(name: str, rows: int, columns: int) -> None:
    """Refuse a table with too many rows, columns or cells.

    >>> check_shape("census.csv", 1_000_000, 50)
    """
    check_size(name, rows, "rows", ROWS, "Load a random sample of them.")
    check_size(name, columns, "columns", COLUMNS, "Keep only those that you need.")
    check_size(name, rows * columns, "cells", CELLS, "Keep fewer rows or fewer columns.")


def read_within(file: IO[bytes], name: str) -> bytes:
    """Unpack a compressed file, stopping as soon as it is too large."""
    blocks, size, lines = [], 0, 0
    while block := file.read(1 << 22):
        blocks.append(block)
        size, lines = size + len(block), lines + block.count(b"\n")
        check_size(f"The start of {name}", size, "bytes unpacked", BYTES, "Keep fewer rows.")
        check_shape(f"The start of {name}", lines - 1, 1)
    return b"".join(blocks)
