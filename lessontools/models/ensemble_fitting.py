"""Make an `Ensemble` of a user's model and rows: check a fitted one, or fit a seeded copy."""

from copy import copy
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_regressor
from sklearn.pipeline import Pipeline

from lessontools.core.table import Array, Table
from lessontools.data.inputs import as_frame, read_target, read_xy
from lessontools.models.adapters import booster_module, is_fitted_booster
from lessontools.models.boosters import Booster
from lessontools.models.ensembles import ADAPTIVE, BAGGED, BOOSTED, FORESTS, FROM_SCORES, Ensemble
from lessontools.models.output_steps import OutputSteps
from lessontools.models.reading import Opened
from lessontools.models.recoding import AsNumbers
from lessontools.models.steps.following import transformed
from lessontools.models.wrappers import (
    CALIBRATION,
    TARGET_TRANSFORM,
    THRESHOLD,
    final_step,
    unwrapped,
    without_search,
)

MOST_TREES = 1_000
MOST_PREDICTIONS = 20_000_000  # rows times trees
DEFAULT_TREES, DEFAULT_TREES_IF_LARGE, LARGE = 50, 20, 20_000


def read_ensemble(X: Any, y: Any, model: Any, n_trees: int | None) -> Ensemble:
    """A fitted model is taken as it is. Any other is copied, seeded and fitted."""
    model = without_search(model)
    final = final_step(model)
    library = booster_module(final)
    if not (model is None or library or isinstance(final, (*FORESTS, *BAGGED, *BOOSTED))):
        raise TypeError(
            "model must be a forest, bagged trees or a boosted model, such as "
            f"RandomForestClassifier() or RandomForestRegressor(), not {type(final).__name__}."
        )
    _validate_output_steps(OutputSteps.from_model(model), final)
    if n_trees is not None and (not isinstance(n_trees, Integral) or n_trees < 1):
        raise ValueError(f"n_trees must be a whole number of 1 or more, not {n_trees!r}.")
    is_fitted = is_fitted_booster(final) if library else hasattr(final, "n_features_in_")
    opened = Opened(model, X) if is_fitted else None
    if opened and isinstance(opened.adapter, Booster):
        table, target = read_xy(X, y, not opened.adapter.classes)
    else:
        table, target = read_xy(X, y, None if model is None else is_regressor(model))
    frame, y = as_frame(X), target.labels
    if model is None:
        default = DEFAULT_TREES if len(y) <= LARGE else DEFAULT_TREES_IF_LARGE
        model = FORESTS[target.classes is None](default)

    recoded = not is_fitted and not _takes(model, table, frame)
    if not is_fitted:
        model = _seeded(model, n_trees, len(y))
    if recoded:
        model = Pipeline([("numbers", AsNumbers(table)), ("model", model)])
    steps, final = unwrapped(model)
    named = hasattr([*steps, final][0], "feature_names_in_") if is_fitted else hasattr(X, "columns")
    order = [each.name for each in opened.columns] if opened and library and not steps else None

    def shaped(frame: pd.DataFrame) -> Any:
        if order is not None:
            return frame[order] if set(order) <= set(frame) else frame
        return frame if named or recoded else frame.to_numpy()

    by_number = library == "xgboost" and not is_fitted  # it takes only 0, 1, 2, ... as classes
    if opened is None:
        model.fit(shaped(frame), target.values if by_number else y)
        opened = Opened(model, X)
    steps, final = opened.steps, opened.final
    if opened.output_steps.select(TARGET_TRANSFORM):
        target = read_target(opened.output_steps.transform_target(y), numeric=True)
    booster = _replayable(opened.adapter) if isinstance(opened.adapter, Booster) else None
    classes = booster.classes if booster else getattr(final, "classes_", ())
    if target.classes is not None and not by_number and list(classes) != list(target.classes):
        raise ValueError("y's classes are not the model's. Pass the rows that it was fitted on.")
    size = int(booster.rounds[-1]) + 1 if booster else len(final.estimators_)
    n_trees = min(n_trees or size, size)  # boosting may have stopped early
    _check_size(n_trees, len(y))

    def prepare(values: Array) -> Any:
        if recoded:
            return steps[0].of_values(values)
        return transformed(steps, shaped(pd.DataFrame(values.T, columns=frame.columns)))

    rows = frame[:500], table, target, transformed(steps, shaped(frame))
    # scikit-learn's boosting is replayed by its own stages, and may start from any `init` model.
    opened.verify(0 if isinstance(final, BOOSTED) else None)
    opened.X = None  # the slider reads each tree without routing all the rows through it
    found = Ensemble(final, opened, *rows, prepare, recoded, n_trees, booster)
    _check_rows(found)
    return found


def _validate_output_steps(steps: OutputSteps, final: Any) -> None:
    """Raise TypeError for a wrapper whose step cannot be applied to a partial ensemble's output."""
    needs_margin = steps.thresholds_margin or (
        steps.select(THRESHOLD) and isinstance(final, ADAPTIVE)
    )
    if steps.select(CALIBRATION) or needs_margin:
        attribute = "estimator_" if needs_margin else "calibrated_classifiers_[0].estimator"
        wrapper = steps.select(THRESHOLD if needs_margin else CALIBRATION)[0]
        raise TypeError(
            f"{type(wrapper).__name__}'s last step applies to the complete ensemble, not to its "
            f"first trees. Pass its attribute {attribute}."
        )


def _replayable(booster: Booster) -> Booster:
    """A booster whose rounds can be added up, one by one, to one prediction for each row."""
    why = {
        "dart": "Dart rescales its earlier trees as it goes",
        "forest": "This forest keeps no record of the rows that each tree drew",
    }.get(booster.mode)
    if booster.unit not in FROM_SCORES or len(booster.start) > max(len(booster.classes), 1):
        why = "This model's scores are not one quantity, or the chances of classes"
    if why:
        raise ValueError(
            f"{why}, so its trees cannot be added one by one. "
            "Step through them with lt.draw(model, X, tree=0)."
        )
    return booster


def _check_size(n_trees: int, n_rows: int) -> None:
    most = min(MOST_TREES, MOST_PREDICTIONS // n_rows)
    if n_trees > most:
        raise ValueError(
            f"On {n_rows:,} rows this shows at most {most:,} trees, not {n_trees:,}. "
            "Pass a lower n_trees, or fewer rows."
        )


def _seeded(model: Any, n_trees: int | None, n_rows: int) -> Any:
    model = clone(model)
    final = final_step(model)
    size = "max_iter" if hasattr(final, "max_iter") else "n_estimators"
    final.set_params(**{size: n_trees or getattr(final, size) or 100})  # XGBoost's None is 100
    _check_size(getattr(final, size), n_rows)
    if final.random_state is None:
        final.set_params(random_state=0)
    return model


def _takes(model: Any, table: Table, frame: pd.DataFrame) -> bool:
    """Whether the model gets the table as it is."""
    prepares_itself = hasattr(model, "steps") or not isinstance(
        getattr(model, "categorical_features", None), str | None
    )
    if booster_module(model) in ("xgboost", "lightgbm"):  # they take gaps, and pandas' categories
        takes_categories = getattr(model, "enable_categorical", True)
        return all(t.kind in "iufb" or (takes_categories and t == "category") for t in frame.dtypes)
    plain = all(column.is_number for column in table.columns)
    return prepares_itself or (plain and not np.isnan(table.values).any())


def _check_rows(found: Ensemble) -> None:
    """Left-out rows mean nothing unless these are the rows that the trees were drawn from."""
    model, n_rows = found.model, len(found.target.values)
    if found.is_boosted:
        return
    same = model._n_samples == n_rows
    if same and isinstance(model, FORESTS):
        first, tree = copy(model), model.estimators_[0].tree_
        first.estimators_ = model.estimators_[:1]
        leaves = first.apply(found.inputs)[np.unique(first.estimators_samples_[0]), 0]
        sizes = np.bincount(leaves, minlength=tree.node_count)
        same = (sizes >= tree.n_node_samples)[tree.children_left < 0].all()
    if not same:
        raise ValueError(
            "These are not the rows that the forest was fitted on, in the same order, so nothing "
            "can be said about left-out rows. Pass its training rows, or an unfitted model."
        )
