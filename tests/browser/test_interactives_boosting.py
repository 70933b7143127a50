"""The boosted classifiers' interactives, used as a student would use them."""

import pytest
from hosts import PHONE, evaluate

CHURN = "X, y = lt.load('churn')\n"
CALLS = ["lt.adaboost_slider(X, y)", "lt.gain_slider(X, y)"]
MARKUP = "<img src=x onerror=alert(1)>"


def stat(root, label):
    return root.locator(f'[data-stat="{label}"]').inner_text()


def test_adaboosts_rounds_show_the_pencils_numbers(embed):
    root = embed(CHURN + CALLS[0])
    seen = []
    for _ in range(3):
        seen.append([stat(root, label) for label in ("odds", "say", "of 12 rows right")])
        rings = root.locator(".lt-rings path").all()
        seen[-1].append(sum(path.get_attribute("d").count("M") for path in rings))
        root.get_by_role("slider").press("ArrowRight")
    assert seen == [["5", "1.6094", "10", 4], ["9", "2.1972", "10", 4], ["11", "2.3979", "12", 3]]
    assert root.locator(".lt-grown").all_inner_texts() == ["28", "28"]


def test_lambda_shrinks_the_gain_and_gamma_refuses_the_split(embed):
    root = embed(CHURN + CALLS[1])
    brake, price, _ = root.get_by_role("slider").all()
    assert (stat(root, "gain"), root.locator("[data-leaf]").count()) == ("3.3460", 2)
    for _ in range(13):
        price.press("ArrowRight")
    assert stat(root, "verdict") == "That pays γ = 3.25, so the split is allowed."
    price.press("ArrowRight")
    assert stat(root, "verdict") == "That is less than γ = 3.5, so the split is refused."
    assert root.locator("[data-leaf]").count() == 1
    brake.press("Home")
    assert (stat(root, "gain"), root.locator("[data-leaf]").count()) == ("5.9524", 2)


@pytest.mark.parametrize("call", CALLS)
def test_names_stay_text_and_fit_a_dark_phone(alone, axe, call):
    names = f"X = X.rename(columns={{'bill': {MARKUP!r}}}); y = y.replace('yes', {MARKUP!r})\n"
    root = alone(evaluate(CHURN + names + call), color_scheme="dark", **PHONE)
    root.locator(".lt-chart path").first.wait_for(state="attached")
    assert MARKUP in root.inner_text()
    assert root.locator("img").count() == 0
    assert root.page.evaluate("document.documentElement.scrollWidth") <= 375
    assert axe(root.page) == []
