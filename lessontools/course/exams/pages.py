"""The papers, the answers and the worked keys, as self-contained pages to print."""

import hashlib
import re
from collections.abc import Iterator
from importlib.resources import files
from string import ascii_uppercase
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from lessontools.course.exams import layout
from lessontools.course.exams.markup import inline
from lessontools.course.exams.paper import PART_LETTERS, Exam, Paper, PaperPart
from lessontools.instructor.lms.roster import normalize_id
from lessontools.instructor.private_marker import add_html_marker
from lessontools.views.digits import number_text, short_text

ALL_PAPERS, ALL_KEYS = "all-papers.html", "all-keys.html"
ANSWERS, BY_QUESTION = "answers.html", "answers-by-question.html"
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def marks_text(marks: float) -> str:
    return f"{short_text(marks)} mark{'s' * (marks != 1)}"


def rubric(part: PaperPart) -> Markup:
    line = Markup("<li><b>{}:</b> {}</li>")
    lines = Markup().join(line.format(marks_text(m), inline(text)) for m, text in part.rubric)
    return Markup('<ul class="points">{}</ul>').format(lines) if lines else lines


TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    auto_reload=False,
)
TEMPLATES.filters.update(
    inline=inline, short_text=short_text, number_text=number_text, marks=marks_text, rubric=rubric
)
TEMPLATES.globals.update(letters=PART_LETTERS, capitals=ascii_uppercase)


def render(template: str, **values: Any) -> str:
    return _NOT_IN_XML.sub(" ", TEMPLATES.get_template(template).render(values))


def file_label(paper: Paper) -> str:
    """What a paper's files are called. An id that could not name a file is given a digest.

    >>> from lessontools.instructor.lms.roster import Student
    >>> [file_label(Paper(each, [], Student(each))) for each in ("S17", "a/b")]
    ['for-s17', 'for-a-b-c14cddc0']
    """
    if not paper.student:
        return f"{paper.label:0>3}"
    if re.fullmatch("[A-Za-z0-9]{1,40}", paper.label):
        return f"for-{paper.label.lower()}"
    key = normalize_id(paper.label)
    digest = hashlib.sha256(key.encode()).hexdigest()[:8]
    return f"for-{re.sub('[^a-z0-9]', '-', key[:40])}-{digest}"


def papers(exam: Exam) -> Iterator[tuple[str, str]]:
    """The name and text of each paper's file, and of one that holds them all."""
    has_names = [bool(paper.student) for paper in exam.papers]
    documents = _files(exam, "paper", ALL_PAPERS, pages=layout.pages(exam.plan))
    for (name, html), has_name in zip(documents, [*has_names, any(has_names)], strict=True):
        yield name, add_html_marker(html, "roster") if has_name else html


def keys(exam: Exam) -> Iterator[tuple[str, str]]:
    return ((name, add_html_marker(html, "exam-key")) for name, html in _render_keys(exam))


def _render_keys(exam: Exam) -> Iterator[tuple[str, str]]:
    yield from _files(exam, "key", ALL_KEYS)
    sheets = [render("answers.html", exam=exam, paper=paper) for paper in exam.papers]
    yield ANSWERS, _page(exam, "answers", sheets)
    yield BY_QUESTION, _page(exam, "answers by question", [render("by_question.html", exam=exam)])


def _files(exam: Exam, kind: str, together: str, **values: Any) -> Iterator[tuple[str, str]]:
    bodies = []
    for paper in exam.papers:
        bodies.append(render(f"{kind}.html", exam=exam, paper=paper, **values))
        yield f"{kind}-{file_label(paper)}.html", _page(exam, f"{kind} {paper.label}", bodies[-1:])
    yield together, _page(exam, f"{kind}s", bodies)


def _page(exam: Exam, what: str, bodies: list[str]) -> str:
    title = f"{exam.title}: {what}"
    return render("page.html", exam=exam, title=title, style=_STYLE, bodies=map(Markup, bodies))


_STYLE = Markup().join(
    Markup(files(__package__).joinpath(sheet).read_text("utf-8"))
    for sheet in ("templates/print.css", "static/pencil_tree.css")
)
