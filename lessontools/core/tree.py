"""The one tree: arrays with an entry for each node."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from lessontools.core.conventions import Meaning, Routing
from lessontools.core.questions import Questions
from lessontools.core.routing import step
from lessontools.core.spans import spans
from lessontools.core.table import UNSEEN, Array, Column
from lessontools.core.walking import walk
from lessontools.core.wording import Wording

Visits = tuple[Array, Array, Array]  # row, node, weight
NODE_ARRAYS = ("parent", "branch", "n_rows", "weight", "value", "impurity")


def rows_of_numbers(X: Any, tree: "Tree") -> Array:
    """All that the core can read by itself. The models give their trees a reader of DataFrames."""
    return np.asarray(X, dtype=float).reshape(len(X), len(tree.columns)).T


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """Node 0 is the root, and parents come before their children. Every node can predict.

    A branch that no training row took ends in a leaf of weight zero that predicts as its parent.
    """

    columns: tuple[Column, ...]
    target: str
    classes: Array | None  # None for a numeric target
    criterion: str  # the impurity measure's title
    parent: Array  # -1 at the root
    branch: Array  # which of its parent's branches a node hangs from
    questions: Questions  # one for each node
    n_rows: Array
    weight: Array
    value: Array  # value[node]: the share of each class, or the mean alone
    impurity: Array  # or, if the criterion is "gain", the question's gain: NaN at a leaf
    routing: Routing = Routing()
    meaning: Meaning = Meaning()
    prepare: Callable[[Any], Any] | None = None  # makes a table of `columns` from the user's X
    read_rows: Callable[[Any, "Tree"], Array] = rows_of_numbers  # that table, as `values`

    def __post_init__(self) -> None:
        for name in NODE_ARRAYS:
            getattr(self, name).setflags(write=False)

    def __repr__(self) -> str:
        return f"Tree(nodes={self.node_count}, leaves={self.n_leaves}, depth={self.max_depth})"

    # Shape

    @property
    def node_count(self) -> int:
        return len(self.parent)

    @property
    def feature(self) -> Array:
        return self.questions.feature

    @property
    def threshold(self) -> Array:
        return self.questions.threshold

    @property
    def is_leaf(self) -> Array:
        return self.questions.is_leaf

    @property
    def n_leaves(self) -> int:
        return int(self.is_leaf.sum())

    @cached_property
    def child(self) -> Array:
        """The node at the end of each slot."""
        child = np.empty(self.node_count - 1, dtype=np.intp)
        child[self.questions.first_slot[self.parent[1:]] + self.branch[1:]] = (
            np.arange(len(child)) + 1
        )
        return child

    def children(self, node: int) -> list[int]:
        """A node's children, in the order of its question's branches."""
        first = self.questions.first_slot[node]
        return self.child[first : first + self.questions.n_branches[node]].tolist()

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        path = [int(node)]
        while path[-1] > 0:
            path.append(int(self.parent[path[-1]]))
        return path[::-1]

    @cached_property
    def levels(self) -> list[Array]:
        """The nodes at each depth, from left to right."""
        levels, level = [], np.array([0])
        while len(level):
            levels.append(level)
            _, slots = spans(self.questions.first_slot[level], self.questions.n_branches[level])
            level = self.child[slots]
        return levels

    @cached_property
    def depth(self) -> Array:
        depth = np.empty(self.node_count, dtype=np.intp)
        for number, level in enumerate(self.levels):
            depth[level] = number
        return depth

    @property
    def max_depth(self) -> int:
        return len(self.levels) - 1

    def sum_below(self, amounts: Array) -> Array:
        """Each node's amount plus those of all the nodes beneath it."""
        sums = np.array(amounts)
        for level in reversed(self.levels[1:]):
            np.add.at(sums, self.parent[level], sums[level])
        return sums

    @property
    def leaves_below(self) -> Array:
        """The number of leaves at or beneath each node."""
        return self.sum_below(self.is_leaf.astype(np.intp))

    # What the nodes say

    def question(self, node: int) -> Wording:
        """An inner node's question, in words."""
        column = self.columns[self.feature[node]]
        return Wording(self.questions, node, column, self.routing.in_32_bits)

    def asks_about(self, names: Collection[str]) -> Array:
        """Whether each node asks about one of these columns."""
        return np.array([*(column.name in names for column in self.columns), False])[self.feature]

    def path_text(self, node: int) -> str:
        """The answers that lead to a node."""
        steps = self.path(node)[1:]
        conditions = (self.question(self.parent[at]).conditions[self.branch[at]] for at in steps)
        return " and ".join(conditions) or "all rows"

    def surrogates(self, node: int) -> list[Wording]:
        """The questions that a row with a gap is asked instead, best first."""
        ranks = [each for each in self.questions.surrogates if each.feature[node] >= 0]
        return [Wording(each, node, self.columns[each.feature[node]]) for each in ranks]

    @cached_property
    def counts(self) -> Array:
        """`counts[node, class]`: whole numbers, unless rows were weighted or shared."""
        return np.round(self.value * self.weight[:, None], 9)

    @cached_property
    def prediction(self) -> Array:
        """What each node predicts."""
        return self.decide(self.value)

    def decide(self, value: Array) -> Array:
        """Turn values into predictions: the mean, or the first of the likeliest classes."""
        if self.classes is None:
            return value[:, 0]
        shares = value if self.routing.exact_shares else value.round(12)
        return self.classes[np.argmax(shares, axis=1)]

    @cached_property
    def risk(self) -> Array:
        """Each node's impurity, times its share of the training rows."""
        return self.weight * self.impurity / self.weight[0]

    @cached_property
    def decrease(self) -> Array:
        """How much each node's question lowers the tree's total risk."""
        below = np.bincount(self.parent[1:], self.risk[1:], self.node_count)
        return np.where(self.is_leaf, 0.0, self.risk - below)

    def gain(self, node: int) -> float:
        """The drop in impurity from an inner node to its children."""
        return max(0.0, float(self.decrease[node] * self.weight[0] / self.weight[node]))

    @property
    def importances(self) -> Array:
        """Each feature's share of the total decrease."""
        inner = ~self.is_leaf
        earned = np.bincount(self.feature[inner], self.decrease[inner].clip(0), len(self.columns))
        return earned / earned.sum() if earned.sum() > 0 else earned.astype(float)

    # Routing

    def encode(self, X: Any) -> Array:
        """`values[feature, row]`, as the routing methods take them."""
        return self.read_rows(X if self.prepare is None else self.prepare(X), self)

    def as_compared(self, values: Array, features: Sequence[int] | None = None) -> Array:
        """`values[feature, row]` as the questions meet them, by the tree's `routing`.

        `features` says which features the lines are, if they are not all of them.
        """
        columns = self.columns if features is None else [self.columns[at] for at in features]
        return self.routing.as_compared(values, columns)

    def refused(self, values: Array) -> Array:
        """For each row, a feature whose value the model or its encoder would refuse, or else -1."""
        refused = np.full(values.shape[1], -1)
        for at, (column, line) in enumerate(zip(self.columns, values, strict=True)):
            if self.routing.refuses_new(column):
                refused[line == UNSEEN] = at
            if self.routing.refuses_gaps(column):
                refused[np.isnan(line)] = at
        return refused

    def visits(self, values: Array) -> Iterator[tuple[Visits, Array]]:
        """Level by level: where the rows are, and which of those entries go no further."""
        values, row = self.as_compared(values), np.arange(values.shape[1])
        node, weight, sizes = np.zeros_like(row), np.ones(len(row)), self.weight[self.child]
        while len(row):
            entry, slot, moved = step(self.questions, values, row, node, weight, sizes)
            ends = np.ones(len(row), dtype=bool)
            ends[entry] = False
            yield (row, node, weight), ends
            row, node, weight = row.take(entry), self.child.take(slot), moved

    def route(self, values: Array) -> Visits:
        """Where the rows end. A row's weights sum to one."""
        n_rows = values.shape[1]
        if not self._shares(values):
            last = walk(self.questions, self.child, self.as_compared(values))
            return np.arange(n_rows), last, np.ones(n_rows)
        ended = [[part.compress(ends) for part in visits] for visits, ends in self.visits(values)]
        row, node, weight = (np.concatenate(parts) for parts in zip(*ended, strict=True))
        return row, node, weight

    def _shares(self, values: Array) -> bool:
        """Whether any of these rows could be shared between branches."""
        return self.questions.shares_gaps and bool(np.isnan(values).any())

    def blend(self, visits: Visits) -> Array:
        """Each row's value: that of the node where it ends, or the weighted mean of several."""
        row, node, weight = visits
        return np.stack([np.bincount(row, weight * line[node]) for line in self.value.T], axis=1)

    def predict(self, X: Any) -> Array:
        visits = self.route(values := self.encode(X))
        if self._shares(values):
            return self.decide(self.blend(visits))
        return self.prediction.take(visits[1])

    def apply(self, X: Any) -> Array:
        """The node where each row, or the largest share of it, ends."""
        row, node, weight = self.route(values := self.encode(X))
        if not self._shares(values):
            return node
        order = np.lexsort((-weight, row))
        return node[order[np.diff(row[order], prepend=-1) > 0]]

    # Smaller trees. `splits[node]` says whether a node keeps its question.

    def stand_in(self, splits: Array) -> Array:
        """For each node, the one that answers for it in the smaller tree: itself or an ancestor."""
        stand_in = np.arange(self.node_count)
        for level in self.levels[1:]:
            above = stand_in[self.parent[level]]
            stand_in[level] = np.where(splits[above], level, above)
        return stand_in

    def kept(self, splits: Array) -> Array:
        """Whether each node is in the smaller tree."""
        return self.stand_in(splits) == np.arange(self.node_count)

    def cut(self, splits: Array) -> Self:
        """The smaller tree, with its nodes numbered afresh."""
        kept = np.flatnonzero(self.kept(splits))
        return self.reorder(kept, splits[kept])

    def depth_first(self) -> Self:
        """The same tree, numbered as it is read: a node, then each branch in full."""
        size = self.sum_below(np.ones(self.node_count, dtype=np.intp))
        before = np.cumsum(size[self.child]) - size[self.child]
        place = np.zeros(self.node_count, dtype=np.intp)
        place[self.child] = 1 + before - before[self.questions.first_slot[self.questions.slot_node]]
        for level in self.levels[1:]:
            place[level] += place[self.parent[level]]
        return self.reorder(np.argsort(place), True)

    def reorder(self, nodes: Array, splits: Array | bool) -> Self:
        """The tree made of these nodes, in this order."""
        number = np.full(self.node_count + 1, -1)
        number[nodes] = np.arange(len(nodes))
        arrays = {name: getattr(self, name)[nodes] for name in NODE_ARRAYS}
        arrays["parent"] = number[arrays["parent"]]
        return replace(self, **arrays, questions=self.questions.take(np.where(splits, nodes, -1)))
