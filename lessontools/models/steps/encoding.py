"""Steps that turn gaps and categories into numbers: imputers and encoders."""

import warnings
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import impute
from sklearn import preprocessing as pre

from lessontools.core.table import Array
from lessontools.models.origins import Transform
from lessontools.models.steps.following import Origins, through


@through.register
def _imputer(step: impute.SimpleImputer, origins: Origins, rows: Transform) -> Origins | None:
    if not pd.isna(step.missing_values):
        return None
    pairs = zip(origins, step.statistics_.tolist(), strict=True)
    is_constant = step.strategy == "constant"
    found = [each.filled(value, is_constant) for each, value in pairs if not pd.isna(value)]
    marked = step.indicator_.features_ if step.add_indicator else []
    return found + [origins[at].marking_gaps() for at in marked]


@through.register
def _indicator(step: impute.MissingIndicator, origins: Origins, rows: Transform) -> Origins | None:
    if not pd.isna(step.missing_values):
        return None
    return [origins[at].marking_gaps() for at in step.features_]


@through.register(pre.OneHotEncoder)
@through.register(pre.OrdinalEncoder)
@through.register(pre.TargetEncoder)
def _encoder(step: Any, origins: Origins, rows: Transform) -> Origins | None:
    """Ask the encoder itself what it makes of each category, of a gap and of a new category."""
    if any(each.dtype.kind in "mM" for each in step.categories_):
        return None
    refuses = getattr(step, "handle_unknown", None) == "error"
    listed = [each[~pd.isna(each)].tolist() for each in step.categories_]
    probe = pd.DataFrame(
        {
            at: _probe(each, max(map(len, listed)), refuses)
            for at, each in enumerate(step.categories_)
        }
    )
    probe.columns = pd.Index(getattr(step, "feature_names_in_", probe.columns))
    with warnings.catch_warnings(action="ignore"):  # about the unknown category
        made: Any = step.transform(probe)
    is_sparse = sparse.issparse(made)
    made = made.tocsc() if is_sparse else np.asarray(made)

    def outputs(column: int, n_categories: int) -> Array:
        line = made[:, [column]].toarray()[:, 0] if is_sparse else made[:, column]
        return np.append(line[:n_categories], line[-2:]).astype(float)

    found: Origins = []
    for at, (origin, categories) in enumerate(zip(origins, listed, strict=True)):
        has_gaps = len(categories) < len(step.categories_[at])
        if origin.recode is None:
            if has_gaps:  # they got past any imputer, as None does
                origin = replace(origin, fill=None)
            expects_gaps = origin.expects_gaps or has_gaps
            origin = replace(
                origin, expects_gaps=expects_gaps, refuses_unknown=refuses, is_encoded=True
            )
        for _ in range(_width(step, at, made.shape[1])):
            encoded = origin.encoded(categories, partial(outputs, len(found), len(categories)))
            if encoded is None:
                return None
            found.append(encoded)
    return found


def _probe(known: Array, length: int, refuses: bool) -> pd.Series:
    """The categories, padded to one length, then a gap and a new one, if those are allowed."""
    categories, gaps = known[~pd.isna(known)].tolist(), known[pd.isna(known)].tolist()
    padding, are_numbers = known[:1].tolist(), known.dtype.kind in "iuf"
    is_text = any(isinstance(each, str) for each in categories)
    new = "\0new" if is_text else max(categories, default=0) + 2
    ends = [*gaps, *padding][:1] + padding if refuses else [[*gaps, np.nan][0], new]
    values = categories + padding * (length - len(categories)) + ends
    return pd.Series(values, dtype=None if are_numbers else object)


def _width(step: Any, at: int, n_outputs: int) -> int:
    """How many columns an encoder makes of its input number `at`."""
    if not isinstance(step, pre.OneHotEncoder):
        return n_outputs // len(step.categories_)
    rare = getattr(step, "infrequent_categories_", [None] * (at + 1))[at]
    is_dropped = step.drop_idx_ is not None and step.drop_idx_[at] is not None
    return len(step.categories_[at]) - (0 if rare is None else len(rare) - 1) - is_dropped
