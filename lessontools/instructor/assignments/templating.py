"""Render an assignment's pages. Each is one file that fetches nothing and runs only its script."""

import base64
import hashlib
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup, escape

from lessontools.core.messages import counted
from lessontools.instructor.private_marker import PrivateKind, add_html_marker

_TEMPLATE_DIRECTORY = Path(__file__).parent / "templates"
_MATH = re.compile(r"\$\$([^$]+)\$\$|\$(?!\s)([^$`]+)(?<!\s)\$(?!\d)")  # excludes "$5 or $6"
_BASE64_PNG = re.compile(r"iVBORw0KGg[A-Za-z0-9+/]+={0,2}")
_MODULE_SYNTAX = re.compile(r"^import [^;]+;\n|^export ", re.MULTILINE)


def _parse_math(state: StateInline, silent: bool) -> bool:
    """A markdown-it rule that converts $TeX$ to MathML. Unsupported TeX stays as text."""
    if not (match := _MATH.match(state.src, state.pos, state.posMax)):
        return False
    from lessontools.widgets.quiz.wording import inline

    if not silent:
        token = state.push("html_inline", "", 0)
        try:
            token.content = str(inline(rf"\({match[1] or match[2]}\)"))
        except ValueError:
            token.content = str(escape(match[0]))
    state.pos = match.end()
    return True


@cache
def render_markdown(text: str) -> Markup:
    """Return HTML for `text`, with raw HTML escaped and no images."""
    parser = MarkdownIt("js-default").disable("image")
    parser.inline.ruler.before("escape", "math", _parse_math)
    return Markup(parser.render(text))


def reflow_text(text: str) -> str:
    r"""Remove the line breaks that only wrap prose in a code cell. List items keep theirs.

    >>> reflow_text("word " * 12 + "so\non:\n- this")[-13:]
    'so on:\n- this'
    """
    return re.sub(r"(?<=.{59}\S) *\n[ \t]*(?![-*•] |\d+[.)] )(?=\S)", " ", text)


def format_image_url(image: str) -> str:
    """Return a data URL for base64 PNG data, or "" for anything else.

    >>> format_image_url("iVBORw0KGgo="), format_image_url("PHN2Zz4=")
    ('data:image/png;base64,iVBORw0KGgo=', '')
    """
    image = "".join(image.split())
    return f"data:image/png;base64,{image}" if _BASE64_PNG.fullmatch(image) else ""


_ENVIRONMENT = Environment(
    loader=FileSystemLoader([_TEMPLATE_DIRECTORY, _TEMPLATE_DIRECTORY.parents[2] / "course"]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_ENVIRONMENT.filters.update(
    markdown=render_markdown,
    reflow=reflow_text,
    image_url=format_image_url,
    count_of=counted,
    points=lambda points: f"{round(points, 4):g}",
)


def render_page(
    template_name: str, title: str, kind: PrivateKind, scripts: Sequence[str] = (), **values: object
) -> str:
    """Return a page's HTML. `scripts` are ES modules in dependency order, bundled into one."""
    sources = ((_TEMPLATE_DIRECTORY / name).read_text("utf-8") for name in scripts)
    script = _MODULE_SYNTAX.sub("", "".join(sources))
    script_digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    html = _ENVIRONMENT.get_template(template_name).render(
        title=title, script=Markup(script), script_digest=script_digest, **values
    )
    # A notebook's JSON can contain a lone surrogate, which UTF-8 cannot encode.
    return add_html_marker(html, kind).encode(errors="replace").decode()
