"""Give the site the title, logo, colours and course page that `_config.yml` sets."""

from html import escape
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError
from sphinx_external_toc.api import Document, FileItem, TocTree, UrlItem

from lessontools.course.branding import Brand, read_brand


def _add_course_page(config: Config, brand: Brand) -> None:
    """It comes first in the menu, without a line in `_toc.yml`."""
    contents, page = config.external_site_map, brand.course_page.rpartition(".")[0]
    if brand.course_address:
        contents.root.subtrees.insert(0, TocTree([UrlItem(brand.course_address, "Course page")]))
    elif page and page not in contents and brand.course_page not in contents:
        contents[page] = Document(page)
        contents.root.subtrees.insert(0, TocTree([FileItem(page)]))
        config.exclude_patterns = [p for p in config.exclude_patterns if p != brand.course_page]


def _configure(app: Sphinx, config: Config) -> None:
    try:
        brand = read_brand(Path(app.srcdir))
        picture = brand.picture
    except ValueError as error:
        raise ConfigError(str(error)) from None
    if picture:
        logo = Path(app.doctreedir, f"course-logo.{picture[0]}")
        logo.parent.mkdir(parents=True, exist_ok=True)
        logo.write_bytes(picture[1])
        config.html_logo, config.html_favicon = str(logo), config.html_favicon or str(logo)
    # The theme writes these two into the page as they are.
    config.html_theme_options["logo"] = {"text": escape(brand.title), "alt_text": ""}
    config.author = escape(config.author)
    config.html_title = brand.title
    config.html_context["colours"] = (
        f'html{{{brand.css()}}}html[data-theme="dark"]{{{brand.css("dark")}}}'
    )
    _add_course_page(config, brand)


def for_decks(app: Sphinx) -> dict[str, Any]:
    brand = read_brand(Path(app.srcdir))
    own_page = brand.course_page and f"{brand.course_page.rpartition('.')[0]}.html"
    return {
        "book": brand.title,
        "logo": Path(app.config.html_logo or "").name,
        "colours": brand.css(),
        "course_page": brand.course_address or own_page,
    }


def setup(app: Sphinx) -> None:
    app.connect("config-inited", _configure, priority=950)  # once the contents have been read
