"""The keys as a CSV with a row for each part, and an empty sheet for the marks."""

from decimal import Decimal

from lessontools.course.exams.paper import PART_LETTERS, Exam
from lessontools.instructor.lms.spreadsheets import format_csv
from lessontools.views.digits import short_text


def keys_csv(exam: Exam) -> str:
    columns = ["paper", "question", "part", "topic", "answer", "tolerance", "asked"]
    columns += ["marks"] * exam.plan.is_from_file
    columns += ["student", "name"] * any(paper.student for paper in exam.papers)
    rows: list[list[object]] = [[*columns]]
    for paper in exam.papers:
        for place, question in enumerate(paper.questions, 1):
            for letter, part in zip(PART_LETTERS, question.parts, strict=False):
                cells = {
                    "paper": paper.label,
                    "question": place,
                    "part": letter if question.topic else "",
                    "topic": question.topic or question.title.lower(),
                    "answer": Decimal(part.number) if part.number else part.key,
                    "tolerance": part.tolerance if part.number else "",
                    "asked": (part.ask or question.text).replace("`", ""),
                    "marks": part.marks,
                    "student": paper.label if paper.student else "",
                    "name": paper.name,
                }
                rows.append([cells[name] for name in columns])
    return format_csv(rows)


def mark_sheet(exam: Exam) -> str:
    """A row for each paper, in the order in which they are printed."""
    questions = enumerate(exam.papers[0].questions, 1)
    columns = [f"Q{place} (of {short_text(question.marks)})" for place, question in questions]
    rows = [
        [paper.label, paper.label if paper.student else "", paper.name, *[""] * len(columns)]
        for paper in exam.papers
    ]
    return format_csv([["paper", "student", "name", *columns], *rows])
