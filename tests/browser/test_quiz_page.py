"""The quiz interactive, as a student meets it."""

import pandas as pd
import pytest
from playwright.sync_api import expect

import lessontools as lt
from lessontools.course.kinds import Mistake, Number, from_counts
from lessontools.course.quizzes import FOLDER
from lessontools.course.quizzes.questions import Option, QuizQuestion, as_quiz
from lessontools.course.quizzes.reading import read_quiz

ANSWER_ALL = """(question, texts) => texts.map((text) => {
    question.querySelector("input").value = text;
    question.querySelector("button").click();
    return question.querySelector(".lt-reply").textContent.trim();
})"""


@pytest.fixture(scope="module")
def page(open_page):
    """Share one page: `set_content` replaces a quiz together with its state."""
    with open_page() as page:
        yield page


def question(page, number):
    return page.get_by_role("group", name=f"question {number}", exact=True)


def answer(card, text):
    card.get_by_role("textbox").fill(text)
    card.get_by_role("textbox").press("Enter")
    return card.get_by_role("status").inner_text()


def answer_some(page):
    answer(question(page, 1), "0.679")
    answer(question(page, 2), "0,276")
    answer(question(page, 3), "a lot")
    page.get_by_text("Worked solution").click()
    page.get_by_role("button", name="no row's prediction").click()


def test_a_whole_quiz_by_keyboard(page):
    page.set_content(lt.quiz("example").page())
    page.keyboard.press("Tab")
    page.keyboard.type("0.679\n")
    assert "natural logarithms" in question(page, 1).inner_text()
    page.keyboard.press("Control+A")
    page.keyboard.type("98%\n")
    assert "✓ Right. The node is nearly even" in question(page, 1).inner_text()
    for _ in range(15):
        page.keyboard.press("Tab")
        if "class shares differ" in page.evaluate("document.activeElement.textContent"):
            break
    page.keyboard.press("Space")
    assert "Gini falls from 0.245 to 0.19" in question(page, 4).inner_text()
    assert (
        page.locator(".lt-score").inner_text()
        == "2 of 4 right, 1 at the first try. 2 still to answer."
    )


def test_the_answer_is_offered_only_after_a_wrong_try(page):
    page.set_content(lt.quiz("example").page())
    card = question(page, 3)
    assert not card.get_by_text("Show the answer").is_visible()
    assert "drawn at least once" in answer(card, "0.651")
    assert "0.3487" not in card.inner_text()
    card.get_by_text("Show the answer").click()
    assert "0.3487" in card.inner_text()


def test_unparsed_or_ambiguous_input_is_not_an_attempt(page):
    declared = Number(1 / 3, mistakes=[Mistake(0.326, "a mistake", ""), Mistake(1380, "b", "")])
    page.set_content(as_quiz([QuizQuestion("?", declared)]).page())
    texts = ["0.3 or 0.4", "0.33", "1 - 2/3", "1,380"]
    replies = question(page, 1).evaluate(ANSWER_ALL, texts)
    assert replies == [repr(declared.judge(text)) for text in texts]
    assert page.inner_text(".lt-score") == "1 of 1 right, 1 at the first try."


def test_the_script_gives_pythons_verdict_on_each_side_of_every_band(page):
    exercise = from_counts([[5, 1], [2, 5]], "gain", "entropy")
    page.set_content(as_quiz([QuizQuestion("?", exercise)]).page())
    edges = [edge for band in exercise.bands for edge in band[:2]]
    texts = [f"{edge + offset:.7f}" for edge in edges for offset in (-1e-5, 1e-5)]
    texts += [f"{(band.low + band.high) / 2:.9f}" for band in exercise.bands]
    replies = question(page, 1).evaluate(ANSWER_ALL, texts)
    assert replies == [repr(exercise.judge(text)) for text in texts]


def test_on_a_phone_it_fits_and_is_accessible(open_page, axe):
    with open_page(viewport={"width": 375, "height": 700}) as page:
        page.set_content(lt.quiz("example").page())
        answer_some(page)
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            expect(page.locator("[data-lt=quiz]")).to_have_attribute("data-shade", scheme)
            assert page.evaluate("document.documentElement.scrollWidth") <= 375
            assert axe(page) == []


def test_two_on_a_page_keep_apart(page):
    page.set_content(lt.quiz("example")._repr_html_() * 2)
    answer(question(page, 1).last, "0.98")
    scores = page.locator(".lt-score").all_inner_texts()
    assert scores == [
        "Your score will show here.",
        "1 of 4 right, 1 at the first try. 3 still to answer.",
    ]


def test_print_shows_the_questions_and_no_answer(page):
    page.set_content(lt.quiz("example").page())
    answer_some(page)
    page.emulate_media(media="print")
    printed = page.inner_text("body")
    page.emulate_media(media="null")
    assert "What weighted Gini" in printed
    assert "class shares differ" in printed
    assert not [each for each in ("✓", "✗", "0.276", "logarithms") if each in printed]


@pytest.fixture(scope="module")
def scriptless_page(open_page):
    with open_page(java_script_enabled=False) as page:
        yield page


def test_without_scripts_it_shows_the_questions(scriptless_page):
    scriptless_page.set_content(lt.quiz("example").page())
    text = scriptless_page.inner_text("body")
    assert "class shares differ" in text
    assert "tenure" in text
    assert "Gini falls" not in text


def test_markup_in_a_quiz_stays_text(page, scriptless_page):
    text = "</script><!-- <img src=x onerror=alert(1)> &amp; \"'"
    table = pd.DataFrame({text: [text]})
    options = [Option(text, text, True), Option(f"`{text}`", text)]
    quiz = as_quiz([QuizQuestion(text, options, text, table, text)])
    for target in (page, scriptless_page):
        target.set_content(quiz.page())
    page.locator(".lt-option").first.click()
    page.get_by_text("Worked solution").click()
    for target, expected_count in ((scriptless_page, 5), (page, 7)):
        assert target.inner_text("body").count(text) == expected_count
        assert target.locator("img").count() == 0


def test_quizzes_of_the_book_are_marked_as_python_marks_them(page):
    for name in ("impurity", "regression", "xgboost"):
        page.set_content(lt.quiz(name).page())
        for number, each in enumerate(read_quiz(FOLDER / f"{name}.yml"), 1):
            if not isinstance(exercise := each.answer, Number):
                continue
            values = [exercise.key, 100 * exercise.key, *(m.value for m in exercise.mistakes)]
            texts = [f"{value:.{digits}g}" for value in values for digits in (1, 2, 3, 12)]
            texts += [f"{each.shown_key} rows", f"{100 * exercise.key:.4g} percent"]
            replies = question(page, number).evaluate(ANSWER_ALL, texts)
            verdicts = map(exercise.judge, texts)
            why = each.why.replace("`", "")
            expected = [f"{v!r} {why}".strip() if v else repr(v).replace("`", "") for v in verdicts]
            assert replies == expected, (name, number)


def test_the_score_and_a_restart_are_at_the_end(page):
    page.set_content(lt.quiz("example").page())
    again, score = page.get_by_role("button", name="Start again"), page.locator(".lt-score")
    assert not again.is_visible()
    for number, text in ((1, "0.679"), (1, "0.98"), (2, "0.276"), (3, "0.5")):
        answer(question(page, number), text)
    page.get_by_role("button", name="class shares differ").click()
    assert score.inner_text() == "3 of 4 right, 2 at the first try."
    assert score.bounding_box()["y"] > question(page, 4).bounding_box()["y"]
    page.get_by_role("button", name="Question 3: not right yet").click()
    assert "bootstrap" in page.evaluate("document.activeElement.textContent")
    again.click()
    assert question(page, 1).get_by_role("textbox").input_value() == ""
    assert "✓" not in page.inner_text("body")
    answer(question(page, 1), "0.98")
    assert score.inner_text() == "1 of 4 right, 1 at the first try. 3 still to answer."


def test_an_answer_copied_from_the_solution_is_no_first_try(page):
    page.set_content(lt.quiz("example").page())
    page.get_by_text("Worked solution").click()
    answer(question(page, 2), "0.276")
    assert "1 of 4 right, 0 at the first try" in page.inner_text(".lt-score")


def test_choosing_all_that_apply(open_page, scriptless_page, axe):
    options = [Option(r"\(\frac{1}{2}\)", r"Half of \(n\).", True), Option("two", "Even.", True)]
    options.append(Option("odd", "It is not."))
    quiz = as_quiz([QuizQuestion(r"Which fit \(p_k^2\), for $5 or $10?", options, several=True)])
    with open_page(viewport={"width": 375, "height": 800}) as page:
        page.set_content(quiz.page())
        half = page.locator("label:has(mfrac)")

        def after(*rows):
            for row in rows:
                row.click()
            page.get_by_role("button", name="Check").click()
            return question(page, 1).get_by_role("status").inner_text()

        assert "Tick at least one" in after()
        assert after(half) == "✗ Not yet. An option that applies is not ticked."
        reply = after(page.get_by_label("two"), page.get_by_label("odd"))
        assert "It is not." in reply and "not ticked" not in reply and "Even." not in reply
        assert after(page.get_by_label("odd")).startswith("✓ Right.")
        assert page.locator(".lt-reply math").count() == 1
        assert page.inner_text(".lt-score") == "1 of 1 right, 0 at the first try."
        top, bottom = (each.bounding_box() for each in half.locator("mn").all())
        assert top["y"] + top["height"] < bottom["y"]
        assert "for $5 or $10?" in page.inner_text(".lt-ask")
        assert axe(page) == []
        page.get_by_role("button", name="Start again").click()
        assert page.locator(":checked").count() == 0
    scriptless_page.set_content(quiz.page())
    assert scriptless_page.locator("math").count() == 2
    assert "all that apply" in scriptless_page.inner_text("body")
