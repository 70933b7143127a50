"""Edits of marks.csv, and the state that preserves them."""

import json
import random
import shutil
from pathlib import Path

import pytest
from marks_directory import BLANK, CORRECT_S1, FULL, read_table
from solutions import handed_in, solution

from lessontools.instructor.assignments.marks_table import REASON_COLUMN, RUN_COLUMN, parse_table
from lessontools.instructor.cli import main

pytestmark = pytest.mark.slow
RELEASED_DIRECTORY = Path(__file__).with_name("marks_version_1")


def test_marks_and_notes_are_kept_until_emptied(course):
    course.mark()
    text = "Week 3\n\nStudent;N;m;Total;remark;;\ns3;2;1;2,5;late\nS1;1,5;1;;=ill\ns2;;;;\n"
    course.table_path.write_text(text)
    for _ in range(2):
        table = course.mark()
        assert table["s1"] == ["1.5", "1", "2.5", "=ill"]
        assert table["s3"] == ["2", "1", "2.5", "late"]
    assert "s1,2.5" in (course.out / "moodle.csv").read_text("utf-8")
    course.edit_row("s3", total="")
    course.edit_row("s1", n="", m="", total="")
    assert course.mark() == {"s1": [*BLANK, "=ill"], "s2": [*BLANK, ""], "s3": [*FULL, "late"]}


def test_unchanged_marks_keep_the_run_id(course):
    course.mark()
    content = course.table_path.read_bytes()
    course.mark()
    assert course.table_path.read_bytes() == content


@pytest.mark.parametrize("cell", ["1.5", "1,5", "+1.50", "1.5E+00", "１．５"])
def test_number_formats_are_equivalent(tmp_path, cell):
    (tmp_path / "marks.csv").write_text(f"student;total\ns1;{cell}\n", "utf-8")
    assert parse_table(tmp_path / "marks.csv", [])[0].cells.marks == {"total": 1.5}


@pytest.mark.parametrize(
    "cell", ["extension 2 days", "was 3", "late -1", "01. Mai", "1/2", "50%", "nan", "1e3", "2-Jan"]
)
def test_text_in_a_mark_is_refused(course, cell):
    course.mark()
    course.edit_row("s3", total=cell)
    with pytest.raises(ValueError, match=f"column 'total' of student 's3' contains '{cell}'"):
        course.mark()
    assert course.open_table()[2]["total"] == cell


@pytest.mark.parametrize(
    ("old", "new", "expected_message"),
    [
        ("s2,", "s9,", "would be lost"),
        ("s2,", "s1,", "two rows for 's1'"),
        ("s2,", "2.024E+11,", "rounded an id"),
        ("student,", "who,", "no column headed 'student'"),
        ("total", "total,note,note", "two columns headed 'note'"),
        ("run-1-", "run-7-", "not a run in ledger.json"),
    ],
)
def test_uninterpretable_table_is_refused(course, old, new, expected_message):
    course.mark()
    text = course.table_path.read_text().replace(old, new)
    course.table_path.write_text(text)
    with pytest.raises(ValueError, match=expected_message):
        course.mark()
    assert course.table_path.read_text() == text


def test_copies_of_the_table_are_reported(course):
    course.mark()
    shutil.copy(course.table_path, course.out / "marks (1).csv")
    course.mark()
    assert ("marks (1).csv", "unread table") in course.notices
    (course.out / "marks.xlsx").touch()
    with pytest.raises(ValueError, match="Edits in marks.xlsx are ignored"):
        course.mark()


def test_deleted_run_column_is_refused_only_when_ambiguous(course):
    course.mark()
    course.set_expected_m(66)
    course.mark()
    run_id = course.open_table()[0][RUN_COLUMN]
    course.table_path.write_text("student,n,m,total\ns1,1,,\ns3,2,1,3\n")
    with pytest.raises(ValueError, match=f"row for 's3'.*{run_id}"):
        course.mark()
    course.edit_row("s3", **{RUN_COLUMN: run_id})
    assert course.mark() == {"s1": ["1", "", ""], "s2": BLANK, "s3": FULL}


def test_total_recomputed_with_a_mark_follows_later_changes(course):
    course.mark()
    course.edit_row("s3", n=1, total=2)
    course.mark()
    course.set_expected_m(66)
    assert course.mark()["s3"] == ["1", "0", "1"]


def test_total_override_survives_equalling_the_sum(course):
    course.set_expected_m(66)
    course.mark()
    course.edit_row("s3", total=3)
    course.mark()
    for expected_m in (5, 5, 66):
        course.set_expected_m(expected_m)
        assert course.mark()["s3"][2] == "3"


def test_total_override_survives_a_second_save_of_the_same_table(course):
    course.mark()
    rows = course.open_table()
    course.edit_row("s3", rows, total=2)
    course.mark()
    course.edit_row("s3", rows, n=1)
    course.mark()
    course.set_expected_m(66)
    assert course.mark()["s3"] == ["1", "0", "2"]


def test_expected_answers_are_shown_only_when_released(course):
    course.set_expected_m(98765)
    for release_answers in (False, True, False):
        course.mark(release_answers=release_answers)
        page = (course.out / "feedback/s3.html").read_text("utf-8")
        assert ("98765" in page.replace(",", "")) == release_answers


def test_earlier_mark_and_total_can_be_typed_back_after_a_resubmission(course):
    course.mark()
    course.submit("s3.ipynb", handed_in("s3", n=40, m=5))
    assert course.mark()["s3"] == ["0", "1", "1"]
    course.edit_row("s3", n=2, total=3)
    assert course.mark()["s3"] == course.mark()["s3"] == FULL


def test_outdated_table_contributes_only_its_edits(course):
    course.submit("s1.ipynb", CORRECT_S1)
    course.mark()
    outdated_rows = course.open_table()
    course.set_expected_m(66)
    course.edit_row("s2", total=1, reason="on paper", remark="seen")
    course.mark()
    course.edit_row("s2", total=2)
    course.mark()
    for points in ("1.5", "1"):
        course.edit_row("s1", outdated_rows[::-1], n=points)
        expected = {"s1": [points, "0", points, ""], "s2": ["", "", "2", "seen"]}
        assert course.mark() == expected | {"s3": ["2", "0", "2", ""]}
        assert course.results["s2"].total_override_reason == "on paper"


def test_second_copy_of_a_table_does_not_undo_the_first(course):
    course.mark()
    second_copy = course.open_table()
    course.edit_row("s3", n=1)
    course.mark()
    course.edit_row("s1", second_copy, total=2)
    assert course.mark() == {"s1": ["", "", "2"], "s2": BLANK, "s3": ["1", "1", "2"]}
    assert ("s3", "conflicting copies") in course.notices


def test_random_edits_of_outdated_tables_match_a_model(course):
    rng, overrides, tables = random.Random(0), {}, []
    for _ in range(15):
        expected_m = rng.choice([5, 66])
        course.set_expected_m(expected_m)
        marks = course.mark()["s3"]
        expected = {"n": 2, "m": int(expected_m == 5)} | overrides
        expected.setdefault("total", expected["n"] + expected["m"])
        assert list(map(float, marks)) == [expected[name] for name in ("n", "m", "total")]
        tables.append(course.open_table())
        rows = [dict(row) for row in rng.sample(rng.choice(tables), 3)]
        column, points = rng.choice(["n", "m", "total"]), rng.choice([None, 0, 0.5, 1, 2])
        if any(r["student"] == "s3" and float(r[column]) != points for r in rows):
            overrides = {k: v for k, v in (overrides | {column: points}).items() if v is not None}
        course.edit_row("s3", rows, **{column: points})


def test_reason_reaches_the_student_but_a_note_does_not(course):
    course.mark()
    course.edit_row("s3", n=1, total=1.5, reason="Two days late", remark="private remark")
    for _ in range(2):
        course.mark()
        grade = course.results["s3"].grades["n"]
        assert (grade.decided_by, grade.points_before_override) == ("override", 2)
        assert grade.comment == course.results["s3"].total_override_reason == "Two days late"
    page = (course.out / "feedback/s3.html").read_text("utf-8")
    assert "Two days late" in page and "private remark" not in page
    course.edit_row("s3", n="", total="")
    course.mark()
    assert course.get_notice_kinds("s3") == ["reason without override"]


def test_overrides_close_notices(course):
    course.submit("s1.ipynb", handed_in("s1", n=1))
    course.mark()
    assert course.notices == {("s1", "unanswered"), ("s2", "missing")}
    course.edit_row("s1", m=1)
    course.edit_row("s2", total=0)
    course.mark()
    assert [notice for notice in course.marking.notices if notice.needs_action] == []


def test_questionable_overrides_are_reported(course):
    course.mark()
    course.edit_row("s1", n=22)
    course.mark()
    assert ("s1", "out of range") in course.notices
    course.edit_row("s1", reason="bonus")
    course.submit("s1.ipynb", CORRECT_S1)
    assert course.mark()["s1"] == ["22", "1", "23"]
    assert set(course.get_notice_kinds("s1")) == {"changed since override", "your own marks"}
    course.write_roster("student\ns2\ns3")
    course.mark()
    assert ("s1", "your own marks, unused") in course.notices


def test_overrides_follow_a_change_of_id_column(course):
    course.write_roster("student,email\ns1,a@x.edu\ns3,c@x.edu\n")
    course.mark()
    course.edit_row("s3", n=1)
    course.mark()
    course.edit_row("s1", total=2)
    course.write_roster("login,email\ns1,a@x.edu\ns3,c@x.edu\n")
    assert course.mark(id_column="email") == {"a@x.edu": ["", "", "2"], "c@x.edu": ["1", "1", "2"]}


def test_unrelated_output_directory_is_refused(course):
    course.mark()
    course.solution = solution(course.root / "second.ipynb", 'lt.hand_in("n", 1)')
    with pytest.raises(FileExistsError, match="contains the marks for 'homework'"):
        course.mark()
    course.out = course.root / "in"
    with pytest.raises(FileExistsError, match="is not empty and has no ledger.json"):
        course.mark()


@pytest.mark.parametrize(
    ("text", "expected_message"), [("{", "is damaged"), ('{"version": 9}', "Upgrade lessontools")]
)
def test_unreadable_ledger_is_refused(course, text, expected_message):
    course.out.mkdir()
    (course.out / "ledger.json").write_text(text)
    with pytest.raises((ValueError, OSError), match=expected_message):
        course.mark()


def test_version_1_directory_keeps_marks_overrides_and_pending_edits(course):
    """The first release wrote the fixture. s1's m and s2's total were typed after its last run."""
    shutil.copytree(RELEASED_DIRECTORY, course.out)
    course.withdraw("s3.ipynb")
    expected = {
        "s1": ["1.5", "0.5", "2", "ill"],
        "s2": ["", "", "1", ""],
        "s3": ["2", "1", "2.5", "late"],
    }
    assert course.mark() == course.mark() == expected
    assert json.loads((course.out / "ledger.json").read_text())["version"] == 2
    assert {row[REASON_COLUMN] for row in course.open_table()} == {""}
    course.set_expected_m(66)  # the automatic marks are still automatic
    assert course.mark()["s3"] == ["2", "0", "2.5", "late"]


def test_renamed_question_stops_until_it_is_mapped(course):
    course.mark()
    course.edit_row("s1", n=1)
    course.mark()
    course.edit_row("s2", n=0.5)
    exported = (course.out / "moodle.csv").read_bytes()
    course.write_solution("first")
    with pytest.raises(ValueError, match="--renamed 'n=first'"):
        course.mark()
    assert (course.out / "moodle.csv").read_bytes() == exported
    with pytest.raises(ValueError, match="renamed maps 'n' to 'frist'"):
        course.mark(renamed={"n": "frist"})
    paths = [str(path) for path in (course.solution, course.root / "in", course.root / "class.csv")]
    options = ["--out", str(course.out), "--renamed", "n=first"]
    assert main(["mark", *paths[:2], "--roster", paths[2], *options]) == 0
    assert [row["first"] for row in read_table(course.table_path)] == ["1", "0.5", "2"]
    course.edit_row("s1", first="")
    assert course.mark() == {"s1": BLANK, "s2": ["0.5", "", ""], "s3": FULL}
    assert course.marking.questions[0].former_names == ("n",)


def test_name_mismatch_in_one_notebook_is_undecided(course):
    course.submit("s1.ipynb", handed_in("s1", nn=1, m=5))
    assert course.mark() == {"s1": ["", "1", ""], "s2": BLANK, "s3": FULL}
