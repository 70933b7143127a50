import re
from math import log2

import numpy as np
import pandas as pd
import pytest

import lessontools as lt
from lessontools.views.working import working

CHURN = lt.load("churn")
GAPPY = pd.DataFrame({"x": [1, 2, 3, 4, np.nan, np.nan]})


def equations(explanation):
    """Each printed equation: what a calculator makes of it, its sign, and its printed result."""
    text = re.sub(r"\n {4,}", " ", str(explanation))
    for terms, sign, result in re.findall(r"^ *[A-Za-z ]+ = (.+) ([=≈]) (\S+)$", text, re.M):
        if "..." not in terms and ":" not in terms:
            python = terms.replace("²", "**2").replace("×", "*").replace(" log2", " * log2")
            yield eval(python, {"log2": log2}), sign, result


def assert_adds_up(explanation):
    found = list(equations(explanation))
    assert len(found) >= 5
    for value, sign, result in found:
        unit = 10.0 ** -len(result.partition(".")[2])
        assert sign == "=" and abs(value - float(result)) <= 0.5001 * unit, explanation


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("categorical", ["subset", "equality", "multiway"])
@pytest.mark.parametrize("criterion", ["gini", "entropy", "error_rate", "variance"])
def test_it_agrees_with_the_split_table_and_a_calculator(criterion, categorical, seed, made_up):
    X, y = made_up(seed, gaps=seed == 0, numeric=criterion == "variance", n=24)
    X = X[["age", "shop"]]
    table = lt.split_table(X, y, criterion=criterion, categorical=categorical)
    for row in table.sample(min(5, len(table)), random_state=seed).itertuples():
        question = None if row.question == row.feature else row.question
        found = lt.explain(X, y, row.feature, question, criterion, categorical=categorical)
        assert found.question == row.question
        assert (found.gain, found.gain_ratio) == pytest.approx((row.gain, row.gain_ratio))
        assert_adds_up(found)
    for feature, best in table.groupby("feature")["gain"].max().items():
        options = {"categorical": categorical} if feature == "shop" else {}
        found = lt.explain(X, y, feature, criterion=criterion, **options)
        assert found.gain == pytest.approx(best)


@pytest.mark.parametrize(
    ("name", "feature", "question", "weighted"),
    [
        ("churn", "bill", 80, 5 / 21),
        ("churn", 0, None, 0.35),
        ("afternoons", "rain", "yes", 0.3125),
        ("tickets", "channel", {"chat"}, 3 / 11),
        ("tickets", "channel", ["email", "phone"], 3 / 11),
        ("messages", "messages", 4.5, 10 / 9),
    ],
)
def test_each_way_of_asking(name, feature, question, weighted):
    found = lt.explain(*lt.load(name), feature, question)
    assert found.weighted == pytest.approx(weighted)
    assert_adds_up(found)
    assert max(map(len, found.lines)) <= 70


def test_multiway_adds_the_gain_ratio():
    found = lt.explain(*lt.load("tickets"), "channel", criterion="entropy", categorical="multiway")
    assert found.lines[-1] == "Gain ratio = 0.4528 / 1.5794 = 0.2867"


def test_terms_carry_the_digits_that_their_result_needs():
    text = str(lt.explain(*lt.load("afternoons"), "temp", 33, "error_rate"))
    assert "0.41667 - 0.33333 = 0.0833" in text


@pytest.mark.parametrize(("y", "side"), [("aabbaa", "<="), ("aabbbb", ">")])
def test_gaps_join_the_better_side(y, side):
    found = lt.explain(GAPPY, list(y), "x", 2.5)
    assert f"x {side} 2.5 or missing: 4 rows" in str(found)
    assert "x is missing in 2 rows" in str(found)
    assert found.weighted == 0


def test_gaps_set_aside_scale_the_gain():
    found = lt.explain(GAPPY, list("aabbaa"), "x", 2.5, "entropy", missing="aside", gain_ratio=True)
    assert "Gain = (4/6) × (1 - 0) = 0.66" in str(found)
    assert found.split_info == pytest.approx(log2(3))
    assert_adds_up(found)


def test_dates_flags_and_a_students_own_measure():
    X = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=4), "flag": [True, False] * 2})
    assert lt.explain(X, list("aabb"), "day", "2024-01-02").gain == 0.5
    assert lt.explain(X, list("abab"), "flag", True).question == "flag = True"

    def rarest(counts):
        return counts.min() / counts.sum()

    assert "impurity = rarest([2, 5]) = 0.28" in str(lt.explain(*CHURN, "bill", 82.5, rarest))


@pytest.mark.parametrize("scale", [1e-4, 1e4])
def test_variance_keeps_its_digits_at_any_scale(scale):
    X, y = lt.load("flats")
    found = lt.explain(X, y * scale, "area")
    assert float(found.lines[-1].split()[-1]) == pytest.approx(found.gain, rel=1e-3)
    assert_adds_up(found)


def test_working_needs_only_statistics():
    assert "c: no rows" in working([[3, 0], [1, 2], [0, 0]], "abc")
    lines = working([[2, 4, 10], [1, 9, 81]], "ab", criterion="variance")
    assert lines[4:8] == [
        "a: 2 rows",
        "  mean = 4/2 = 2",
        "  squares about the mean = 2",
        "  variance = 2/2 = 1",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((*CHURN, "bil", 82.5), "Did you mean 'bill'"),
        ((*CHURN, "bill", 500), "runs from 45 to 130"),
        ((*CHURN, "bill", "high"), "Give a threshold"),
        ((*CHURN, "bill", [80, 90]), "Give a threshold"),
        ((*CHURN, "bill", np.nan), "Give a threshold"),
        ((*CHURN, "bill", 82.5, "gin"), "Did you mean 'gini'"),
        ((CHURN[0], CHURN[1][:5], "bill"), "12 rows but y has 5"),
        ((*lt.load("tickets"), "channel", "fax"), "chat, email, phone"),
        ((*lt.load("tickets"), "channel", []), "Name some"),
        ((*lt.load("tickets"), "plan", ["basic", "premium"]), "not all"),
        (([[1], [1]], ["a", "b"], 0), "one value only"),
    ],
)
def test_bad_arguments_say_what_to_do(arguments, message):
    with pytest.raises(ValueError, match=message):
        lt.explain(*arguments)


def test_known_fault_a_hidden_tie():
    text = str(lt.explain(*lt.load("afternoons"), "temp"))
    assert "Question: temp <= 27.5" in text
    assert "It ties with temp <= 33." in text
