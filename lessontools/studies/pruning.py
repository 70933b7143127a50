"""Cost-complexity pruning, round by round."""

from typing import Any

import numpy as np
import pandas as pd

from lessontools.core.pruning import rounds
from lessontools.models.reading import as_tree

MOST_LEAVES = 3_000  # the table has about half the square of this many rows


def pruning_table(model: Any) -> pd.DataFrame:
    """Every round of weakest-link pruning, with a row for each node that still asks a question.

    A risk is impurity times the share of the training rows. `alpha` is `risk_as_leaf` less
    `subtree_risk`, divided by one less than `subtree_leaves`. Each round cuts the nodes marked
    `weakest`, ties included, from a tree that has `tree_leaves` leaves.

    >>> import lessontools as lt
    >>> table = lt.pruning_table(lt.CARTClassifier().fit(*lt.load("churn")))
    >>> table.loc[table["weakest"], "alpha"].round(4).tolist()
    [0.1111, 0.127, 0.248]
    """
    tree = as_tree(model)
    if tree.n_leaves > MOST_LEAVES:
        mend = "Fit it again with a lower max_depth."
        if hasattr(model, "cost_complexity_pruning_path"):
            mend += " Or call model.cost_complexity_pruning_path(X, y) for the alphas alone."
        raise ValueError(
            f"A tree of {tree.n_leaves:,} leaves is over this table's limit of {MOST_LEAVES:,}. "
            + mend
        )
    words = np.full(tree.node_count, "", dtype=object)
    inner = np.flatnonzero(~tree.is_leaf).tolist()
    words[inner] = [str(tree.question(node)) for node in inner]
    parts = [
        {
            "round": np.full(len(each.node), number),
            "tree_leaves": each.leaves[:1].repeat(len(each.node)),
            "node": each.node,
            "question": words[each.node],
            "rows": tree.n_rows[each.node],
            "risk_as_leaf": tree.risk[each.node],
            "subtree_risk": each.risk,
            "subtree_leaves": each.leaves,
            "alpha": each.alpha,
            "weakest": each.weakest,
        }
        for number, each in enumerate(rounds(tree), 1)
    ]
    return pd.DataFrame({name: np.concatenate([each[name] for each in parts]) for name in parts[0]})
