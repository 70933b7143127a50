import csv
import io

import pytest
from class_lists import CANVAS, GRADES, PARTICIPANTS, PLAIN, WORKSHEET
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from lessontools.instructor.lms import spreadsheets
from lessontools.instructor.lms.roster import Student, read_roster
from lessontools.instructor.lms.spreadsheets import format_csv, read_rows

CLASS = [
    Student("00421", "Zoë Müller"),
    Student("s1002", "Ada O'Neil"),
    Student("s1003", "Li Wei"),
    Student("s1004", "Li Wei"),
]
EMAILS = ["zoe@example.edu", "s1002@example.edu", "s1003@example.edu", "s1004@example.edu"]


@pytest.fixture
def read(tmp_path):
    def saved_and_read(text, encoding="utf-8", **options):
        (tmp_path / "class.csv").write_bytes(text.encode(encoding))
        return read_roster(tmp_path / "class.csv", **options)

    return saved_and_read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.replace(",", ";").replace("\n", "\r\n"),
        PLAIN.replace(",", "\t").replace("\n", "\r"),
        PLAIN.replace("student,name", " STUDENT , Name").replace("\n", "\n\n,\n"),
        "Trees, autumn; all groups\n\n" + PLAIN,
        "sep=;\n" + PLAIN.replace(",", ";"),
        PLAIN.replace("student,name", "Student ID,Student"),
    ],
)
def test_a_plain_list_reads_the_same_however_it_was_saved(read, text, encoding):
    assert read(text, encoding) == CLASS


def test_one_column_is_enough(read):
    assert read("My class\nstudent\n007\nb2\n") == [Student("007"), Student("b2")]


def test_a_workbook_keeps_the_zeros_that_it_shows_and_is_searched_for_the_list(tmp_path):
    book = Workbook()
    book.active.append(["Notes", "on", "this", "term"])
    sheet = book.create_sheet()
    for row in [["Trees"], [], ["Student", "Name"], [421, "Zoë Müller"], [1234567.0, None]]:
        sheet.append(row)
    sheet["A4"].number_format = "00000"
    book.save(tmp_path / "class.xlsx")
    assert read_roster(tmp_path / "class.xlsx") == [CLASS[0], Student("1234567")]


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        (PARTICIPANTS, EMAILS),
        (WORKSHEET, EMAILS),
        (GRADES, ["00421", "s1002", "s1003", "s1004@example.edu"]),
    ],
)
def test_moodles_lists(read, text, ids):
    assert read(text) == [Student(id, each.name) for id, each in zip(ids, CLASS, strict=True)]


def test_canvas_loses_its_notes_and_its_test_student(read):
    students = read(CANVAS)
    assert [each.id for each in students] == ["00421", "s1002", "s1003", "lwei2"]
    assert (students[0].name, students[0].aliases) == ("Müller, Zoë", ("zmuller",))
    assert read(CANVAS, id_column="sis login id")[0].aliases == ("00421",)
    split = "LastName,FirstName,ID,SIS Login ID,Section\nPoints Possible,,,,\nWei,Li,3,lw,A\n"
    assert read(split + "Student,Test,9,0a1b,A\n") == [Student("lw", "Li Wei")]


def test_an_alias_belongs_to_one_student(read):
    students = read("student,login,email\na1,b2,s77@x.edu\nb2,bo,team@x.edu\nc3,C3,team@x.edu\n")
    assert [each.aliases for each in students] == [("s77@x.edu", "s77"), ("bo",), ()]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (PLAIN + "421,Someone\n", "more than one row with the id '00421', '421'"),
        (PLAIN + ",No Id\n", r"\('No Id'\) has no id under 'student'"),
        ("s1,Ada\ns2,Bo\n", "no column called 'student'"),
        ("student,name\n", "no students"),
        ("\n,\n", "no students|empty"),
        ("", "is empty"),
        ("student\n1.23457E+11\n", "rounded an id"),
        ("student,Student\na,b\n", "two columns"),
        ("name,student\nWei, Li,s1\n", "more cells than its header"),
        ('student,name\ns1,"Ada\ns2,Bo\n', "never closed"),
        ("\x01\0\0binary", "not a CSV or xlsx"),
    ],
)
def test_a_bad_list_is_refused_with_the_cause(read, text, said):
    with pytest.raises(ValueError, match=said):
        read(text)


def test_a_misspelt_column_and_a_huge_file(read, monkeypatch):
    with pytest.raises(ValueError, match="Did you mean 'Email address'"):
        read(GRADES, id_column="email adress")
    monkeypatch.setattr(spreadsheets, "MAX_FILE_BYTES", 10)
    with pytest.raises(ValueError, match="the limit is 10"):
        read(PLAIN)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text("=+-@'\",;\t\n aé1", max_size=6), min_size=2, max_size=2))
def test_text_is_never_a_formula_and_comes_back(tmp_path_factory, cells):
    text = format_csv([["student", "a", "b"], ["s1", *cells]])
    for cell in list(csv.reader(io.StringIO(text)))[1]:
        assert len(cell.strip()) < 2 or cell.strip()[0] not in "=+-@"
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    path.write_bytes(text.encode())
    assert read_rows(path)[1] == ["s1", *map(str.strip, cells)]


def test_canvas_extra_rows_are_removed_in_any_language(read):
    translated = CANVAS.replace("Student, Test", "Testteilnehmer")
    assert read(translated.replace("Points Possible", "Mögliche Punkte")) == read(CANVAS)


def test_submitted_ids_select_a_column_only_if_it_matches_more(read):
    text = "No,First Name,Last Name,SID,Email\n1,Ann,A,101,a@x.edu\n2,Bo,B,,b@x.edu\n"
    emails = ["a@x.edu", "b@x.edu"]
    assert [student.id for student in read(text)] == emails
    assert [student.id for student in read(text, submitted_ids={"a@x.edu", "2"})] == emails
    assert [student.id for student in read(text, submitted_ids={"101"})] == ["101", "b@x.edu"]
