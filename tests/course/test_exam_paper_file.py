"""A paper from a file, for a class on a roster."""

import csv
import re
import shutil
import subprocess
import zipfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
import qti2latex
from bs4 import BeautifulSoup
from moodle_xml_parser.parser import parse_bytes

import lessontools as lt
from lessontools.course import exams
from lessontools.course.exams import pages
from lessontools.course.exams.dealing import deal
from lessontools.course.exams.plan import read_plan
from lessontools.course.exams.questions import from_quiz
from lessontools.course.quizzes import FOLDER, quiz_names
from lessontools.course.quizzes.reading import read_quiz
from lessontools.instructor.cli import main
from tools.notebooks import ROOT

EXAMPLE = Path(exams.__file__).with_name("example.yml")
IDS = [f"s{number}" for number in range(10, 22)]
PURE = {"1−∑kpk2", "−∑kpklog2pk"}
ODD = '=1+1 <b>&amp;"{{ 7 }}" {1:SA:=a} ]]> é'


def roster(folder, rows):
    with open(folder / "class.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("student", "name"), *rows])
    return folder / "class.csv"


def named(ids):
    return [(each, f"Name {each}") for each in ids]


def rows_of(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def soup(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def words(markup):
    return BeautifulSoup(markup, "html.parser").text


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: ElementTree.fromstring(archive.read(name)) for name in archive.namelist()}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exam")
    return lt.exam(folder, 1, seed=5, paper=EXAMPLE, roster=roster(folder, named(IDS)))


@pytest.fixture(scope="module")
def keys(written):
    grouped = {}
    for row in rows_of(written.keys / "keys.csv"):
        grouped.setdefault(row["paper"], []).append(row)
    return grouped


@pytest.fixture
def paper(tmp_path):
    def write(questions):
        (tmp_path / "paper.yml").write_text(f"questions:\n{questions}\n", "utf-8")
        return tmp_path / "paper.yml"

    return write


def test_the_manuals_paper_file_is_read(tmp_path):
    shown = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/exams.md").read_text("utf-8"), re.S)[1]
    (tmp_path / "paper.yml").write_text(shown)
    written = lt.exam(tmp_path / "out", 1, paper=tmp_path / "paper.yml")
    assert sum(float(row["marks"]) for row in rows_of(written.keys / "keys.csv")) == 6 + 2 + 2


def test_each_paper_has_its_name_and_the_files_order_and_marks(written, keys):
    assert list(keys) == [*IDS, "1"]
    assert {"".join(row["marks"] for row in rows) for rows in keys.values()} == {"112221121214"}
    page = soup(written.papers / "paper-for-s11.html")
    assert all(each.text.startswith("Name s11s11") for each in page("header"))
    assert [each.text[0] for each in page.select("h2 small")] == list("6211244")
    assert "has 20 marks" in page.text and len(page.select(".ruled")) == 8
    assert "3 questions from the book's quizzes" in repr(written) and "public" in repr(written)


def test_the_letters_of_a_key_are_the_right_options_on_that_paper(written, keys):
    rights = {
        words(pages.inline(question.ask)): {words(pages.inline(option.text))}
        for question in read_quiz(FOLDER / "overfitting.yml")
        for option in question.options
        if option.is_right
    } | {"Which of these are 0 in a pure node?": PURE}
    checked = Counter()
    for student in IDS:
        sections = soup(written.papers / f"paper-for-{student}.html")("section")
        assert sections[2].p != sections[3].p
        for row in (row for row in keys[student] if row["topic"].startswith("choose")):
            section = sections[int(row["question"]) - 1]
            options = {each.b.text: each.span.text for each in section.select(".option")}
            assert {options[each] for each in row["answer"].split(", ")} == rights[section.p.text]
            checked[row["answer"]] += 1
    assert len(checked) > 6


def test_each_option_comes_first_as_often_and_the_order_ignores_the_key(paper):
    def firsts(right):
        listed = (f"  - {'right' if each == right else 'wrong'}: {each}\n" for each in "abc")
        exam = deal(read_plan(paper("- ask: Which?\n  options:\n" + "".join(listed))), "7", 300)
        return [each.questions[0].parts[0].options[0].text for each in exam.papers], exam

    (first, one), (second, other) = firsts("a"), firsts("c")
    assert all(75 < count < 125 for count in Counter(first).values())
    assert first == second and dict(pages.papers(one)) == dict(pages.papers(other))


def test_a_paper_is_the_same_whatever_its_keys_are():
    exam = deal(read_plan(EXAMPLE), "7", 4)
    before = dict(pages.papers(exam))
    blanked = deal(read_plan(EXAMPLE), "7", 4)
    for question in (each for paper in blanked.papers for each in paper.questions):
        vars(question).update(work=None, main=None)
        for part in question.parts:
            options = [replace(each, why=None, is_right=None) for each in part.options]
            vars(part).update(number=None, tolerance=None, mistakes=None, rubric=None)
            vars(part).update(options=options)
    assert dict(pages.papers(blanked)) == before
    assert not re.search(r"<script|<!--|http|src=", before[pages.ALL_PAPERS])


def test_a_change_to_the_class_changes_nobody_elses_paper(written, tmp_path):
    late = roster(tmp_path, named(["s01", *IDS[:1:-1]]))
    shutil.copytree(written.papers.parent, tmp_path / "again")
    anew = lt.exam(tmp_path / "anew", 1, seed=5, paper=EXAMPLE, roster=late)
    again = lt.exam(tmp_path / "again", 1, overwrite=True, paper=EXAMPLE, roster=late)
    for name in ["paper-001.html", *(f"paper-for-{each}.html" for each in IDS[2:])]:
        assert len({(each.papers / name).read_bytes() for each in (written, anew, again)}) == 1
    assert (again.papers / "paper-for-s01.html").exists() and "For a resit" in repr(again)
    assert not (again.papers / "paper-for-s10.html").exists()


def test_the_markers_sheets_agree_with_the_keys(written, keys):
    sheets = soup(written.keys / "answers.html")("article")
    piles = soup(written.keys / "answers-by-question.html")
    for sheet, (label, rows) in zip(sheets, keys.items(), strict=True):
        assert sheet.select_one(".whose").text.endswith(label)
        given = [each.text.split(" ± ")[0] for each in sheet.select(".answer b")]
        assert given == [*(row["answer"] for row in rows[:-1]), "by the rubric"]
        lines = (e.parent for e in piles.select(".whose") if e.text.split()[-1] == label)
        listed = [each.text.split(" ± ")[0] for line in lines for each in line("b")]
        assert listed == given[:4] + given[5:-1]
    assert f"On every paper: {keys['1'][4]['answer']}" in " ".join(piles.text.split())
    assert piles.text.count("It has fitted noise") == 1
    marks = rows_of(written.keys / "mark-sheet.csv")
    assert [row["student"] for row in marks] == [*IDS, ""] and marks[0]["Q7 (of 4)"] == ""


def test_canvas_gets_every_part_of_every_paper(written, keys):
    package = unzipped(written.keys / "canvas-qti.zip")
    listed = [each.get("href") for each in package["imsmanifest.xml"].findall(".//{*}file")]
    assert set(listed) == set(package) - {"imsmanifest.xml"}
    idents, types = [], set()
    for name, settings, rows in zip(listed[::2], listed[1::2], keys.values(), strict=True):
        assert package[settings].findtext("{*}points_possible") == "20"
        assert rows[0]["name"] in package[settings].findtext("{*}title")
        for item, row in zip(package[name].findall(".//{*}item"), rows, strict=True):
            about, right = qti2latex.get_qti_metadata(item), qti2latex.get_correct_idents(item)
            assert about["points_possible"] == row["marks"]
            assert row["asked"] in words(qti2latex.get_item_stem(item))
            idents.append(item.get("ident"))
            types.add(about["question_type"].removesuffix("_question"))
            if row["topic"] == "choose all that apply":
                ticked = [each.text for each in item.findall(".//{*}and/{*}varequal")]
                assert ", ".join(ticked) == row["answer"] and len(item.findall(".//{*}not")) == 2
                assert "<math>" in item.findtext(".//{*}response_label//{*}mattext")
            elif row["topic"] == "written answer":
                assert "It has fitted noise" in item.findtext("{*}itemfeedback//{*}mattext")
            else:
                key = item.findtext(".//{*}respcondition[@continue='No']//{*}varequal")
                assert key in right
                if row["part"] and not row["tolerance"]:
                    key = item.findtext(f".//{{*}}response_label[@ident='{key}']//{{*}}mattext")
                assert key == row["answer"]
    assert len(set(idents)) == len(idents)
    assert types == {"numerical", "multiple_choice", "multiple_answers", "essay"}


def test_the_one_canvas_quiz_draws_as_the_paper_does(written):
    package = unzipped(written.keys / "canvas-one-quiz.zip")
    (quiz,) = (root for root in package.values() if root.tag.endswith("questestinterop"))
    groups = map(qti2latex.get_group, quiz.find("{*}assessment/{*}section"))
    shapes = [(pick, points, len(items)) for pick, points, items in groups]
    pool = len(read_quiz(FOLDER / "overfitting.yml"))
    assert shapes == [(1, 6, 13), (1, 2, 1), (2, 1, pool), (1, 2, 1), (1, 4, 13), (1, 4, 1)]


def test_moodle_gets_every_kind_of_question(written, keys):
    path = written.keys / "moodle.xml"
    bank = ElementTree.parse(path)
    assert [each.text.split("/")[-1] for each in bank.findall(".//category/text")] == [
        "Q1 Measuring a mix (6 marks)",
        "Q2 Work it out (2 marks)",
        "Q3-4 Pick 2 (1 mark each)",
        "Q5 Choose all that apply (2 marks)",
        "Q6 Following a tree (4 marks)",
        "Q7 Written answer (4 marks)",
    ]
    first = parse_bytes(path.read_bytes())["cloze"][0]
    assert re.findall(r"\{(\d):NUM", bank.findtext("*/questiontext/text")) == list("1122")
    assert first.gaps[3].options[0].answer.startswith(keys["s10"][3]["answer"] + ":")
    assert bank.findtext("*[@type='numerical']/answer/text") == keys["1"][4]["answer"]
    answers = bank.findall("*[single='false']/answer")
    shares = {words(each.findtext("text")): each.get("fraction") for each in answers}
    assert shares == dict.fromkeys(shares, "-50") | dict.fromkeys(PURE, "50")
    for question in bank.findall("*[single='true']"):
        assert Counter(each.get("fraction") for each in question.iter("answer"))["100"] == 1
    assert "It has fitted noise" in bank.findtext("*[@type='essay']/graderinfo/text")
    assert bank.findtext("*[@type='essay']/defaultgrade") == "4"


def test_every_number_in_the_book_passes_when_rounded_as_its_paper_says():
    for name in quiz_names():
        for question in (each for each in read_quiz(FOLDER / f"{name}.yml") if not each.options):
            (part,) = from_quiz(question, 1).parts
            digits = re.search(r"\d+", part.note)[0]
            typed = float(f"{question.answer.key:.{digits if question.answer.key % 1 else 12}g}")
            assert abs(typed - float(part.key)) <= part.tolerance, question.ask
            for slip in part.mistakes:
                assert abs(slip.value - float(part.key)) > part.tolerance, question.ask


def test_an_instructors_own_tolerance_and_a_tiny_key_are_kept(paper):
    text = "- ask: A?\n  answer: 10/3\n  tolerance: 0.125\n- ask: B?\n  answer: 1/30000"
    parts = [entry.pool[0].parts[0] for entry in read_plan(paper(text)).entries]
    assert [part.accepted for part in parts] == ["3.333 ± 0.125", "0.00003333 ± 0.0000001"]


def test_names_and_an_instructors_text_stay_text(paper, tmp_path):
    said = f"'{ODD}'"
    options = f'  options:\n  - right: {said}\n    why: {said}\n  - wrong: "a\\fb"'
    file = paper(f"- ask: {said}\n{options}\n- ask: {said}\n  rubric: {said}\ninstructions: {said}")
    people = roster(tmp_path, [("../a", ODD), ("..\\a", "B"), ("=2+2", "C")])
    written = lt.exam(tmp_path / "exam", paper=file, roster=people)
    assert len(list(written.papers.glob("paper-for-*.html"))) == 3
    for name, times in (("papers/all-papers.html", 14), ("keys/answers.html", 1)):
        assert soup(tmp_path / "exam" / name).body.text.count(ODD) == times
    texts = ElementTree.parse(written.keys / "moodle.xml").findall(".//*[@format='html']/text")
    assert sum(ODD in words(each.text or "") for each in texts) == 5
    _, settings, quiz, *_ = unzipped(written.keys / "canvas-qti.zip").values()
    assert (
        ODD in settings.findtext("{*}title") and words(settings.findtext("{*}description")) == ODD
    )
    assert sum(ODD in words(each.text) for each in quiz.findall(".//{*}mattext")) == 5
    for name in ("keys.csv", "mark-sheet.csv"):
        cells = [cell for row in rows_of(written.keys / name) for cell in row.values()]
        assert f"'{ODD}" in cells and not any(cell.startswith("=") for cell in cells)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_sees_no_name_or_key(tmp_path):
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    (tmp_path / "mine.yml").write_text("- ask: How many?\n  answer: 2")
    (tmp_path / "midterm.yml").write_text("questions:\n  - quiz: mine.yml")
    lt.exam(tmp_path / "out", paper=tmp_path / "midterm.yml", roster=roster(tmp_path, named(IDS)))
    assert not subprocess.check_output(["git", "status", "--porcelain", "-uall"], cwd=tmp_path)


def test_the_command_reads_a_quiz_file_beside_the_paper(paper, tmp_path, capsys):
    (tmp_path / "mine.yml").write_text("".join(f"- ask: Say {n}.\n  answer: {n}\n" for n in "123"))
    file = paper("- quiz: mine.yml\n  pick: 1\n- quiz: mine.yml\n  questions: [SAY 3, 2]")
    people = roster(tmp_path, named(IDS))
    assert main(["exam", str(file), "--roster", str(people), "--out", str(tmp_path / "out")]) == 0
    assert "public" not in capsys.readouterr().out
    answers = [row["answer"] for row in rows_of(tmp_path / "out/keys/keys.csv")]
    assert answers == ["1", "3", "2"] * len(IDS)  # a draw leaves out what the paper sets by name


ELEVEN = "- ask: Which?\n  options:\n  - right: a" + "".join(f"\n  - wrong: {n}" for n in range(10))


@pytest.mark.parametrize(
    ("questions", "line", "mend"),
    [
        ("- topic: prunning", 2, "Did you mean 'pruning'"),
        ("- topik: id3", 2, "Did you mean 'topic'"),
        ("- id3", 2, "`- topic:`"),
        ("- marks: 2", 2, "`- topic:`"),
        ("- topic: id3\n- topic: ID3", 3, "see line 2"),
        ("- topic: id3\n  pick: 2", 3, "Choose from: topic, marks"),
        ("- topic: id3\n  marks: [1, 2]", 3, "has 4 parts"),
        ("- topic: id3\n  marks: 0.5", 3, "has 4 parts"),
        ("- topic: id3\n  marks: two", 3, "halves or quarters"),
        ("- topic: id3\n  marks: -1", 3, "halves or quarters"),
        ("- topic: id3\n marks: 4", 3, "Line each field up"),
        ("- quiz: id33", 2, "Did you mean 'id3'"),
        ("- quiz: week3.yml", 2, "no quiz file at"),
        ("- quiz: example\n  pick: 5", 3, "from 1 to 4"),
        ("- quiz: example\n  question: 0", 3, "from 1 to 4"),
        ("- quiz: example\n  questions: 1, 2", 3, "[1, 4]"),
        ("- quiz: example\n  questions: []", 3, "[1, 4]"),
        ("- quiz: example\n  question: What", 3, "3 of this quiz's questions"),
        ("- quiz: example\n  pick: 2\n- quiz: example\n  pick: 1", 4, "asked twice"),
        ("- quiz: example\n  pick: 3\n- quiz: example\n  questions: [1, 2]", 2, "Pick fewer"),
        ("- ask: Why?", 2, "or a `rubric`"),
        ("- ask: Why?\n  rubric: [a, b]\n  marks: 3", 4, "add up to 2, not 3"),
        ("- ask: Why?\n  rubric:\n  - marks: 2", 4, "`for` is missing"),
        ("- ask: Why?\n  rubric: So.\n  lines: 500", 4, "from 1 to 100"),
        ("- ask: Is $\\alpha$ big?\n  rubric: So.", 2, "between \\("),
        (f"- ask: {'Why not? ' * 600}\n  rubric: So.", 2, "will not fit"),
        (ELEVEN, 2, "at most 10 options"),
        ("  []", 2, "1 to 80 questions"),
        (f"- topic: id3\ntitle: {'x' * 61}", 3, "1 to 60 characters"),
        ("- topic: id3\ntitle: Quiz #2", 3, "drops the text"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_slip_names_its_line_and_mend(paper, tmp_path, questions, line, mend):
    with pytest.raises(ValueError, match=rf"paper\.yml, .*line {line}: .*{re.escape(mend)}"):
        lt.exam(tmp_path / "out", paper=paper(questions))
    assert not (tmp_path / "out").exists()
