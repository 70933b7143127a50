"""Refit a model on fresh samples of a known curve, and see its bias and its variance."""

from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier

from lessontools.core.table import Array
from lessontools.data.limits import check_whole_number
from lessontools.models.stages import stages
from lessontools.studies.sweep_scores import stages_will_do
from lessontools.studies.sweeps import resolve
from lessontools.views.digits import decimal_text, decimals_for, leading_power, number_text, rounded
from lessontools.widgets.shell import Interactive, titled_table

PLACES = np.linspace(0, 10, 81)  # where the curves are compared
MOST_VALUES, MOST_SAMPLES, MOST_ROWS = 20, 100, 2_000
MOST_DRAWN = 12  # curves; the numbers use every sample


def bias_variance(
    model: Any,
    parameter: str,
    values: Iterable[Any],
    truth: Callable[[Array], Array] = np.sin,
    noise: float = 0.3,
    rows: int = 60,
    samples: int = 20,
) -> Interactive:
    """Fit a regressor to many training sets, at each of a parameter's `values`, and draw the fits.

    Each of the `samples` sets has `rows` rows, with x from 0 to 10 and y = `truth(x)` plus noise of
    standard deviation `noise`. Bias² is the squared gap from the mean of the fits to the truth, and
    variance is the fits' own, both averaged along x. The error adds the square of the noise.

    >>> import lessontools as lt
    >>> lt.bias_variance(lt.CARTRegressor(), "max_depth", [1, None])
    Bias and variance over 20 training sets of 60 rows
    max_depth bias² variance noise error
            1 0.310    0.049 0.090 0.449
     no limit 0.004    0.085 0.090 0.179
    """
    values = list(values)
    if not hasattr(model, "fit") or isinstance(model, type) or is_classifier(model):
        raise TypeError("bias_variance takes a regressor, such as lt.CARTRegressor().")
    name, key = resolve(model, parameter)
    check_whole_number("The number of values", len(values), 1, MOST_VALUES)
    check_whole_number("samples", samples, 2, MOST_SAMPLES)
    check_whole_number("rows", rows, 2, MOST_ROWS)
    if not isinstance(noise, Real) or not 0 <= noise < np.inf:
        raise ValueError(f"noise must be a number of 0 or more, not {noise!r}.")
    true = np.asarray(truth(PLACES), dtype=float)
    if true.shape != PLACES.shape or not np.isfinite(true).all():
        raise ValueError("truth must give a finite number for each x from 0 to 10, as np.sin does.")

    random = np.random.RandomState(0)  # NumPy promises that this sequence never changes
    x = random.uniform(0, 10, (samples, rows))
    y = np.array([truth(each) for each in x]) + random.normal(0, noise, x.shape)
    fits = np.stack([_fits(model, name, key, values, *each) for each in zip(x, y, strict=True)], 1)
    mean = fits.mean(axis=1)  # fits[value, sample, place]
    parts = [
        ((mean - true) ** 2).mean(axis=1),
        fits.var(axis=1).mean(axis=1),
        [noise**2] * len(mean),
    ]
    decimals = max(decimals_for(float(y.var())) - 1, 0)
    parts = list(rounded(parts, decimals))
    parts.append(rounded(sum(parts), decimals))  # so that the shown numbers add up

    labels = [
        number_text(v) if isinstance(v, float) else "no limit" if v is None else str(v)
        for v in values
    ]
    texts = [[decimal_text(number, decimals) for number in part] for part in parts]
    frame = pd.DataFrame(
        dict(zip([name, "bias²", "variance", "noise", "error"], [labels, *texts], strict=True))
    )
    low, high = np.quantile(y, [0.001, 0.999])
    digits = 2 - leading_power(high - low)
    state = {
        "parameter": name,
        "labels": labels,
        "samples": samples,
        "places": PLACES,
        "span": rounded([low, high], digits),
        "truth": rounded(true, digits),
        "mean": rounded(mean, digits),
        "fits": rounded(fits[:, :MOST_DRAWN], digits),
        "x": rounded(x[:MOST_DRAWN, :200], 2),
        "y": rounded(y[:MOST_DRAWN, :200], digits),
        "parts": parts,
        "texts": texts,
    }
    title = f"Bias and variance over {samples} training sets of {rows} rows"
    summary, still = titled_table(title, frame)
    return Interactive("bias_variance", state, summary, still, uses=["chart"])


def _fits(model: Any, name: str, key: str, values: list[Any], x: Array, y: Array) -> list[Array]:
    """One training set's curve at each value."""

    def fitted(value: Any) -> Any:
        return clone(model).set_params(**{key: value}).fit(x[:, None], y)

    if not stages_will_do(model, name, values):
        return [fitted(value).predict(PLACES[:, None]) for value in values]
    sizes = sorted(set(values))
    curves = stages(fitted(sizes[-1]), PLACES[:, None], sizes)
    return [curves[sizes.index(value)] for value in values]
