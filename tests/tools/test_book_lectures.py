"""A house rule: each of our chapters carries its whole argument as a lecture."""

import pytest

from tools import lecture, notebooks

CHAPTERS = [path for path in notebooks.under_house_rules() if path.match("book/*/[0-9][0-9]-*")]


@pytest.mark.parametrize("path", CHAPTERS, ids=notebooks.short)
def test_a_chapters_lecture_is_whole(path):
    notebook = notebooks.read(path)
    slides = lecture.slides(notebook)
    assert set(lecture.ROLES) - {slide.role for slide in slides} == set()
    assert [slide.headline for slide in slides if not (slide.notes and slide.minutes)] == []

    prose = (c.source for c in lecture.without_slides(notebook).cells if c.cell_type == "markdown")
    prompts = {prompt for source in prose for prompt in lecture.guesses(source)}
    assert prompts - {prompt for slide in slides for prompt in slide.contents("guess")} == set()
    for slide in slides:
        for guess in (part for part in slide.parts if part.kind == "guess"):
            assert slide.parts[-1].step > guess.step, f'"{slide.headline}" gives no answer'

    asked = [(slide.headline, cards) for slide in slides for cards in slide.contents("quiz")]
    unclear = [headline for headline, cards in asked if len(cards) != 1]
    assert unclear == [], "Each @quiz needs the first words of exactly one question"
    assert len({cards[0]["ask"] for _, cards in asked}) >= 2
