"""The fast engine against the one that students read, and its quick search against the scorer."""

import subprocess
import sys
from pkgutil import walk_packages

import numpy as np
import pytest
from random_tables import outline, random_table

import lessontools as lt
from lessontools import core, plain
from lessontools.core import threads, walking
from lessontools.core.grower import choosing, lines
from lessontools.core.grower.rows import Rows
from lessontools.core.impurity import MEASURES


def nodes(tree):
    """In reading order: the question, or None, and the node as a leaf."""
    if isinstance(tree, plain.Leaf):
        return [(None, tree)]
    return [(str(tree.question), tree.as_leaf), *nodes(tree.yes), *nodes(tree.no)]


def fast(criterion, **limits):
    learner = lt.CARTRegressor if criterion == "variance" else lt.CARTClassifier
    return learner(criterion, categorical="equality", **limits)


def assert_same(slow, model, X):
    tree, (questions, groups) = model.tree_, zip(*nodes(slow), strict=True)
    asked = [None if tree.is_leaf[at] else str(tree.question(at)) for at in range(tree.node_count)]
    assert asked == list(questions)
    assert tree.n_rows.tolist() == [group.n_rows for group in groups]
    assert tree.impurity == pytest.approx([group.impurity for group in groups], abs=1e-10)
    predicted = [plain.predict(slow, row) for row in X.to_dict("records")]
    assert model.predict(X).tolist() == pytest.approx(predicted)


@pytest.mark.parametrize("criterion", ["gini", "entropy", "error_rate", "variance"])
@pytest.mark.parametrize("seed", range(12))
def test_the_same_tree_node_for_node_ties_included(seed, criterion):
    classes = 0 if criterion == "variance" else 2 + seed % 3
    X, y = random_table(seed, 90, classes, gaps=0, text=seed % 3, decimals=seed % 4)
    y = y.round() if seed % 2 and not classes else y  # whole numbers make for ties
    depth, least = [99, 3, 99][seed % 3], [1, 1, 1, 4][seed % 4]
    slow = plain.grow(
        X[:70].to_dict("records"), list(y[:70]), getattr(plain, criterion), depth, least
    )
    model = fast(criterion, max_depth=depth, min_samples_leaf=least).fit(X[:70], y[:70])
    assert_same(slow, model, X[:70])


@pytest.mark.parametrize(
    ("name", "criterion"),
    [("churn", "gini"), ("iris", "entropy"), ("flats", "variance"), ("tickets", "gini")],
)
def test_the_same_tree_at_every_alpha(name, criterion):
    X, y = lt.load(name)
    full = plain.grow(X.to_dict("records"), list(y), getattr(plain, criterion))
    alphas = fast(criterion).cost_complexity_pruning_path(X, y).ccp_alphas[1:]
    for alpha in [*alphas, *(alphas * 0.999)]:
        assert_same(plain.prune(full, alpha, len(y)), fast(criterion, ccp_alpha=alpha).fit(X, y), X)


@pytest.mark.parametrize("seed", range(12))
def test_the_quick_search_finds_the_scorers_best_gain(seed):
    X, y = random_table(
        seed, 150, [0, 2, 5][seed % 3], gaps=seed % 4 / 10, text=0, decimals=seed % 5
    )
    y = y if seed % 3 else y + 1e6 * (seed % 2)
    table, rows = (lt.CARTClassifier if seed % 3 else lt.CARTRegressor)().read(X, y)
    margin = 1e-12 * MEASURES["gini" if seed % 3 else "variance"].impurity(rows.stats)
    _, _, gain = lines.Lines.at_root(table, rows, [0, 1, 2]).best(rows, 1, margin)
    assert gain[0] == pytest.approx(lt.split_table(X, y)["gain"].max(), rel=1e-12)


@pytest.mark.parametrize("seed", range(12))
def test_lines_and_cells_grow_the_same_tree(seed, monkeypatch):
    X, y = random_table(seed, 300, [0, 2, 5][seed % 3], gaps=seed % 4 / 10, decimals=seed % 5)
    model = (lt.CARTClassifier if seed % 3 else lt.CARTRegressor)(min_samples_leaf=1 + seed % 2 * 2)
    in_lines = outline(model.fit(X, y).tree_)
    monkeypatch.setattr(Rows, "unweighted", False)
    table, rows = model.read(X, y)
    assert lines.Lines not in map(
        type, choosing.sort_into_blocks(table, rows, model.recipe(table, rows))
    )
    assert outline(model.fit(X, y).tree_) == in_lines


@pytest.mark.parametrize("model", [lt.CARTClassifier(), lt.C45Classifier()], ids=repr)
def test_threads_and_chunks_change_nothing(model, monkeypatch):
    X, y = random_table(0, 400, numeric=6, decimals=3)
    alone = outline(model.fit(X, y).tree_), model.apply(X).tolist()
    monkeypatch.setattr(threads, "WORTH_A_THREAD", 0)
    monkeypatch.setattr(lines, "CHUNK", 500)
    monkeypatch.setattr(walking, "ROWS_AT_ONCE", 50)
    monkeypatch.setattr("lessontools.core.grower.cells.BLOCK", 500)
    assert (outline(model.fit(X, y).tree_), model.apply(X).tolist()) == alone


@pytest.mark.parametrize("layout", ["C", "F", "strided"])
@pytest.mark.parametrize("gaps", [0, 0.1])
def test_walking_straight_down_ends_where_stepping_does(layout, gaps):
    X, y = random_table(1, 300, text=0, gaps=gaps)
    values = (
        np.array(X, order=layout) if layout != "strided" else np.repeat(np.array(X), 2, 1)[:, ::2]
    )
    model = lt.CARTClassifier().fit(values[:150], y[:150])
    last = np.empty(len(y), dtype=int)
    for (row, node, _), _ in model.tree_.visits(values.T):
        last[row] = node
    assert model.apply(values).tolist() == last.tolist()


def test_where_threads_are_refused_the_work_is_still_done(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr("threading.Thread.start", refuse)
    monkeypatch.setattr(threads, "_has_threads", threads._has_threads.__wrapped__)
    assert threads.for_each(abs, [-1, -2], threads.WORTH_A_THREAD) == [1, 2]


def test_the_core_imports_numpy_and_the_standard_library_alone():
    modules = walk_packages(core.__path__, "lessontools.core.")
    code = (
        "import sys; before = set(sys.modules)\n"
        f"import {', '.join(module.name for module in modules)}\n"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before})"
    )
    found = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    # Python 3.15 generates this module at build time and omits it from `stdlib_module_names`.
    standard_modules = {*sys.stdlib_module_names, "_missing_stdlib_info"}
    assert set(found.stdout.split()) - standard_modules == {"lessontools", "numpy"}
