"""Exam papers in print, and practice problems in use."""

import json
import re
from itertools import islice

import pytest

import lessontools as lt
from lessontools.course.exams.layout import get_topic_height
from lessontools.course.exams.stock import stock
from lessontools.course.quizzes import quiz_names
from lessontools.course.topics import TOPICS


@pytest.mark.parametrize(
    ("topics", "pages"),
    [
        (None, 4),
        (["following", "out-of-bag"], 2),
        (["pruning"], 2),
        (["shapley", "impurity"], 2),
        (["cost", "id3", "impurity"], 2),
        (["boosting", "xgboost", "regression", "threshold"], 2),
    ],
)
def test_every_paper_fills_the_same_even_number_of_pages(page, tmp_path, topics, pages):
    written = lt.exam(tmp_path, 6, seed=3, topics=topics, title="A Very Long Title, Made Wide " * 2)
    page.goto((written.papers / "all-papers.html").as_uri())
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 680, "height": 900})  # A4, less its margins
    for style in ("body {}", "body { font-family: 'DejaVu Sans' }"):  # a machine without Arial
        page.add_style_tag(content=style)
        assert page.evaluate("document.documentElement.scrollWidth") == 680
        for size in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=size))) == 6 * pages


def test_no_question_is_taller_than_the_layout_assumes(page, tmp_path):
    written = lt.exam(tmp_path, 12, seed=4, topics=["following", "pruning", "out-of-bag"])
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 680, "height": 900})
    page.goto((written.papers / "all-papers.html").as_uri())
    page.add_style_tag(content="body { font-family: 'DejaVu Sans' }")
    heights = page.locator("section").evaluate_all(
        "(sections) => sections.map((s) => [s.dataset.topic, s.offsetHeight * 25.4 / 96])"
    )
    assert len(heights) == 36
    assert [(topic, mm) for topic, mm in heights if mm > get_topic_height(topic)] == []


def sheets(page, path):
    """How many pages it prints, which must be the same on A4 and US Letter."""
    page.goto(path.as_uri())
    page.add_style_tag(content="body { font-family: 'DejaVu Sans' }")
    (count,) = {len(re.findall(rb"/Type /Page\b", page.pdf(format=s))) for s in ("A4", "Letter")}
    return count


TALL = r"\(\displaystyle \sum_{k=1}^{K} \frac{n_k}{\sqrt{n}}\)"
TABLE = "who, what\n" + f"A, {'a long cell ' * 12}\n" * 9
AWKWARD = [
    {"ask": "WHY SO MANY WORDS? " * 80, "rubric": "So.", "lines": 70},
    {"ask": f"Is {TALL} big? " * 12, "options": [{"right": TALL}, {"wrong": f"Not {TALL}"}]},
    {"topic": "out-of-bag", "marks": 7},
    {"ask": "Sum it.\n" * 9 + f"`{'x' * 200}`", "table": TABLE, "answer": "1"},
    {"ask": "Say more.", "rubric": "More.", "lines": 26},
]
FULLEST = [{"topic": name, "marks": 10.75} for name in TOPICS]
FULLEST += [{"quiz": name, "pick": 3} for name in quiz_names() if name != "example"]
FULLEST += [{"ask": f"Why {n}?", "rubric": ["So."] * 9} for n in range(2)]


@pytest.mark.parametrize("questions", [AWKWARD, FULLEST[:14] + FULLEST[-2:], FULLEST])
def test_a_paper_file_prints_the_pages_it_counts_and_one_of_answers(page, tmp_path, questions):
    paper, roster = tmp_path / "paper.yml", tmp_path / "class.csv"
    header = {"title": "A Very Long Title, Made Wide " * 2, "instructions": "Read this. " * 40}
    paper.write_text(json.dumps(header | {"questions": questions}))
    roster.write_text(f"student,name\n{'s' * 60}@example.edu,{'Long Name ' * 12}\ns2,Bo\n")
    written = lt.exam(tmp_path / "exam", 1, seed=3, paper=paper, roster=roster)
    printed = sheets(page, written.papers / "all-papers.html")
    (each,) = set(re.findall(r"page \d+ of (\d+)", page.inner_text("body")))
    assert printed == 3 * int(each) and int(each) % 2 == 0
    assert page.locator(".ruled").count() >= 3 * sum(q.get("lines", 0) for q in questions)
    assert sheets(page, written.keys / "answers.html") == 3


def test_a_student_is_diagnosed_and_then_solves_each_topic(open_page, axe, tmp_path):
    address = lt.practice().save(tmp_path / "practice.html").as_uri()
    with open_page(color_scheme="dark", viewport={"width": 375, "height": 800}) as page:
        page.goto(address)
        for solved, (name, title) in enumerate(TOPICS.items(), 1):
            page.select_option("select", label=title)
            page.get_by_role("button", name="Next problem").click()
            (problem,) = islice(stock(name, "practice", "0"), 1, 2)
            for card, part in zip(page.locator(".lt-question").all(), problem.parts, strict=True):
                slip = part.mistakes[0]
                for answer, reply in ((slip.value, slip.hint), (part.answer, "✓ Right.")):
                    if part.options:
                        card.locator(".lt-option").nth(part.options.index(answer)).click()
                    else:
                        card.locator("input").fill(f"{answer:.4f}")
                        card.locator("input").press("Enter")
                    assert reply in card.locator(".lt-reply").inner_text()
            assert page.inner_text(".lt-score") == f"{solved} solved, 0 at the first try"
            page.click(".lt-solution summary")
            assert page.evaluate("document.documentElement.scrollWidth") <= 375
            if name == "id3":
                assert page.locator(".lt-solution .pencil-tree li").count() == 7
                assert axe(page) == []


def test_only_a_problem_solved_before_its_solution_is_opened_is_a_first_try(page):
    page.set_content(lt.practice("impurity").page())
    for peeks, problem in zip((False, True), stock("impurity", "practice", "0"), strict=False):
        if peeks:
            page.click(".lt-solution summary")
        for box, part in zip(page.get_by_role("textbox").all(), problem.parts, strict=True):
            box.fill(part.key)
            box.press("Enter")
        if not peeks:
            page.click(".lt-solution summary")
        page.get_by_role("button", name="Next problem").click()
    assert page.inner_text(".lt-score") == "2 solved, 1 at the first try"
    page.get_by_role("button", name="Previous").click()
    assert page.get_by_role("textbox").last.input_value() == part.key
