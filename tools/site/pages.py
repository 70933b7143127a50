"""Translate the notebooks' own conventions for Sphinx, and put buttons under each title."""

import posixpath
from collections.abc import Container
from html import escape
from itertools import groupby
from pathlib import Path
from urllib.parse import quote, unquote

import nbformat
from docutils import nodes
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from sphinx.application import Sphinx

from tools import lecture, notebooks, repository
from tools.folding import FORM, is_fold_heading
from tools.markup import relink, slug
from tools.notebooks import NotebookError, tagged


def link_in_book(target: str, page: str, published: Container[str]) -> str | None:
    """A link as Sphinx needs it, or None if its notebook was dropped from the contents.

    >>> link_in_book("b.ipynb#The-best-split", "book/a", {"book/b"})
    'b.ipynb#the-best-split'
    >>> link_in_book("c.ipynb", "book/a", {"book/b"})
    """
    file, mark, anchor = target.partition("#")
    name = posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(file)))
    if file.endswith((".ipynb", ".md")) and name.rpartition(".")[0] not in published:
        return None
    return file + mark + slug(unquote(anchor))


def _folded(cells: list[NotebookNode]) -> list[NotebookNode]:
    result = []
    for solution, run in groupby(cells, lambda cell: tagged(cell, "solution")):
        if solution:
            opening = new_markdown_cell('<details class="solution"><summary>Solution</summary>')
            result += [opening, *run, new_markdown_cell("</details>")]
        else:
            result += run
    return result


def prepare(app: Sphinx, page: str, source: list[str]) -> None:
    def with_links(markdown: str) -> str:
        return relink(markdown, lambda target: link_in_book(target, page, app.env.found_docs))

    if Path(app.env.doc2path(page)).suffix != ".ipynb":
        source[0] = with_links(source[0])
        return
    notebook = nbformat.reads(source[0], as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = with_links(cell.source)
        elif "alt" in cell.metadata:
            cell.metadata["mystnb"] = {"image": {"alt": cell.metadata.alt}}
        if cell.cell_type == "code":
            cell.source = cell.source.removeprefix(FORM)
            # A finished progress bar would show as an empty box.
            cell.outputs = [each for each in cell.outputs if each.get("data") != {"text/plain": ""}]
    shown = (
        cell for cell in notebook.cells if not (tagged(cell, "setup") or is_fold_heading(cell))
    )
    notebook.cells = _folded(list(shown))
    source[0] = nbformat.writes(notebook)


def drop_slides(app: Sphinx, page: str, source: list[str]) -> None:
    if Path(app.env.doc2path(page)).suffix == ".ipynb":
        source[0] = nbformat.writes(lecture.without_slides(notebooks.parse(source[0])))


def slides_of(app: Sphinx, page: str) -> list[lecture.Slide]:
    try:
        return lecture.read(Path(app.env.doc2path(page)))
    except NotebookError as error:
        # Jupyter Book would bury any other exception under a traceback.
        raise SystemExit(f"\nA slide cannot be made. {error}") from None


def titles_in_order(app: Sphinx) -> dict[str, str]:
    """Each page's file and title, in the order of the contents."""
    return {f"{page}.html": app.env.titles[page].astext() for page in app.env.collect_relations()}


def deck_of(page: str) -> str:
    """A deck lies beside its page, so that the page's relative links hold in it."""
    return f"{page}-slides.html"


def add_buttons(app: Sphinx, page: str, template: str, context: dict, doctree: object) -> None:
    if doctree is None or context["page_source_suffix"] != ".ipynb":
        return

    def button(words: str, link: str, extra: str = "") -> str:
        return f'<a href="{escape(link)}" {extra}>{words}</a>'

    def served(file: str) -> str:
        return context["pathto"](file, 1)

    buttons = []
    if colab := repository.colab_link(*repository.address(Path(app.srcdir)), f"{page}.ipynb"):
        buttons.append(button("Open in Colab", colab))
    if slides_of(app, page):
        buttons.append(button("Slides", served(deck_of(page))))
    buttons.append(button("Notebook", served(f"_sources/{page}.ipynb"), "download"))
    hint = 'download title="lessontools, which the notebook needs. Keep the two in one folder."'
    buttons.append(button("Package", served(quote(repository.WHEEL)), hint))
    row = (
        f'<nav class="page-buttons" aria-label="Other forms of this page">{"".join(buttons)}</nav>'
    )
    context["body"] = context["body"].replace("</h1>", f"</h1>{row}", 1)


def remove_summary_labels(
    app: Sphinx, page: str, template: str, context: dict[str, object], doctree: object
) -> None:
    """Remove MyST-NB's `aria-label`, so that a `<summary>` is named by its text (WCAG 2.5.3)."""
    if isinstance(body := context.get("body"), str):
        context["body"] = body.replace('<summary aria-label="Toggle hidden content">', "<summary>")


def fit_each_section(app: Sphinx, doctree: nodes.document, page: str) -> None:
    for section in doctree.findall(nodes.section):
        section += nodes.raw("", "<script>fitSection()</script>", format="html")
