"""Which file is graded for each student, alone or in a group."""

import json

import pytest
from class_lists import CANVAS
from marks_directory import BLANK, CORRECT_S1, FULL, build_group_notebook
from solutions import handed_in

pytestmark = pytest.mark.slow
GROUP_1_2 = build_group_notebook("s1", "s2", n=2, m=5)
GROUP_WORKSHEET = """Identifier,Full name,ID number,Status,Group,Grade,Last modified (grade)
Participant 71,Ann A,s1,Submitted for grading,Team 1,,-
Participant 72,Bo B,s2,Submitted for grading,Team 1,,-
Participant 73,Cy C,s3,Submitted for grading,Team 2,,-
"""


@pytest.mark.parametrize(
    ("files", "expected_marks", "expected_kind"),
    [
        ({"homework.ipynb": CORRECT_S1}, FULL, None),
        ({"s1.ipynb": CORRECT_S1, "s1.pdf": "%PDF"}, FULL, None),
        ({"s1.ipynb": handed_in("S11", n=11, m=5)}, FULL, None),
        ({"s1.ipynb": handed_in("s1", n=40, m=5)}, ["0", "1", "1"], None),
        ({"s1.ipynb": handed_in("s1", n=1)}, ["2", "0", "2"], "unanswered"),
        ({"s1.ipynb": handed_in("s1", n=40, m=60)}, ["0", "0", "0"], "nothing right"),
        ({}, BLANK, "missing"),
        ({"s1.pdf": "%PDF"}, BLANK, "unreadable"),
        (
            {"s1.ipynb": CORRECT_S1.replace(": 5", ": " + "[" * 700 + "]" * 700)},
            BLANK,
            "unreadable",
        ),
        ({"s1.ipynb": CORRECT_S1[:-9]}, BLANK, "unreadable"),
        ({"s1.ipynb": "[" * 100_000}, BLANK, "unreadable"),
        ({"s1.ipynb": '{"cells": [1]}'}, BLANK, "unreadable"),
        ({"s1.ipynb": CORRECT_S1.replace('"version": 1', '"version": 99')}, BLANK, "unreadable"),
        ({"s1.ipynb": handed_in("s1")}, BLANK, "not run"),
        ({"s1.ipynb": handed_in("s1", n=1, a=2, b=3)}, BLANK, "another assignment"),
        ({"s1.ipynb": handed_in("s3", n=3, m=5)}, BLANK, "someone else's id"),
        ({"s1.ipynb": build_group_notebook("s2", "s3", n=3, m=5)}, BLANK, "someone else's id"),
        ({"s1.ipynb": CORRECT_S1.replace("s1", "s8", 1)}, BLANK, "two ids"),
        ({"s1.ipynb": handed_in("s8", n=8, m=5)}, FULL, "mistyped id"),
        ({f"{id}.ipynb": handed_in("s8", n=8) for id in ("s1", "s2")}, BLANK, "someone else's id"),
        ({"s1.ipynb": CORRECT_S1, "s1 (1).ipynb": CORRECT_S1}, FULL, "two files"),
        ({"s1.ipynb": CORRECT_S1, "s1 (1).ipynb": handed_in("s1", n=2)}, BLANK, "two files"),
        ({"s1.ipynb": CORRECT_S1, "s1 draft.ipynb": handed_in("s1")}, FULL, "not run"),
    ],
)
def test_doubtful_file_is_reported(course, files, expected_marks, expected_kind):
    for name, text in files.items():
        course.submit(name, text)
    table = course.mark()
    assert (table["s1"], table["s3"]) == (expected_marks, FULL)
    assert course.get_notice_kinds("s1") == [expected_kind] * bool(expected_kind)


def test_colab_private_outputs_is_named_as_the_cause(course):
    notebook = {"cells": [], "metadata": {"colab": {"private_outputs": True}}}
    course.submit("s1.ipynb", json.dumps(notebook))
    course.mark()
    (notice,) = (notice for notice in course.marking.notices if notice.who == "s1")
    assert "Omit code cell output" in notice.message


def test_marking_only_late_submissions_keeps_the_others(course):
    course.mark()
    course.withdraw("s3.ipynb")
    course.submit("s1.ipynb", CORRECT_S1)
    assert course.mark() == {"s1": FULL, "s2": BLANK, "s3": FULL}


def test_oversized_roster_is_refused_before_writing(course):
    course.write_roster("\n".join(["student", *map(str, range(10_001))]))
    with pytest.raises(ValueError, match="10,001 students; the limit is 10,000"):
        course.mark()
    assert not course.out.exists()


def test_roster_without_any_submitted_id_is_refused(course):
    course.submit("a.ipynb", CORRECT_S1)
    course.write_roster("student\nx1\nx2\n")
    with pytest.raises(ValueError, match="No column of the roster contains the submitted ids"):
        course.mark()


@pytest.mark.parametrize("names", [["homework"], ["s2"], ["s1_s2"], ["s1", "s2"]])
def test_each_group_member_gets_the_mark(course, names):
    for name in names:
        course.submit(f"{name}.ipynb", GROUP_1_2)
    assert course.mark() == {"s1": FULL, "s2": FULL, "s3": FULL}
    assert course.notices == set()
    assert [r.group_ids for r in course.results.values()] == [("s1", "s2"), ("s1", "s2"), ()]
    course.edit_row("s1", total=1)
    assert course.mark() == {"s1": ["2", "1", "1"], "s2": FULL, "s3": FULL}


@pytest.mark.parametrize(
    "other_notebook", [handed_in("s2", n=2, m=5), build_group_notebook("s2", "s4", n=4, m=5)]
)
def test_student_in_two_groups_needs_a_person(course, other_notebook):
    course.write_roster("student\ns1\ns2\ns3\ns4\n")
    course.submit("other.ipynb", other_notebook)
    course.mark()
    course.submit("group.ipynb", GROUP_1_2)
    table = course.mark()
    assert (table["s1"], table["s2"]) == (FULL, BLANK)
    assert course.get_notice_kinds("s2") == ["two groups"]
    course.withdraw("other.ipynb")
    assert course.mark()["s2"] == FULL


def test_another_students_upload_does_not_replace_an_earlier_submission(course):
    course.mark()
    course.withdraw("s3.ipynb")
    group_notebook = build_group_notebook("s1", "s3", n=40, m=5)
    course.submit("s1.ipynb", group_notebook)
    assert course.mark()["s3"] == BLANK
    assert course.get_notice_kinds("s3") == ["two groups"]
    course.submit("s3.ipynb", group_notebook)
    assert course.mark()["s3"] == ["0", "1", "1"]


def test_mistyped_group_member_does_not_block_the_others(course):
    course.submit("s1.ipynb", build_group_notebook("s1", "s22", n=22, m=5))
    assert course.mark() == {"s1": FULL, "s2": BLANK, "s3": FULL}
    assert {("s1", "mistyped id"), ("s2", "missing")} == course.notices


@pytest.mark.parametrize("use_worksheet", [True, False])
@pytest.mark.parametrize("prefix", ["Team 1_73", "Default group"])
def test_moodle_group_download(course, prefix, use_worksheet):
    if use_worksheet:  # the group id 73 is also s3's participant id
        course.write_roster(GROUP_WORKSHEET)
    course.submit(f"{prefix}_assignsubmission_file/homework.ipynb", GROUP_1_2)
    assert course.mark() == {"s1": FULL, "s2": FULL, "s3": FULL}


def test_moodle_group_member_missing_from_the_notebook_needs_a_person(course):
    course.write_roster(GROUP_WORKSHEET)
    course.submit("Team 1_5_assignsubmission_file/homework.ipynb", CORRECT_S1)
    assert course.mark() == {"s1": FULL, "s2": BLANK, "s3": FULL}
    assert course.get_notice_kinds("s2") == ["not named in group"]


@pytest.mark.parametrize("group_name", ["team1", "team_1"])
def test_canvas_group_download(course, group_name):
    course.write_roster(CANVAS)
    course.withdraw("s3.ipynb")
    notebook = build_group_notebook("s1002", "s1003", n=1003, m=5)
    course.submit(f"{group_name}_5003_900_homework.ipynb", notebook)
    assert course.mark() == {"00421": BLANK, "s1002": FULL, "s1003": FULL, "lwei2": BLANK}
