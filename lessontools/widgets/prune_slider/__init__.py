"""Step along the weakest links."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_regressor

from lessontools.core.messages import counted
from lessontools.core.pruning import Links, rounds, weakest_links
from lessontools.core.table import Target
from lessontools.core.tree import Tree
from lessontools.data.inputs import read_xy
from lessontools.models.reading import as_tree, shown_tree
from lessontools.models.wrappers import final_step, is_one_tree, without_search
from lessontools.studies.sweeps import sweep
from lessontools.views.digits import (
    decimal_text,
    number_text,
    rounded_counts,
    short_text,
    significant_decimals,
)
from lessontools.views.precision import term_decimals
from lessontools.widgets.parts.chart_state import State
from lessontools.widgets.parts.figures import evenly
from lessontools.widgets.parts.folds import (
    measured,
    scoring,
    small_table_folds,
    usual_model,
    verdict,
)
from lessontools.widgets.parts.tree_state import tree_state
from lessontools.widgets.shell import Interactive, still_table, still_text

MOST_LEAVES = 250  # in the first tree that is drawn
MOST_UNDRAWN = 40  # larger trees that still get a point on the curve
MOST_STILL_ROWS = 12
ENDLESS = 1e100  # where the range of alphas of the root alone ends


def prune_slider(X: Any, y: Any, model: Any = None, cv: Any = 5) -> Interactive:
    """Prune a full tree one weakest link at a time, beside its cross-validated score.

    `model` is a CART tree of either library, fitted or not, whose `ccp_alpha` is set aside. The
    scores are `lt.sweep`'s: accuracy, or the root mean squared error of a numeric target. Each tree
    wins over a range of alphas, and is validated at their geometric mean. The slider starts at the
    first tree with no more than 250 leaves, while the curve also covers the larger ones.

    >>> import lessontools as lt
    >>> print(lt.prune_slider(*lt.load("churn")).summary.splitlines()[0])
    Weakest-link pruning: 4 trees, from 4 leaves to 1.
    """
    model = without_search(model)
    is_cart = is_one_tree(model) and hasattr(final_step(model), "ccp_alpha")
    if model is not None and not is_cart:
        raise TypeError(
            "Weakest-link pruning needs one tree that takes ccp_alpha, such as "
            f"lt.CARTClassifier() or DecisionTreeClassifier(), not {model!r}."
        )
    _, target = read_xy(X, y, None if model is None else is_regressor(model))
    X = X if np.ndim(X) == 2 and hasattr(X, "shape") else pd.DataFrame(X)
    folds = small_table_folds(cv, X, target)
    model, tree = _full_tree(model, X, y, target)
    links = weakest_links(tree)
    path = _path(tree, links)
    first = int(np.argmax(path["leaves"] <= MOST_LEAVES))
    larger = np.unique(np.geomspace(1, first or 1, MOST_UNDRAWN).round().astype(int))[:first]
    path = path.iloc[[*(first - larger[::-1]), *range(first, len(path))]].reset_index(drop=True)

    name, title, sign = scoring(target)
    scores = sweep(model, X, y, "ccp_alpha", path["value"].tolist(), folds, name)
    validation, std = sign * scores["validation"].to_numpy(), scores["std"].to_numpy()
    state = verdict(validation, std, path["leaves"], len(folds), target)
    training = _training_scores(tree, links, path, X, target)

    drawn = tree.cut(links.after(tree, path["cuts"][len(larger)]))
    state |= {
        "tree": tree_state(drawn),
        "steps": list(_steps(drawn)),
        "first": len(larger),
        "alpha": [number_text(alpha) for alpha in path["alpha"]],
        "leaves": path["leaves"],
        "train": [decimal_text(each, state["decimals"]) for each in training],
        "foldLeaves": rounded_counts(scores["leaves"]),
        "score": title,
        "folds": len(folds),
    }
    summary = _summary(state, len(np.unique(links.alpha)))
    return Interactive("prune_slider", state, summary, _still(state, summary), ["chart", "tree"])


def _full_tree(model: Any, X: Any, y: Any, target: Target) -> tuple[Any, Tree]:
    """An unfitted copy to cross-validate, and the tree to prune: the model's own if it is whole."""
    given = usual_model(target) if model is None else model
    model = clone(given)
    final = final_step(model).set_params(ccp_alpha=0.0)
    if getattr(final, "random_state", 0) is None:
        final.set_params(random_state=0)
    if hasattr(final_step(given), "tree_") and final_step(given).ccp_alpha == 0:
        tree = shown_tree(given, X, y=y)
        if tree.n_rows[0] == len(target.values):
            return model, tree
    return model, as_tree(clone(model).fit(X, y), X)


def _path(tree: Tree, links: Links) -> pd.DataFrame:
    """A row for each tree: its alpha, its leaves, and how many links were cut to reach it."""
    last = links.round_ends - 1
    # A ccp_alpha of zero cuts nothing, not even a link that saves nothing.
    starts = np.append(0.0, np.maximum(links.alpha[last], 1e-14 * tree.risk[0]))
    return pd.DataFrame(
        {
            "alpha": np.append(0.0, links.alpha[last]),
            # At the very start of a range, many folds would still have the larger tree.
            "value": np.sqrt(starts * np.append(starts[1:], ENDLESS)),
            "leaves": np.append(tree.n_leaves, links.leaves[last]),
            "cuts": np.append(0, links.round_ends),
        }
    )


def _training_scores(
    tree: Tree, links: Links, path: pd.DataFrame, X: Any, target: Target
) -> Iterator[float]:
    """The scores of the trees on show. `sweep`'s are those of the folds' own trees."""
    ends = tree.apply(X)
    for cuts in path["cuts"]:
        yield measured(tree.prediction[tree.stand_in(links.after(tree, cuts))[ends]], target)


def _steps(tree: Tree) -> Iterator[State]:
    """For each tree: the links to cut next, and the nodes whose numbers the last cut changed."""
    leaves_before = np.zeros(tree.node_count)
    for each in rounds(tree):
        changed = each.leaves != leaves_before[each.node]
        leaves_before[each.node] = each.leaves
        facts = (fact[changed].tolist() for fact in (each.node, each.risk, each.leaves, each.alpha))
        yield {
            "next": each.node[each.weakest],
            "changed": [
                f"{node} {_link_text(tree.risk[node], risk, leaves, alpha)}"
                for node, risk, leaves, alpha in zip(*facts, strict=True)
            ],
        }


def _link_text(as_leaf: float, risk: float, leaves: int, alpha: float) -> str:
    """A link's alpha, its risk as a leaf and as it is, and its leaves. Perhaps a "≈" too."""
    alpha = alpha if alpha > 1e-12 * as_leaf else 0.0

    def formula(high: float, low: float) -> float:
        return (high - low) / (leaves - 1)

    for digits in (4, 5, 6):  # an alpha that ends in exactly 5 may need to show it
        decimals = significant_decimals(alpha or as_leaf, digits)
        least = significant_decimals(as_leaf)
        places, adds_up = term_decimals(formula, [as_leaf, risk], alpha, decimals, least)
        if adds_up:
            break
    risks = f"{short_text(as_leaf, places)} {short_text(risk, places)}"
    return f"{number_text(alpha, digits)} {risks} {leaves}{'' if adds_up else ' ≈'}"


def _summary(state: State, n_rounds: int) -> str:
    def tree(at: int) -> str:
        return (
            f"{counted(state['leaves'][at], 'leaf')} at alpha {state['alpha'][at]}, "
            f"{state['score']} {state['validation'][at]}"
        )

    if n_rounds == 0:
        return "Weakest-link pruning: the tree is one leaf, so there is nothing to cut."
    best, *tied = state["best"]
    ties = f", tied with {counted(len(tied), 'larger tree')}" if tied else ""
    return (
        f"Weakest-link pruning: {n_rounds + 1} trees, from {state['leaves'][0]} leaves to 1.\n"
        f"Best over {state['folds']} folds: {tree(best)}{ties}.\n"
        f"One standard error sets the bar at {state['barSum']}.\n"
        f"Smallest to reach it: {tree(state['oneSe'])}."
    )


def _still(state: State, summary: str) -> str:
    names = {"alpha": "alpha", "leaves": "leaves"}
    names |= {"train": f"training {state['score']}", "validation": f"validation {state['score']}"}
    frame = pd.DataFrame({title: state[name] for name, title in names.items()})
    spread = evenly(len(frame), MOST_STILL_ROWS)
    rows = sorted({*spread, state["best"][0], state["oneSe"]})
    return still_text(summary) + still_table(frame.iloc[rows])
