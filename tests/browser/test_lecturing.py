"""Giving a lecture from a deck: keys, steps, the speaker view, the overview and the handout."""

import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import matplotlib.pyplot as plt
import nbformat
import pypdfium2
import pytest
from IPython.core.pylabtools import print_figure
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

import lessontools as lt
from tools.notebooks import ROOT
from tools.site.decks import measuring, preview

LECTURE = """# A lecture

> **Guess first.** Which way?

<!-- slide: Steps [pencil]
At once.
@step
Second press.
@beside
@step
Third press, $x^2$.
@notes 1.5
Mention the walrus, and $y^3$.
-->
<!-- slide: A slider
@output
@notes 2
Move it.
-->
<!-- slide: A question
@guess
@step
To the left.
@notes 0.5
Wait.
-->"""
SLIDER = 2  # its slide


def write(folder, *cells):
    nbformat.write(new_notebook(cells=list(cells)), folder / "talk.ipynb")
    return folder / "talk.ipynb"


def showing(kind, content, **metadata):
    outputs = [new_output("display_data", {kind: content})]
    return new_code_cell("show", outputs=outputs, metadata=metadata)


def figure(height):
    picture = plt.Figure((6.4, height), dpi=110, facecolor="red")
    picture.subplots()
    return showing("image/png", print_figure(picture, base64=True), slide="A figure", alt="Axes")


@pytest.fixture(scope="module")
def deck(tmp_path_factory):
    slider = showing("text/html", lt.split_slider(*lt.load("churn"))._repr_html_())
    path = write(tmp_path_factory.mktemp("talk"), new_markdown_cell(LECTURE), slider, figure(3.6))
    return preview.build([path], tmp_path_factory.mktemp("site"))[0]


def visit(page, deck, ending=""):
    page.goto(deck.as_uri() + ending)
    measuring.wait_until_fitted(page)


def place(page):
    return page.evaluate("Reveal.getIndices().h")


def test_steps_come_one_a_press_and_reload_and_back_keep_the_place(page, deck, axe):
    visit(page, deck)
    expect(page.locator(".cover")).to_contain_text("about 4 minutes")
    steps = [page.locator(".words", has_text=text) for text in ("At once", "Second", "Third")]
    for shown in (1, 2, 3):
        page.keyboard.press("ArrowRight")
        assert [step.is_visible() for step in steps] == [at < shown for at in range(3)]
    page.keyboard.press("ArrowLeft")
    assert axe(page) == []
    for leave_and_return in ([page.reload], [partial(page.goto, "about:blank"), page.go_back]):
        for act in leave_and_return:
            act()
        measuring.wait_until_fitted(page)
        assert [step.is_visible() for step in steps] == [True, True, False]


@pytest.mark.parametrize("screen", [*measuring.SCREENS, (1920, 1080), (1280, 800), (800, 600)])
def test_a_slide_fills_the_screen(page, deck, screen):
    visit(page, deck, "#/1")
    measuring.resize(page, *screen)
    box = page.locator(".present .sheet").bounding_box()
    assert list(box.values()) == pytest.approx([0, 0, *screen], abs=1.5)


def test_a_slide_is_whole_in_the_instant_that_it_is_turned_to(page, deck):
    visit(page, deck)
    assert page.evaluate("""() => [2, 4].map((at) => {
        Reveal.slide(at);
        const picture = Reveal.getCurrentSlide().querySelector(".lt-chart svg, img");
        return picture.checkVisibility({ opacityProperty: true, visibilityProperty: true })
          && picture.getBoundingClientRect().width > 300;
    })""") == [True, True]


@pytest.mark.parametrize("control", ["input[type=range]", "button:visible", ".lt-chart svg"])
def test_keys_turn_the_slide_after_the_mouse_has_used_an_interactive(page, deck, control):
    visit(page, deck)
    slider = page.locator("input[type=range]")
    for key, by in {"ArrowRight": 1, "Space": 1, "PageDown": 1, "ArrowLeft": -1}.items():
        page.evaluate("at => Reveal.slide(at)", SLIDER)
        page.locator(f"[data-lt] {control}").first.click()
        value = slider.input_value()
        page.keyboard.press(key)
        assert (place(page), slider.input_value()) == (SLIDER + by, value)


def test_a_slider_reached_by_tab_keeps_the_arrows_but_not_the_clicker(page, deck):
    visit(page, deck, f"#/{SLIDER}")
    slider = page.locator("input[type=range]")
    for _ in range(30):
        page.keyboard.press("Tab")
        if slider.evaluate("input => input === document.activeElement"):
            break
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    assert (place(page), slider.input_value()) == (SLIDER, "1")
    page.keyboard.press("PageDown")
    assert (place(page), slider.input_value()) == (SLIDER + 1, "1")


def test_the_overview_shows_every_slide_but_no_answer(page, deck):
    visit(page, deck)
    page.keyboard.press("Escape")
    for part in [*page.locator(".sheet").all(), page.locator(".lt-chart svg").first]:
        expect(part).to_be_in_viewport(ratio=0.99)
        expect(part).to_be_visible()
    expect(page.locator(".words", has_text="At once")).to_be_visible()
    expect(page.locator(".fragment:visible")).to_have_count(0)
    page.locator(".slides > section").last.click()
    assert place(page) == 4 and not page.evaluate("Reveal.isOverview()")
    page.keyboard.press("Escape")
    expect(page.locator(".fragment:visible")).to_have_count(0)
    page.locator(".slides > section").nth(3).click()
    expect(page.locator(".words", has_text="To the left")).to_be_hidden()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".words", has_text="To the left")).to_be_visible()


@pytest.mark.parametrize("open_key", ["Enter", "Space", "Escape"])
def test_keyboard_navigation_in_the_overview_reveals_no_step(page, deck, open_key):
    def press_keys(*keys):
        for key in keys:
            page.keyboard.press(key)

    visit(page, deck)
    visible_steps = page.locator(".fragment:visible")
    press_keys("ArrowRight", "ArrowRight", "Escape", "ArrowRight", "ArrowLeft", open_key)
    assert place(page) == 1 and not page.evaluate("Reveal.isOverview()")
    expect(visible_steps).to_have_text(["Second press."])
    press_keys("Escape", *["ArrowRight"] * 3)
    expect(visible_steps).to_have_count(0)
    press_keys("ArrowLeft", open_key)
    assert place(page) == 3 and not page.evaluate("Reveal.isOverview()")
    expect(visible_steps).to_have_count(0)


@pytest.fixture(params=["file", "server"])
def address(request, deck):
    if request.param == "file":
        yield deck.as_uri()
        return
    handler = partial(SimpleHTTPRequestHandler, directory=deck.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{deck.name}"
        server.shutdown()


def test_the_speaker_sees_notes_and_pace_and_can_turn_the_slide(page, address):
    page.goto(f"{address}#/1")
    measuring.wait_until_fitted(page)
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    speaker = opened.value
    notes = speaker.locator(".speaker-controls-notes")
    expect(notes).to_contain_text("1.5 min", timeout=30_000)
    expect(notes).to_contain_text("walrus")
    expect(notes.locator("math")).to_be_visible()
    expect(speaker.locator(".pacing")).to_be_visible()
    shown = speaker.frame_locator("#current-slide iframe")
    expect(shown.locator("body[data-ready] .present h2")).to_have_text("Steps", timeout=30_000)
    speaker.keyboard.press("ArrowRight")
    expect(page.locator(".words", has_text="Second press")).to_be_visible(timeout=30_000)
    page.evaluate("at => Reveal.slide(at)", SLIDER)
    expect(notes).to_contain_text("Move it.", timeout=30_000)


@pytest.mark.parametrize("ending", ["#/1", "?print-pdf", "?print-pdf&showNotes=true"])
def test_a_printed_deck_has_a_whole_page_for_each_slide(page, deck, ending):
    visit(page, deck, ending)
    pages = list(pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True)))
    _, steps, slider, question, _ = (each.get_textpage().get_text_range() for each in pages)
    assert "Third press" in steps and "weighted Gini" in slider and "To the left" in question
    assert ("walrus" in steps) == ("Notes" in ending)
    colours = pages[-1].render(scale=0.2).to_pil().convert("RGB").getcolors(10**6)
    assert (255, 0, 0) in [colour for _, colour in colours]  # the figure's


@pytest.mark.parametrize(
    "on_input, fault",
    [
        ("event.stopPropagation()", "split_slider is dead"),
        (
            "event.target.closest('.lt-slider').firstChild.style.fontSize = '4px'",
            "after use, split_slider",
        ),
    ],
)
def test_the_check_uses_the_sliders(page, deck, on_input, fault):
    visit(page, deck)
    assert measuring.faults(page) == []
    spoil = f"root => root.addEventListener('input', event => {{ {on_input} }}, true)"
    page.locator("[data-lt]").evaluate(spoil)
    [found] = measuring.faults(page)
    assert fault in found


def test_the_preview_names_each_kind_of_fault_and_writes_its_pictures(browser, tmp_path):
    bodies = {"Fine": "Words", "Long": "Line\n\n" * 24, "Endless": "Line\n\n" * 90}
    bodies |= {"Wide": f"$${'x + ' * 36} x$$", "Lost": "@quiz Gone"}
    bodies |= {"Thin": f"@output\n@beside\n{'Some words. ' * 4}"}
    comments = (f"<!-- slide: {name}\n{body}\n-->" for name, body in bodies.items())
    wide = showing("text/plain", "x" * 58)
    path = write(tmp_path, new_markdown_cell("\n".join(comments)), wide, figure(9))
    command = [sys.executable, "-m", preview.__name__, path, "--shots", tmp_path / "shots"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    said = done.stdout
    assert (done.returncode, done.stderr) == (1, "")
    assert "Fine" not in said
    for fault in (
        '("Long") at 1280 x 720: text shrinks',
        '("Endless") at 1024 x 768: it overflows',
        '("Wide") at 1024 x 768: text shrinks',
        '("Thin") at 1024 x 768: a column is too narrow',
        "the figure's text shrinks",
        '"Lost" is left out',
    ):
        assert fault in said
    assert len(list((tmp_path / "shots").glob("*.png"))) == 7 + 2
