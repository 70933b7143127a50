"""One reveal.js deck for each notebook that holds a lecture."""

import re
from pathlib import Path

from sphinx.application import Sphinx

from tools.site.brand import for_decks
from tools.site.decks.rendering import deck_html
from tools.site.pages import deck_of, slides_of


def _course(app: Sphinx, decks: dict[str, list]) -> list[dict]:
    """The parts of the contents that have decks, with each chapter's number and title."""
    parts = []
    for part in app.config.external_site_map.root.subtrees:
        chapters = []
        for page in part.files():
            title = app.env.titles[page].astext()
            number = re.search(r"\d+(?=\.\s)", title)
            chapters.append(
                {
                    "page": page,
                    "title": title,
                    "number": number[0] if number else "•",
                    "file": deck_of(page) if page in decks else f"{page}.html",
                }
            )
        if any(page in decks for page in part.files()):
            parts.append({"caption": part.caption, "chapters": chapters})
    return parts


def write_decks(app: Sphinx) -> list[str]:
    """Write the decks, and list their files."""
    decks = {page: slides for page in app.env.found_docs if (slides := slides_of(app, page))}
    about = for_decks(app) | {"course": _course(app, decks)}
    for page, slides in decks.items():
        title = app.env.titles[page].astext()
        html = deck_html(page, slides, app.env.found_docs, title=title, **about)
        (Path(app.outdir) / deck_of(page)).write_text(html, "utf-8")
    return [deck_of(page) for page in decks]
