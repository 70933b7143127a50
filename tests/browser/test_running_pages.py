"""What needs pandas, in the page: its own scripts and kernel, with this machine's Python."""

import pandas as pd
import pytest
from playwright.sync_api import expect
from running import (  # noqa: F401
    LAB,
    SLOW,
    button,
    cells_of,
    finished,
    run,
    serving_with_native_python,
    small_site,
)
from test_interactives import COLUMN, ODD_NAMES, PHONE, stat

import lessontools as lt

# ruff: noqa: F811


@pytest.fixture(scope="module")
def address(small_site, tmp_path_factory):
    with serving_with_native_python(small_site, tmp_path_factory.mktemp("home")) as address:
        yield address


def blank_cell(page, address):
    page.goto(f"{address}book/blank.html")
    return cells_of(page)[-1]


def test_the_playground_refits_without_ipywidgets(page, address):
    X, y = lt.load("iris")
    output = run(blank_cell(page, address), "lt.playground(*lt.load('iris'))")
    for name in X.columns[2:]:
        output.get_by_role("checkbox", name=name).uncheck()
    depth = output.get_by_role("slider", name="max_depth")
    for _ in range(2):
        depth.press("ArrowRight")
    expect(output.locator("[data-code]")).to_have_text("lt.CARTClassifier(max_depth=5)")
    expect(depth).to_be_focused()
    output.get_by_role("combobox", name="algorithm").select_option(label="C4.5")
    expect(output.locator("[data-code]")).to_have_text("lt.C45Classifier(max_depth=5)")
    expect(output.get_by_role("slider", name="ccp_alpha")).to_be_hidden()
    fitted = lt.C45Classifier(max_depth=5).fit(X.iloc[:, :2], y)
    assert int(stat(output, "leaves")) == fitted.get_n_leaves()
    for name in X.columns[:2]:
        output.get_by_role("checkbox", name=name).uncheck()
    expect(output).to_contain_text("Switch on at least one feature.")


def test_a_large_table_is_grown_by_touch(open_page, address, axe):
    with open_page(color_scheme="dark", **PHONE) as page:
        output = run(blank_cell(page, address), "lt.grow_by_hand(*lt.load('iris'))")
        output.get_by_role("combobox", name="Column").select_option(index=2)
        button(output, "Split").tap()
        expect(output.locator("[data-stat=leaves]")).to_have_text("2")
        assert output.get_by_role("combobox", name="Leaf").locator("option").count() == 2
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert axe(page) == []


def test_names_in_a_table_and_in_controls_stay_text(page, address):
    output = run(blank_cell(page, address), f"{ODD_NAMES}display(X)\nlt.playground(X, y)")
    expect(output.locator("table.dataframe")).to_contain_text(COLUMN)
    expect(output.get_by_role("checkbox", name=COLUMN)).to_be_checked()
    assert output.locator("img").count() == 0


def test_a_check_counts_towards_progress(page, address):
    cell = blank_cell(page, address)
    for given, is_right in [("...", None), ("'a lot'", None), ("0.204", False), ("0.238", True)]:
        code = f"lt.check('example-1', {given})"
        kept = None if is_right is None else {"right": is_right, "code": code}
        output = run(cell, code)
        assert output.inner_text().split() == repr(lt.check("example-1", eval(given))).split()
        assert page.evaluate("ltProgress.read('exercise', 'example-1', 'run')") == kept


def test_lab_6_runs_on_a_file_from_the_students_disk(page, address, tmp_path):
    pd.concat(lt.load("penguins"), axis=1).to_excel(tmp_path / "my birds.xlsx", index=False)
    page.goto(f"{address}{LAB}.html")
    load = cells_of(page)[1]
    with page.expect_file_chooser() as chooser:
        button(load, "Choose a file").click()
    chooser.value.set_files(tmp_path / "my birds.xlsx")
    expect(load).to_contain_text("in place of the dots")
    expect(run(load, agree=True).get_by_role("alert")).to_contain_text("species")
    button(load, "Edit").click()
    load.get_by_role("textbox").press_sequentially("species")
    button(page, "Run all").click()
    article = page.locator("article")
    expect(article).to_contain_text("cells ran.", timeout=SLOW)
    expect(article).to_contain_text("We predict 'species'")
    expect(article).to_contain_text("Using 344 of 344 rows")
    expect(article.locator(".lt[data-ready]").first).to_contain_text("Gentoo")
    assert article.locator("img[src^='data:image/png']").count() == 1
