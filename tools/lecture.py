"""Read the lecture that a notebook holds in its `<!-- slide: ... -->` comments.

docs/lectures.md gives the format.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from lessontools.core.messages import counted
from tools import notebooks
from tools.markup import MARKDOWN
from tools.notebooks import NotebookError, code_cells, describe, tagged
from tools.storing import quiz_cards

ROLES = "goals question definition pencil algorithm interactive pitfall summary".split()  # noqa: SIM905
_DIRECTIVES = (
    "@step, @output, @output above, @code, @code above, @goals, @guess, @guess 2, "
    "@quiz FIRST WORDS, @beside and @notes MINUTES"
)
_OPENING = re.compile(r"\s*<!--\s*slide\s*:", re.I)
_CLOSING = re.compile(r"^\s*-->\s*$", re.M)
_MISPLACED = re.compile(r"<!--\s*slide(\s*:|\b.*\n)", re.I)
_GUESS = "**Guess first.**"
_GOALS = "By the end of this chapter you can:"
_DELETE = (
    "If you have deleted what the slide shows, edit this cell and delete the slide too, "
    "from its `<!-- slide:` to its `-->`."
)


@dataclass(frozen=True)
class Part:
    """One thing on a slide, which shows after `step` presses.

    The content of `words`, `goals` and `guess` is Markdown, of `output` and `code` a cell, and of
    `quiz` the cards of the questions that start with the words given.
    """

    kind: str
    content: Any
    step: int = 0
    column: int = 0


@dataclass
class Slide:
    cell: int
    headline: str
    role: str = ""
    parts: list[Part] = field(default_factory=list)
    notes: str = ""
    minutes: float = 0

    def contents(self, kind: str) -> list[Any]:
        return [part.content for part in self.parts if part.kind == kind]

    @property
    def has_lost_its_question(self) -> bool:
        """A quiz may be edited without a thought for the lecture, which then goes on without it."""
        return not all(self.contents("quiz"))


def _blocks(markdown: str, *kinds: str) -> Iterator[tuple[range, str]]:
    """The lines and text of each outermost block of these kinds."""
    lines = markdown.split("\n")
    for token in MARKDOWN.parse(markdown):
        if token.type in kinds and token.level == 0 and token.map:
            yield range(*token.map), "\n".join(lines[slice(*token.map)]).rstrip()


def split(source: str) -> tuple[str, list[str]]:
    r"""A Markdown cell's prose, and its slides' comments.

    >>> split("Words.\n\n<!-- slide: One\nMore words.\n-->")
    ('Words.', ['<!-- slide: One\nMore words.\n-->'])
    """
    blocks = _blocks(source, "html_block") if "<!--" in source else []
    comments = {lines: text for lines, text in blocks if _OPENING.match(text)}
    if not comments:
        return source, []
    taken = set().union(*comments)
    prose = (line for at, line in enumerate(source.split("\n")) if at not in taken)
    return "\n".join(prose).strip(), list(comments.values())


def without_slides(notebook: NotebookNode) -> NotebookNode:
    """The notebook as a student gets it. A cell that held only slides is left out."""
    cells = []
    for cell in notebook.cells:
        prose, comments = split(cell.source) if cell.cell_type == "markdown" else (cell.source, [])
        if prose or not comments:
            cells.append(NotebookNode(cell, source=prose))
    return NotebookNode(notebook, cells=cells)


def guesses(prose: str) -> list[str]:
    """The words of each "Guess first" prompt."""
    quotes = (re.sub(r"(?m)^ *> ?", "", text) for _, text in _blocks(prose, "blockquote_open"))
    return [quote.removeprefix(_GUESS).strip() for quote in quotes if quote.startswith(_GUESS)]


def _guess(prose: str, number: int) -> str:
    prompts = guesses(prose)
    if not 0 < number <= len(prompts):
        raise NotebookError(
            f"Its cell has {counted(len(prompts), 'prompt')} starting `> {_GUESS}`, so @guess "
            f"cannot show number {number}. Move the slide to the prompt's cell. {_DELETE}"
        )
    return prompts[number - 1]


def _goals(prose: str) -> str:
    for _, text in _blocks(prose.partition(_GOALS)[2], "bullet_list_open", "ordered_list_open"):
        return text
    raise NotebookError(f'@goals needs "{_GOALS}" and a list in its cell. {_DELETE}')


def _code_cell(notebook: NotebookNode, index: int, directive: str, above: bool) -> NotebookNode:
    """Only a neighbour will do, or a deleted cell's slide would show some other cell's result."""
    near = reversed(notebook.cells[:index]) if above else notebook.cells[index + 1 :]
    cell = next((each for each in near if not tagged(each, "setup")), None)
    if cell is None or cell.cell_type != "code":
        raise NotebookError(
            f"@{directive} needs a code cell just {'above' if above else 'below'} this one. "
            f"{'Drop' if above else 'Add'} the word `above`, or move the slide. {_DELETE}"
        )
    if directive == "output" and not cell.outputs:
        raise NotebookError(
            f"@output would show {describe(notebook.cells.index(cell), cell)}, which has no "
            "output. Run `make refresh`, move the slide, or show the source with @code."
        )
    return cell


def _questions(notebook: NotebookNode, first_words: str) -> list[dict[str, Any]]:
    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", text.lower())

    cards = (card for cell in code_cells(notebook) for card in quiz_cards(cell))
    return [card for card in cards if letters(card["ask"]).startswith(letters(first_words))]


def _pieces(body: str) -> Iterator[tuple[list[str], str]]:
    """Each directive's words, and the Markdown after it. An @ in fenced code is no directive."""
    fenced = {at for lines, _ in _blocks(body, "fence") for at in lines}
    directive: list[str] = []
    text: list[str] = []
    for at, line in enumerate(body.split("\n")):
        if line.lstrip().startswith("@") and at not in fenced:
            yield directive, "\n".join(text).strip("\n")
            directive, text = line.split(), []
        else:
            text.append(line)
    yield directive, "\n".join(text).strip("\n")


def _fill(slide: Slide, body: str, prose: str, notebook: NotebookNode) -> None:
    step, column, in_notes = 0, 0, False

    def add(kind: str, content: Any) -> None:
        slide.parts.append(Part(kind, content, step, column))

    for directive, text in _pieces(body):
        if in_notes:
            raise NotebookError(f"{directive[0]} comes after @notes. Put the notes last.")
        match directive:
            case []:
                pass
            case ["@step"]:
                step += 1
            case ["@beside"] if column:
                raise NotebookError("A slide has at most two columns. Delete one @beside.")
            case ["@beside"]:
                column = 1
            case ["@output" | "@code" as name, *where] if where in ([], ["above"]):
                add(name[1:], _code_cell(notebook, slide.cell, name[1:], bool(where)))
            case ["@goals"]:
                add("goals", _goals(prose) if slide.parts else f"{_GOALS}\n\n{_goals(prose)}")
            case ["@guess"]:
                add("guess", _guess(prose, 1))
            case ["@guess", number] if number.isdecimal():
                add("guess", _guess(prose, int(number)))
            case ["@quiz", *words] if words:
                add("quiz", _questions(notebook, " ".join(words)))
                step += 1  # the answer
            case ["@notes", minutes] if re.fullmatch(r"\d*\.?\d+", minutes):
                slide.notes, slide.minutes, in_notes = text, float(minutes), True
            case ["@notes", *_]:
                raise NotebookError("Give the minutes, as in `@notes 1.5`, and the notes below.")
            case _:
                raise NotebookError(f"`{' '.join(directive)}` is none of {_DIRECTIVES}.")
        if text.strip() and not in_notes:
            add("words", text)


def _slide(comment: str, prose: str, index: int, notebook: NotebookNode) -> Slide:
    inside, closing, after = _OPENING.sub("", comment, count=1).partition("-->")
    headline, _, body = inside.partition("\n")
    slide = Slide(index, headline.strip())
    if found := re.fullmatch(r"(.*?)\s*(?<!\S)\[([A-Za-z]{2,})\]", slide.headline):
        slide.headline, slide.role = found[1], found[2].lower()
    try:
        if not closing or _OPENING.search(inside):
            raise NotebookError("It is never closed. End it with `-->` on a line of its own.")
        if after.strip() or (_CLOSING.search(prose) and "<!--" not in prose):
            raise NotebookError("A `-->` ends a slide of this cell early. For an arrow, write →.")
        if not slide.headline:
            raise NotebookError("It has no headline. Write one after `<!-- slide:`.")
        if slide.role not in ("", *ROLES):
            raise NotebookError(f"[{slide.role}] is not a role. Choose from {', '.join(ROLES)}.")
        _fill(slide, body, prose, notebook)
    except NotebookError as error:
        where = describe(index, notebook.cells[index])
        raise NotebookError(f'{where}, slide "{slide.headline}": {error}') from None
    return slide


def _short_form(cell: NotebookNode, prose: str, index: int) -> Slide:
    """The metadata `"slide": "Headline"` puts the cell itself on a slide."""
    if cell.cell_type != "code":
        return Slide(index, str(cell.metadata.slide), parts=[Part("cell", prose)])
    parts = [Part("code", cell)] if cell.metadata.get("slide_code") or not cell.outputs else []
    parts += [Part("output", cell)] if cell.outputs else []
    return Slide(index, str(cell.metadata.slide), parts=parts)


def _has_misplaced_slide(prose: str) -> bool:
    blocks = MARKDOWN.parse(prose) if _MISPLACED.search(prose) else []
    tokens = (token for block in blocks for token in block.children or [block])
    seen = (token.content for token in tokens if token.type.startswith(("html", "text")))
    return any(_MISPLACED.search(text.strip()) for text in seen)


def slides(notebook: NotebookNode) -> list[Slide]:
    found = []
    for index, cell in enumerate(notebook.cells):
        prose, comments = split(cell.source) if cell.cell_type == "markdown" else (cell.source, [])
        if cell.cell_type == "markdown" and _has_misplaced_slide(prose):
            raise NotebookError(
                f"{describe(index, cell)}: A slide would be missed. Start a line with "
                "`<!-- slide:`, colon included, after a blank line and with no indent."
            )
        if "slide" in cell.metadata:
            found.append(_short_form(cell, prose, index))
        found += [_slide(comment, prose, index, notebook) for comment in comments]
    return found


def read(path: Path) -> list[Slide]:
    """The slides that a page's deck shows."""
    try:
        found = slides(notebooks.read(path)) if path.suffix == ".ipynb" else []
    except NotebookError as error:
        raise NotebookError(f"{notebooks.short(path)}: {error}") from None
    return [slide for slide in found if not slide.has_lost_its_question]
