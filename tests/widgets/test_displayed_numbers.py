"""Widgets show no more decimals than they need, and explain a strict comparison."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

import lessontools as lt


def test_extra_decimals_for_the_bar_do_not_lengthen_the_scores():
    X, y = lt.load("penguins")
    X = X[["culmen_length_mm", "culmen_depth_mm"]].dropna()
    state = lt.depth_slider(X, y[X.index]).state
    assert state["barSum"] == "0.9445 − 0.0095 = 0.935"
    assert {len(score) for score in [*state["training"], *state["validation"]]} == {len("0.944")}


@pytest.mark.parametrize(
    ("values", "expected"), [([1, 2, 18.8, 19.1], True), ([1, 2, 3, 4], False)]
)
def test_only_a_tree_with_mixed_operators_has_a_note(values, expected):
    X = np.reshape(values, (-1, 1))
    model = DecisionTreeClassifier(random_state=0).fit(X, list("abbc"))
    tree = lt.draw(model, X).state["tree"]
    assert any("<" in " ".join(lines) for lines in tree["asks"] if lines) == expected
    assert ("operatorNote" in tree) == expected
