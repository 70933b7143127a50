"""Exercises whose answer is a fitted model, judged by what it predicts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lessontools.course.marking.functions import quietly, stopped
from lessontools.course.marking.reading import is_blank
from lessontools.course.marking.verdict import RIGHT, Verdict, report_unparsed, slipped, wrong
from lessontools.course.mistakes import Mistake
from lessontools.models.reading import as_tree
from lessontools.models.wrappers import is_one_tree


def _other_rows(*models: Any) -> list[int]:
    """How many rows each was fitted on, if they are all trees and the numbers differ."""
    counts = [int(as_tree(model).n_rows[0]) for model in models if is_one_tree(model)]
    return counts if len(set(counts)) > 1 else []


@dataclass(frozen=True)
class Model:
    """A fitted model of any library, which must predict the rows `X` as the model `key` does.

    `agreement` is the share of rows on which they must agree: lower it where ties allow several
    trees, or set it to 0 to rely on `needs`, which maps what to say to a test that must hold of
    the model. A mistake's value is a fitted model.

    >>> import lessontools as lt
    >>> X, y = lt.load("churn")
    >>> Model(lt.CARTClassifier(max_depth=1).fit(X, y), X).judge(lt.CARTClassifier().fit(X, y))
    ✗ Not yet. Your model predicts 2 of the 12 rows differently from the one asked for.
    """

    key: Any
    X: Any
    hint: str = ""
    mistakes: Sequence[Mistake] = ()
    needs: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)
    agreement: float = 1.0

    def _differences(self, predicted: Any, model: Any) -> int:
        wanted = np.asarray(model.predict(self.X))
        if wanted.dtype.kind == "f" and predicted.dtype.kind in "fiu":
            return int((~np.isclose(predicted, wanted)).sum())
        return int((predicted.astype(object) != wanted.astype(object)).sum())

    def judge(self, answer: Any) -> Verdict:
        if isinstance(answer, type) or not hasattr(answer, "predict"):
            return report_unparsed("Pass the fitted model itself: what `.fit(X, y)` returns.")
        try:
            predicted = quietly(answer.predict, self.X)
            if is_blank(predicted):
                return Verdict("blank", "Your model's `predict` returns nothing so far.")
            unmet = [say for say, holds in self.needs.items() if not holds(answer)]
        except Exception as error:  # whatever a student's code raises is feedback
            if type(error).__name__ == "NotFittedError":
                return wrong("Your model is not fitted. Call `.fit(X, y)` on it first.")
            return wrong("Your model", stopped(error), self.hint)
        predicted, rows = np.asarray(predicted), len(self.X)
        if predicted.shape != (rows,):
            return wrong(f"`predict` must give one value for each row. Here there are {rows} rows.")
        differences = self._differences(predicted, self.key)
        for mistake in self.mistakes if differences else ():
            if not (
                self._differences(predicted, mistake.value) or _other_rows(answer, mistake.value)
            ):
                return slipped(mistake)
        if unmet:
            return wrong(unmet[0])
        if differences <= (1 - self.agreement) * rows + 1e-9:
            return RIGHT
        if counts := _other_rows(answer, self.key):
            return wrong("Your tree was fitted on {:,} rows, not {:,}.".format(*counts), self.hint)
        found = f"Your model predicts {differences} of the {rows} rows differently"
        return wrong(found, "from the one asked for.", self.hint)
