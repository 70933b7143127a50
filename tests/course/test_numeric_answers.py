"""Reading numbers, computing the usual mistakes, and telling those from honest rounding."""

import json
from decimal import Decimal
from fractions import Fraction
from math import log, log2, log10, sqrt
from pathlib import Path
from random import Random
from statistics import pvariance, variance

import numpy as np
import pandas as pd
import pytest

from lessontools.course.kinds import Mistake, Number, from_counts, stats_of, training_score
from lessontools.course.marking import numeric
from lessontools.course.marking.reading import read_number
from lessontools.course.mistakes import QUANTITIES, usual_mistakes

SPELLINGS = json.loads(Path(__file__).with_name("number_spellings.json").read_text())


def entropy(*counts, log=log2):
    return -sum(n / sum(counts) * log(n / sum(counts)) for n in counts if n)


def gini(*counts):
    return 1 - sum((n / sum(counts)) ** 2 for n in counts)


def random_splits(how_many):
    random = Random(0)
    for _ in range(how_many):
        classes, branches = random.choice([2, 2, 3]), random.choice([2, 2, 3])
        rows = [[random.randint(0, 9) for _ in range(classes)] for _ in range(branches)]
        if all(map(sum, rows)):
            yield rows


def test_spellings():
    for text, value in SPELLINGS:
        assert read_number(text) == (value and pytest.approx(value)), text


def test_python_values_that_are_numbers_and_those_that_are_not():
    halves = [Fraction(1, 2), Decimal("0.5"), np.float32(0.5), np.array([0.5]), pd.Series([0.5])]
    assert [read_number(each) for each in halves] == [0.5] * 5
    others = [True, np.True_, 1j, [1, 2], {}, float("nan"), 10**400, len, np.ndarray, b"1"]
    assert [read_number(each) for each in others] == [None] * 10


CHILD = gini(2, 5)
FLATS = [[1.3, 1.5, 1.6, 2.0, 2.2], [3.1, 3.4, 3.8]]


@pytest.mark.parametrize(
    ("quantity", "measure", "by_hand", "name"),
    [
        ("weighted", "gini", CHILD / 2, "children not weighted"),
        ("weighted", "gini", CHILD, "children added without weights"),
        ("weighted", "gini", CHILD * 5 / 12, "the two weights swapped"),
        ("weighted", "gini", gini(7, 5) - CHILD * 7 / 12, "the gain given for"),
        ("weighted", "gini", entropy(2, 5) * 7 / 12, "entropy in place of Gini"),
        ("gain", "gini", CHILD * 7 / 12, "the weighted impurity of the children given for"),
        ("gain", "gini", gini(7, 5) - CHILD / 2, "children not weighted"),
        ("impurity", "gini", 1 - gini(7, 5), "the squared shares not taken from one"),
        ("impurity", "entropy", entropy(7, 5, log=log), "natural logarithms"),
        ("impurity", "entropy", entropy(7, 5, log=log10), "base-10 logarithms"),
        ("impurity", "entropy", 7 / 12 * 0.8 + 5 / 12 * 1.3, "logarithms rounded early"),
        ("split_info", "entropy", entropy(5, 7, log=log), "natural logarithms"),
        ("gain_ratio", "entropy", entropy(7, 5) - entropy(2, 5) * 7 / 12, "the gain given for"),
    ],
)
def test_a_wrong_method_worked_by_hand_is_named(quantity, measure, by_hand, name):
    verdict = from_counts([[5, 0], [2, 5]], quantity, measure).judge(f"{by_hand:.3f}")
    assert not verdict
    assert verdict.mistake.startswith(name)


def test_wrong_variances_are_named():
    exercise = from_counts([stats_of(side) for side in FLATS], "weighted", "variance")

    def weighted(measure):
        return sum(len(side) / 8 * measure(side) for side in FLATS)

    assert exercise.judge(0.0993)
    assert "n − 1" in exercise.judge(weighted(variance)).mistake
    assert "standard deviation" in exercise.judge(weighted(lambda v: sqrt(pvariance(v)))).mistake
    assert "sum of squares" in exercise.judge(8 * weighted(pvariance)).mistake


def test_the_tickets_gain_from_rounded_logarithms_is_caught():
    category = from_counts([[1, 6], [3, 2], [4, 0]], "gain", "entropy")
    assert category.judge(0.438)
    assert category.judge(0.45625).mistake == "logarithms rounded early"


def test_a_method_that_happens_to_be_right_is_no_mistake():
    names = [each.name for each in usual_mistakes([[3, 1], [0, 4]], "weighted")]
    assert "children not weighted" not in names


@pytest.mark.parametrize(
    "answer", ["45/98", "0,459", "1 - 53/98", "45.9%", 0.46, "46%", 0.4592, 45 / 98]
)
def test_sensible_answers_pass(answer):
    assert Number(45 / 98).judge(answer)


@pytest.mark.parametrize(
    ("key", "answer", "says"),
    [
        (45 / 98, 0.5, "close"),
        (45 / 98, 0.45, "close"),
        (45 / 98, 45.9, "percentage"),
        (45 / 98, (0, 459), "comma"),
        (45 / 98, "about half", "Give one number"),
        (82.5, 82, "close"),
        (221, 221.4, "not the value"),
    ],
)
def test_near_misses_fail_and_say_why(key, answer, says):
    verdict = Number(key).judge(answer)
    assert not verdict
    assert says in verdict.message


@pytest.mark.parametrize(
    ("key", "answer"),
    [
        (1.75, 2),
        (0.9371, 0.9312),
        (0.9371, 0.941),
        (1.0, 0.99),
        (0.96, 1),
        (530.5, 500),
        (67.7, 67.3),
    ],
)
def test_more_digits_are_not_advised_unless_rounding_explains_the_answer(key, answer):
    verdict = Number(key).judge(answer)
    assert verdict.status == "wrong"
    assert verdict.message != numeric.TOO_COARSE


def test_a_rounding_that_a_wrong_method_shares_does_not_pass():
    exercise = Number(0.9163, mistakes=[training_score(0.9231)])
    assert exercise.judge(0.916)
    assert "close" in exercise.judge(0.92).message
    assert exercise.judge(0.923).mistake == "a score from training rows"


@pytest.mark.parametrize("answer", [2.0794, 2.079, 2.08, 2.1])
def test_a_whole_key_is_exact_but_its_mistakes_may_be_rounded(answer):
    exercise = Number(3, mistakes=[Mistake(log(8), "ln", ""), Mistake(128, "doubled", "")])
    assert exercise.judge(answer).mistake == "ln"
    assert not exercise.judge(3.001)
    assert exercise.judge(129).mistake is None


def test_of_two_mistakes_that_lie_close_the_nearer_is_named():
    exercise = Number(1.1, mistakes=[Mistake(1.3516, "low", ""), Mistake(1.3573, "high", "")])
    assert [exercise.judge(each).mistake for each in (1.352, 1.357)] == ["low", "high"]


def test_even_a_wide_tolerance_keeps_a_mistake_out():
    exercise = Number(0.9, mistakes=[Mistake(0.93, "a slip", "")], tolerance=0.1)
    assert exercise.judge(0.91)
    assert not exercise.judge(0.93)


def test_on_random_splits_the_key_passes_and_no_mistake_does():
    for branches in random_splits(40):
        for quantity in QUANTITIES:
            for measure in ("gini", "entropy"):
                exercise = from_counts(branches, quantity, measure)
                assert exercise.judge(exercise.key)
                assert exercise.judge(f"{exercise.key:.3g}")
                for mistake in exercise.mistakes:
                    assert exercise.judge(mistake.value).mistake == mistake.name
                    assert not exercise.judge(f"{mistake.value:.3g}")


def test_three_decimals_at_every_step_are_enough():
    for branches in random_splits(150):
        for measure in (gini, entropy):
            rows = sum(map(sum, branches))
            weighted = sum(sum(each) / rows * round(measure(*each), 3) for each in branches)
            gain = round(measure(*map(sum, zip(*branches, strict=True))), 3) - round(weighted, 3)
            for quantity, by_hand in (("weighted", weighted), ("gain", gain)):
                exercise = from_counts(branches, quantity, measure.__name__)
                assert exercise.key < 0.02 or exercise.judge(round(by_hand, 3)), branches


def test_dropping_bands_changes_no_verdict(monkeypatch):
    for branches in random_splits(15):
        light = from_counts(branches, "gain", "entropy")
        assert light.bands
        with monkeypatch.context() as patch:
            patch.setattr(numeric, "_needed", list)
            full = from_counts(branches, "gain", "entropy")
            edges = [edge for band in full.bands for edge in band[:2]]
        assert len(light.bands) < len(full.bands)
        assert [light.judge(x) for x in edges] == [full.judge(x) for x in edges]
