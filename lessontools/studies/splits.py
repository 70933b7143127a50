"""Every question that could be asked, with its scores: of one table, or at each node of a tree."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lessontools.core.grower.candidates import candidates
from lessontools.core.grower.cells import sort_into_cells
from lessontools.core.grower.rows import Rows
from lessontools.core.grower.runs import ScoredQuestions, Search
from lessontools.core.impurity import Criterion
from lessontools.core.messages import listed
from lessontools.core.questions import Questions
from lessontools.core.scorer import tie_margin
from lessontools.core.table import Array, Table
from lessontools.core.wording import question_texts
from lessontools.data.inputs import find_feature, read_problem, validate_categorical

MOST_CATEGORIES_LISTED = 100  # past this, a column lists its best subset alone
MOST_QUESTIONS = 5_000_000  # past its share of this, a column lists only its SHORT_LIST best
SHORT_LIST = 1_000


def split_table(
    X: Any,
    y: Any,
    feature: str | int | None = None,
    criterion: Criterion | None = None,
    categorical: str = "subset",
) -> pd.DataFrame:
    """Score every question about X, or about one `feature`. Each row is a question.

    `criterion` is "gini" (the default for classes), "entropy", "error_rate", "variance" (the
    default for a numeric target), or your own function of a node's class counts. `categorical`
    asks about a "subset" of a text column's values, "equality" to one, or gives each its own
    branch: "multiway".

    The yes branch is `left`. `left_counts` has a count for each class, in sorted order; a numeric
    target has `left_mean` instead. With multiway questions in the table, the branches are listed
    together, in `branches`, `rows`, `counts` and `impurities`. `best` marks every tied winner.

    >>> import lessontools as lt
    >>> table = lt.split_table(*lt.load("churn"))
    >>> table.loc[table["best"], ["question", "left_counts", "right_counts", "weighted"]]
            question left_counts right_counts  weighted
    15  bill <= 82.5      (5, 0)       (2, 5)  0.238095
    """
    table, target, measure = read_problem(X, y, criterion)
    features = None if feature is None else [find_feature(table, feature)]
    validate_categorical(categorical, [table.columns[features[0]]] if features else table.columns)
    rows = Rows.at_root(target)
    columns = list_questions(table, rows, Search(measure, categorical), features)
    del columns["node"]
    gain, margin = columns["gain"], tie_margin(measure, measure.impurity(rows.stats)[0])
    return pd.DataFrame(columns | {"best": gain >= gain.max(initial=-np.inf) - margin}, copy=False)


def scored_questions(
    table: Table,
    rows: Rows,
    search: Search,
    features: list[int] | None = None,
    slack: Array | None = None,
    on_too_many: Callable[[str], None] = lambda name: None,
) -> Iterator[ScoredQuestions]:
    """Every question, scored, a column at a time. Given each node's `slack`, only the best."""
    search = replace(search, in_full=True)
    features = list(range(len(table.columns))) if features is None else features
    for feature in features:
        column = table.columns[feature]
        n_listed = len(column.categories or ()) * (search.categorical == "subset")
        for found in candidates(sort_into_cells(table, rows, [feature])[0], rows, search):
            if slack is not None:
                scored = found.best(slack)[0]
            elif n_listed > MOST_CATEGORIES_LISTED:
                scored = found.lowest(1)
                on_too_many(column.name)
            elif len(found.cost) * len(features) > MOST_QUESTIONS:
                scored = found.lowest(SHORT_LIST)
                on_too_many(column.name)
            else:
                scored = found.all()
            if len(scored.node):
                yield scored


def list_questions(
    table: Table,
    rows: Rows,
    search: Search,
    features: list[int] | None = None,
    slack: Array | None = None,
    more: Callable[[Questions], dict[str, Array]] = lambda questions: {},
) -> dict[str, Array]:
    """The questions at all the nodes that `rows` are at, by node, column and threshold.

    `more` gives further columns for the questions about one feature.
    """
    shortened: list[str] = []
    found = list(scored_questions(table, rows, search, features, slack, shortened.append))
    if shortened:
        warnings.warn(
            f"Too many questions to list for {listed(dict.fromkeys(shortened))}, so only the best "
            "are here. lt.split_table lists more if given one feature=, or categorical='equality'.",
            stacklevel=3,
        )
    together = search.categorical == "multiway" and any(
        table.columns[feature].categories is not None
        for feature in features or range(len(table.columns))
    )
    if not found:
        names = ["node", "feature", "question", "threshold", "weighted", "gain", "split_info"]
        return {name: np.empty(0, object) for name in [*names, "gain_ratio"]}
    parts = [_columns(scored, table, rows, together) | more(scored.questions) for scored in found]
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    if rows.n_nodes > 1 or len(found) > len({scored.questions.feature[0] for scored in found}):
        keys = [(each.questions.threshold, each.questions.feature, each.node) for each in found]
        order = np.lexsort([np.concatenate(key) for key in zip(*keys, strict=True)])
        columns = {name: values[order] for name, values in columns.items()}
    return columns


def _columns(scored: ScoredQuestions, table: Table, rows: Rows, together: bool) -> dict[str, Array]:
    questions, scores = scored.questions, scored.scores
    column = table.columns[questions.feature[0]]
    columns = {
        "node": scored.node,
        "feature": _objects([column.name]).repeat(len(questions)),
        "question": question_texts(questions, column),
        "threshold": np.where(np.isfinite(questions.threshold), questions.threshold, np.nan),
    }
    sizes = np.diff(scores.starts, append=scores.weights.size) if scores.starts is not None else 2

    def by_branch(values: Array) -> Array:
        """One entry a branch, with each question's branches side by side."""
        return (
            values
            if scores.starts is not None
            else values.swapaxes(-1, -2).reshape(*values.shape[:-2], -1)
        )

    stats, weights = by_branch(scores.branches), as_counts(by_branch(scores.weights))
    if scores.measure.numeric:
        content = "mean", "means", stats[1] / weights + np.repeat(rows.means[scored.node], sizes)
    else:
        content = "counts", "counts", _objects(zip(*as_counts(stats).tolist(), strict=True))
    impurity = "impurity", "impurities", by_branch(scores.impurities)
    if together:
        columns["branches"] = np.broadcast_to(sizes, len(questions))
    for one, many, values in (("rows", "rows", weights), content, impurity):
        if together:
            groups = np.split(values, np.cumsum(columns["branches"])[:-1])
            columns[many] = _objects(tuple(group.tolist()) for group in groups)
        else:
            columns[f"left_{one}"], columns[f"right_{one}"] = values[0::2], values[1::2]
    names = ("weighted", "gain", "split_info", "gain_ratio")
    return columns | {name: getattr(scores, name) for name in names}


def as_counts(values: Array) -> Array:
    """Integers, unless some rows were weighted or shared."""
    whole = values.clip(max=2**53).astype(np.int64)
    return whole if (whole == values).all() else values


def _objects(items: Any) -> Array:
    return np.fromiter(items, dtype=object)
