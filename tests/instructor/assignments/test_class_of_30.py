"""A synthetic class, from the hand-out of a marked lab to the gradebooks."""

import json
from collections import Counter
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from marks_directory import read_table
from platform_stand_ins import read_records, reupload_to_canvas

import lessontools as lt
from benchmarks.made_up_class import MARKED_LABS, fill_handout, run_notebook
from benchmarks.mixed_class import (
    FULL_MARKS,
    QUESTION_NAMES,
    SCENARIOS,
    SOLUTION,
    assign_scenarios,
    find_mismatches,
    write_class,
)
from lessontools.instructor.assignments.execution import run_in_workers
from lessontools.instructor.assignments.records import get_cell_source
from lessontools.instructor.cli import main

pytestmark = pytest.mark.slow


def test_from_handout_to_gradebook(tmp_path, capsys):
    scenarios, out = assign_scenarios(30), tmp_path / "marks"
    download, roster = write_class(tmp_path, scenarios)
    expected_marks = {id: SCENARIOS[name].expected_marks for id, name in scenarios.items()}

    marking = lt.mark(SOLUTION, download, roster, out).marking
    assert find_mismatches(marking, scenarios) == []
    rows = read_table(out / "marks.csv")
    assert [row["student"] for row in rows] == list(scenarios)
    for row in rows:
        marks = tuple(int(row[name]) for name in QUESTION_NAMES if row[name])
        assert (marks, row["total"]) == (expected_marks[row["student"]], "")
    (notice,) = [notice for notice in marking.notices if notice.kind == "same answers"]
    assert all(id in notice.message for id in scenarios if scenarios[id] == "copied numbers")
    mistakes = Counter(g.mistake for result in marking.results for g in result.grades.values())
    assert mistakes["natural logarithms"] == mistakes["children not weighted"] == 5
    page = (out / "written.html").read_text("utf-8")
    assert "<b>=1" not in page and not any(id in page for id in scenarios)

    # Two assistants mark half of the written answers each. The group's answer appears once.
    state = json.loads(BeautifulSoup(page, "html.parser").find(id="state").text)
    (answers,) = (q["answers"] for q in state["questions"] if q["form"] == "written")
    assert len(answers) == 21
    for marker, batch in (("first", answers[::2]), ("second", answers[1::2])):
        fields = {"question": "advice", "out_of": 4, "earned": 3, "at": "2027-01-04T10:00:00.000Z"}
        marks = [
            fields | {"answer": label, "words": a["digest"]} for a in batch for label in a["labels"]
        ]
        document = state["file"] | {"marker": marker, "marks": marks}
        (out / f"written/{marker}.json").write_text(json.dumps(document))
    arguments = ["mark", SOLUTION, download, "--roster", roster, "--out", out, "--release-answers"]
    assert main(list(map(str, arguments))) == 0
    assert "Marked 22 of 30 students, out of 20." in capsys.readouterr().out

    totals = {id: str(3 + sum(marks)) for id, marks in expected_marks.items() if marks}
    assert {r["student"]: r["total"] for r in read_table(out / "marks.csv") if r["total"]} == totals
    for file_name, id_column in (("canvas.csv", "SIS User ID"), ("moodle.csv", "ID number")):
        records = [record for record in read_records(out / file_name) if record[id_column]]
        assert {record[id_column]: record[marking.title] for record in records} == totals
    assert len(list((out / "feedback").iterdir())) == 30
    attachments = {(str(user_id), f"9{user_id}"): "lab1.ipynb" for user_id in range(5001, 5031)}
    comments = reupload_to_canvas(out / "canvas-feedback.zip", attachments)
    assert len(comments) == 21
    for user_id, (_, content) in comments.items():
        assert list(scenarios)[int(user_id) - 5001].encode() in content
        assert b"Expected answer" in content


@pytest.mark.parametrize("lab", ["lab5-housing", "lab7-decision"])
def test_a_marked_lab_gives_nothing_for_its_blanks_and_full_marks_for_its_solution(lab, tmp_path):
    solution = MARKED_LABS / f"{lab}.ipynb"
    handout = lt.assign(solution, tmp_path / "handout").files[0]
    untouched = json.loads(handout.read_text("utf-8").replace('student(\\"\\")', "student('s2')"))
    notebooks = [(fill_handout(handout, solution, "s1", {}),), (untouched,)]
    (tmp_path / "in").mkdir()
    for index, notebook in enumerate(run_in_workers(run_notebook, notebooks)):
        (tmp_path / f"in/{index}.ipynb").write_text(json.dumps(notebook))
        assert '"error"' not in json.dumps([cell.get("outputs") for cell in notebook["cells"]])
    (tmp_path / "class.csv").write_text("student\ns1\ns2")
    marking = lt.mark(solution, tmp_path / "in", tmp_path / "class.csv", tmp_path / "out").marking
    solved, blank = marking.results
    assert marking.compute_total(blank) == 0
    for question in marking.questions:
        expected = None if question.form == "written" else question.marks
        assert solved.grades[question.name].points == expected
        assert f"({question.marks} marks)" in question.prompt
    assert f"There are {marking.out_of} marks" in get_cell_source(untouched["cells"][0])


def test_a_notebook_that_jupyterlab_saved_with_version_1_records_is_marked(tmp_path):
    """It was run on Colab's versions of the libraries."""
    (tmp_path / "class.csv").write_text("student\ns7654321")
    saved = Path(__file__).with_name("saved_by_jupyterlab.json")
    (result,) = lt.mark(SOLUTION, saved, tmp_path / "class.csv", tmp_path / "out").marking.results
    assert tuple(result.grades[name].points for name in QUESTION_NAMES) == FULL_MARKS
    assert result.grades["advice"].submitted.startswith("A full tree")
