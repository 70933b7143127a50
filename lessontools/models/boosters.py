"""What HistGradientBoosting, XGBoost and LightGBM have in common, once their adapters read them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from lessontools.core.conventions import Meaning, Routing
from lessontools.core.questions import SUBSET, THRESHOLD, Questions
from lessontools.core.spans import offsets, spans
from lessontools.core.table import Array, Column
from lessontools.core.thresholds import to_digits
from lessontools.core.tree import Tree
from lessontools.models.adapter_types import Member, Total


@dataclass(frozen=True)
class Nodes:
    """The nodes of all the trees, end to end. Within a tree, parents come before their children."""

    sizes: Array  # of each tree
    yes: Array  # a child, counted from its own tree's root; -1 at a leaf
    no: Array
    feature: Array
    threshold: Array  # x <= threshold says yes
    gaps_say_yes: Array
    saw_gaps: Array
    members: Array  # members[:, i] is a node, and the library's code for a category that says yes
    value: Array
    weight: Array
    gain: Array
    printed: Array | None = None  # the library's own number, if it does not ask x <= threshold


@dataclass(frozen=True, eq=False)
class Booster:
    """A boosted model, as an `Adapter` for that model alone."""

    nodes: Nodes
    columns: tuple[Column, ...]
    codes: dict[int, Sequence[float]]  # the library's codes for a column, if not 0, 1, 2, ...
    routing: Routing
    start: Array  # for each score
    unit: str
    classes: Sequence[Any]
    scores: Array  # the score that each tree adds to
    rounds: Array  # and its round, from 0
    rates: Array  # what its leaves are multiplied by
    predict_raw: Callable[[Any, Any], Array]  # as in `Adapter`
    counts: str = "rows"
    leaf: str = "which includes the learning rate"
    notes: tuple[str, ...] = ()
    has_start_in_leaves: bool = False  # the first round's leaves hold the starting score
    mode: str = ""  # "dart" or "forest", which have no rounds to replay

    def tree_count(self, model: Any) -> int:
        return len(self.nodes.sizes)

    def member(self, model: Any, number: int) -> Member:
        tree, round_, rate = self._tree(number), self.rounds[number], float(self.rates[number])
        note = (
            f"{heading(model, number, len(self.rounds))} A leaf is no prediction: round "
            f"{round_ + 1} adds its value, {self.leaf}, to "
            f"{score_name(self.unit, self.classes, len(self.start), self.scores[number])}."
        )
        if self.has_start_in_leaves and round_ == 0:
            note += " This round's leaves also include any starting score."
        notes = " ".join([note, *self.notes])
        return Member(as_correction(tree, Meaning(self.counts, rate, (notes,))), lambda tree: tree)

    def total(self, model: Any) -> Total:
        value = self.stack.value * self.rates.repeat(self.nodes.sizes)[:, None]
        classes = self.classes[-len(self.start) :]
        return Total(
            [replace(self.stack, value=value)], self.start, self.unit, classes, self.scores
        )

    def stages(self, values: Array) -> Iterator[Array]:
        """`scores[row, score]` before the first round, and after each."""
        scores = np.tile(self.start.astype(float), (values.shape[1], 1))
        start = scores.copy()
        for number in np.flatnonzero((self.rounds == 0) & self.has_start_in_leaves).tolist():
            start[:, self.scores[number]] += as_correction(self._tree(number), Meaning()).value[0]
        yield start
        for number, ends_round in enumerate(np.diff(self.rounds, append=-1) != 0):
            tree = self._tree(number)
            scores[:, self.scores[number]] += tree.value[tree.route(values)[1], 0]
            if ends_round:
                yield scores.copy()

    def _tree(self, number: int) -> Tree:
        first = self.nodes.sizes[:number].sum()
        return self.stack.reorder(first + np.arange(self.nodes.sizes[number]), True)

    @cached_property
    def stack(self) -> Tree:
        """All the trees, in one Tree's arrays. They keep no impurity, so the gain has its place."""
        nodes = self.nodes
        is_inner, root = nodes.yes >= 0, offsets(nodes.sizes).repeat(nodes.sizes)
        feature = np.where(is_inner, nodes.feature, -1).astype(np.intp)
        is_subset = np.array([*(c.categories is not None for c in self.columns), False])[feature]
        threshold = np.where(is_inner & ~is_subset, nodes.threshold, np.nan)
        # Where every number says yes, the question is whether the value is missing.
        swapped = threshold >= 1e300
        threshold[swapped] = -np.inf
        parent, branch = np.full(len(root), -1), np.zeros(len(root), dtype=np.intp)
        inner = np.flatnonzero(is_inner)
        parent[(root + nodes.yes)[inner]] = parent[(root + nodes.no)[inner]] = inner
        branch[(root + np.where(swapped, nodes.yes, nodes.no))[inner]] = 1
        printed = nodes.printed
        if printed is None:  # 1.5000000000000002 is 1.5, and LightGBM's 1e-35 is 0
            printed = to_digits(np.where(np.abs(threshold) > 1e-34, threshold, 0), 14)
        questions = Questions.make(
            len(root),
            self._lookup(np.flatnonzero(is_subset), feature),
            feature=feature,
            kind=np.where(is_subset, SUBSET, THRESHOLD),
            n_branches=2 * is_inner,
            threshold=threshold,
            low=printed,
            high=printed,
            gap=(nodes.gaps_say_yes == swapped).astype(np.intp),
            saw_gaps=(nodes.saw_gaps | swapped) & is_inner,
        )
        weight = nodes.weight.astype(float)
        n_rows = weight.astype(np.int64) * (self.counts == "rows")
        value = np.where(is_inner, 0.0, nodes.value)[:, None]
        gain = np.where(is_inner, nodes.gain, np.nan)
        arrays = parent, branch, questions, n_rows, weight, value, gain
        return Tree(self.columns, "correction", None, "gain", *arrays, self.routing)

    def _lookup(self, subsets: Array, feature: Array) -> tuple[Array, Array, Array] | None:
        """Every category's branch at each of these nodes. A new one has the code after the last."""
        if len(subsets) == 0:
            return None
        new = [-1] * self.routing.unknown_says_no
        codes = [
            [*self.codes.get(at, range(len(column.categories or ()))), *new]
            for at, column in enumerate(self.columns)
        ]
        sizes, asked = np.array([len(each) for each in codes]), feature[subsets]
        which, at = spans(offsets(sizes)[asked], sizes[asked])
        node, code = subsets[which], np.concatenate(codes).astype(np.int64)[at]
        listed_node, listed_code = self.nodes.members.astype(np.int64)
        says_yes = np.isin((node.astype(np.int64) << 32) + code, (listed_node << 32) + listed_code)
        return node, at - offsets(sizes)[feature[node]], ~says_yes


def set_bits(words: Array) -> tuple[Array, Array]:
    """The line and the position of each 1, in lines of 32-bit words, lowest bit first."""
    as_bytes = np.ascontiguousarray(words, dtype="<u4").view(np.uint8)
    line, position = np.nonzero(np.unpackbits(as_bytes, axis=1, bitorder="little"))
    return line, position


def own_categories(inputs: Any, names: Sequence[str]) -> dict[int, tuple[Any, ...]]:
    """Return the categories of each `category` column of `inputs`, by the model's feature index.

    Columns are matched to the model's `names` if all are present, and otherwise by position.
    """
    dtypes = list(getattr(inputs, "dtypes", ()))
    labels = [str(label) for label in getattr(inputs, "columns", ())]
    for spellings in (labels, [label.replace(" ", "_") for label in labels]):  # LightGBM writes _
        if set(names) <= set(spellings):
            dtype_by_name = dict(zip(spellings, dtypes, strict=True))
            dtypes = [dtype_by_name[name] for name in names]
            break
    return {
        index: tuple(dtype.categories.tolist())
        for index, dtype in enumerate(dtypes)
        if str(dtype) == "category"
    }


def heading(model: Any, number: int, count: int) -> str:
    return f"This is tree {number} of the {type(model).__name__}'s trees 0 to {count - 1}."


def score_name(unit: str, classes: Sequence[Any], n_scores: int, score: int) -> str:
    """What a tree adds to. Of two classes with one score, it is the second's."""
    if len(classes):
        return f"the {unit} of class {classes[score - n_scores]}"
    return f"the {unit}" + f" of target {score}" * (n_scores > 1)


def as_correction(tree: Tree, meaning: Meaning) -> Tree:
    """Only a booster's leaves have their final values. Above them, show the mean of those."""
    weight = np.maximum(tree.weight, 1e-300) * tree.is_leaf
    means = tree.sum_below(tree.value[:, 0] * weight) / tree.sum_below(weight)
    means[np.abs(means) < 1e-9 * np.abs(tree.value[tree.is_leaf]).max()] = 0  # rounding error
    value = np.where(tree.is_leaf, tree.value[:, 0], means)[:, None]
    return replace(tree, value=value, target="correction", meaning=meaning)
