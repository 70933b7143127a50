"""Steps that rescale each column and keep its order."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import special, stats
from sklearn import preprocessing as pre

from lessontools.core.table import Array
from lessontools.models.cuts import Curve
from lessontools.models.origins import Transform
from lessontools.models.steps.following import Origins, through


def _rescaled(origins: Origins, curve: Callable[[int, Array], Array]) -> Origins:
    return [each.then(partial(curve, at)) for at, each in enumerate(origins)]


def _standardised(step: Any, at: int, x: Array) -> Array:
    x = x - step.mean_[at] if step.with_mean else x
    return x / step.scale_[at] if step.with_std else x


@through.register
def _standard(step: pre.StandardScaler, origins: Origins, rows: Transform) -> Origins:
    return _rescaled(origins, partial(_standardised, step))


@through.register
def _robust(step: pre.RobustScaler, origins: Origins, rows: Transform) -> Origins:
    def curve(at: int, x: Array) -> Array:
        x = x - step.center_[at] if step.with_centering else x
        return x / step.scale_[at] if step.with_scaling else x

    return _rescaled(origins, curve)


@through.register
def _min_max(step: pre.MinMaxScaler, origins: Origins, rows: Transform) -> Origins:
    ends = step.feature_range if step.clip else (-np.inf, np.inf)
    return _rescaled(origins, lambda at, x: np.clip(x * step.scale_[at] + step.min_[at], *ends))


@through.register
def _max_abs(step: pre.MaxAbsScaler, origins: Origins, rows: Transform) -> Origins:
    end = 1 if getattr(step, "clip", False) else np.inf
    return _rescaled(origins, lambda at, x: np.clip(x / step.scale_[at], -end, end))


@through.register
def _power(step: pre.PowerTransformer, origins: Origins, rows: Transform) -> Origins:
    yeo_johnson = getattr(step, "_yeo_johnson_transform", stats.yeojohnson)  # its own, in 1.6
    power = special.boxcox if step.method == "box-cox" else yeo_johnson

    def curve(at: int, x: Array) -> Array:
        x = power(x, step.lambdas_[at])
        return _standardised(step._scaler, at, x) if step.standardize else x

    return _rescaled(origins, curve)


@through.register
def _quantile(step: pre.QuantileTransformer, origins: Origins, rows: Transform) -> Origins:
    return _rescaled(
        origins, lambda at, x: step._transform_col(x + 0.0, step.quantiles_[:, at], False)
    )


@through.register
def _binarizer(step: pre.Binarizer, origins: Origins, rows: Transform) -> Origins:
    return _rescaled(origins, lambda _, x: np.where(np.isnan(x), x, x > step.threshold))


@through.register
def _bins(step: pre.KBinsDiscretizer, origins: Origins, rows: Transform) -> Origins | None:
    def curve(at: int, x: Array) -> Array:
        return np.where(np.isnan(x), x, np.searchsorted(step.bin_edges_[at][1:-1], x, "right"))

    return _rescaled(origins, curve) if step.encode == "ordinal" else None


@through.register
def _function(step: pre.FunctionTransformer, origins: Origins, rows: Transform) -> Origins | None:
    """A function is trusted if it is NumPy's or has an inverse, and rises wherever it is tried."""
    if step.func is None:
        return origins

    def curve(x: Array) -> Array:
        return np.asarray(step.func(x[:, None], **(step.kw_args or {})), dtype=float)[:, 0]

    is_plain = isinstance(step.func, np.ufunc) or step.inverse_func is not None
    return [each.then(curve) for each in origins] if is_plain and _rises(step, curve) else None


def _rises(step: pre.FunctionTransformer, curve: Curve) -> bool:
    """Whether it does the same to every column of a table, and keeps the order of its values."""
    sizes = np.geomspace(1e-6, 1e12, 200)
    x = np.concatenate([-sizes[::-1], [0], sizes])
    table = np.column_stack([np.roll(x, at) for at in range(step.n_features_in_)])
    try:
        with np.errstate(all="ignore"):
            y, whole = curve(x), np.asarray(step.func(table, **(step.kw_args or {})), dtype=float)
            is_alone = np.array_equal(curve(x[-150:]), y[-150:], equal_nan=True)
    except Exception:  # the user's function may want names, or text
        return False
    expected = np.column_stack([np.roll(y, at) for at in range(step.n_features_in_)])
    y = np.where(np.isnan(y), -np.inf, y)  # as for the logarithm of a negative number
    return (
        is_alone
        and np.array_equal(whole, expected, equal_nan=True)
        and bool((y[1:] >= y[:-1]).all())
    )
