"""The real book: its prose agrees with its outputs, and would be caught if it did not."""

import re

import pytest

from tools import notebooks, prose

NOTEBOOKS = notebooks.under_house_rules()
IN_THE_BOOK = [path for path in NOTEBOOKS if path.match("book/*/*")]


def test_the_list_of_our_own_pages_is_whole():
    listed = notebooks.OUR_PAGES.read_text("utf-8").splitlines()
    assert set(map(notebooks.short, NOTEBOOKS)) <= set(listed), "Add it to .ci/our-pages.txt"


@pytest.mark.parametrize("path", NOTEBOOKS, ids=notebooks.short)
def test_prose_and_form(path):
    assert prose.problems(path) == []


@pytest.mark.parametrize("path", IN_THE_BOOK, ids=notebooks.short)
def test_every_solution_opens_folded_in_a_notebook_and_hides_nothing_else(path):
    notebook, is_hidden = notebooks.read(path), False
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and re.match("#{1,4} ", cell.source):
            is_hidden = cell.metadata.get("jp-MarkdownHeadingCollapsed", False)
            in_colab = notebook.metadata.get("colab", {}).get("collapsed_sections", [])
            assert is_hidden == (cell.metadata.get("id") in in_colab)
        assert is_hidden == notebooks.tagged(cell, "solution"), cell.source


def test_known_fault_prose_that_drifts_from_the_code_fails():
    """Change the first figure that the book quotes to three decimals or more."""
    quoted = re.compile(r"(?<= )0\.(\d{3,})")
    notebook, cell = next(
        (notebook, cell)
        for notebook in map(notebooks.read, NOTEBOOKS)
        for cell in notebook.cells
        if cell.cell_type == "markdown" and quoted.search(cell.source)
    )
    cell.source = quoted.sub(r"7.\1", cell.source, count=1)
    assert any("shows 7." in problem for problem in prose.number_problems(notebook))
