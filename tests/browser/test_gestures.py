"""Fingers, the mouse and the Back button, as the browser itself reports them."""

import pytest
from hosts import PHONE, evaluate, in_colab
from playwright.sync_api import expect

import lessontools as lt

CHURN = "X, y = lt.load('churn')\n"
SKLEARN = "import sklearn.ensemble as ensemble\nX, y = lt.load('flats')\n"
CALLS = {
    "draw": CHURN + "lt.draw(lt.CARTClassifier().fit(X, y), X)",
    "split": CHURN + "lt.split_slider(X, y)",
    "depth": CHURN + "lt.depth_slider(X, y)",
    "impurity": "lt.impurity_explorer()",
    "trace": CHURN + "lt.trace_slider(lt.CARTClassifier().fit(X, y), X, y)",
    "prune": CHURN + "lt.prune_slider(X, y)",
    "hand": CHURN + "lt.grow_by_hand(X, y)",
    "adaboost": CHURN + "lt.adaboost_slider(X, y)",
    "gain": CHURN + "lt.gain_slider(X, y)",
    "forest": CHURN + "lt.forest_slider(X, y, n_trees=8)",
    "boosting": SKLEARN + "lt.forest_slider(X, y, ensemble.GradientBoostingRegressor(), 8)",
}
# Everything that a reader could see change.
LOOK = """(root) => [root.querySelector(".lt-live").innerHTML,
    ...[...root.querySelectorAll("input, select")].map((control) => control.value)]"""
CENTRES = """(all) => all.map((part) => part.getBoundingClientRect())
    .map((box) => [box.x + box.width / 2, box.y + box.height / 2])"""


@pytest.fixture(scope="module")
def large_tree():
    return lt.draw(lt.CARTClassifier().fit(*lt.load("spambase")))


def on_a_long_page(alone, interactive):
    root = alone(interactive, **PHONE)
    root.page.add_style_tag(content="main { padding: 900px 0 }")
    return root


def touch(part, across, by=(0, 0)):
    """Put a finger this share of the way across an element, move it, and lift it at rest."""
    part.evaluate("(part) => part.scrollIntoView({block: 'center'})")
    box, page = part.bounding_box(), part.page
    x, y = box["x"] + across * box["width"], box["y"] + box["height"] / 2
    path = [{"x": x + by[0] * step / 6, "y": y + by[1] * step / 6} for step in range(7)]
    events = [("touchStart", path[:1]), *(("touchMove", [at]) for at in path[1:] if any(by))]
    before, session = page.evaluate("scrollY"), page.context.new_cdp_session(page)
    for kind, points in events:
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.wait_for_timeout(120 * any(by))  # or the page would glide on
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.evaluate("scrollY") - before


@pytest.mark.parametrize("name", CALLS)
def test_a_swipe_scrolls_the_page_and_changes_nothing_wherever_it_starts(alone, name):
    root = on_a_long_page(alone, evaluate(CALLS[name]))
    parts = root.locator(":is(.lt-chart, .lt-tree, input):visible").all()
    before = root.evaluate(LOOK)
    assert parts
    for part in parts:
        assert touch(part, 0.85, by=(-25, -120)) > 50
        assert root.evaluate(LOOK) == before


@pytest.mark.parametrize("part", ["input", ".lt-touchable >> nth=-1"])
def test_a_tap_or_a_sideways_drag_moves_a_slider_or_its_chart(alone, part):
    root = on_a_long_page(alone, evaluate(CALLS["depth"]))
    slider = root.get_by_role("slider")
    for across, by, depth in [(0.95, (0, 0), 3), (0.9, (-250, 12), 0), (0.2, (240, -12), 3)]:
        assert touch(root.locator(part), across, by) == 0
        expect(slider).to_have_value(str(depth))
        expect(root.locator("[data-node]")).to_have_count(2 * depth + 1)
    slider.press("ArrowLeft")
    expect(root.locator("[data-node]")).to_have_count(5)


def test_a_finger_pans_a_wide_tree_and_folds_nothing(alone):
    root = on_a_long_page(alone, lt.draw(lt.ID3Classifier().fit(*lt.load("tickets"))))
    box, before = root.locator(".lt-tree"), root.evaluate(LOOK)
    start = box.evaluate("(box) => box.scrollLeft")
    touch(root.locator('[data-node="0"]'), 0.5, by=(-80, 0))
    assert box.evaluate("(box) => box.scrollLeft") > start + 30
    # Panning changes only which labels are hidden at the edges of the box.
    after = root.evaluate(LOOK)
    assert after != before
    assert str(after).replace(" lt-clipped", "") == str(before).replace(" lt-clipped", "")


@pytest.mark.parametrize("way", ["go_back", "reload"])
def test_controls_and_pictures_agree_on_coming_back(alone, tmp_path, way):
    shown = [lt.split_slider(*lt.load("car")), *map(evaluate, CALLS.values())]
    roots = alone(*shown)
    page, fresh = roots.page, [root.evaluate(LOOK) for root in roots.all()]
    for menu in page.locator("select").all():
        menu.press("ArrowDown")
    for slider in page.locator("input").all():
        slider.press("ArrowRight")
    assert [root.evaluate(LOOK) for root in roots.all()] != fresh
    if way == "go_back":
        (tmp_path / "next.html").write_text("The next chapter")
        page.goto((tmp_path / "next.html").as_uri())
    getattr(page, way)()
    page.wait_for_timeout(200)  # a browser fills forms in again after the page has loaded
    assert [root.evaluate(LOOK)[1:] for root in roots.all()] == [look[1:] for look in fresh]
    assert [root.evaluate(LOOK) for root in roots.all()] == fresh


def test_dragging_a_tree_by_a_card_pans_it_and_a_click_still_folds(alone, large_tree):
    root = alone(large_tree)
    root.get_by_role("button", name="Unfold all").click()
    nodes, card, mouse = (
        root.locator("[data-node]"),
        root.locator('[data-node="0"]'),
        root.page.mouse,
    )
    n_nodes, [(x, y)] = nodes.count(), card.evaluate_all(CENTRES)
    mouse.move(x, y)
    mouse.down()
    mouse.move(x - 150, y, steps=30)
    mouse.up()
    assert nodes.count() == n_nodes
    assert card.evaluate_all(CENTRES) == [pytest.approx([x - 150, y], abs=1)]
    mouse.down()
    mouse.move(x - 148, y + 1)  # no hand is quite still
    mouse.up()
    assert nodes.count() == 1


def test_every_dot_of_the_overview_answers_for_itself(alone, large_tree):
    root = alone(large_tree)
    overview, mouse = root.get_by_role("button", name="Overview"), root.page.mouse
    overview.click()
    dots = root.locator("[data-node]")
    nodes = dots.evaluate_all("(all) => all.map((dot) => dot.dataset.node)")
    places = list(zip(nodes, dots.evaluate_all(CENTRES), strict=True))
    for node, centre in places[::30]:
        mouse.click(*centre)
        assert root.locator(".lt-lit").get_attribute("data-node") == node
        expect(root.locator("g.lt-lit")).to_be_in_viewport()
        overview.click()


def test_a_finger_picks_the_dot_under_it(alone, large_tree):
    root = alone(large_tree, **PHONE)
    for at in (100, 200, 300):
        root.get_by_role("button", name="Overview").tap()
        dot = root.locator("[data-node]").nth(at)
        node = dot.get_attribute("data-node")
        touch(dot, 0.5)
        expect(root.locator("g.lt-lit")).to_have_attribute("data-node", node)


def test_colabs_frame_grows_to_hold_a_tall_output(page):
    root = in_colab(page, evaluate(CALLS["depth"]), width=340)
    height = root.bounding_box()["height"]
    assert height > 1000
    page.wait_for_function("(least) => document.querySelector('iframe').height > least", arg=height)
