"""The built book, in a browser that has no network."""

import gzip
import json
import re
import zipfile
from functools import cache, partial
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import groupby
from pathlib import Path
from threading import Thread
from urllib.parse import unquote, urlsplit

import pypdfium2
import pytest
from fontTools.ttLib import TTFont
from playwright.sync_api import expect

from tools import notebooks, repository
from tools.building import listed_pages, our_pages
from tools.notebooks import ROOT
from tools.storing import outputs_of

PAGES = our_pages()
DESKTOP = {"width": 1280, "height": 720}
PHONE = {"width": 375, "height": 740}
UNFOLD = (
    "document.querySelectorAll('.bd-article details:not(.cell_output *)')"
    ".forEach(fold => fold.open = true)"
)
SETTLE = (
    "new Promise(done => setTimeout(() => "
    "requestAnimationFrame(() => requestAnimationFrame(done)), 150))"
)

# Source code keeps its lines, and a large tree pans. Everything else has to fit.
CLIPPED = """() => [...document.querySelectorAll(
    ".bd-article :is(.output pre, .text_html, .math, .pst-scrollable-table-container, .lt-scroll)"
)].filter(box => box.clientWidth && box.scrollWidth > box.clientWidth + 1)
  // A folded widget table reflows when it is opened, which test_clipped_text.py checks.
  .filter(box => box.checkVisibility() || !box.matches(".lt-scroll"))
  .map(box => box.innerText.slice(0, 80))"""
PAGE_SIGNATURES = (ROOT / "tests/browser/page_signatures.js").read_text("utf-8").rstrip(";\n")
PLANT_FAULTS = (ROOT / "tests/browser/plant_faults.js").read_text("utf-8")
BOX_GREY = (246, 247, 245)
HEAVIEST = 450_000  # gzipped bytes that opening a page may cost


@cache
def get_gzipped_size(file):
    return len(gzip.compress(file.read_bytes(), 6))


def open_and_weigh(page, file):
    """Open a page, and give the gzipped size of each file that it asked for."""
    asked = set()
    page.on("request", lambda request: asked.add(urlsplit(request.url)))
    page.goto(file.as_uri())
    page.evaluate(f"document.fonts.ready.then(() => {SETTLE})")
    files = {Path(unquote(url.path)) for url in asked if url.scheme == "file"}
    return {file: get_gzipped_size(file) for file in files}


def empty_boxes(pdf):
    """The numbers of the printed pages on which a code box has no writing in it."""
    found = []
    for number, sheet in enumerate(pypdfium2.PdfDocument(pdf), start=1):
        pixels = sheet.render(scale=0.75, rev_byteorder=True).to_numpy()
        # NumPy is slow to reduce an axis of length 3, so the channels are combined explicitly.
        red, green, blue = (pixels[..., channel] for channel in range(3))
        is_grey = (red == BOX_GREY[0]) & (green == BOX_GREY[1]) & (blue == BOX_GREY[2])
        in_box = is_grey.mean(axis=1) > 0.1
        inked = pixels[:, pixels.shape[1] // 9 :, :3].reshape(len(pixels), -1).min(axis=1) < 180
        for is_box, rows in groupby(range(len(pixels)), in_box.__getitem__):
            rows = list(rows)
            if is_box and len(rows) > 2 and not inked[rows].any():
                found.append(number)
    return found


def first_page_with(site, markup):
    for name in PAGES:
        if markup in (site / f"{name}.html").read_text("utf-8"):
            return f"{name}.html"
    return pytest.fail(f"No page in _toc.yml has {markup}")


def set_display(page, viewport, color_scheme):
    page.set_viewport_size(viewport)
    page.emulate_media(color_scheme=color_scheme)
    expect(page.locator("html")).to_have_attribute("data-theme", color_scheme)
    page.evaluate(SETTLE)
    page.evaluate("document.getAnimations().forEach(animation => animation.finish())")


class IncrementalAudit:
    """Runs axe on those elements of a page whose signatures are not in `checked_signatures`."""

    def __init__(self, page, axe, checked_signatures):
        self.page, self.axe, self.checked_signatures = page, axe, checked_signatures
        # Playwright serializes one string much faster than a list of numbers.
        self.recorder = page.evaluate_handle(
            f"text => ({PAGE_SIGNATURES})(JSON.parse(text))", json.dumps(list(checked_signatures))
        )
        self.displays = []

    def record_display(self, viewport, color_scheme):
        """Switch to this display, and include it in the audit if it has an unchecked element."""
        set_display(self.page, viewport, color_scheme)
        if self.recorder.evaluate("recorder => recorder.record()"):
            self.displays.append((viewport, color_scheme))

    def find_violations(self):
        """Remove the duplicates from the page, then run axe in each recorded display."""
        if self.displays:
            self.recorder.evaluate("recorder => recorder.removeDuplicates()")
        violations = []
        for display in reversed(self.displays):
            set_display(self.page, *display)
            violations += self.axe(self.page)
        if not violations:  # so that every page with a violation fails, in any test order
            text = self.recorder.evaluate("recorder => JSON.stringify(recorder.getSignatures())")
            self.checked_signatures.update(json.loads(text))
        return violations


@pytest.fixture(scope="session")
def checked_signatures():
    return set()


@pytest.mark.parametrize("name", PAGES)
def test_page_is_small_printable_responsive_and_accessible(
    site, page, name, axe, bad_maths, dead_sliders, checked_signatures
):
    # One test, because loading a page costs as much as any of these checks.
    sizes = open_and_weigh(page, site / f"{name}.html")
    assert {".html", ".css", ".js", ".woff"} <= {file.suffix for file in sizes}
    assert sum(sizes.values()) <= HEAVIEST, sizes
    assert empty_boxes(page.pdf(format="A4")) == []

    page.evaluate(UNFOLD)
    assert page.locator(".lt:not([data-ready])").count() == 0
    assert bad_maths(page) == []
    assert dead_sliders(page) == []
    audit = IncrementalAudit(page, axe, checked_signatures)
    audit.record_display(DESKTOP, "light")

    audit.record_display(PHONE, "dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    # The theme would hide an overflow here, cutting it off instead of scrolling.
    spill = "box => box.scrollWidth - box.clientWidth"
    assert page.locator(".bd-article-container").evaluate(spill) <= 1
    assert page.evaluate(CLIPPED) == []
    assert audit.find_violations() == []


def test_incremental_audit_finds_faults_in_copies_of_checked_elements(site, page, axe):
    checked_signatures = set()

    def audit_page(script):
        page.goto((site / first_page_with(site, 'data-lt="quiz"')).as_uri())
        page.evaluate(script)
        audit = IncrementalAudit(page, axe, checked_signatures)
        audit.record_display(DESKTOP, "light")
        audit.record_display(PHONE, "dark")
        return audit.find_violations()

    assert audit_page("null") == []
    signature_count = len(checked_signatures)
    violations = audit_page(PLANT_FAULTS)
    assert {
        (line.partition(":")[0], *re.findall(r'data-fault="(.+?)"', line)) for line in violations
    } >= {
        ("color-contrast", "token"),
        ("color-contrast", "light-only"),
        ("color-contrast", "dark-only"),
        ("color-contrast", "phone-only"),
        ("color-contrast", "table-cell"),
        ("link-name", "navigation"),
        ("image-alt", "image"),
        ("button-name", "quiz"),
        ("label-content-name-mismatch", "run-button"),
        ("scrollable-region-focusable", "scroller"),
    }
    assert len(checked_signatures) == signature_count
    # Removing an element adds no markup, but must still trigger the audit.
    violations = audit_page("document.querySelector('title').remove()")
    assert {line.partition(":")[0] for line in violations} == {"document-title"}


def test_one_faint_token_among_many_is_noticed(page, axe):
    tokens = "<span>word </span>" * 20 + "<span style='background:#222'>faint</span>"
    page.set_content(f"<html lang=en><title>Code</title><pre>{tokens}</pre>")
    (finding,) = axe(page)
    assert finding.startswith("color-contrast") and "faint" in finding


def test_an_empty_box_is_noticed(page):
    box = f"<p style='height:90px;background:rgb{BOX_GREY};print-color-adjust:exact'>"
    page.set_content(f"{box}{'code ' * 20}</p>{box}</p>")
    assert empty_boxes(page.pdf(format="A4")) == [1]


def test_plotting_code_is_printed_only_if_the_reader_opened_it(site, page):
    def printed():
        sheets = pypdfium2.PdfDocument(page.pdf(format="A4"))
        return "".join(sheet.get_textpage().get_text_bounded() for sheet in sheets)

    page.goto((site / first_page_with(site, "tag_hide-input")).as_uri())
    fold = page.locator("section > .cell > details.hide", has_text="plt.").first
    assert "@title" not in fold.text_content()
    folded = printed().count("plt.")
    fold.locator("summary").click()
    assert printed().count("plt.") == folded + fold.text_content().count("plt.")


def test_a_tap_in_the_contents_drawer_closes_it_and_shows_that_section(site, open_page):
    with open_page(viewport=PHONE, has_touch=True, is_mobile=True) as page:
        page.goto((site / f"{PAGES[1]}.html").as_uri())
        drawer = page.locator("#pst-secondary-sidebar-modal")
        for place in (3, 1, 1):
            page.mouse.wheel(0, -300)
            page.locator(".bd-header-article .secondary-toggle").tap()
            link = drawer.locator(".toc-h2 > a").nth(place)
            heading = page.locator(f"[id='{link.get_attribute('href')[1:]}'] > h2")
            link.tap()
            expect(drawer).to_be_hidden()
            expect(heading).to_be_in_viewport(ratio=1)


def test_a_downloaded_notebook_is_alive_before_it_is_run(site, page):
    name = first_page_with(site, '_slider"').replace(".html", ".ipynb")
    outputs = outputs_of(notebooks.read(site / "_sources" / name))
    pages = [each.get("data", {}).get("text/html", "") for each in outputs]
    interactives = [html for html in pages if "data-lt=" in html]
    assert interactives
    for html in interactives:  # one at a time, as in Colab's frames
        page.set_content(html)
        expect(page.locator("[data-lt][data-ready]")).to_be_visible()


@pytest.fixture(scope="module")
def sub_path(site):
    """The site as GitHub Pages serves a project: below the root, where nothing else is found."""
    prefix = "/courses/trees/"

    class Below(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            inside = path.startswith(prefix)
            return super().translate_path(path[len(prefix) - 1 :] if inside else "/nothing")

        def log_message(self, *message):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Below, directory=site)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{prefix}"
        server.shutdown()


@pytest.fixture(params=["file", "sub-path"])
def base(request, site, sub_path):
    return sub_path if request.param == "sub-path" else f"{site.as_uri()}/"


def test_search_finds_gini_from_the_front_door(base, page):
    page.goto(f"{base}index.html")
    page.wait_for_url(f"{base}{PAGES[0]}.html")
    page.locator(".bd-sidebar-primary .search-button-field").click()
    page.keyboard.type("Gini")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.locator("#search-results ul.search a").first.click()
    expect(page.locator(".bd-article")).to_contain_text("Gini", ignore_case=True)


def test_sliders_are_alive_on_the_published_page(site, base, page, dead_sliders):
    page.goto(base + first_page_with(site, '_slider"'))
    assert page.locator("[data-lt] input[type=range]").count() > 0
    assert dead_sliders(page) == []


def test_maths_is_typeset_in_fonts_that_the_site_serves(site, base, page, bad_maths):
    page.goto(base + first_page_with(site, "math notranslate"))
    assert bad_maths(page) == []
    page.wait_for_function(
        "[...document.fonts].some(font => /^MJX/.test(font.family) && font.status == 'loaded')"
    )


def test_formulas_need_no_script_and_are_read_out(site, open_page):
    with open_page(java_script_enabled=False) as page:
        page.goto((site / first_page_with(site, "<mfrac>")).as_uri())
        expect(page.locator("section > div.math mjx-math").first).to_be_visible()
        tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")
        assert "MathMLFraction" in {node["role"]["value"] for node in tree["nodes"]}


def test_every_icon_is_in_the_small_font(site, page):
    page.goto((site / f"{PAGES[1]}.html").as_uri())
    icons = page.locator(".fa-solid").evaluate_all(
        """icons => icons.map(icon => getComputedStyle(icon, "::before"))
            .map(style => [style.fontFamily, style.content.codePointAt(1)])"""
    )
    assert {font for font, _ in icons} == {'"Book Icons"'}
    assert {code for _, code in icons} <= set(TTFont(site / "_static/icons.woff").getBestCmap())


@pytest.mark.parametrize("by", ["click", "tap", "press"])
def test_the_themes_controls_answer_mouse_finger_and_keyboard(site, open_page, by):
    def use(control):
        control.press("Enter") if by == "press" else getattr(control, by)()

    clipboard = ["clipboard-read", "clipboard-write"]
    with open_page(viewport=PHONE, has_touch=True, permissions=clipboard) as page:
        page.goto((site / first_page_with(site, 'class="solution"')).as_uri())
        use(page.locator(".bd-header-article .theme-switch-button"))
        expect(page.locator("html")).to_have_attribute("data-theme", "dark")
        for fold in ("section > .cell details.hide", "details.solution:has(pre)"):
            code = page.locator(fold).first.locator(".highlight").first
            expect(code).to_be_hidden()
            use(page.locator(fold).first.locator("summary").first)
            expect(code).to_be_visible()
        use(code.locator(".copybtn"))
        copied = page.evaluate("navigator.clipboard.readText()")
        assert copied.strip() == code.locator("pre").text_content().strip()
        use(page.locator(".bd-header-article .primary-toggle"))
        expect(page.locator(".bd-docs-nav a").first).to_be_in_viewport()


def test_the_phone_menu_opens_and_leads_somewhere(site, open_page):
    with open_page(viewport=PHONE) as page:
        page.goto((site / f"{PAGES[0]}.html").as_uri())
        link = page.locator(".bd-docs-nav .caption + ul a").first
        expect(link).not_to_be_in_viewport()
        page.locator(".bd-header-article .primary-toggle").click()
        link.click()
        page.wait_for_url((site / f"{PAGES[1]}.html").as_uri())


def test_a_printed_chapter_has_its_solutions_open_and_no_clipped_line(site, page):
    page.set_viewport_size({"width": 680, "height": 960})
    page.goto((site / first_page_with(site, 'class="solution"')).as_uri())
    assert page.locator("details.solution[open]").count() == 0
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    assert page.locator("details.solution:not([open])").count() == 0
    clipped = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth + 1).length"
    assert page.locator(".bd-article :is(pre, .text_html)").evaluate_all(clipped) == 0


@pytest.mark.skipif("labs/lab3-final-key" not in PAGES, reason="The lab with the card was dropped")
def test_the_field_card_prints_alone_on_one_page(site, page):
    page.goto((site / first_page_with(site, "field-card")).as_uri())
    page.evaluate("() => { window.print = () => {} }")
    page.get_by_role("button", name="Print this card").first.click()
    assert page.pdf(format="A4").count(b"/Type /Page\n") == 1
    assert page.pdf(format="A4").count(b"/Type /Page\n") > 1  # and then the lab prints whole again


def parse_links(file):
    """Return each `href` and `src` of an HTML file, without the cost of building its tree."""
    urls = []

    class LinkParser(HTMLParser):
        def handle_starttag(self, tag, attributes):
            urls.extend(value or "" for name, value in attributes if name in ("href", "src"))

    LinkParser().feed(file.read_text("utf-8"))
    assert urls, f"{file} has no links"
    return urls


def test_every_link_and_file_of_every_page_is_relative_and_exists(site):
    broken = []
    for file in [*site.glob("book/**/*.html"), *site.glob("labs/*.html")]:
        for url in parse_links(file):
            link = urlsplit(url)
            if link.scheme:
                continue
            if link.path.startswith("/") or not (file.parent / unquote(link.path)).exists():
                broken.append(f"{file.name}: {link.path}")
    assert broken == []


def test_only_the_listed_notebooks_are_published_and_no_answers(site):
    sources = {str(path.relative_to(site / "_sources")) for path in site.rglob("*.ipynb")}
    listed = {f"{name}.ipynb" for name in listed_pages()}
    assert sources == {name for name in listed if (ROOT / name).exists()}
    assert list(site.rglob("solutions")) == []
    for file in [*site.glob("labs/*"), *site.glob("_sources/labs/*")]:
        text = file.read_text("utf-8")
        assert "end solution" not in text and '"solution"' not in text, file.name
    with zipfile.ZipFile(site / repository.WHEEL) as wheel:
        names = wheel.namelist()
    assert "lessontools/__init__.py" in names
    assert [n for n in names if n.endswith(".ipynb") or not n.startswith("lessontools")] == []


def test_the_checks_notice_a_page_that_is_broken(page, tmp_path, axe, bad_maths, dead_sliders):
    file = tmp_path / "broken.html"
    file.write_text(
        r"""<span class="math">\(x\)</span> <script>missing()</script>
        <div class="lt" data-lt="stuck"><input type="range"><svg></svg></div>
        <script src="https://elsewhere.invalid/a.js"></script>"""
    )
    page.goto(file.as_uri())
    assert bad_maths(page) == [r"\(x\)"]
    assert dead_sliders(page) == ["stuck"]
    assert any(finding.startswith("label") for finding in axe(page))
    assert page.outside == ["https://elsewhere.invalid/a.js"]
    assert "missing is not defined" in page.errors
    page.outside.clear()
    page.errors.clear()
