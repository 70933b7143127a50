"""The CSV, Moodle XML and QTI, read back by other people's readers."""

import csv
import re
import zipfile
from decimal import Decimal
from xml.etree import ElementTree

import pytest
import qti2latex
from exam_solver import sections
from moodle_xml_parser.parser import parse_bytes

import lessontools as lt
from lessontools.course.exams.stock import stock
from lessontools.course.topics import TOPICS
from tools.notebooks import ROOT

TITLE = '=1+1 <b>&"{{ 7 }}" A/B ]]> é'
PAPERS = 6


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    return lt.exam(tmp_path_factory.mktemp("exam"), PAPERS, seed=11, title=TITLE)


@pytest.fixture(scope="module")
def keys(written):
    """The CSV's rows for each question, a topic at a time."""
    grouped = {}
    with open(written.keys / "keys.csv", encoding="ascii", newline="") as file:
        for row in csv.DictReader(file):
            grouped.setdefault((int(row["question"]), int(row["paper"])), []).append(row)
    return [grouped[each] for each in sorted(grouped)]


@pytest.fixture(scope="module")
def package(written):
    with zipfile.ZipFile(written.keys / "canvas-one-quiz.zip") as archive:
        return {name: ElementTree.fromstring(archive.read(name)) for name in archive.namelist()}


def test_no_cell_of_the_csv_can_be_taken_for_a_formula_or_a_date(keys):
    for cell in (cell for rows in keys for row in rows for cell in row.values()):
        assert re.fullmatch(r"|\d+(\.\d+)?|[A-Za-z].*", cell)


def test_a_moodle_reader_finds_every_key_tolerance_and_diagnosis(written, keys):
    questions = parse_bytes((written.keys / "moodle.xml").read_bytes())["cloze"]
    assert len(questions) == 8 * PAPERS
    for question, rows in zip(questions, keys, strict=True):
        for gap, row in zip(question.gaps, rows, strict=True):
            (right,) = (option for option in gap.options if option.score == 100)
            assert len(gap.options) > 1 and all(option.feedback for option in gap.options)
            if row["tolerance"]:
                assert (gap.sub_type, gap.options[0]) == ("NUMERICAL", right)
                assert right.answer == f"{row['answer']}:{row['tolerance']}"
                assert all(re.fullmatch(r"-?[\d.]+:[\d.]+", each.answer) for each in gap.options)
            else:
                assert (gap.sub_type, right.answer) == ("MULTICHOICE", row["answer"])
    assert "natural logarithms" in questions[0].gaps[2].raw_content


def test_moodle_has_a_category_for_each_topic_and_the_working_as_feedback(written):
    quiz = ElementTree.parse(written.keys / "moodle.xml")
    paths = [re.split("(?<!/)/(?!/)", text.text) for text in quiz.findall(".//category/text")]
    assert [len(path) for path in paths] == [3] * 8
    assert {path[0] for path in paths} == {"top"}  # with a context before it, another bank is used
    assert paths[0][1].replace("//", "/").startswith(TITLE)
    assert "Weighted Gini = " in quiz.findtext(".//generalfeedback/text")


def test_a_moodle_category_names_the_marks_that_its_random_question_needs(written, keys):
    quiz = ElementTree.parse(written.keys / "moodle.xml")
    named = [
        re.search(r"\((\d) marks\)$", each.text)[1] for each in quiz.findall(".//category/text")
    ]
    assert named == [str(len(rows)) for rows in keys[::PAPERS]]
    guide = (ROOT / "docs/exams.md").read_text("utf-8")
    parts = [str(len(next(stock(topic, "exam", "11")).parts)) for topic in TOPICS]
    assert parts[: len(named)] == named
    assert re.findall(r"^\| `[a-z3-]+` \| \d+ \| (\d) \|", guide, re.MULTILINE) == parts


def test_every_moodle_question_says_how_to_type_a_number(written):
    texts = ElementTree.parse(written.keys / "moodle.xml").findall(".//questiontext/text")
    assert ["no comma, fraction or %" in each.text for each in texts] == [True] * 8 * PAPERS


def test_a_qti_reader_finds_one_group_a_topic_with_the_keys(package, keys):
    (quiz,) = (root for root in package.values() if root.tag.endswith("questestinterop"))
    groups = [qti2latex.get_group(each) for each in quiz.find("{*}assessment/{*}section")]
    assert [(pick, points, len(items)) for pick, points, items in groups] == [
        (1, len(rows), PAPERS) for rows in keys[::PAPERS]
    ]
    items = [item for *_, items in groups for item in items]
    assert len({item.get("ident") for item in items}) == len(items)
    for item, rows in zip(items, keys, strict=True):
        assert qti2latex.get_qti_metadata(item)["question_type"] == "numerical_question"
        stem = ElementTree.fromstring(f"<div>{qti2latex.get_item_stem(item)}</div>")
        (row,) = (row for row in rows if row["asked"] in "".join(stem.itertext()))
        assert qti2latex.get_correct_idents(item) == {row["answer"]}
        # Canvas would take a second range for a second right answer.
        (low,), (high,) = (item.findall(f".//{{*}}{tag}") for tag in ("vargte", "varlte"))
        key, tolerance = Decimal(row["answer"]), Decimal(row["tolerance"])
        assert (Decimal(low.text), Decimal(high.text)) == (key - tolerance, key + tolerance)
        links = {each.get("linkrefid") for each in item.findall(".//{*}displayfeedback")}
        assert links == {each.get("ident") for each in item.findall("{*}itemfeedback")}
        assert "Did you get" in "".join(item[-1].itertext())


def test_the_manifest_lists_the_package_and_results_start_hidden(package):
    listed = {each.get("href") for each in package["imsmanifest.xml"].findall(".//{*}file")}
    assert listed == set(package) - {"imsmanifest.xml"}
    (settings,) = (package[name] for name in listed if name.endswith("assessment_meta.xml"))
    assert settings.findtext("{*}hide_results") == "always"
    assert settings.findtext("{*}title") == TITLE


def test_the_title_stays_text_on_a_paper(written):
    page = (written.papers / "paper-001.html").read_text("utf-8")
    heading = ElementTree.fromstring(re.search("<h1>.*</h1>", page)[0])
    assert heading.text == TITLE


def test_a_key_repeats_its_paper_and_gives_the_csvs_answers(written, keys):
    paper = sections((written.papers / "paper-002.html").read_text("utf-8"))
    key = sections((written.keys / "key-002.html").read_text("utf-8"))
    for (_, asked), (_, answered), rows in zip(paper, key, keys[1::PAPERS], strict=True):
        exhibits = (each.find(".//div[@class='exhibits']") for each in (asked, answered))
        assert len(set(map(ElementTree.tostring, exhibits))) == 1
        assert [each.text for each in answered.findall(".//ol/li/b")] == [r["answer"] for r in rows]
