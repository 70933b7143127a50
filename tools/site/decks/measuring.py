"""What would trouble the back row of a hall, for the tests and the preview alike."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playwright.sync_api import Page

SCREENS = [(1024, 768), (1280, 720)]
_MEASURE = Path(__file__).with_name("measure_slide.js").read_text("utf-8")


def wait_until_fitted(page: "Page") -> None:
    page.wait_for_function(
        "document.body?.dataset.ready === `${innerWidth} ${innerHeight}`", timeout=120_000
    )


def resize(page: "Page", width: int, height: int) -> None:
    page.set_viewport_size({"width": width, "height": height})
    wait_until_fitted(page)


def faults(page: "Page") -> list[str]:
    """Go through the open deck at its present size, with every step shown and each slider moved."""
    size = page.evaluate("`${innerWidth} x ${innerHeight}`")
    return [
        f'slide {number} ("{headline}") at {size}: {fault}'
        for number, headline, fault in page.evaluate(_MEASURE)
    ]
