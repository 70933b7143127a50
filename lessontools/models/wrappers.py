"""Pipelines, searches and the like: the model inside them, and the steps in front of it."""

from collections.abc import Iterator
from copy import copy
from typing import Any

THRESHOLD, CALIBRATION, TARGET_TRANSFORM = "threshold", "calibration", "inverse transform"
_WRAPPER_KINDS = {
    "FixedThresholdClassifier": THRESHOLD,
    "TunedThresholdClassifierCV": THRESHOLD,
    "CalibratedClassifierCV": CALIBRATION,
    "TransformedTargetRegressor": TARGET_TRANSFORM,
}


def get_layers(model: Any) -> Iterator[Any]:
    """Yield `model`, then each model nested in it, down to the one that holds the trees.

    A CalibratedClassifierCV with a model for each fold is the last layer: see `get_fold_models`.
    """
    yield model
    if isinstance(model, type):
        return
    if (inner := inside(model)) is not model:
        yield from get_layers(inner)
    elif hasattr(model, "steps"):
        yield from get_layers(model.steps[-1][1])
    elif _is_feature_eliminator(model):
        yield from get_layers(model.estimator_)
    elif get_wrapper_kind(model) and not get_fold_models(model):
        yield from get_layers(_get_wrapped_model(model))


def unwrapped(model: Any) -> tuple[list[Any], Any]:
    """The steps that rows pass through, in order, and the model that then predicts."""
    *outer_layers, final = get_layers(model)
    steps = []
    for layer in outer_layers:
        if inside(layer) is not layer:
            continue
        if hasattr(layer, "steps"):  # not "passthrough", nor a sampler, which acts only in training
            steps += [step for _, step in layer.steps[:-1] if hasattr(step, "transform")]
        elif _is_feature_eliminator(layer):
            steps.append(layer)
    return steps, final


def get_wrapper_kind(model: Any) -> str | None:
    """Return how a supported wrapper changes its inner model's output. None for other models."""
    kinds = (_WRAPPER_KINDS.get(base.__name__) for base in type(model).__mro__)
    return next(filter(None, kinds), None)


def get_inner_parameter(wrapper: Any) -> str:
    """Return the name of the constructor parameter that holds a wrapper's inner model."""
    return "regressor" if get_wrapper_kind(wrapper) == TARGET_TRANSFORM else "estimator"


def get_fold_models(model: Any) -> list[Any]:
    """Return the models that a CalibratedClassifierCV averages, if there are several."""
    folds = model.calibrated_classifiers_ if _is_calibrated(model) else []
    return [fold.estimator for fold in folds] if len(folds) > 1 else []


def replace_fitted_model(wrapper: Any, inner: Any) -> Any:
    """Set the model that `wrapper` predicts with, in place, and return `wrapper`."""
    if _is_calibrated(wrapper):
        fold = copy(wrapper.calibrated_classifiers_[0])
        fold.estimator, wrapper.calibrated_classifiers_ = inner, [fold]
    elif hasattr(wrapper, attribute := f"{get_inner_parameter(wrapper)}_"):
        setattr(wrapper, attribute, inner)
    setattr(wrapper, get_inner_parameter(wrapper), inner)
    return wrapper


def is_fitted_wrapper(wrapper: Any) -> bool:
    """A FixedThresholdClassifier needs no fit of its own if its estimator is fitted."""
    has_fitted_model = hasattr(wrapper, f"{get_inner_parameter(wrapper)}_")
    return has_fitted_model or _is_calibrated(wrapper) or hasattr(wrapper, "threshold")


def _get_wrapped_model(wrapper: Any) -> Any:
    if _is_calibrated(wrapper):
        return wrapper.calibrated_classifiers_[0].estimator
    parameter = get_inner_parameter(wrapper)
    return getattr(wrapper, f"{parameter}_", getattr(wrapper, parameter))


def _is_calibrated(model: Any) -> bool:
    return get_wrapper_kind(model) == CALIBRATION and hasattr(model, "calibrated_classifiers_")


def _is_feature_eliminator(model: Any) -> bool:
    """RFE selects features, then predicts."""
    return hasattr(model, "ranking_") and hasattr(model, "estimator_")


def inside(model: Any) -> Any:
    """A search's winner, or what a FrozenEstimator holds. Anything else is itself."""
    return model.estimator if _is_frozen(model) else getattr(model, "best_estimator_", model)


def final_step(model: Any) -> Any:
    return unwrapped(model)[1]


def is_one_tree(model: Any) -> bool:
    """Whether this is a decision tree of either library, fitted or not, bare or wrapped."""
    final = final_step(model)
    return hasattr(final, "get_n_leaves") and not isinstance(final, type)


def is_search(model: Any) -> bool:
    return hasattr(model, "refit") and hasattr(model, "estimator") and not get_wrapper_kind(model)


def without_search(model: Any) -> Any:
    """The model with each search's winner in its place, so that refitting does not search again."""
    if (inner := inside(model)) is not model:
        return without_search(inner)
    if is_search(model):
        raise no_winner(model)
    if hasattr(model, "steps"):
        model, (name, last) = copy(model), model.steps[-1]
        model.steps = [*model.steps[:-1], (name, without_search(last))]
    elif fold_models := get_fold_models(model):
        from sklearn.base import clone

        if any(map(is_search, get_layers(fold_models[0]))):
            raise ValueError(
                f"This {type(model).__name__} ran a search in each fold, so it has no single "
                "winner. Pass calibrated_classifiers_[0].estimator, or fit it with ensemble=False."
            )
        model = clone(model).set_params(estimator=without_search(model.estimator))
    elif get_wrapper_kind(model):
        model = replace_fitted_model(copy(model), without_search(_get_wrapped_model(model)))
    return model


def no_winner(search: Any) -> ValueError:
    start = f"This {type(search).__name__} has no winner to show."
    if search.refit is False:
        return ValueError(f"{start} Call search.set_params(refit=True).fit(X, y) first.")
    return ValueError(f"{start} Call search.fit(X, y) first.")


def not_fitted(model: Any) -> Exception:
    from sklearn.exceptions import NotFittedError

    name = type(model).__name__
    return NotFittedError(f"This {name} is not fitted yet. Call model.fit(X, y) first.")


def input_names(model: Any) -> list[str]:
    """The columns that a scikit-learn model or step was fitted on: x0, x1, ... if unnamed."""
    unnamed = (f"x{at}" for at in range(getattr(model, "n_features_in_", 0)))
    return [str(name) for name in getattr(model, "feature_names_in_", unnamed)]


def _is_frozen(model: Any) -> bool:
    return type(model).__name__ == "FrozenEstimator"
