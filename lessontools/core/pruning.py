"""Smaller trees as masks over a grown one. A mask says which nodes keep their question."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from lessontools.core.table import Array
from lessontools.core.tree import Tree

ALPHA_TIE = 1e-10  # alphas this close, as a share of their size, are equal


@dataclass(frozen=True, eq=False)
class Links:
    """The weakest links in the order they are cut, and the tree that each cut leaves."""

    node: Array
    alpha: Array
    leaves: Array
    risk: Array

    @property
    def round_ends(self) -> Array:
        """How many links have gone by the end of each round. Tied links go in the same round."""
        return 1 + np.flatnonzero(np.diff(self.alpha, append=np.inf) > 0)

    def after(self, tree: Tree, n_cuts: int) -> Array:
        """The mask that the first so many cuts leave."""
        splits = ~tree.is_leaf
        splits[self.node[:n_cuts]] = False
        return splits


@dataclass(frozen=True, eq=False)
class Round:
    """One tree on the pruning path. Each array has an entry for each node that still splits."""

    node: Array
    leaves: Array  # of its subtree
    risk: Array  # of its subtree
    alpha: Array
    weakest: Array


def effective_alphas(tree: Tree, splits: Array) -> Array:
    """For each node that splits: the risk its subtree saves, for each leaf it adds. Else NaN."""
    in_tree = tree.kept(splits)
    inner = in_tree & splits
    leaves = tree.sum_below((in_tree & ~splits).astype(np.intp))
    saved = tree.sum_below(np.where(inner, tree.decrease, 0.0)).clip(0)
    return np.where(inner, saved / np.maximum(leaves - 1, 1), np.nan)


def weakest_links(tree: Tree) -> Links:
    """Cut the node with the lowest effective alpha, again and again, until the root is a leaf."""
    parent = tree.parent.tolist()
    saved = tree.sum_below(tree.decrease).tolist()
    added = (tree.leaves_below - 1).tolist()
    queue = [(saved[node] / added[node], node) for node in np.flatnonzero(~tree.is_leaf).tolist()]
    heapq.heapify(queue)
    cuts, highest = [], 0.0
    while queue:
        alpha, node = heapq.heappop(queue)
        ancestors = []
        above = node
        while above >= 0 and added[above]:
            ancestors.append(above)
            above = parent[above]
        if above >= 0:  # it went with an earlier cut
            continue
        if alpha != saved[node] / added[node]:  # a cut below has raised its alpha
            heapq.heappush(queue, (saved[node] / added[node], node))
            continue
        lost_risk, lost_leaves = saved[node], added[node]
        for each in ancestors:
            saved[each] -= lost_risk
            added[each] -= lost_leaves
        if _is_stronger(alpha, highest, tree):
            highest = alpha
        cuts.append((node, highest, added[0] + 1, tree.risk[0] - saved[0]))
    node, alphas, leaves, risk = np.array(cuts).reshape(-1, 4).T
    return Links(node.astype(np.intp), alphas, leaves.astype(np.intp), risk)


def rounds(tree: Tree) -> Iterator[Round]:
    """The working behind `weakest_links`, from the whole tree down to the root alone."""
    links = weakest_links(tree)
    for n_cuts in [0, *links.round_ends]:
        splits = links.after(tree, n_cuts)
        in_tree = tree.kept(splits)
        node, is_leaf = np.flatnonzero(in_tree & splits), in_tree & ~splits
        leaves = tree.sum_below(is_leaf.astype(np.intp))[node]
        risk = tree.sum_below(tree.risk * is_leaf)[node]
        alpha = effective_alphas(tree, splits)[node]
        lowest = links.alpha[n_cuts] if len(node) else 0.0
        yield Round(node, leaves, risk, alpha, ~_is_stronger(alpha, lowest, tree))


def _is_stronger(alpha: Any, other: float, tree: Tree) -> Any:
    return alpha > other * (1 + ALPHA_TIE) + 1e-15 * tree.risk[0]


def within_alpha(tree: Tree, alpha: float, links: Links | None = None) -> Array:
    """Cut every link that is no stronger than alpha. As in scikit-learn, zero cuts none."""
    splits = ~tree.is_leaf
    if alpha > 0:
        links = links or weakest_links(tree)
        splits[links.node[links.alpha <= alpha * (1 + ALPHA_TIE)]] = False
    return splits


def within_depth(tree: Tree, depth: int | None) -> Array:
    return ~tree.is_leaf & (tree.depth < (np.inf if depth is None else depth))


def within_leaves(tree: Tree, budget: int | None) -> Array:
    """Keep splitting the leaf whose question helps most, while the leaves fit the budget."""
    if budget is None:
        return ~tree.is_leaf
    help_ = (tree.decrease / (tree.risk[0] or 1)).round(12)
    splits, queue, leaves = np.zeros(tree.node_count, dtype=bool), [(0.0, 0)], 1
    while queue and leaves < budget:
        _, node = heapq.heappop(queue)
        children = tree.children(node)
        if children and leaves + len(children) - 1 <= budget:
            splits[node], leaves = True, leaves + len(children) - 1
            for child in children:
                heapq.heappush(queue, (-help_[child], child))
    return splits
