"""Read a whole model as a sum of trees, with the user's column behind each of their inputs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lessontools.core.messages import counted
from lessontools.core.table import Array
from lessontools.models.adapter_types import Total
from lessontools.models.output_steps import OutputSteps
from lessontools.models.reading import Opened
from lessontools.models.tree_groups import TreeGroup, iterate_groups
from lessontools.models.wrappers import CALIBRATION, TARGET_TRANSFORM


@dataclass(frozen=True, eq=False)
class Decomposition:
    """A model as a sum of trees on some rows, then the steps from that sum to its prediction."""

    total: Total
    feature_names: list[str]  # of the columns that the model was fitted on
    groups: Iterator[TreeGroup]
    output_steps: OutputSteps
    predict: Callable[[str], Array]  # calls a method of the whole model, by name, on the rows

    def predict_inner(self) -> Array:
        """Return a regressor's predictions on the scale of `total`."""
        return np.asarray(self.output_steps.transform_target(self.predict("predict")))


def decompose_model(model: Any, X: Any) -> Decomposition:
    opened = Opened(model, X)
    members = opened.folds or [opened]
    totals = [member.read_total() for member in members]
    names = [column.name for column in opened.columns]
    if names and not hasattr(X, "columns") and np.shape(X)[1:] != (len(names),):
        fitted_on = counted(len(names), "column")
        raise ValueError(f"The model was fitted on {fitted_on}, but X has the shape {np.shape(X)}.")
    total, steps = _average_totals(totals) if opened.folds else totals[0], opened.output_steps
    if steps.select(CALIBRATION):
        total = replace(total, unit=f"{'mean ' * bool(opened.folds)}uncalibrated {total.unit}")
    elif steps.select(TARGET_TRANSFORM):
        total = replace(total, unit=total.unit.replace("prediction", steps.target_scale))

    def predict(method: str) -> Array:
        return np.asarray(getattr(model, method)(opened.align_rows(X)))

    return Decomposition(total, names, _iterate_scaled_groups(members, totals, X), steps, predict)


def _average_totals(totals: list[Total]) -> Total:
    """Return the mean of the folds' totals, without parts: each fold has its own steps."""
    first = totals[0]
    if any(list(total.classes) != list(first.classes) for total in totals):
        raise ValueError(
            "The folds of this CalibratedClassifierCV were fitted on different classes. Pass "
            "calibrated_classifiers_[0].estimator, or fit it with ensemble=False."
        )
    scores = [total.scores for total in totals if total.scores is not None]
    start = np.mean([total.start for total in totals], axis=0)
    return replace(first, parts=(), start=start, scores=np.concatenate(scores) if scores else None)


def _iterate_scaled_groups(
    members: list[Opened], totals: list[Total], X: Any
) -> Iterator[TreeGroup]:
    """Yield the trees of all `members`, numbered consecutively and scaled to give their mean."""
    offset = 0
    for member, total in zip(members, totals, strict=True):
        for group in iterate_groups(total, member.first, member.steps, member.columns, X):
            if len(members) > 1:
                trees = replace(group.trees, value=group.trees.value / len(members))
                group = replace(group, trees=trees, numbers=group.numbers + offset)
            yield group
        offset += member.count or 1
