"""Every view compares the trees that it read with the library's own raw prediction."""

from dataclasses import replace

import lightgbm as lgb
import numpy as np
import pandas as pd
import pytest
import sklearn
import xgboost as xgb
from scipy.sparse import csr_matrix
from sklearn import ensemble
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeRegressor

import lessontools as lt
from lessontools.models import boosters, scikit_learn, tree_groups
from lessontools.models import xgboost as xgboost_adapter
from lessontools.models.verification import ModelMismatchError

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
X = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 3)), columns=["x1", "x0", "x2"])
Y = X["x0"] + (X["x1"] > 0)
XGBOOST = {"n_estimators": 2, "max_depth": 3, "n_jobs": 1, "enable_categorical": True}
LIGHTGBM = {"n_estimators": 2, "min_child_samples": 2, "min_data_per_group": 2, "n_jobs": 1}
LIGHTGBM |= {"verbose": -1, "cat_smooth": 1}
XGBOOST_VERSION = tuple(map(int, xgb.__version__.split(".")[:2]))

TREE_VIEWS = {
    "rules": lambda model: lt.rules(model, X),
    "rules without rows": lt.rules,
    "draw": lambda model: lt.draw(model, X),
    "why": lambda model: lt.why(model, X),
    "shapley": lambda model: lt.shapley(model, X),
    "regions": lambda model: lt.regions(model, X, Y),
    "pruning_table": lt.pruning_table,
    "compare": lambda model: lt.compare(model, model),
    "trace": lambda model: lt.trace(model, X, Y),
    "sweep": lambda model: lt.sweep(model, X, Y, "ccp_alpha", [0.0, 0.1]),
    "trace_slider": lambda model: lt.trace_slider(model, X, Y),
    "depth_slider": lambda model: lt.depth_slider(X, Y, model=model),
    "prune_slider": lambda model: lt.prune_slider(X, Y, model=model),
}
ENSEMBLE_VIEWS = {
    "rules": lambda model: lt.rules(model, X, tree=1),
    "rules without rows": lambda model: lt.rules(model, tree=1),
    "draw": lambda model: lt.draw(model, X, tree=1),
    "why": lambda model: lt.why(model, X),
    "shapley": lambda model: lt.shapley(model, X),
    "forest_slider": lambda model: lt.forest_slider(X, Y, model),
}
ENSEMBLES = {
    "xgboost": (xgb.XGBRegressor(**XGBOOST), f"xgboost {xgb.__version__}"),
    "lightgbm": (lgb.LGBMRegressor(**LIGHTGBM), f"lightgbm {lgb.__version__}"),
    **{
        type(model).__name__: (model, f"scikit-learn {sklearn.__version__}")
        for model in (
            ensemble.HistGradientBoostingRegressor(max_iter=2),
            ensemble.RandomForestRegressor(2, random_state=0),
            ensemble.GradientBoostingRegressor(n_estimators=2),
            ensemble.BaggingRegressor(n_estimators=2, max_features=2, random_state=0),
            ensemble.AdaBoostRegressor(n_estimators=2, random_state=0),
        )
    },
}


def corrupt_reader(monkeypatch, module, name, corrupt):
    original = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *arguments: corrupt(original(*arguments)))


def shift_values(tree):
    return replace(tree, value=tree.value + 0.001)


@pytest.mark.parametrize("view", TREE_VIEWS)
def test_every_view_of_a_tree_rejects_a_corrupted_reading(view, monkeypatch):
    model = make_pipeline(StandardScaler(), DecisionTreeRegressor(max_depth=2)).fit(X, Y)
    corrupt_reader(monkeypatch, tree_groups, "single_tree", shift_values)
    with pytest.raises(ModelMismatchError, match=rf"DecisionTreeRegressor.*{sklearn.__version__}"):
        TREE_VIEWS[view](model)


@pytest.mark.parametrize("name", ENSEMBLES)
def test_every_view_of_an_ensemble_rejects_a_corrupted_reading(name, monkeypatch):
    template, library = ENSEMBLES[name]
    model = clone(template).fit(X, Y)
    for view in ENSEMBLE_VIEWS.values():
        view(model)
    corrupt_reader(monkeypatch, tree_groups, "single_tree", shift_values)
    corrupt_reader(monkeypatch, scikit_learn, "stack", shift_values)
    stack = boosters.Booster.stack.func
    monkeypatch.setattr(boosters.Booster, "stack", property(lambda self: shift_values(stack(self))))
    for view in ENSEMBLE_VIEWS.values():
        with pytest.raises(ModelMismatchError) as raised:
            view(model)
        assert type(model).__name__ in str(raised.value) and library in str(raised.value)


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda nodes: replace(nodes, threshold=nodes.printed.astype(np.float32).astype(float)),
        lambda nodes: replace(nodes, gaps_say_yes=~nodes.gaps_say_yes),
    ],
    ids=["x <= t for x < t", "missing values reversed"],
)
def test_probe_rows_detect_routing_errors(corrupt, monkeypatch):
    model = xgb.XGBRegressor(**XGBOOST).fit(X, Y)
    corrupt_reader(monkeypatch, xgboost_adapter, "_nodes", corrupt)
    with pytest.raises(ModelMismatchError):
        lt.rules(model, tree=0)


@pytest.mark.skipif(XGBOOST_VERSION < (3, 1), reason="category names are not stored")
def test_misread_category_names_are_detected(monkeypatch):
    rows = pd.DataFrame({"city": pd.Categorical(["Bern", "Genf", "Sion"] * 10)})
    model = xgb.XGBRegressor(**XGBOOST).fit(rows, rows["city"] == "Sion")
    corrupt_reader(monkeypatch, xgboost_adapter, "_decode_categories", lambda names: names[::-1])
    for given in (rows, None):
        with pytest.raises(ModelMismatchError):
            lt.rules(model, given, tree=0)


def test_an_empty_frame_is_verified_on_probe_rows():
    model = xgb.XGBRegressor(**XGBOOST).fit(X, Y)
    assert list(lt.shapley(model, X[:0])) == [*X, "base"]


def test_a_model_that_rejects_every_row_is_not_shown():
    class BrokenTree(DecisionTreeRegressor):
        def predict(self, X):
            raise RuntimeError("no predictions")

    with pytest.raises(ModelMismatchError, match=r"BrokenTree.*no predictions"):
        lt.rules(BrokenTree(max_depth=1).fit(X, Y), X)


@pytest.mark.parametrize(
    ("model", "rows", "fit_options"),
    [
        (xgb.XGBRegressor(**XGBOOST), X, {"base_margin": X["x2"]}),
        (xgb.XGBRegressor(**XGBOOST), csr_matrix(X.clip(lower=0)), {}),
        (lgb.LGBMRegressor(**LIGHTGBM), csr_matrix(X.clip(lower=0)), {"init_score": X["x2"]}),
        (xgb.XGBRegressor(**XGBOOST | {"n_estimators": 300, "learning_rate": 0.01}), X, {}),
        (ExtraTreeRegressor(random_state=0), (X * 1e-3 + 1e3).astype(np.float32), {}),
        (ensemble.GradientBoostingRegressor(n_estimators=2, init=DecisionTreeRegressor()), X, {}),
        (ensemble.BaggingRegressor(lt.CARTRegressor(max_depth=2), 2), X.mask(X > 1), {}),
        (
            ensemble.BaggingRegressor(make_pipeline(OneHotEncoder(), DecisionTreeRegressor()), 2),
            (X > 0) + 5,
            {},
        ),
    ],
    ids=[
        "base_margin",
        "sparse",
        "init_score",
        "long",
        "float32",
        "init",
        "bagged_cart",
        "bagged_pipeline",
    ],
)
def test_a_correct_reading_raises_no_false_alarm(model, rows, fit_options):
    model.fit(rows, 1e6 + 1e3 * Y, **fit_options)
    assert len(lt.rules(model, rows, tree=0)) == len(lt.rules(model, tree=0)) > 0


SPELLINGS = [
    ["Bern", "Genf", "Zürich"],
    ["北京", "Київ", "🌳", "a"],
    ["e\u0301", "\u00e9", "e", "E"],
    [" a", "a", "a ", 'b,"c"', "x\\y"],
    ["1", "01", "nan", "None"],
    [30, -2, 7, 1000],
]
XGBOOST_OBJECTIVES = [
    *("reg:squarederror", "reg:squaredlogerror", "reg:pseudohubererror", "reg:absoluteerror"),
    *("reg:gamma", "reg:tweedie", "count:poisson", "survival:cox", "reg:quantileerror"),
    *("reg:logistic", "binary:logistic", "binary:logitraw", "binary:hinge", "rank:pairwise"),
    *("multi:softprob", "multi:softmax"),
    *("reg:expectileerror", "reg:squaredlog1perror", "reg:normal") * (XGBOOST_VERSION >= (3, 5)),
]
LIGHTGBM_OBJECTIVES = "regression huber quantile poisson tweedie binary xentlambda multiclass ova"
CASES = [
    *(("xgboost", objective) for objective in XGBOOST_OBJECTIVES),
    *(("lightgbm", objective) for objective in LIGHTGBM_OBJECTIVES.split()),
    *(("hist", loss) for loss in ("squared_error", "absolute_error", "poisson", "gamma")),
]


def fit_booster(library, objective, rows, signal):
    """Return the fitted model, and a function that gives the library's raw prediction."""
    options, y = {"objective": objective}, np.exp(signal / 3)
    if objective.startswith(("multi", "ova")):
        options["num_class"], y = 3, pd.qcut(signal, 3, labels=False)
    elif objective.startswith(("binary", "rank", "xent", "reg:logistic")):
        y = (signal > signal.mean()).astype(int)
    if library == "hist":
        model = ensemble.HistGradientBoostingRegressor(
            loss=objective, max_iter=2, min_samples_leaf=2
        )
        return model.fit(rows, y), model._raw_predict
    if library == "lightgbm":
        model = lgb.train(LIGHTGBM | options, lgb.Dataset(rows, y))
        return model, lambda rows: model.predict(rows, raw_score=True)
    if objective in ("reg:quantileerror", "reg:expectileerror"):
        options[f"{objective[4:-5]}_alpha"] = [0.2, 0.8]
    model = xgb.train(options | {"nthread": 1}, xgb.DMatrix(rows, y, enable_categorical=True), 2)
    return model, lambda rows: model.predict(
        xgb.DMatrix(rows, enable_categorical=True), output_margin=True
    )


@pytest.mark.parametrize("seed", range(len(CASES)), ids=["-".join(case) for case in CASES])
def test_shapley_values_sum_to_the_raw_prediction(seed):
    """Over objectives, category spellings, category and column orders, and missing values."""
    rng = np.random.default_rng(seed)
    names = SPELLINGS[seed % len(SPELLINGS)]
    names = [names[index] for index in rng.permutation(len(names))]
    if CASES[seed][0] == "xgboost" and (3, 1) <= XGBOOST_VERSION < (3, 4):
        names = ["Bern", "Genf", "Zürich"]  # these versions reject most other non-ASCII text
    codes = rng.integers(len(names), size=90)
    rows = pd.DataFrame(rng.normal(size=(90, 3)).round(1), columns=X.columns)
    rows["städte"] = pd.Categorical.from_codes(codes, names)
    signal = rows["x0"] + 2 * (codes % 2) + rng.random(90) / 100
    rows = rows.mask(rng.random(rows.shape) < rng.choice([0, 0.2]))[rng.permutation(rows.columns)]
    model, predict_raw = fit_booster(*CASES[seed], rows, signal)

    new_rows = rows[rows["städte"] != names[0]].copy()
    if CASES[seed][0] != "xgboost" or XGBOOST_VERSION >= (3, 1):  # earlier, codes must match
        new_rows["städte"] = new_rows["städte"].cat.set_categories(names[:0:-1])
    if CASES[seed][0] == "xgboost" and (3, 1) <= XGBOOST_VERSION < (3, 4):
        new_rows["städte"] = new_rows["städte"].cat.set_categories(names[1:])
    new_rows["x2"] = new_rows["x2"].mask(rng.random(len(new_rows)) < 0.3)
    actual = lt.shapley(model, new_rows[rng.permutation(rows.columns)]).sum(axis=1)
    np.testing.assert_allclose(actual, predict_raw(new_rows).T.ravel(), atol=1e-5)
    assert len(lt.rules(model, tree=0)) > 0  # verified on probe rows


@pytest.mark.skipif(XGBOOST_VERSION < (3, 1), reason="category names are not stored")
def test_a_new_frame_with_one_non_ascii_category():
    rows = pd.DataFrame({"n": np.arange(60.0), "city": ["Bern", "Genf", "Zürich"] * 20})
    model = xgb.XGBClassifier(**XGBOOST).fit(rows.astype({"city": "category"}), rows.n % 3 == 2)
    row = pd.DataFrame({"n": [1.0], "city": pd.Categorical(["Zürich"])})
    expected = model.predict(row, output_margin=True)
    for given in (row, row[["city", "n"]]):
        np.testing.assert_allclose(lt.shapley(model, given).sum(axis=1), expected, atol=1e-6)


@pytest.mark.skipif(
    "categorical_features" not in DecisionTreeClassifier().get_params(),
    reason="scikit-learn's trees accept categorical features from 1.10",
)
class TestCategoricalScikitLearnTrees:
    rows = X.assign(city=pd.Categorical(["Bern", "Zürich", None, "北京", "Genf"] * 16))
    y = rows["city"].isin(["Zürich", "Genf"]) | (X["x0"] > 1)

    @pytest.mark.parametrize(
        "model", [DecisionTreeClassifier(), ensemble.RandomForestClassifier(3)]
    )
    def test_splits_on_category_sets_are_read(self, model):
        model.set_params(categorical_features="from_dtype", random_state=0).fit(self.rows, self.y)
        rows = self.rows.assign(city=["Genf", "unseen", np.nan, "Bern"] * 20)
        actual = lt.shapley(model, rows).sum(axis=1)
        np.testing.assert_allclose(actual, model.predict_proba(rows)[:, 1], atol=1e-12)
        assert "Zürich" in str(lt.rules(model, tree=0))

    def test_random_category_splits_are_refused(self):
        model = ExtraTreeRegressor(categorical_features="from_dtype", random_state=0)
        with pytest.raises(ValueError, match="splitter='best'"):
            lt.rules(model.fit(self.rows, self.y))

    def test_none_as_a_category_is_refused(self):
        rows = self.rows.assign(city=pd.Series(["Bern", None] * 40, dtype=object))
        model = DecisionTreeClassifier(categorical_features=["city"]).fit(rows, self.y)
        with pytest.raises(ValueError, match="None in 'city'"):
            lt.rules(model)
