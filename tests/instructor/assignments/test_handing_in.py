"""What a student sees, and what their notebook records."""

import ast
import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from homework import (
    IMPORTS,
    Homework,
    get_receipt_text,
    get_record,
    run_cells,
    run_serially,
    to_submission,
)
from hypothesis import given, settings
from hypothesis import strategies as st

import lessontools as lt
from lessontools.instructor.assignments import validation
from lessontools.instructor.assignments.answer_records import FORM_INSTRUCTIONS, record_answer
from lessontools.instructor.assignments.expectations import derive_expectations
from lessontools.instructor.assignments.leak_detection import validate_no_visible_answers
from lessontools.instructor.assignments.records import Submission
from lessontools.instructor.assignments.results import Question
from lessontools.instructor.assignments.solution import Cell
from lessontools.instructor.assignments.student_call import format_blank_comment

X, y = lt.load("churn")


def test_an_id_gives_these_rows_on_every_stack():
    rows, _ = lt.student("s1234567").sample(*lt.load("adult"), 5)
    assert rows.index.tolist() == [26410, 29009, 4642, 21656, 8565]


@pytest.mark.parametrize(("one", "other"), [("S12 34", "s1234"), (421, "00421")])
def test_ways_of_typing_an_id_give_the_same_rows(one, other):
    assert lt.student(one).sample(X, y, 6)[0].equals(lt.student(other).sample(X, y, 6)[0])


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.text("abc123", min_size=1), st.integers(1, 199))
def test_a_sample_keeps_rows_with_their_labels_and_grows_at_its_end(id, n):
    me, numbers = lt.student(id), np.arange(200)
    rows, labels = me.sample(pd.DataFrame({"n": numbers}), list(-numbers), n)
    assert (rows["n"] == -labels).all() and rows["n"].is_unique
    assert me.sample(numbers, numbers, n + 1)[0][:n].tolist() == rows["n"].tolist()


def test_one_table_is_sampled_as_it_would_be_with_labels():
    me = lt.student("s1")
    assert me.sample(X, 5).equals(me.sample(X, y, 5)[0]) and me.sample(X, n=5).shape[0] == 5


def test_answers_are_not_recorded_for_a_new_id_until_the_rows_are_its_own(monkeypatch):
    shown = []
    monkeypatch.setattr(
        sys.modules[lt.hand_in.__module__], "_display_receipt", lambda *it: shown.append(it)
    )
    lt.student("s1").sample(X, y, 5)
    me = lt.student("s2")
    lt.hand_in("q", 1)
    assert (
        "still those of s1" in shown[-1][0][0]
        and shown[-1][1]["id"] == "s1"
        and not me.answered_questions
    )
    me.sample(X, y, 5)
    lt.hand_in("q", 1)
    assert shown[-1][1]["id"] == "s2" and me.answered_questions == {"q"}


@pytest.mark.parametrize("id", ["", "  ", ..., None])
def test_a_blank_id_is_refused(id):
    with pytest.raises(ValueError, match="Type your student id"):
        lt.student(id)


def test_a_group_has_one_sample_whatever_the_order_of_its_ids(tmp_path):
    sample = "X = me.sample(np.arange(500), 9); lt.hand_in('q', X)"
    notebooks = [
        run_cells([IMPORTS, f"me = lt.student({ids})", sample])
        for ids in ("'b', 'A'", "'a', 'b'", "'a'")
    ]
    first, second, alone = map(to_submission, notebooks)
    assert first == second and first.group_ids == ["a", "b"] and first.answers != alone.answers
    assert Homework(tmp_path, sample).grade_notebook(notebooks[0])["q"].points == 1


@pytest.mark.parametrize(
    ("form", "answer", "message"),
    [
        ("number", (0, 459), "takes a number"),
        ("number", float("nan"), "takes a number"),
        ("number", y.mode, "not its result"),
        ("label", ["a", "b"], "takes a label"),
        ("label", object(), "cannot be compared"),
        ("split", "bill", "takes a split"),
        ("list", [1, [2]], "takes a list"),
        ("list", 3, "takes a list"),
        ("function", 0.5, "no brackets"),
        ("function", print, "End it with `return`"),
        ("function", lambda case: 1 / 0, "ZeroDivisionError"),
        ("model", lt.CARTClassifier, "fitted model itself"),
        ("model", lt.CARTClassifier(), "NotFittedError"),
        ("figure", 7, "takes a figure"),
        ("written", 7, "takes text"),
        ("written", "word " * 5000, "longer than 20,000"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_wrong_form_is_reported_at_once_and_counts_as_missing(form, answer, message, capsys):
    me = lt.student("s1")
    lt.hand_in("q", 1)
    lt.hand_in("r", 1)
    lt.hand_in("q", answer, on=X, form=form)
    me.review(["q", "r"])
    output = " ".join(capsys.readouterr().out.split())
    assert message in output and "Still missing, 1 of 2: q." in output


@pytest.mark.parametrize("form", FORM_INSTRUCTIONS)
def test_an_ellipsis_is_no_answer(form):
    assert record_answer(form, ...) is record_answer(form, "...") is None


def test_a_student_is_warned_of_scale_and_shape_and_sees_examples(tmp_path, monkeypatch):
    monkeypatch.setattr(validation, "run_in_workers", run_serially)
    source = """
mean = me.sample(np.arange(500) / 500, 9).mean()
lt.hand_in("mean", mean)
lt.hand_in("table", np.full((2, 3), mean))
lt.hand_in("f", lambda n: n / 7, on=[3], examples=[7, 1])"""
    questions, _ = validation.validate_solution(Homework(tmp_path, source).autograder.solution)
    mean, table, function = (question.expectations for question in questions)
    assert (mean, table) == ({"scale": "fraction"}, {"scale": "fraction", "shape": [2, 3]})
    assert "percentage" in get_receipt_text(f"lt.hand_in('q', 48.2, expect={mean})")
    assert "⚠" not in get_receipt_text(f"lt.hand_in('q', 0.9, expect={mean})")
    assert "2 × 3, not 3 × 2" in get_receipt_text(
        f"lt.hand_in('q', np.ones((3, 2)), expect={table})"
    )
    text = get_receipt_text(
        f"lt.hand_in('q', lambda n: 1, on=[3], examples=[7, 1], expect={function})"
    )
    assert "✓ Example (7)" in text and "✗ Example (1) gives 1; expected 0.142857" in text


def test_examples_that_depend_on_the_sample_are_rejected(tmp_path, monkeypatch):
    monkeypatch.setattr(validation, "run_in_workers", run_serially)
    source = "lt.hand_in('f', sum, on=[[1]], examples=[me.sample(np.arange(500), 9)])"
    with pytest.raises(ValueError, match="literal cases"):
        validation.validate_solution(Homework(tmp_path, source).autograder.solution)


def test_the_later_attempt_counts_wherever_its_cell_is(tmp_path):
    notebook = run_cells([IMPORTS, "lt.hand_in('q', 3)", "lt.hand_in('q', 8)"])
    get_record(notebook, 1)["recorded_at"] = "2001-01-01T00:00:00+00:00"
    notebook["cells"].reverse()
    homework = Homework(tmp_path, "lt.hand_in('q', 8)")
    assert homework.grade_notebook(notebook)["q"].points == 1
    for index in (0, 1):
        del get_record(notebook, index)["recorded_at"]
    grade = homework.grade_notebook(notebook)["q"]
    assert grade.points is None and "3" in grade.submitted and "8" in grade.submitted
    for index, timestamp in enumerate((2000, 1000)):
        notebook["cells"][index]["metadata"] = {"executionInfo": {"timestamp": timestamp}}
    assert homework.grade_notebook(notebook)["q"].points == 1


def test_a_notebook_from_the_release_with_version_1_records_is_graded(tmp_path):
    notebook = json.loads(Path(__file__).with_name("records_version_1.json").read_bytes())
    sources = [cell["source"].replace('me = lt.student("s1")', "") for cell in notebook["cells"]]
    grades = Homework(tmp_path, *sources).grade_notebook(notebook)
    undecided = {name for name, grade in grades.items() if grade.points is None}
    assert undecided == {"written", "figure"}
    assert [grade.points for name, grade in grades.items() if name not in undecided] == [1] * 8


def test_a_submission_survives_serialization():
    notebook = run_cells([IMPORTS, "lt.hand_in('q', 3)"])
    submission = to_submission(notebook | {"metadata": {"colab": {"private_outputs": True}}})
    assert submission.private_outputs and submission.answer_cell_indices == {"q": 1}
    assert vars(Submission.from_json(json.loads(json.dumps(submission.to_json())))) == vars(
        submission
    )
    assert Submission.from_json({"ids": ["s1"], "answers": {}}).record_version == 1


@pytest.mark.parametrize(
    ("answer", "shape"),
    [
        (["age", "income"], None),
        ([2, 5], None),
        ({"names": ["age", "income"], "items": [12, 40]}, None),
        ([0.5, 0.25], [2]),
        ({"shape": [2, 2], "items": [50, 3, 9, 21]}, [2, 2]),
    ],
)
def test_a_length_that_could_be_the_answer_is_not_published(answer, shape):
    assert derive_expectations("list", [answer] * 3).get("shape") == shape


@pytest.mark.parametrize("form", sorted(FORM_INSTRUCTIONS.keys() - {"written"}))
def test_only_a_blank_argument_gets_a_comment_that_says_what_to_pass(form):
    questions = {"q": Question("q", form, 1, "", {})}
    blank, named = (
        format_blank_comment(ast.parse(f"lt.hand_in('q', {answer})").body[0].value, questions)
        for answer in ("compute()", "result")
    )
    assert FORM_INSTRUCTIONS[form] in blank and not named
    validate_no_visible_answers([Cell(0, "code", f"{blank}\nlt.hand_in('q', ...)")])
