"""The one scorer against values worked by hand, and against a naive one in exact fractions."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from random_tables import random_table

import lessontools as lt
from lessontools import plain


def rounded_logs(counts):
    n = counts.sum()
    return sum(c / n * (round(math.log2(n), 1) - round(math.log2(c), 1)) for c in counts if c)


def exact_impurity(labels, criterion):
    """By the formulas in `plain.py`, given fractions so that they round nothing but logarithms."""
    if criterion == "variance":
        return plain.variance([Fraction(each) for each in labels])
    with patch.object(plain, "shares", exact_shares):
        return getattr(plain, criterion)(labels)


def exact_shares(labels):
    return [Fraction(count, len(labels)) for count in Counter(labels).values()]


def naive_sides(x, categorical):
    """Each question about a column, as the branch of every row."""
    gap, known = x.isna(), sorted(x.dropna().unique())
    if pd.api.types.is_numeric_dtype(x):
        yield from (x <= value for value in known[:-1])
        if gap.any():
            yield from ((x < value) | gap for value in known)
        return
    x = x.fillna("gap")
    first, *rest = values = sorted(x.unique())
    if categorical == "multiway":
        yield x
    elif categorical == "equality":
        yield from (x == value for value in (values if len(values) > 2 else rest))
    else:
        for size in range(len(rest)):
            yield from (x.isin([first, *others]) for others in combinations(rest, size))


@pytest.mark.parametrize("categorical", ["subset", "equality", "multiway"])
@pytest.mark.parametrize("criterion", ["gini", "entropy", "error_rate", "variance"])
@pytest.mark.parametrize("seed", range(3))
def test_every_gain_equals_the_naive_one(seed, criterion, categorical):
    X, y = random_table(seed, 30, 0 if criterion == "variance" else 2 + seed, seed / 10, numeric=1)
    table = lt.split_table(X, y, criterion=criterion, categorical=categorical)
    assert (table["gain"] >= 0).all()
    for name, x in X.items():
        gains = [
            exact_impurity(list(y), criterion)
            - sum(
                Fraction(len(part), len(y)) * exact_impurity(list(part), criterion)
                for _, part in y.groupby(sides)
            )
            for sides in naive_sides(x, categorical)
        ]
        ours = table["gain"][table["feature"] == name]
        assert sorted(ours) == pytest.approx(sorted(map(float, gains)), abs=1e-12)


@pytest.mark.parametrize("categorical", ["subset", "equality"])
@pytest.mark.parametrize("classes", [0, 2, 4])
@pytest.mark.parametrize("seed", range(4))
def test_the_grower_with_its_shortcuts_picks_a_best_question_everywhere(seed, classes, categorical):
    X, y = random_table(seed, 80, classes, text=3)
    model = (lt.CARTClassifier if classes else lt.CARTRegressor)(categorical=categorical)
    tree = model.fit(X, y).tree_
    steps = lt.trace(model, X, y)
    inner = np.flatnonzero(~tree.is_leaf)
    gains = tree.decrease[inner] * len(y) / tree.weight[inner]
    assert steps.groupby("node")["gain"].max().tolist() == pytest.approx(gains, abs=1e-10)
    assert steps["question"][steps["chosen"]].tolist() == [str(tree.question(n)) for n in inner]


@pytest.mark.parametrize(
    ("name", "feature", "criterion", "column", "expected"),
    [
        ("churn", "bill", "gini", "threshold",
         "50 57.5 62.5 67.5 82.5 97.5 105 112.5 117.5 122.5 127.5"),
        ("churn", "bill", "gini", "weighted",
         ".4545 .4167 .3704 .3125 .2381 .3611 .2762 .375 .2593 .35 .4242"),
        ("flats", "area", None, "weighted", ".6261 .4785 .3058 .2059 .0993 .2769 .4921"),
        ("replies", "minutes", "gini", "gain", ".0402 .09375 .16875 .03125 .1021 .0104 .0402"),
        ("replies", "minutes", lt.entropy, "gain", ".0924 .2044 .3476 .0488 .1589 .0157 .0924"),
        ("messages", "messages", None, "weighted", "13.1333 9.7917 1.1111 6.7917 15.5333"),
        ("tickets", None, "entropy", "gain", ".4528 .1058 .4377 .0132 1"),
        ("tickets", None, "entropy", "split_info", "1.5794 .9887 1.5462 .896 4"),
        ("tickets", None, "entropy", "gain_ratio", ".2867 .1071 .2831 .0147 .25"),
        ("tickets", None, "gini", "gain", ".2458 .0714 .2429 .0091 .5"),
        ("tickets", None, "error_rate", "gain", ".3125 .1875 .3125 .0625 .5"),
        ("tickets", None, rounded_logs, "gain", ".45 .09375 .45625 -.00625 1"),
    ],
)  # fmt: skip
def test_hand_tables(name, feature, criterion, column, expected):
    X, y = lt.load(name)
    X = X.assign(id=X.index.astype(str)) if name == "tickets" else X
    is_numeric = feature is not None and X[feature].dtype.kind in "if"
    table = lt.split_table(X, y, feature, criterion, "subset" if is_numeric else "multiway")
    assert table[column].tolist() == pytest.approx(list(map(float, expected.split())), abs=5.1e-5)


@pytest.mark.parametrize(
    ("name", "feature", "winners", "weighted", "information_gain"),
    [
        ("churn", "bill", ["bill <= 82.5"], 0.2381, 0.4764),
        ("churn", "tenure", ["tenure <= 4"], 0.35, None),
        ("afternoons", "rain", ["rain = yes"], 0.3125, 0.3436),
        ("afternoons", "wind", ["wind = yes"], 0.4190, 0.1043),
        ("afternoons", "temp", ["temp <= 27.5", "temp <= 33"], 0.3704, 0.2366),
        ("car", None, ["persons = 2", "safety = low"], 0.3862, None),
    ],
)
def test_winners(name, feature, winners, weighted, information_gain):
    X, y = lt.load(name)
    best = lt.split_table(X, y, feature).query("best")
    assert best["question"].tolist() == winners
    assert best["weighted"].iloc[0] == pytest.approx(weighted, abs=5e-5)
    if information_gain:
        gain = lt.split_table(X, y, feature, "entropy")["gain"].max()
        assert gain == pytest.approx(information_gain, abs=5e-5)


def test_root_impurities_and_leaf_means():
    assert lt.gini(lt.load("churn")[1]) == pytest.approx(0.4861, abs=5e-5)
    assert lt.entropy(lt.load("churn")[1]) == pytest.approx(0.9799, abs=5e-5)
    assert lt.gini(lt.load("car")[1]) == pytest.approx(0.4573, abs=5e-5)
    for name, variance, means in [
        ("flats", 0.7873, [1.72, 3.4333]),
        ("messages", 18.4722, [4, 12.3333]),
    ]:
        X, y = lt.load(name)
        best = lt.split_table(X, y).query("best").iloc[0]
        found = [lt.variance(y), best["left_mean"], best["right_mean"]]
        assert found == pytest.approx([variance, *means], abs=5e-5)


def test_the_identifier_wins_by_gain_ratio_on_ten_tickets():
    X, y = lt.load("tickets")
    X = X.assign(id=X.index.astype(str))[["id", "channel"]]
    table = lt.split_table(X[:10], y[:10], criterion="entropy", categorical="multiway")
    assert table["gain_ratio"].tolist() == pytest.approx([0.2923, 0.2361], abs=5e-5)


def test_known_fault_a_tie_names_both_winners():
    table = lt.split_table({"a": [1, 2, 3, 4], "b": [10, 20, 30, 40]}, [0, 0, 1, 1])
    assert table["question"][table["best"]].tolist() == ["a <= 2.5", "b <= 25"]
    best = lt.split_table(*lt.load("iris")).query("best")
    assert best["threshold"].tolist() == [2.45, 0.8]
    assert best["weighted"].tolist() == pytest.approx([1 / 3, 1 / 3])


def test_known_fault_two_leaves_of_one_class_still_gain():
    best = lt.split_table(list(range(1, 8)), list("aaaabaa")).query("best").iloc[0]
    assert (best["weighted"], best["gain"]) == pytest.approx((4 / 21, 12 / 49 - 4 / 21))


def test_a_large_offset_does_not_swamp_a_variance():
    X, y = lt.load("flats")
    gains = [lt.split_table(X, y + offset)["gain"] for offset in (0, 1e9)]
    np.testing.assert_allclose(*gains, rtol=1e-5)


def test_a_column_of_thousands_of_categories_is_not_searched_in_full():
    rng = np.random.default_rng(0)
    X, y = {"code": rng.integers(3000, size=9000).astype(str)}, rng.integers(3, size=9000)
    with pytest.warns(UserWarning, match="only the best"):
        assert 1 <= len(lt.split_table(X, y)) <= 3
    assert lt.CARTClassifier(max_depth=2).fit(pd.DataFrame(X), y).get_n_leaves() == 4


def test_past_the_limit_each_column_keeps_its_best_questions(monkeypatch):
    X, y = lt.load("churn")
    expected = lt.split_table(X, y).groupby("feature")["gain"].nlargest(3)
    monkeypatch.setattr("lessontools.studies.splits.MOST_QUESTIONS", 10)
    monkeypatch.setattr("lessontools.studies.splits.SHORT_LIST", 3)
    with pytest.warns(UserWarning, match="'tenure', 'bill'"):
        assert sorted(lt.split_table(X, y)["gain"]) == pytest.approx(sorted(expected))


def test_a_table_with_nothing_to_ask_is_empty():
    assert lt.split_table([[1], [1]], ["a", "b"]).empty


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"feature": "bil"}, "Did you mean 'bill'"),
        ({"criterion": "ginni"}, "Did you mean 'gini'"),
        ({"categorical": "onehot"}, "subset, equality, multiway"),
        ({"y": ["yes", "no"]}, "12 rows but y has 2"),
        ({"y": "churn"}, "one answer for each row"),
        ({"y": [None] + ["yes"] * 11}, "missing"),
        ({"X": pd.DataFrame({"a": []})}, "no rows"),
        ({"X": [math.inf] * 12}, "infinity"),
        ({"criterion": "variance"}, "should hold numbers"),
        ({"y": np.arange(12) / 7, "criterion": "gini"}, "continuous"),
        ({"criterion": lambda counts: math.nan}, "Leave out counts of zero"),
    ],
)
def test_bad_arguments_are_explained(arguments, message):
    X, y = lt.load("churn")
    with pytest.raises(ValueError, match=message):
        lt.split_table(**{"X": X, "y": y} | arguments)
