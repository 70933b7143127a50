"""A tree as a list of if-then rules, one for each leaf."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from textwrap import wrap
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lessontools.core.messages import counted
from lessontools.core.spans import offsets
from lessontools.core.table import Array
from lessontools.core.tree import Tree
from lessontools.models.output_steps import WrappedTree
from lessontools.models.reading import shown_tree
from lessontools.models.wrappers import CALIBRATION, THRESHOLD
from lessontools.studies.splits import as_counts
from lessontools.views.conditions import Region, condition_texts, gaps_named, node_limits
from lessontools.views.digits import count_text, number_text, rows_text, share_text
from lessontools.views.lines import WIDTH, short_counts_text, shortened, wrapped
from lessontools.views.meaning import amount_text, counted_in, verb_of
from lessontools.views.merging import merged_regions, telling_questions
from lessontools.views.plain_values import plain_columns, plain_conditions, plain_value
from lessontools.views.python_source import function_source
from lessontools.views.rule_notes import gap_value_notes, routing_notes, surrogate_lines


class Rule(NamedTuple):
    """The conditions that lead to a node, and what it says. `support` is its share of the rows."""

    node: int
    conditions: tuple[str, ...]
    prediction: Any
    support: float
    outcome: str
    evidence: str

    @property
    def condition(self) -> str:
        return " and ".join(self.conditions) or "all rows"

    def lines(self, label: str = "") -> list[str]:
        evidence, indent = [f"({self.evidence})"], len(label)
        if not self.conditions:
            return wrapped(f"{label}always {self.outcome}", evidence, indent + 2)
        first, *others = map(shortened, self.conditions)
        return [
            *wrapped(f"{label}if {first}", others, indent + 2, "and "),
            *wrapped(f"{' ' * indent}then {self.outcome}", evidence, indent + 2),
        ]

    def __repr__(self) -> str:
        return "\n".join(self.lines())


@dataclass(frozen=True, repr=False, eq=False)
class Rules:
    """A tree's rules in reading order, and notes on the rows that fit none of them."""

    tree: Tree
    rules: tuple[Rule, ...]
    notes: tuple[str, ...]
    regions: Sequence[Region]
    names_all_gaps: bool = False
    is_merged: bool = False

    def __len__(self) -> int:
        return len(self.rules)

    def __iter__(self) -> Iterator[Rule]:
        return iter(self.rules)

    def __getitem__(self, position: int) -> Rule:
        return self.rules[position]

    def __repr__(self) -> str:
        width = len(str(len(self)))
        lines = [
            line
            for number, rule in enumerate(self.rules, 1)
            for line in rule.lines(f"{number:>{width}}. ")
        ]
        notes = list(self.notes)
        if any(shortened(each) != each for rule in self.rules for each in rule.conditions):
            notes.append("Long sets are shortened. .to_frame() has them in full.")
        if any(" more; " in rule.evidence for rule in self.rules):
            notes.append("Only a rule's largest classes are named. .to_frame() has them all.")
        return "\n".join([*lines, "", *notes] if notes else lines)

    def to_frame(self) -> pd.DataFrame:
        """A row for each rule, by its number. `node` is its leaf or, once merged, its leaves.

        `rows` is the leaf's weight, or its draws in a forest. Classes add `confidence`, the
        share of it that the prediction gets right, and a column of counts for each class, such as
        `n_yes`.
        """
        tree, nodes = self.tree, [rule.node for rule in self.rules]
        weight = _summed(tree.weight, self.regions)
        columns: dict[str, Any] = {
            "rule": [rule.condition for rule in self.rules],
            "prediction": tree.prediction[nodes],
            "cover" if counted_in(tree) == "cover" else "rows": as_counts(weight),
            "support": [rule.support for rule in self.rules],
        }
        if tree.classes is not None:
            counts = _summed(tree.value * tree.weight[:, None], self.regions)
            correct = (counts * (tree.prediction[nodes, None] == tree.classes)).sum(axis=1)
            columns["confidence"] = correct / np.where(weight > 0, weight, np.nan)
            named = zip(tree.classes, as_counts(counts.round(9)).T, strict=True)
            columns |= {f"n_{name}": count for name, count in named}
        columns["node"] = [tuple(each.leaves) for each in self.regions] if self.is_merged else nodes
        return pd.DataFrame(columns, index=pd.RangeIndex(1, len(nodes) + 1))

    def merged(self) -> "Rules":
        """The same predictions in fewer rules: neighbours that predict alike become one.

        >>> import lessontools as lt
        >>> model = lt.CARTClassifier(max_depth=3).fit(*lt.load("iris"))
        >>> len(lt.rules(model)), len(lt.rules(model).merged())
        (5, 4)
        """
        tree = self.tree
        regions = merged_regions(tree, gaps_named(tree, self.names_all_gaps))
        note = (
            f"Merged from {counted(tree.n_leaves, 'leaf')}. A gap or a new category that no rule "
            "names goes where it did before."
        )
        notes = _wrapped([*tree.meaning.notes, *gap_value_notes(tree), note])
        return Rules(tree, _rules(tree, regions), notes, regions, self.names_all_gaps, True)

    def to_dict(self) -> dict[str, Any]:
        """The rules as data that `json.dumps` takes as it is.

        A value meets a condition if it is `in` its list, or `above` one number and `at_most`
        another. A gap meets it if `missing` is true. The numbers are exact; `text` is as printed.

        >>> import lessontools as lt
        >>> model = lt.CARTClassifier(max_depth=1).fit(*lt.load("churn"))
        >>> lt.rules(model).to_dict()["rules"][0]["conditions"]
        [{'column': 'bill', 'text': 'bill <= 82.5', 'at_most': 82.5, 'missing': False}]
        """
        tree, regions = self.tree, self.regions
        lines: dict[str, Any] = {
            "conditions": plain_conditions(tree, regions),
            "prediction": [plain_value(rule.prediction) for rule in self.rules],
            "size": as_counts(_summed(tree.weight, regions)).tolist(),
            "support": [rule.support for rule in self.rules],
            "leaves": [list(each.leaves) for each in regions],
        }
        found: dict[str, Any] = {"target": tree.target, "columns": plain_columns(tree)}
        if isinstance(tree, WrappedTree) and tree.classes is None:
            found["target"] = "y"  # the predictions are inverse-transformed
        if tree.classes is not None:
            found["classes"] = [plain_value(each) for each in tree.classes.tolist()]
            lines["counts"] = as_counts(_summed(tree.counts, regions).round(9)).tolist()
        if tree.meaning.rate is not None:
            found["rate"] = float(tree.meaning.rate)
        found["size_in"] = counted_in(tree)
        found["rules"] = [{key: line[at] for key, line in lines.items()} for at in range(len(self))]
        return found | {"notes": "\n".join(self.notes)}

    def to_python(self, name: str = "predict") -> str:
        """The source of a function that needs no imports, and predicts one row as the tree does.

        >>> import lessontools as lt
        >>> source = lt.rules(lt.CARTClassifier(max_depth=1).fit(*lt.load("churn"))).to_python()
        >>> print(source[source.index("    x = {}") :])
            x = {}
            x['bill'] = number('bill')
        <BLANKLINE>
            if x['bill'] is not None and x['bill'] <= 82.5:
                return 'no'
            return 'yes'
        <BLANKLINE>
        """
        splits = telling_questions(self.tree) if self.is_merged else ~self.tree.is_leaf
        return function_source(self.tree, name, splits)


def rules(model: Any, X: Any = None, *, tree: int | None = None, gaps: bool = False) -> Rules:
    """One rule for each leaf, with its class counts and its share of the training rows.

    A scikit-learn tree's training rows, `X`, shorten its thresholds and show where it met gaps.
    A Pipeline's rules are about the columns of X, in their own units and categories. `tree=0`
    takes the first tree of a forest, of bagging or of boosting, XGBoost's and LightGBM's too.
    `gaps=True` writes "or missing" wherever a gap would go, even if training had none.
    The result has `.merged()`, `.to_frame()`, `.to_dict()` and `.to_python()`.

    >>> import lessontools as lt
    >>> lt.rules(lt.CARTClassifier(max_depth=1).fit(*lt.load("churn")))
    1. if bill <= 82.5
       then predict no (no: 5, yes: 0; 5 rows, 42% of all)
    2. if bill > 82.5
       then predict yes (no: 2, yes: 5; 7 rows, 58% of all)
    <BLANKLINE>
    A gap takes the side with more rows. gaps=True shows which.
    """
    return _all_rules(shown_tree(model, X, tree), gaps)


def _all_rules(tree: Tree, gaps: bool) -> Rules:
    named, is_leaf = gaps_named(tree, gaps), tree.is_leaf.tolist()
    regions = [Region([node], limits) for node, limits in node_limits(tree, named) if is_leaf[node]]
    notes = (*_wrapped(routing_notes(tree, named)), *surrogate_lines(tree))
    return Rules(tree, _rules(tree, regions), notes, regions, gaps)


def _wrapped(notes: Iterable[str]) -> tuple[str, ...]:
    return tuple(line for note in notes for line in wrap(note, WIDTH))


def _summed(amounts: Array, regions: Sequence[Region]) -> Array:
    """The total over each rule's leaves."""
    leaves = [leaf for each in regions for leaf in each.leaves]
    return np.add.reduceat(
        amounts[leaves], offsets(np.array([len(each.leaves) for each in regions]))
    )


def _rules(tree: Tree, regions: Sequence[Region]) -> tuple[Rule, ...]:
    nodes = [each.leaves[0] for each in regions]
    classes = None if tree.classes is None else tree.classes.tolist()
    supports = (_summed(tree.weight, regions) / tree.weight[0]).tolist()
    unit, verb = counted_in(tree), verb_of(tree)

    @cache  # in a large tree, most leaves are of a few sizes
    def size_text(weight: float, n_rows: int, support: float) -> str:
        size = amount_text(weight, unit)
        if unit == "weight":
            size = f"{rows_text(n_rows)} weighing {count_text(weight)}"
        return f"{size}, {share_text(support)} of all"

    evidence = []
    facts = (_summed(each, regions).tolist() for each in (tree.weight, tree.n_rows, tree.counts))
    for weight, n_rows, counts, support in zip(*facts, supports, strict=True):
        size = size_text(weight, n_rows, support)
        if weight == 0:
            evidence.append("no rows: its parent's answer")
        elif classes is None:
            evidence.append(size)
        else:
            evidence.append(f"{short_counts_text(classes, counts)}; {size}")
    if isinstance(tree, WrappedTree):
        for index, text in enumerate(_describe_outputs(tree, nodes)):
            if len(regions[index].leaves) == 1:
                evidence[index] = f"{text}; {evidence[index]}"
    conditions = (condition_texts(limits) for _, limits in regions)
    predictions = tree.prediction[nodes].tolist()
    outcomes = (f"{verb} {each if classes else number_text(each, 5)}" for each in predictions)
    return tuple(map(Rule, nodes, conditions, predictions, supports, outcomes, evidence))


def _describe_outputs(tree: WrappedTree, nodes: list[int]) -> list[str]:
    """Return, for each node, the number from which the wrapper's prediction follows."""
    steps, values = tree.output_steps, tree.value[nodes]
    if tree.classes is None:
        return [f"{steps.target_scale} = {number_text(value, 5)}" for value in values[:, 0]]
    labels = tree.prediction[nodes]
    if steps.select(THRESHOLD):
        labels = np.full(len(nodes), steps.get_threshold()[1])
    is_label = labels[:, None] == tree.predictor.classes_
    probabilities = (tree.predictor.predict_proba(values) * is_label).sum(axis=1)
    name = "calibrated " * bool(steps.select(CALIBRATION)) + "probability"
    pairs = zip(labels, probabilities, strict=True)
    return [f"{name} of {label} {number_text(probability, 4)}" for label, probability in pairs]
