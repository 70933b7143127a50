"""Build some notebooks' decks without the book, list their faults, and photograph their slides."""

import argparse
import re
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from tools import lecture, notebooks
from tools.chromium import find_chromium
from tools.markup import headings
from tools.notebooks import NotebookError
from tools.site import assets, maths
from tools.site.decks import measuring
from tools.site.decks.rendering import deck_html
from tools.site.pages import deck_of

ACROSS, DOWN, WIDTH, GAP = 2, 3, 760, 10  # of a contact sheet


def build(paths: list[Path], site: Path) -> list[Path]:
    """Write the decks, and all that they load, into an empty folder."""
    shutil.copytree(Path(__file__).parent.parent / "static", site / "_static")
    assets.copy_libraries(site)
    for path in paths:
        title = next((words for _, words in headings(notebooks.read(path))), path.stem)
        about = {"book": "Preview", "logo": "logo.svg", "title": title, "course": []}
        html = deck_html(path.stem, lecture.read(path), (), **about)
        (site / deck_of(path.stem)).write_text(html, "utf-8")
    decks = [deck_of(path.stem) for path in paths]
    maths.typeset_pages(site, decks)
    return [site / deck for deck in decks]


def _photograph(page: Page, folder: Path, name: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.iterdir():
        if re.fullmatch(rf"{re.escape(name)}-(sheet-)?\d+\.png", old.name):
            old.unlink()
    shots = []
    for at in range(page.evaluate("Reveal.getTotalSlides()")):
        page.evaluate("at => Reveal.slide(at, 0, 999)", at)
        shots.append(folder / f"{name}-{at + 1:02}.png")
        page.screenshot(path=shots[-1], animations="disabled")
    height = round(WIDTH * page.evaluate("innerHeight / innerWidth"))
    for number, first in enumerate(range(0, len(shots), ACROSS * DOWN), 1):
        sheet = Image.new("RGB", (ACROSS * (WIDTH + GAP), DOWN * (height + GAP)), "grey")
        for at, shot in enumerate(shots[first : first + ACROSS * DOWN]):
            corner = (at % ACROSS * (WIDTH + GAP), at // ACROSS * (height + GAP))
            with Image.open(shot) as slide:
                sheet.paste(slide.resize((WIDTH, height), Image.Resampling.LANCZOS), corner)
        sheet.save(folder / f"{name}-sheet-{number}.png")


def _inspect(page: Page, path: Path, deck: Path, shots: Path | None, wide: bool) -> list[str]:
    slides = lecture.slides(notebooks.read(path))
    faults = [
        f'"{slide.headline}" is left out: no question of the quiz starts with its words'
        for slide in slides
        if slide.has_lost_its_question
    ]
    first, second = reversed(measuring.SCREENS) if wide else measuring.SCREENS
    page.set_viewport_size({"width": first[0], "height": first[1]})
    page.goto(deck.as_uri(), timeout=120_000)
    measuring.wait_until_fitted(page)
    if shots:
        _photograph(page, shots, path.stem)
    faults += measuring.faults(page)
    measuring.resize(page, *second)
    faults += measuring.faults(page)
    minutes = sum(slide.minutes for slide in slides)
    print(f"{notebooks.short(path)}: {len(slides)} slides after the title, {minutes:g} minutes")
    for fault in faults:
        print(f"  {fault}")
    return faults


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="+", type=Path)
    parser.add_argument("--shots", type=Path, metavar="DIR", help="where to write the pictures")
    parser.add_argument("--wide", action="store_true", help="photograph at 1280 x 720, not 4:3")
    options = parser.parse_args(argv)
    for path in options.notebooks:
        if path.suffix != ".ipynb" or not path.is_file():
            parser.error(f"{path} is not a notebook. Give the path of an .ipynb file.")
    if not (chromium := find_chromium()):
        parser.error("The preview needs Chromium on PATH (apt install chromium).")
    faults = []
    with TemporaryDirectory() as site:
        try:
            decks = build(options.notebooks, Path(site))
        except (NotebookError, maths.FormulaError) as error:
            print(error, file=sys.stderr)
            return 1
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
            page = browser.new_page(offline=True)
            for path, deck in zip(options.notebooks, decks, strict=True):
                faults += _inspect(page, path, deck, options.shots, options.wide)
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
