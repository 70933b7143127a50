import pytest
from class_lists import CANVAS, GRADES, PARTICIPANTS, PLAIN, WORKSHEET

from lessontools.instructor.assignments.results import ClassResults, Grade, Question, StudentResult
from lessontools.instructor.lms.gradebook_export import export_gradebooks
from lessontools.instructor.lms.roster import read_roster


@pytest.fixture
def books(tmp_path):
    """The first student has 7.5, the second is undecided, the third is absent, the last has 0."""

    def lines(roster, title="Trees"):
        (tmp_path / "class.csv").write_text(roster, "utf-8")
        marks = [{"q": Grade(7.5)}, {"q": Grade(None)}, {}, {"q": Grade(0.0)}]
        results = list(map(StudentResult, read_roster(tmp_path / "class.csv"), marks))
        files = export_gradebooks(ClassResults(title, [Question("q", "number", 10.0)], results, []))
        return {name: text.splitlines() for name, text in files.items()}

    return lines


@pytest.mark.parametrize(
    ("roster", "expected"),
    [
        (PLAIN, ["ID number,Trees", "00421,7.5", "s1004,0"]),
        (PARTICIPANTS, ["Email address,Trees", "zoe@example.edu,7.5", "s1004@example.edu,0"]),
        (GRADES, ["Email address,Trees", "zoe@example.edu,7.5", "s1004@example.edu,0"]),
        (CANVAS, ["Username,Trees", "zmuller,7.5", "lwei2,0"]),
    ],
)
def test_moodle_gets_decided_totals_under_a_column_with_no_gaps(books, roster, expected):
    assert books(roster)["moodle.csv"] == expected
    assert list(books(roster)) == ["moodle.csv", "canvas.csv"]


def test_the_worksheet_goes_back_without_its_comments(books):
    assert books(WORKSHEET)["moodle-worksheet.csv"] == [
        "Identifier,Full name,Grade,Last modified (grade)",
        "Participant 71,Zoë Müller,7.5,-",
        "Participant 74,Li Wei,0,-",
    ]


def test_canvas_gets_its_own_numbers_back(books):
    assert books(CANVAS)["canvas.csv"] == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Trees (881)",
        "Points Possible,,,,,10",
        '"Müller, Zoë",5001,00421,zmuller,A,7.5',
        '"Wei, Li",5004,,lwei2,B,0',
    ]


def test_canvas_is_never_left_to_choose_between_namesakes(books):
    assert books(PLAIN)["canvas.csv"][2:] == [
        "Zoë Müller,,00421,00421,,7.5",
        "s1004,,s1004,s1004,,0",
    ]


def test_titles_and_names_stay_text_and_are_not_taken_for_canvass_totals(books):
    canvas = books(PLAIN.replace("Zoë", "=1+1"), "+Final Grade")["canvas.csv"]
    assert canvas[0].endswith(",'+Final grade")
    assert canvas[2].startswith("'=1+1 Müller,")
