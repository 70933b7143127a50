"""The Sphinx extension that turns plain notebooks into the book's site."""

from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.ext.mathjax import html_visit_displaymath, html_visit_math

from tools import chapters, repository, wheel
from tools.site import (
    assets,
    brand,
    decks,
    guard,
    icons,
    maths,
    pages,
    progress,
    run,
    scripts,
    search,
)


def _configure(app: Sphinx, config: Config) -> None:
    config.html_static_path.append(str(Path(__file__).parent / "static"))
    config.templates_path.append(str(Path(__file__).parent / "templates"))
    config.html_math_renderer = "tex"


def _finish(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        assets.copy_libraries(Path(app.outdir))
        wheel.build_wheel(Path(app.outdir))
        lectures = decks.write_decks(app)
        titles = pages.titles_in_order(app)
        maths.typeset_pages(Path(app.outdir), [*titles, *lectures])
        search.write_index(Path(app.outdir), titles)
        icons.write_font(Path(app.outdir), [*titles, "search.html"])
        root = Path(app.srcdir)
        scripts.add_to_downloads(Path(app.outdir), repository.address(root))
        written = chapters.read_pages(root)
        for line in [*chapters.reliance(root, written), *repository.unstamped(root, written)]:
            print(f"Note: {line}")


def setup(app: Sphinx) -> dict[str, bool]:
    # Sphinx's way of writing TeX into a page, without the script that it would add.
    app.setup_extension("sphinx.ext.mathjax")
    app.add_html_math_renderer("tex", (html_visit_math, None), (html_visit_displaymath, None))
    app.add_css_file("book.css", priority=900)
    app.add_css_file("print.css", priority=900, media="print")
    app.add_js_file("fit.js")
    app.add_js_file("book.js", loading_method="defer")
    app.connect("config-inited", _configure)
    app.connect("source-read", pages.drop_slides, priority=0)
    app.connect("source-read", pages.prepare)
    app.connect("html-page-context", pages.add_buttons)
    app.connect("html-page-context", pages.remove_summary_labels)
    app.connect("html-page-context", scripts.add_to_page)
    app.connect("doctree-resolved", pages.fit_each_section)
    app.connect("doctree-resolved", search.add_anchors)
    app.connect("build-finished", _finish)
    brand.setup(app)
    guard.setup(app)
    progress.setup(app)
    run.setup(app)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
