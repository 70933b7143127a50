"""The course's own checks and quizzes, and the notebooks that use them."""

import re
from functools import cache

import pytest

from lessontools.course.kinds import BestSplit, Function, Number, TwoParts
from lessontools.course.marking.checking import exercise, exercise_names
from lessontools.course.marking.verdict import OPENINGS
from lessontools.course.quizzes import FOLDER, quiz_names
from lessontools.course.quizzes.reading import read_quiz
from lessontools.views.digits import number_text
from tools.notebooks import ROOT, code_cells, every_notebook, read, short, tagged, under_house_rules

pytestmark = pytest.mark.slow

WRITTEN = [path for path in under_house_rules() if path.parent != ROOT / "labs"]
CHAPTERS = [path for path in WRITTEN if path.match("book/*/[0-9][0-9]-*")]


@cache
def cells(path):
    return code_cells(read(path))


@cache
def questions(name):
    return read_quiz(FOLDER / f"{name}.yml")


def names_in(cell, function):
    return re.findall(rf"""^[^#\n]*\blt\.{function}\(\s*["']([^"']+)""", cell.source, re.MULTILINE)


def used(function, paths):
    return {name for path in paths for cell in cells(path) for name in names_in(cell, function)}


def course_checks():
    return set(exercise_names()) - set(exercise_names("example"))


def course_questions():
    return [each for name in quiz_names() if name != "example" for each in questions(name)]


def assert_sound(declared):
    """The key passes, and each mistake gets its own hint, rounded or not."""
    assert declared.judge(declared.key)
    for mistake in declared.mistakes:
        verdict = declared.judge(mistake.value)
        assert not verdict and str(mistake) in verdict.message, f"{mistake} is never recognised"
    if isinstance(declared, TwoParts):
        assert_sound(declared.first)
    if isinstance(declared, Number):
        assert declared.judge(f"about {number_text(declared.key, 6)} rows")
        for mistake in declared.mistakes:
            assert str(mistake) in declared.judge(number_text(mistake.value, 4)).message
            roughly = declared.judge(number_text(mistake.value, 3))
            assert roughly.mistake is not None, f"{mistake} is lost at three digits"


@pytest.mark.parametrize("name", exercise_names())
def test_the_key_passes_and_every_mistake_is_recognised(name):
    assert_sound(exercise(name))


@pytest.mark.parametrize("name", quiz_names())
def test_a_quiz_reads_and_its_keys_pass(name):
    for question in questions(name):
        if isinstance(question.answer, Number):
            assert_sound(question.answer)
            assert question.answer.judge(question.shown_key)
        else:
            assert len({each.why for each in question.options}) == len(question.options)


@pytest.mark.parametrize(
    ("name", "number", "typed", "says"),
    [
        ("impurity", 3, "2.079", "natural logarithm"),
        ("reading", 1, "50", "a share, not a count"),
        ("baselines", 1, "120", "a share, not a count"),
        ("questions", 3, "17", "a share, not a count"),
        ("growing", 1, "3", "a share, not a count"),
        ("overfitting", 2, "0.02", "That is the standard error"),
    ],
)
def test_a_step_on_the_way_to_a_quizs_answer_is_named(name, number, typed, says):
    assert says in questions(name)[number - 1].answer.judge(typed).message


def exercises_in(path):
    """Each checked exercise: what it asks, the names of its checks, and its solution's prose."""
    found = []
    for cell in read(path).cells:
        is_prose = cell.cell_type == "markdown"
        if is_prose and re.search(r"^(### Exercise|\*\*Your turn) \d", cell.source, re.MULTILINE):
            found.append([re.split(r"### Exercise|\*\*Your turn", cell.source)[-1], set(), ""])
        elif found and not is_prose:
            found[-1][1].update(names_in(cell, "check"))
        elif found and tagged(cell, "solution"):
            found[-1][2] += f" {cell.source}"
    return [each for each in found if each[1]]


@pytest.mark.parametrize("path", WRITTEN, ids=short)
def test_every_question_that_an_exercise_asks_is_marked(path):
    for asked, names, _ in exercises_in(path):
        task = re.sub(r'"[^"]*"', "", asked.partition("*To think about:*")[0])
        in_a_row = re.findall(r"(?:(?:[^.?]|\.\S)*\?)+", task)  # an earlier run is only a lead-in
        questions_asked = (
            in_a_row[-1].count("?") + in_a_row[-1].count(", and wh") if in_a_row else 1
        )
        assert questions_asked <= sum(1 + isinstance(exercise(n), TwoParts) for n in names), task


def states(prose, declared):
    if isinstance(declared, TwoParts):
        return states(prose, declared.first)
    if isinstance(declared, Number):
        return any(map(declared.judge, re.findall(r"−?\d+(?:[./]\d+)?", prose)))
    if isinstance(declared, BestSplit):
        return states(prose, Number(float(declared.key.rpartition(" ")[2])))
    items = [declared.key] if isinstance(declared.key, str) else declared.key
    return all(
        re.search(rf"(?<!\w){re.escape(each)}(?!\w)", prose)
        if isinstance(each, str)
        else states(prose, Number(each))
        for each in items
    )


@pytest.mark.parametrize("path", CHAPTERS, ids=short)
def test_a_solution_states_its_answer_in_words(path):
    exercises = exercises_in(path)
    assert exercises
    for _, (name,), prose in exercises:
        assert isinstance(exercise(name), Function) or states(prose, exercise(name)), name


def test_every_check_that_is_used_exists_and_every_one_is_used():
    assert used("check", every_notebook()) - set(exercise_names("example")) == course_checks()


@pytest.mark.parametrize("path", WRITTEN, ids=short)
def test_a_stored_output_shows_each_check_passing(path):
    passed = set()
    for cell in cells(path):
        printed = "".join(output.get("text", "") for output in cell.outputs)
        verdicts = re.findall("|".join(map(re.escape, OPENINGS.values())), printed)
        pairs = zip(names_in(cell, "check"), verdicts, strict=False)
        passed |= {name for name, verdict in pairs if verdict == OPENINGS["right"]}
    assert used("check", [path]) & course_checks() <= passed


def test_every_chapter_has_its_quiz():
    for path in CHAPTERS:
        assert path.stem[3:] in used("quiz", [path]) & set(quiz_names()), short(path)


def test_picking_the_longest_option_does_not_pass_the_course():
    choices = [each.options for each in course_questions() if each.options]
    longest = [max(options, key=lambda each: len(each.text)).is_right for options in choices]
    assert sum(longest) <= len(longest) / 2
