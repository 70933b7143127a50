"""`make merge` keeps the files that git does not track."""

import pytest
from students_python import commit, git

from tools.merge import merge


def test_a_merge_that_would_replace_an_ignored_file_is_refused(tmp_path):
    (tmp_path / ".gitignore").write_text("homework.ipynb")
    commit(tmp_path)
    git(tmp_path, "switch", "--create", "upstream")
    (tmp_path / "homework.ipynb").write_text("upstream")
    git(tmp_path, "add", "--force", "homework.ipynb")
    commit(tmp_path)
    git(tmp_path, "switch", "main")
    (tmp_path / "homework.ipynb").write_text("mine")
    with pytest.raises(ValueError, match="replace your untracked homework.ipynb"):
        merge("upstream", tmp_path)
    assert (tmp_path / "homework.ipynb").read_text() == "mine"
