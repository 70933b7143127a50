"""Follow the user's columns through the steps of a Pipeline."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, singledispatch
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csr_matrix
from sklearn.utils import _safe_indexing

from lessontools.models.origins import Origin, Transform, made_by
from lessontools.models.wrappers import inside

Origins = list[Origin]


@dataclass(frozen=True)
class Pick:
    """The step by which bagging, or a ColumnTransformer, hands over some of the columns."""

    features: Sequence[int]
    keeps_names: bool = False
    as_vector: bool = False

    def transform(self, X: Any) -> Any:
        if not (sparse.issparse(X) or (self.keeps_names and hasattr(X, "iloc"))):
            X = np.asarray(X, dtype=object if isinstance(X, list) else None)
        return _safe_indexing(X, self.features[0] if self.as_vector else self.features, axis=1)


def follow(steps: Sequence[Any], origins: Origins, rows: Transform) -> tuple[Origins, Transform]:
    """The origins of the columns that leave the last step, and how to compute those columns."""
    for step in _active(steps):
        found, later = through(step, origins, rows), partial(after, step, rows)
        if found is None:
            names = output_names(step, [each.source.name for each in origins])
            found = made_by(type(step).__name__, names, later)
        origins, rows = found, later
    return origins, rows


def transformed(steps: Sequence[Any], X: Any) -> Any:
    for step in _active(steps):
        X = step.transform(X)
    return X


def empty_output(steps: Sequence[Any]) -> Any:
    """A sparse matrix with no rows if these steps make a sparse one, and otherwise None."""
    for step in reversed(_active(steps)):
        if hasattr(step, "steps"):
            return empty_output([each for _, each in step.steps])
        if hasattr(step, "components_"):
            break
        flags = (getattr(step, name, None) for name in ("sparse_output_", "sparse_output"))
        if any(flags) or hasattr(step, "build_analyzer"):
            return csr_matrix((0, 0))
    return None


def _active(steps: Sequence[Any]) -> list[Any]:
    """Not "passthrough", and not a sampler, which acts only in training."""
    return [inside(step) for step in steps if hasattr(step, "transform")]


def after(step: Any, rows: Transform, X: Any) -> Any:
    """X after the steps that `rows` stands for, and then this one."""
    return step.transform(rows(X))


class UnknownWidth(Exception):
    """A step does not say how many columns it makes, so later ones cannot be told apart."""


def output_names(step: Any, given: list[str]) -> list[str]:
    if isinstance(step, Pick):
        return [given[at] for at in step.features]
    for names in (given or None, None):  # a step that knows its inputs' names accepts no others
        try:
            return [str(name) for name in step.get_feature_names_out(names)]
        except (AttributeError, TypeError, ValueError):
            continue
    raise UnknownWidth(type(step).__name__)


@singledispatch
def through(step: Any, origins: Origins, rows: Transform) -> Origins | None:
    """The origins of a step's outputs, given those of its inputs. None if it cannot be undone."""
    return None
