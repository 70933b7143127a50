"""Keep keys, rosters and submissions out of the git repository that contains them."""

import hashlib
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from lessontools.course.git import git

_AUTHORED_SUFFIXES = (".ipynb", ".py", ".yml", ".yaml")


def _get_git_path(directory: Path, name: str) -> Path:
    return (directory / str(git(directory, "rev-parse", "--git-path", name))).resolve()


def _back_up_file(path: Path) -> None:
    """git overwrites an ignored file without warning when a merge adds one with its name."""
    digest = hashlib.sha256(path.read_bytes()).hexdigest()[:8]
    directory = _get_git_path(path.parent, "lessontools-backups")
    directory.mkdir(exist_ok=True)
    shutil.copy2(path, directory / f"{path.stem}-{digest}{path.suffix}")


def _exclude_path(path: Path) -> Iterator[str]:
    directory, name = path.parent, f"./{path.name}"
    if path.is_dir() and git(path, "rev-parse", "--show-prefix") == "":
        # A repository's root cannot be excluded as a whole.
        untracked = git(path, "ls-files", "-zo", "--exclude-standard", "*.ipynb", "*.zip") or ""
        for relative_path in filter(None, untracked.split("\0")):
            yield from _exclude_path(path / relative_path)
        return
    prefix = git(directory, "rev-parse", "--show-prefix")
    if prefix is None or (
        path.is_file() and git(directory, "--literal-pathspecs", "ls-files", name)
    ):
        return  # outside a repository, or committed on purpose
    if path.suffix in _AUTHORED_SUFFIXES and path.is_file():
        _back_up_file(path)
    if git(directory, "check-ignore", "--no-index", name):
        return
    # Unlike .gitignore, this file is never pushed, so not even the names are published.
    exclude_file = _get_git_path(directory, "info/exclude")
    exclude_file.parent.mkdir(exist_ok=True)
    with exclude_file.open("a", encoding="utf-8") as file:
        file.write("\n/" + re.sub(r"[][*?\\ ]", r"\\\g<0>", prefix + path.name) + "\n")
    yield f"git now ignores {path.name}. To commit it to a private repository: git add --force."


def keep_out_of_git(paths: Iterable[Path]) -> list[str]:
    """Make git ignore these files and directories. Return a message for each newly ignored one."""
    return [message for path in paths for message in _exclude_path(path.resolve())]
