"""No interactive or practice problem has text that its container clips, on a phone or a desktop."""

import re

import pytest

from lessontools.widgets.parts.tree_state import shorten
from lessontools.widgets.shell import find_script, source
from tools.building import our_pages
from tools.notebooks import ROOT

FIND_CLIPPED_TEXT = (ROOT / "tests/browser/find_clipped_text.js").read_text("utf-8")
MIN_TABLE_FONT_SIZE = 11  # px
VIEWPORT_WIDTHS = [375, 1280]
NUMBER = re.compile(r"-?\d+(?:[.,]\d+)*")

LABEL = '<span style="white-space:nowrap">tenure &lt;= 38</span>'
HINT = '<div class="lt-hint">Drag it.</div>'
OFFSCREEN_LABEL = f'<div style="width:50px;overflow:auto"><p style="margin-left:99px">{LABEL}</div>'


@pytest.fixture(scope="module")
def shared_page(open_page):
    with open_page() as page:
        yield page


@pytest.mark.parametrize("name", our_pages())
def test_no_text_is_clipped(site, shared_page, name):
    path = site / f"{name}.html"
    shared_page.goto(path.as_uri())
    for width in VIEWPORT_WIDTHS:
        shared_page.set_viewport_size({"width": width, "height": 740})
        result = shared_page.evaluate(FIND_CLIPPED_TEXT, MIN_TABLE_FONT_SIZE)
        assert result["findings"] == [], f"at width {width}"
        assert (result["problemCount"] > 0) == ('data-lt="practice"' in path.read_text("utf-8"))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f'<div style="width:50px;overflow:hidden">{LABEL}</div>', "is clipped"),
        (f'<div style="height:5px;overflow:hidden">{LABEL}</div>', "is clipped"),
        ('<svg width="50"><text y="20">tenure &lt;= 38</text></svg>', "is clipped"),
        (f'<div style="margin-left:-40px">{LABEL}</div>', "is clipped"),
        (OFFSCREEN_LABEL, "needs scrolling without a hint"),
        (f'<div style="width:50px;overflow:auto">{LABEL}</div>{HINT}', "is cut by a scroll edge"),
        ('<table><td style="font-size:10px">tenure &lt;= 38</table>', "is 10.0 px high"),
        (OFFSCREEN_LABEL + HINT, None),
        (LABEL, None),
    ],
)
def test_planted_faults_are_found(shared_page, content, expected):
    shared_page.goto("about:blank")
    shared_page.set_content(f'<!doctype html><div class="lt" data-lt="widget">{content}</div>')
    findings = shared_page.evaluate(FIND_CLIPPED_TEXT, MIN_TABLE_FONT_SIZE)["findings"]
    assert findings == ([f'widget: "tenure <= 38" {expected}'] if expected else [])


def test_javascript_and_python_truncate_alike_and_never_inside_a_number(shared_page):
    texts = ["tenure ≤ 38", "x ≤ -91.903?", "1,234.5 and over", "123456", "🌳 12 to 345"]
    cases = [(text, max_length) for text in texts for max_length in range(2, len(text) + 1)]
    script = f"cases => {{ {source(find_script('shell'))}\nreturn cases.map(c => shorten(...c)); }}"
    results = shared_page.evaluate(script, cases)
    assert results == [shorten(*case) for case in cases]
    for (text, _), result in zip(cases, results, strict=True):
        assert set(NUMBER.findall(result)) <= set(NUMBER.findall(text))
