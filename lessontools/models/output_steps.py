"""What a threshold, a calibration or a target transform does to the inner model's output."""

from copy import copy
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from lessontools.core.table import Array
from lessontools.core.tree import Tree
from lessontools.models.wrappers import (
    CALIBRATION,
    TARGET_TRANSFORM,
    THRESHOLD,
    get_layers,
    get_wrapper_kind,
    replace_fitted_model,
)


@dataclass(frozen=True)
class OutputSteps:
    """The wrappers that change a model's output, outermost first. False if there are none."""

    wrappers: tuple[Any, ...] = ()

    @classmethod
    def from_model(cls, model: Any) -> Self:
        return cls(tuple(layer for layer in get_layers(model) if get_wrapper_kind(layer)))

    def __bool__(self) -> bool:
        return bool(self.wrappers)

    def select(self, kind: str) -> list[Any]:
        return [wrapper for wrapper in self.wrappers if get_wrapper_kind(wrapper) == kind]

    @property
    def depends_on_fit(self) -> bool:
        """Whether a step is learned from the inner model's predictions."""
        return any(hasattr(wrapper, "cv") for wrapper in self.wrappers)

    @property
    def target_scale(self) -> str:
        """The name of the target that the inner model was fitted to, such as 'log(y)'."""
        name = "y"
        for wrapper in self.select(TARGET_TRANSFORM):
            function_name = getattr(wrapper.func, "__name__", "")
            name = f"{function_name}({name})" if function_name.isidentifier() else "transformed y"
        return name

    def transform_target(self, y: Any) -> Any:
        """Return `y` on the inner model's scale."""
        for wrapper in self.select(TARGET_TRANSFORM):
            column = np.asarray(y, dtype=float).reshape(-1, 1)
            y = pd.Series(np.ravel(wrapper.transformer_.transform(column)), name=self.target_scale)
        return y

    def get_threshold(self) -> tuple[float, Any]:
        """Return the outermost decision threshold, and the class predicted at or above it."""
        wrapper = self.select(THRESHOLD)[0]
        if hasattr(wrapper, "best_threshold_"):
            threshold, label = wrapper.best_threshold_, wrapper._curve_scorer._get_pos_label()
        else:
            threshold, label = wrapper.threshold, wrapper.pos_label
        if threshold == "auto":
            threshold = 0 if self.thresholds_margin else 0.5
        return float(threshold), wrapper.classes_[1] if label is None else label

    @property
    def thresholds_margin(self) -> bool:
        """Whether the threshold applies to `decision_function` rather than to a probability."""
        return any(w.response_method == "decision_function" for w in self.select(THRESHOLD))

    def describe(self) -> str:
        """Return a sentence for each step, in the order in which they apply."""
        sentences = []
        for wrapper in reversed(self.wrappers):
            name, kind = type(wrapper).__name__, get_wrapper_kind(wrapper)
            if kind == THRESHOLD:
                threshold, label = OutputSteps((wrapper,)).get_threshold()
                score = "decision_function" if self.thresholds_margin else "probability"
                action = (
                    f"predicts {label} where the model's {score} of it is at least {threshold:.6g}"
                )
            elif kind == CALIBRATION:
                action = f"applies {wrapper.method} calibration to the model's output"
            else:
                action = (
                    f"fits the model to {self.target_scale}, so node values and impurities are on "
                    "that scale. It predicts the inverse transform of the model's output"
                )
            sentences.append(f"{name} {action}.")
        return " ".join(sentences)

    def build_predictor(self, classes: Array | None) -> Any:
        """Return copies of the wrappers that take the inner model's output in place of X."""
        # Imported late, because a model without wrappers may not need scikit-learn.
        from lessontools.models.passthrough import PassthroughClassifier, PassthroughRegressor

        predictor = PassthroughRegressor() if classes is None else PassthroughClassifier(classes)
        for wrapper in reversed(self.wrappers):
            predictor = replace_fitted_model(copy(wrapper), predictor)
        return predictor

    def apply_to(self, tree: Tree) -> Tree:
        """Return `tree` predicting as the wrappers do. It must be the whole inner model."""
        if not self:
            return tree
        arrays = {field.name: getattr(tree, field.name) for field in fields(Tree)}
        return self.annotate(WrappedTree(**arrays, output_steps=self))

    def annotate(self, tree: Tree) -> Tree:
        """Return `tree` with a note that describes the steps."""
        if not self:
            return tree
        if self.select(TARGET_TRANSFORM) and tree.meaning.rate is None:
            tree = replace(tree, target=self.target_scale)  # the scale of the node values
        notes = (*tree.meaning.notes, self.describe())
        return replace(tree, meaning=replace(tree.meaning, notes=notes))


@dataclass(frozen=True, eq=False, repr=False)
class WrappedTree(Tree):
    """A tree whose `value` is the inner model's, and whose predictions are the wrappers'."""

    output_steps: OutputSteps = OutputSteps()

    @cached_property
    def predictor(self) -> Any:
        return self.output_steps.build_predictor(self.classes)

    def decide(self, value: Array) -> Array:
        return np.ravel(self.predictor.predict(value)) if len(value) else super().decide(value)
