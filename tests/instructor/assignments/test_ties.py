"""A tied choice is correct whichever idiom the solution uses, and a coincidence is not."""

import pytest
from homework import Homework

SETUP = """
import statistics
from collections import Counter
from operator import itemgetter
depths, scores = [2, 4, 6, 8], [0.71, 0.93, 0.93, 0.85]
by_depth = dict(zip(depths, scores))
results = pd.DataFrame({"depth": depths, "train": [0.8, 1.0, 1.0, 1.0], "cv": scores})
labels = pd.Series(list("abbccd"))
"""
LOOP = """
best_score = -1
for depth in depths:
    score = by_depth[depth]
    if score > best_score:
        best_score, answer = score, depth
"""


@pytest.mark.parametrize(
    "source",
    [
        "answer = depths[np.argmax(scores)]",
        "answer = depths[scores.index(max(scores))]",
        "answer = depths[np.argmin(1 - np.array(scores))]",
        "answer = max(by_depth, key=by_depth.get)",
        "answer = max(depths, key=lambda depth: by_depth[depth])",
        "answer = sorted(by_depth.items(), key=itemgetter(1), reverse=True)[0][0]",
        "answer = pd.Series(by_depth).idxmax()",
        "answer = pd.Series(by_depth).sort_values(ascending=False).index[0]",
        "answer = results.loc[results['cv'].idxmax(), 'depth']",
        "answer = int(results.sort_values('cv', ascending=False).iloc[0]['depth'])",
        "def choose(t):\n    return t.set_index('depth').cv.idxmax()\nanswer = choose(results)",
        LOOP,
    ],
)
def test_a_tied_depth_is_correct(tmp_path, source):
    homework = Homework(tmp_path, source, "lt.hand_in('q', answer)", setup=SETUP)
    points = [homework.grade_answer(depth).points for depth in (4, 6, 8)]
    assert points[:2] == [1, 1] and not points[2]


@pytest.mark.parametrize(
    "answer",
    [
        "labels.value_counts().index[0]",
        "labels.mode()[0]",
        "Counter(labels).most_common(1)[0][0]",
        "statistics.mode(labels)",
        "max(sorted(set(labels)), key=list(labels).count)",
    ],
)
def test_a_tied_majority_class_is_correct(tmp_path, answer):
    homework = Homework(tmp_path, f"lt.hand_in('q', {answer})", setup=SETUP)
    assert [homework.grade_answer(repr(name)).points for name in "bcd"] == [1, 1, 0]


@pytest.mark.parametrize(
    ("arguments", "submitted"),
    [
        ("depths[np.argmax(scores)], ties=False", "6"),
        ("len(scores) - 3", "2"),
        ("labels.iloc[1]", "'c'"),
    ],
)
def test_a_tie_that_does_not_decide_the_answer_earns_nothing(tmp_path, arguments, submitted):
    homework = Homework(tmp_path, f"lt.hand_in('q', {arguments})", setup=SETUP)
    assert not homework.grade_answer(submitted).points


def test_equal_predictions_are_not_a_tie_between_counts(tmp_path):
    source = "predictions = np.arange(40) % 2\nlt.hand_in('q', int(predictions.sum()) - 17)"
    assert Homework(tmp_path, source).grade_answer("5").points == 0


def test_an_unconfirmed_tie_is_undecided(tmp_path):
    homework = Homework(tmp_path, "lt.hand_in('q', len(scores) - 3)", setup=SETUP)
    grade = homework.grade_answer("2")
    assert (grade.points, grade.relation) == (None, "a possible tie")


def test_a_tie_within_a_top_three_is_correct(tmp_path):
    source = """
names, weights = pd.Index(list("pqrst")), np.array([0.5, 0.1, 0.3, 0.1, 0.0])
lt.hand_in('q', names[np.argsort(-weights, kind='stable')[:3]])"""
    homework = Homework(tmp_path, source)
    assert [homework.grade_answer(list(top)).points for top in ("prs", "prt")] == [1, 0]


def test_a_tied_grid_point_is_correct_and_so_is_what_follows_from_it(tmp_path):
    setup = """
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier
X = np.arange(24).reshape(-1, 1) % 4
y = X[:, 0] % 3 == 0
"""
    source = """
search = GridSearchCV(DecisionTreeClassifier(random_state=0), {"max_depth": GRID}, cv=2).fit(X, y)
lt.hand_in("parameters", search.best_params_)
lt.hand_in("capacity", 2 ** search.best_estimator_.max_depth)"""
    homework = Homework(tmp_path, source.replace("GRID", "[1, 3, 5]"), setup=setup)
    tied, worse = (homework.grade(source.replace("GRID", grid)) for grid in ("[5, 3]", "[1]"))
    assert [grade.points for grade in tied.values()] == [1, 1]
    assert not any(grade.points for grade in worse.values())
