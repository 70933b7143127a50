"""A student's computer: this environment's packages without lessontools, and no index for pip.

So an install that wanted to change any other version would fail.
"""

import os
import subprocess
import sysconfig
import venv
from pathlib import Path

from tools import notebooks

OFFLINE = {
    "PIP_NO_INDEX": "1",
    "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one backwards: 0 turns isolation off
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    "PYTHONPATH": "",
}
RUN_NOTEBOOK = """
import sys, nbclient, nbformat
notebook = nbformat.read(sys.argv[1], 4)
nbformat.write(nbclient.execute(notebook, timeout=240), sys.argv[1])
"""


class Student:
    """An empty folder, and a Python that has everything but lessontools."""

    def __init__(self, home):
        self.folder, self.environment = home / "course", home / "python"
        self.folder.mkdir()
        venv.create(self.environment, symlinks=True)
        [self.packages] = self.environment.glob("lib/*/site-packages")
        for package in Path(sysconfig.get_path("purelib")).iterdir():
            if "lessontools" not in package.name and package.name != "__pycache__":
                (self.packages / package.name).symlink_to(package)
        self.had = self.versions()

    def versions(self):
        return {path.name for path in self.packages.glob("*.dist-info")}

    def run(self, program, *arguments):
        # The kernel is found in Jupyter's data folder first, so the user's own is set aside.
        env = os.environ | OFFLINE | {"JUPYTER_DATA_DIR": str(self.environment / "jupyter")}
        command = [self.environment / "bin" / program, *arguments]
        done = subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stdout + done.stderr)
        return done.stdout

    def gained(self):
        assert self.had <= self.versions()
        return self.versions() - self.had

    def run_all(self, notebook):
        notebooks.write(notebook, self.folder / "lab.ipynb")
        self.run("python", "-c", RUN_NOTEBOOK, "lab.ipynb")
        return notebooks.read(self.folder / "lab.ipynb")


def git(folder, *command):
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    settings = [*author, "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *settings, *command], cwd=folder, check=True, capture_output=True)


def commit(folder):
    for command in (["init", "-b", "main"], ["add", "--all"], ["commit", "-m", "All"]):
        git(folder, *command)
