"""Ordinary scikit-learn work: other seeds, pipelines, other models and unseeded solutions."""

import json
from unittest.mock import patch

import pytest
from homework import Homework

from lessontools.instructor.assignments import autograder
from lessontools.instructor.assignments.grading_jobs import build_questions
from lessontools.instructor.assignments.solution import read_solution

SETUP = """
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier as Forest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier as Tree
X, y = me.sample(*load_breast_cancer(return_X_y=True, as_frame=True), 300)
X = X.iloc[:, :8]
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
"""
FIT = ".fit(X_train, y_train)"


@pytest.fixture(scope="module", params=["", ", truth=y_test"])
def forest_homework(request, tmp_path_factory):
    source = f"lt.hand_in('q', Forest(9, random_state=0){FIT}, on=X_test{request.param})"
    return Homework(tmp_path_factory.mktemp("forest"), source, setup=SETUP)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("model", "points"),
    [
        (f"Forest(9, random_state=42, n_jobs=1){FIT}", 1),
        (f"Forest(9, random_state=np.random.RandomState(5)){FIT}", 1),
        (f"make_pipeline(StandardScaler(), Forest(9, random_state=1)){FIT}", 1),
        ("Forest(9, random_state=2).fit(X_train.values, y_train.values)", 1),
        ("Forest(9, random_state=2).fit(X_train, y_train.map({0: 'ill', 1: 'well'}))", 1),
        (f"GridSearchCV(Forest(random_state=3), {{'n_estimators': [9]}}, cv=2){FIT}", 1),
        (f"Forest(10, random_state=0){FIT}", None),
        (f"LogisticRegression(){FIT}", None),
        ("Forest(9, random_state=0).fit(X_test, y_test)", None),
        ("Forest(9, random_state=0).fit(X, y)", None),
        ("Tree(random_state=0).fit(X_test, y_test)", None),
        ("Forest(9)", None),
    ],
)
def test_model_points(forest_homework, model, points):
    grade = forest_homework.grade_answer(model, "on=X_test")
    assert grade.points == points, grade
    assert grade.relation != "could not be compared", grade.message


def test_a_model_fitted_on_misaligned_labels_earns_nothing(forest_homework):
    model = "Forest(9, random_state=0).fit(X_train, y_train[::-1])"
    assert not forest_homework.grade_answer(model, "on=X_test").points


def test_other_predictions_from_the_same_seed_are_undecided(tmp_path):
    model = "Tree(max_depth=3, random_state=0).fit(X_train, y_train, WEIGHTS)"
    source = f"lt.hand_in('q', {model.replace('WEIGHTS', '1 + 9 * y_train')}, on=X_test)"
    homework = Homework(tmp_path, source, setup=SETUP)
    assert homework.grade_answer(model.replace("WEIGHTS", "None"), "on=X_test").points is None


def test_any_class_may_reach_the_score_but_not_by_fitting_the_test_rows(tmp_path):
    arguments = "on=X_test, truth=y_test, scores={0.75: 1}, may_vary='class'"
    source = f"lt.hand_in('q', Tree(max_depth=2, random_state=0){FIT}, {arguments})"
    homework = Homework(tmp_path, source, setup=SETUP)
    models = f"Forest(3, random_state=0){FIT}", "Tree(random_state=0).fit(X, y)"
    assert [homework.grade_answer(model, "on=X_test").points for model in models] == [1, None]


SCORE = """
A, B, a, b = train_test_split(X, y, random_state=SEED)
lt.hand_in("holdout", Tree(max_depth=3, random_state=0).fit(A, a).score(B, b))
lt.hand_in("folds", cross_val_score(lt.CARTClassifier(max_depth=1), X, y, cv=3).mean())
"""


@pytest.fixture(scope="module")
def score_homework(tmp_path_factory):
    return Homework(tmp_path_factory.mktemp("score"), SCORE.replace("SEED", "0"), setup=SETUP)


def test_a_score_that_the_students_own_seed_reproduces_is_correct(score_homework):
    grade = score_homework.grade("SEED = 42", SCORE)["holdout"]
    assert grade.points == 1 and "student's seeds" in grade.relation


def test_a_score_within_the_range_of_other_seeds_is_undecided(score_homework):
    source = SCORE.replace("SEED", "6 * 7").replace(
        "3).mean", "KFold(3, shuffle=True, random_state=3 - 2)).mean"
    )
    grades = score_homework.grade(source).values()
    assert [grade.points for grade in grades] == [None, None]
    assert {grade.relation for grade in grades} == {"within the range that other seeds give"}


RESAMPLING = """
from sklearn.tree import DecisionTreeRegressor
A, B, a, b = train_test_split(X, y, random_state=0, {split})
lt.hand_in("mean", B.iloc[:, 3].mean())
model = DecisionTreeRegressor(max_depth=2, random_state=0)
lt.hand_in("folds", cross_val_score(model, A, a, cv={cv}).mean())
"""
SHUFFLED = "KFold(3, shuffle=True, random_state=1)"


@pytest.mark.parametrize(
    ("prompt", "expected", "submitted", "accepted"),
    [
        ("", ("", "3"), ("stratify=y", "3"), [True, True]),
        ("", ("", "3"), ("stratify=y", SHUFFLED), [True, True]),
        ("", ("", "3"), ("", SHUFFLED.replace("3", "4")), [True, False]),
        ("", ("", "3"), ("stratify=y, test_size=0.5", "3"), [False, False]),
        ("", ("stratify=y", "3"), ("", "3"), [False, False]),
        ("", ("", SHUFFLED), ("", "3"), [True, False]),
        ("", ("", "KFold(3)"), ("", SHUFFLED), [True, False]),
        ("Do not stratify.", ("", "3"), ("stratify=y", "3"), [False, False]),
        ("Use unshuffled folds.", ("", "3"), ("", SHUFFLED), [True, False]),
    ],
)
def test_only_unspecified_resampling_options_are_replayed(
    tmp_path, prompt, expected, submitted, accepted
):
    sources = [RESAMPLING.format(split=split, cv=cv) for split, cv in (expected, submitted)]
    homework = Homework(tmp_path, sources[0], setup=SETUP)
    notebook = json.loads(homework.path.read_text())
    notebook["cells"].insert(0, {"cell_type": "markdown", "source": prompt})
    homework.path.write_text(json.dumps(notebook))
    homework.autograder.solution = read_solution(homework.path)
    assert [grade.points == 1 for grade in homework.grade(sources[1]).values()] == accepted


ONE_HOT_SETUP = """
from sklearn.compose import make_column_transformer
from sklearn.preprocessing import OneHotEncoder
table = X.rename(columns=lambda name: name.replace(" ", "_"))
table["size"] = pd.cut(table.pop("mean_radius"), [0, 12, 15, 99], labels=list("sml")).astype(str)
encoded = pd.get_dummies(table)
encoder = make_column_transformer((OneHotEncoder(), ["size"]), remainder="passthrough")
forest = Forest(5, random_state=0)
"""
ONE_HOT_FIT = "lt.hand_in('q', {0}.fit({1}[:200], y[:200]), on={1}[200:])"


@pytest.mark.parametrize(
    ("model", "features", "points"),
    [
        ("forest", "encoded.iloc[:, ::-1]", 1),
        ("forest", "pd.get_dummies(table, drop_first=True)", 1),
        ("make_pipeline(encoder, forest)", "table", 1),
        ("forest", "encoded.drop(columns='mean_texture')", None),
        ("forest", "encoded.drop(columns=['size_s', 'size_m'])", None),
        ("forest", "encoded.assign(target=y)", None),
        ("forest", "encoded.assign(mean_texture=y)", None),
    ],
)
def test_rearranged_features_give_the_same_model(tmp_path, model, features, points):
    source = ONE_HOT_FIT.format("forest", "encoded")
    homework = Homework(tmp_path, source, setup=SETUP + ONE_HOT_SETUP)
    assert homework.grade(ONE_HOT_FIT.format(model, features))["q"].points == points


def test_a_score_far_outside_that_range_is_incorrect(score_homework):
    assert score_homework.grade_answer("0.41", name="holdout").points == 0


def test_correct_answers_need_no_runs_with_other_seeds(tmp_path):
    homework = Homework(tmp_path, SCORE.replace("SEED", "0"), setup=SETUP)
    with patch.object(autograder, "measure_sensitivities", side_effect=AssertionError):
        assert homework.grade(SCORE.replace("SEED", "0"))["folds"].points == 1


def test_no_zero_follows_an_accepted_alternative(tmp_path):
    source = "lt.hand_in('a', 10, accept={'without duplicates': 7}); lt.hand_in('b', 20)"
    homework = Homework(tmp_path, source)
    points = [
        homework.grade(f"lt.hand_in('a', {a}); lt.hand_in('b', 14)")["b"].points for a in (10, 7)
    ]
    assert points == [0, None]


@pytest.mark.parametrize(
    ("source", "is_seeded"),
    [
        (f"Tree(max_depth=2){FIT}", False),
        ("train_test_split(X)", False),
        ("X.sample(3)", False),
        ("import random; random.random()", False),
        ("np.random.default_rng().random()", False),
        ("np.random.RandomState(None)", False),
        ("np.random.rand(), np.random.seed(0)", False),
        (f"np.random.seed(0); Tree(){FIT}", True),
        ("import random; random.seed(1); random.random()", True),
        ("np.random.default_rng(seed=3).random()", True),
    ],
)
def test_an_unseeded_draw_is_rejected_with_its_cell(tmp_path, source, is_seeded):
    solution = Homework(tmp_path, source, "lt.hand_in('q', 1)", setup=SETUP).autograder.solution
    assert build_questions(solution)  # `lt.mark` still grades what an earlier release handed out
    if is_seeded:
        assert build_questions(solution, require_seeds=True)
    else:
        with pytest.raises(ValueError, match=r"cell 3 .* (unseeded|without a seed)"):
            build_questions(solution, require_seeds=True)
