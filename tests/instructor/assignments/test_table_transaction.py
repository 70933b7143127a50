"""marks.csv and ledger.json under failures, kills and concurrent edits."""

import errno
import itertools
import os
import shutil
import sys
from pathlib import Path

import pytest
from marks_directory import FULL

from lessontools.instructor.assignments import grading
from lessontools.instructor.assignments.table_transaction import read_snapshot, recover_transaction

pytestmark = pytest.mark.slow
COMPLETED, INTERRUPTED = 0, 7


def mark_with_fault(course, step_index, is_kill):
    """Run `mark` in a child process, and interrupt its nth operation on the two files."""
    if process_id := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(process_id, 0)[1])
    step_indices, exit_code = itertools.count(), 1

    def inject_fault(*_):
        if next(step_indices) == step_index:
            if is_kill:
                os._exit(INTERRUPTED)
            raise OSError(errno.ENOSPC, "No space left on device")

    def audit(event, arguments):
        is_file_event = event in ("open", "os.rename", "os.remove", "os.chmod")
        if is_file_event and any(n in str(arguments[0]) for n in ("marks.csv", "ledger.json")):
            inject_fault()

    try:
        sys.addaudithook(audit)
        os.fsync = inject_fault
        paths = course.solution, course.root / "in", course.root / "class.csv", course.out
        grading.mark(*paths)
        # zipfile.is_zipfile suppresses an injected error.
        exit_code = COMPLETED if next(step_indices) <= step_index else INTERRUPTED
    except OSError:
        exit_code = INTERRUPTED
    finally:
        os._exit(exit_code)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("is_kill", [False, True])
@pytest.mark.parametrize("initial_state", ["empty", "version 1", "edited"])
def test_both_files_or_neither_are_written(course, initial_state, is_kill):
    if initial_state == "version 1":
        shutil.copytree(Path(__file__).with_name("marks_version_1"), course.out)
    elif initial_state == "edited":
        course.mark()
        course.edit_row("s3", n=1)
    old_snapshot = read_snapshot(course.out)
    course.set_expected_m(66)
    expected = course.mark()  # this also fills the autograder's cache
    expected_overrides = {n.message for n in course.marking.notices if n.kind == "your own marks"}
    initial_directory = course.root / "initial"
    initial_directory.mkdir()
    shutil.copy(course.out / ".marked.json", initial_directory)
    for name, content in zip(("marks.csv", "ledger.json"), old_snapshot, strict=True):
        if content:
            (initial_directory / name).write_bytes(content)

    outcomes = set()
    for step_index in itertools.count():
        shutil.rmtree(course.out)
        shutil.copytree(initial_directory, course.out)
        if (exit_code := mark_with_fault(course, step_index, is_kill)) == COMPLETED:
            break
        assert exit_code == INTERRUPTED
        shutil.copytree(course.out, recovered := course.root / f"recovered {step_index}")
        recover_transaction(recovered)
        snapshot_pairs = zip(read_snapshot(recovered), old_snapshot, strict=True)
        outcomes.add(tuple(new != old for new, old in snapshot_pairs))
        assert course.mark() == expected
        overrides = {n.message for n in course.marking.notices if n.kind == "your own marks"}
        assert overrides == expected_overrides
    assert outcomes == {(False, False), (True, True)}


@pytest.mark.parametrize(("module", "name"), [(grading, "apply_overrides"), (os, "fsync")])
def test_edit_saved_during_a_run_is_kept(course, monkeypatch, module, name):
    course.mark()
    course.set_expected_m(66)
    original = getattr(module, name)

    def save_edit_once(*arguments):
        monkeypatch.setattr(module, name, original)
        course.edit_row("s3", n=1)
        return original(*arguments)

    monkeypatch.setattr(module, name, save_edit_once)
    assert course.mark()["s3"] == ["1", "0", "1"]
    course.set_expected_m(5)
    course.edit_row("s3", n="")
    assert course.mark()["s3"] == FULL
