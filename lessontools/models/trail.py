"""Trace each input of a tree back to the user's table, and give the tree that table's columns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lessontools.core.messages import listed
from lessontools.core.table import UNSEEN, Array, Column
from lessontools.core.tree import Tree
from lessontools.data.inputs import as_frame, dense, encode, is_sparse
from lessontools.models.cuts import last_within
from lessontools.models.origins import Origin, Source, Transform, made_by
from lessontools.models.steps.following import UnknownWidth, follow, output_names, transformed
from lessontools.models.translating import Translation


@dataclass(frozen=True, eq=False)
class Trail:
    """The way from the user's `columns`, through `steps`, to a tree's inputs."""

    columns: tuple[Column, ...]
    is_named: bool  # whether the model was fitted with those names
    steps: Sequence[Any]

    def inputs(self, X: Any) -> Any:
        """X as the tree's own model takes it."""
        return dense(self.sent(X))

    def sent(self, X: Any) -> Any:
        """The same, but left sparse if it is."""
        return transformed(self.steps, self._as_fitted(X))

    def translation(self, tree: Tree, X: Any) -> Translation:
        """With X, every input that is asked about is checked against what the steps really give."""
        origins = self._origins(tree.columns)
        found = self._translation(tree, origins, X)
        if X is None:
            return found
        ours = encode(found.prepare(X), found.columns, exact=tree.routing.exact_spelling)
        theirs = tree.encode(X)
        wrong = [
            at
            for at in np.unique(tree.feature[~tree.is_leaf]).tolist()
            if not _agree(found.inputs(at, ours[found.features[at]]), theirs[at])
        ]
        return self._translation(tree, origins, X, wrong) if wrong else found

    def encoded_columns(self) -> list[int]:
        """The positions of the user's columns that an encoder takes as categories."""
        try:
            sources = [each.source for each in self._followed() if each.is_encoded]
        except UnknownWidth:
            return []
        return sorted({each.position for each in sources if not each.step})

    def source_names(self, n_inputs: int, names: Sequence[str]) -> list[str]:
        """What each of a model's inputs is made from, if `columns` go by these `names`."""
        inputs = [Column(f"x{at}") for at in range(n_inputs)]
        sources = [each.source for each in self._origins(inputs)]
        distinct = list(dict.fromkeys(sources))
        made = dict(zip(distinct, self._names(distinct), strict=True))
        return [made[each] if each.step else names[each.position] for each in sources]

    def _followed(self) -> list[Origin]:
        own = [Origin(Source(column.name, at)) for at, column in enumerate(self.columns)]
        return follow(self.steps, own, self._as_fitted)[0]

    def _origins(self, inputs: Sequence[Column]) -> list[Origin]:
        try:
            found = self._followed()
        except UnknownWidth as error:
            return self._as_given(inputs, str(error), [])
        return found if len(found) == len(inputs) else self._as_given(inputs, "Pipeline", [])

    def _as_given(self, inputs: Sequence[Column], step: str, origins: list[Origin]) -> list[Origin]:
        """The inputs themselves, for want of a way back."""
        names = [each.source.name for each in origins] or [each.name for each in inputs]
        if not origins or any(each.categories for each in origins):
            names = _names_after(self.steps, self.columns) or [each.name for each in inputs]
        return made_by(step, names, self.inputs)

    def _translation(
        self, tree: Tree, origins: list[Origin], X: Any, wrong: Sequence[int] = ()
    ) -> Translation:
        coded = [_in_codes(tree, at, each) for at, each in enumerate(origins)]
        as_text = {each.source for each in coded if each and each.categories is not None}
        for at, each in enumerate(coded):
            is_number = each and each.categories is None and not each.only_marks_gaps
            if at in wrong or (each and is_number and each.source in as_text):
                coded[at] = None
        if any(column.gap_value is not None for column in tree.columns):
            coded = _agreeing_on_gaps(coded, tree.columns)
        given = [] if all(coded) else self._as_given(tree.columns, "Pipeline", origins)
        final = [
            each or _in_codes(tree, at, given[at]) or given[at] for at, each in enumerate(coded)
        ]

        inputs: dict[Source, list[int]] = {}
        for at in sorted(range(len(final)), key=lambda at: _order(final[at].source)):
            inputs.setdefault(final[at].source, []).append(at)
        sources, names = list(inputs), self._names(list(inputs))
        frame = None if X is None or not self.columns or is_sparse(X) else self._named(X)
        columns = []
        for source, name in zip(sources, names, strict=True):
            own = [(final[at], tree.columns[at]) for at in inputs[source]]
            start = Column(name) if source.step else self.columns[source.position]
            start = replace(start, time=start.time or source.time)
            start = replace(start, gap_value=_gap_value(*own[0]))
            seen = None if frame is None or source.step else frame.get(name)
            columns.append(replace(_column(start, own, seen), made_by=source.step))
        number = {source: at for at, source in enumerate(sources)}
        prepare = partial(self._table, sources, names)
        notes = _notes(sources, names, [number[final[at].source] for at in tree.feature if at >= 0])
        features = [number[each.source] for each in final]
        with_gaps = {number[each.source] for each in final if each.expects_gaps}
        if frame is not None:
            with_gaps = {
                at for at, name in enumerate(names) if name in frame and frame[name].hasnans
            }
        return Translation(tree, final, features, tuple(columns), prepare, notes, with_gaps)

    def _names(self, sources: list[Source]) -> list[str]:
        """A made column must not pass for one of the user's, or for another made one."""
        own = {column.name for column in self.columns}
        names = [
            f"{each.name} (after {each.step})" if each.step and each.name in own else each.name
            for each in sources
        ]
        so_far: Counter[str] = Counter()
        for at, name in enumerate(names):
            so_far[name] += 1
            names[at] += f" ({so_far[name]})" * (so_far[name] > 1)
        return names

    def _table(self, sources: list[Source], names: list[str], X: Any) -> pd.DataFrame:
        """The sources' values: columns of X, and those that steps make of it."""
        made: dict[Transform, pd.DataFrame] = {}
        own = None if all(each.step for each in sources) else self._named(dense(X))
        found = {}
        for source, name in zip(sources, names, strict=True):
            if source.rows is not None:
                if source.rows not in made:
                    made[source.rows] = pd.DataFrame(dense(source.rows(X)))
                found[name] = made[source.rows].iloc[:, source.position].array
            elif own is not None and name in own:  # `encode` reports any that is not
                found[name] = own[name].array
        return pd.DataFrame(found, copy=False)

    def _named(self, X: Any) -> pd.DataFrame:
        frame, names = as_frame(X), [column.name for column in self.columns]
        if set(names) <= set(frame.columns) or frame.shape[1] != len(names):
            return frame
        by_position = frame.columns[0] == "x0" or not self.is_named
        return frame.set_axis(names, axis=1) if by_position else frame

    def _as_fitted(self, X: Any) -> Any:
        """X in the form that the first step was fitted on."""
        if not self.columns or is_sparse(X):
            return X
        frame, names = self._named(X), [column.name for column in self.columns]
        if absent := [name for name in names if name not in frame]:
            raise ValueError(
                f"X has no column {absent[0]!r}. Pass the {len(names)} columns that the model "
                "was fitted on."
            )
        return frame[names] if self.is_named else frame[names].to_numpy()


def _order(source: Source) -> tuple[bool, int]:
    """The user's columns come first, as they stand in the table."""
    return bool(source.step), 0 if source.step else source.position


def _in_codes(tree: Tree, at: int, origin: Origin) -> Origin | None:
    """The origin, giving the tree's own codes if the tree takes this input as categories.

    None if the tree's questions about this input cannot be put about the origin's source.
    """
    categories = tree.columns[at].categories
    sets_gaps_aside = tree.questions.surrogates or tree.questions.shares_gaps
    if sets_gaps_aside and origin.is_encoded and np.isnan(origin(np.array([UNSEEN])))[0]:
        return None  # only a gap, and no category, can ask the surrogates or be shared
    if (gap_value := _gap_value(origin, tree.columns[at])) is not None:
        # A question has one side for gaps, and cannot send a filled one by another.
        filled, as_gap = origin(np.array([np.nan, gap_value]))
        return origin if np.isnan(filled) or filled == as_gap else None
    if categories is None:
        return origin
    codes = np.append(np.arange(len(categories)), [np.nan, UNSEEN])
    found = origin.encoded(categories, lambda: codes)
    if found and found.is_encoded and (tree.questions.n_branches[tree.feature == at] > 2).any():
        # A branch for each code is a branch for each category only if the two go together.
        own = found(np.append(np.arange(len(found.categories or ())), float(UNSEEN)))
        stops_unknown = found.refuses_unknown or own[-1] == UNSEEN
        is_same = np.array_equal(own[:-1], codes[:-2]) and stops_unknown
        return replace(found, stand_in=None, is_closed=True) if is_same else None
    return found


def _gap_value(origin: Origin, column: Column) -> float | None:
    """The user's number that becomes the one which the model takes for a gap.

    None if it has many digits, as a mean has: no row will hold it to the last bit.
    """
    if column.gap_value is None or origin.categories is not None or origin.only_marks_gaps:
        return None
    if origin.recode is None:
        return column.gap_value
    found = last_within(origin, np.array([column.gap_value])).round(9) + 0.0
    return float(found[0]) if origin(found)[0] == column.gap_value else None


def _agreeing_on_gaps(
    origins: list[Origin | None], columns: Sequence[Column]
) -> list[Origin | None]:
    """A column has one number that is a gap. An input that needs another is not traced back."""
    first: dict[Source, float | None] = {}
    found = []
    for origin, column in zip(origins, columns, strict=True):
        value = _gap_value(origin, column) if origin else None
        found.append(origin if origin and first.setdefault(origin.source, value) == value else None)
    return found


def _column(start: Column, inputs: list[tuple[Origin, Column]], seen: pd.Series | None) -> Column:
    """A source's column, given the inputs that come from it and, perhaps, its values in X."""
    origins = [origin for origin, _ in inputs if origin.categories is not None]
    if not any(origin.is_encoded for origin in origins):
        # A tree of ours may have been given the column as it is, and then knows what it holds.
        known = [
            column for origin, column in inputs if origin.categories is not None or column.time
        ]
        return replace(known[0], name=start.name) if known else start
    categories = dict.fromkeys(each for origin in origins for each in origin.categories or ())
    found = [] if seen is None else seen.dropna().unique().tolist()
    for name in {origin.stand_in for origin in origins} - {None}:
        # An imputer's word for a gap is no category of the user's, unless X has it too.
        if name not in found if seen is not None else "missing" in str(name).lower():
            categories.pop(name, None)
    if not any(origin.refuses_unknown or origin.is_closed for origin in origins):
        categories |= dict.fromkeys(
            sorted((each for each in found if each not in categories), key=str)
        )
    return Column(start.name, tuple(categories))


def _notes(sources: list[Source], names: list[str], asked: list[int]) -> tuple[str, ...]:
    made: dict[str, list[str]] = {}
    for at in sorted(set(asked)):
        if sources[at].step:
            made.setdefault(sources[at].step, []).append(names[at])
    return tuple(
        f"The {step}{' step' * (step != 'Pipeline')} cannot be undone, so {listed(these, 3)} "
        + ("is its output, not a column" if len(these) == 1 else "are its outputs, not columns")
        + " of your table."
        for step, these in made.items()
    )


def _names_after(steps: Sequence[Any], columns: Sequence[Column]) -> list[str]:
    names = [column.name for column in columns]
    try:
        for step in steps:
            names = output_names(step, names)
    except UnknownWidth:
        return []
    return names


def _agree(ours: Array, theirs: Array) -> bool:
    size = np.nanmax(np.abs(theirs), initial=0)  # steps work in 32 bits if X is in 32 bits
    return bool(np.allclose(ours, theirs, rtol=1e-4, atol=1e-5 * size, equal_nan=True))
