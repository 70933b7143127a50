"""Every form of a question states the conventions that its answers assume."""

import hashlib
import json
import zipfile
from xml.etree import ElementTree

import pytest
from exam_solver import Pencil, sections, solve, text

import lessontools as lt
from lessontools.course.topics import TOPICS


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    return lt.exam(tmp_path_factory.mktemp("exam"), 1, seed=5, topics=list(TOPICS))


@pytest.fixture(scope="module")
def page(written):
    return (written.papers / "paper-001.html").read_text("utf-8")


@pytest.fixture(scope="module")
def conventions(page):
    """Each topic's printed conventions, by its title."""
    return {TOPICS[t]: text(body.find(".//p[@class='conventions']")) for t, body in sections(page)}


@pytest.fixture(scope="module")
def practice_cards():
    return lt.practice().state["cards"]


def test_the_general_instructions_state_no_logarithm_base(page):
    assert "ogarithm" not in page[page.index("<body>") : page.index("<section")]


@pytest.mark.parametrize("topic", TOPICS)
def test_the_solver_needs_the_printed_conventions(page, topic):
    question = dict(sections(page))[topic]
    solve(topic, question, Pencil())
    paragraph = question.find(".//p[@class='conventions']")
    paragraph.text = paragraph.text[paragraph.text.index("Keep four decimals") :]
    with pytest.raises(AssertionError, match="must state"):
        solve(topic, question, Pencil())


@pytest.mark.parametrize(
    ("topic", "printed", "other"),
    [("boosting", "base e", "base 2"), ("impurity", "base 2", "base e")],
)
def test_the_solver_follows_the_printed_logarithm_base(page, topic, printed, other):
    questions = (dict(sections(html))[topic] for html in (page, page.replace(printed, other)))
    first, second = (solve(topic, question, Pencil())[0] for question in questions)
    assert abs(first[-1] - second[-1]) > 0.01


def test_each_moodle_question_states_its_conventions(written, conventions):
    prompts = ElementTree.parse(written.keys / "moodle.xml").findall(".//questiontext/text")
    for prompt, expected in zip(prompts, conventions.values(), strict=True):
        assert expected in text(ElementTree.fromstring(f"<div>{prompt.text}</div>"))


@pytest.mark.parametrize("package", ["canvas-qti.zip", "canvas-one-quiz.zip"])
def test_each_canvas_item_states_its_conventions(written, conventions, package):
    with zipfile.ZipFile(written.keys / package) as archive:
        items = ElementTree.fromstring(archive.read(archive.namelist()[-1])).findall(".//{*}item")
    assert len(items) >= len(TOPICS)
    for item in items:
        prompt = item.findtext("{*}presentation/{*}material/{*}mattext")
        expected = conventions[item.get("title").partition(" ")[2]]
        assert expected in text(ElementTree.fromstring(f"<div>{prompt}</div>"))


def test_each_practice_problem_states_its_conventions(practice_cards, conventions):
    assert {card["topic"]: card["conventions"] for card in practice_cards} == conventions


def test_practice_progress_keeps_the_identifiers_of_release_0_2_0(practice_cards):
    """The fields are those that `problemId` in practice.js and `questionId` in quiz.js hash."""

    def get_identity(part):
        options = [[option[0], option[2]] for option in part.get("options", [])]
        return [*map(part.get, ("ask", "head", "rows", "key")), options]

    identities = [
        [card["story"], card["exhibits"], list(map(get_identity, card["parts"]))]
        for card in practice_cards
    ]
    assert hashlib.sha256(json.dumps(identities).encode()).hexdigest()[:16] == "e7ab78a7fbc74594"


def test_a_quiz_question_states_its_conventions_in_every_format(tmp_path):
    paper = tmp_path / "paper.yml"
    paper.write_text("questions:\n  - quiz: boosting-classes\n    question: log loss on that email")
    written = lt.exam(tmp_path / "exam", 1, paper=paper)
    names = ["papers/paper-001.html", "keys/key-001.html", "keys/moodle.xml"]
    contents = [(tmp_path / "exam" / name).read_bytes() for name in names]
    with zipfile.ZipFile(written.keys / "canvas-qti.zip") as archive:
        contents.append(archive.read(archive.namelist()[-1]))
    assert [content.count(b"Use natural logarithms.") for content in contents] == [1] * 4
