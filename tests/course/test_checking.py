"""Splits, labels, functions and models as answers, and how `lt.check` speaks."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import lessontools as lt
from lessontools.course.exercises.lab1_penguins import training_birds
from lessontools.course.kinds import AllOf, BestSplit, Choice, Function, InOrder, Mistake, Model
from lessontools.course.marking.checking import exercise_names

X, y = lt.load("churn")


@pytest.mark.parametrize(
    "answer",
    [
        "bill <= 82.5",
        "bill ≤ 82,5",
        "Bill<82.5?",
        "bill > 82.5",
        "bill at 165/2",
        ("bill", 82.5),
        ["bill", "82,5"],
        ("bill", "<=", np.float32(82.5)),
        pd.Series(["bill <= 82.5"]),
    ],
)
def test_ways_to_write_a_split(answer):
    assert lt.check("example-2", answer)


@pytest.mark.parametrize(
    ("answer", "says"),
    [
        ("bill <= 70", "data value"),
        ("bill < 95", "data value"),
        ("bill <= 95", "data value"),
        ("bill <= 80", "halfway"),
        ("bill", "whole split"),
        ("bil <= 82.5", "Did you mean 'bill'"),
        ("bill <= lots", "must be a number"),
        (82.5, "Name the column"),
        ("bill <= 500", "splits nothing"),
        ("bill <= 105", "another does better"),
    ],
)
def test_wrong_splits_are_explained_without_the_answer(answer, says):
    verdict = lt.check("example-2", answer)
    assert not verdict
    assert says in verdict.message
    assert "82.5" not in verdict.message


def test_the_winner_of_a_wrong_method_is_named():
    # Unweighted, cutting off the first row scores 0.247, and the true winner 0.32.
    exercise = BestSplit(pd.DataFrame({"x": range(1, 11)}), list("abaaabbbab"))
    assert exercise.judge(5.5)
    assert exercise.judge(1.5).mistake == "the winner when children are not weighted"
    assert exercise.judge(2.5).mistake == "the worst split taken for the best"


def test_known_fault_a_hidden_tie_either_winner_is_accepted():
    tied = BestSplit(pd.DataFrame({"a": [1, 2, 3, 4], "b": [10, 20, 30, 40]}), [0, 0, 1, 1])
    for answer in ("a <= 2.5", "b <= 25"):
        assert tied.judge(answer)
        assert "tie" in tied.judge(answer).message


def test_categories_and_subsets():
    colours = BestSplit(pd.DataFrame({"colour": list("AABBCC")}), [1, 1, 0, 0, 1, 1])
    right = [
        "colour = B",
        "colour != b",
        "colour in {A, C}",
        ("colour", {"C", "A"}),
        "B",
        ["A", "C"],
    ]
    assert all(colours.judge(each) for each in right)
    assert not colours.judge("colour = A")
    assert "no value of colour" in colours.judge("colour = D").message


def test_a_column_with_a_sign_in_its_name():
    table = pd.DataFrame({"safety=low": [0, 0, 1, 1], "safety": [1, 2, 1, 2]})
    assert BestSplit(table, list("aabb")).judge("safety=low <= 0.5")


def test_multiway_roots_by_gain_and_by_gain_ratio():
    tickets, same_day = lt.load("tickets")
    tickets = tickets.assign(id=tickets.index.astype(str))
    root = BestSplit(tickets, same_day, None, "entropy", "multiway", by="gain_ratio")
    assert root.judge("Channel")
    assert root.judge("id").mistake == "the largest gain, not gain ratio"
    assert not root.judge("category")


@pytest.mark.parametrize("name", ["churn", "afternoons", "tickets", "replies", "flats"])
def test_exactly_the_winners_of_a_split_table_pass(name):
    table, exercise = lt.split_table(*lt.load(name)), BestSplit(*lt.load(name))
    assert [bool(exercise.judge(each)) for each in table["question"]] == table["best"].tolist()


def test_a_bare_threshold_or_column_where_the_exercise_allows_it():
    assert BestSplit(X, y, "tenure").judge(4)
    assert BestSplit(X, y, column_only=True).judge("bill")
    assert not BestSplit(X, y, column_only=True).judge("tenure")


def test_labels_sets_and_lists():
    assert Choice(np.True_).judge("yes")
    assert Choice(["a", "b"]).judge("B")
    assert not Choice(["a", "b"]).judge(["a", "c"])
    assert "Choose one of" in Choice("left", among=["left", "right"]).judge("lift").message
    assert AllOf([2, 5]).judge({5.0: 1, 2.0: 1}.keys())
    assert AllOf(["H", "K"]).judge("k and h")
    assert "not all of yours" in AllOf([2, 5]).judge([2, 5, 6]).message
    assert "wrong way round" in InOrder([4, 3, 1]).judge("1, 3, 4").message
    assert "item 2" in InOrder([0.5, 0.25]).judge([0.5, 0.3]).message
    assert "too short" in InOrder([4, 3]).judge([4]).message


def test_functions():
    def loud(counts):
        print("working")
        counts *= 2
        return 1 - sum((n / sum(counts)) ** 2 for n in counts)

    assert lt.check("example-5", loud)
    matching = lt.check("example-5", lambda c: (c**2).sum() / c.sum() ** 2)
    assert matching.mistake == "the chance that two labels match"
    assert "Given [1, 3], your function stopped with IndexError" in repr(
        lt.check("example-5", lambda counts: counts[9])
    )
    for unwritten in (lambda counts: ..., lambda counts: None, lambda counts: 1 - ...):
        assert lt.check("example-5", unwritten).status == "blank"
    assert "function itself" in lt.check("example-5", 0.375).message


def test_a_mean_of_probabilities_does_not_pass_for_a_vote():
    def by_mean(probabilities):
        return (probabilities.mean(axis=0) > 0.5).tolist()

    assert lt.check("forests-3", by_mean).mistake == "averaged probabilities"


def test_a_function_that_changes_its_input_spoils_nothing():
    exercise = Function(lambda values: values[0], [[3, 1, 2]])
    assert not exercise.judge(lambda values: values.sort() or values[0])
    assert exercise.judge(lambda values: 3)


def test_models_of_either_library_and_of_ones_own():
    class ByHand:
        def predict(self, rows):
            return np.where((rows["bill"] > 82.5) & (rows["tenure"] <= 15), "yes", "no")

    tree = DecisionTreeClassifier(max_depth=2, random_state=0)
    assert "not fitted" in lt.check("example-6", tree).message
    assert lt.check("example-6", ByHand())
    assert lt.check("example-6", tree.fit(X.to_numpy(), y))
    assert lt.check("example-6", make_pipeline(StandardScaler(), tree).fit(X, y))
    assert (
        lt.check("example-6", DecisionTreeClassifier().fit(X, y)).mistake == "a tree with no limit"
    )
    assert "stopped with" in lt.check("example-6", tree.fit(X[["bill"]], y)).message


def test_what_a_model_needs():
    stump, full = (lt.CARTClassifier(max_depth=depth).fit(X, y) for depth in (1, None))
    small = Model(stump, X, needs={"Too big.": lambda m: m.get_n_leaves() < 3}, agreement=0)
    assert small.judge(stump)
    assert small.judge(full).message == "Too big."


def test_a_mistake_is_named_for_every_kind():
    slip = Mistake(["b", "a"], "a slip", "A hint.")
    assert AllOf(["a"], mistakes=[slip]).judge("a, b").mistake == "a slip"
    assert InOrder(["a", "b"], mistakes=[slip]).judge("b, a").mistake == "a slip"
    assert Choice("c", mistakes=[slip]).judge("a").mistake == "a slip"


@pytest.mark.parametrize("name", exercise_names("example"))
def test_unanswered_and_odd_answers_never_raise(name):
    for blank in (..., None, "", "...", [...], ("bill", ...)):
        assert repr(lt.check(name, blank)).startswith("○ No answer yet.")
    odd = [X, y, np.ndarray, X.columns, np.zeros((2, 2)), {}, [], [[]], {1: 2}, object(), b"1", 1j]
    for answer in [*odd, float("nan"), "<=", "(", (1, 2), ("bill", []), len, lambda counts: X]:
        assert not lt.check(name, answer)


def test_typed_text_is_never_run(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    for name in exercise_names("example"):
        assert not lt.check(name, code)
        assert not lt.check(name, f"bill <= {code}")
    assert not list(tmp_path.iterdir())


def test_a_misspelt_name_is_an_error_that_helps():
    with pytest.raises(ValueError, match="Did you mean 'example'"):
        lt.check("exampel-1", 1)
    with pytest.raises(ValueError, match="no exercise called 'example-99'"):
        lt.check("example-99", 1)
    with pytest.raises(TypeError, match="comes first"):
        lt.check(0.238, "example-1")


def test_in_a_notebook_each_verdict_shows_once():
    cells = [
        "from lessontools import check",
        "check('example-3')\nr = check('example-3', 11)\nr",
        "r",
    ]
    script = (
        "from IPython import InteractiveShell\n"
        f"for cell in {cells}: InteractiveShell.instance().run_cell(cell, True); print('|')"
    )
    run = [sys.executable, "-X", "utf8", "-c", script]
    _, checks, later, _ = subprocess.check_output(run, encoding="utf-8").split("|")
    assert (checks.count("No answer yet"), checks.count("Right"), later.count("Right")) == (1, 1, 1)


def test_a_tree_fitted_on_other_rows_is_told_so_and_blamed_for_nothing_else():
    X, y = training_birds()
    tree = DecisionTreeClassifier(criterion="entropy", max_depth=2, random_state=0)
    verdict = lt.check("lab1-penguins-3", tree.fit(X[:60], y[:60]))
    assert verdict.mistake is None
    assert "fitted on 60 rows, not 256" in verdict.message


def test_a_misspelt_column_beside_a_threshold_gets_the_nearest_name():
    assert "mean 'sepal length (cm)'" in lt.check("best-split-3", ("sepal lenght", 5.45)).message


RIGHT_AS_TYPED = {
    "growing-1": [
        ["x <= 2.5", "x <= 5.5"], "x ≤ 2.5 then x ≤ 5.5", "2,5 and 5,5", "2,5 5,5", "2.5,5.5",
        "first 2.5, then 5.5", "2.5 & 5.5",
    ],
    "instability-3": ["A & D", "customers A and D", "d, a", "AD", "A D", {"A", "D"}, "A; D."],
    "id3-3": ["persons then buying", "persons buying", "Persons, then Buying", "persons → buying"],
    "reading-1": ["support 0.5, confidence 0.667", "6 of 12 and 4 of 6", ("50%", "2/3")],
    "reading-2": ["rule 4", "Rule four"],
    "reading-3": ["char_freq_!", "char_freq_! <= 0.0775", "the column char_freq_!"],
    "questions-2": ["depth 5", "a depth of five", "max_depth=5"],
    "best-split-2": ["t = 4", "threshold 4", "sun <= 4", "Is sun at most 4?"],
    "best-split-3": [("sepal length", 5.45), "sepal length is less than or equal to 5.45"],
    "instability-2": [(0.49, "fraud"), "0,49 fraud", "Gini 0.49, predicts fraud", ("fraud", 0.49)],
    "importance-3": [(14, False), [14, "no"], "14 features, no", "14 no", (14.0, np.False_)],
    "boosting-3": [(3, 0), "3 and 0", "3.0, 0.0"],
}  # fmt: skip


@pytest.mark.parametrize("name", RIGHT_AS_TYPED)
def test_a_right_answer_is_right_however_it_is_typed(name):
    for answer in RIGHT_AS_TYPED[name]:
        assert repr(lt.check(name, answer)) == "✓ Right.", answer


@pytest.mark.parametrize(
    ("name", "answer", "says"),
    [
        ("importance-3", (14, True), "first part is right, but not the second"),
        ("importance-3", "14 yes", "first part is right, but not the second"),
        ("importance-3", (19, False), "the number of questions"),
        ("importance-3", (14, "perhaps"), "yes or no"),
        ("instability-2", (0.49, "honest"), "most weight"),
        ("instability-2", (0, 49), "decimal point"),
        ("boosting-3", (0, 3), "stumps comes first"),
        ("growing-3", (8, False), "takes one number"),
        ("growing-3", "not 8", "Give one number"),
        ("growing-1", "x <= 5.5 then x <= 2.5", "other cut at the root"),
        ("instability-3", "A, B", "not the ones"),
        ("best-split-2", "sun below 5", "data value"),
        ("reading-1", [6, 4], "a share, not a count"),
    ],
)
def test_a_wrong_answer_in_words_or_in_parts_is_told_what_is_wrong(name, answer, says):
    verdict = lt.check(name, answer)
    assert not verdict
    assert says in verdict.message


@pytest.mark.parametrize("answer", [0.49, "0,49", "Gini = 0,49"])
def test_the_first_part_alone_is_incomplete(answer):
    assert lt.check("instability-2", answer).status == "incomplete"
    assert lt.check("instability-2", "fraud").status == "incomplete"
    assert lt.check("instability-2", 0.3).status == "wrong"
