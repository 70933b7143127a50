"""Run every cell of a built site in Chromium, as a reader would, and report those that fail.

This fetches Pyodide's distribution, or the site's mirror of it, so it is not one of the tests.
"""

import argparse
import sys
from pathlib import Path
from threading import Thread

from playwright.sync_api import Locator, Page, sync_playwright

from tools.chromium import find_chromium
from tools.site.run.serve import server

PATIENCE = 20 * 60_000  # milliseconds for one press of a button


def _press(button: Locator) -> None:
    """Press Run, agree to each download, and wait until the button is no longer Stop."""
    page = button.page
    agree = page.get_by_role("button", name="Download and run")
    button.click()
    page.wait_for_function("ltCells.runner")
    while True:
        agree.or_(button.filter(has_not_text="Stop")).first.wait_for(timeout=PATIENCE)
        if not agree.count():
            return
        agree.click()


def faults_on(page: Page) -> list[str]:
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    _press(page.locator(".page-buttons .run-go"))
    said = page.locator(".page-buttons + .run-notice").inner_text()
    if not said.startswith("All "):
        return [said, *page.locator(".run-error").all_text_contents()]
    for button in page.locator(".tag_solution .run-go").all():
        _press(button)
    faults = ".run-error, .run-notice:has-text('Try again'), .lt:not([data-ready])"
    return page.locator(faults).all_text_contents()


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    parser.add_argument("pages", nargs="*", help="such as book/index.html (default: all)")
    options = parser.parse_args(argv)
    pages = options.pages or [
        path.relative_to(options.site).as_posix()
        for path in sorted(options.site.rglob("*.html"))
        if 'data-lt="cell"' in (html := path.read_text("utf-8"))
        and 'id="your-answers"' not in html  # a hand-out stops at its blank id
    ]
    if not pages:
        parser.error(f"{options.site} has no page with a cell. Build the site with: make book")

    failed = 0
    with server(options.site) as serving, sync_playwright() as playwright:
        Thread(target=serving.serve_forever, daemon=True).start()
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
        for name in pages:
            page.goto(f"http://127.0.0.1:{serving.server_port}/{name}")
            faults = faults_on(page)
            print(name, "failed:" if faults else "ran.", *faults, flush=True)
            failed += bool(faults)
        serving.shutdown()
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
