"""The waterfall, used as a student would use it."""

import pytest
from hosts import PHONE
from sklearn.ensemble import RandomForestRegressor

import lessontools as lt

LABEL = "<img src=x onerror=alert(1)>"
GET_OVERFLOW = "box => [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight]"


def test_a_bar_brings_up_its_questions_and_its_arithmetic(embed):
    root = embed(
        "X, y = lt.load('churn')\nlt.why(lt.CARTClassifier(max_depth=2).fit(X, y), X, 'A')"
    )
    phi, ring = root.locator('[data-stat="phi"]'), root.locator(".lt-next")
    assert phi.inner_text() == "= 0.3571"
    root_ring = ring.get_attribute("y")
    root.get_by_role("button", name="tenure = 2").press("Enter")
    assert phi.inner_text() == "= 0.2262"
    assert float(ring.get_attribute("y")) > float(root_ring)


@pytest.mark.parametrize("shade", ["light", "dark"])
def test_it_fits_a_phone_passes_axe_and_keeps_names_as_text(alone, axe, shade):
    X, y = lt.load("flats")
    X = X.set_axis([LABEL, *X.columns[1:]], axis=1)
    models = lt.CARTRegressor(max_depth=2), RandomForestRegressor(9, random_state=0)
    roots = alone(*(lt.why(m.fit(X, y), X, 0) for m in models), color_scheme=shade, **PHONE)
    roots.last.get_by_role("button", name=LABEL).tap()
    assert f"{LABEL} gets something from" in roots.last.inner_text()
    assert roots.locator("img").count() == 0
    assert roots.page.evaluate("document.documentElement.scrollWidth") <= 375
    assert axe(roots.page) == []


@pytest.mark.parametrize("width", [375, 1280, 1920])
def test_every_bar_shows_the_whole_path_without_scrolling(alone, width):
    X, y = lt.load("housing")
    X = X.select_dtypes("number").dropna()[::40]
    models = [
        RandomForestRegressor(3, max_depth=3, random_state=0),
        lt.CARTRegressor(max_depth=9),
    ]
    widgets = [lt.why(model.fit(X, y[X.index] - 3e5), X, 0) for model in models]
    roots = alone(*widgets, viewport={"width": width, "height": 700})
    for root, widget in zip(roots.all(), widgets, strict=True):
        for button, bar in zip(root.locator("button").all(), widget.state["bars"], strict=True):
            button.dispatch_event("click")
            (leaf,) = widget.state["trees"][bar["tree"]]["ends"]
            prediction = widget.state["trees"][bar["tree"]]["tree"]["says"][leaf]
            assert root.locator(".lt-lit .lt-asks").text_content() == prediction
            assert root.locator(".lt-tree").evaluate(GET_OVERFLOW) == [0, 0]
