"""Notebooks store content, and the build puts the scripts back."""

import re
from base64 import b64decode, b64encode
from io import BytesIO

import numpy as np
import pytest
from matplotlib.figure import Figure
from nbformat import v4
from notebook_cells import code
from PIL import Image

import lessontools as lt
from lessontools.widgets.shell import OPENING, Interactive
from tools import notebooks
from tools.palette import MOST_CHANGE, in_palette
from tools.site.scripts import add_to_downloads, with_scripts_once
from tools.storing import outputs_of, slim

ODD = '</script></div><style>"&\\1'


def stored(html):
    notebook = v4.new_notebook(cells=[code("x", shown={"text/html": html})])
    slim(notebook)
    return outputs_of(notebook)[0].data["text/html"]


def downloaded(html, site):
    path = site / "_sources" / "page.ipynb"
    path.parent.mkdir(exist_ok=True)
    notebooks.write(v4.new_notebook(cells=[code("x", shown={"text/html": html})]), path)
    add_to_downloads(site, ("", "main"))
    return outputs_of(notebooks.read(path))[0].data["text/html"]


@pytest.fixture(scope="module")
def outputs():
    X, y = lt.load("churn")
    X = X.rename(columns={"bill": ODD})
    shown = [lt.split_slider(X, y), lt.depth_slider(X, y), lt.quiz("example"), lt.practice()]
    return [each._repr_html_() for each in shown]


def test_a_download_is_what_the_running_cell_gives(outputs, tmp_path):
    for html in outputs:
        assert "<script>" not in stored(html) and stored(stored(html)) == stored(html)
        assert downloaded(stored(html), tmp_path) == html


def test_a_page_carries_each_script_once_whether_or_not_its_notebook_was_refreshed(outputs):
    page = with_scripts_once("".join(map(stored, outputs * 2)))
    assert page == with_scripts_once("".join(outputs * 2))
    for once in ("function followTheme(", "function chart(", "--lt-c9:"):
        assert page.count(once) == 1, once
    assert page.count(OPENING) == 8 and "Run the notebook" not in page


def test_scripts_that_the_build_could_not_find_again_stay_in_the_output(outputs, tmp_path):
    (tmp_path / "draw.js").write_text("function show(root) { root.append('my own') }")
    own = Interactive("draw", {}, "", folder=tmp_path)._repr_html_()
    earlier = re.sub(' data-parts="[^"]*"', "", outputs[0])
    for html in (own, earlier):
        assert stored(html) == downloaded(html, tmp_path) == html
        assert html in with_scripts_once(stored(outputs[1]) + html + stored(outputs[2]))


def pixels(png):
    return np.asarray(Image.open(BytesIO(b64decode(png))).convert("RGB")).astype(int)


def test_a_palette_keeps_pale_fills_apart_and_is_smaller():
    figure = Figure()
    axes = figure.subplots()
    for at in range(6):
        axes.axvspan(at, at + 1, color=f"C{at}", alpha=0.1)
        axes.plot([0, 6], [at, 6 - at * 0.7])
    figure.savefig(file := BytesIO(), format="png")
    png = b64encode(file.getvalue()).decode()
    small = in_palette(png)
    assert len(small) < len(png) / 2 and in_palette(png) == in_palette(small) == small
    change = np.abs(pixels(small) - pixels(png)).max(axis=2)
    assert 0 < change.max() <= MOST_CHANGE and (change == 0).mean() > 0.95


@pytest.mark.parametrize("channels, levels", [(3, 256), (4, 2)], ids=["colourful", "see-through"])
def test_a_figure_that_a_palette_would_change_is_kept(channels, levels):
    noise = np.random.default_rng(0).integers(levels, size=(60, 60, channels), dtype=np.uint8)
    Image.fromarray(noise).save(file := BytesIO(), "PNG")
    png = b64encode(file.getvalue()).decode()
    assert in_palette(png) == png
