"""Editing and running cells in the page, on the real Pyodide with NumPy."""

import gzip
import json

import nbformat
import pytest
from playwright.sync_api import expect
from running import (  # noqa: F401
    PAGES,
    SLOW,
    UnthemedHandler,
    answer,
    button,
    cells_of,
    finished,
    run,
    served,
    serving,
    small_site,
    write,
)

from tools import repository
from tools.notebooks import ROOT
from tools.site.run import every_page, serve

# ruff: noqa: F811


@pytest.fixture(scope="module")
def started(open_page, small_site):
    with serving(small_site, UnthemedHandler) as address, open_page() as page:
        page.goto(f"{address}book/blank.html")
        yield page


@pytest.fixture
def cell(started):
    """A cell of a page that the tests share, so that Python need not start for each."""
    _, above, cell = cells_of(started)
    write(above, "pass")
    return cell


def test_nothing_is_fetched_until_it_is_asked_for(page, served, small_site):
    def fetched():
        return [path.rpartition("/run/")[2] for path in served.asked if "/run/" in path]

    page.goto(f"{served.address}book/index.html", wait_until="networkidle")
    assert fetched() == []
    always = b"".join((small_site / f"_static/cells.{end}").read_bytes() for end in ("js", "css"))
    assert len(gzip.compress(always)) < 5_000
    write(cells_of(page)[1], "labels = []")
    assert fetched() == ["editor.js"]


def test_a_student_runs_edits_stops_and_resets(page, served):
    page.goto(f"{served.address}book/index.html")
    _, labels, needless, _, result, exercise = cells_of(page)
    expect(run(result).locator("pre")).to_have_text(["0.889", "array([0, 1, 2])"])
    assert needless.locator(".cell_output").count() == 0
    assert [path for path in served.asked if "mirror" in path] == []

    write(labels, "labels = list('ab')")
    expect(result).to_contain_text("Run to update the output")
    expect(run(result)).to_contain_text("1.0")
    expect(result).not_to_contain_text("Run to update")

    button(exercise, "Edit").click()
    expect(exercise.get_by_role("textbox")).to_be_focused()
    page.keyboard.type("3/4\nwhile answer:\nprint(answer)")  # over the dots, and indented for us
    page.keyboard.press("Shift+Enter")
    expect(exercise).to_contain_text("The rest of this long output is not shown", timeout=SLOW)
    button(exercise, "Stop").click()
    expect(exercise).to_contain_text("Stopped.")
    expect(run(result)).to_contain_text("1.0")

    button(exercise, "Reset").click()
    expect(exercise.get_by_role("textbox")).to_have_text("answer = ...")
    expect(exercise.locator(".cell_output")).to_contain_text("as stored")
    button(exercise, "Undo").click()
    expect(exercise.get_by_role("textbox")).to_contain_text("while answer:")


def test_edits_outlive_the_page_and_go_into_its_notebook(page, served):
    code = "labels = ['<b>é</b>']"
    page.goto(f"{served.address}book/index.html")
    write(cells_of(page)[1], code)
    page.reload()
    expect(cells_of(page)[1].locator("pre")).to_have_text(code)
    with page.expect_download() as download:
        page.get_by_role("link", name="Notebook, with your edits").click()
    notebook = nbformat.read(download.value.path(), as_version=4)
    nbformat.validate(notebook)
    book = PAGES["book/index"]
    assert repository.WHEEL in notebook.cells[1].source
    assert [cell.source for cell in notebook.cells[2:]] == [book[0], code, *book[2:]]
    assert download.value.suggested_filename == "index.ipynb"

    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    button(cells_of(other_tab)[1], "Reset").click()
    expect(cells_of(page)[1].locator("pre")).to_have_text(book[1])


def test_from_a_file_run_says_how_to_serve_the_site(page, small_site):
    page.goto((small_site / "book/index.html").as_uri())
    cell = cells_of(page)[1]
    run(cell, "1 + 1")
    expect(cell).to_contain_text("make serve")


def test_a_traceback_shows_the_students_own_lines(cell):
    above = cells_of(cell.page)[1]
    write(above, "import statistics\n\ndef middle(values):\n    return statistics.mean(values)")
    output = run(cell, "print('before')\nmiddle([])")
    assert [line for line in output.inner_text().split("\n") if line] == [
        *["before", "Line 2", "middle([])"],
        *["Line 4 of an earlier cell, in middle", "return statistics.mean(values)"],
        *["statistics.StatisticsError: mean requires at least one data point"],
        "The whole traceback",
    ]
    write(above, "def middle(:")
    run(cell)
    expect(cell).to_contain_text("one that it needs has an error")
    expect(above.get_by_role("alert")).to_contain_text("SyntaxError")


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("def grow(n):\n    return [grow(n) for _ in 'ab']\ngrow(0)", "RecursionError"),
        ("total = 1\ntotl", "Did you mean: 'total'?"),
        ("input()", "input() does not work in the page"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("%timeit 1", "work only in a notebook"),
        ("%pip install lessontools\n'carried on'", "'carried on'"),
        ("import no_such_thing", "A page cannot install no_such_thing"),
        ("import numpy\nnumpy.ones(2**30)", "too big"),
        ("import warnings\nwarnings.warn('careful')", "UserWarning: careful"),
        ("import bs4, jinja2, markdown_it, openpyxl, tqdm, yaml\nyaml.safe_load('[1]')", "[1]"),
        ("from latex2mathml.converter import convert\nconvert(r'\\alpha')", "003B1"),
        ("import bz2, lzma, hashlib, secrets\n'all here'", "'all here'"),
    ],
)
def test_what_students_type_gets_a_plain_answer(cell, code, shown):
    output = run(cell, code)
    expect(output).to_contain_text(shown)
    assert output.inner_text().count("\n") < 12


def test_the_deprecated_call_that_threadpoolctl_makes_prints_no_warning(cell):
    code = "from pyodide_js._module import LDSO\nLDSO.loadedLibsByName.as_object_map()\n'done'"
    expect(run(cell, code)).to_have_text("'done'")


def test_a_cells_markup_cannot_run_fetch_or_restyle(cell):
    hostile = (
        "<img src=https://example.org/a onerror=window.hit=1><script>window.hit=1</script>"
        "<style>body{display:none}</style><a href=javascript:hit=1>x</a>"
        "<table><td style=padding:7px;position:fixed;border-image:url(//example.org)>kept</table>"
    )
    code = "from IPython.display import HTML, Markdown\n"
    output = run(cell, f"{code}s = {hostile!r}\nprint(s)\ndisplay(HTML(s), Markdown(s))\ns")
    assert output.inner_text().count(hostile) == 2
    expect(output.locator("td").first).to_have_text("kept")
    assert output.locator("td").first.get_attribute("style") == "padding:7px"
    assert output.locator("script, style, [src], [href^=javascript], [onerror]").count() == 0
    assert cell.page.evaluate("window.hit") is None


def test_a_file_goes_in_and_comes_out_without_a_request(cell):
    write(cell, "open('out.txt', 'w').write(open('my data.csv').read().upper())")
    expect(run(cell)).to_contain_text("only after you press Choose a file")
    with cell.page.expect_file_chooser() as chooser:
        button(cell, "Choose a file").click()
    chooser.value.set_files({"name": "my data.csv", "mimeType": "text/csv", "buffer": b"a,b"})
    expect(cell).to_contain_text("stays on your computer")
    run(cell)
    with cell.page.expect_download() as download:
        button(cell, "Download out.txt").click()
    assert download.value.path().read_text() == "A,B"


def test_the_core_passes_its_tests_in_pyodide(cell):
    tests = (ROOT / "tests/core/test_numpy_alone.py").read_text("utf-8")
    calls = (
        "[print(n, 'passed') for n, test in [*vars().items()] if n[:5] == 'test_' and not test()]"
    )
    lines = run(cell, f"{tests}\n{calls};").inner_text().splitlines()
    assert len(lines) == tests.count("\ndef test_") > 0, lines
    assert all(line.endswith(" passed") for line in lines), lines


# Pyodide's distribution, from the mirror


def test_packages_come_from_another_host_once_their_size_has_been_said(page, served, small_site):
    asked = []

    class Mirror(serve.Handler):
        def end_headers(self):
            asked.append(self.path[1:].split("-")[0])
            self.send_header("Access-Control-Allow-Origin", "*")
            super().end_headers()

    with serving(small_site / "mirror", Mirror) as mirror:
        settings = json.loads((small_site / "_static/run/settings.json").read_text("utf-8"))
        settings = json.dumps(settings | {"distribution": mirror}).encode()
        served.faults["settings.json"] = lambda handler: answer(handler, settings)
        page.goto(f"{served.address}book/needy.html")
        cell = cells_of(page)[1]
        above = cells_of(page)[0]
        button(above, "Run").click()
        expect(above).to_contain_text(f"needs pandas. That is roughly 10 MB from {mirror[7:-1]}")
        button(cell, "Run").click()  # the unanswered notice moves here, and no cell waits
        expect(cell).to_contain_text("needs pandas")
        expect(above.locator(".run-notice")).to_be_empty()
        button(cell, "Not now").click()
        finished(cell)
        expect(cell).to_contain_text("answer boxes and quizzes still work")
        expect(button(cell, "Download the notebook")).to_be_visible()
        assert asked == []

        assert every_page.faults_on(page) == []
        expect(cell.locator(".cell_output")).to_have_text("'the stand-in, on 32 bits'")
        assert sorted(asked) == ["numpy", "pandas", "python_dateutil", "pytz", "six", "tzdata"]
        assert [path for path in served.asked if "/run/numpy" in path] == []
        code = "import zoneinfo\nprint(zoneinfo.ZoneInfo('CET').utcoffset(None))"
        expect(run(cell, code)).to_have_text("1:00:00")
        write(cell, "1 / 0")
        assert "ZeroDivisionError" in every_page.faults_on(page)[-1]


def test_an_import_that_the_page_did_not_foresee_is_asked_about(cell):
    write(cells_of(cell.page)[1], "labels = list('aab')")
    write(cell, "labels, __import__('pandas').WHO")
    button(cell, "Run").click()
    button(cell, "Download and run").click(timeout=SLOW)
    expect(finished(cell)).to_have_text("(['a', 'a', 'b'], 'the stand-in, on 32 bits')")


def test_a_failed_download_is_named_and_can_be_tried_again(page, served):
    page.goto(f"{served.address}book/needy.html")
    cell = cells_of(page)[1]
    faults = {
        ".whl: error 404": lambda handler: handler.send_error(404),
        ".whl: no answer": lambda handler: None,
        "pandas: damaged": lambda handler: answer(handler, b"Please sign in to the network"),
    }
    for said, served.faults["mirror/pandas"] in faults.items():
        expect(run(cell, agree=True)).to_contain_text("as stored")
        expect(cell).to_contain_text("The packages could not be fetched")
        expect(cell).to_contain_text(said)
    with page.expect_download() as download:
        button(cell, "Download the notebook").click()
    assert download.value.suggested_filename == "needy.ipynb"

    served.faults.clear()
    button(cell, "Try again").click()
    button(cell, "Download and run").click()
    expect(finished(cell)).to_contain_text("the stand-in")
    page.errors.clear()  # the browser logs each failed request


def test_a_runtime_that_is_not_there_is_named(page, served):
    served.faults["pyodide.asm.wasm"] = lambda handler: handler.send_error(503)
    page.goto(f"{served.address}book/index.html")
    run(cell := cells_of(page)[1])
    expect(cell).to_contain_text("Python could not be started (pyodide.asm.wasm: error 503)")
    page.errors.clear()
