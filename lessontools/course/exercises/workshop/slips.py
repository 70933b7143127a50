"""The longer steps of `plain`, done wrongly. The first argument names the slip to make."""

from dataclasses import replace
from itertools import pairwise
from math import inf
from random import Random
from typing import Any

from lessontools import plain
from lessontools.plain import Fork, Leaf, Question, gini, mean, variance


def candidates(slip: str, rows: list[plain.Row]) -> list[Question]:
    found = []
    for feature in list(rows[0])[: 1 if slip == "first" else None]:
        values = [row[feature] for row in rows]
        values = values if slip == "repeats" else list(dict.fromkeys(values))
        values = values if slip == "unsorted" else sorted(values)
        cuts = [(low + high) / 2 for low, high in pairwise(values)]
        cuts = {
            "values": values,
            "floor": [cut // 1 for cut in cuts],
            "brackets": [low + high / 2 for low, high in pairwise(values)],
        }.get(slip, cuts)
        found += [Question(feature, cut) for cut in cuts]
    return found


def best_split(
    slip: str, rows: list, targets: list, impurity: Any = gini, min_leaf: int = 1
) -> Any:
    impurity = gini if slip == "gini" else impurity
    least = {"any size": 1, "strict": min_leaf + 1}.get(slip, min_leaf)
    gains = {}
    for question in plain.candidates(rows):
        left, right = plain.split(targets, [question.says_yes(row) for row in rows])
        gain = round(impurity(targets) - plain.weighted_impurity(left, right, impurity), 9)
        if min(len(left), len(right)) >= least and (gain > 0 or slip != "zero"):
            gains[question] = {"lowest": -gain, "first": 0}.get(slip, gain)
    order = list(gains)[:: -1 if slip == "last" else 1]
    return max(order, key=gains.__getitem__, default=None)


def grow(
    slip: str,
    rows: list,
    targets: list,
    impurity: Any = gini,
    max_depth: float = inf,
    min_leaf: int = 1,
) -> plain.Tree:
    leaf = plain.grow(rows, targets, impurity, max_depth=0)
    last = {"shallow": 1, "deep": -1}.get(slip, 0)
    if max_depth <= last or (len(set(targets)) == 1 and slip != "pure"):
        return leaf
    question: Any = plain.best_split(rows, targets, impurity, 1 if slip == "any size" else min_leaf)
    if question is None and slip != "none":
        return leaf
    answers = [question.says_yes(row) for row in rows]
    below: Any = (
        gini if slip == "gini" else impurity,
        {"same depth": max_depth, "no depth": inf, "stump": 0}.get(slip, max_depth - 1),
        1 if slip == "root only" else min_leaf,
    )
    sides = zip(plain.split(rows, answers), plain.split(targets, answers), strict=True)
    yes, no = (grow(slip, *side, *below) for side in sides)
    assert isinstance(leaf, Leaf)
    return Fork(question, no, yes, leaf) if slip == "swapped" else Fork(question, yes, no, leaf)


def predict(slip: str, tree: plain.Tree, row: plain.Row) -> Any:
    if isinstance(tree, Leaf):
        return tree.prediction
    feature, value = tree.question
    says_yes = {"swapped": row[feature] > value, "strict": row[feature] < value}
    side = tree.yes if says_yes.get(slip, row[feature] <= value) else tree.no
    return side.prediction if slip == "once" else predict(slip, side, row)  # type: ignore[union-attr]


def prune(slip: str, tree: plain.Tree, alpha: float, n_table: int) -> plain.Tree:
    if isinstance(tree, Leaf):
        return tree
    yes, no = (prune(slip, side, alpha, n_table) for side in (tree.yes, tree.no))
    fork = replace(tree, yes=yes, no=no)
    earned = plain.effective_alpha(tree if slip in ("top down", "old") else fork, n_table)
    keeps = {"backwards": earned < alpha, "tie": earned >= alpha}.get(slip, earned > alpha)
    return (tree if slip in ("old", "returns old") else fork) if keeps else tree.as_leaf


def boost(slip: str, rows: list, targets: list, n_rounds: int, rate: float) -> list[plain.Tree]:
    guesses, stumps = [0 if slip == "zero" else mean(targets)] * len(rows), []
    rate = {"no rate": 1, "stuck": 0}.get(slip, rate)
    for _ in range(n_rounds):
        residuals = [y - guess for y, guess in zip(targets, guesses, strict=True)]
        fitted = {"targets": targets, "sign": [-each for each in residuals]}.get(slip, residuals)
        impurity, depth = gini if slip == "gini" else variance, inf if slip == "deep" else 1
        stumps.append(plain.grow(rows, fitted, impurity, depth))
        steps = [rate * plain.predict(stumps[-1], row) for row in rows]
        guesses = [g * (slip != "replaced") + step for g, step in zip(guesses, steps, strict=True)]
    return stumps


def grow_forest(
    slip: str, rows: list, targets: list, n_trees: int, dice: Random
) -> list[plain.Tree]:
    dice = Random() if slip == "unseeded" else dice
    forest, sample = [], plain.bootstrap(rows, targets, dice)
    for _ in range(1 if slip == "one" else n_trees):
        grown_on = {"whole": (rows, targets), "apart": (sample[0], targets)}.get(slip, sample)
        forest.append(plain.grow(*grown_on))
        if slip != "same":
            rows, targets = sample if slip == "nested" else (rows, targets)
            sample = plain.bootstrap(rows, targets, dice)
    return forest
