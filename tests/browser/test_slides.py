"""Every chapter's deck, slide by slide, on a wide screen and on a 4:3 projector."""

import pytest
from playwright.sync_api import expect

from tools import lecture
from tools.building import our_pages
from tools.notebooks import ROOT
from tools.site.decks import measuring

PAGES = [name for name in our_pages() if (ROOT / f"{name}.ipynb").exists()]
DECKS = [name for name in PAGES if lecture.read(ROOT / f"{name}.ipynb")]


def open_deck(page, site, name):
    page.goto((site / f"{name}-slides.html").as_uri())
    measuring.wait_until_fitted(page)


@pytest.mark.parametrize("name", DECKS)
def test_every_slide_fits_is_legible_and_is_alive(site, page, name, bad_maths):
    open_deck(page, site, name)
    assert bad_maths(page) == []
    assert page.locator(".course [aria-current]").count() == 1
    faults = []
    for screen in reversed(measuring.SCREENS):
        measuring.resize(page, *screen)
        faults += measuring.faults(page)
    assert faults == []


def test_every_chapter_of_the_course_has_a_deck():
    chapters = [name for name in PAGES if name.rpartition("/")[2][:2].isdigit()]
    assert chapters and set(chapters) <= set(DECKS)


def test_a_page_leads_to_its_deck_and_back(site, page, axe):
    chapter = (site / f"{DECKS[0]}.html").as_uri()
    page.goto(chapter)
    page.locator(".page-buttons").get_by_role("link", name="Slides").click()
    page.wait_for_selector("body[data-ready]", state="attached")
    expect(page.locator("section.present h1")).to_be_visible()
    page.keyboard.press("ArrowRight")
    assert axe(page) == []
    page.get_by_role("link", name="Read the chapter").click()
    page.wait_for_url(chapter)


def test_the_overview_does_not_mark_the_correct_quiz_option(site, page):
    open_deck(page, site, DECKS[0])
    page.keyboard.press("End")
    page.keyboard.press("Escape")
    styles = page.locator(".quiz > ul > li").evaluate_all(
        """options => options.map(option => {
            const { opacity, visibility, backgroundColor } = getComputedStyle(option);
            const { content } = getComputedStyle(option, "::after");
            return [opacity, visibility, backgroundColor, content];
        })"""
    )
    assert page.locator(".quiz .right").count() > 0
    assert len(set(map(tuple, styles))) == 1
