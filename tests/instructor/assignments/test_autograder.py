"""The autograder through `mark`: what it runs again, and what it accepts."""

import json

import pytest
from marks_directory import BLANK, CORRECT_S1, FULL
from solutions import handed_in, solution

from lessontools.instructor.assignments import execution

pytestmark = pytest.mark.slow


def test_a_solution_that_fails_on_one_students_rows_stops_no_one_else(course):
    course.submit("s1.ipynb", handed_in("sx", n=1, m=5))
    assert course.mark() == {"s1": BLANK, "s2": BLANK, "s3": FULL}
    assert ("s1", "the solution failed") in course.notices


def test_a_key_is_the_answer_as_it_was_when_it_was_handed_in(course):
    grows = 'sizes = [1]\nlt.hand_in("n", sizes, 2)\nsizes.append(2)'
    rebound = 'k = 5\nlt.hand_in("m", lambda x: x + k, on=[0])\nk = 6'
    solution(course.solution, grows, rebound)
    course.submit("s1.ipynb", handed_in("s1", n=[1], m=[5]))
    assert course.mark()["s1"] == FULL


def test_the_solution_is_run_again_only_for_what_changed(course, monkeypatch):
    course.mark()
    jobs, run = [], execution.run_in_workers
    monkeypatch.setattr(execution, "run_in_workers", lambda *job: jobs.extend(job[1]) or run(*job))
    course.submit("s1.ipynb", CORRECT_S1)
    assert course.mark()["s1"] == FULL
    assert [submission.ids for *_, submission in jobs] == [["s1"]]
    (course.root / "m.txt").write_text("66")
    assert course.mark()["s3"] == ["2", "0", "2"]


@pytest.mark.parametrize(("last", "marks"), [(None, FULL), (7, ["", "1", ""])])
def test_an_untimed_second_attempt_is_undecided_unless_it_is_blank(course, last, marks):
    cells = [json.loads(each)["cells"] for each in (CORRECT_S1, handed_in("s1", n=last))]
    course.submit("s1.ipynb", json.dumps({"cells": cells[0] + cells[1]}))
    assert course.mark()["s1"] == marks


def test_a_change_to_a_file_that_only_a_module_names_is_seen(course):
    (course.root / "reader.py").write_text('m = int(open("m.txt").read())')
    solution(course.solution, 'lt.hand_in("n", 3, 2)', 'from reader import m\nlt.hand_in("m", m)')
    assert course.mark()["s3"] == FULL
    (course.root / "m.txt").write_text("66")
    assert course.mark()["s3"] == ["2", "0", "2"]


def test_a_long_label_or_a_rounded_key_costs_no_marks(course):
    name = "Mrs John Bradley Florence Briggs Thayer"
    solution(
        course.solution,
        f'lt.hand_in("n", "Smith" if me.id == "s1" else "{name}", 2)',
        'm = round(1 / 3, 1)\nlt.hand_in("m", m)',
    )
    course.submit("s3.ipynb", handed_in("s3", n=name, m=1 / 3))
    course.submit("s1.ipynb", handed_in("s1", n="Jones", m=0.36))
    assert course.mark() == {"s1": ["", "0", ""], "s2": BLANK, "s3": FULL}
