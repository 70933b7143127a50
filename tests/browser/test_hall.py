"""Each kind of interactive, used on a slide and measured as the back row would see it."""

from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect
from sklearn.datasets import make_moons
from sklearn.ensemble import GradientBoostingRegressor, RandomForestClassifier

import lessontools as lt
from lessontools.widgets import shell
from tools.site.decks import measuring, preview

USE = Path(__file__).with_name("use_in_hall.js").read_text("utf-8")


@pytest.fixture(scope="module")
def shown():
    X, y = lt.load("churn")
    points, moon = make_moons(150, noise=0.45, random_state=0)
    wide = points @ [[1, 0, 1], [0, 1, 1]]
    small = lt.CARTClassifier(max_depth=2).fit(X, y)
    forest = RandomForestClassifier(5, random_state=0)
    booster = GradientBoostingRegressor(n_estimators=5, max_depth=1, random_state=0)
    return {
        "small tree": lt.draw(small, X.head(2), row="A"),
        "large tree": lt.draw(lt.CARTClassifier().fit(points, moon), points[:2]),
        "split": lt.split_slider(X, y, "bill"),
        "impurity": lt.impurity_explorer(),
        "depth with regions": lt.depth_slider(points, moon),
        "depth": lt.depth_slider(wide, moon),
        "trace": lt.trace_slider(lt.CARTClassifier().fit(X, y), X, y),
        "small pruning": lt.prune_slider(X, y),
        "large pruning": lt.prune_slider(points, moon),
        "forest with regions": lt.forest_slider(points, moon, forest, n_trees=5),
        "forest": lt.forest_slider(wide, moon, forest, n_trees=5),
        "boosting": lt.forest_slider(X[["tenure"]].head(8), X["bill"].head(8) / 7, booster),
        "threshold": lt.threshold_slider(y, small.predict_proba(X)[:, 1], miss=5),
        "bias and variance": lt.bias_variance(lt.CARTRegressor(), "max_depth", [1, None]),
        "AdaBoost": lt.adaboost_slider(X, y, rounds=3),
        "gain": lt.gain_slider(X, y, "bill"),
        "by hand": lt.grow_by_hand(X, y),
        "why": lt.why(small, X, "A"),
        "playground": lt.playground(points, moon),
    }


@pytest.fixture(scope="module")
def deck(shown, tmp_path_factory):
    cells = []
    for name, each in shown.items():
        slide = f"<!-- slide: {name}\nOne line of prose.\n@output\n@notes 1\nMove it.\n-->"
        output = new_output("display_data", {"text/html": each._repr_html_()})
        cells += [new_markdown_cell(slide), new_code_cell("shown", outputs=[output])]
    folder = tmp_path_factory.mktemp("hall")
    nbformat.write(new_notebook(cells=cells), folder / "hall.ipynb")
    return preview.build([folder / "hall.ipynb"], folder)[0]


@pytest.fixture
def turn_to(page, deck, shown):
    page.goto(deck.as_uri())
    measuring.wait_until_fitted(page)

    def turn(name):
        page.evaluate("at => Reveal.slide(at + 1)", list(shown).index(name))
        return page.locator("section.present [data-lt]")

    return turn


@pytest.mark.parametrize("screen", measuring.SCREENS)
def test_each_stays_legible_whole_and_the_same_size_as_it_is_used(page, turn_to, shown, screen):
    measuring.resize(page, *screen)
    assert [(name, fault) for name in shown for fault in turn_to(name).evaluate(USE)] == []
    kinds = page.locator("[data-lt]").evaluate_all("all => all.map((each) => each.dataset.lt)")
    folders = {path.parent.name for path in Path(shell.__file__).parent.glob("*/*.js")}
    assert set(kinds) == folders - {"parts", "quiz"}


def test_the_pointer_works_through_the_magnification_and_a_tree_folds_to_fit(page, turn_to):
    split = turn_to("split")
    split.locator(".lt-chart circle[r='9']").click(force=True)  # the ring round the best cut
    expect(split.locator(".lt-value")).to_have_text("bill ≤ 82.5?")

    tree = turn_to("large tree")
    folded = tree.locator("[data-node]:has(.lt-card + .lt-card)")
    assert folded.count() > 0
    while folded.count():
        folded.last.click()
    # The path no longer fits as cards, so dots stand for every node, and none for a fold.
    nodes = tree.evaluate("root => JSON.parse(root.querySelector('script').text).leaves.length")
    expect(tree.locator("path[data-node]")).to_have_count(nodes)


@pytest.mark.parametrize("width", [320, 800])
def test_the_pruning_labels_stay_inside_their_charts(page, width):
    # A few questions tell the classes apart but for noise, so the rule picks a tree at the edge.
    rng = np.random.default_rng(2)
    X = rng.random((1500, 2))
    slider = lt.prune_slider(X, (X @ [1, 0.15] > 0.57) ^ (rng.random(1500) < 0.02))
    page.set_viewport_size({"width": width, "height": 900})
    page.set_content(slider.page())
    chart = page.locator(".lt-panel", has_text="Close up").locator(".lt-chart")
    label, box = chart.get_by_text("one SE", exact=True).bounding_box(), chart.bounding_box()
    assert label["x"] + label["width"] <= box["x"] + box["width"] + 1
