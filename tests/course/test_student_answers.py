"""Typed answers: every box accepts natural spellings, and no wrong or hedged one."""

import math
from random import Random

import pytest
from course.student_answers import ANSWERS

import lessontools as lt
from lessontools.course.kinds import AllOf, Choice, Function, InOrder, Model, Number, TwoParts
from lessontools.course.marking.checking import exercise, exercise_names
from lessontools.course.marking.reading import read_number

ALLOWED_STATUSES = {
    "correct": {"right"},
    "undecided": {"unparsed", "incomplete"},
    "rejected": {"wrong", "unparsed", "incomplete"},
}
HEDGE_TEMPLATES = [
    *("{} or {other}", "{other} or {}", "{} {other}", "{other} {}", "{other}, {}", "{other}; {}"),
    *("not {}", "{} or not", "maybe {}", "anything but {}", "{other} ({})", "{} ({other})"),
    *("{other} = {}", "{other} and {}", "x = {other} or x = {}", "{other} to {}", "it isn't {}"),
]


@pytest.mark.slow
@pytest.mark.parametrize("name", exercise_names())
def test_every_box_gives_the_expected_status(name):
    declared = exercise(name)
    has_box = not isinstance(declared, Function | Model) and not name.startswith("example")
    assert (name in ANSWERS["correct"]) == has_box, "Add the box to student_answers.yml"
    for section, allowed in ALLOWED_STATUSES.items():
        statuses = {text: lt.check(name, text).status for text in ANSWERS[section].get(name, [])}
        assert {text: status for text, status in statuses.items() if status not in allowed} == {}
    if has_box:
        for text in ("asdf", "I don't know", "???", "1 2 or"):
            assert lt.check(name, text).status == "unparsed", text


@pytest.mark.parametrize(("key", "other"), [(5, 6), (52, 51), (0.62, 0.38), (-0.96, 0.5)])
def test_a_hedged_number_is_not_accepted(key, other):
    texts = [template.format(key, other=other) for template in HEDGE_TEMPLATES]
    assert [text for text in texts if Number(key).judge(text)] == []


def generate_expression(rng, depth):
    if depth == 0:
        return f"{rng.uniform(0.1, 9):.2f}"
    left, right = (generate_expression(rng, rng.randrange(depth)) for _ in range(2))
    template = rng.choice(
        ["{} + {}", "{} - {}", "{}*{}", "{} / 7 * {}", "({})**2 * {}", "-({})*({})"]
    )
    return template.format(left, right)


def test_arithmetic_has_pythons_precedence():
    rng = Random(0)
    for text in (generate_expression(rng, 3) for _ in range(300)):
        assert math.isclose(read_number(text), eval(text), abs_tol=1e-9), text


@pytest.mark.parametrize("text", ["1,380", "1 380", "$1,380.00", "1380"])
def test_a_known_mistake_is_recognised_with_digit_grouping(text):
    assert lt.check("thresholds-2", text) == lt.check("thresholds-2", 1380)
    assert lt.check("thresholds-2", text).mistake


def test_another_convention_is_accepted_with_a_note():
    verdict = Number(0.0158, accept={"n − 1": 0.01826}).judge("0.0183")
    assert (verdict.status, verdict.message) == ("right", "n − 1")


@pytest.mark.parametrize(
    ("declared", "answer"),
    [
        (Number(8), (8, False)),
        (Number(0.5), (0, 5)),
        (Choice(True), "perhaps"),
        (AllOf(["a", "b"]), "a or b"),
        (InOrder([0.5, 0.25]), ["half-ish", 0.25]),
        (TwoParts(Number(14), Choice(False)), (15, "perhaps")),
        (Function(abs, [1]), 1),
    ],
)
def test_unparsed_input_is_not_called_wrong(declared, answer):
    verdict = declared.judge(answer)
    assert verdict.status == "unparsed"
    assert not verdict
