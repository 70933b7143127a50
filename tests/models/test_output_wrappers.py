"""Decision thresholds, calibration and target transforms, in every view."""

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import (
    FixedThresholdClassifier,
    GridSearchCV,
    KFold,
    TunedThresholdClassifierCV,
    cross_val_score,
)
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import lessontools as lt

X = pd.DataFrame({"bill": np.arange(60.0), "age": np.arange(60.0) * 7 % 3})
LABELS = pd.Series(np.where((X["bill"] >= 30) & (X["bill"] % 5 < 2), "yes", "no"))
AMOUNTS = np.exp(X["bill"] / 20 + X["age"] / 4)
FOLDS = KFold(2, shuffle=True, random_state=0)
STUMP = DecisionTreeClassifier(max_depth=1, random_state=0)
REGRESSOR = DecisionTreeRegressor(max_depth=2, random_state=0)
FOREST = ensemble.RandomForestClassifier(3, max_depth=2, random_state=0)


def add_scaler(model):
    return make_pipeline(StandardScaler(), model)


def add_search(model):
    return GridSearchCV(model, {}, cv=FOLDS)


def add_threshold(model, **options):
    return FixedThresholdClassifier(model, **{"threshold": 0.3} | options)


def add_calibration(model, **options):
    return CalibratedClassifierCV(model, cv=FOLDS, **{"ensemble": False} | options)


def add_log(model):
    return TransformedTargetRegressor(model, func=np.log, inverse_func=np.exp)


def get_target(model):
    return LABELS if model.__sklearn_tags__().estimator_type == "classifier" else AMOUNTS


def fit_copy(model):
    return clone(model).fit(X, get_target(model))


TREES = {
    "fixed": add_threshold(STUMP),
    "fixed at a leaf's probability": add_threshold(lt.CARTClassifier(max_depth=1), threshold=0.4),
    "first class positive": add_threshold(STUMP, threshold=0.7, pos_label="no"),
    "C4.5": add_threshold(lt.C45Classifier(prune=False)),
    "tuned": TunedThresholdClassifierCV(STUMP, cv=FOLDS, thresholds=10),
    "around a Pipeline": add_threshold(add_scaler(STUMP)),
    "around a search": add_threshold(add_search(STUMP)),
    "in a Pipeline in a search": add_search(add_scaler(add_threshold(STUMP))),
    "calibrated": add_calibration(STUMP, method="isotonic"),
    "calibrated, then a threshold": add_threshold(add_calibration(STUMP), threshold=0.25),
    "log": add_log(REGRESSOR),
    "scaled target": add_scaler(
        TransformedTargetRegressor(REGRESSOR, transformer=StandardScaler())
    ),
}
EACH_TREE = pytest.mark.parametrize("template", TREES.values(), ids=TREES)


@pytest.mark.parametrize("name", ["fixed", "tuned"])
def test_rules_apply_the_threshold(name):
    model = fit_copy(TREES[name])
    assert [rule.prediction for rule in lt.rules(model.estimator_)] == ["no", "no"]
    frame = lt.rules(model, X).to_frame()
    assert frame["rule"].tolist() == ["bill <= 29.5", "bill > 29.5"]
    assert frame["prediction"].tolist() == ["no", "yes"]
    assert frame["confidence"].tolist() == [1, 0.4]
    assert "predicts yes" in repr(lt.why(model, X, 59))
    assert "predicts yes" in repr(lt.draw(model, X, row=59))


@EACH_TREE
def test_rules_and_exports_predict_as_the_wrapper_does(template):
    model = fit_copy(template)
    expected = model.predict(X).tolist()
    expected = expected if isinstance(expected[0], str) else pytest.approx(expected)
    for rules in (lt.rules(model), lt.rules(model, X).merged()):
        namespace = {}
        exec(rules.to_python(), namespace)
        assert rules.tree.predict(X).tolist() == expected
        assert [namespace["predict"](row) for row in X.to_dict("records")] == expected


@pytest.mark.parametrize("name", ["around a search", "tuned", "calibrated", "log"])
def test_the_other_views_accept_a_wrapped_tree(name):
    model, y = fit_copy(TREES[name]), get_target(TREES[name])
    leaf_count = len(lt.rules(model))
    assert len(lt.regions(model, X, y).collections[0].get_paths()) == leaf_count
    assert lt.pruning_table(model)["tree_leaves"].max() == leaf_count
    candidates = lt.trace(model, X, y)
    assert candidates.loc[candidates["chosen"], "best"].tolist() == [True] * (leaf_count - 1)
    assert len(lt.trace_slider(model, X, y).state["steps"]) == leaf_count - 1
    if name == "tuned":  # the fully pruned tree has no threshold to tune
        with pytest.raises(ValueError, match="best_threshold_"):
            lt.prune_slider(X, y, model=model, cv=2)
        model = add_threshold(model.estimator_, threshold=model.best_threshold_)
    assert lt.prune_slider(X, y, model=model, cv=2).state["leaves"][0] == leaf_count
    assert lt.depth_slider(X, y, model=model, max_depth=1, cv=2).state["leaves"] == [1, 2]


def test_node_values_and_predictions_are_labelled_with_their_own_scales():
    model = fit_copy(TREES["log"])
    assert lt.draw(model, X).state["tree"]["target"] == "log(y)"
    assert lt.rules(model, X).to_dict()["target"] == "y"


def test_trace_scores_splits_on_the_transformed_target():
    expected = lt.trace(clone(REGRESSOR).fit(X, np.log(AMOUNTS)), X, np.log(AMOUNTS))
    pd.testing.assert_frame_equal(lt.trace(fit_copy(TREES["log"]), X, AMOUNTS), expected)


@pytest.mark.parametrize(
    ("template", "parameter", "key", "values"),
    [
        (add_threshold(STUMP), "ccp_alpha", "estimator__ccp_alpha", [0.0, 0.5]),
        (add_threshold(STUMP), "threshold", "threshold", [0.2, 0.9]),
        (add_threshold(FOREST), "n_estimators", "estimator__n_estimators", [1, 3]),
        (TREES["tuned"], "estimator__ccp_alpha", "estimator__ccp_alpha", [0.0, 0.001]),
        (add_calibration(STUMP, ensemble=True), "max_depth", "estimator__max_depth", [1, 3]),
        (add_log(lt.CARTRegressor()), "max_depth", "regressor__max_depth", [1, 3]),
    ],
)
def test_sweep_equals_refitting_the_wrapper(template, parameter, key, values):
    y = get_target(template)
    models = [clone(template).set_params(**{key: value}) for value in values]
    expected = [cross_val_score(model, X, y, cv=FOLDS).mean() for model in models]
    table = lt.sweep(fit_copy(template), X, y, parameter, values, cv=FOLDS)
    np.testing.assert_allclose(table["validation"], expected)


@pytest.mark.parametrize(
    "template",
    [
        add_calibration(FOREST),
        add_calibration(add_scaler(FOREST), ensemble=True),
        add_scaler(add_calibration(STUMP, ensemble=True)),
        add_calibration(ensemble.HistGradientBoostingClassifier(max_iter=2), ensemble=True),
    ],
)
@pytest.mark.parametrize("class_count", [2, 3])
def test_shapley_values_end_at_the_calibrated_probability(template, class_count):
    y = LABELS.where((X["bill"] > 15) | (class_count == 2), "maybe")
    model = clone(template).fit(X, y)
    expected = model.predict_proba(X)[:, int(class_count == 2) :]
    values = lt.shapley(model, X[["age", "bill"]])
    assert list(values) == ["age", "bill", "base", "calibration"]
    assert "uncalibrated" in values.columns.name
    np.testing.assert_allclose(values.sum(axis=1), expected.T.ravel())
    title = lt.why(model, X, 59, about="yes").state["title"]
    assert float(title.split()[-1].rstrip(".")) == pytest.approx(expected[59, -1], abs=1e-3)
    assert "calibration" in str(lt.rules(model, X, tree=1))


def test_the_folds_of_a_calibrated_model_are_averaged():
    model = fit_copy(add_calibration(FOREST, ensemble=True))
    forests = [fold.estimator for fold in model.calibrated_classifiers_]
    expected = sum(lt.shapley(forest, X).to_numpy() for forest in forests) / 2
    np.testing.assert_allclose(lt.shapley(model, X).iloc[:, :-1], expected, atol=1e-12)
    assert list(lt.rules(model, X, tree=4)) == list(lt.rules(forests[1], X, tree=1))
    assert lt.draw(model, X, tree=4).state["count"] == 6
    assert lt.regions(model, X, LABELS).get_xlabel() == "bill"


@pytest.mark.parametrize(
    "inner",
    [
        ensemble.RandomForestRegressor(3, max_depth=2, random_state=0),
        add_scaler(ensemble.AdaBoostRegressor(n_estimators=3, random_state=0)),
    ],
)
def test_a_transformed_target_is_explained_on_its_own_scale(inner):
    model = fit_copy(add_log(inner))
    values = lt.shapley(model, X)
    assert values.columns.name.startswith("log(y)")
    np.testing.assert_allclose(values.iloc[:, :-1], lt.shapley(model.regressor_, X), atol=1e-12)
    np.testing.assert_allclose(values.sum(axis=1), model.predict(X))
    title = lt.why(model, X, 59).state["title"]
    assert float(title.split()[-1].rstrip(".")) == pytest.approx(model.predict(X)[59], rel=1e-3)
    assert "log(y)" in str(lt.rules(model, X, tree=0))
    actual = lt.forest_slider(X, AMOUNTS, model)
    assert actual.summary == lt.forest_slider(X, np.log(AMOUNTS), model.regressor_).summary
    assert "log(y)" in actual.state["note"]


def test_forest_slider_counts_errors_at_the_threshold():
    model = fit_copy(
        add_threshold(ensemble.GradientBoostingClassifier(n_estimators=2), threshold=0.1)
    )
    last_error = lt.forest_slider(X, LABELS, model).state["errors"][-1]
    assert float(last_error) == pytest.approx(1 - model.score(X, LABELS), abs=1e-3)
    assert model.score(X, LABELS) != model.estimator_.score(X, LABELS)
    with pytest.raises(TypeError, match=r"calibrated_classifiers_\[0\].estimator"):
        lt.forest_slider(X, LABELS, fit_copy(add_calibration(FOREST, ensemble=True)))


def test_wrappers_around_a_prefitted_tree():
    stump = fit_copy(STUMP)
    for model in (add_threshold(stump), add_threshold(FrozenEstimator(stump)).fit(X, LABELS)):
        assert [rule.prediction for rule in lt.rules(model)] == ["no", "yes"]
    with pytest.raises(NotFittedError, match="TunedThresholdClassifierCV"):
        lt.rules(TunedThresholdClassifierCV(stump))


@pytest.mark.parametrize("view", [lt.rules, lt.draw, lt.shapley, lt.why])
def test_other_wrappers_are_refused_with_the_attribute_to_pass(view):
    model = fit_copy(OneVsRestClassifier(STUMP))
    with pytest.raises(TypeError, match=r"OneVsRestClassifier.*estimators_\[0\]"):
        view(model, X)
    view(model.estimators_[0], X)
