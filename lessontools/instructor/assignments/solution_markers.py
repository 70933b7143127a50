"""Translate nbgrader's and Otter's solution markers into the `solution` tag and comment pair."""

import ast
import re
from collections.abc import Iterable, Iterator
from typing import Any

type SavedCell = dict[str, Any]  # one entry of a notebook file's "cells"


def _compile_region(name: str, begin: str = "begin +") -> re.Pattern[str]:
    """Match the lines from `BEGIN name` to `END name`, whatever punctuation surrounds them."""
    return re.compile(rf"(?ims)^[^\w\n]*{begin}({name})[^\w\n]*$.*?^[^\w\n]*end +\1[^\w\n]*$\n?")


_HIDDEN_REGION = _compile_region("hidden tests?|mark scheme")
_MARKDOWN_SOLUTION = _compile_region("solution", begin=r"(?:begin +|# *)")
_CODE_MARKER = re.compile(r"(?im)^([ \t]*)#+ *(?:begin +)?(end +)?solution(?: no prompt)?:?[ #]*$")
_SOLUTION_LINE = re.compile(r"(?m)^([ \t]*)([^#\s].*?) *# *SOLUTION(?: NO PROMPT)? *$")
_OTTER_BLOCK = re.compile(
    r"(?:```otter\s+)?# (BEGIN|END|ASSIGNMENT) (QUESTION|SOLUTION|PROMPT|TESTS|CONFIG)\b"
)
_OTTER_HIDDEN_CELL = re.compile(r"(?i)\s*#+ *(?:hidden(?: test)?|ignore)[ #]*(?:\n|$)")
_HAND_IN_LINE = re.compile(r"(?m)^[\w.]*\bhand_in\(")


def _wrap_solution_line(match: re.Match[str]) -> str:
    try:
        ast.parse(match[2])
    except SyntaxError:  # part of a statement: the marker stays, and `assign` refuses it
        return match[0]
    return f"{match[1]}# solution\n{match[1]}{match[2]}\n{match[1]}# end solution"


def _translate_code(source: str, is_solution: bool) -> str:
    source = _SOLUTION_LINE.sub(_wrap_solution_line, _HIDDEN_REGION.sub("", source))
    source = _CODE_MARKER.sub(
        lambda match: f"{match[1]}# {'end ' * bool(match[2])}solution", source
    )
    if not is_solution or _CODE_MARKER.search(source):
        return source
    # The whole cell is the answer, apart from the lines that hand it in.
    calls = _HAND_IN_LINE.search(source)
    index = calls.start() if calls else len(source)
    if not source[:index].strip():
        return source
    return f"# solution\n{source[:index].rstrip()}\n# end solution\n{source[index:]}".rstrip()


def translate_markers(cells: Iterable[SavedCell]) -> Iterator[SavedCell]:
    """Yield each cell with only this package's markers. Hidden tests are deleted, and never run.

    An unmatched marker is left as it is, for `validate_no_visible_answers` to report.
    """
    open_blocks: set[str] = set()  # Otter's blocks span cells
    for cell in cells:
        source = "".join(cell.get("source") or "").replace("\r\n", "\n")
        metadata = cell.get("metadata", {})
        is_solution = "SOLUTION" in open_blocks or metadata.get("nbgrader", {}).get("solution")
        delimiter = _OTTER_BLOCK.match(source)
        is_private = False
        if cell["cell_type"] == "code":
            is_private = "TESTS" in open_blocks or bool(_OTTER_HIDDEN_CELL.match(source))
            source = "" if "TESTS" in open_blocks else _translate_code(source, bool(is_solution))
        elif delimiter and not _MARKDOWN_SOLUTION.search(source):
            is_private = True
            if delimiter[1] == "BEGIN":
                open_blocks.add(delimiter[2])
            else:
                open_blocks.discard(delimiter[2])
        else:
            source, region_count = _MARKDOWN_SOLUTION.subn("", _HIDDEN_REGION.sub("", source))
            is_private = (is_solution and not region_count) or "TESTS" in open_blocks
        tags = [*metadata.get("tags", ()), *["solution"] * is_private]
        yield cell | {"source": source, "metadata": metadata | {"tags": tags}}
