"""Recognise private text: by its marker, or by phrases that only generated files contain.

The phrases identify the outputs of 0.1.0 and 0.2.0, which have no marker, and outputs that lost
their marker by being printed to PDF or pasted. Each needs a generated value, such as an exam code,
so that the package's own templates do not match.
"""

import re
from collections.abc import Iterator

from lessontools.course.blanking import marks_a_solution
from lessontools.instructor.assignments.records import MEDIA_TYPE
from lessontools.instructor.private_marker import find_marker
from tools.site.privacy.findings import Finding, Severity

_KIND_NAMES = {
    "exam-key": "an exam key",
    "exam-seed": "an exam seed",
    "question-bank": "a question bank",
    "marks": "a record of marks",
    "feedback": "a student's feedback",
    "submission": "a student's submission",
    "roster": "a file that names students",
}
_TAG = re.compile(r"<[/a-zA-Z][^<>]*>")
_CODE = "[0-9A-F]{6}"

# Each pattern starts with a literal, which keeps the search of a large file fast.
_MARKUP_SIGNATURES = [
    ("question-bank", rf"top/[^<\n]{{1,200}} {_CODE}/Q\d"),
    ("question-bank", rf'ident(?:ifier)?="exam_{_CODE}'),
    ("exam-key", r'"keys/seed\.txt":\s*"[0-9a-f]{64}"'),
    ("marks", r'"by_hand":\s*\{[^\0]{0,100000}?"own_columns":\s*\{'),
    ("marks", r'"for":\s*\[\s*"[0-9a-f]{64}"'),
    ("marks", r'"format":\s*"lessontools written marks"'),
    ("marks", r'content="noindex">[^{]{0,200}: (?:the class|written answers)</title>'),
    ("feedback", r'content="noindex">[^{]{0,200}: feedback</title>'),
    ("submission", rf'"{re.escape(MEDIA_TYPE)}":\s*\{{'),
]
_TEXT_SIGNATURES = [
    ("exam-key", rf"Exam {_CODE}\.\s+Steps are shown rounded"),
    ("exam-key", rf": answers\s+For [^\0]{{1,300}}?exam {_CODE}"),
    ("exam-key", rf"answers\s+by\s+question\s+Exam {_CODE}"),
    ("roster", rf"exam (?<!· exam ){_CODE} · page \d"),  # a numbered paper has "Paper 1 · exam"
]
# Source code and lessons can contain these legitimately, so they apply only to other text.
_RESEMBLANCES = {
    "an exam seed": r"\A\W*[0-9a-f]{32}\W*\Z",
    "a question bank": r'<questestinterop|<question type="\w+">',
    "an exam's paper file": r"(?m)^questions:\s(?s:.{0,5000}?)^\s*- (?:topic|quiz|ask):",
    "a report on marks": r"(?i)<title>[^<]*: (?:the class|feedback|written answers)</title>",
}
_SEED_ARGUMENT = re.compile(r"seed\W{1,8}[0-9a-f]{32}\b")
_STUDENT_CALL = re.compile(r"""\.\s*student\s*\(\s*(?:["']|&quot;|&#39;)\w""")


def describe_kind(kind: str) -> Finding:
    return Finding(f"is {_KIND_NAMES.get(kind, 'a private output')}", Severity.PRIVATE)


def inspect_marker(content: bytes) -> Iterator[Finding]:
    if kind := find_marker(content):
        yield describe_kind(kind)


def inspect_text(text: str, is_source: bool) -> Iterator[Finding]:
    """`is_source` is true for a page's own text and for the package's code."""
    yield from inspect_marker(text.encode(errors="replace"))
    visible_text = _TAG.sub(" ", text)
    for signatures, subject in ((_MARKUP_SIGNATURES, text), (_TEXT_SIGNATURES, visible_text)):
        yield from (describe_kind(kind) for kind, regex in signatures if re.search(regex, subject))
    if _SEED_ARGUMENT.search(visible_text):
        yield Finding("looks like a command with an exam's secret seed")
    if is_source:
        return
    for name, regex in _RESEMBLANCES.items():
        if re.search(regex, text):
            yield Finding(f"looks like {name}")


def inspect_export(text: str) -> Iterator[Finding]:
    """Recognise an assignment that was saved as a script, as HTML or as a PDF."""
    if "hand_in" in text and (marks_a_solution(text) or _STUDENT_CALL.search(_TAG.sub("", text))):
        yield Finding("looks like an export of a solution or a submission")
