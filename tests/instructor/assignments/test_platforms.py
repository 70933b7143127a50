"""Round trips through Moodle, Canvas and Gradescope rosters, against stand-ins."""

import io
import zipfile

import nbformat
import pytest
from marks_directory import BLANK, CORRECT_S1, FULL, build_group_notebook
from platform_stand_ins import Moodle, reupload_to_canvas
from solutions import handed_in

pytestmark = pytest.mark.slow
EMAILS = {71: "ann@x.edu", 72: "bo@x.edu", 73: "cy@x.edu"}
WORKSHEET = """\
Identifier,Full name,ID number,Email address,Status,Grade,Last modified (grade)
Participant 71,Ann A_1,s1,ann@x.edu,Submitted for grading - 2 hours late,,-
Participant 72,Bo B,s2,bo@x.edu,Draft (not submitted),,-
Participant 73,Cy C,s3,cy@x.edu,No submission,,-
"""
GERMAN_WORKSHEET = """\
ID,Vollständiger Name,Matrikelnummer,E-Mail-Adresse,Status,Bewertung,Zuletzt geändert (Bewertung)
Teilnehmer/in71,Ann A_1,s1,ann@x.edu,Zur Bewertung abgegeben - 2 Stunden zu spät,,-
Teilnehmer/in72,Bo B,s2,bo@x.edu,Entwurf (nicht abgegeben),,-
Teilnehmer/in73,Cy C,s3,cy@x.edu,Keine Abgabe,,-
"""
GERMAN_LABELS = "ID", "Bewertung", "Zuletzt geändert (Bewertung)", "Teilnehmer/in"
CANVAS_ROSTER = """Student,ID,SIS User ID,SIS Login ID,Section
Points Possible,,,,
"A, Ann",5001,s1,ann,A
"B, Bo",5002,s2,bo,A
"C, Cy",5003,s3,cy,A
"""
ALL_WRONG_S2 = handed_in("s2", n=40, m=60)


@pytest.fixture(autouse=True)
def withdraw_default_submission(course):
    course.withdraw("s3.ipynb")


def read_feedback(course, student_id):
    return (course.out / f"feedback/{student_id}.html").read_bytes()


@pytest.mark.parametrize("is_german", [False, True])
def test_moodle_round_trip(course, is_german):
    moodle = Moodle(EMAILS, GERMAN_LABELS) if is_german else Moodle(EMAILS)
    course.write_roster(GERMAN_WORKSHEET if is_german else WORKSHEET)
    course.submit("Ann A 1_71_assignsubmission_file/homework.ipynb", CORRECT_S1)
    course.submit("Bo B_72_assignsubmission_file/homework.ipynb", ALL_WRONG_S2)
    assert course.mark() == {"s1": FULL, "s2": ["0", "0", "0"], "s3": BLANK}
    assert {("s1", "late"), ("s2", "draft"), ("1 student", "zero totals")} <= course.notices
    moodle.upload_worksheet(course.out / "moodle-worksheet.csv")
    assert moodle.grades == {71: 3}
    moodle.import_gradebook(course.out / "moodle.csv")
    assert moodle.grades == {71: 3, 72: 0}

    course.edit_row("s1", total=2.5, reason="Late")
    course.mark()
    moodle.import_gradebook(course.out / "moodle.csv")
    assert moodle.grades == {71: 2.5, 72: 0}
    moodle.upload_feedback(course.out / "moodle-feedback.zip")
    assert moodle.feedback_files == {
        71: ("feedback.html", read_feedback(course, "s1")),
        72: ("feedback.html", read_feedback(course, "s2")),
    }


@pytest.mark.parametrize(
    ("header", "label", "directory_name"),
    [
        ("Identifier,Status,Grade,Last modified (grade)", "Participant ", "Participant"),
        ("ID,Status,Bewertung,Zuletzt geändert (Bewertung)", "Teilnehmer/in", "Teilnehmerin"),
    ],
)
def test_anonymous_moodle_worksheet(course, header, label, directory_name):
    course.write_roster(f"{header}\n{label}71,,,-\n{label}72,,,-\n")
    course.submit(f"{directory_name}_71_assignsubmission_file/a.ipynb", CORRECT_S1)
    course.submit(f"{directory_name}_72_assignsubmission_file/a.ipynb", ALL_WRONG_S2)
    assert course.mark() == {f"{label}71": FULL, f"{label}72": ["0", "0", "0"]}
    assert course.get_notice_kinds(f"{label}71") == []
    (notice,) = (notice for notice in course.marking.notices if notice.kind == "zero totals")
    assert notice.needs_action and f"{label}72" in notice.message
    assert not (course.out / "moodle.csv").exists()


@pytest.mark.parametrize(
    "roster",
    [
        "First Name,Last Name,SID,Email\nAnn,A,s1,ann@x.edu\nBo,B,s2,bo@x.edu\n",
        "Identifiant,Nom complet,Numéro,Note\nParticipant71,Ann A,s1,\nParticipant72,Bo B,s2,\n",
    ],
)
def test_id_column_is_the_one_with_the_submitted_ids(course, roster):
    course.write_roster(roster)
    course.submit("a.ipynb", CORRECT_S1)
    assert course.mark() == {"s1": FULL, "s2": BLANK}
    course.withdraw("a.ipynb")
    assert course.mark() == {"s1": FULL, "s2": BLANK}


def test_id_column_stays_when_later_students_type_emails(course):
    course.write_roster("Code,Email\ns1,a@x.edu\ns2,b@x.edu\ns3,c@x.edu\n")
    course.submit("a.ipynb", CORRECT_S1)
    course.mark()
    course.withdraw("a.ipynb")
    for name in "bc":
        course.submit(f"{name}.ipynb", handed_in(f"{name}@x.edu", m=5))
    assert course.mark()["s1"] == FULL


def test_moodle_group_id_is_never_used_as_a_participant_number(course):
    course.write_roster("student,name\ns1,Ann A\ns2,Bo B\ns3,Cy C\n")
    group_notebook = build_group_notebook("s1", "s2", n=2, m=5)
    course.submit("Team_72_assignsubmission_file/s1.ipynb", group_notebook)
    course.submit("Cy C_73_assignsubmission_file/a.ipynb", handed_in("s3", n=3, m=5))
    course.mark()
    moodle = Moodle(EMAILS)
    moodle.upload_feedback(course.out / "moodle-feedback.zip")
    assert list(moodle.feedback_files) == [73]
    assert ("2 students", "feedback not packed") in course.notices
    course.write_roster(WORKSHEET)
    course.mark()
    moodle.upload_feedback(course.out / "moodle-feedback.zip")
    assert moodle.feedback_files[72][1] == read_feedback(course, "s2")


def test_canvas_feedback_has_the_type_of_each_upload(course):
    course.write_roster(CANVAS_ROSTER)
    course.submit("aann_LATE_5001_901_lab_7.ipynb", CORRECT_S1)
    course.submit("anon_Xy12z_903_lab.ipynb", handed_in("s3", n=3, m=5))
    with zipfile.ZipFile(course.root / "in/bbo_5002_902_lab.zip", "w") as upload:
        upload.writestr("lab.ipynb", ALL_WRONG_S2)
    course.mark()
    attachments = {("5001", "901"): "lab_7.ipynb", ("5002", "902"): "lab.zip"}
    attachments["Xy12z", "903"] = "lab.ipynb"
    comments = reupload_to_canvas(course.out / "canvas-feedback.zip", attachments)
    for user_id, student_id in (("5001", "s1"), ("Xy12z", "s3")):
        notebook = nbformat.reads(comments[user_id][1].decode(), as_version=4)
        nbformat.validate(notebook)
        page = notebook.cells[0].outputs[0].data["text/html"]
        assert page.encode() == read_feedback(course, student_id)
    with zipfile.ZipFile(io.BytesIO(comments["5002"][1])) as returned:
        assert returned.read("feedback.html") == read_feedback(course, "s2")


def test_canvas_group_never_receives_one_members_override(course):
    course.write_roster(CANVAS_ROSTER)
    course.submit("team_5002_902_lab.ipynb", build_group_notebook("s1", "s2", n=2, m=5))
    course.mark()
    archive_path = course.out / "canvas-feedback.zip"
    assert list(reupload_to_canvas(archive_path, {("5002", "902"): "lab.ipynb"})) == ["5002"]
    course.edit_row("s2", total=1, reason="Did not contribute")
    course.mark()
    assert not archive_path.exists()
    assert ("2 students", "feedback not packed") in course.notices
