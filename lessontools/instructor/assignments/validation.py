"""The trial runs with which `lt.assign` verifies that a solution can be graded."""

from collections.abc import Sequence
from dataclasses import replace

from lessontools.instructor.assignments.answer_records import MANUAL_FORMS
from lessontools.instructor.assignments.execution import run_in_workers
from lessontools.instructor.assignments.expectations import derive_expectations
from lessontools.instructor.assignments.grading_jobs import (
    ExpectedAnswer,
    build_questions,
    compare_submission,
    compute_expected_answers,
    list_answered_questions,
)
from lessontools.instructor.assignments.records import Submission
from lessontools.instructor.assignments.results import Question
from lessontools.instructor.assignments.solution import Solution

_TRIAL_IDS = ("one student", "another student", "a third student")


def _require_success[Result](runs: Sequence[Result | str]) -> list[Result]:
    for run in runs:
        if isinstance(run, str):
            raise ValueError(f"The solution must work on any student's rows. {run}")
    return [run for run in runs if not isinstance(run, str)]


def _add_expectations(question: Question, answers: Sequence[ExpectedAnswer]) -> Question:
    expectations = answers[0].expectations
    if (results := answers[0].example_results) is not None:
        if any(answer.example_results != results for answer in answers):
            raise ValueError(
                f"The `examples` of {question.name!r} give other results for another id, but the "
                "class gets one hand-out. Use literal cases, not the student's rows."
            )
        expectations = {"results": results}
    elif expectations is None:
        expectations = derive_expectations(question.form, [answer.value for answer in answers])
    return replace(question, expectations=expectations)


def validate_solution(solution: Solution) -> tuple[list[Question], list[str]]:
    """Return the questions, and the names of those on which a copied answer is correct."""
    (questions,) = run_in_workers(build_questions, [(solution, True)])
    forms = {question.name: question.form for question in questions}
    trial_jobs = [(solution, id, forms) for id in _TRIAL_IDS]
    trials = _require_success(list(run_in_workers(compute_expected_answers, trial_jobs)))
    answers = [{name: trial[name].value for name in trial} for trial in trials]
    own = [Submission([id], values) for id, values in zip(_TRIAL_IDS, answers, strict=True)]
    copied = [Submission([id], answers[0]) for id in _TRIAL_IDS[1:]]
    jobs = [(solution, forms, submission) for submission in own + copied]
    correct_names = [
        {name for name, result in run.items() if result.comparison.status == "correct"}
        for run in _require_success(list(run_in_workers(compare_submission, jobs)))
    ]
    for name, form in forms.items():
        if form not in MANUAL_FORMS and any(name not in run for run in correct_names[: len(own)]):
            raise ValueError(
                f"Run twice on the same rows, the solution's own answer to {name!r}, in "
                f"{solution.questions[name]}, lost marks. Give everything random a seed: "
                "random_state=0. If it has `scores`, set them so that any student's rows can "
                "reach them."
            )
    shared = [name for name in forms if all(name in run for run in correct_names[len(own) :])]
    return [_add_expectations(q, [trial[q.name] for trial in trials]) for q in questions], shared


def find_answered_questions(handout: Solution) -> list[str]:
    """Return the questions that `handout` answers before a student has typed anything."""
    (names,) = run_in_workers(list_answered_questions, [(handout,)])
    return names
