"""A generated lesson's page, opened from a file with no network."""

import numpy as np
import pandas as pd
import pytest

import lessontools as lt

NAME = '</script><b id="made">$1 `a` $2'


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("lesson"), np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(120, 2)).round(3), columns=[NAME, "other"])
    table["y"] = np.where(table[NAME] + rng.normal(0, 0.5, 120) > 0, NAME, "no")
    table.to_csv(folder / "table.csv", index=False)
    return lt.lesson(folder / "table.csv", "y", folder / "lesson.html").path


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_lesson_works_on_a_phone(lesson, open_page, axe, dead_sliders, scheme):
    with open_page(color_scheme=scheme, viewport={"width": 375, "height": 700}) as page:
        page.goto(lesson.as_uri())
        page.evaluate("document.querySelectorAll('details.code').forEach(d => d.open = true)")
        assert page.locator("input[type=range]").count() >= 3
        assert dead_sliders(page) == []
        assert page.locator("#made").count() == 0
        assert NAME in page.locator("p > code").all_inner_texts()
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert axe(page) == []
