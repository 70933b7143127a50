"""What an exam writes, and what it leaves alone."""

import hashlib
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from exam_solver import extract_questions

import lessontools as lt
from lessontools.course.exams.dealing import deal
from lessontools.course.exams.paper import Entry, Plan
from lessontools.course.topics import TOPICS
from lessontools.instructor.cli import main

QUICK = {"variants": 3, "topics": ["threshold"]}


def contents(folder):
    paths = sorted(folder.rglob("*"))
    return {p.relative_to(folder).as_posix(): p.is_file() and p.read_bytes() for p in paths}


@pytest.fixture(scope="module")
def ten(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ten")
    lt.exam(folder, variants=10, seed=7)
    return contents(folder)


def test_a_seed_gives_the_questions_and_answers_of_release_0_2_0(tmp_path):
    """If this fails, instructors' seeds no longer give the papers that they have printed."""
    written = lt.exam(tmp_path, variants=10, seed=7, topics=list(TOPICS))
    page = (written.papers / "all-papers.html").read_text("utf-8")
    questions = json.dumps(extract_questions(page)).encode()
    assert hashlib.sha256(questions).hexdigest()[:16] == "b40bdb5dec1899b2"
    answers = (written.keys / "keys.csv").read_bytes()
    assert hashlib.sha256(answers).hexdigest()[:16] == "3912c020a12581e6"


def test_a_paper_does_not_depend_on_how_many_are_made(ten, tmp_path):
    lt.exam(tmp_path, variants=7, seed="7")
    for name in ("papers/paper-007.html", "keys/key-007.html"):
        assert contents(tmp_path)[name] == ten[name]


def test_a_question_does_not_depend_on_the_other_topics():
    pruning, following = Entry("pruning"), Entry("following")
    alone, among = deal(Plan([pruning]), "7", 2), deal(Plan([following, pruning]), "7", 2)
    assert alone.papers[1].questions[0].exhibits == among.papers[1].questions[1].exhibits


def test_the_default_seed_is_secret_and_recorded(tmp_path):
    first, second = (lt.exam(tmp_path / name, **QUICK) for name in "ab")
    assert first.seed != second.seed and len(first.seed) == 32
    assert first.seed not in repr(first) and "short" not in repr(first)
    assert not any(first.seed.encode() in text for text in contents(first.papers).values())
    lt.exam(tmp_path / "again", seed=(first.keys / "seed.txt").read_text(), **QUICK)
    assert contents(tmp_path / "again") == contents(tmp_path / "a")


def test_nothing_is_overwritten_unasked(tmp_path):
    lt.exam(tmp_path, **QUICK)
    before = contents(tmp_path)
    with pytest.raises(FileExistsError, match="--overwrite"):
        lt.exam(tmp_path, **QUICK)
    assert contents(tmp_path) == before


def test_overwriting_removes_our_old_papers_and_nobody_elses_files(tmp_path):
    lt.exam(tmp_path, **QUICK)
    theirs = ["notes.txt", "papers/paper-002.html", "papers/paper-099.html", "keys/marks.csv"]
    for name in theirs:
        (tmp_path / name).write_text("mine")
    written = lt.exam(tmp_path, 1, topics="pruning", overwrite=True)
    assert [(tmp_path / name).read_text() for name in theirs] == ["mine"] * 4
    assert not (tmp_path / "papers/paper-003.html").exists()
    assert "Weakest-link" in (tmp_path / "papers/paper-001.html").read_text("utf-8")
    assert "papers/paper-002.html" in repr(written)


@pytest.mark.parametrize("name", ["keys/keys.csv", "keys/files.json"])
def test_an_edited_file_stops_an_overwrite(tmp_path, name):
    lt.exam(tmp_path, **QUICK)
    (tmp_path / name).write_text("my marks")
    before = contents(tmp_path)
    with pytest.raises(FileExistsError, match="nothing was replaced"):
        lt.exam(tmp_path, overwrite=True, **QUICK)
    assert contents(tmp_path) == before


def test_the_record_cannot_name_a_file_outside_the_two_folders(tmp_path):
    lt.exam(tmp_path, **QUICK)
    (tmp_path / "notes").write_bytes(b"mine")
    record = json.loads((tmp_path / "keys/files.json").read_text())
    record["lessontools"]["keys/../notes"] = hashlib.sha256(b"mine").hexdigest()
    (tmp_path / "keys/files.json").write_text(json.dumps(record))
    lt.exam(tmp_path, overwrite=True, **QUICK)
    assert (tmp_path / "notes").exists()


@pytest.mark.parametrize("error", [OSError("disk full"), KeyboardInterrupt()])
@pytest.mark.parametrize(
    ("earlier", "method", "call"),
    [(False, "write_bytes", 5), (False, "rename", 2), (True, "rename", 4), (True, "rename", 25)],
)
def test_a_failed_run_changes_nothing(tmp_path, monkeypatch, earlier, method, call, error):
    out = tmp_path / "new" / "exam"
    if earlier:
        lt.exam(out, **QUICK)
    before, real, calls = contents(tmp_path), getattr(Path, method), []

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == call:
            raise error
        return real(*arguments)

    monkeypatch.setattr(Path, method, failing)
    with pytest.raises(type(error)):
        lt.exam(out, overwrite=True, **QUICK)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"variants": 0}, "from 1 to 1,000"),
        ({"variants": 10**9}, "from 1 to 1,000"),
        ({"variants": 2.5}, "whole number"),
        ({"seed": 0.5}, "seed must be"),
        ({"seed": ""}, "seed must be"),
        ({"topics": ["prunning"]}, "Did you mean 'pruning'"),
        ({"topics": []}, "one or more topics"),
        ({"topics": "id3,ID3"}, "each once"),
        ({"title": "two\nlines"}, "one line"),
        ({"out": 30}, "folder to write"),
        ({"out": "paper.yml"}, "paper='paper.yml'"),
        ({"paper": "paper.yml", "topics": "id3"}, "not both"),
        ({"id_column": "login"}, "Give the roster too"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(tmp_path, options, message):
    with pytest.raises(ValueError, match=message):
        lt.exam(**{"out": tmp_path / "exam"} | options)
    assert contents(tmp_path) == {}


def test_the_command_writes_what_the_function_does(tmp_path, capsys):
    lt.exam(tmp_path / "a", seed=7, **QUICK)
    options = ["--variants", "3", "--seed", "7", "--topics", "threshold"]
    assert main(["exam", "--out", str(tmp_path / "b"), *options]) == 0
    assert contents(tmp_path / "b") == contents(tmp_path / "a")
    assert "This seed is short" in capsys.readouterr().out


def test_the_command_explains_a_failure_in_one_line(tmp_path, capsys):
    (tmp_path / "file").write_text("mine")
    assert main(["exam", "--out", str(tmp_path / "file")]) == 1
    assert re.fullmatch(r"lessontools: .* is not a directory\. .*\n", capsys.readouterr().err)


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "lessontools", "exam", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "out-of-bag" in done.stdout and "numpy" not in done.stderr
