"""A lecture's slides as one reveal.js page. slides.css describes what it is made of."""

import re
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from sphinx.util.osutil import relative_uri

from lessontools.widgets.quiz import quiz_view
from tools.folding import FORM
from tools.lecture import Part, Slide
from tools.markup import MARKDOWN, markdown_parser, relink, shown
from tools.site.pages import deck_of, link_in_book
from tools.site.scripts import with_scripts_once
from tools.storing import INTERACTIVE

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent.parent / "templates"), autoescape=True
)
_HEADLINE = markdown_parser().disable("html_inline")
_CODE = HtmlFormatter(style="a11y-high-contrast-light", noclasses=True, nobackground=True)
_FENCED = HtmlFormatter(style=_CODE.style, noclasses=True, nowrap=True)
_UNBROKEN = re.compile(
    r'<span class="math inline">[^<]*</span>[.,:;?)]+'  # a formula and its stop
    r"|(?<!<pre>)<code>(?:&\w+;|[^<&]){1,28}</code>"  # short code
)
_WORDS = markdown_parser()
_WORDS.options["highlight"] = lambda code, language, _: (
    highlight(code, PythonLexer(), _FENCED) if language == "python" else ""
)
_LABELS = {"question": "The question", "pencil": "By pencil", "interactive": "Watch it move"}
_ASKING = {"guess": "Guess first", "quiz": "Over to you"}

Move = Callable[[str], str | None]


@dataclass(frozen=True)
class Block:
    """`words` wrap to their column. Every other `kind` is an exhibit, and is scaled whole."""

    kind: str
    html: str
    step: int
    look: str = ""


def _without_headings(html: str) -> str:
    """The headline stands for them."""
    return re.sub(r"<h([1-6])>.*?</h\1>", "", html)


def _unbroken(html: str) -> str:
    return _UNBROKEN.sub(r'<span class="unbroken">\g<0></span>', html)


def _one_header(html: str) -> str:
    """pandas gives the index's name a row of its own, for which a slide has no room."""
    soup = BeautifulSoup(html, "html.parser")
    for last in soup.select("table.dataframe thead tr + tr:last-child"):
        above, names = last.find_all_previous("tr")[0].select("th"), last.select("th")
        pairs = list(zip(above, names, strict=False))
        if len(above) == len(names) and not any(upper.text and name.text for upper, name in pairs):
            for upper, name in pairs:
                upper.string = upper.text or name.text
            last.decompose()
    return str(soup)


def _outputs(cell: NotebookNode, step: int) -> Iterator[Block]:
    for kind, content in map(shown, cell.outputs):
        if kind in ("image/png", "image/jpeg"):
            picture = Markup('<img alt="{}" src="data:{};base64,{}">')
            yield Block("figure", picture.format(cell.metadata.get("alt", ""), kind, content), step)
        elif kind in ("text/markdown", "text/latex"):
            yield Block("words", _without_headings(MARKDOWN.render(content)), step)
        elif kind == "text/html" and INTERACTIVE.search(content):
            yield Block("interactive", content, step)
        elif kind == "text/html":
            yield Block("result", _one_header(content), step)
        elif kind == "image/svg+xml":
            yield Block("result", content, step)
        elif content.strip():
            yield Block("result", Markup("<pre>{}</pre>").format(content.rstrip()), step)


def _as_in_the_quiz(card: dict[str, Any]) -> Any:
    """A question as the quiz itself sets it where there are no scripts."""
    return BeautifulSoup(quiz_view({"cards": [card], "messages": []}).still, "html.parser").select(
        "ol > li"
    )[0]


def _quiz(card: dict[str, Any], step: int) -> Iterator[Block]:
    question = _as_in_the_quiz(card)
    answers = [] if "options" in card else [(card["key"], card.get("why", ""))]
    for at, item in enumerate(question.select(":scope > ul > li")):
        _, why, is_right = card["options"][at]
        if is_right:
            item.attrs |= {"class": "fragment custom right", "data-fragment-index": step + 1}
            answers.append((chr(ord("A") + at), why))
    yield Block("words", _unbroken(question.decode_contents()), step, "quiz")
    lines = (
        Markup("<p><b>{}</b> <span>{}</span></p>").format(
            answer, Markup(_as_in_the_quiz({"ask": why}).p.decode_contents())
        )
        for answer, why in answers
    )
    yield Block("words", _unbroken("".join(lines)), step + 1, "answer")


def _blocks(part: Part, move: Move) -> Iterator[Block]:
    if part.kind == "output":
        yield from _outputs(part.content, part.step)
    elif part.kind == "code":
        code = highlight(part.content.source.removeprefix(FORM), PythonLexer(), _CODE)
        yield Block("result", code, part.step)
    elif part.kind == "quiz":
        yield from _quiz(part.content[0], part.step)
    else:
        html = _unbroken(_WORDS.render(relink(part.content, move)))
        if part.kind == "cell":
            html = _without_headings(html)
        yield Block("words", html, part.step, "" if part.kind == "words" else part.kind)


def _label(slide: Slide) -> str:
    asking = [label for kind, label in _ASKING.items() if slide.contents(kind)]
    role = _LABELS.get(slide.role, slide.role.capitalize())
    return " · ".join(filter(None, [*asking, role]))


def _view(slide: Slide, move: Move) -> dict[str, Any]:
    columns: dict[int, list[Block]] = {}
    for part in slide.parts:
        columns.setdefault(part.column, []).extend(_blocks(part, move))
    return {
        "headline": _HEADLINE.renderInline(slide.headline),
        "label": _label(slide),
        "role": "room" if slide.contents("guess") or slide.contents("quiz") else slide.role,
        "columns": list(columns.values()),
        "notes": MARKDOWN.render(relink(slide.notes, move)),
        "minutes": slide.minutes,
    }


def _link_from_deck(page: str, published: Container[str], target: str) -> str | None:
    link = link_in_book(target, page, published)
    if link and link.startswith("#"):
        return f"{Path(page).name}.html{link}"
    return link and re.sub(r"\.(ipynb|md)(?=#|$)", ".html", link)


def deck_html(page: str, slides: list[Slide], published: Container[str], **about: Any) -> str:
    """`about` is for the template: the page's `title`, the `course`, and `brand.for_decks`."""
    html = _TEMPLATES.get_template("deck.html").render(
        page=page,
        slides=[_view(slide, partial(_link_from_deck, page, published)) for slide in slides],
        minutes=sum(slide.minutes for slide in slides),
        url=partial(relative_uri, deck_of(page)),
        **about,
    )
    head, start, rest = html.partition("<main")
    body, end, foot = rest.rpartition("</main>")
    return head + with_scripts_once(start + body + end) + foot
