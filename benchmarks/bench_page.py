"""Open chapters on a slowed phone, beside Jupyter Book as it comes on the same notebooks.

Blocked time is what the browser's tasks take beyond 50 ms each, from the first byte until the page
is quiet. No tap is answered meanwhile. The phone is simulated: each task counts for four times the
processor time that it took, so other work on the machine hardly moves the result.
"""

import json
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Route, sync_playwright

from benchmarks.bench_book import PLAIN, copy_book
from benchmarks.timing import Race
from tools.building import build_site, listed_pages
from tools.chromium import find_chromium
from tools.notebooks import ROOT
from tools.site import assets

CHAPTERS = ("01-", "06-", "13-")
SLOWDOWN, VISITS = 4, 3
_OUTSIDE = re.compile(r"^(?!file:|data:|blob:)")
_BEARABLE = 0.05  # seconds


def _offline(route: Route) -> None:
    """The peer asks a CDN for MathJax 3. It gets the pinned copy, and nothing else."""
    _, is_mathjax, file = route.request.url.partition("/mathjax@3/es5/")
    if is_mathjax:
        route.fulfill(path=assets.folder("mathjax") / file)
    else:
        route.abort()


def _blocked_seconds(browser: Browser, file: Path) -> float:
    with browser.new_context(viewport={"width": 375, "height": 740}, is_mobile=True) as context:
        context.route(_OUTSIDE, _offline)
        page = context.new_page()
        kinds = ["devtools.timeline", "disabled-by-default-devtools.timeline"]
        browser.start_tracing(page=page, categories=kinds)
        page.goto(file.as_uri(), timeout=0)
        page.evaluate("window.MathJax?.startup?.promise")
        page.wait_for_timeout(2000)
        events = json.loads(browser.stop_tracing())["traceEvents"]
    reading = next(e for e in events if e["name"] == "ParseHTML" and file.name in str(e["args"]))
    tasks = [
        SLOWDOWN * event.get("tdur", 0) / 1e6
        for event in events
        if event["name"] == "RunTask" and all(event[id] == reading[id] for id in ("pid", "tid"))
    ]
    return sum(task - _BEARABLE for task in tasks if task > _BEARABLE)


def _plain_site(folder: Path) -> Path:
    """Built from our site's downloads, in which each interactive holds its own script."""
    copy_book(listed_pages(), PLAIN, folder / "plain")
    shutil.copytree(folder / "_build/html/_sources", folder / "plain", dirs_exist_ok=True)
    return build_site(folder / "plain", folder / "plain")


def races() -> Iterator[Race]:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        sites = build_site(ROOT, Path(folder)), _plain_site(Path(folder))
        browser = playwright.chromium.launch(executable_path=find_chromium())
        for page in (page for page in listed_pages() if Path(page).name.startswith(CHAPTERS)):
            visits = [
                [_blocked_seconds(browser, site / f"{page}.html") for site in sites]
                for _ in range(VISITS)
            ]
            ours, theirs = map(median, zip(*visits, strict=True))
            work = f"Blocked on opening {Path(page).name}"
            yield Race(work, "Jupyter Book's defaults", ours, theirs, aim=3)
