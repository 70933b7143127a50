"""Get the one tree, over the user's own columns, from any fitted model that holds one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from lessontools.core.conventions import Meaning
from lessontools.core.table import Column
from lessontools.core.tree import Tree
from lessontools.data.inputs import as_frame, is_sparse, read_target
from lessontools.models import scikit_learn
from lessontools.models.adapter_types import Total
from lessontools.models.adapters import adapter_for
from lessontools.models.boosters import Booster
from lessontools.models.fitted_on import (
    model_inputs,
    trail_through,
    users_columns,
    with_columns,
    without_names,
)
from lessontools.models.neighbours import with_digits_for, with_gaps_of, with_neighbours
from lessontools.models.output_steps import OutputSteps
from lessontools.models.scikit_learn import looks_like_member
from lessontools.models.translating import Translation
from lessontools.models.tree_groups import build_tree_total, only_tree
from lessontools.models.verification import sample_rows, verify_model
from lessontools.models.wrappers import (
    final_step,
    get_fold_models,
    is_fitted_wrapper,
    is_one_tree,
    not_fitted,
    unwrapped,
)

if TYPE_CHECKING:
    from lessontools.models.trail import Trail

_BARE_MEMBER = (
    "This looks like one tree of an ensemble, which keeps the names of the classes to itself. "
    "Pass the ensemble instead, as in lt.rules(forest, X, tree=0)."
)


def as_tree(model: Any, X: Any = None, number: int | None = None) -> Tree:
    """The model's tree, or tree `number` of an ensemble. It keeps the model's node ids.

    Its questions are about the columns that the user passed, in their units and categories,
    whatever steps lie between. X gives names to a model that was fitted without them. Other
    libraries do not record where they met gaps, or which values lay beside a threshold: the
    training rows `X` fill that in, which makes for shorter thresholds in print.

    >>> import lessontools as lt
    >>> from sklearn.pipeline import make_pipeline
    >>> from sklearn.preprocessing import StandardScaler
    >>> model = make_pipeline(StandardScaler(), lt.CARTRegressor()).fit(*lt.load("flats"))
    >>> round(as_tree(model).question(0).threshold, 9)
    67.5
    """
    return read(model, X, number).tree


def shown_tree(model: Any, X: Any = None, number: int | None = None, y: Any = None) -> Tree:
    """`as_tree`, for a reader. A tree that was taken out of a forest knows its classes only by
    position: they are named from y if that can be done, and otherwise shown as positions.
    """
    if not (is_one_tree(model) and looks_like_member(model)):
        return as_tree(model, X, number)
    if X is not None and np.shape(X)[1:] != (model.n_features_in_,):
        raise ValueError(f"This tree has {model.n_features_in_} columns, unlike X. {_BARE_MEMBER}")
    return _name_classes(model, as_tree(model, X, number), y)


def _name_classes(model: Any, tree: Tree, y: Any = None) -> Tree:
    """Name the classes of a tree taken out of an ensemble. Any other tree is unchanged."""
    if tree.classes is None or not (is_one_tree(model) and looks_like_member(model)):
        return tree
    if y is not None:
        classes = np.asarray(read_target(y, numeric=False).classes)
        if set(classes.tolist()) <= set(tree.classes.tolist()):
            return tree
        if len(classes) == len(tree.classes):
            return replace(tree, classes=classes)
    classes = np.array([f"classes_[{at}]" for at in range(len(tree.classes))], dtype=object)
    return replace(tree, classes=classes, meaning=Meaning(notes=(_BARE_MEMBER,)))


@dataclass(frozen=True, eq=False)
class Reading:
    """`inner` asks about its own model's inputs, which its `prepare` makes from X."""

    inner: Tree
    trail: "Trail | None" = None  # None if there are no steps in front of the model
    X: Any = None

    @cached_property
    def translation(self) -> Translation | None:
        return None if self.trail is None else self.trail.translation(self.inner, self.X)

    @cached_property
    def tree(self) -> Tree:
        tree, X = self.inner, self.X
        if self.translation is None and (X is None or not tree.routing.states_thresholds):
            return tree
        if self.translation is not None:
            tree = self.translation.translated_tree()
        if X is None:
            return tree
        values = tree.encode(X)
        tree = tree if self.translation is None else with_gaps_of(tree, values)
        return with_digits_for(tree, values) if tree.routing.states_thresholds else tree


def read(model: Any, X: Any = None, number: int | None = None) -> Reading:
    """`as_tree`, with its working."""
    return Reading(model) if isinstance(model, Tree) else Opened(model, X).read(number)


class Opened:
    """A fitted model, taken apart once however many of its trees are read.

    Every view reads another library's model through this class, which verifies what it returns.
    `outer_steps` are those in front of the wrapper that `model` was taken from.
    """

    def __init__(self, model: Any, X: Any = None, outer_steps: Sequence[Any] = ()) -> None:
        inner_steps, self.final = unwrapped(model)
        self.X, self.steps = X, [*outer_steps, *inner_steps]
        self.first = [*self.steps, self.final][0]
        self.output_steps = OutputSteps.from_model(model)
        for wrapper in self.output_steps.wrappers:
            if not is_fitted_wrapper(wrapper):
                raise not_fitted(wrapper)
        self.adapter = adapter_for(self.final, lambda: model_inputs(self.steps, X))
        self.count = self.adapter.tree_count(self.final) if self.adapter else None
        self.folds = [Opened(fold, X, self.steps) for fold in get_fold_models(self.final)]
        if self.folds:
            self.count = sum(fold.count or 1 for fold in self.folds)
        self._is_verified = False

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """The user's own, which the model or its first step was fitted on."""
        if self.folds:
            return self.folds[0].columns
        if isinstance(self.first, Tree):
            return self.first.columns
        return users_columns(self.first, self.X, self.adapter)

    def read(self, number: int | None = None) -> Reading:
        if self.folds:
            return self._read_from_fold(number)
        steps, X = list(self.steps), self.X
        if self.adapter and self.count is not None:
            number = _checked(number, self.count, self.final)
            member = self.adapter.member(self.final, number)
            later, final = unwrapped(member.model)
            if member.features is not None:
                from lessontools.models.steps.following import Pick

                steps.append(Pick(member.features.tolist()))
            tree, steps = member.finish(only_tree(final, is_member=True)), steps + later
            tree = self.output_steps.annotate(tree)
        else:
            tree = self.output_steps.apply_to(only_tree(self.final))
            if number not in (None, 0):
                raise ValueError(
                    f"A {type(self.final).__name__} is one tree, so it has no tree {number!r}. "
                    "Leave out tree=."
                )

        trail = trail_through(self.columns, self.first, steps) if steps else None
        if trail is not None:
            tree = replace(tree, prepare=lambda X: without_names(trail.inputs(X)))
        else:
            tree = with_columns(tree, self.columns)
            X = None if is_sparse(X) else X  # it may be too large to make dense
        if X is not None and (tree.routing.in_32_bits or tree.routing.states_thresholds):
            tree = with_neighbours(tree, tree.encode(X))
        self.verify(number)
        return Reading(tree, trail, X)

    def read_total(self) -> Total:
        """Return the inner model as a sum of trees."""
        self.verify()
        return self._build_total()

    def verify(self, number: int | None = None) -> None:
        """Raise ModelMismatchError unless the trees, as read, give the library's raw prediction.

        With `number`, a scikit-learn ensemble is verified on that tree alone, so that showing one
        tree does not cost as much as reading them all.
        """
        model, adapter = self.final, self.adapter
        is_own_tree = isinstance(getattr(model, "tree_", None), Tree)
        if self._is_verified or adapter is None or is_own_tree:
            return
        get_total: Callable[[], Total] = self._build_total
        if self.count is not None and adapter is scikit_learn:
            if unwrapped(member := adapter.member(model, number or 0).model)[0] and self.X is None:
                # Probe rows cannot be sent back through a bagged Pipeline's steps.
                Opened(final_step(member)).verify()
                return
            if number is not None:
                model = scikit_learn.isolate_tree(model, number)
                get_total = partial(scikit_learn.total, model, stacked=False)
        verify_model(model, adapter, get_total, None if self.X is None else self._sample_inputs)
        self._is_verified = model is self.final

    def align_rows(self, X: Any) -> Any:
        """Return X with the column order and category dtypes that the library's `predict` needs."""
        if self.folds:
            return self.folds[0].align_rows(X)
        is_numeric_array = isinstance(X, np.ndarray) and X.dtype != object
        if is_sparse(X) or is_numeric_array or not self.columns:
            return X
        frame, names = as_frame(X).infer_objects(), [column.name for column in self.columns]
        frame = frame[names] if set(names) <= set(frame) else frame
        if isinstance(self.adapter, Booster) and not self.steps:
            for index, column in enumerate(self.adapter.columns):
                if column.categories is not None and index not in self.adapter.codes:
                    series = frame.iloc[:, index]
                    if series.dropna().isin(column.categories).all():
                        frame.isetitem(index, series.astype("category").array)
        labels = getattr(self.first, "feature_names_in_", range(frame.shape[1]))
        return frame.set_axis(labels, axis=1)

    def _sample_inputs(self) -> Any:
        width = max(len(self.columns), getattr(self.final, "n_features_in_", 0))
        rows = sample_rows(self.X, width)
        return model_inputs(self.steps, rows) if self.steps else self.align_rows(rows)

    def _build_total(self) -> Total:
        if self.adapter and self.count is not None:
            return self.adapter.total(self.final)
        tree = only_tree(self.final)
        return build_tree_total(tree if self.steps else _name_classes(self.final, tree))

    def _read_from_fold(self, number: int | None) -> Reading:
        """Trees are numbered through the folds' models, in order."""
        counts = [fold.count or 1 for fold in self.folds]
        number = _checked(number, sum(counts), self.final)
        index = int(np.searchsorted(np.cumsum(counts), number, side="right"))
        self.folds[index].X = self.X
        reading = self.folds[index].read(number - sum(counts[:index]))
        note = (
            f"This is tree {number} of {sum(counts)}, from fold {index + 1} of {len(counts)}. "
            "Each fold has its own model, and their calibrated probabilities are averaged."
        )
        meaning = replace(reading.inner.meaning, notes=(note, *reading.inner.meaning.notes))
        tree = self.output_steps.annotate(replace(reading.inner, meaning=meaning))
        return replace(reading, inner=tree)


def _checked(number: Any, count: int, model: Any) -> int:
    holds = f"This {type(model).__name__} holds trees 0 to {count - 1}."
    if number is None:
        advice = " With ensemble=False it has one model." * bool(get_fold_models(model))
        raise TypeError(
            f"{holds}{advice} Show one with lt.rules(model, X, tree=0) or "
            "lt.draw(model, X, tree=0)."
        )
    if (
        not isinstance(number, Integral)
        or isinstance(number, bool)
        or not -count <= int(number) < count
    ):
        raise ValueError(f"{holds} Pass one of those, such as tree=0, not {number!r}.")
    return int(number) % count
