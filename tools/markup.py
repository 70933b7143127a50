"""Markdown and cell outputs as a reader sees them."""

import re
from collections.abc import Callable
from html import escape

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from myst_parser.mdit_to_docutils.base import default_slugify
from nbformat import NotebookNode

slug = default_slugify  # a heading's anchor in the site


def _for_mathjax(latex: str, options: dict) -> str:
    return escape(rf"\[{latex}\]" if options["display_mode"] else rf"\({latex}\)")


def markdown_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("table")
    return parser.use(dollarmath_plugin, double_inline=True, renderer=_for_mathjax)


MARKDOWN = markdown_parser()

# The order in which the site picks one of an output's forms.
_PREFERRED = [
    "text/html",
    "image/svg+xml",
    "image/png",
    "image/jpeg",
    "text/markdown",
    "text/latex",
    "text/plain",
]
_RELATIVE_LINK = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\((?!\w+:)([^)\s]+)\)")


def shown(output: NotebookNode) -> tuple[str, str]:
    """The media type and content of the one form of an output that is displayed."""
    if output.output_type == "stream":
        return "text/plain", output.text
    forms = output.get("data", {})
    return next(((kind, forms[kind]) for kind in _PREFERRED if kind in forms), ("text/plain", ""))


def html_text(html: str) -> str:
    """What HTML or SVG puts on the screen before any script runs."""
    soup = BeautifulSoup(html, "html.parser")
    unseen = "script, style, template, title, desc, [hidden]"
    for element in soup.select(f'{unseen}, [style*="display:none"], [style*="display: none"]'):
        element.extract()
    return soup.get_text(" ")


def visible_text(output: NotebookNode) -> str:
    kind, content = shown(output)
    if kind in ("text/html", "image/svg+xml"):
        return html_text(content)
    return "" if kind.startswith("image/") else content


def headings(notebook: NotebookNode) -> list[tuple[str, str]]:
    """Each heading's tag, such as `h2`, and its words."""
    found = []
    for cell in notebook.cells:
        tokens = MARKDOWN.parse(cell.source) if cell.cell_type == "markdown" else []
        for token, inline in zip(tokens, tokens[1:], strict=False):
            if token.type == "heading_open":
                parts = [p for p in inline.children or [] if p.type in ("text", "code_inline")]
                found.append((token.tag, "".join(part.content for part in parts)))
    return found


def relink(markdown: str, move: Callable[[str], str | None]) -> str:
    """Point each relative link at `move(target)`, or keep only its words if that is None.

    >>> relink("[a](x.ipynb), [b](https://example.org)", str.upper)
    '[a](X.IPYNB), [b](https://example.org)'
    """

    def moved(link: re.Match[str]) -> str:
        target = move(link[2])
        return link[1] if target is None else f"[{link[1]}]({target})"

    return _RELATIVE_LINK.sub(moved, markdown)
