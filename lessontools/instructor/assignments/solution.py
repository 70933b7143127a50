"""The instructor's solution notebook: its cells, its questions and the files that it names."""

import ast
import hashlib
import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import starmap
from pathlib import Path
from typing import Any

from lessontools.instructor.assignments.solution_markers import translate_markers

_TIMER_PATTERN = re.compile(r"^([ \t]*)%time ", re.M)
_RUN_PATTERN = re.compile(r"^([ \t]*)%run +(?:-i +)?([\w./-]+\.py) *$", re.M)
_MAGIC_PATTERN = re.compile(r"^([ \t]*)(?:[%!?].*|[\w.]+\?+ *$)", re.M)
_OTHER_LANGUAGE_PATTERN = re.compile(r"\s*%%(?!time|capture)")
_QUESTION_NAME_PATTERN = re.compile(r"\w[\w .()-]{0,39}")


def strip_magics(source: str) -> str:
    r"""Return `source` without IPython magics and shell commands.

    >>> strip_magics("%pip install x\n%time fit()")
    'pass\nfit()'
    """
    try:
        ast.parse(source)
    except SyntaxError:
        source = _RUN_PATTERN.sub(
            r'\1exec(open("\2", "rb").read())', _TIMER_PATTERN.sub(r"\1", source)
        )
        return (
            "" if _OTHER_LANGUAGE_PATTERN.match(source) else _MAGIC_PATTERN.sub(r"\1pass", source)
        )
    return source


@dataclass(frozen=True)
class Cell:
    index: int
    kind: str
    source: str
    tags: frozenset[str] = frozenset()
    attachments: Mapping[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return f'cell {self.index + 1} ("{" ".join(self.source.split())[:36]}")'

    @property
    def is_private(self) -> bool:
        return bool(self.tags & {"solution", "solutions"})

    @property
    def is_executed(self) -> bool:
        return self.kind == "code" and "setup" not in self.tags

    @property
    def code(self) -> ast.Module:
        try:
            return ast.parse(strip_magics(self.source) if self.is_executed else "")
        except SyntaxError as error:
            raise ValueError(f"In {self}, line {error.lineno} has a syntax error.") from error

    def find_calls(self, function: str) -> list[ast.Call]:
        """Return the calls of `function`, however the package was imported."""
        nodes = (node for node in ast.walk(self.code) if isinstance(node, ast.Call))
        return [node for node in nodes if ast.unparse(node.func).split(".")[-1] == function]


def get_argument(call: ast.Call, index: int | None, name: str) -> ast.expr | None:
    candidates = (item.value for item in call.keywords if item.arg == name)
    return call.args[index] if index is not None and call.args[index:] else next(candidates, None)


def get_question_name(call: ast.Call) -> str:
    """Return the literal name in a `hand_in` call, or an empty string."""
    name = getattr(get_argument(call, 0, "name"), "value", None)
    return name if isinstance(name, str) else ""


def _find_path_candidates(code: ast.Module) -> set[str]:
    """Return the string literals and imported modules that may be file paths."""
    names = set()
    for node in ast.walk(code):
        if (text := _evaluate_path(node)) is not None:
            names.add(text)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            modules = [getattr(node, "module", None), *(item.name for item in node.names)]
            names |= {f"{module.replace('.', '/')}.py" for module in modules if module}
    return {name for name in names if re.fullmatch(r"[^\0\n]{0,200}\w/?", name)}


def _evaluate_path(node: ast.AST) -> str | None:
    """Return the value of a string literal, or of literals joined by `/` or `os.path.join`."""
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.BinOp(left, ast.Div(), right):
            parts = [_evaluate_path(left), _evaluate_path(right)]
        case ast.Call(function, arguments) if ast.unparse(function).endswith(("Path", "path.join")):
            parts = list(map(_evaluate_path, arguments))
        case _:
            return None
    return "/".join(filter(None, parts)) if all(parts) else None


@dataclass(frozen=True)
class Solution:
    path: Path
    cells: list[Cell]

    @property
    def title(self) -> str:
        markdown = "\n".join(
            cell.source for cell in self.cells if cell.kind == "markdown" and not cell.is_private
        )
        heading = re.search(r"^# +(.+)", markdown, re.M)
        return heading[1].strip() if heading else self.path.stem

    @cached_property
    def questions(self) -> dict[str, Cell]:
        """Each question's name, with the cell that hands it in."""
        cells_by_name: dict[str, Cell] = {}
        for cell in self.cells:
            for call in sorted(cell.find_calls("hand_in"), key=lambda call: call.lineno):
                name = get_question_name(call)
                if not _QUESTION_NAME_PATTERN.fullmatch(name):
                    raise ValueError(
                        f"In {cell}, type out the question's name, in up to 40 letters, digits, "
                        'spaces or hyphens: lt.hand_in("depth", answer). In place of a loop, '
                        "write a call for each question, or hand in one list."
                    )
                if name.casefold() in {"student", "total", *map(str.casefold, cells_by_name)}:
                    raise ValueError(
                        f"In {cell}, marks.csv already has a column called {name!r}. "
                        "Give the question another name."
                    )
                cells_by_name[name] = cell
        return cells_by_name

    def get_prompt(self, question: str) -> str:
        preceding_cells = self.cells[: self.questions[question].index]
        markdown = [
            cell.source
            for cell in preceding_cells
            if cell.kind == "markdown" and not cell.is_private
        ]
        return re.sub(r"\A(#+ .*\n*)+", "", markdown[-1]) if markdown else ""

    def find_referenced_paths(self, follow_imports: bool = False) -> list[Path]:
        """Return the existing paths that the code names, relative to the notebook's directory."""
        paths: set[Path] = set()
        pending_modules = [cell.code for cell in self.cells]
        while pending_modules:
            for path in set(map(Path, _find_path_candidates(pending_modules.pop()))) - paths:
                if os.path.exists(file := self.path.parent / path):
                    paths.add(path)
                    if follow_imports and path.suffix == ".py":
                        with suppress(SyntaxError):
                            pending_modules.append(ast.parse(file.read_bytes()))
        return sorted(paths)

    def find_data_files(self) -> list[Path]:
        """Return the files, other than notebooks, that the cells name."""
        candidates = (path for path in self.find_referenced_paths() if path.suffix != ".ipynb")
        return [path for path in candidates if (self.path.parent / path).is_file()]

    def compute_fingerprint(self) -> str:
        """Return a hash of all that the keys depend on: the cells, their data and this package."""
        digest = hashlib.sha256(
            repr([(cell.source, cell.is_private) for cell in self.cells]).encode()
        )
        files = list(Path(__file__).parents[2].rglob("*.py"))
        for path in (
            self.path.parent / item for item in self.find_referenced_paths(follow_imports=True)
        ):
            files += path.iterdir() if path.is_dir() else [path]
        for file in sorted(filter(Path.is_file, files)):
            digest.update(f"{file}{file.stat().st_size} {file.stat().st_mtime_ns}".encode())
        return digest.hexdigest()


def is_inside_directory(path: Path) -> bool:
    """Return whether `path` is relative and stays within its base directory."""
    return not path.is_absolute() and ".." not in path.parts


def read_cells(path: Path) -> list[Cell]:
    try:
        cells = translate_markers(json.loads(path.read_bytes())["cells"])
        return list(starmap(_parse_cell, enumerate(cells)))
    except (FileNotFoundError, IsADirectoryError) as error:
        raise FileNotFoundError(
            f"There is no notebook {path}. Name your solution first."
        ) from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"{path} is not a notebook. Name your solution's .ipynb file.") from error


def read_solution(path: Path) -> Solution:
    cells = read_cells(path)
    solution = Solution(path.resolve(), cells)
    if not solution.questions:
        raise ValueError(f'{path} asks nothing. End each answer with lt.hand_in("name", answer).')
    if sum(len(cell.find_calls("student")) for cell in cells) != 1:
        raise ValueError(
            f'{path} needs one line such as me = lt.student("s1234567"), near its top.'
        )
    return solution


def _parse_cell(index: int, stored: dict[str, Any]) -> Cell:
    tags = frozenset(tag.strip().casefold() for tag in stored.get("metadata", {}).get("tags", ()))
    return Cell(index, stored["cell_type"], stored["source"], tags, stored.get("attachments", {}))
