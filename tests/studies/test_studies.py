import numpy as np
import pandas as pd
import pytest
from random_tables import random_table
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold, cross_validate, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import lessontools as lt
from lessontools.models.wrappers import final_step


def test_trace_of_the_tickets():
    X, y = lt.load("tickets")
    steps = lt.trace(lt.ID3Classifier().fit(X, y), X, y).groupby("path")["gain"].apply(list)
    assert steps["channel = email"] == pytest.approx([0.9710, 0.4200, 0.0200], abs=5e-5)
    assert steps["channel = phone"] == pytest.approx([0.1909, 0.6500, 0.3167], abs=5e-5)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "model",
    [
        lt.ID3Classifier(gain_ratio=True),
        lt.C45Classifier(),
        lt.CARTClassifier(missing="surrogate", min_samples_leaf=3, class_weight="balanced"),
        DecisionTreeClassifier(random_state=0, min_samples_leaf=2),
    ],
    ids=repr,
)
def test_trace_marks_one_chosen_winner_at_every_node(model, seed):
    plain = {"text": 0, "gaps": 0} if isinstance(model, DecisionTreeClassifier) else {}
    X, y = random_table(seed, **plain)
    steps = lt.trace(model.fit(X, y), X, y)
    chosen = steps[steps["chosen"]]
    assert chosen["node"].tolist() == steps["node"].unique().tolist()
    assert len(chosen) > 3
    assert chosen["best"].all()


def test_trace_of_a_single_leaf_and_of_other_rows():
    X, y = lt.load("churn")
    assert lt.trace(lt.CARTClassifier(max_depth=0).fit(X, y), X, y).empty
    with pytest.raises(ValueError, match="fitted on"):
        lt.trace(lt.CARTClassifier().fit(X, y), X[:5], y[:5])


@pytest.mark.parametrize("learner", [lt.CARTClassifier, DecisionTreeClassifier])
@pytest.mark.parametrize(
    ("name", "alphas", "leaves"),
    [
        ("churn", [0.11111, 0.12698, 0.24802], [4, 3, 2]),
        ("replies", [0.09375, 0.1125, 0.16875], [5, 3, 2]),
    ],
)
def test_weakest_links_by_hand(learner, name, alphas, leaves):
    cuts = lt.pruning_table(learner().fit(*lt.load(name))).query("weakest")
    assert cuts["alpha"].tolist() == pytest.approx(alphas, abs=5e-6)
    assert cuts["tree_leaves"].tolist() == leaves


def test_an_alpha_rounded_down_prunes_less():
    X, y = lt.load("churn")
    alphas = (0.111, 1 / 9, 0.248, 0.2481)
    assert [lt.CARTClassifier(ccp_alpha=a).fit(X, y).get_n_leaves() for a in alphas] == [4, 3, 2, 1]
    path = lt.CARTClassifier().cost_complexity_pruning_path(*lt.load("replies"))
    assert path.impurities == pytest.approx([0, 0.1875, 0.3, 0.46875])


@pytest.mark.parametrize("seed", range(4))
def test_the_pruning_table_and_the_path_agree(seed):
    X, y = random_table(seed)
    model = lt.CARTClassifier().fit(X, y)
    rounds = lt.pruning_table(model).query("weakest").groupby("round")["alpha"].min()
    alphas = np.unique(model.cost_complexity_pruning_path(X, y).ccp_alphas[1:])
    assert rounds.tolist() == pytest.approx(alphas)


def test_a_link_that_ties_with_the_one_above_it_is_marked_too():
    table = lt.pruning_table(lt.CARTClassifier().fit([[1], [2], [3]], list("abc")))
    assert table["alpha"].tolist() == pytest.approx([1 / 3, 1 / 3])
    assert table["weakest"].all()


def test_a_small_threshold_has_no_exponent():
    table = lt.split_table({"x": [0.00007, 0.00008]}, list("ab"))
    assert table["question"].tolist() == ["x <= 0.000075"]


def test_compare_gives_each_reason():
    X, y = lt.load("churn")
    full = lt.CARTClassifier().fit(X, y)

    def first(one, other):
        return tuple(lt.compare(one, other).iloc[0][["path", "reason"]])

    assert lt.compare(full, DecisionTreeClassifier().fit(X.to_numpy(), y)).empty
    assert first(full, clone(full).fit(X[["tenure"]], y)) == ("all rows", "a worse split")
    assert first(full, clone(full).fit(X[1:], y[1:])) == ("all rows", "different rows")
    stump = lt.CARTClassifier(max_depth=1).fit(X, y)
    assert first(full, stump) == ("bill > 82.5", "one tree stops here")
    X, y = lt.load("tickets")
    id3 = lt.ID3Classifier().fit(X, y)
    assert first(id3, lt.CARTClassifier().fit(X, y))[1] == "another criterion"
    assert first(id3, lt.CARTClassifier("entropy").fit(X, y))[1] == "another kind of question"


DEPTHS, ALPHAS = [1, 2, 4, 7, None], [0, 0.002, 0.005, 0.01, 1 / 60, 0.1]


@pytest.mark.parametrize(
    ("model", "parameter", "values", "scoring"),
    [
        (lt.CARTClassifier(), "max_depth", DEPTHS, None),
        (lt.CARTClassifier(ccp_alpha=0.01), "max_depth", DEPTHS, None),
        (lt.CARTClassifier(max_leaf_nodes=6), "max_depth", DEPTHS, None),
        (lt.CARTClassifier(max_depth=4, missing="surrogate"), "max_leaf_nodes", [2, 5, 12], None),
        (lt.CARTClassifier(max_leaf_nodes=15), "ccp_alpha", ALPHAS, None),
        (lt.CARTClassifier(), "min_samples_leaf", [1, 9], "balanced_accuracy"),
        (lt.CARTRegressor(), "ccp_alpha", [0, 0.1, 0.5], "neg_root_mean_squared_error"),
        (lt.CARTRegressor(), "max_leaf_nodes", [3, 30, None], None),
        (lt.ID3Classifier(), "max_depth", DEPTHS, None),
        (lt.C45Classifier(), "max_depth", [2, None], None),
        (DecisionTreeClassifier(random_state=0), "ccp_alpha", ALPHAS, None),
        (DecisionTreeClassifier(random_state=0), "max_depth", DEPTHS, None),
        (DecisionTreeRegressor(random_state=0), "ccp_alpha", [0, 0.03, 0.3], None),
        (make_pipeline(SimpleImputer(), lt.CARTClassifier()), "max_depth", DEPTHS, None),
    ],
    ids=str,
)
def test_a_sweep_equals_refitting(model, parameter, values, scoring):
    takes_text = type(model).__module__.startswith("lessontools")
    X, y = random_table(1, 120, 0 if "Regressor" in repr(model) else 3, text=2 * takes_text)
    folds = KFold(3, shuffle=True, random_state=1)
    table = lt.sweep(model, X, y, parameter, values, folds, scoring)
    for value, row in zip(values, table.itertuples(), strict=True):
        refit = clone(model)
        final_step(refit).set_params(**{parameter: value})
        found = cross_validate(
            refit, X, y, cv=folds, scoring=scoring, return_train_score=True, return_estimator=True
        )
        leaves = np.mean([final_step(each).get_n_leaves() for each in found["estimator"]])
        scores = found["train_score"].mean(), found["test_score"].mean(), found["test_score"].std()
        assert (row.leaves, row.train, row.validation, row.std) == pytest.approx((leaves, *scores))


def test_a_sweep_fits_once_a_fold(monkeypatch):
    fits, fit = [], lt.CARTClassifier.fit
    monkeypatch.setattr(lt.CARTClassifier, "fit", lambda *given: fits.append(1) or fit(*given))
    lt.sweep(lt.CARTClassifier(), *lt.load("iris"), "max_depth", range(1, 9))
    assert len(fits) == 5


def test_spambase_alpha_and_the_one_standard_error_rule():
    X, y = lt.load("spambase")
    X, y = X[~X.duplicated()], y[~X.duplicated()]
    X, _, y, _ = train_test_split(X, y, random_state=0, stratify=y)
    alphas = [0, *np.logspace(-4, -2, 21)]
    table = lt.sweep(DecisionTreeClassifier(random_state=0), X, y, "ccp_alpha", alphas)
    chosen = pd.concat([table[table["best"]], table[table["one_se"]]])
    assert table["validation"][8] == pytest.approx(table["validation"][9], abs=1e-12)
    assert chosen["value"].round(5).tolist() == [0.00063, 0.00079]  # the smaller tied tree is best
    assert chosen["validation"].round(3).tolist() == [0.915, 0.914]
    assert table.iloc[0][["leaves", "validation", "std"]].tolist() == pytest.approx(
        [181.2, 0.906, 0.008], abs=5e-4
    )


def test_bad_sweeps_are_explained():
    X, y = lt.load("churn")
    for arguments, message in [
        (("depth",), "Did you mean 'max_depth'"),
        (("min_samples_leaf",), "which values"),
        (("max_depth", [1], 50), "number of rows"),
        (("max_depth", []), "empty"),
    ]:
        with pytest.raises(ValueError, match=message):
            lt.sweep(lt.CARTClassifier(), X, y, *arguments)
