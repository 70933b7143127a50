"""Each form of answer is correct (4 points), incorrect (fewer), or left to a reviewer (None)."""

import pytest
from homework import Homework, get_record, run_cells
from hypothesis import given, settings
from hypothesis import strategies as st

SETUP = """
from lessontools.course import kinds
X, y = lt.load("churn")
stump, full = lt.CARTClassifier(max_depth=1).fit(X, y), lt.CARTClassifier().fit(X, y)
importances = pd.Series({"age": 0.512345, "bill": 0.312345, "city (code)": 0.1, "debt": 0.07531})
table = pd.DataFrame({"a": [1, 2, 3, 4], "b": [5, 6, 7, 8], "c": list("rrgb")})
matrix = np.array([[50, 3], [9, 21]])
correlations = pd.Series({"area": 0.79, "radius": 0.77, "texture": 0.76, "symmetry": 0.3})
"""
SAMPLE = "me.sample(table[['a', 'b']], pd.Series(list('xxyy')), 4) and "
NATS = 'key=kinds.impurity_of(y, "entropy"), part_marks={"natural logarithms": 1}'
CASES = "on=[1, 2, 3, 4]"
DOUBLE = f'{CASES}, slips={{"squared": lambda n: n * n}}, part_marks=True'
TOP_THREE = "list(importances.nlargest(3).index)"
FOREST = "'random forest' if len(X) else 'gradient boosting'"
R2_SCORES = "{'train': 1.0, 'test': 0.25}"
REVIEW = None


@pytest.mark.parametrize(
    ("expected", "options", "submitted", "points"),
    [
        ("45 / 98", "", "'45.9%'", 4),
        ("45 / 98", "", "np.float32(45 / 98)", 4),
        ("45 / 98", "", "round(45 / 98, 2)", 4),
        ("45 / 98", "", "100 * 45 / 98", 4),
        ("45 / 98", "", "0.4597123", REVIEW),
        ("45 / 98", "", "0.47", REVIEW),
        ("45 / 98", "", "-45 / 98", REVIEW),
        ("45 / 98", "", "53 / 98", REVIEW),
        ("45 / 98", "", "45", REVIEW),
        ("45 / 98", "", "0.7", 0),
        ("45 / 98", "tolerance=0.02", "0.47", 4),
        ("45 / 98", "tolerance=0.002", "0.47", 0),
        ("45 / 98", "accept={'other': 0.7}", "0.7", 4),
        ("0.93", "", "93", 4),
        ("284 / 300", "", "285 / 300", REVIEW),
        ("0.996", "", "round(1.0, 2)", REVIEW),
        ("round(45 / 98, 2)", "", "45 / 98", 4),
        ("0.46", "", "45 / 98", REVIEW),
        ("np.int64(1200)", "", "1201", 0),
        ("1987.0", "", "1990", REVIEW),
        ("1", "", "100", REVIEW),
        ("41.5", "", "'41.5%'", 4),
        ("3", "", "{'max_depth': 3}", 4),
        ("3", "", "[3, 4]", REVIEW),
        ("3", "", "...", 0),
        ("None", "form='label'", "None", 4),
        ("3", "key=kinds.Choice([3, 5])", "5.0", 4),
        ("3", "slips={'the root': 4}, part_marks={'the root': 1}", "np.array([4])", 1),
        ("0.4612", "slips={'other rows': 0.4588}", "0.46", REVIEW),
        ("0.4612", "slips={'other rows': 0.4612}", "0.46", 4),
        ("0.4612", "slips={'per hundred': 46.12}", "46.12", 0),
        ("lt.entropy(y)", NATS, "0.679", 1),
        ("0.5", "rubric={'Shows the working': 4}", "0.5", REVIEW),
        ("np.True_", "", "'Yes'", 4),
        ("True", "", "1", 4),
        ("True", "", "False", 0),
        ("'>50K'", "", "' >50k'", 4),
        ("'no'", "", "'I would say that it is no'", REVIEW),
        ("y.mode()[0]", "", "0", REVIEW),
        ("importances.idxmax()", "", "importances.nlargest(1)", 4),
        ("importances.idxmax()", "", "'bill'", 0),
        ("importances.idxmax()", "", "'remainder__age'", 4),
        ("importances.index[2]", "", "'city'", 4),
        ("correlations.idxmax()", "", "'radius'", REVIEW),
        ("correlations.idxmax()", "", "'symmetry'", 0),
        ("correlations.idxmax()", "slips={'signed': 'radius'}", "'radius'", 0),
        ("pd.Series({'a': 51, 'b': 49}).idxmax()", "", "'b'", 0),
        ("correlations.nlargest(2).index", "", "['texture', 'area']", REVIEW),
        ("correlations.nlargest(2).index", "", "['area', 'symmetry']", 0),
        (FOREST, "", "'forest'", 4),
        (FOREST, "", "'RF'", 4),
        (FOREST, "", "'RandomForestClassifier'", 4),
        (FOREST, "", "'GradientBoostingClassifier'", REVIEW),
        (FOREST, "", "'not the forest'", REVIEW),
        (FOREST, "", "'classifier'", REVIEW),
        ("'random forest'", "", "'forest'", REVIEW),
        ("'pruned tree' if len(X) else 'full tree'", "", "'tree'", REVIEW),
        ("'no pruning' if len(X) else 'depth limit'", "", "'pruning'", REVIEW),
        ("'gradient boosting' if len(X) else 'AdaBoost'", "", "'boosting'", REVIEW),
        (R2_SCORES, "", "{'test_r2': 0.25, 'training_r2': 1.0}", 4),
        (R2_SCORES, "", "{'test_r2': 1.0, 'train_r2': 0.25}", REVIEW),
        ("table.columns[table.columns != 'b']", "", "['c', 'a']", 4),
        ("[name for name in table if name != 'b']", "", "['c', 'a']", 4),
        ("table.columns[table.columns != 'b']", "", "['b', 'a']", 0),
        ("table.columns[::2]", "", "['c', 'a']", REVIEW),
        ("sorted([name for name in table if name != 'b'])[::-1]", "", "['a', 'c']", REVIEW),
        (
            "table.nunique()[table.columns != 'b'].sort_values(ascending=False).index",
            "",
            "['c', 'a']",
            REVIEW,
        ),
        ("'It fits noise.'", "", "'Overfitting'", REVIEW),
        (TOP_THREE, "", "importances.nlargest(3)", 4),
        (TOP_THREE, "", "list(importances.nlargest(3).items())", 4),
        (TOP_THREE, "", "importances.nlargest(3).reset_index()", 4),
        (TOP_THREE, "", "importances.nlargest(3).index[::-1]", REVIEW),
        (TOP_THREE, "", "set(importances.nlargest(4).index)", REVIEW),
        (TOP_THREE, "", "importances.nsmallest(3).index", 0),
        ("importances", "", "importances[::-1].to_dict()", 4),
        ("importances", "", "importances.values.round(3)", 4),
        ("importances", "", "importances.to_frame()", 4),
        ("importances", "", "100 * importances", 4),
        ("{'S': 9, 'C': 4}", "", "{'C': 9, 'S': 4}", REVIEW),
        ("{'d': None, 'm': 4}", "", "{'tree__m': 4, 'tree__d': None}", 4),
        ("{1: 9, 0: 4}", "part_marks=True", "pd.Series([4.0, 2.0])", 2),
        ("matrix", "", "pd.DataFrame(matrix, list('ny'), list('ny'))", 4),
        ("matrix", "", "matrix.ravel()", 4),
        ("matrix", "", "matrix.T", REVIEW),
        ("matrix", "", "matrix[::-1, ::-1]", REVIEW),
        ("matrix", "", "matrix / matrix.sum()", REVIEW),
        ("matrix", "", "matrix + 7", 0),
        ("pd.DataFrame(matrix)", "", "pd.DataFrame(matrix).iloc[::-1, ::-1]", 4),
        ("[0.25, 0.5]", "part_marks=True", "[0.25, 0.9]", 2),
        ("[3, 0.5]", "tolerance=0.1", "[3.05, 0.55]", 4),
        ("{'age', 'bill'}", "", "['Bill', 'age']", 4),
        ("set(importances.index[:2])", "part_marks=True", "['age', 'AGE']", 2),
        ("set(importances.index[:2])", "part_marks=True", "importances.index", 0),
        ("'bill <= 82.5'", "", "('Bill', 82.5)", 4),
        ("f'bill <= {25.49 / 2:.2f}'", "", "'bill <= 12.745'", 4),
        ("('bill', 82.5)", "", "'bill > 82,5'", 4),
        ("'bill <= 17.285'", "", "f'x[{list(X).index(\"bill\")}] <= 17.29'", 4),
        ("'bill <= 82.5'", "", "'tenure <= 82.5'", 0),
        ("'bill <= 82.5'", "", "'amount <= 82.5'", REVIEW),
        (SAMPLE + "'a <= 2.5'", "", "'b <= 6.5'", 4),
        (SAMPLE + "'a <= 2.5'", "ties=False", "'b <= 6.5'", 0),
        (SAMPLE + "'a <= 2.5'", "", "'a <= 2'", REVIEW),
        (SAMPLE + "'a <= 1.5'", "", "'a <= 2.5'", 0),
        ("me.sample(table, 4) is None or 'c = r'", "", "'c in {b, g}'", 4),
        ("lambda n: n / 7", CASES, "lambda n: round(n / 7, 3)", 4),
        ("lambda n: n / 7", CASES, "lambda n: n / 5", 0),
        ("lambda n: n / 7", CASES, "lambda n: n / 7 if n > 1 else 0", REVIEW),
        ("lambda n: n / 7", CASES, "lambda n: 1 / (n - 1)", REVIEW),
        ("lambda n: 2 * n", DOUBLE, "lambda n: np.float64(n + n)", 4),
        ("lambda n: 2 * n", DOUBLE, "lambda n: n**2", 1),
        ("lambda n: {n: (n, np.nan)}", CASES, "lambda n: {n: [n * 1.0, np.nan]}", 4),
        ("stump", "on=X", "lt.CARTClassifier(max_depth=1).fit(X.iloc[:, ::-1], y)", 4),
        ("stump", "on=X", "lt.CARTClassifier(max_depth=1).fit(X, y.factorize()[0])", 4),
        ("stump", "on=X", "full", REVIEW),
        ("stump", "on=X, slips={'no limit': full}", "full", 0),
        ("stump", "on=X, accept={'no limit': full}", "full", 4),
        ("full", "on=X, truth=y, may_vary='hyperparameters'", "stump", 0),
        ("full", "on=X, truth=y, scores={0.8: 1, 0.9: 4}", "stump", 1),
        (
            "full",
            "on=X, truth=y, scores={2: 3, 0: 4}, metric=lambda t, p: (t != p).sum()",
            "stump",
            3,
        ),
    ],
)
def test_points(tmp_path, expected, options, submitted, points):
    homework = Homework(
        tmp_path, f"list(X); lt.hand_in('q', {expected}, 4, {options})", setup=SETUP
    )
    inputs = CASES if CASES in options else "on=X" * ("on=X" in options)
    grade = homework.grade_answer(submitted, inputs)
    assert grade.points == points, grade
    assert grade.relation != "could not be compared", grade.message


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("...", "students' copy"),
        ("None", 'form="label"'),
        ("abs", "needs `on=`"),
        ("object()", "cannot be compared"),
        ("lambda n: object(), on=[1]", "cannot be compared"),
        ("[1, [2]]", "takes a list"),
        ("np.float64('nan')", "takes a number"),
        ("me.sample(X, y, 12) and full", "memorises them"),
        (SAMPLE + "stump", "Give `on=`"),
        ("1, truth=y", "takes no `truth`"),
        ("1, accept=[2]", "must name each answer"),
        ("1, reread='javascript:x'", "http or https"),
        ("1, part_marks=True", "for slips by name"),
        ("1, slips={'one': 2}, part_marks={'ome': 1}", "Did you mean 'one'"),
        ("1, key=kinds.Number(2)", "own answer does not earn"),
        ("1, key=1", "kinds.Number"),
        ("stump, on=X, scores={0.5: 4}", "`truth`"),
        ("stump, on=X, truth=y[:3]", "3 labels"),
        ("stump, on=X, may_vary='seed'", "may_vary"),
        ("stump, on=X, truth=y, metric=max", "higher or lower"),
        ("'text', 4, rubric={'a': 1, 'b': 2}", "adds up to 3"),
    ],
)
def test_a_question_that_cannot_be_graded_is_rejected(tmp_path, arguments, message):
    with pytest.raises(ValueError, match=message):
        Homework(tmp_path, f"lt.hand_in('q', {arguments})", setup=SETUP).grade()


def test_feedback_locates_wrong_items_without_revealing_them(tmp_path):
    grade = Homework(tmp_path, "lt.hand_in('q', [71, 72, 73])").grade_answer("[5, 72, 6]")
    assert "items 1, 3" in grade.message and "71" not in grade.message + grade.relation
    assert (grade.submitted, grade.expected) == ("[5, 72, 6]", "[71, 72, 73]")


@pytest.mark.parametrize(
    ("function", "relation"),
    [("lambda n: n / 7", "correct on every shared"), ("lambda n: n / 5", "incorrect on a shared")],
)
def test_a_function_with_another_case_is_grouped_by_its_shared_cases(tmp_path, function, relation):
    homework = Homework(tmp_path, f"lt.hand_in('q', lambda n: n / 7, {CASES})")
    grade = homework.grade_answer(function, "on=[1, 2, 3, 9]")
    assert grade.points is None and grade.relation.startswith(relation)


def test_figures_go_to_a_reviewer_as_images(tmp_path):
    setup = "from matplotlib.figure import Figure\nax = Figure((2, 2)).subplots()"
    homework = Homework(tmp_path, "ax.plot([1, 2]); lt.hand_in('q', ax.figure, 3)", setup=setup)
    empty, drawn = homework.grade_answer("ax"), homework.grade_answer("ax.plot([1, 2])")
    assert empty.points is drawn.points is None and empty.relation == "an empty figure"
    assert drawn.image == drawn.expected_image != empty.image and drawn.image.startswith("iVBOR")


def test_code_with_a_rubric_goes_to_a_reviewer_as_source(tmp_path):
    source = "def double(n):\n    return 2 * n\nlt.hand_in('q', double, 2, rubric='Is short')"
    grade = Homework(tmp_path, source).grade_answer("lambda n: n + n")
    assert grade.points is None and "n + n" in grade.submitted and "2 * n" in grade.expected


def test_code_beside_a_leftover_blank_is_still_reviewed(tmp_path):
    homework = Homework(tmp_path, "lt.hand_in('q', abs, 2, rubric='Is short')")
    grade = homework.grade_answer(repr("def double(n):\n    ...\n    return n + n"))
    assert grade.points is None and "n + n" in grade.submitted


JSON_VALUES = st.recursive(
    st.booleans() | st.integers(1000) | st.floats(1000, 1e300) | st.text("abc<= ", max_size=12),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(
            st.sampled_from(["items", "names", "shape", "results", "png", "source", "class"]), inner
        )
    ),
    max_leaves=8,
)


def test_an_edited_record_earns_nothing_and_raises_nothing(tmp_path):
    answers = ["0.123456", "'unheard of'", "'bill <= 82.5'", "[0.123456, 7.654321]", "{'x', 'z'}"]
    answers += ["lambda n: n / 7, on=[1, 2]", "stump, on=X", "stump, on=X, truth=y"]
    calls = [f"lt.hand_in('q{index}', {answer})" for index, answer in enumerate(answers)]
    homework = Homework(tmp_path, *calls, setup=SETUP)
    notebook = run_cells([*homework.setup, *(f"lt.hand_in('q{i}', 1)" for i in range(len(calls)))])

    @settings(max_examples=40, derandomize=True, deadline=None)
    @given(JSON_VALUES)
    def check(value):
        for index in range(len(calls)):
            get_record(notebook, index + 2)["answer"] = value
        assert not any(grade.points for grade in homework.grade_notebook(notebook).values())

    check()


@pytest.mark.parametrize(("function", "points"), [("[n / 2, 1.5]", REVIEW), ("[n + 9.5, 3]", 0)])
def test_unnormalised_results_go_to_a_reviewer(tmp_path, function, points):
    homework = Homework(tmp_path, f"lt.hand_in('q', lambda n: [n / (n + 3), 3 / (n + 3)], {CASES})")
    assert homework.grade_answer(f"lambda n: {function}", CASES).points == points


def test_log_loss_is_the_entropy_criterion(tmp_path):
    setup = f"{SETUP}from sklearn.tree import DecisionTreeClassifier"
    model = "DecisionTreeClassifier(criterion='{}', max_depth=1, random_state=0).fit(X, y)".format
    homework = Homework(tmp_path, f"lt.hand_in('q', {model('entropy')}, on=X)", setup=setup)
    assert homework.grade_answer(model("log_loss"), "on=X").points == 1
