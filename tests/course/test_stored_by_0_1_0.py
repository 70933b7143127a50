"""What an instructor made with version 0.1.0 still works. Never write these files again."""

import re
import shutil
from pathlib import Path

import pytest
from exam_solver import extract_questions

import lessontools as lt
from lessontools.course import kinds, mistakes
from lessontools.course.quizzes.reading import read_quiz

STORED = Path(__file__).with_name("from_0_1_0")


@pytest.fixture
def midterm(tmp_path):
    shutil.unpack_archive(STORED / "midterm.zip", tmp_path / "midterm")
    return tmp_path / "midterm"


def test_a_quiz_file_opens_with_the_same_keys_and_words():
    assert repr(lt.quiz(STORED / "week3.yml")).startswith("Quiz: 4 questions")
    *numeric, choice = read_quiz(STORED / "week3.yml")
    assert [each.shown_key for each in numeric] == ["0.9799", "0.2762", "0.3487"]
    assert numeric[1].solution.endswith("7/12 × 0.245 + 5/12 × 0.32 = 0.276")
    assert "drawn at least once" in numeric[2].answer.judge(0.651).message
    assert [each.why for each in choice.options if each.is_right] == [
        "Gini falls from 0.245 to 0.19."
    ]


def test_an_exams_seed_gives_its_paper_and_keys_again_in_its_own_folder(midterm):
    def printed():
        page = (midterm / "papers/paper-001.html").read_text("utf-8")
        heading = re.search("<h1>.*</h1>", page)[0], re.search("<header>.*</header>", page)[0]
        paper = heading, extract_questions(page)
        return paper, (midterm / "keys/keys.csv").read_text().splitlines()

    paper, keys = printed()
    seed = (midterm / "keys/seed.txt").read_text()
    written = lt.exam(midterm, 2, seed, ["threshold", "pruning"], overwrite=True, title="Midterm")
    assert written.strangers == ()
    assert printed()[0] == paper
    assert printed()[1][: len(keys)] == keys
    assert (midterm / "papers/paper-002.html").exists()


def test_the_names_and_places_that_its_guides_gave_are_there():
    names = """impurity_of score_of from_counts stats_of Number BestSplit Choice AllOf InOrder
        Function Model Mistake Exercise training_score data_values"""
    assert set(re.findall(r"\w+", names)) <= set(vars(kinds))
    assert mistakes.usual_mistakes([5, 7], "impurity")
    course = Path(kinds.__file__).parent
    for place in (
        "quizzes/example.yml",
        "exercises/example.py",
        "problems/settings.yml",
        "topics.py",
    ):
        assert (course / place).is_file()
