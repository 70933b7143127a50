"""The keys of 1,000 variants, against a solver that reads the printed papers."""

import csv
import io
import re
from collections import Counter
from fractions import Fraction
from itertools import islice, pairwise
from unittest.mock import patch

import pytest
from exam_solver import Pencil, sections, solve

from lessontools.course.exams import pages, tables
from lessontools.course.exams.dealing import deal
from lessontools.course.exams.paper import Entry, Plan
from lessontools.course.exams.stock import stock
from lessontools.course.problems.problem import Part
from lessontools.course.problems.settings import settings
from lessontools.course.topics import TOPICS

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=list(TOPICS))
def sitting(request):
    """The topic, and for each paper its question as printed and its rows of the CSV."""
    problems = list(islice(stock(request.param, "exam", "2024"), 1000))
    with patch("lessontools.course.exams.dealing.stock", return_value=problems):  # not drawn twice
        exam = deal(Plan([Entry(request.param)]), "2024", 1000)
    printed = [body for _, body in sections(dict(pages.papers(exam))[pages.ALL_PAPERS])]
    keys = [[] for _ in printed]
    for row in csv.DictReader(io.StringIO(tables.keys_csv(exam))):
        keys[int(row["paper"]) - 1].append(row)
    assert len(printed) == 1000
    return request.param, printed, keys, problems


def marks(answers, rows, tolerance=None):
    return [
        abs(Fraction(answer) - Fraction(row["answer"])) <= (tolerance or Fraction(row["tolerance"]))
        if row["tolerance"]
        else answer == row["answer"]
        for answer, row in zip(answers, rows, strict=True)
    ]


@pytest.mark.slow
def test_an_exact_solver_confirms_every_key_with_the_same_work_and_no_near_tie(sitting):
    topic, printed, keys, _ = sitting
    shapes = set()
    for number, (question, rows) in enumerate(zip(printed, keys, strict=True), 1):
        answers, work = solve(topic, question, Pencil())
        assert all(marks(answers, rows, Fraction("0.0000500001"))), (number, answers, rows)
        shapes.add(work)
    assert len(shapes) == 1


@pytest.mark.parametrize(("decimals", "papers"), [(3, 1000), (4, 100)])
def test_a_student_who_rounds_every_step_gets_full_marks(sitting, decimals, papers):
    topic, printed, keys, _ = sitting
    for question, rows in islice(zip(printed, keys, strict=True), papers):
        answers, _ = solve(topic, question, Pencil(decimals))
        typed = [each if isinstance(each, str) else f"{float(each):.3f}" for each in answers]
        assert all(marks(typed, rows)), (typed, rows)


def test_no_usual_mistake_earns_a_mark(sitting):
    _, _, keys, problems = sitting
    for problem, rows in zip(problems, keys, strict=True):
        for part, row in zip(problem.parts, rows, strict=True):
            wrong = [each.value for each in (*part.slips, *part.usual())]
            if part.options:
                assert sorted([*wrong, part.answer]) == sorted(part.options)
            else:
                nearest = min(abs(round(value, 3) - float(row["answer"])) for value in wrong)
                assert nearest > float(row["tolerance"])


def test_variants_differ_and_copying_or_guessing_does_not_pay(sitting):
    topic, printed, keys, problems = sitting
    assert len({"|".join(question.itertext()) for question in printed}) == 1000
    main = [rows[problems[0].main]["answer"] for rows in keys]
    assert all(a != b for a, b in pairwise(main))
    for part in zip(*keys, strict=True):
        assert Counter(row["answer"] for row in part).most_common(1)[0][1] < 700
    if topic == "regression":  # and nobody books a table for 0 guests
        asked = [re.search(r"predict for \w+ = (\d+)", "".join(q.itertext())) for q in printed]
        assert min(int(each[1]) for each in asked) > 0


def test_a_table_on_which_a_wrong_method_is_right_is_refused():
    assert not Part.scored("", [[18, 2], [5, 15]], "weighted", "gini").mistakes  # equal branches
    assert Part.scored("", [[24, 2], [5, 9]], "weighted", "gini").mistakes


@pytest.mark.parametrize("topic", TOPICS)
def test_practice_never_borrows_an_exams_setting(topic):
    for ours, theirs in (("practice", "exam"), ("exam", "practice")):
        for problem in islice(stock(topic, ours, "0"), 6):
            assert any(setting.rows in problem.story for setting in settings(ours))
            assert not any(setting.rows in problem.story for setting in settings(theirs))
