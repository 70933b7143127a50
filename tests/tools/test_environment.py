"""Set-up refuses a missing or old toolchain in one line, and replaces only its own environment."""

import json
import os
import shutil
import subprocess
import sys
import venv

import pytest

from tools import environment
from tools.notebooks import ROOT


def write_program(directory, name, output):
    (directory / name).write_text(f"#!/bin/sh\necho '{output}'\n")
    (directory / name).chmod(0o755)
    return directory / name


@pytest.mark.parametrize("reported", ["Python 3.13.5", "Python 3.1.5", None])
def test_make_names_the_python_to_install(tmp_path, need, reported):
    python = write_program(tmp_path, "python", reported) if reported else tmp_path / "missing"
    command = [need(shutil.which("make"), "make"), "book", f"PYTHON={python}", f"VENV={tmp_path}/v"]
    process = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    (message,) = [line for line in process.stderr.splitlines() if not line.startswith("make")]
    assert process.returncode and message.startswith("Install Python 3.15")
    assert not (tmp_path / "v").exists()


@pytest.mark.parametrize("reported", ["v24.19.0", "v9.0.0", None])
def test_an_old_or_missing_node_is_refused_before_anything_is_installed(tmp_path, reported):
    if reported:
        write_program(tmp_path, "node", reported)
        write_program(tmp_path, "npm", "")
    command = [sys.executable, environment.__file__, tmp_path / "v", "book"]
    env = os.environ | {"PATH": str(tmp_path)}
    process = subprocess.run(command, env=env, capture_output=True, text=True)
    (message,) = process.stderr.splitlines()
    assert process.returncode and message.startswith("Install Node.js 26")
    assert (reported or "none") in message and not (tmp_path / "v").exists()


def test_both_package_files_require_the_node_that_set_up_checks():
    for name in ("package.json", "tools/site/package.json"):
        engines = json.loads((ROOT / name).read_text("utf-8"))["engines"]
        assert engines == {"node": f">={environment.MIN_NODE_VERSION}"}


@pytest.fixture
def existing_environment(tmp_path):
    directory = tmp_path / ".venv"
    venv.create(directory, symlinks=True)
    (directory / "bin/pip").touch()
    (directory / "old-package").touch()
    assert environment.is_reusable(directory)
    return directory


def test_the_last_releases_environment_is_rebuilt(existing_environment, tmp_path, monkeypatch):
    monkeypatch.setattr(environment, "ROOT", tmp_path.resolve())
    (existing_environment / ".ready").touch()
    assert not environment.is_reusable(existing_environment)
    environment.create_environment(existing_environment)
    assert environment.is_reusable(existing_environment)
    assert not (existing_environment / "old-package").exists()


def test_an_outdated_environment_outside_the_checkout_is_kept(existing_environment):
    (existing_environment / "bin/python").unlink()
    write_program(existing_environment / "bin", "python", "Python 3.12.1")
    assert not environment.is_reusable(existing_environment)
    with pytest.raises(SystemExit, match="new or empty directory"):
        environment.create_environment(existing_environment)
    assert (existing_environment / "old-package").exists()
