"""The workshop: its solutions, its verdicts on a beginner's attempts, and what it may import."""

import ast
import inspect
import re
import subprocess
import sys
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingRegressor

import lessontools as lt
from lessontools import plain
from lessontools.course import workshop
from lessontools.course.marking.checking import exercise, exercise_names
from tools.notebooks import ROOT, code_cells, read, tagged

NOTEBOOK = read(ROOT / "book/workshop/build-it-yourself.ipynb")
STEPS = exercise_names("workshop")
CODE = [cell.source for cell in code_cells(NOTEBOOK) if not tagged(cell, "setup")]
SOLUTIONS = [
    cell.source.split("```")[1].removeprefix("python\n")
    for cell in NOTEBOOK.cells
    if tagged(cell, "solution") and cell.source.startswith("```")
]
LIMITS = r", max_depth=inf, min_leaf=1|max_depth == 0 or |, max_depth - 1|, min_leaf"


def bare(source):
    """A function without its annotations, docstring, comments or layout."""
    (function,) = ast.parse(source).body
    function.returns = None
    function.body = function.body[ast.get_docstring(function) is not None :]
    for parameter in function.args.args:
        parameter.annotation = None
    return ast.unparse(function)


def verdict_on(step, source):
    names = vars(plain) | {"__name__": "student", "np": np}
    exec(source, names)
    return lt.check(f"workshop-{step}", names[re.match(r"def (\w+)", source)[1]])


def slipping(step, right, wrong):
    assert right in SOLUTIONS[step - 1]
    return verdict_on(step, SOLUTIONS[step - 1].replace(right, wrong))


@pytest.mark.parametrize("step", range(1, len(STEPS) + 1))
def test_a_solution_is_the_plain_version_and_passes(step):
    wanted = bare(inspect.getsource(exercise(STEPS[step - 1]).key))
    # Step 6 grows without the limits that step 8 adds.
    assert bare(SOLUTIONS[step - 1]) == (re.sub(LIMITS, "", wanted) if step == 6 else wanted)
    assert verdict_on(step, SOLUTIONS[step - 1])


@pytest.mark.parametrize(
    ("step", "source"),
    [
        (1, "def f(y): return np.unique(y, return_counts=True)[1] / len(y)"),
        (1, "def f(y): return [y.count(k) / len(y) for k in sorted(set(y))[::-1]]"),
        (2, "def f(y): return np.sum([p * (1 - p) for p in shares(y)])"),
        (
            4,
            "def f(rows): return [Question(k, t) for k in rows[0] for v in "
            "[np.unique([r[k] for r in rows])] for t in (v[1:] + v[:-1]) / 2]",
        ),
        (
            5,
            "def f(rows, y, impurity=gini, min_leaf=1):\n"
            " sides = {q: split(y, [q.says_yes(r) for r in rows]) for q in candidates(rows)}\n"
            " allowed = [q for q in sides if min(map(len, sides[q])) >= min_leaf]\n"
            " scores = {q: round(weighted_impurity(*sides[q], impurity), 9) for q in allowed}\n"
            " return min(allowed, key=scores.get, default=None)",
        ),
        (
            10,
            "def f(rows, y, dice): return list(zip(*[dice.choice(list(zip(rows, y))) for _ in y]))",
        ),
        (
            10,
            "def f(rows, y, dice):\n at = sorted(dice.randint(0, len(y) - 1) for _ in y)\n"
            " return np.array(rows)[at].tolist(), np.array(y)[at].tolist()",
        ),
        (
            11,
            "def f(rows, y, n, dice): return "
            "[grow(*bootstrap(rows, y, Random(dice.random()))) for _ in range(n)]",
        ),
    ],
)
def test_another_right_way_passes(step, source):
    verdict = verdict_on(step, source)
    assert verdict, verdict


def test_a_best_split_without_the_tie_tolerance_is_wrong():
    verdict = slipping(5, " + TIE * before", "")
    assert "should give Question('x', 2.5), but yours gives Question('x', 6.5)" in verdict.message
    assert "TIE" in verdict.message
    assert slipping(5, "TIE * before", "TIE")


def test_the_tie_tolerance_is_required_however_gini_is_written():
    source = SOLUTIONS[4].replace(" + TIE * before", "")
    source += "\n_gini = lambda y: sum(p * (1 - p) for p in shares(y))"
    source += "\nbest_split.__defaults__ = (_gini, 1)"
    assert verdict_on(5, source).status == "wrong"


@pytest.mark.parametrize(
    ("step", "right", "wrong", "slip"),
    [
        (1, " / len(targets)", "", "counts, not shares"),
        (2, "p**2", "p*2", "doubling for squaring"),
        (
            3,
            "impurity(left) + len(right) / n * impurity",
            "gini(left) + len(right) / n * gini",
            "always Gini",
        ),
        (
            4,
            "sorted({row[feature] for row in rows})",
            "sorted(row[feature] for row in rows)",
            "repeated values kept",
        ),
        (5, "-inf", "0", "no gain, no question"),
        (5, ">= min_leaf", "> min_leaf", "min_leaf off by one"),
        (6, "question, yes, no", "question, no, yes", "sides swapped"),
        (6, "len(set(targets)) == 1", "False", "splitting a pure group"),
        (6, "question is None", "False", "no question to ask"),
        (6, "_targets, impurity)", "_targets)", "impurity not passed down"),
        (8, "max_depth - 1", "max_depth", "depth not counted down"),
        (8, "- 1, min_leaf", "- 1", "min_leaf not passed down"),
        (9, "return fork if", "return tree if", "the old fork returned"),
        (9, "alpha(fork,", "alpha(tree,", "judged before its sides were pruned"),
        (10, "dice.choices", "dice.sample", "no replacement"),
        (10, "range(len(rows))", "range(1, len(rows))", "a row that is never drawn"),
        (11, "drawn_rows, drawn_targets", "rows, targets", "a sample of a sample"),
        (11, "grow(drawn_rows, drawn_targets)", "grow(rows, targets)", "no bootstrap"),
        (12, "majority", "max", "the last in the alphabet"),
        (13, "+= rate *", "+=", "no learning rate"),
        (13, "y - guess", "guess - y", "residuals backwards"),
    ],
)
def test_a_slip_in_a_students_own_code_is_named(step, right, wrong, slip):
    assert slipping(step, right, wrong).mistake == slip


@pytest.mark.parametrize(
    ("step", "body", "says"),
    [
        (2, "return ...", "No answer yet"),
        (2, "print(0.5)", "always gives None"),
        (2, "return 0", "gini(['a', 'b']) should give 0.5, but yours gives 0."),
        (2, "return [0]", "It should give one number."),
        (2, "return 1 - sum(p ^ 2 for p in shares(given[0]))", "stopped with TypeError"),
        (2, "raise SystemExit", "stopped with SystemExit"),
        (2, "while True: pass", "never finishes"),
        (2, "for y in given[0]: given[0].append(y)", "never finishes"),
        (2, "while True:\n  try: gini(given[0])\n  except Exception: pass", "never finishes"),
        (4, "while True: yield Question('x', 1)", "never finishes"),
        (6, "return f(*given)", "calls itself without end"),
        (1, "return Counter(given[0])", "It should give a list of numbers"),
        (1, "y = []; y.append(y); return y", "contains itself"),
        (2, "given[0].sort(); return gini(*given)", "changes `targets` to ['a', 'a', 'b']"),
        (7, "given[1].clear(); return 'a'", "changes `row` to {}"),
        (5, "return best_split(*given), 0.5", "one Question(feature, threshold)"),
        (6, "return Fork(Question('x', 1), 'a', 'b', None)", "whose yes and no are trees"),
        (7, "return given[0]", "one prediction"),
        (10, "return given[0]", "two lists"),
        (10, "return [np.array(each) for each in bootstrap(*given)]", "lists, not arrays"),
        (11, "return grow(*given[:2])", "a list of trees"),
    ],
)
def test_code_that_misbehaves_gets_a_verdict(step, body, says):
    tracing = sys.gettrace()
    verdict = verdict_on(step, f"def f(*given):\n {body}")
    assert not verdict and says in repr(verdict)
    assert sys.gettrace() is tracing
    assert lt.check(STEPS[step - 1], exercise(STEPS[step - 1]).key)  # no case was spoilt


@pytest.mark.parametrize("name", STEPS)
def test_the_call_in_a_verdict_can_be_pasted(name):
    message = exercise(name).judge(lambda *_: 1 / 0).message
    assert message.count(" stopped with ZeroDivisionError") == 1
    eval(message.partition(" stopped with")[0], dict(vars(plain)))


@pytest.mark.parametrize("name", ["churn", "flats", "penguins"])
def test_a_table_is_the_books_own_and_is_drawn_as_cart_is(name, capsys):
    rows, targets = workshop.table(name)
    X, y = lt.load(name)
    X = X[list(rows[0])].dropna()
    assert (rows, targets) == (X.to_dict("records"), list(y[X.index]))

    impurity = plain.variance if name == "flats" else plain.gini
    cart = (lt.CARTRegressor if name == "flats" else lt.CARTClassifier)().fit(X, targets)
    tree = plain.grow(rows, targets, impurity)
    assert workshop.draw(tree, rows, targets, impurity).svg() == lt.draw(cart).svg()
    workshop.compare(tree, rows, targets, impurity)
    assert f"and {cart.get_n_leaves()} leaves." in capsys.readouterr().out


def test_a_tree_that_is_not_carts_is_told_where(capsys):
    rows, targets = [{"x": 1, "z": 1}, {"x": 2, "z": 2}], ["a", "b"]
    tree = plain.grow(rows, targets)
    workshop.compare(replace(tree, question=plain.Question("z", 1.5)), rows, targets)
    workshop.compare(replace(tree, no=tree.yes), rows, targets)
    workshop.compare(tree, rows, targets, max_depth=0)
    assert capsys.readouterr().out.splitlines() == [
        "✗ At the root, this tree asks z <= 1.5 and CART's asks x <= 1.5. The two questions tie.",
        "✗ Where x > 1.5, this tree predicts a and CART's predicts b.",
        "✗ At the root, this tree asks x <= 1.5 and CART's predicts a.",
    ]


def test_a_drawing_never_shows_what_the_tree_does_not_hold():
    rows, targets = workshop.table("churn")
    tree = plain.grow(rows, targets, plain.entropy)
    with pytest.raises(ValueError, match="the rows that it was grown on"):
        workshop.draw(tree, rows[1:], targets[1:], plain.entropy)
    with pytest.raises(ValueError, match="the impurity that it was grown with"):
        workshop.draw(tree, rows, targets)
    with pytest.raises(ValueError, match="predicts yes"):
        workshop.draw(replace(tree.as_leaf, prediction="yes"), rows, targets, plain.entropy)
    assert "entropy" in repr(workshop.draw(tree, rows, targets, plain.entropy)).lower()


def test_the_plain_booster_is_scikit_learns():
    rows, targets = workshop.table("penguin_mass")
    X = [list(row.values()) for row in rows]
    stumps = plain.boost(rows, targets, 5, 0.3)
    ours = [np.mean(targets) + 0.3 * sum(plain.predict(s, row) for s in stumps) for row in rows]
    theirs = GradientBoostingRegressor(n_estimators=5, learning_rate=0.3, max_depth=1)
    assert np.allclose(ours, theirs.fit(X, targets).predict(X))


def test_a_bootstrap_sample_leaves_out_about_a_third():
    drawn, targets = plain.bootstrap([*range(5000)], [*range(5000)], Random(0))
    assert drawn == targets and 1 - len(set(drawn)) / 5000 == pytest.approx(1 / np.e, abs=0.02)


_ONLY_SERVED = """
import sys
served = {"numpy", "lessontools", "markupsafe", *sys.stdlib_module_names}
class Refuse:
    def find_spec(self, name, *_):
        if name.partition(".")[0] not in served and not name.startswith("_sysconfigdata"):
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, Refuse())
exec(sys.stdin.read())
draw(full_tree, birds, species)._repr_html_()
"""


@pytest.mark.slow
def test_it_needs_only_what_the_site_serves():
    command = [sys.executable, "-X", "utf8", "-c", _ONLY_SERVED]
    ran = subprocess.run(command, input="\n".join(CODE).encode(), capture_output=True, cwd=ROOT)
    assert ran.returncode == 0, ran.stderr.decode()
    assert "✓ CART" in ran.stdout.decode() and "✗" not in ran.stdout.decode()


@pytest.mark.slow
def test_with_every_step_written_the_books_versions_are_never_used(capsys):
    names, written = {"__name__": "student"}, iter(SOLUTIONS)
    for source in CODE:
        _, is_step, check = source.partition("if not lt.check")
        exec(next(written) + is_step + check if is_step else source, names)
    said = capsys.readouterr().out
    assert names["boost"].__module__ == "student" and "the book's" not in said
    assert said.count("✓ CART") == 6
    assert min(leaf.n_rows for leaf in plain.leaves(names["full_tree"])) == 1
