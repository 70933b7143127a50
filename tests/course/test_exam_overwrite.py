"""`overwrite` loses nothing that printed papers depend on, even if the process is killed."""

import os
import shutil
import signal
import sys
from itertools import count
from pathlib import Path

import pytest

import lessontools as lt
from lessontools.course.exams import output_directory, writing

STORED = Path(__file__).parent
TOPIC = {"topics": "impurity"}
WRITE_EVENTS = {"os.rename", "os.mkdir", "os.remove", "os.rmdir"}


def read_exam(root):
    paths = (path for name in ("keys", "papers") for path in (root / name).glob("*"))
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def roster(tmp_path):
    (tmp_path / "class.csv").write_text("student,name\ns1,Ada\n")
    return tmp_path / "class.csv"


@pytest.mark.parametrize("is_named", [True, False])
@pytest.mark.parametrize("change", [{"variants": 2}, {"seed": "another"}, {"topics": "id3"}])
def test_the_replaced_exam_is_archived_whole(tmp_path, roster, is_named, change):
    root = tmp_path / "exam"
    lt.exam(root, 1, roster=roster if is_named else None, **TOPIC)
    expected = read_exam(root)
    written = lt.exam(root, overwrite=True, **{"variants": 1} | TOPIC | change)
    assert read_exam(root / "replaced/1") == expected
    assert str(root / "replaced/1") in repr(written)


def test_spare_papers_do_not_change_the_named_ones(tmp_path, roster):
    root = tmp_path / "exam"
    first = lt.exam(root, roster=roster, **TOPIC)
    expected = read_exam(root)
    assert lt.exam(root, 2, overwrite=True, **TOPIC).seed == first.seed
    lt.exam(root, roster=roster, overwrite=True, **TOPIC)
    assert read_exam(root) == read_exam(root / "replaced/1") == expected


def test_numbered_papers_get_a_new_seed(tmp_path):
    first = lt.exam(tmp_path, 1, **TOPIC)
    assert lt.exam(tmp_path, 1, overwrite=True, **TOPIC).seed != first.seed


def test_an_identical_exam_is_not_archived(tmp_path):
    for _ in range(2):
        lt.exam(tmp_path, 1, seed=3, overwrite=True, **TOPIC)
    assert sorted(os.listdir(tmp_path)) == ["keys", "papers"]


def test_a_named_exam_of_0_2_0_keeps_its_seed_and_answers(tmp_path, roster):
    root = tmp_path / "exam"
    shutil.unpack_archive(STORED / "from_0_2_0/named-exam.zip", root)
    expected = read_exam(root)
    written = lt.exam(root, 1, roster=roster, overwrite=True, **TOPIC)
    assert written.seed == expected["keys/seed.txt"].decode().strip()
    assert read_exam(root)["keys/keys.csv"] == expected["keys/keys.csv"]
    assert read_exam(root / "replaced/1") == expected


def run_until_killed(function, write_count):
    """Run `function` in a child, with SIGKILL before its `write_count`-th file system change.

    Return whether the child was killed, which is false if it made fewer changes.
    """
    if not (pid := os.fork()):
        counter = count(1)

        def kill_at_write(event, arguments):
            is_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
            if (is_write or event in WRITE_EVENTS) and next(counter) == write_count:
                os.kill(os.getpid(), signal.SIGKILL)

        exit_code = 1
        try:
            sys.addaudithook(kill_at_write)
            function()
            exit_code = 0
        finally:
            os._exit(exit_code)
    exit_code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    assert exit_code in (0, -signal.SIGKILL)
    return exit_code != 0


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs os.fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("overwrite", [True, False])
def test_the_same_call_finishes_after_a_kill_at_every_write(tmp_path, monkeypatch, overwrite):
    def render_files(exam):
        names = ["keys/seed.txt", "keys/key-001.html", "papers/paper-001.html"]
        return dict.fromkeys(names, exam.seed.encode())

    monkeypatch.setattr(writing, "_files", render_files)  # three files keep the test quick
    for write_count in count(1):
        root = tmp_path / str(write_count)

        def write_exam(root=root):
            return lt.exam(root, 1, overwrite=overwrite, **TOPIC)

        if overwrite:
            write_exam()
        earlier = read_exam(root)
        if not run_until_killed(write_exam, write_count):
            break
        visible_paper = read_exam(root).get("papers/paper-001.html")
        assert visible_paper in (None, read_exam(root).get("keys/key-001.html"))
        # The recovery is killed too, at a point that varies.
        if run_until_killed(write_exam, 1 + write_count % 7):
            write_exam()
        current = read_exam(root)
        assert len(current) == 6 and current["papers/paper-001.html"] == current["keys/seed.txt"]
        archived = [read_exam(path) for path in root.glob("replaced/*")]
        assert archived == [earlier] * overwrite
        assert visible_paper in (None, earlier.get("keys/seed.txt"), current["keys/seed.txt"])
        assert not list(root.glob(".unfinished*"))
    assert write_count > 20


@pytest.mark.parametrize("rename_count", [1, 2, 9, 18, 20, 33])
def test_a_run_of_0_2_0_that_was_killed_is_finished(tmp_path, roster, rename_count):
    root = tmp_path / "exam"
    stage = root / ".unfinished-x1"
    for directory in (root, stage):
        shutil.unpack_archive(STORED / "from_0_2_0/named-exam.zip", directory)
    expected = read_exam(root)
    names = list(output_directory._read_manifest(root / "keys/files.json"))
    renames = [(root / n, stage / f"old-{i}") for i, n in enumerate(["keys/files.json", *names])]
    renames += [(stage / name, root / name) for name in sorted(expected)]
    assert rename_count < len(renames)
    for source, target in renames[:rename_count]:
        source.rename(target)
    written = lt.exam(root, 1, roster=roster, overwrite=True, **TOPIC)
    assert written.seed == expected["keys/seed.txt"].decode().strip()
    assert read_exam(root / "replaced/1") == expected


@pytest.mark.parametrize("journal", ["", '{"outgoing": [["../a", "b/c/d"]], "incoming": []}'])
def test_an_invalid_journal_moves_nothing(tmp_path, journal):
    (tmp_path / "a").write_text("mine")
    (tmp_path / "exam").mkdir()
    (tmp_path / "exam/.unfinished.json").write_text(journal)
    with pytest.raises(ValueError, match="not a valid journal"):
        lt.exam(tmp_path / "exam", 1, **TOPIC)
    assert (tmp_path / "a").exists()
