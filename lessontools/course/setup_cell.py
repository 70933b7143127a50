"""The cell that installs lessontools, which opens each notebook, lesson and hand-out.

A copy that is given to students names its exact build. A notebook in the repository cannot, or
every edit to the package would change them all. It takes the build that lies with it: the one on
its branch, or the newest wheel in its folder.
"""

import re
from functools import cache
from pathlib import Path
from textwrap import indent

import yaml

from lessontools.course.branding import book_root
from lessontools.course.git import git
from lessontools.version import PACKAGE, __build__, build_of_files

_CELL = """\
# Installs lessontools, the book's package, or replaces another build. It upgrades nothing else.
import sys
from importlib import import_module, metadata, util
from pathlib import Path


def installed():
    return next((each.version for each in metadata.distributions(name="lessontools")), "nothing")


lt = util.find_spec("lessontools") and import_module("lessontools")
if not lt or Path(lt.__file__).match("*-packages/*/*"):  # leave a developer's checkout alone
{install}
    if getattr(lt, "__build__", None) != installed():  # forget the build that was running
        for module in [each for each in sys.modules if each.split(".")[0] == "lessontools"]:
            del sys.modules[module]
        lt = import_module("lessontools")\
"""
_FROM_GIT = '%pip install --quiet "git+{url}@{ref}"'
_NEWEST_WHEEL = """\
wheels = sorted(Path().glob("lessontools-*+*-any.whl"), key=lambda file: file.stat().st_mtime)
if wheels and installed() not in wheels[-1].name:
    %pip install --quiet "{wheels[-1]}"
if "+" not in installed():
    raise ModuleNotFoundError(
        "This notebook needs lessontools. Press 'Package' under its title in the book, put "
        "that file beside the notebook (in Colab: Files, then Upload), and run this again."
    )\
"""
_EXACT_WHEEL = """\
wheel = "{wheel}"
if installed() not in wheel and Path(wheel).exists():
    %pip install --quiet {{wheel}}
{otherwise}if installed() not in wheel:
    raise ModuleNotFoundError(
        f"This notebook needs {{wheel}}. Press 'Package' under a title in the book, put "
        "that file beside the notebook (in Colab: Files, then Upload), and run this again. "
        "If you have just downloaded it and its name differs, put that name in this cell."
    )\
"""
# Both go into a shell command in the set-up cell, so nothing that a shell reads is allowed.
_URL = re.compile(r"(https://[\w.-]+(:\d+)?|file://)(/[\w.~-]+)+", re.ASCII)
_BRANCH = re.compile(r"\w[\w./-]*", re.ASCII)


@cache
def wheel_name() -> str:
    return f"lessontools-{__build__ or build_of_files()}-py3-none-any.whl"


def require_plain(url: str, branch: str) -> None:
    if url and not _URL.fullmatch(url):
        raise ValueError(f"{url!r} is not an address like https://github.com/OWNER/REPOSITORY.")
    if not _BRANCH.fullmatch(branch):
        raise ValueError(f"{branch!r} is not a branch name like main.")


def address(root: Path) -> tuple[str, str]:
    """The repository's URL, empty until it is set, and its branch."""
    setting = yaml.safe_load((root / "_config.yml").read_text("utf-8"))["repository"]
    return setting["url"] or "", str(setting["branch"])


@cache
def _commit() -> str:
    """A commit that holds this very build, if there is one."""
    paths = ["--", ".", "../pyproject.toml"]
    if __build__ or git(PACKAGE, "status", "--porcelain", "-unormal", *paths):
        return ""
    return git(PACKAGE, "rev-list", "-1", "HEAD", *paths) or ""


def setup_source(url: str, branch: str, exact: bool = False) -> str:
    """The cell's code. If `exact`, it takes no build but the one that is running now."""
    require_plain(url, branch)
    if exact:
        from_git = url and _commit() and _FROM_GIT.format(url=url, ref=_commit())
        otherwise = from_git and f"elif installed() not in wheel:\n    {from_git}\n"
        install = _EXACT_WHEEL.format(wheel=wheel_name(), otherwise=otherwise)
    else:
        install = _FROM_GIT.format(url=url, ref=branch) if url else _NEWEST_WHEEL
    return _CELL.format(install=indent(install, "    "))


def _address_from(folder: Path) -> tuple[str, str]:
    root = book_root(folder.resolve()) or book_root(PACKAGE)
    return address(root) if root else ("", "main")


def setup_source_in(folder: Path, exact: bool = False) -> str:
    """It installs from the repository of the book that the folder, or else the package, is in."""
    return setup_source(*_address_from(folder), exact)


def what_students_need(folder: Path) -> str:
    """What the instructor must do, so that the exact cell works in Colab and Jupyter."""
    if (url := _address_from(folder)[0]) and _commit():
        return f"Its first cell installs commit {_commit()[:7]} of {url}, so push that."
    return (
        f"In Colab or Jupyter, students also need {wheel_name()}. Post it with the notebook: "
        "`make book` writes it into _build/html."
    )
