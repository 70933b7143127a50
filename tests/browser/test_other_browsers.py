"""Formulas, sliders, an answer box, a deck, search and Run, in Firefox and in WebKit."""

from urllib.parse import urlsplit

import engines
import pytest
from running import serving, small_site  # noqa: F401
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from lessontools.course.marking.checking import exercise
from tools.building import listed_pages
from tools.notebooks import ROOT
from tools.site.run import serve

# ruff: noqa: F811

CHAPTER = next(page for page in listed_pages() if page.endswith("best-split"))
CHECK = "best-split-2"
PATIENCE = 600  # seconds. WebKit is slow to start Python, more so on a busy machine.
DEAD_SLIDERS = (ROOT / "tests/browser/dead_sliders.js").read_text("utf-8")


class OnlyThisSite(serve.Handler):
    """A proxy that passes nothing on. It answers only what is asked of it as a proxy, for its own
    address, so a page that loads shows that the browser is using it."""

    def do_GET(self):
        asked = urlsplit(self.path)
        if asked.netloc != f"127.0.0.1:{self.server.server_port}":
            return self.send_error(403)
        self.path = asked.path
        return super().do_GET()


@pytest.fixture(scope="module")
def address(site, small_site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sites")
    (folder / "whole").symlink_to(site)
    (folder / "small").symlink_to(small_site)
    with serving(folder, OnlyThisSite) as address:
        yield address


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def driver(request, need, address):
    with getattr(engines, request.param)(need, urlsplit(address).netloc) as driver:
        driver.set_window_size(1200, 900)
        driver.set_script_timeout(60)
        yield driver


def until(driver, condition, seconds=60):
    return WebDriverWait(driver, seconds, 0.25).until(lambda _: condition())


def visit(driver, address):
    driver.get(address)
    until(driver, lambda: driver.execute_script("return document.readyState") == "complete")


def find(holder, selector):
    return holder.find_element(By.CSS_SELECTOR, selector)


def reach(element):
    """Bring it to the middle of the window at once, clear of the header."""
    script = "arguments[0].scrollIntoView({ block: 'center', behavior: 'instant' })"
    element.parent.execute_script(script, element)
    return element


def test_formulas_have_their_fonts_and_sliders_move(driver, address):
    visit(driver, f"{address}whole/{CHAPTER}.html")
    assert reach(find(driver, "section > div.math mjx-math")).size["width"] > 50
    fonts = "return document.fonts.ready.then(all => [...all].map(f => [f.family, f.status]))"
    loaded = {name.strip('"') for name, state in driver.execute_script(fonts) if state == "loaded"}
    assert {"MJXTEX", "MJXTEX-I", "Book Icons"} <= loaded
    assert driver.find_elements(By.CSS_SELECTOR, ".lt[data-lt]:not([data-ready])") == []
    assert driver.execute_script(f"return (\n{DEAD_SLIDERS})()") == []

    root = find(driver, "[data-lt=split_slider]")
    slider = reach(find(root, "input[type=range]"))
    for use in (slider.click, lambda: slider.send_keys(Keys.END)):
        before = find(root, ".lt-live").text
        use()
        until(driver, lambda before=before: find(root, ".lt-live").text != before)


def test_an_answer_is_marked_and_is_still_there_after_a_reload(driver, address):
    def answer(text):
        visit(driver, f"{address}whole/{CHAPTER}.html")
        box = reach(find(driver, f"#check-{CHECK} [data-lt=exercise]"))
        if text:
            find(box, "input").clear()
            find(box, "input").send_keys(text, Keys.ENTER)
        return until(driver, lambda: " ".join(find(box, ".lt-reply").text.split()))

    right = str(exercise(CHECK).key)
    for text in ("1234", right):
        assert answer(text) == repr(exercise(CHECK).judge(text)).replace("`", "")
    assert answer("").startswith("✓")


def test_a_deck_turns_after_a_click_on_a_slider(driver, address):
    visit(driver, f"{address}whole/{CHAPTER}-slides.html")
    until(driver, lambda: find(driver, "body").get_attribute("data-ready"))
    slider = find(driver, "[data-lt=split_slider] input[type=range]")
    turn = "Reveal.slide(Reveal.getSlides().indexOf(arguments[0].closest('section')), 0, 99)"
    driver.execute_script(turn, slider)
    slider.click()
    headline, value = find(driver, ".present h2").text, slider.get_property("value")
    ActionChains(driver).send_keys(Keys.RIGHT).perform()
    until(driver, lambda: find(driver, ".present h2").text != headline)
    assert slider.get_property("value") == value


def test_search_puts_the_chapter_first(driver, address):
    visit(driver, f"{address}whole/search.html?q=the+best+split")
    assert find(driver, "ul.search a").get_attribute("href").endswith(f"{CHAPTER}.html")


@pytest.mark.timeout(2 * PATIENCE)
def test_a_cell_is_edited_and_run_on_numpy(driver, address):
    visit(driver, f"{address}small/book/index.html")
    cell = driver.find_elements(By.CSS_SELECTOR, "[data-lt=cell]")[-1]
    reach(find(cell, ".run-edit")).click()
    editor = until(driver, lambda: find(cell, "[role=textbox]"))
    until(driver, lambda: driver.switch_to.active_element == editor)
    code = ["np.arange(10).sum() * 3", Keys.ENTER, "print(answer)"]
    ActionChains(driver).send_keys(*code).perform()
    reach(find(cell, ".run-go")).click()
    until(driver, lambda: "135" in cell.text, PATIENCE)
