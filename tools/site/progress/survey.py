"""Find what a student has to do on a page: its exercises, and the questions of its quizzes."""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zlib import crc32

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from lessontools.course.marking.verdict import OPENINGS
from tools.notebooks import tagged
from tools.references import without_numbers
from tools.storing import quiz_cards

_HEADING = re.compile(r"^#+ +(.*)$", re.M)
_CHAPTER = re.compile(
    r"(\b(chapters?|exercises?)\s\d+(\.\d+)?|an omitted chapter)"
    r"((, | and | or | to |–)(\d+(\.\d+)?|an omitted chapter))*",
    re.I,
)
_TURN = re.compile(r"\*\*(Your turn \d+)\.\*\*")


@dataclass(frozen=True)
class Task:
    """A call of `lt.check` that waits for a student's answer, in the cell at place `cell`."""

    name: str
    cell: int
    title: str
    question: str
    variable: str
    advice: str


def fingerprint(*content: Any) -> str:
    """The twin of `fingerprint` in quiz.js, for text, truth values, None and lists of them."""
    return f"{crc32(json.dumps(content, ensure_ascii=False, separators=(',', ':')).encode()):x}"


def question_id(card: dict[str, Any]) -> str:
    ask = _CHAPTER.sub("§", card["ask"])
    options = [[_CHAPTER.sub("§", text), right] for text, _, right in card.get("options", [])]
    return fingerprint(ask, *map(card.get, ("head", "rows", "key")), options or None)


def quizzes(notebook: NotebookNode) -> dict[int, list[str]]:
    """The ids of the questions that each cell shows."""
    cards = enumerate(map(quiz_cards, notebook.cells))
    return {at: list(map(question_id, each)) for at, each in cards if each}


def tasks(notebook: NotebookNode) -> list[Task]:
    found: dict[str, Task] = {}
    title, question = "Exercise", ""
    for at, cell in enumerate(notebook.cells):
        if tagged(cell, "solution"):
            continue
        if cell.cell_type == "markdown":
            # A chapter's number and a link's address may change while the question does not.
            *before, words = _HEADING.split(cell.source)
            title = re.sub(r"[`*$]", "", before[-1]) if before else title
            title = next(iter(_TURN.findall(words)[-1:]), title)
            # Saved progress is keyed by the text, so a correction lists what it replaced.
            for current, former in cell.metadata.get("reworded", {}).items():
                words = words.replace(current, former)
            question = " ".join(without_numbers(words).split())
        elif cell.cell_type == "code":
            for name, variable in _checks(cell):
                blank = rf"^{variable} = \.\.\.[., ]*# *(.+)$"
                advice = re.search(blank, cell.source, re.M) if variable else None
                task = Task(name, at, title, question, variable, advice[1] if advice else "")
                found.setdefault(name, task)
    return list(found.values())


def _checks(cell: NotebookNode) -> Iterator[tuple[str, str]]:
    """Each check's name, and the variable that it is given. A worked example has none."""
    if "check" not in cell.source:
        return
    try:
        nodes = list(ast.walk(ast.parse(TransformerManager().transform_cell(cell.source))))
    except SyntaxError:
        return
    printed = "".join(output.get("text", "") for output in cell.outputs)
    has_blank = any(isinstance(node, ast.Constant) and node.value is ... for node in nodes)
    if not has_blank and (OPENINGS["right"] in printed or OPENINGS["wrong"] in printed):
        return
    for call in sorted((n for n in nodes if isinstance(n, ast.Call)), key=lambda n: n.lineno):
        if ast.unparse(call.func) in ("lt.check", "lessontools.check", "check"):
            given = dict(zip(("name", "answer"), call.args, strict=False))
            given |= {each.arg: each.value for each in call.keywords if each.arg}
            name, answer = given.get("name"), given.get("answer")
            if isinstance(name, ast.Constant) and isinstance(name.value, str):
                yield name.value, answer.id if isinstance(answer, ast.Name) else ""


def page_keys(pages: dict[str, list[Task]]) -> dict[str, str]:
    """A name for each page that outlives its number and, if it has exercises, its file's name."""

    def choices(page: str) -> list[str]:
        groups = [task.name.rpartition("-")[0] for task in pages[page]]
        return list(dict.fromkeys([*groups[:1], re.sub(r"^\d+\W*", "", Path(page).name), page]))

    claims = Counter(choice for page in pages for choice in choices(page))
    return {
        page: next((choice for choice in choices(page) if claims[choice] == 1), page)
        for page in pages
    }
