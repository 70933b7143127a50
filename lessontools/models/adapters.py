"""Select the adapter that reads another library's model."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

from lessontools.models import hist_boosting, lightgbm, scikit_learn, xgboost
from lessontools.models.adapter_types import Adapter
from lessontools.models.wrappers import not_fitted

# The module of this package that reads a model, by where the model's class is defined.
BOOSTERS = {
    "sklearn.ensemble._hist_gradient_boosting.": "hist_boosting",
    "xgboost.": "xgboost",
    "lightgbm.": "lightgbm",
}
_MODULES = {"hist_boosting": hist_boosting, "xgboost": xgboost, "lightgbm": lightgbm}


def adapter_for(model: Any, inputs: Callable[[], Any] = lambda: None) -> Adapter | None:
    """`inputs` gives rows as the model takes them, if there are any. Some boosters need them."""
    if booster_module(model):
        if not is_fitted_booster(model):
            raise not_fitted(model)
        return booster_adapter(model).read(model, inputs())
    homes = {each.__module__.partition(".")[0] for each in type(model).__mro__}
    if "catboost" in homes:
        raise TypeError(
            "CatBoost's trees cannot be shown. lt.regions(model, X, y) shows what it predicts."
        )
    return scikit_learn if "sklearn" in homes else None


def booster_module(model: Any) -> str | None:
    homes = [each.__module__ for each in type(model).__mro__ if hasattr(each, "predict")]
    return next((name for at in homes for of, name in BOOSTERS.items() if at.startswith(of)), None)


def booster_adapter(model: Any) -> ModuleType:
    """Has `read`, `leaf_counts`, `get_overriding_aliases` and, without stages, `first_rounds`."""
    return _MODULES[str(booster_module(model))]


def is_fitted_booster(model: Any) -> bool:
    if hasattr(model, "__sklearn_is_fitted__"):
        return bool(model.__sklearn_is_fitted__())
    return hasattr(model, "_predictors") or not hasattr(model, "fit")
