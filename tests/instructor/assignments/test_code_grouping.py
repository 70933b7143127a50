"""Normalised code, divergences from the solution, and the groups that they give."""

import pytest

from lessontools.instructor.assignments.records import Submission
from lessontools.instructor.assignments.results import ClassResults, Grade, Question, StudentResult
from lessontools.instructor.assignments.review.answers import collect_answers
from lessontools.instructor.assignments.review.code_slices import extract_slice
from lessontools.instructor.assignments.review.dataflow import find_hand_ins
from lessontools.instructor.assignments.review.divergences import find_divergences
from lessontools.instructor.assignments.review.grouping import group_answers
from lessontools.instructor.lms.roster import Student

QUESTION = Question("q", "number", 2)
SOLUTION = """\
import lessontools as lt
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier
me = lt.student("s1")
X, y = me.sample(*lt.load("penguins"), 200)
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)
tree = DecisionTreeClassifier(max_depth=3, random_state=0).fit(X_train, y_train)
accuracy = tree.score(X_test, y_test)
lt.hand_in("q", accuracy, marks=2)
"""
RESTYLED = [
    "%pip install lessontools\nimport lessontools\nimport sklearn.tree as st",
    "from sklearn import model_selection as ms\nme = lessontools.student('s2')",
    "DEPTH = 3\nclf = st.DecisionTreeClassifier(random_state=0,\n    max_depth=DEPTH)  # shallow",
    "data = me.sample(*lessontools.load('penguins'), 200)\nfeatures, labels = data",
    "this cell has a syntax error",
    "a, b, c, d = ms.train_test_split(features, labels, random_state=0, stratify=labels)",
    "a.head()\nprint(len(a))\nunused = a.describe()",
    "def train(model, rows):\n    model.fit(rows.values, c)\ntrain(clf, a)",
    "lessontools.hand_in('q', float(clf.score(b, d)))",
]
OTHER_IDIOM = "tree.score(X_test, y_test)", "(tree.predict(X_test) == y_test).mean()"
NO_STRATIFY = "stratify=y, ", ""
TRAINING_ROWS = "score(X_test, y_test)", "score(X_train, y_train)"


def edit_solution(*replacements):
    code = SOLUTION
    for old, new in replacements:
        assert old in code
        code = code.replace(old, new)
    return code


def get_slice(*cells, question=QUESTION, cell_index=None):
    return extract_slice(cells, find_hand_ins(cells), question, cell_index)


def group_class(*students):
    """Each student is (code, points) or (code, points, relation). Return their grouped answers."""
    results, submissions = [], {}
    for index, (code, points, *relation) in enumerate(students):
        grade = Grade(points, submitted=f"0.{index}", relation="".join(relation))
        results.append(StudentResult(Student(f"s{index}"), {"q": grade}))
        submissions[f"s{index}"] = Submission([], {}, code_cells=[code] if code else [])
    answers = collect_answers(ClassResults("Trees", [QUESTION], results, []), submissions)
    return group_answers(answers, [SOLUTION])


def test_style_does_not_change_normalised_code():
    restyled = get_slice(*RESTYLED)
    assert restyled.digest == get_slice(SOLUTION).digest
    assert find_divergences(restyled, get_slice(SOLUTION)) == []
    code = "\n".join(restyled.lines.values())
    assert "DEPTH = 3" in code and "def train" in code and "# shallow" in code
    assert "head" not in code and "unused" not in code


@pytest.mark.parametrize(
    ("replacement", "fragments"),
    [
        (NO_STRATIFY, ["train_test_split", "without `stratify=y`"]),
        (TRAINING_ROWS, ["score", "`X_train` instead of `X_test`"]),
        (("max_depth=3", "max_depth=4"), ["`max_depth=4` instead of `max_depth=3`"]),
        (("max_depth=3", "max_depth=3, criterion='entropy'"), ["criterion='entropy'"]),
        (("fit(X_train, y_train)", "fit(X, y)"), ["fit", "`X` instead of `X_train`"]),
        (("X_train, X_test, y_train, y_test", "X_test, X_train, y_test, y_train"), ["fit"]),
        (("X_train, X_test,", "X.dropna(inplace=True)\nX_train, X_test,"), ["dropna"]),
        (("accuracy =", "tree.fit(X_test, y_test)\naccuracy ="), ["fit", "X_test"]),
        (("tree.score(X_test, y_test)", "0.93"), ["constant"]),
        (('"q", accuracy', '"q", 100 * accuracy'), ["100 * accuracy"]),
    ],
)
def test_first_divergence_names_the_mistake(replacement, fragments):
    submitted = get_slice(edit_solution(replacement))
    assert submitted.digest != get_slice(SOLUTION).digest
    summary = find_divergences(submitted, get_slice(SOLUTION))[0].format_summary()
    assert all(fragment in summary for fragment in fragments), summary


def test_slice_follows_mutation_control_flow_and_plotting():
    loop = "s = []\nfor d in range(3):\n    if d > 0:\n        s.append(d)\nhand_in('q', s)"
    assert get_slice(loop).digest != get_slice(loop.replace("> 0", "> 1")).digest
    plot = "import p\nfig, ax = p.subplots()\nax.plot(a)\np.title('A')\nprint(1)\nhand_in('q', fig)"
    lines = get_slice(plot, question=Question("q", "figure", 1)).lines.values()
    assert list(lines) == [line for line in plot.splitlines() if "print" not in line]


def test_slice_is_for_the_graded_cell():
    cells = "hand_in('q', 1)", "hand_in('q', 2)"
    assert get_slice(*cells, cell_index=0).answer.label == "1"
    assert get_slice(*cells).answer.label == "2"


def test_pathological_code_gives_no_slice():
    doubling = [f"def f{n + 1}(x): return f{n}(x) + f{n}(x)" for n in range(40)]
    assert get_slice(*doubling, "hand_in('q', f40(1))") is None
    assert get_slice("hand_in('q', " + "1 + " * 5000 + "1)") is None
    assert get_slice("hand_in('q', 1)\0") is None


def test_idioms_of_accepted_answers_do_not_split_groups():
    first, second, third, both, other_relation = group_class(
        (SOLUTION, 2),
        (edit_solution(OTHER_IDIOM), 2),
        (edit_solution(NO_STRATIFY), 0),
        (edit_solution(NO_STRATIFY, OTHER_IDIOM), 0),
        (edit_solution(TRAINING_ROWS), 0),
        (edit_solution(NO_STRATIFY, TRAINING_ROWS), 0),
        (edit_solution(NO_STRATIFY), 0, "100 times the expected value"),
    )
    assert first.group_key == second.group_key
    assert len({item.group_key for item in (first, third, both, other_relation)}) == 4
    assert [item.signature.parameter for item in second.divergences] == ["stratify"]


def test_mistake_that_is_often_lucky_is_still_shown():
    code = edit_solution(NO_STRATIFY)
    (item,) = group_class(*[(code, 2)] * 5, (code, 0))
    assert item.divergences[0].signature.parameter == "stratify"


def test_other_seeds_share_a_group_and_answers_without_code_do_not():
    codes = [edit_solution(("y, random_state=0", f"y, random_state={seed}")) for seed in (1, 42)]
    assert len({item.group_key for item in group_class(*((code, None) for code in codes))}) == 1
    assert len({item.group_key for item in group_class(("", 0), ("", 0))}) == 2


def test_functions_are_compared_by_their_bodies():
    code = "def f(p):\n    if p:\n        return 2 * p\nhand_in('q', f)"
    divergence, *_ = find_divergences(get_slice(code.replace("2 *", "3 *")), get_slice(code))
    assert "3 * p" in divergence.format_summary()
    assert get_slice(code.replace("p:\n", "p: pass\n    else:\n")).digest != get_slice(code).digest


def test_code_marked_by_rubric_is_grouped_only_up_to_renaming():
    code = "def f(p):\n    return p\nhand_in('q', f)"
    sources = [code, code.replace("p", "x"), code.replace("return", "assert p; return")]
    results = [
        StudentResult(Student(str(index)), {"q": Grade(None, submitted=source)})
        for index, source in enumerate(sources)
    ]
    submissions = {str(i): Submission([], {}, code_cells=[s]) for i, s in enumerate(sources)}
    class_results = ClassResults("Trees", [Question("q", "code", 1)], results, [])
    original, renamed, checked = group_answers(collect_answers(class_results, submissions), [code])
    assert original.group_key == renamed.group_key != checked.group_key
