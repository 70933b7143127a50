"""Find answers that no marker covers in the cells that students would get."""

import ast
import io
import re
import textwrap
import tokenize
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import groupby, zip_longest

from lessontools.instructor.assignments.solution import Cell, strip_magics

_LABEL = (
    r"(?:(?:model|sample|example|correct|expected|worked|the) +)?(?:answer|solution)s?(?: key)?"
)
# "**Answer:** 8", "### Solution 2", "<summary>Solution</summary>", "```{admonition} Solution"
_LABELLED_TEXT = re.compile(
    rf"(?im)^(?P<markup>(?:<[^>\n]+>|\{{\w+\}}|[^\w\n]|_)*){_LABEL}"
    r"(?: +(?:to +)?(?:question +|q)?\d[\w.]{0,5}?)?(?:</\w+>|[*_} ])*(?:[:=]|\.[*_]*|$)"
)
_STATED_ANSWER = re.compile(r"(?i)\bthe (?:\w+ )?answer (?:is|=):? +[-*`$\"']*(?:\d|[*`\"']\w)")
_UNMATCHED_MARKER = re.compile(
    r"(?im)^\W*(?:begin|end) +(?:solution|hidden tests?|mark scheme)\W*$"
)
_PLACEHOLDER = re.compile(r"(?i)\b(?:your|type|write|enter)\b.*\b(?:here|below|answer)\b")
_PROSE_FIX = "Move it to a cell tagged `solution`, or reword it if it is no answer."
_CODE_FIX = "Delete it, or move it between `# solution` and `# end solution`."


def _find_stated_answer(text: str, following_text: str = "") -> str | None:
    """Return the line that labels an answer. A heading may label the start of `following_text`."""
    if match := _UNMATCHED_MARKER.search(text) or _STATED_ANSWER.search(text):
        return match[0]
    for match in _LABELLED_TEXT.finditer(text):
        remainder = text[match.end() :] + f"\n{following_text}" * ("#" in match["markup"])
        lines = (line for line in remainder.splitlines() if re.search(r"[^\W_]", line))
        content = next(lines, "#")
        if not content.startswith("#") and not _PLACEHOLDER.search(content):
            return f"{match[0].strip()} {content.strip()}"
    return None


def _iterate_comments(source: str) -> Iterator[str]:
    """Yield each comment's text, and each run of adjacent comments as one text."""
    tokens = tokenize.generate_tokens(io.StringIO(strip_magics(source)).readline)
    comments = [token for token in tokens if token.type == tokenize.COMMENT]
    for _, run in groupby(enumerate(comments), lambda item: item[1].start[0] - item[0]):
        lines = [token.string.lstrip("#") for _, token in run]
        yield from map(str.strip, lines)
        yield textwrap.dedent("\n".join(lines))


def _is_working(comment: str, answer_names: Collection[str], in_question: bool) -> bool:
    """Return whether `comment` is code that computes something for a question."""
    with suppress(SyntaxError, ValueError):
        nodes = list(ast.walk(ast.parse(comment)))
        is_template = any(getattr(node, "value", None) is ... for node in nodes)
        is_label = any(isinstance(node, ast.AnnAssign) for node in nodes)  # as in "Hint: len(y)"
        computes = any(
            isinstance(node, ast.Assign | ast.AugAssign | ast.Return)
            or (isinstance(node, ast.Call) and ast.unparse(node.func) not in ("print", "display"))
            for node in nodes
        )
        names = {node.id for node in nodes if isinstance(node, ast.Name)}
        is_about_question = in_question or not names.isdisjoint(answer_names)
        return computes and is_about_question and not (is_template or is_label)
    return False


def validate_no_visible_answers(cells: Sequence[Cell]) -> None:
    """Raise a ValueError that names the first hand-out cell which states or computes an answer."""
    blanks = [re.findall(r"(?m)^ *(?:(\w+) = )?\.\.\.", cell.source) for cell in cells]
    answer_names = {name for names in blanks for name in names}
    for cell, following, cell_blanks in zip_longest(cells, cells[1:], blanks):
        if cell.kind != "code":
            is_prose_next = following is not None and following.kind != "code"
            leak = _find_stated_answer(cell.source, following.source if is_prose_next else "")
        else:
            in_question = bool(cell_blanks or cell.find_calls("hand_in"))
            leaks = (
                comment
                for comment in _iterate_comments(cell.source)
                if _find_stated_answer(comment) or _is_working(comment, answer_names, in_question)
            )
            leak = next(leaks, None)
        if leak:
            fix = _CODE_FIX if cell.kind == "code" else _PROSE_FIX
            raise ValueError(f"In {cell}, students would see {textwrap.shorten(leak, 80)!r}. {fix}")
