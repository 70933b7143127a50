"""A sweep of an ensemble's size takes one fit a fold, and equals refitting."""

from unittest.mock import patch

import numpy as np
import pytest
from lightgbm import LGBMClassifier, LGBMRegressor
from random_tables import random_table
from sklearn import ensemble
from sklearn.base import clone, is_classifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from xgboost import XGBClassifier, XGBRegressor, XGBRFClassifier

import lessontools as lt
from lessontools.models.stages import leaves_by_round, size_parameter

FOLDS, SIZES = KFold(2, shuffle=True, random_state=0), [6, 1, 2, 9]
LIGHT = {"verbose": -1, "n_jobs": 1, "min_child_samples": 5}
STAGED = [
    ensemble.RandomForestClassifier(),
    ensemble.ExtraTreesRegressor(),
    ensemble.BaggingClassifier(max_features=0.7),
    ensemble.BaggingRegressor(lt.CARTRegressor(max_depth=3)),
    ensemble.AdaBoostClassifier(),
    ensemble.AdaBoostRegressor(),
    ensemble.GradientBoostingClassifier(subsample=0.7),
    ensemble.GradientBoostingRegressor(learning_rate=1, n_iter_no_change=1),
    ensemble.HistGradientBoostingClassifier(),
    XGBClassifier(subsample=0.7),
    XGBRegressor(),
    LGBMClassifier(**LIGHT),
    LGBMRegressor(**LIGHT),
]
REFITTED = [XGBRFClassifier(), LGBMClassifier(boosting_type="dart", drop_rate=0.9, **LIGHT)]


def table(model, classes):
    X, y = random_table(0, 150, classes * is_classifier(model), gaps=0, text=0, decimals=3)
    return X, y.str[-1].astype(int) if is_classifier(model) else y


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("model", STAGED + REFITTED, ids=lambda model: type(model).__name__)
def test_it_equals_refitting(model, classes):
    n_fits = 2 if model in STAGED else 2 * len(SIZES)
    model, (X, y) = clone(model).set_params(random_state=0), table(model, classes)
    scoring = (
        None if classes == 3 else "roc_auc" if is_classifier(model) else "neg_mean_absolute_error"
    )
    name = size_parameter(model)
    with patch("lessontools.studies.sweeps.clone", side_effect=clone) as fits:
        swept = lt.sweep(model, X, y, name, SIZES, FOLDS, scoring)
    assert fits.call_count == n_fits
    options = {"param_name": name, "param_range": SIZES, "cv": FOLDS, "scoring": scoring}
    train, validation = validation_curve(model, X, y, **options)
    np.testing.assert_allclose(swept["train"], train.mean(axis=1), atol=1e-6)
    np.testing.assert_allclose(swept["validation"], validation.mean(axis=1), atol=1e-6)
    small = [
        clone(model).set_params(**{name: 2}).fit(X.iloc[a], y.iloc[a]) for a, _ in FOLDS.split(X)
    ]
    assert swept["leaves"][2] == np.mean([sum(leaves_by_round(each)) for each in small])


@pytest.mark.parametrize("model", [STAGED[6], STAGED[8], STAGED[9], STAGED[11]], ids=type)
def test_three_classes_of_stumps_have_six_leaves_a_round(model):
    stumps = clone(model).set_params(max_depth=1)
    swept = lt.sweep(stumps, *table(model, 3), size_parameter(model), [1, 3], FOLDS)
    assert swept["leaves"].tolist() == [6, 18]


def test_a_pipeline_with_its_own_sizes_and_another_parameter():
    model = make_pipeline(StandardScaler(), ensemble.RandomForestClassifier(8, random_state=0))
    X, y = table(model, 2)
    swept = lt.sweep(model, X, y, "n_estimators", cv=FOLDS)
    assert swept["value"].tolist() == list(range(1, 9))
    with pytest.raises(ValueError, match=r"values=\[2, 4, 8\]"):
        lt.sweep(model, X, y, "max_depth")
    deep = lt.sweep(model, X, y, "max_depth", [2, 4, 8, None], FOLDS)
    assert deep["validation"][3] == pytest.approx(swept["validation"][7])
    assert "smallest ensemble" in lt.plot_sweep(deep).get_legend().get_texts()[-1].get_text()


@pytest.mark.parametrize(
    "model", [LogisticRegression(), ensemble.BaggingClassifier(LogisticRegression())]
)
def test_what_has_no_trees_is_refused(model):
    with pytest.raises(TypeError, match="tree"):
        lt.sweep(model, *table(model, 2), "n_estimators", [2], FOLDS)


@pytest.mark.parametrize(
    ("class_path", "alias", "parameter"),
    [
        ("lightgbm.LGBMClassifier", "num_iterations", "n_estimators"),
        ("lightgbm.LGBMClassifier", "min_data_in_leaf", "min_child_samples"),
        ("xgboost.XGBClassifier", "min_split_loss", "gamma"),
    ],
)
def test_an_alias_of_the_swept_parameter_is_refused(class_path, alias, parameter):
    library, class_name = class_path.split(".")
    model_class = getattr(pytest.importorskip(library), class_name)
    model = model_class(n_estimators=2, n_jobs=1, verbosity=-(library == "lightgbm"), **{alias: 5})
    rows = np.arange(120.0)[:, None]
    y = (rows[:, 0] > 40).astype(int)
    with pytest.raises(ValueError, match=f"{alias}=5"):
        lt.sweep(model, rows, y, parameter, [1, 50])
    table = lt.sweep(model, rows, y, alias, [1, 50], cv=2, scoring="neg_log_loss")
    assert table["validation"].nunique() == 2
