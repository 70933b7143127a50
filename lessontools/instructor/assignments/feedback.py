"""Render each student's feedback page, which contains only that student's answers and marks."""

import hashlib
import re
from dataclasses import replace

from markdown_it import MarkdownIt

from lessontools.instructor.assignments.results import ClassResults, Question
from lessontools.instructor.assignments.templating import render_page

_WINDOWS_DEVICE_NAME = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def get_feedback_file_name(student_id: str) -> str:
    """Return a file name that is valid on every file system and unique to `student_id`.

    >>> get_feedback_file_name("s1002"), get_feedback_file_name("../a b")[:5]
    ('s1002.html', '_a_b~')
    """
    stem = re.sub(r"[^A-Za-z0-9@._-]", "_", student_id)[:80].lstrip(".-")
    if _WINDOWS_DEVICE_NAME.match(stem):
        stem = f"_{stem}"
    digest = hashlib.sha256(student_id.encode(errors="replace")).hexdigest()[:8]
    return f"{stem}.html" if stem == student_id else f"{stem}~{digest}.html"


def _find_reading_links(question: Question) -> dict[str, str]:
    """Return `question.reading`, or else the prompt's links. Only web URLs are kept."""
    links = dict(question.reading)
    if not links:
        for block in MarkdownIt("js-default").parse(question.prompt):
            url, text = "", ""
            for token in block.children or ():
                if token.type == "link_open":
                    url, text = str(token.attrs["href"]), ""
                elif token.type == "link_close":
                    links[text or url] = url
                text += token.content
    return {text: url for text, url in links.items() if re.match(r"(?i)https?://", url)}


def render_feedback_pages(results: ClassResults, release_answers: bool = False) -> dict[str, str]:
    """Return each page's HTML by file name. Expected answers need `release_answers=True`."""
    reading_links = {question.name: _find_reading_links(question) for question in results.questions}
    return {
        get_feedback_file_name(result.student.id): render_page(
            "feedback.html",
            results.title,
            "feedback",
            result=result,
            questions=results.questions,
            reading_links=reading_links,
            total=results.compute_total(result),
            unadjusted_total=results.compute_total(replace(result, total_override=None)),
            max_total=results.out_of,
            release_answers=release_answers,
        )
        for result in results.results
    }
