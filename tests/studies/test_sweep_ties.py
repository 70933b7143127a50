"""`sweep` and the sliders break a tie between validation scores by the same rule."""

from itertools import permutations

import numpy as np
import pytest

import lessontools as lt


@pytest.mark.parametrize(
    ("parameter", "values", "expected"),
    [
        ("max_depth", [None, 5, 1], 1),
        ("max_leaf_nodes", [8, 4, 2], 2),
        ("ccp_alpha", [0.0, 0.01, 0.1], 0.1),
        ("min_samples_leaf", [1, 2, 5], 5),
    ],
)
def test_identical_trees_select_the_most_restrictive_value(parameter, values, expected):
    X, y = np.r_[:10, 100:110].reshape(-1, 1), np.repeat(["a", "b"], 10)
    for ordered_values in permutations(values):
        table = lt.sweep(lt.CARTClassifier(), X, y, parameter, ordered_values, cv=2)
        assert table["validation"].tolist() == [1, 1, 1]
        assert table.loc[table["best"], "value"].item() == expected
        assert table.loc[table["one_se"], "value"].item() == expected


def test_sweep_and_depth_slider_select_the_same_depth():
    rng, tie_count = np.random.default_rng(0), 0
    for _ in range(12):
        X = rng.normal(size=(30, 2))
        y = (X[:, 0] > 0) ^ (rng.random(30) < 0.1)
        state = lt.depth_slider(X, y).state
        depths = range(len(state["leaves"]) - 1, 0, -1)
        table = lt.sweep(lt.CARTClassifier(), X, y, "max_depth", depths)
        assert table.loc[table["best"], "value"].item() == state["best"][0]
        assert table.loc[table["one_se"], "value"].item() == state["oneSe"]
        tie_count += len(state["best"]) > 1
    assert tie_count > 0


def test_sweep_and_prune_slider_use_the_same_standard_error():
    X, y = lt.load("churn")
    state = lt.prune_slider(X, y).state
    assert len(state["best"]) == 3
    table = lt.sweep(lt.CARTClassifier(), X, y, "ccp_alpha", [0, 0.118, 0.177, 1])
    assert table["best"].idxmax() == state["best"][0]
    assert table["one_se"].idxmax() == state["oneSe"]
