"""Find whether a submitted choice ties with the solution's, from the values that it computed.

A tie is suspected where the solution observed equal best scores for both choices. It is confirmed
by a second run in which the submitted choice has a negligibly better score: if the solution's own
code then returns that choice, the tie decided the answer, whatever idiom selected the winner.
"""

from collections import Counter
from collections.abc import Callable, ItemsView, Iterator, KeysView, Mapping, Sequence, ValuesView
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import compress, product
from typing import Any

import numpy as np
import pandas as pd

from lessontools.course.marking.reading import label
from lessontools.instructor.assignments.instrumentation import (
    SITES_PER_CELL,
    Perturbation,
    ScalarSeries,
    Trace,
)
from lessontools.instructor.assignments.json_values import Json, iter_scalars, to_json_value
from lessontools.instructor.assignments.name_matching import find_literal_alternatives

_MAX_TABLE_LENGTH = 500
_RUNNER_UP_TOLERANCE = 0.1  # relative to the expected choice's score
_MAX_LABEL_ROW_COUNT = 200_000
_SEQUENCE_TYPES = (list, tuple, range, np.ndarray, pd.Index, pd.Series)
_MAPPING_VIEW_TYPES = (KeysView, ValuesView, ItemsView)

type Key = Counter[str]


def _to_key(value: object) -> Key:
    """Return the labels in a choice, such as a depth, a feature name or a parameter grid point."""
    try:
        return Counter(map(label, iter_scalars(to_json_value(value))))
    except ValueError:
        return Counter()


def _to_list(value: object, max_length: int = _MAX_TABLE_LENGTH) -> list[Any]:
    is_sequence = isinstance(value, _SEQUENCE_TYPES + _MAPPING_VIEW_TYPES)
    if is_sequence and getattr(value, "ndim", 1) == 1 and 2 <= len(value) <= max_length:  # type: ignore[arg-type]
        return list(value)  # type: ignore[call-overload]
    return []


def _to_scores(values: Sequence[object]) -> np.ndarray | None:
    is_numeric = (isinstance(v, int | float | np.number) and type(v) is not bool for v in values)
    return np.asarray(values, dtype=float) if values and all(is_numeric) else None


def _find_best_indices(scores: np.ndarray, sign: int) -> list[int]:
    best = np.nanmax(sign * scores)
    return np.flatnonzero(np.isclose(sign * scores, best, rtol=1e-9, atol=1e-12)).tolist()


def _is_class_vector(scores: np.ndarray) -> bool:
    """Return whether `scores` are encoded classes, such as predictions, one for each row."""
    return len(scores) >= 20 and set(scores.tolist()) <= {0, 1, 2}


@dataclass(frozen=True)
class _ScoreTable:
    """Scores that the solution observed in `source`, or in its `column` if it is a DataFrame."""

    source: Any
    scores: np.ndarray
    key_lists: list[list[Any]]
    column: Any = None


@dataclass(frozen=True)
class _RankedScores:
    """The scores of the submitted and expected names, when `keys` label the rows of `table`."""

    actual: list[float]
    reference: list[float]
    table: _ScoreTable
    keys: list[Any]

    @property
    def has_own_keys(self) -> bool:
        """Whether `keys` belong to `table`. Otherwise they may only happen to have its length."""
        return any(self.keys is keys for keys in self.table.key_lists)

    @property
    def is_tie(self) -> bool:
        return bool(np.allclose(self.actual, self.reference, rtol=1e-9, atol=1e-12))


@dataclass(frozen=True)
class _Nudge:
    """Makes `winner` the only best score of `table`, in place of `loser` and the other `tied`."""

    table: _ScoreTable
    tied: list[int]
    loser: int
    winner: int
    sign: int

    @cached_property
    def scores(self) -> np.ndarray:
        scores = self.table.scores.copy()
        step = self.sign * 1e-7 * max(abs(scores[self.winner]), 1e-3)
        scores[self.tied] -= step
        scores[self.winner] += 2 * step
        return scores

    def __call__(self, value: Any, previous_count: int) -> Any:
        source, scores = self.table.source, self.scores
        if isinstance(source, ScalarSeries):
            return scores[previous_count] if previous_count < len(scores) else value
        if hasattr(source, "cv_results_"):
            # Overriding this private method refits the tied candidate. If a scikit-learn release
            # drops it, the tie is not confirmed and the answer goes to a reviewer.
            value._select_best_index = lambda *_: self.winner
            return value
        if type(value) is not type(source) or len(value) != len(source):
            return value
        if isinstance(value, dict):
            nudged = value.copy()
            dict.update(nudged, zip(value, scores.tolist(), strict=True))
            return nudged
        if not isinstance(value, pd.Series | pd.DataFrame):
            return scores if isinstance(value, np.ndarray) else scores.tolist()
        if isinstance(value, pd.Series):
            nudged = pd.Series(scores, value.index, name=value.name)
        else:
            nudged = value.copy()
            nudged[self.table.column] = scores
        order = list(range(len(scores)))
        sort_keys = [
            column
            for _, column in pd.DataFrame(value).select_dtypes("number").items()
            if column.is_monotonic_increasing or column.is_monotonic_decreasing
        ]
        # In a sorted table, position decides between the rows that tie in the sort key.
        if sort_keys and all(np.isclose(*key.iloc[[self.loser, self.winner]]) for key in sort_keys):
            order[self.loser], order[self.winner] = self.winner, self.loser
        return nudged.iloc[order]


def _replace_last_label(old: object, new: object, value: Any, previous_count: int) -> Any:
    """Return a copy of `value` in which `new` is one more frequent, and `old` one less."""
    items = _to_list(value, _MAX_LABEL_ROW_COUNT)
    if old not in items or isinstance(value, tuple | pd.Index):
        return value
    changed = value.copy()
    index = len(items) - 1 - items[::-1].index(old)
    (changed.iloc if isinstance(changed, pd.Series) else changed)[index] = new
    return changed


class Observations:
    """Queries over the values that the solution has computed so far, latest first."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace

    @cached_property
    def _objects(self) -> list[Any]:
        values = reversed(self.trace.observations.values())
        return list({id(value): value for value in values}.values())

    def _get_sites(self, source: object) -> list[int]:
        return [site for site, value in self.trace.observations.items() if value is source]

    @cached_property
    def column_lists(self) -> list[list[str]]:
        frames = (value for value in self._objects if isinstance(value, pd.DataFrame))
        names = (getattr(value, "feature_names", None) for value in self._objects)
        lists = [list(frame.columns) for frame in frames] + list(map(_to_list, names))
        return [list(items) for items in dict.fromkeys(tuple(map(str, x)) for x in lists if x)]

    @cached_property
    def _key_lists(self) -> list[list[Any]]:
        sequences = (list(value) if type(value) is dict else value for value in self._objects)
        return [*filter(None, map(_to_list, sequences)), *self.column_lists]

    @cached_property
    def _score_tables(self) -> list[_ScoreTable]:
        tables = []
        for value in self._objects:
            columns: dict[Any, list[Any]] = {None: _to_list(value)}
            key_lists: list[list[Any]] = []
            if isinstance(value, pd.DataFrame) and len(value) <= _MAX_TABLE_LENGTH:
                columns = {name: list(column) for name, column in value.items()}
                rows = list(value.itertuples())
                key_lists = [list(value.index), *columns.values(), rows]
            elif isinstance(value, pd.Series):
                key_lists = [_to_list(value.index)]
            elif isinstance(value, dict):
                columns, key_lists = {None: _to_list(value.values())}, [list(value)]
            elif isinstance(results := getattr(value, "cv_results_", None), Mapping):
                columns = {None: list(results.get("mean_test_score", ()))}
                key_lists = [results["params"]]
            for name, column in columns.items():
                if (scores := _to_scores(column)) is not None and not np.isnan(scores).all():
                    tables.append(_ScoreTable(value, scores, key_lists, name))
        return tables

    def _iter_key_lists(self, table: _ScoreTable) -> Iterator[list[Any]]:
        candidates = table.key_lists + ([] if table.column is not None else self._key_lists)
        return (keys for keys in candidates if len(keys) == len(table.scores))

    def _find_tied_pair(
        self, table: _ScoreTable, tied: list[int], expected: Json, submitted: Json
    ) -> tuple[int, int] | None:
        expected_key, submitted_key = _to_key(expected), _to_key(submitted)
        for keys in self._iter_key_lists(table):
            tied_keys = {index: _to_key(keys[index]) for index in tied}
            losers = [index for index in tied if expected_key <= tied_keys[index]]
            winners = [i for i in tied if submitted_key <= tied_keys[i] and i not in losers]
            if losers and winners:
                return losers[0], winners[0]
        if type(expected) is int and type(submitted) is int and table.column is None:
            for first_index in (0, 1):  # an index itself, as in `np.argmax(scores) + 1`
                if {expected - first_index, submitted - first_index} <= set(tied):
                    return expected - first_index, submitted - first_index
        return None

    def _iter_mode_perturbations(self, expected: Json, submitted: Json) -> Iterator[Perturbation]:
        for value in self._objects:
            with suppress(TypeError):  # unhashable items
                counts = Counter(_to_list(value, _MAX_LABEL_ROW_COUNT))
                max_count = max(counts.values(), default=0)
                if max_count < 2 or isinstance(value, ScalarSeries):
                    continue
                modes = {label(item): item for item in counts if counts[item] == max_count}
                if {label(expected), label(submitted)} <= modes.keys():
                    old, new = modes[label(expected)], modes[label(submitted)]
                    sites = self._get_sites(value)
                    last_cell_start = max(sites) - max(sites) % SITES_PER_CELL
                    sites = [site for site in sites if site > last_cell_start]
                    yield Perturbation(frozenset(sites), partial(_replace_last_label, old, new))

    def iter_tie_perturbations(self, expected: Json, submitted: Json) -> Iterator[Perturbation]:
        """Yield the perturbations under which the solution might return `submitted`."""
        if not (_to_key(expected) and _to_key(submitted)):
            return
        for table, sign in product(self._score_tables, (1, -1)):
            if type(expected) is int and _is_class_vector(table.scores):
                continue
            tied = _find_best_indices(table.scores, sign)
            if len(tied) > 1 and (pair := self._find_tied_pair(table, tied, expected, submitted)):
                transform: Callable[[Any, int], Any] = _Nudge(table, tied, *pair, sign)
                yield Perturbation(frozenset(self._get_sites(table.source)), transform)
        if not isinstance(expected, list):
            yield from self._iter_mode_perturbations(expected, submitted)

    def _iter_ranked_scores(
        self, expected: list[Json], submitted: list[Json], ordered: bool
    ) -> Iterator[_RankedScores]:
        """Yield the scores of `submitted` and `expected` wherever `expected` ends a ranking."""
        expected_labels, submitted_labels = list(map(label, expected)), list(map(label, submitted))
        count = len(expected)
        if not (0 < count == len(submitted) == len(set(submitted_labels))):
            return
        for table in self._score_tables:
            ranking = np.sort(table.scores)
            is_argsort = np.array_equal(ranking, np.arange(len(ranking)))
            if len(ranking) < count or ranking[0] == ranking[-1] or is_argsort:
                continue
            for keys in self._iter_key_lists(table):
                scores = {label(k): s for k, s in zip(keys, table.scores) if isinstance(k, str)}  # noqa: B905
                if len(scores) < len(keys) or not {*expected_labels, *submitted_labels} <= {
                    *scores
                }:
                    continue
                reference = [scores[name] for name in expected_labels]
                actual = [scores[name] for name in submitted_labels]
                if not ordered:
                    reference, actual = sorted(reference), sorted(actual)
                ends = ranking[:count], ranking[-count:]
                if any(reference == list(end[::step]) for end in ends for step in (1, -1)):
                    yield _RankedScores(actual, reference, table, keys)

    def is_tied_ranking(self, expected: list[Json], submitted: list[Json], ordered: bool) -> bool:
        """Return whether `expected` is the top or bottom of a ranking, and `submitted` is too."""
        outcomes = [item.is_tie for item in self._iter_ranked_scores(expected, submitted, ordered)]
        return len(expected) > 1 and bool(outcomes) and all(outcomes)

    def _is_in_current_cell(self, table: _ScoreTable) -> bool:
        first_site = max(cell.index for cell in self.trace.cells) * SITES_PER_CELL
        return max(self._get_sites(table.source)) > first_site

    def is_runner_up(self, expected: list[Json], submitted: list[Json]) -> bool:
        """Return whether `submitted` scores almost as well as `expected`. Counts are exact."""
        return any(
            np.allclose(item.actual, item.reference, rtol=_RUNNER_UP_TOLERANCE, atol=0)
            and not item.is_tie
            and any(score % 1 for score in (*item.actual, *item.reference))
            and (
                item.has_own_keys
                or item.keys in self.column_lists
                or self._is_in_current_cell(item.table)
            )
            for item in self._iter_ranked_scores(expected, submitted, ordered=False)
        )

    def is_column_filter(self, names: list[Json]) -> bool:
        """Return whether the solution got `names` by filtering columns, and did not rank them."""

        def selects_names(selector: Any, columns: list[str]) -> bool:
            if isinstance(selector, list):
                is_same = all(isinstance(item, str) for item in selector) and selector == names
                return is_same and [name for name in columns if name in names] == names
            return len(selector) == len(columns) and list(compress(columns, selector)) == names

        candidates = product(self.trace.filters.values(), self.column_lists)
        return any(selects_names(*pair) for pair in candidates) and not any(
            len(set(item.reference)) > 1 and (item.has_own_keys or len(item.keys) > len(names))
            for item in self._iter_ranked_scores(names, names, ordered=True)
        )

    def find_alternatives(self, choice: str) -> set[str]:
        """Return the other choices, if the solution's code has `choice` among string literals."""
        groups = find_literal_alternatives([cell.code for cell in self.trace.cells])
        if not any(choice in group for group in groups):
            return set()
        collections = [*groups, *self.column_lists]
        return {name for names in collections if choice in names for name in names} - {choice}

    def are_alternatives(self, choices: Sequence[Json]) -> bool:
        """Return whether all `choices` are in one collection, such as a list of columns."""
        labels = set(map(label, choices))
        indexes = (value.index for value in self._objects if isinstance(value, pd.Series))
        text_indexes = [index for index in indexes if index.dtype.kind not in "iu"]
        for collection in [*self._key_lists, *text_indexes, *self._objects]:
            with suppress(TypeError):  # unhashable items
                items = set(_to_list(collection, _MAX_LABEL_ROW_COUNT))
                if len(items) <= _MAX_TABLE_LENGTH and labels <= set(map(label, items)):
                    return True
        return False

    @cached_property
    def unrounded_numbers(self) -> list[float]:
        """The numbers that the solution passed to a rounding function."""
        numbers = []
        for value in self.trace.unrounded_values:
            if np.size(value) <= _MAX_TABLE_LENGTH:
                with suppress(ValueError):
                    numbers += [x for x in iter_scalars(to_json_value(value)) if type(x) is float]
        return numbers
