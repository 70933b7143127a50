"""Headless Chromium with no way out: only loopback and file:// addresses load."""

import re
import shutil
from contextlib import contextmanager

import pytest
from filelock import FileLock
from hosts import alone, embed, lab, lab_server  # noqa: F401

from tools.building import build_site
from tools.chromium import find_chromium
from tools.notebooks import ROOT

OUTSIDE = re.compile(r"^(?!file:|data:|blob:|about:|http://(127\.0\.0\.1|localhost)[:/])")


@pytest.fixture(scope="package")
def browser(need):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)  # the default of 5 s expires on a loaded machine
    # The shell has the same engine, and saves a second on each page by opening no window for it.
    found = shutil.which("chromium-headless-shell") or find_chromium()
    program = need(found, "Chromium on PATH (apt install chromium-headless-shell)")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield chromium
        chromium.close()


@pytest.fixture(scope="package")
def open_page(browser):
    """`with open_page(color_scheme="dark") as page:` takes the options of a Playwright context.

    `page.outside` lists the requests that were refused and `page.errors` the script errors.
    Both must be empty at the end of the block, so a test that expects one clears the list.
    """

    @contextmanager
    def watched(**options):
        options.setdefault("viewport", {"width": 1280, "height": 720})
        with browser.new_context(**options) as context:
            page = context.new_page()
            page.outside, page.errors = [], []

            def refuse(route):
                page.outside.append(route.request.url)
                route.abort()

            context.route(OUTSIDE, refuse)
            page.on("pageerror", lambda error: page.errors.append(str(error)))
            page.on("console", lambda line: line.type == "error" and page.errors.append(line.text))
            yield page
            assert page.outside == [], "The page asked the network for something"
            assert page.errors == [], "The page had a script error or a missing file"

    return watched


@pytest.fixture
def page(open_page):
    with open_page() as page:
        yield page


@pytest.fixture(scope="session")
def axe():
    """`axe(page)` lists axe's serious and critical findings, one line for each element."""
    axe_source = (ROOT / "node_modules/axe-core/axe.min.js").read_text("utf-8")
    run = (ROOT / "tests/browser/run_axe.js").read_text("utf-8")

    def findings(page):
        if not page.evaluate("'axe' in window"):
            page.evaluate(axe_source)
        return [
            f"{rule['id']}: {node['html'][:160]} {node['failureSummary']}"
            for rule in page.evaluate(run)
            for node in rule["nodes"]
            if node["impact"] in ("serious", "critical")
        ]

    return findings


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    """The folder of the whole book's HTML, built once however many workers ask for it."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared if worker_id == "master" else shared.parent
    with FileLock(shared / "site.lock"):
        if not (shared / "site.done").exists():
            build_site(ROOT, shared / "site")
            (shared / "site.done").touch()
    return shared / "site" / "_build" / "html"


@pytest.fixture(scope="session")
def dead_sliders():
    """`dead_sliders(page)` moves every slider on show, and names those that changed no picture."""
    script = (ROOT / "tests/browser/dead_sliders.js").read_text("utf-8")
    return lambda page: page.evaluate(script)


@pytest.fixture(scope="session")
def bad_maths():
    """`bad_maths(page)` lists the formulas that are not typeset, or lack their MathML."""
    return lambda page: page.evaluate(
        """() => [...document.querySelectorAll(":is(span, div).math:not(.lt *)")]
            .filter(maths => !maths.querySelector("mjx-math + mjx-assistive-mml > math"))
            .map(maths => maths.textContent)"""
    )
