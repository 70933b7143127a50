"""Private files stay out of git, and a merge cannot destroy them."""

import shutil
import subprocess

import pytest
from students_python import commit, git

from lessontools.instructor.git_exclusion import keep_out_of_git


@pytest.fixture
def repository(tmp_path, need):
    need(shutil.which("git"), "git")
    (tmp_path / "submissions").mkdir()
    (tmp_path / "submissions/.gitkeep").touch()
    commit(tmp_path)
    return tmp_path


@pytest.mark.parametrize("directory", ["submissions", "."])
def test_submissions_beside_committed_files_are_excluded(repository, directory):
    (repository / directory / "s1.ipynb").write_text("{}")
    (repository / "notes.md").write_text("Public")
    assert len(keep_out_of_git([repository / directory])) == 1
    assert keep_out_of_git([repository / directory]) == []
    git(repository, "add", "--all")
    tracked = subprocess.check_output(["git", "ls-files"], cwd=repository, text=True)
    assert tracked.split() == ["notes.md", "submissions/.gitkeep"]


def test_a_solution_that_plain_git_overwrites_has_a_backup(repository):
    solution = repository / "homework.ipynb"
    git(repository, "switch", "--create", "upstream")
    solution.write_text("upstream")
    commit(repository)
    git(repository, "switch", "main")
    solution.write_text("mine")
    keep_out_of_git([solution])
    git(repository, "merge", "upstream")
    (backup,) = (repository / ".git/lessontools-backups").iterdir()
    assert (solution.read_text(), backup.read_text()) == ("upstream", "mine")
