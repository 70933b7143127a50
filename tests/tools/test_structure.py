"""Each way for a notebook to slip past nbval, or to break outside the book, is refused."""

import numpy as np
import pandas as pd
import pytest
from notebook_cells import code, words

from tools import notebooks, prose

LONG = pd.DataFrame({"a": range(100)})


@pytest.mark.parametrize(
    "cell, complaint",
    [
        (code("# NBVAL_IGNORE_OUTPUT\nx"), "Delete the mark"),
        (code("x", tags=["nbval-skip"]), "Delete the mark"),
        (code("x", tags=["raises-exception"]), "Delete the mark"),
        (code("x", tags=["remove-output"]), "Delete the mark"),
        (code("x", shown={"text/html": LONG._repr_html_()}), "cut short"),
        (code("x", shown={"text/html": LONG.T._repr_html_()}), "cut short"),
        (code("x", repr(LONG)), "cut short"),
        (code("x", repr(LONG.a)), "cut short"),
        (code("x", repr(np.arange(5000))), "cut short"),
        (code("x", shown={"image/png": "AAAA"}), "Describe it"),
        (code("x", shown={"text/plain": "<Axes: >"}), "semicolon"),
        (code("x", repr(object())), "memory address"),
        (code("x", f"Saved {notebooks.ROOT}/a.csv"), "path on this machine"),
        (words("```{note}\nA\n```"), "plain Markdown"),
        (words("See {doc}`a`"), "plain Markdown"),
        (words("A note[^a]"), "plain Markdown"),
        (words("[a](gone.ipynb)"), "does not exist"),
        (words("[a](draft.ipynb#gone)"), "headings there are: draft"),
        (words("[a](#gone)"), "headings there are: draft"),
        (words("![](https://example.org/a.png)"), "no alt text"),
        (words("<details><summary>Why</summary>\n$x$\n</details>"), "blank line"),
        (words("# Another title"), "one `# Title`"),
    ],
)
def test_refuses(draft, cell, complaint):
    [problem] = prose.problems(draft(cell))
    assert complaint in problem


def test_accepts_whole_tables_and_anchors_in_either_style(draft):
    table = code("x", shown={"text/html": LONG.head()._repr_html_()})
    links = words("## The `best` split\n\n[a](#the-best-split), [b](draft.ipynb#The-best-split)")
    assert prose.problems(draft(table, links)) == []


@pytest.mark.parametrize(
    "index, change, complaint",
    [
        (2, {"execution_count": None}, "not all run"),
        (2, {"execution_count": 9}, "not all run"),
        (1, {"source": "pass"}, "set-up cell"),
    ],
)
def test_refuses_cells_out_of_date(draft, index, change, complaint):
    path = draft(code("x"))
    notebook = notebooks.read(path)
    notebook.cells[index].update(change)
    notebooks.write(notebook, path)
    [problem] = prose.problems(path)
    assert complaint in problem


def test_a_damaged_file_is_reported(tmp_path):
    (tmp_path / "a.ipynb").write_text("<<<<<<< HEAD")
    assert "not a valid notebook" in prose.problems(tmp_path / "a.ipynb")[0]
