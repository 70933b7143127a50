"""A slider's move against a matplotlib redraw, and `draw` against `plot_tree`. Needs Chromium.

`interact` is timed only for its work in Python: fitting, drawing and encoding the PNG. The trip to
the browser and back is left out, in its favour. Ours is timed in the browser, painting included.
"""

from collections.abc import Iterator
from io import BytesIO
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from playwright.sync_api import Page, sync_playwright
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.tree import DecisionTreeClassifier, plot_tree

import lessontools as lt
from benchmarks.timing import Race, seconds
from tools.chromium import find_chromium

FRAME = 1 / 60
FOREST_TREES = 20
# A message posted during a frame arrives once that frame has been laid out and painted.
PAINTED = """window.painted = (change) => new Promise((done) => requestAnimationFrame(() => {
    const [start, channel] = [performance.now(), new MessageChannel()];
    change();
    channel.port1.onmessage = () => done((performance.now() - start) / 1000);
    channel.port2.postMessage(0);
})); 0"""
MOVE = """(step) => painted(() => {
    const slider = document.querySelector("input[type=range]");
    slider.value = step % (+slider.max + 1);
    slider.dispatchEvent(new Event("input"));
})"""
SHOW = """(html) => painted(() =>
    document.body.replaceChildren(document.createRange().createContextualFragment(html)))"""
UNFOLD = """() => painted(() =>
    [...document.querySelectorAll("button")].find((b) => b.textContent === "Unfold all").click())"""


def races() -> Iterator[Race]:
    iris, species = lt.load("iris")
    rng = np.random.default_rng(0)
    large = pd.DataFrame(rng.normal(size=(100_000, 2)), columns=["a", "b"])
    tables = {
        "Iris's petals": (iris.iloc[:, 2:], species.factorize()[0]),
        "100,000 rows": (large, (large.prod(axis=1) + rng.normal(size=len(large)) > 0) * 1),
    }
    with sync_playwright() as playwright:
        program = find_chromium()
        page = playwright.chromium.launch(
            executable_path=program, args=["--disable-gpu"]
        ).new_page()
        page.route("**", lambda route: route.abort())
        page.evaluate(PAINTED)
        for name, (X, y) in tables.items():
            yield from _moves(page, f"Move a cut, {name}", lt.split_slider, _redraw_cut, X, y)
            yield from _moves(page, f"Move the depth, {name}", lt.depth_slider, _redraw_depth, X, y)
            yield from _moves(page, f"Prune a link, {name}", lt.prune_slider, _redraw_depth, X, y)
            yield from _moves(page, f"Step to a node, {name}", _trace_slider, _redraw_depth, X, y)
            yield from _moves(page, f"Add a tree, {name}", _forest_slider, _redraw_forest, X, y)
        yield from _drawing(page)


def _moves(page: Page, work: str, slider: Any, redraw: Any, X: Any, y: Any) -> Iterator[Race]:
    page.evaluate(SHOW, slider(X, y)._repr_html_())
    ours = median(page.evaluate(MOVE, step) for step in range(42))
    yield Race(work, "interact with matplotlib", ours, seconds(lambda: redraw(X, y)), 10)
    yield Race(work, "one frame at 60 Hz", ours, FRAME, 1)


def _drawing(page: Page) -> Iterator[Race]:
    model = DecisionTreeClassifier(max_leaf_nodes=200, random_state=0).fit(*lt.load("spambase"))

    def plotted() -> None:
        figure = FigureCanvasAgg(Figure(figsize=(20, 10))).figure
        plot_tree(model, filled=True, ax=figure.subplots())
        figure.savefig(BytesIO(), format="png")

    theirs, html = seconds(plotted), lt.draw(model)._repr_html_()
    in_browser = min(page.evaluate(SHOW, html) + page.evaluate(UNFOLD) for _ in range(5))
    ours = seconds(lambda: lt.draw(model)._repr_html_()) + in_browser
    yield Race("Draw 200 leaves, and unfold them all on screen", "plot_tree", ours, theirs, 10)
    yield Race(
        "Draw 200 leaves as SVG", "plot_tree", seconds(lambda: lt.draw(model).svg()), theirs, 10
    )


def _trace_slider(X: Any, y: Any) -> Any:
    return lt.trace_slider(lt.CARTClassifier(max_depth=4).fit(X, y), X, y)


def _forest_slider(X: Any, y: Any) -> Any:
    return lt.forest_slider(X, y, RandomForestClassifier(FOREST_TREES, max_depth=8))


def _redraw_forest(X: Any, y: Any) -> None:
    """The slider's halfway stop."""
    figure = FigureCanvasAgg(Figure(figsize=(7, 4))).figure
    ax = figure.subplots()
    model = RandomForestClassifier(FOREST_TREES // 2, max_depth=8).fit(X, y)
    DecisionBoundaryDisplay.from_estimator(model, X, response_method="predict", ax=ax)
    ax.scatter(X.iloc[:300, 0], X.iloc[:300, 1], c=y[:300])
    figure.savefig(BytesIO(), format="png", bbox_inches="tight")


def _redraw_cut(X: Any, y: Any) -> None:
    figure = FigureCanvasAgg(Figure(figsize=(7, 4))).figure
    ax = figure.subplots()
    ax.scatter(X.iloc[:600, 0], y[:600], c=y[:600])
    ax.axvline(X.iloc[:, 0].median())
    figure.savefig(BytesIO(), format="png", bbox_inches="tight")  # as the inline backend does


def _redraw_depth(X: Any, y: Any) -> None:
    figure = FigureCanvasAgg(Figure(figsize=(10, 4))).figure
    left, right = figure.subplots(1, 2)
    model = DecisionTreeClassifier(max_depth=3).fit(X, y)
    DecisionBoundaryDisplay.from_estimator(model, X, response_method="predict", ax=left)
    left.scatter(X.iloc[:1000, 0], X.iloc[:1000, 1], c=y[:1000])
    plot_tree(model, ax=right)
    figure.savefig(BytesIO(), format="png", bbox_inches="tight")
