"""draw, the split and depth sliders and the impurity explorer, used as a student would use them."""

import xml.etree.ElementTree as ElementTree

import nbformat
import numpy as np
import pandas as pd
import pytest
from hosts import PHONE, evaluate
from playwright.sync_api import expect

import lessontools as lt
from lessontools.core.scorer import score
from lessontools.views.conditions import condition_texts, gaps_named, node_limits
from lessontools.widgets.parts.tree_state import typeset
from tools.building import build_site, copy_config

CHURN = "X, y = lt.load('churn')\n"
CALLS = {
    "draw": "lt.draw(lt.CARTClassifier().fit(X, y), X, row=0)",
    "split_slider": "lt.split_slider(X, y)",
    "depth_slider": "lt.depth_slider(X, y)",
    "impurity_explorer": "lt.impurity_explorer()",
}
COLUMN, PRICE, LABEL = "</script><b>", "$5 & up to $9", "<img src=x onerror=alert(1)>"
ODD_NAMES = f"""{CHURN}
X = X.set_axis([{PRICE!r}, {COLUMN!r}], axis=1)
y = y.map({{"yes": {LABEL!r}, "no": "<!--<script>"}})
"""


@pytest.fixture(scope="module")
def all_four():
    return [evaluate(CHURN + call) for call in CALLS.values()]


def stored(interactive):
    """As a notebook's file holds it."""
    return nbformat.v4.new_output("display_data", {"text/html": interactive._repr_html_()})


def stat(root, label):
    return root.locator(f'[data-stat="{label}"]').inner_text()


def near(value, decimals=4):
    return pytest.approx(value, abs=0.5001 * 10**-decimals)


def press(root, name):
    root.get_by_role("button", name=name, exact=True).click()


def choose(root, label, option):
    menu = root.get_by_role("combobox", name=label)
    menu.select_option(label=option) if menu.count() else press(root, option)


def each_stop(slider):
    """Step through a slider by keyboard."""
    slider.press("Home")
    for position in range(int(slider.get_attribute("max")) + 1):
        yield position
        slider.press("ArrowRight")


def split_on_screen(root):
    labels = ["left rule", "left rows", "left impurity", "right impurity", "weighted", "gain"]
    found = (
        "(parts) => Object.fromEntries(parts.map((part) => [part.dataset.stat, part.textContent]))"
    )
    texts = root.locator("[data-stat]").evaluate_all(found)
    rule, *numbers = (texts[label] for label in labels)
    return [rule, *(float(text.split()[0]) for text in numbers)]


def split_in_python(line):
    scores = (line.left_impurity, line.right_impurity, line.weighted, line.gain)
    return [typeset(line.question), line.left_rows, *map(near, scores)]


# The numbers on screen are Python's, in every host.


def test_known_fault_sliders_live_and_every_cut_has_the_split_tables_numbers(embed):
    root = embed(CHURN + CALLS["split_slider"])
    for feature, criterion in [("bill", "Gini"), ("tenure", "entropy")]:
        choose(root, "Column", feature)
        choose(root, "Criterion", criterion)
        table = lt.split_table(*lt.load("churn"), feature, criterion)
        seen = [split_on_screen(root) for _ in each_stop(root.get_by_role("slider"))]
        assert seen == [split_in_python(line) for line in table.itertuples()]


def test_each_depth_shows_the_tree_and_scores_of_a_refit(embed):
    root = embed(CHURN + CALLS["depth_slider"])
    X, y = lt.load("churn")
    swept = lt.sweep(lt.CARTClassifier(), X, y, "max_depth", [1, 2, 3])
    for depth in each_stop(root.get_by_role("slider")):
        if depth == 0:
            assert (stat(root, "leaf"), float(stat(root, "training"))) == ("1", near(7 / 12, 3))
            continue
        model = lt.CARTClassifier(max_depth=depth).fit(X, y)
        assert int(stat(root, "leaves")) == model.get_n_leaves()
        assert float(stat(root, "training")) == near(model.score(X, y), 3)
        assert float(stat(root, "validation")) == near(swept["validation"][depth - 1], 3)
        assert root.locator("[data-box]").count() == model.get_n_leaves()
        assert root.locator("[data-node]").count() == model.tree_.node_count
    assert depth == 3


def test_every_node_reads_out_its_rule_and_counts_and_a_row_lights_its_path(embed):
    root = embed(CHURN + CALLS["draw"])
    X, y = lt.load("churn")
    tree = lt.CARTClassifier().fit(X, y).tree_
    for node in range(tree.node_count):
        root.locator(f'[data-node="{node}"]').hover()
        rule = [
            typeset(each)
            for each in condition_texts(dict(node_limits(tree, gaps_named(tree)))[node])
        ]
        assert root.locator(".lt-clause").all_inner_texts() == rule
        counts = root.locator(".lt-tally b").all_inner_texts()
        assert [int(each) for each in counts] == tree.counts[node].tolist()
    choose(root, "Follow", "Row J")
    lit = root.locator("[data-node].lt-on").evaluate_all("(all) => all.map((n) => +n.dataset.node)")
    assert lit == tree.path(tree.apply(X.loc[["J"]])[0])


def test_a_row_shared_between_leaves_shows_each_rule_and_their_average(alone):
    X, y = lt.load("churn")
    X = X.assign(bill=X["bill"].mask(X.index == "B"))
    model = lt.C45Classifier(prune=False).fit(X, y)
    root = alone(lt.draw(model, X, row="B"))
    larger, smaller = root.locator(".lt-part").all_inner_texts()
    assert f"{6 / 11:.1%} of the row" in larger and "predict churn: yes" in larger
    assert f"{5 / 11:.1%} of the row" in smaller and "predict churn: no" in smaller
    no, yes = model.predict_proba(X.loc[["B"]])[0]
    assert stat(root, "average") == f"no {no:.1%}, yes {yes:.1%}"


def test_the_explorers_table_is_the_scorers(embed):
    root = embed(CALLS["impurity_explorer"])
    for slider, value in zip(root.get_by_role("slider").all(), "451", strict=True):
        slider.fill(value)
    for line, name in zip(
        root.locator("tbody tr").all(), ["gini", "entropy", "error"], strict=True
    ):
        scores = score([[5, 1], [1, 3]], name)
        wanted = [scores.before, *scores.impurities, scores.weighted, scores.gain]
        assert [float(cell) for cell in line.inner_text().split()[-5:]] == list(map(near, wanted))


@pytest.mark.parametrize("name", ["draw", "split_slider", "depth_slider"])
def test_names_stay_text(embed, name):
    root = embed(ODD_NAMES + CALLS[name])
    for text in (COLUMN, PRICE, LABEL):
        expect(root.locator(".lt-live")).to_contain_text(text)
    assert root.locator("img, mjx-container, b:empty").count() == 0


def test_the_built_book_and_its_slides_keep_the_numbers_and_the_names(page, tmp_path, bad_maths):
    shown = [evaluate(ODD_NAMES + call) for call in CALLS.values()]
    cells = [nbformat.v4.new_markdown_cell("# A page\n\nWith a formula, $x^2$.")] + [
        nbformat.v4.new_code_cell("show", outputs=[stored(each)], metadata={"slide": each.name})
        for each in shown
    ]
    (tmp_path / "book").mkdir()
    python = {"language_info": {"name": "python"}}
    notebook = nbformat.v4.new_notebook(cells=cells, metadata=python)
    nbformat.write(notebook, tmp_path / "book/index.ipynb")
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/index")
    copy_config(tmp_path)
    site = build_site(tmp_path, tmp_path / "output")
    deck = site / "book/index-slides.html"
    table = lt.split_table(*lt.load("churn"), "bill")
    for address in ((site / "book/index.html").as_uri(), f"{deck.as_uri()}#/2"):
        page.goto(address)
        assert bad_maths(page) == []
        root = page.locator("[data-lt=split_slider]")
        seen = [split_on_screen(root)[1:] for _ in each_stop(root.get_by_role("slider"))]
        assert seen == [split_in_python(line)[1:] for line in table.itertuples()]
        expect(page.locator("[data-lt=draw] .lt-live")).to_contain_text(PRICE)
        assert page.locator("[data-ready][data-lt]").count() == 4
        assert page.locator("[data-lt] :is(img, mjx-container)").count() == 0


# Other tables


def test_a_numeric_target_shows_its_means(alone):
    X, y = lt.load("flats")
    root = alone(lt.split_slider(X, y))
    table = lt.split_table(X, y)
    for at in each_stop(root.get_by_role("slider")):
        assert split_on_screen(root) == split_in_python(table.iloc[at])
        assert float(stat(root, "right mean")) == near(table["right_mean"][at])
    assert at == 6


@pytest.mark.parametrize("feature", ["number", "colour"])
def test_gaps_and_categories_offer_the_questions_of_the_split_table(alone, feature):
    X = {"number": [1, 2, 3, 4, None, None], "colour": ["A", "A", "B", "C", None, "C"]}
    y = [0, 0, 1, 1, 0, 0]
    root, seen = alone(lt.split_slider(X, y, feature)), []
    for side in ["left", "right"] if feature == "number" else [None]:
        if side:
            press(root, side)
        seen += [split_on_screen(root) for _ in each_stop(root.get_by_role("slider"))]
    wanted = [split_in_python(line) for line in lt.split_table(X, y, feature).itertuples()]
    assert sorted(seen, key=lambda line: line[:2]) == sorted(wanted, key=lambda line: line[:2])


def test_known_fault_a_tie_is_shown_as_a_tie(alone):
    root = alone(lt.split_slider(*lt.load("afternoons"), "temp"))
    for rule in ("temp ≤ 33", "temp ≤ 27.5"):
        press(root, "Best cut")
        assert stat(root, "left rule") == rule
        expect(root).to_contain_text("tied with 1 other")


def test_known_fault_a_large_tree_is_legible_and_drops_no_node(alone):
    model = lt.CARTClassifier().fit(*lt.load("spambase"))
    root = alone(lt.draw(model))
    nodes = root.locator("[data-node]")
    expect(root.locator(".lt-badge").first).to_be_visible()
    assert 7 <= nodes.count() < 60
    press(root, "Unfold all")
    assert nodes.count() == model.tree_.node_count
    assert root.locator(".lt-answer").count() == model.tree_.node_count - 1
    assert smallest_text(root) >= 10
    boxes = root.locator(".lt-card").evaluate_all(
        "(all) => all.map((card) => card.getBoundingClientRect()).map((b) => [b.y, b.x, b.right])"
    )
    boxes.sort()
    assert all(a[0] < b[0] or a[2] <= b[1] for a, b in zip(boxes, boxes[1:], strict=False))

    press(root, "Overview")
    assert nodes.count() == model.tree_.node_count
    assert root.locator(".lt-tree").evaluate("(box) => box.scrollWidth <= box.clientWidth")


def test_a_skeleton_that_was_moved_looks_as_one_drawn_afresh_and_its_dots_can_be_picked(alone):
    X, y = lt.load("moons")
    slider = lt.depth_slider(X, y)
    moved, fresh = alone(slider, slider).all()
    for depth in "978":
        moved.get_by_role("slider").fill(depth)
    fresh.get_by_role("slider").fill("8")
    assert moved.locator(".lt-panels").inner_html() == fresh.locator(".lt-panels").inner_html()

    dots = moved.locator("path[data-node]")
    assert dots.count() == lt.CARTClassifier(max_depth=8).fit(X, y).tree_.node_count
    root_dot = dots.first.bounding_box()
    beside = root_dot["x"] + root_dot["width"] / 2 + 6, root_dot["y"] + root_dot["height"] / 2
    moved.page.mouse.move(*beside)
    expect(moved.locator(".lt-lit")).to_have_attribute("data-node", "0")
    dots.last.hover()
    assert moved.locator(".lt-ring").count() == 1
    lit_edges = moved.locator(".lt-edge.lt-on").evaluate_all(
        "(all) => all.map((path) => path.getAttribute('d')).join('')"
    )
    assert lit_edges.count("M") == 8


def test_awkward_tables_draw_without_a_script_error(alone):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "when": pd.date_range("2020-01-01", periods=120),
            "kind": rng.choice(["a", "b", "c", None], 120),
            "tiny": np.where(rng.random(120) < 0.2, np.nan, 1e-9 * rng.random(120)),
            "same": 1,
        }
    )
    shown = []
    for y in (rng.integers(25, size=120).astype(str), 1e7 * rng.normal(size=120), ["one"] * 120):
        shown += [lt.split_slider(X, y, name) for name in ("when", "kind", "tiny")]
        pairs = (["when", "kind"], ["tiny", "same"], ["tiny"], ["kind"])
        shown += [lt.depth_slider(X[names], y, max_depth=4) for names in pairs]
    roots = alone(*shown)
    expect(roots.locator(".lt-points")).to_have_count(len(shown))
    drawn = roots.locator(".lt-live").evaluate_all("(all) => all.map((each) => each.innerHTML)")
    assert not [word for word in ("NaN", "undefined", "Infinity") if word in "".join(drawn)]


# Pointer, keyboard and touch


def test_dragging_moves_the_cut_to_the_pointer(alone):
    root = alone(lt.split_slider(*lt.load("churn")))
    tick = root.locator(".lt-chart text", has_text="80").first.bounding_box()
    mouse = root.page.mouse
    mouse.move(tick["x"] + 200, tick["y"] - 60)
    mouse.down()
    mouse.move(tick["x"] + tick["width"] / 2, tick["y"] - 60, steps=4)
    assert stat(root, "left rule") == "bill ≤ 82.5"


def test_a_leaf_and_its_region_light_each_other(alone):
    root = alone(lt.depth_slider(*lt.load("churn")))
    root.locator('[data-node="1"]').hover()
    assert root.locator(".lt-clause").all_inner_texts() == ["bill ≤ 82.5"]
    for side in ("x", "y", "width", "height"):
        outline, region = root.locator(".lt-lit-box"), root.locator('[data-box="1"]')
        assert outline.get_attribute(side) == region.get_attribute(side)
    root.locator('[data-box="4"]').hover(force=True)
    assert root.locator("[data-node].lt-lit").get_attribute("data-node") == "4"


def test_the_keyboard_walks_and_folds_a_tree(embed):
    root = embed(CHURN + "lt.draw(lt.CARTClassifier().fit(X, y))")
    tree = root.locator(".lt-tree")
    for key in ("Home", "ArrowDown", "ArrowRight"):
        tree.press(key)
    assert root.locator(".lt-clause").all_inner_texts() == ["bill > 82.5"]
    for n_nodes in (3, 7):
        tree.press("Enter")
        assert root.locator("[data-node]").count() == n_nodes


def test_a_finger_reads_then_folds_a_node_and_moves_a_cut(alone, all_four):
    drawing, slider = alone(*all_four[:2], **PHONE).all()
    for n_nodes in (7, 3, 7):
        drawing.locator('[data-node="2"]').tap()
        assert drawing.locator("[data-node]").count() == n_nodes
    slider.locator(".lt-chart").first.tap(position={"x": 60, "y": 60})
    assert stat(slider, "left rule") == "bill ≤ 50"


def test_zooming_and_saving_a_picture(alone):
    root = alone(evaluate(ODD_NAMES + CALLS["draw"]))
    width = root.locator(".lt-tree > svg").bounding_box()["width"]
    press(root, "Zoom in")
    assert root.locator(".lt-tree > svg").bounding_box()["width"] == pytest.approx(
        1.25 * width, 0.01
    )
    saved = {}
    for kind in ("SVG", "PNG"):
        with root.page.expect_download() as download:
            press(root, f"Save {kind}")
        saved[kind] = download.value.path().read_bytes()
    assert saved["PNG"].startswith(b"\x89PNG")
    assert b"var(--" not in saved["SVG"]
    words = "".join(ElementTree.fromstring(saved["SVG"]).itertext())
    assert COLUMN in words and LABEL in words


# The page around them


def smallest_text(root):
    """The size on screen of the smallest lettering in a picture."""
    return root.locator("svg text").evaluate_all(
        """(all) => Math.min(...all.map((text) =>
            parseFloat(getComputedStyle(text).fontSize)
            * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b)))"""
    )


def test_on_a_phone_nothing_sticks_out_and_text_stays_legible(alone, all_four):
    roots = alone(*all_four, **PHONE)
    assert roots.page.evaluate("document.documentElement.scrollWidth") <= 375
    for root in roots.all():
        assert root.locator("svg text").count() > 5
        assert smallest_text(root) >= 10


def test_on_a_phone_a_small_tree_stays_whole_and_scrolls_in_its_box(alone):
    model = lt.ID3Classifier().fit(*lt.load("tickets"))
    root = alone(lt.draw(model), **PHONE)
    expect(root.get_by_text("drag it sideways")).to_be_visible()
    assert root.locator("[data-node]").count() == model.tree_.node_count
    assert root.page.evaluate("document.documentElement.scrollWidth") <= 375


@pytest.mark.parametrize("shade", ["light", "dark"])
def test_axe_finds_nothing_with_each_twice_on_a_page(alone, all_four, axe, shade):
    roots = alone(*all_four, *all_four, color_scheme=shade)
    assert roots.evaluate_all("(all) => all.map((root) => root.dataset.shade)") == [shade] * 8
    assert axe(roots.page) == []


def test_a_quiz_on_the_page_does_not_restyle_a_slider(alone, all_four):
    styles = """(root) => [...root.querySelectorAll("div")].map((part) => getComputedStyle(part))
        .map((style) => [style.flexWrap, style.alignItems, style.gap, style.overflowX])"""
    with_quiz = alone(all_four[1], lt.quiz("best-split")).first
    assert with_quiz.evaluate(styles) == alone(all_four[1]).evaluate(styles)


def test_twins_move_apart(alone, all_four):
    first, second = alone(all_four[1], all_four[1]).all()
    before = split_on_screen(first)
    press(second, "Best cut")
    assert split_on_screen(first) == before != split_on_screen(second)


@pytest.mark.parametrize("attribute", ["data-theme", "theme"])
def test_the_hosts_theme_outranks_the_systems(alone, all_four, attribute):
    root = alone(all_four[3], color_scheme="dark")
    root.page.evaluate("(name) => document.documentElement.setAttribute(name, 'light')", attribute)
    expect(root).to_have_css("background-color", "rgb(255, 255, 255)")


def test_jupyterlabs_theme_is_followed(lab):
    root = lab.run(CALLS["impurity_explorer"]).locator("[data-lt]")
    for shade in ("dark", "light"):
        change = "(theme) => jupyterapp.commands.execute('apputils:change-theme', {theme})"
        lab.page.evaluate(change, f"JupyterLab {shade.title()}")
        expect(root).to_have_attribute("data-shade", shade, timeout=60_000)
        expect(lab.page.locator("#jupyterlab-splash")).to_have_count(0, timeout=60_000)


def test_one_that_loads_hidden_and_is_shown_scaled_follows_the_pointer(page, all_four):
    page.set_content(f"<div hidden style='width:900px;scale:.6'>{all_four[1]._repr_html_()}</div>")
    page.evaluate("document.querySelector('div').hidden = false")
    page.locator(".lt-chart text", has_text="80").first.click()
    assert stat(page, "left rule") == "bill ≤ 82.5"


def test_printing_keeps_the_pictures_in_light_colours_and_drops_the_controls(alone, all_four):
    roots = alone(*all_four, color_scheme="dark")
    roots.page.emulate_media(media="print")
    for root in roots.all():
        expect(root.locator(".lt-chart, .lt-tree").first).to_be_visible()
        expect(root).to_have_css("background-color", "rgb(255, 255, 255)")
        assert root.locator("input:visible").count() == 0


def test_an_untrusted_notebook_still_shows_the_tree_and_the_numbers(lab):
    shown = [evaluate(ODD_NAMES + call) for call in CALLS.values()]
    outputs = [stored(each) for each in shown]
    notebook = lab.open("untrusted.ipynb", [nbformat.v4.new_code_cell(outputs=outputs)])
    try:
        drawing, split, depth, explorer = (notebook.locator(".lt-still").nth(at) for at in range(4))
        expect(drawing.locator("img")).not_to_have_js_property("naturalWidth", 0)
        expect(split.locator("tr", has_text=f"{COLUMN} ≤ 82.5")).to_contain_text("0.2381")
        expect(depth.locator("tbody tr")).to_have_count(4)
        expect(explorer).to_contain_text("0.0533")
        assert notebook.locator(".lt-live, mjx-container").count() == 0
    finally:
        lab.close()
