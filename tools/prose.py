"""Check that each number in the prose is in an output of its section, and each notebook's form.

docs/verification.md states the rule.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from markdown_it.token import Token
from nbformat import NotebookNode

from tools import handouts, lecture, notebooks, structure
from tools.markup import MARKDOWN, html_text, shown, visible_text
from tools.notebooks import NotebookError, describe, short
from tools.numerals import Numeral, borne_out, numerals
from tools.student_copy import is_solution, student_path

_LABEL = r"[1-9][0-9]*(?:\.[0-9]+)*(?![0-9%]|[.,][0-9])"
_PARTS = "chapter|lab|exercise|section|step|part|figure|your\\sturn"
_NOT_MEASURED = re.compile(
    rf"""
    \b(?:{_PARTS})s\s{_LABEL}(?:(?:,\s|,?\s(?:and|or|to)\s|[–-]){_LABEL})*
    | \b(?:{_PARTS}|Python|scikit-learn|pandas|NumPy|version|CC\sBY)\s{_LABEL}
    | ^\s*[0-9]{{1,2}}[.)](?=\s|$)  # the number of a heading or an exercise
    | https?://\S+
    """,
    re.X | re.I | re.M,
)


@dataclass
class Section:
    """What lies between two `##` headings."""

    title: str
    source: str = ""
    printed: set[Decimal] = field(default_factory=set)
    passages: list[tuple[int, Token]] = field(default_factory=list)  # with each one's cell
    cells: set[int] = field(default_factory=set)

    def add(self, cell: NotebookNode) -> None:
        self.source += cell.source + "\n"
        for output in cell.outputs:
            found = numerals(visible_text(output), maths=shown(output)[0] == "text/latex")
            self.printed.update(value for numeral in found for value in numeral.values)


def _sections(notebook: NotebookNode) -> list[Section]:
    sections = [Section("the opening")]
    for index, cell in enumerate(notebook.cells):
        prose = lecture.split(cell.source)[0] if cell.cell_type == "markdown" else ""
        tokens = MARKDOWN.parse(prose)
        for place, token in enumerate(tokens):
            if token.type == "heading_open" and token.tag == "h2":
                sections.append(Section(tokens[place + 1].content))
            sections[-1].passages.append((index, token))
            sections[-1].cells.add(index)
        section = sections[-1]
        caption = MARKDOWN.parseInline(str(cell.metadata.get("alt", "")))
        section.passages += [(index, token) for token in caption]
        section.cells.add(index)
        if cell.cell_type == "code":
            section.add(cell)
    return sections


def _slide_section(slide: lecture.Slide, sections: list[Section]) -> Section:
    """A slide may draw on each section that its cell is part of, and on what it shows."""
    own = [section for section in sections if slide.cell in section.cells]
    section = Section(own[-1].title, source="".join(each.source for each in own))
    section.printed.update(*(each.printed for each in own))
    for cell in slide.contents("output") + slide.contents("code"):
        section.add(cell)
    for card, *_ in slide.contents("quiz"):
        options = [text for option in card.get("options", []) for text in option[:2]]
        table = [text for row in card.get("rows", []) for text in row]
        texts = [card.get(key, "") for key in ("ask", "key", "why", "solution")] + options + table
        section.source += "\n".join(texts)
        section.printed.update(v for text in texts for n in numerals(text) for v in n.values)
    tokens = MARKDOWN.parseInline(slide.headline)
    for markdown in [*slide.contents("words"), slide.notes]:
        tokens += MARKDOWN.parse(markdown)
    section.passages = [(slide.cell, token) for token in tokens]
    return section


def _quotes(code: str, source: str) -> bool:
    """Whether a code span repeats the section's source. A bare number is never a quotation."""
    pattern = r"\s*".join(map(re.escape, re.findall(r"[\w.]+|\S", code)))
    named = re.search(r"[A-Za-z]", code)
    return bool(named and re.search(rf"(?<!\w){pattern}(?![0-9]|\.[0-9])", source))


def _quoted(token: Token, source: str) -> Iterator[Numeral]:
    """The numbers in a piece of Markdown that claim to be measured."""
    if token.type.startswith("math"):
        found = numerals(token.content, maths=True)
        yield from (numeral for numeral in found if numeral.text not in ("0", "1", "2", "-1"))
    elif token.type in ("code_inline", "code_block", "fence"):
        if not _quotes(token.content, source):
            yield from numerals(token.content)
    elif token.type == "html_block":
        yield from numerals(_NOT_MEASURED.sub(" ", html_text(token.content)))
    elif token.type in ("inline", "image"):
        words = ""
        for child in token.children or []:
            if child.type == "text":
                words += child.content
            elif child.type not in ("strong_open", "strong_close", "em_open", "em_close"):
                # A link may start with a chapter's number, as a line may with an exercise's.
                words += {"softbreak": " ", "link_open": "\n"}.get(child.type, " | ")
                yield from _quoted(child, source)
        yield from numerals(_NOT_MEASURED.sub(" ", words))


def _declared(cell: NotebookNode) -> dict[str, set[Decimal]]:
    declared = cell.metadata.get("unmeasured", {})
    if not isinstance(declared, dict) or not all(str(why).strip() for why in declared.values()):
        raise NotebookError('`unmeasured` gives each number a reason, as in {"1984": "a year"}.')
    return {text: {abs(numeral.value) for numeral in numerals(text)} for text in declared}


def number_problems(notebook: NotebookNode) -> Iterator[str]:
    sections = _sections(notebook)
    whole = Section("", "".join(s.source for s in sections))
    whole.printed.update(*(section.printed for section in sections))
    quoted: dict[int, list[tuple[Numeral, Section]]] = {}
    for section in sections:
        if section.title.lower().startswith("summary"):
            section.source, section.printed = whole.source, whole.printed
    slides = [slide for slide in lecture.slides(notebook) if not slide.has_lost_its_question]
    for section in sections + [_slide_section(slide, sections) for slide in slides]:
        for index, token in section.passages:
            quoted.setdefault(index, []).extend(
                (n, section) for n in _quoted(token, section.source)
            )

    for index, cell in enumerate(notebook.cells):
        where = describe(index, cell)
        try:
            declared = _declared(cell)
        except NotebookError as error:
            yield f"{where}: {error}"
            continue
        excused = set().union(*declared.values())
        missing: dict[str, list[str]] = {}
        for numeral, section in quoted.get(index, []):
            if abs(numeral.value) not in excused and not borne_out(numeral, section.printed):
                missing.setdefault(section.title, []).append(numeral.text)
        for title, texts in missing.items():
            yield (
                f'{where}: no output in "{title}" shows {", ".join(dict.fromkeys(texts))}. Correct '
                "it, print it there, or declare it in the cell's metadata: "
                f'{{"unmeasured": {{"{texts[0]}": "why"}}}}.'
            )
        present = {abs(numeral.value) for numeral, _ in quoted.get(index, [])}
        for text, values in declared.items():
            if not values & present:
                yield f"{where}: it has no {text} that needs declaring. Drop it from `unmeasured`."


def problems(path: Path) -> list[str]:
    """Everything that is wrong with one notebook, short of running it."""
    try:
        notebook = notebooks.read(path)
        if handouts.is_assignment(path):  # it has no outputs to hold its numbers to
            return list(structure.problems(notebook, path))
        return [*number_problems(notebook), *structure.problems(notebook, path)]
    except NotebookError as error:
        return [str(error)]


def main(argv: list[str] | None = None) -> int:
    named = notebooks.named_on_command_line(__doc__, argv)
    copies = [student_path(p) for p in named if is_solution(p) and student_path(p).exists()]
    paths = list(dict.fromkeys(named + copies))
    found = [f"{short(path)}: {problem}" for path in paths for problem in problems(path)]
    print(*found, f"Notebooks checked: {len(paths)}. Problems: {len(found)}.", sep="\n")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
