"""The waterfall's numbers are `lt.shapley`'s, and work out from the digits on show."""

import re
from fractions import Fraction

import pytest
from random_tables import random_table
from sklearn import ensemble

import lessontools as lt
from lessontools.views.digits import decimal_text


def comes_to(terms, result):
    """Whether a calculator, given these terms, would show this result."""
    typed = " + ".join(terms).replace("×", "*").replace("−", "-")
    exact = eval(re.sub(r"[\d.]+", r"Fraction('\g<0>')", typed), {"Fraction": Fraction})
    return decimal_text(exact, len(result.partition(".")[2])) == result


def test_customer_a_has_the_arithmetic_of_the_book():
    X, y = lt.load("churn")
    state = lt.why(lt.CARTClassifier(max_depth=2).fit(X, y), X, "A").state
    assert state["pencil"]["estimates"] == [
        ["nothing", ["5/12 × 0", "4/12 × 1", "3/12 × 1/3"], "0.41667"],
        ["bill", ["4/7 × 1", "3/7 × 1/3"], "0.71429"],
        ["tenure", ["5/12 × 0", "7/12 × 1"], "0.58333"],
        ["bill, tenure", ["1"], "1"],
    ]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("model", "classes"),
    [
        (lt.CARTRegressor(max_depth=3), 0),
        (lt.CARTClassifier(max_depth=3, missing="surrogate"), 2),
        (lt.C45Classifier(), 3),
    ],
)
def test_every_line_works_out_and_agrees_with_shapley(model, classes, seed):
    X, y = random_table(seed, rows=24, classes=classes, numeric=2, text=2)
    model.fit(X, y)
    for row in range(6):
        state = lt.why(model, X, row, about="class1" if classes else None).state
        values = lt.shapley(model, X[row : row + 1]).iloc[int(classes == 3)]
        bars = state["bars"]
        assert comes_to([state["base"], *(bar["amount"] for bar in bars)], state["total"])
        for bar, working in zip(bars, state["pencil"]["sums"], strict=True):
            sign, result = working["result"].split()
            assert result == bar["amount"].lstrip("+")
            assert float(result) == pytest.approx(values[bar["column"]], abs=6e-5)
            assert comes_to(working["terms"], result) == (sign == "=")
        for _, terms, estimate in state["pencil"]["estimates"]:
            assert not terms or comes_to(terms, estimate)


@pytest.mark.parametrize(
    "model",
    [
        ensemble.GradientBoostingClassifier(n_estimators=8, max_features=1, random_state=0),
        ensemble.RandomForestClassifier(20, random_state=0),
        ensemble.BaggingClassifier(max_features=4, random_state=0),
    ],
)
def test_an_ensemble_explains_its_predicted_class_and_opens_a_tree_for_each_bar(model):
    X, y = random_table(0, rows=300, numeric=14, text=0, gaps=0)
    state = lt.why(model.fit(X, y), X, 5).state
    predicted = model.predict(X[5:6])[0]
    values = lt.shapley(model, X[5:6]).loc[predicted].iloc[0]
    assert state["subject"].endswith(predicted)
    assert float(state["total"]) == pytest.approx(values.sum(), abs=5e-5)
    *named, others = state["bars"]
    assert others["label"] == "5 other columns"
    assert [bar["column"] for bar in named] == list(values[list(X)].abs().nlargest(9).index)
    for bar in named:
        assert bar["label"] == f"{bar['column']} = {X[bar['column']][5]:g}"
        assert bar["source"].endswith(".") and bar["tree"] in state["trees"]


def test_corrections_that_cancel_out_are_drawn_as_zero():
    X, y = random_table(0, classes=0, text=0, gaps=0)
    state = lt.why(ensemble.GradientBoostingRegressor(n_estimators=3).fit(X, y), X).state
    assert {each["tree"]["says"][0] for each in state["trees"].values()} == {"0"}


def test_log_odds_are_also_given_as_a_probability():
    X, y = lt.load("churn")
    model = ensemble.GradientBoostingClassifier(n_estimators=5).fit(X, y)
    assert f"a probability of {model.predict_proba(X)[0, 1]:.3f}." in repr(lt.why(model, X, "A"))


@pytest.mark.parametrize("show", [lt.why, lt.draw])
@pytest.mark.parametrize("kind", [int, float, str])
def test_a_position_is_not_mistaken_for_a_label_that_is_another_number(show, kind):
    X, y = lt.load("churn")
    model = lt.CARTClassifier(max_depth=2).fit(X, y)
    shuffled = X.set_axis([kind(label) for label in range(12)][::-1])
    assert f"Row {kind(8)} (at position 3)" in repr(show(model, shuffled, 3))
    assert f"Row {kind(0)} (at position -1)" in repr(show(model, shuffled, -1))
    assert "position" not in repr(show(model, shuffled, shuffled.iloc[3]))
    assert "position" not in repr(show(model, X, 3))
    assert "position" not in repr(show(model, X.reset_index(drop=True), 3))


def test_a_row_may_be_given_itself_and_a_wrong_one_is_named():
    X, y = lt.load("churn")
    model = lt.CARTClassifier(max_depth=2).fit(X, y)
    expected = repr(lt.why(model, X, 7))
    assert repr(lt.why(model, X, X.loc["H"])) == repr(lt.why(model, X.loc["H"])) == expected
    assert repr(lt.why(model, X, dict(X.loc["H"]))) == expected.replace("Row H", "This row")
    with pytest.raises(ValueError, match="X has no row 'Z'"):
        lt.why(model, X, "Z")
    with pytest.raises(ValueError, match="should be one row"):
        lt.why(model, X, X[:2])
    with pytest.raises(ValueError, match="one score, the probability of yes"):
        lt.why(model, X, 0, about="no")
