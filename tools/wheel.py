"""Build the lessontools wheel that the site serves."""

import shutil
import tempfile
from pathlib import Path

from build import ProjectBuilder
from pyproject_hooks import quiet_subprocess_runner

from tools.notebooks import ROOT


def copy_package(target: Path) -> None:
    """Copy what the wheel is made from, and nothing that an earlier build left behind."""
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "lessontools", target / "lessontools", ignore=ignore)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, target)


def build_wheel(folder: Path) -> Path:
    """Build with the setuptools that is installed, so that no network is needed."""
    with tempfile.TemporaryDirectory() as source:
        copy_package(Path(source))
        return Path(ProjectBuilder(source, runner=quiet_subprocess_runner).build("wheel", folder))
