"""Which files the site may publish."""

import base64
import bz2
import gzip
import io
import lzma
import pickle
import random
import subprocess
import tarfile
import zipfile

import nbformat
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import lessontools as lt
from lessontools.instructor.assignments.records import MEDIA_TYPE
from lessontools.instructor.private_marker import find_marker, format_marker
from tools.notebooks import ROOT
from tools.site.privacy import containers
from tools.site.privacy.findings import Severity
from tools.site.privacy.inspection import inspect_file
from tools.site.privacy.policy import PublishingPolicy

STORED = ROOT / "tests/course"
MARKED = f"<p>{format_marker('exam-key')}</p>".encode()
ROSTER = b"student,name\ns1000001,Ada\ns1000001,Ada\ns1000002,Bo\n"
DATA = b"age,student,job,buys\n20,yes,clerk,no\n30,no,student,yes\n40,no,nurse,yes\n"
UNKNOWN = pickle.dumps({"a": 1})


@pytest.fixture
def get_severity(tmp_path):
    """Inspect content under a name that says nothing about it."""

    def inspect_content(content):
        (tmp_path / "copy").write_bytes(content)
        finding = inspect_file(tmp_path / "copy")
        return finding and finding.severity

    return inspect_content


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    directory = tmp_path_factory.mktemp("exam")
    (directory / "class.csv").write_text("student,name\ns1,Ada\n")
    return lt.exam(directory, 1, topics="impurity", roster=directory / "class.csv")


def write_bytes(write):
    write(buffer := io.BytesIO())
    return buffer.getvalue()


def make_zip(content, name="a/b.bin"):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("readme.txt", "Data for week 3.")
        archive.writestr(name, content)
    return buffer.getvalue()


def make_tar(content):
    buffer, entry = io.BytesIO(), tarfile.TarInfo("a")
    entry.size = len(content)
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def make_link(content):
    return b'<a href="data:application/zip;base64,' + base64.b64encode(content) + b'">a</a>'


def make_notebook(*cells):
    return nbformat.writes(new_notebook(cells=list(cells))).encode()


def make_output(media_type, value):
    return make_notebook(new_code_cell(outputs=[new_output("display_data", {media_type: value})]))


def make_figure(file_format, text="Accuracy by depth"):
    figure = Figure(figsize=(6, 1))
    figure.text(0, 0.5, text)
    return write_bytes(lambda buffer: figure.savefig(buffer, format=file_format))


def test_each_private_file_of_an_exam_is_recognised_when_copied(exam, get_severity):
    named = [exam.papers / "paper-for-s1.html", exam.papers / "all-papers.html"]
    for path in [*exam.keys.iterdir(), *named]:
        assert get_severity(path.read_bytes()) == Severity.PRIVATE, path
        assert path.suffix == ".csv" or find_marker(path.read_bytes()), path
    assert get_severity((exam.papers / "paper-001.html").read_bytes()) is None


@pytest.mark.parametrize(
    "name", ["from_0_1_0/midterm.zip", "from_0_2_0/named-exam.zip", "from_0_2_0/marks.zip"]
)
def test_each_private_file_of_an_earlier_release_is_recognised_when_copied(name, get_severity):
    with zipfile.ZipFile(STORED / name) as archive:
        members = [m for m in archive.namelist() if not m.endswith(("/", ".gitignore"))]
        public = {member for member in members if not get_severity(archive.read(member))}
    assert public <= {"papers/paper-001.html", *["papers/all-papers.html"] * ("0_1_0" in name)}
    assert len(members) > 5


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (MARKED, Severity.PRIVATE),
        (ROSTER, Severity.SUSPECTED),
        (UNKNOWN, Severity.UNINSPECTABLE),
        (DATA, None),
    ],
    ids=["marked", "roster", "unknown", "data"],
)
def test_nested_containers_do_not_change_the_result(content, expected, get_severity):
    wrappers = [make_zip, make_tar, make_link, gzip.compress, bz2.compress, lzma.compress]
    rng = random.Random(0)
    for chain in [[each] for each in wrappers] + [rng.choices(wrappers, k=3) for _ in range(10)]:
        wrapped = content
        for wrap in chain:
            wrapped = wrap(wrapped)
        assert get_severity(wrapped) == expected, chain


@pytest.mark.parametrize(
    "text",
    [
        "Student\ns1\ns2",
        "student\ns1\ns1",
        "ID,Name\ns1000001,Ada",
        "Class of 2027\nstudent\nada\nbo",
        "Course,CS101\nstudent,name\ns1,Ada",
        'student,name\ns1,"Ada\ns2,Bo,extra\n,Cy',
        "student,question,mark\n" + "s1,a,1\n" * 9,
        "Class of 2027\n\nFirst name;Last name;Email address\nA;B;a@example.org",
        "Student,ID,SIS User ID,SIS Login ID\nPoints Possible,,,\nA B,7,s1,ab",
        "Vorname\tE-Mail-Adresse\nJürgen\tj@example.org",
        "Identifier,Full name,Grade\nParticipant 7,Ada,3",
        "| student | total |\n|---|---|\n| s1 | 3 |",
        "<table><tr><th>ID number</th></tr><tr><td>100001</td></tr></table>",
        '[{"student": "s1", "total": 3}]',
        "title: Midterm\nquestions:\n  - ask: How many?\n    answer: 2",
        'me = lt.student("s1")\nlt.hand_in("depth", 3)',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_a_private_input_is_suspected(text, encoding, get_severity):
    assert get_severity(text.encode(encoding)) == Severity.SUSPECTED


@pytest.mark.parametrize(
    "text",
    [
        "",
        "id,name,height\n1,oak,20\n2,ash,15",
        "default,student\nNo,Yes\nNo,No\nYes,No",
        "student,hours\n" + "full-time,3\npart-time,1\n" * 5,
        "email,spam\n0.3,1\n0.1,0",
        "Questions? Write to\nstaff@example.org\nor come to\nthe office hours.",
        "def f(\n    student,\n):\n    return g(student)\n",
    ],
)
def test_ordinary_text_is_public(text, get_severity):
    assert get_severity(text.encode()) is None


@pytest.mark.parametrize("method", ["to_excel", "to_parquet"])
@pytest.mark.parametrize(("content", "expected"), [(ROSTER, Severity.SUSPECTED), (DATA, None)])
def test_a_binary_table_is_read(method, content, expected, get_severity):
    frame = pd.read_csv(io.BytesIO(content))
    assert get_severity(write_bytes(getattr(frame, method))) == expected


@pytest.mark.parametrize("file_format", ["png", "jpg", "webp", "tiff", "svg", "pdf"])
def test_a_figure_is_public(file_format, get_severity):
    assert get_severity(make_figure(file_format)) is None


def test_a_key_printed_to_pdf_is_private(get_severity):
    assert (
        get_severity(make_figure("pdf", "Exam 0420ED. Steps are shown rounded")) == Severity.PRIVATE
    )


def test_only_a_numeric_array_is_public(get_severity):
    assert get_severity(write_bytes(lambda file: np.savez(file, np.arange(3.0)))) is None
    assert get_severity(write_bytes(lambda file: np.save(file, ["s1"]))) == Severity.UNINSPECTABLE


def test_a_submission_in_a_zip_is_private(get_severity):
    assert get_severity(make_zip(make_output(MEDIA_TYPE, {"version": 2}))) == Severity.PRIVATE
    assert get_severity(make_zip(b"Essay", "Ada_7_assignsubmission_file/a")) == Severity.SUSPECTED


def test_a_cell_that_shows_something_private_is_found(exam, get_severity):
    keys, roster = pd.read_csv(exam.keys / "keys.csv"), pd.read_csv(io.BytesIO(ROSTER))
    with zipfile.ZipFile(STORED / "from_0_2_0/named-exam.zip") as archive:
        earlier_key = archive.read("keys/answers.html").decode()
    for html in (earlier_key, keys.to_html(), roster.to_html()):
        assert get_severity(make_output("text/html", html))
    for text in (repr(exam.seed), keys.to_string(), keys.to_csv(), repr(roster)):
        assert get_severity(make_output("text/plain", text))
    assert get_severity(make_notebook(new_code_cell(f'lt.exam("a", seed="{exam.seed}")')))


def test_a_lesson_may_show_invented_students_and_its_staff(get_severity):
    frame = pd.DataFrame({"student": ["Ann", "Bob"], "hours": [1, 5]})
    assert get_severity(make_output("text/html", frame.to_html())) is None
    staff = "| Name | Email |\n|--|--|\n| A | a@example.org |\n| B | b@example.org |"
    assert get_severity(make_notebook(new_markdown_cell(staff))) is None


def test_a_damaged_or_encrypted_file_is_uninspectable(get_severity):
    encrypted = bytearray(make_zip(DATA))
    encrypted[encrypted.rindex(b"PK\1\2") + 8] |= 1
    notebook = make_notebook(new_code_cell("1"))
    for content in (encrypted, make_zip(DATA)[:-30], gzip.compress(DATA)[:-9], notebook[:-9]):
        assert get_severity(content) == Severity.UNINSPECTABLE


def test_a_file_past_a_limit_is_uninspectable(get_severity, monkeypatch):
    monkeypatch.setattr(containers, "MAX_BYTE_COUNT", 2000)
    nested = DATA
    for _ in range(containers.MAX_DEPTH + 1):
        nested = gzip.compress(nested)
    for content in (b"a" * 2001, gzip.compress(b"a" * 2001), make_zip(b"a" * 2001), nested):
        assert get_severity(content) == Severity.UNINSPECTABLE
    assert get_severity(make_figure("png") + bytes(2000)) is None


def explain_refusal(path, entries="[]"):
    root = path.parents[1]
    (root / "_config.yml").write_text(f"public_files:\n  {entries}\n")
    return PublishingPolicy(root).explain_refusal(path)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "data").mkdir()
    return tmp_path / "data/week [1]: é.bin"


@pytest.mark.parametrize("content", [MARKED, ROSTER, UNKNOWN])
def test_the_line_in_the_error_declares_the_file_public(path, content):
    path.write_bytes(content)
    entry = explain_refusal(path).splitlines()[-1]
    assert explain_refusal(path, entry) is None
    path.write_bytes(MARKED + b"another exam")
    assert explain_refusal(path, entry)


def test_a_glob_declares_only_uninspectable_files(path):
    for content, is_public in [(UNKNOWN, True), (ROSTER, False), (MARKED, False)]:
        path.write_bytes(content)
        assert (explain_refusal(path, "- data/*") is None) == is_public


def test_a_malformed_declaration_is_an_error(path):
    with pytest.raises(ValueError, match="public_files"):
        explain_refusal(path, "- {file: a, sha256: ab}")


def test_any_file_in_a_marked_directory_is_private(path):
    path.write_text("Notes on question 2")
    assert explain_refusal(path) is None
    path.with_name(".gitignore").write_bytes(MARKED)
    assert "a directory of keys or marks" in explain_refusal(path)


def test_a_roster_that_an_exam_used_is_private_whatever_its_headings(tmp_path, path):
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    path.write_text("Matrikel,Vorname\n7,Ada\n")
    assert explain_refusal(path) is None
    lt.exam(tmp_path / "exam", topics="impurity", roster=path, id_column="Matrikel")
    assert explain_refusal(path)
