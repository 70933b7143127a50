"""A finished draft as the text of a notebook, or of one web page that needs nothing else."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from markdown_it import MarkdownIt
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from lessontools.course.lessons.draft import Draft
from lessontools.course.notebook_file import notebook_text


def as_notebook(draft: Draft) -> str:
    return notebook_text(draft.cells)


def as_page(draft: Draft) -> str:
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
    # The Markdown is our own, and quotes the table only through `quoting.named`.
    templates.filters["markdown"] = lambda text: Markup(MarkdownIt().render(text))
    templates.filters["python"] = lambda code: Markup(
        highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))
    )
    return templates.get_template("page.html").render(title=draft.title, cells=draft.cells)
