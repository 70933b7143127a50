"""Record a fitted model: its predictions, class, hyperparameters and training set size."""

import inspect
from collections import defaultdict
from contextlib import suppress
from typing import Any

import numpy as np

from lessontools.course.marking.functions import quietly
from lessontools.instructor.assignments.json_values import Json, compute_digest, to_json_value

# Parameters that affect only the random draws, the speed or the logging.
_IGNORED_PARAMETERS = {
    "random_state", "seed", "random_seed", "n_jobs", "nthread", "verbose", "verbosity",
    "oob_score", "memory", "copy_X",
}  # fmt: skip
_MAX_NAMED_FEATURE_COUNT = 500


def _describe_parameter(value: object) -> Json:
    if hasattr(value, "get_params") and not isinstance(value, type):
        return {"class": type(value).__name__, "parameters": _get_changed_parameters(value)}
    if isinstance(value, list | tuple):
        return [_describe_parameter(item) for item in value]
    try:
        return to_json_value(value)
    except ValueError:
        return getattr(value, "__name__", type(value).__name__)


def _get_changed_parameters(estimator: Any) -> dict[str, Json]:
    """Defaults are omitted, because the set of parameters differs between library versions."""
    if not hasattr(estimator, "get_params"):
        return {}
    defaults: dict[str, object] = {}
    for base in reversed(type(estimator).__mro__[:-1]):
        parameters = inspect.signature(base.__init__).parameters.values()  # type: ignore[misc]
        defaults |= {parameter.name: parameter.default for parameter in parameters}
    described = {
        name: _describe_parameter(value)
        for name, value in estimator.get_params(deep=False).items()
        if name not in _IGNORED_PARAMETERS
    }
    if described.get("criterion") == "log_loss":  # scikit-learn's synonym
        described["criterion"] = "entropy"
    return {
        name: value
        for name, value in described.items()
        if value != _describe_parameter(defaults.get(name))
    }


def _count_training_rows(estimator: Any) -> int | None:
    """Return None for an estimator that does not expose the size of its training set."""
    with suppress(AttributeError, LookupError, TypeError):
        return int(estimator.tree_.n_node_samples[0])
    with suppress(AttributeError, LookupError, TypeError):
        return len(estimator.estimators_samples_[0])  # a bootstrap sample
    with suppress(AttributeError, LookupError, TypeError):
        first = estimator.estimators_[0]  # gradient boosting has one row of trees per iteration
        return _count_training_rows(first if hasattr(first, "tree_") else first[0])
    return None


def describe_model(model: Any) -> dict[str, Json]:
    """Describe the final estimator inside any pipelines and hyperparameter searches."""
    preprocessing: list[str] = []
    is_tuned = False
    while True:
        if hasattr(model, "best_estimator_"):
            model, is_tuned = model.best_estimator_, True
        elif hasattr(model, "named_steps"):
            *transformers, model = (step for _, step in model.steps)
            preprocessing += [type(step).__name__ for step in transformers if hasattr(step, "fit")]
        else:
            break
    return {
        "class": type(model).__name__,
        "parameters": _get_changed_parameters(model),
        "preprocessing": preprocessing,
        "tuned": is_tuned,
        "seed": _describe_parameter(getattr(model, "random_state", None)),
        "training_rows": _count_training_rows(model),
        "features": to_json_value(getattr(model, "n_features_in_", None)),
    }


def _find_one_hot_groups(names: list[str], matrix: np.ndarray) -> list[list[str]]:
    """Return each group of binary columns that share a prefix and sum to 1 in every row."""
    indices_by_prefix = defaultdict(list)
    for index in np.flatnonzero(np.isin(matrix, (0, 1)).all(axis=0)):
        words = names[index].split("_")
        for word_count in range(1, len(words)):
            indices_by_prefix[tuple(words[:word_count])].append(index)
    return [
        [names[index] for index in indices]
        for indices in dict.fromkeys(map(tuple, indices_by_prefix.values()))
        if len(indices) > 1 and (matrix[:, indices].sum(axis=1) == 1).all()
    ]


def _describe_features(model: Any, rows: Any) -> dict[str, Json]:
    """Describe the columns that the final estimator gets, or return {} if they have no names."""
    with suppress(Exception):  # a pipeline's steps are arbitrary objects
        model = getattr(model, "best_estimator_", model)
        if len(getattr(model, "steps", ())) > 1:
            names, rows = model[:-1].get_feature_names_out(), quietly(model[:-1].transform, rows)
        else:
            names = model.feature_names_in_
        if len(names) <= _MAX_NAMED_FEATURE_COUNT:
            names = [name.rpartition("__")[2] for name in names]
            matrix = np.asarray(rows.toarray() if hasattr(rows, "toarray") else rows, float)
            return {"feature_names": names, "one_hot_groups": _find_one_hot_groups(names, matrix)}
    return {}


def record_model(model: Any, rows: Any) -> dict[str, Json]:
    """Return the description of `model`, its predictions for `rows`, and a hash of their index."""
    features = list(getattr(model, "feature_names_in_", ()))
    has_features = features and set(features) <= set(getattr(rows, "columns", ()))
    rows = rows[features] if has_features else rows
    predictions = to_json_value(quietly(model.predict, rows))
    if all(isinstance(row, list) and len(row) == 1 for row in predictions):
        predictions = [row[0] for row in predictions]
    index_digest = compute_digest(rows.index) if hasattr(rows, "iloc") else ""
    description = describe_model(model) | _describe_features(model, rows)
    return description | {"predictions": predictions, "inputs": index_digest}
