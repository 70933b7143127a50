"""Merge a later version of the course into a fork, in the fork's own chapter numbers.

Git merges the code. Notebooks are merged here, cell by cell, so that each stays a notebook.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict

from tools import repository
from tools.building import listed_files
from tools.chapters import Pages, as_page, chapters, read_pages
from tools.notebooks import ROOT, NotebookError, tagged
from tools.references import Chapter
from tools.renumber import QUESTIONS, renumbered, write

_WITH_NUMBERS = ["book/*.ipynb", "book/*.md", "labs/*.ipynb", *QUESTIONS]
_MARK = "<<<<<<< yours"


def _git(root: Path, *arguments: str, check: bool = True) -> str:
    done = subprocess.run(["git", *arguments], cwd=root, capture_output=True, encoding="utf-8")
    if check and done.returncode:
        raise ValueError(done.stderr.strip())
    return done.stdout


def _merge_lines(mine: str, base: str, theirs: str, *options: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in {"yours": mine, "before": base, "theirs": theirs}.items():
            Path(folder, name).write_text(text + "\n", "utf-8")
        command = ["merge-file", "--stdout", *options, "yours", "before", "theirs"]
        return _git(Path(folder), *command, check=False).removesuffix("\n")


def _merge_values(mine: Any, base: Any, theirs: Any) -> Any:
    """Whichever side changed. If both did, mappings are merged by key, and otherwise mine stays."""
    if mine == base or theirs == base or not (isinstance(mine, dict) and isinstance(theirs, dict)):
        return theirs if mine == base else mine
    before = base or {}
    merged = {k: _merge_values(mine.get(k), before.get(k), theirs.get(k)) for k in mine | theirs}
    return {key: value for key, value in merged.items() if value is not None}


def merge_pages(mine: NotebookNode, base: NotebookNode, theirs: NotebookNode) -> NotebookNode:
    """Where both sides changed the same lines of a cell, the cell holds both, between marks."""
    sides = [{cell.id: cell for cell in page.cells} for page in (mine, base, theirs)]
    order = _merge_lines(*("\n".join(side) for side in sides), "--union").split()
    cells = []
    for name in dict.fromkeys([*order, *sides[0], *sides[2]]):
        versions = [side.get(name) for side in sides]
        own, before, new = (cell.source if cell else "" for cell in versions)
        if before in (own, new):
            source = new if own == before else own
        else:
            source = _merge_lines(own, before, new)
        if source:
            cell: Any = _merge_values(*versions) or versions[0] or versions[2]
            cells.append(dict(cell, source=source))
    metadata = _merge_values(mine.metadata, base.metadata, theirs.metadata)
    return from_dict(dict(mine, cells=cells, metadata=metadata))


def _in_own_numbers(root: Path, commit: str, own: list[Chapter]) -> Pages:
    """The pages, quizzes and checks of a commit, as if this fork had renumbered them."""
    names = _git(root, "ls-tree", "-r", "-z", "--name-only", commit).split("\0")
    pages = {
        root / name: as_page(root / name, _git(root, "show", f"{commit}:{name}"))
        for name in names
        if any(fnmatch(name, pattern) for pattern in _WITH_NUMBERS)
    }
    known = {chapter.path: chapter for chapter in own}
    last = max((chapter.old for chapter in own), default=0)
    # A dropped chapter keeps its number, and its mentions, until the fork is renumbered.
    is_renumbered = all(chapter.old == chapter.new for chapter in own)
    found = []
    for chapter in chapters(pages, list(pages)):
        if mine := known.get(chapter.path):
            is_listed = mine.is_listed or not is_renumbered
            found.append(replace(chapter, new=mine.old, is_listed=is_listed))
        elif not _git(root, "rev-list", "-1", "HEAD", "--", str(chapter.path)):
            found.append(replace(chapter, new=(last := last + 1)))  # new to the fork
    return renumbered(pages, found)[0]


def _merge_files(root: Path, commit: str) -> Iterator[tuple[Path, NotebookNode | None]]:
    """What each page, quiz and file of checks should hold, of those that `commit` has changed."""
    own, address = chapters(read_pages(root), listed_files(root)), repository.address(root)
    start = _git(root, "merge-base", "HEAD", commit).strip()
    changed = _git(root, "diff", "-z", "--name-only", "--no-renames", start, commit).split("\0")
    base, theirs = (_in_own_numbers(root, each, own) for each in (start, commit))
    for path in filter(theirs.__contains__, (root / name for name in changed)):
        page: NotebookNode | None = theirs[path]
        if path in base and not path.exists():
            page = None  # a solution that was withheld stays so
        elif path.exists():
            before = base.get(path) or from_dict({"cells": [], "metadata": {}})
            sides = [as_page(path, path.read_text("utf-8")), before, theirs[path]]
            for side in sides:
                if any(tagged(cell, "setup") for cell in side.cells):
                    repository.stamp(side, *address)
            page = merge_pages(*sides)
        yield path, page


def _validate_no_file_overwritten(root: Path, commit: str) -> None:
    """git replaces an ignored file, such as a private solution, without warning."""
    options = ["-z", "--name-only", "--no-renames", "--diff-filter=A"]
    added = _git(root, "diff", *options, "HEAD", commit).split("\0")
    if existing := [name for name in added if (root / name).is_file()]:
        raise ValueError(
            f"The merge would replace your untracked {', '.join(existing)}. Rename it."
        )


def merge(commit: str, root: Path = ROOT) -> list[str]:
    """Leave a merge ready to commit, and return the files that still have a conflict."""
    if _git(root, "status", "--porcelain", "--untracked-files=no"):
        raise ValueError("Commit your own changes first.")
    commit = _git(root, "rev-parse", "--verify", "--end-of-options", f"{commit}^{{commit}}").strip()
    _validate_no_file_overwritten(root, commit)
    files = dict(_merge_files(root, commit))
    try:
        _git(root, "merge", "--no-commit", "--no-ff", commit)
    except ValueError:
        if not _git(root, "ls-files", "--unmerged"):
            raise
    marked = []
    for path, page in files.items():
        if page is None:
            _git(root, "rm", "--force", "--ignore-unmatch", str(path))
            continue
        write(page, path)
        if any(_MARK in cell.source for cell in page.cells):
            marked.append(path.relative_to(root).as_posix())
        else:
            _git(root, "add", str(path))
    return sorted({*marked, *_git(root, "diff", "--name-only", "--diff-filter=U").splitlines()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", help="what to merge, such as upstream/main")
    try:
        conflicts = merge(parser.parse_args().commit)
    except (NotebookError, ValueError) as error:
        sys.exit(f"Nothing was merged. {error}")
    if conflicts:
        print("Both sides changed these. In each, look for <<<<<<<, and keep what you want:")
        print(*(f"  {name}" for name in conflicts), sep="\n")
    print("Next: make renumber refresh, then git commit -a. To give up: git reset --hard")
    sys.exit(bool(conflicts))


if __name__ == "__main__":
    main()
