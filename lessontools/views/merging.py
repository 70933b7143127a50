"""Fewer rules that say the same: neighbouring leaves with one prediction become one."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from lessontools.core.table import Array, Column
from lessontools.core.tree import Tree
from lessontools.core.wording import membership
from lessontools.views.conditions import Limit, Region, interval_text, node_limits


def telling_questions(tree: Tree) -> Array:
    """Whether anything below each node predicts otherwise than it does."""
    differs = tree.prediction[1:] != tree.prediction[tree.parent[1:]]
    return tree.sum_below(np.bincount(tree.parent[1:], differs, tree.node_count)) > 0


def merged_regions(tree: Tree, named: Array) -> list[Region]:
    """Branches that agree throughout become leaves. Then rules that differ in one column join."""
    stand_in = tree.stand_in(telling_questions(tree)).tolist()
    leaves: dict[int, list[int]] = {}
    for leaf in np.flatnonzero(tree.is_leaf).tolist():
        leaves.setdefault(stand_in[leaf], []).append(leaf)
    reached = ((node, limits) for node, limits in node_limits(tree, named) if node in leaves)
    found = {at: Region(leaves[node], limits) for at, (node, limits) in enumerate(reached)}
    before = 0
    while len(found) != before:
        before = len(found)
        for feature in np.unique(tree.feature[~tree.is_leaf]).tolist():
            for places in _alike_but_for(feature, found, tree):
                _join(places, feature, found, tree.columns[feature])
    return [found[at] for at in sorted(found)]


def _alike_but_for(feature: int, found: dict[int, Region], tree: Tree) -> Iterator[list[int]]:
    """Groups of rules with the same prediction, and the same limits on every other feature."""
    groups: dict[Any, list[int]] = {}
    for at, (leaves, limits) in found.items():
        if feature in limits:
            others = frozenset(
                (other, each.text, each.lower, each.upper, each.takes_gaps)
                for other, each in limits.items()
                if other != feature
            )
            groups.setdefault((tree.prediction[leaves[0]], others), []).append(at)
    return (places for places in groups.values() if len(places) > 1)


def _join(places: list[int], feature: int, found: dict[int, Region], column: Column) -> None:
    """From left to right, join each rule to the one before if they touch."""
    places.sort(key=lambda at: (found[at].limits[feature].lower or (-np.inf,))[0])
    last = places[0]
    for at in places[1:]:
        both = _union(found[last].limits[feature], found[at].limits[feature], column)
        if both is None:
            last = at
            continue
        first, second = found.pop(last), found.pop(at)
        last = min(last, at)
        found[last] = Region(first.leaves + second.leaves, {**first.limits, feature: both})
    limit = found[last].limits[feature]
    if (
        limit.takes_gaps
        and limit.takes_values
        and not (limit.lower or limit.upper or limit.categories)
    ):
        rest = {at: each for at, each in found[last].limits.items() if at != feature}
        found[last] = Region(found[last].leaves, rest)  # the feature no longer rules anything out


def _union(left: Limit, right: Limit, column: Column) -> Limit | None:
    if not (left.takes_values and right.takes_values):
        both = replace(left if left.takes_values else right, names_gaps=True)
    elif left.categories is not None:
        either = {*left.categories, *(right.categories or ())}
        both = replace(left, categories=tuple(c for c in column.categories or () if c in either))
    elif left.upper and right.lower and left.upper[0] == right.lower[0]:
        both = replace(left, upper=right.upper)
    else:
        return None
    both.takes_gaps = left.takes_gaps or right.takes_gaps
    both.names_gaps |= any(each.names_gaps and each.takes_gaps for each in (left, right))
    if not both.takes_values:
        return both
    if both.categories is None:
        both.text = interval_text(column.name, both.lower, both.upper)
    elif len(both.categories) == len(column.categories or ()):
        both.text = f"{column.name} is any known category"  # a new one may go elsewhere
    else:
        both.text = f"{column.name} {membership(both.categories) or 'in {}'}"
    if both.takes_gaps and both.names_gaps:
        both.text = f"({both.text} or missing)"
    return both
