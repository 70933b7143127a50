"""Quiz files: their formulas, the slips that people make in them, and what a quiz gives away."""

import json
import re
from collections import Counter
from xml.etree import ElementTree

import pytest

import lessontools as lt
from lessontools.course.quizzes import FOLDER
from lessontools.course.quizzes.formulas import evaluate, fill_in
from lessontools.course.quizzes.questions import Option, QuizQuestion
from lessontools.course.quizzes.reading import read_quiz
from lessontools.widgets.quiz.wording import inline
from tools.notebooks import ROOT

FIRST = "- ask: One and one?\n  answer: 1 + 1\n"
OPTIONS = "  options:\n    - right: yes\n      why: 1.10\n    - wrong: no\n      why: null\n"


@pytest.fixture
def written(tmp_path):
    def write(text, encoding="utf-8"):
        path = tmp_path / "week3.yml"
        path.write_bytes(text.encode(encoding))
        return path

    return write


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("gini(5, 7)", 0.4861),
        ("entropy(churn)", 0.9799),
        ("variance(3, 5, 4, 11, 14, 12)", 18.4722),
        ("variance(flats)", 0.7873),
        ("weighted(variance, [3, 5, 4], [11, 14, 12])", 1.1111),
        ('weighted(gini, churn, "bill <= 105")', 0.2762),
        ('gain(entropy, afternoons, "rain")', 0.3436),
        ('gain_ratio(entropy, tickets, "channel")', 0.2867),
        ('split_info(entropy, tickets, "plan")', 0.8960),
        ("gini(5, 7) − 7 ÷ 12 × gini([2, 5])", 0.2480),
        ("midpoint(70, 95)", 82.5),
        ("1 + 2^3 * comb(4, 2) - mean([1, 3]) - round(ln(exp(1.2)))", 46),
    ],
)
def test_formulas(formula, value):
    assert evaluate(formula).key == pytest.approx(value, abs=5e-5)


@pytest.mark.parametrize(
    "formula",
    [
        "__import__('math').pi",
        "(1).real",
        "[1][0]",
        "print(1)",
        "(lambda: 1)()",
        "'a' * 3",
        "'1'",
        "9 ** 9 ** 9",
        "1e308 * 10",
        "comb(10 ** 9, 10 ** 8)",
        "sqrt(-1)",
        "1 / 0",
        "0,5",
        "True",
        "gini()",
        "gini(-1, 2)",
        "gini('mine.csv')",
        "gain([1, 2], [3, 4])",
        "gain(gini, [1, 2], [3])",
        "gain(gini, churn, 'bill <= 0')",
        "1 +" * 500 + "1",
    ],
    ids=lambda formula: formula[:24],
)
def test_anything_else_is_refused(formula):
    with pytest.raises(ValueError, match="formula"):
        evaluate(formula)


def test_a_placeholder_may_hold_a_subset():
    subset = fill_in('${gain(entropy, tickets, "channel in {email, phone}"):.2f} bits')
    assert subset == "0.42 bits"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_yes_no_and_numbers_stay_as_typed(written, encoding):
    (question,) = read_quiz(written(f"- ask: α?\n{OPTIONS}".replace("\n", "\r\n"), encoding))
    assert question.answer == [Option("yes", "1.10", True), Option("no", "null")]


@pytest.mark.parametrize(
    ("second", "mend"),
    [
        ("- ask: Which is true: this?\n  answer: 1", "holds a colon"),
        ("- ask: Pick one:\n  answer: 1", "holds a colon"),
        ("- ask: `max_depth` is?\n  answer: 1", "starts with a sign"),
        ('- ask: "Pure" means?\n  answer: 1', "starts with a sign"),
        ("- ask: 'Tis so?\n  answer: 1", "starts with a sign"),
        ("- ask: [5, 7]\n  answer: 1", ">-"),
        ("- ask: Is ticket #3 late?\n  answer: 1", "drops the text"),
        ("- ask: Why?\n\tanswer: 1", "not tabs"),
        ("- ask: Why?\n  answer:\xa01\n  why: So", "no-break"),
        ("- ask: Why?\n answer: 1", "Line each field up"),
        ("- ask: Why?\n  anwser: 1", "Did you mean 'answer'"),
        ("- ask: Why?\n  answer: 1\n  ask: How?", "given twice"),
        ("- ask: Why?", "either `options` or"),
        ("- ask:\n  answer: 1", "empty"),
        ("- Why?", "name: text"),
        ("- ask: Why?\n  answer: yes", "use `options`"),
        ("- ask: Why?\n  answer: 0,5", "with a point"),
        ("- ask: Why?\n  answer: ginni(1, 2)", "Did you mean 'gini'"),
        ("- ask: Is ${1 + 1 big?\n  answer: 1", "no `}`"),
        ("- ask: What is $\\alpha$?\n  answer: 1", r"between \( and \)"),
        ("- ask: What is \\(p?\n  answer: 1", r"between \( and \)"),
        ("- ask: Is \\(p or \\(q\\)?\n  answer: 1", "Close each"),
        ("- ask: \\(\\alfa\\)?\n  answer: 1", r"\alfa is unknown"),
        ("- ask: \\(\\frac{1}{2\\)?\n  answer: 1", "every { its }"),
        ("- ask: \\(\\frac{1}\\)?\n  answer: 1", "part is missing"),
        ("- ask: \\(p^\\)?\n  answer: 1", "Finish each ^"),
        ("- ask: \\(a \\\\ b\\)?\n  answer: 1", "only inside"),
        ('- ask: "Is \\(p\\) big?"\n  answer: 1', "Double quotes"),
        ("- ask: Why?\n  answer: 1\n  table: |\n    \\(p\\), b\n    1, 2", "plain text"),
        ("- ask: Why?\n  answer: 1\n  choose: all", "choose"),
        ("- ask: Why?\n  choose: two\n" + OPTIONS, "`choose: all`"),
        ("- ask: Why?\n  choose: all\n" + OPTIONS.replace("right", "wrong"), "make one `right`"),
        ("- ask: Why?\n  answer: 1\n  table: chrun", "Did you mean 'churn'"),
        ("- ask: Why?\n  answer: 1\n  table: iris", "at most 30"),
        ("- ask: Why?\n  answer: 1\n  table: |\n    a, b\n    1", "as many cells"),
        ("- ask: Why?\n  answer: 1\n  mistakes:\n  - value: 2/2\n    why: No", "the right answer"),
        ("- ask: Why?\n" + OPTIONS.replace("wrong", "right"), "add `choose: all`"),
        ("- ask: Why?\n" + OPTIONS.replace(": no", ": yes"), "Two options"),
        ("- ask: Why?\n" + OPTIONS.replace(": no", ": None of the above"), "shuffled"),
        ("- ask: Why?\n" + OPTIONS.replace("      why: null\n", ""), "`why` is missing"),
    ],
)
def test_a_slip_names_the_file_the_question_and_the_mend(written, second, mend):
    with pytest.raises(ValueError, match=rf"week3\.yml, question 2, line \d+: .*{re.escape(mend)}"):
        lt.quiz(written(FIRST + second + "\n"))


def test_comments_and_a_word_processors_signs(written):
    text = "- ask: How many? # easy\n  answer: 3 – 1 # two\n  hint: Count  # reword\n"
    (question,) = read_quiz(written(text))
    assert (question.ask, question.answer.key, question.answer.hint) == ("How many?", 2, "Count")


@pytest.mark.parametrize(
    "text", ["Is $5 or $10 more?", "Is $p + q$ $$ a price?", r"Is \[1\] or \) or `\(x\)` typed?"]
)
def test_dollars_and_other_brackets_stay_as_typed(written, text):
    quiz = lt.quiz(written(f"- ask: {text}\n  answer: 1"))
    assert quiz.state["cards"][0]["ask"] == text
    assert "maths" not in quiz.state and "<math" not in quiz.still


def test_mathematics_holds_computed_values_and_a_percent_sign(written):
    (question,) = read_quiz(
        written("- ask: \\(\\frac{${2 + 3}}{12} = ${5/12:.0%} < 1\\)\n  answer: 1")
    )
    maths = ElementTree.fromstring(inline(question.ask))
    assert list(maths.find(".//mfrac").itertext()) == ["5", "12"]
    assert "".join(maths.itertext()) == "512=42%<1"


def test_mathematics_carries_no_markup_link_or_style():
    maths = ElementTree.fromstring(inline(r"\(\href{x}{a}\style{color:red}{b}\text{<b>&amp;}\)"))
    assert "".join(maths.itertext()) == "ab<b>&amp;"
    assert not any(each.attrib for each in maths.iter())


def test_any_formula_of_the_books_sheet_can_go_in_a_quiz():
    cells = json.loads((ROOT / "book/reference/formulas.ipynb").read_bytes())["cells"]
    prose = "".join(line for c in cells if c["cell_type"] == "markdown" for line in c["source"])
    formulas = re.findall(r"\$\$?([^$]+)\$\$?", prose)
    assert formulas and all(inline(rf"\({each}\)").startswith("<math>") for each in formulas)


def test_files_that_hold_no_quiz(written, tmp_path):
    with pytest.raises(ValueError, match="list of questions"):
        lt.quiz(written(""))
    with pytest.raises(ValueError, match="UTF-8"):
        lt.quiz(written("- ask: Café?", "cp1252"))
    with pytest.raises(ValueError, match="Split it"):
        lt.quiz(written(FIRST * 20_000))
    with pytest.raises(FileNotFoundError, match="nowhere.yml"):
        lt.quiz(tmp_path / "nowhere.yml")
    with pytest.raises(ValueError, match="Did you mean 'example'"):
        lt.quiz("exampel")


def test_the_order_of_options_says_nothing():
    options = [Option("a", "", True), Option("b", ""), Option("c", ""), Option("d", "")]
    places = Counter(QuizQuestion(f"{n}?", options).options.index(options[0]) for n in range(400))
    assert all(70 < places[place] < 130 for place in range(4))
    assert QuizQuestion("?", options).options == QuizQuestion("?", options[::-1]).options


def test_neither_the_text_nor_the_scriptless_page_gives_an_answer():
    quiz = lt.quiz("example")
    for question in read_quiz(FOLDER / "example.yml"):
        assert question.ask in repr(quiz)
        secrets = [each.why for each in question.options] or [f"{question.answer.key:.2f}"]
        for secret in filter(None, [*secrets, question.why, question.solution]):
            assert secret not in repr(quiz) + quiz.still.unescape()


def test_the_manuals_examples_run(written):
    manual = (ROOT / "docs/questions.md").read_text("utf-8")
    quizzes = re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)
    assert [len(read_quiz(written(each))) for each in quizzes] == [2, 1, 1]
    names = {}
    exec(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[0], names)
    assert names["check_1"]().judge(0.334)
    assert names["check_2"]().judge(11)
