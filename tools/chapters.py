"""The book's pages as they stand: which are chapters, and which rely on one that was dropped."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from tools import notebooks
from tools.building import listed_files
from tools.references import TITLE, Chapter, bare_numbers, links

Pages = dict[Path, NotebookNode]


def as_page(path: Path, text: str) -> NotebookNode:
    """A notebook, or any other text as a notebook of one cell."""
    if path.suffix == ".ipynb":
        return notebooks.parse(text)
    return new_notebook(cells=[new_markdown_cell(text, id="text")])


def read_pages(root: Path) -> Pages:
    """Every page, published or not. A file that cannot be read matters only if it is published."""
    pages = {}
    for path in [*notebooks.every_notebook(root), *sorted(root.glob("book/**/*.md"))]:
        try:
            pages[path] = as_page(path, path.read_text("utf-8"))
        except notebooks.NotebookError as error:
            if path in listed_files(root):
                raise notebooks.NotebookError(f"{path.relative_to(root)}: {error}") from error
    return pages


def prose(page: NotebookNode) -> str:
    return "\n\n".join(cell.source for cell in page.cells if cell.cell_type == "markdown")


def chapters(pages: Pages, listed: list[Path]) -> list[Chapter]:
    """Each page whose title starts with a number, and the number that its place gives it.

    Dropped chapters come after the others, so that every number still means one chapter. They are
    returned with the most linked first, which puts ours before a new one that took its number.
    """
    found: list[Chapter] = []
    for path in dict.fromkeys([*listed, *pages]):
        title = TITLE.search(prose(pages[path])) if path in pages else None
        if title and title["number"]:
            name, old = title["name"].strip(), int(title["number"])
            found.append(Chapter(path, name, old, len(found) + 1, path in listed))
    linked_to = Counter(to for path, page in pages.items() for to in links(prose(page), path))
    return sorted(found, key=lambda chapter: -linked_to[chapter.path])


def reliance(root: Path, pages: Pages) -> Iterator[str]:
    """A line for each published page that refers to one that is not published."""
    listed = listed_files(root)
    known = chapters(pages, listed)
    numbers = {c.old: c.path for c in sorted(known, key=lambda c: c.is_listed)}
    for path in filter(pages.__contains__, listed):
        text = prose(pages[path])
        wanted = links(text, path) | {numbers[n] for n in bare_numbers(text) if n in numbers}
        names = [
            f"{to.relative_to(root) if to.is_relative_to(root) else to}"
            + " (needed first)" * (to in needed_first(text, path))
            for to in sorted(wanted.difference(listed))
            if to.suffix in (".ipynb", ".md")
        ]
        if names:
            yield f"{path.relative_to(root)} relies on what was dropped: {', '.join(names)}."


def needed_first(text: str, page: Path) -> set[Path]:
    return links("".join(re.findall(r"\*\*Needs first:\*\*.*", text)), page)
