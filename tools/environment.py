"""Create or update the virtual environment that a `make` target runs in.

The machine's own Python runs this file, so it imports only the standard library.
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
UV_REQUIREMENT = "uv==0.14.1"
MIN_NODE_VERSION = 26
PYTHON_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
STAMP_DIRECTORY_NAME = "installed-groups"
PIN_PATTERNS = [
    ".ci/stack-colab.txt",
    "pyproject.toml",
    "requirements.txt",
    "requirements/*.txt",
    "package-lock.json",
    "tools/site/package-lock.json",
    "tools/site/browser-wheels.txt",
]
GROUP_REQUIREMENTS = {"book": "requirements/book.txt", "all": "requirements.txt"}


def validate_node() -> None:
    version = ""
    if shutil.which("node") and shutil.which("npm"):
        version = subprocess.run(["node", "-v"], capture_output=True, text=True).stdout.strip()
    if int(version.lstrip("v").partition(".")[0] or 0) < MIN_NODE_VERSION:
        sys.exit(
            f"Install Node.js {MIN_NODE_VERSION} or later, with npm, from https://nodejs.org "
            f"(found on PATH: {version or 'none'})."
        )


def is_reusable(directory: Path) -> bool:
    """Return whether the environment has pip and the running Python's version."""
    python = directory / "bin" / "python"
    # Release 0.2 wrote .ready, and installed packages that conflict with the current pins.
    if (
        not (python.exists() and (directory / "bin/pip").exists())
        or (directory / ".ready").exists()
    ):
        return False
    reported = subprocess.run([python, "-V"], capture_output=True, text=True).stdout
    return reported.startswith(f"Python {PYTHON_VERSION}.")


def create_environment(directory: Path) -> None:
    """Create an empty environment. Only a virtual environment in the checkout is replaced."""
    if (directory / "pyvenv.cfg").exists() and directory.resolve().is_relative_to(ROOT):
        print(f"Rebuilding {directory}, which an earlier release or another Python created.")
    elif any(directory.glob("*")):
        sys.exit(
            f"VENV={directory} is not a current Python {PYTHON_VERSION} environment. "
            "Pass a new or empty directory."
        )
    venv.create(directory, clear=True, symlinks=True, with_pip=True)


def run_uv_install(directory: Path, *arguments: str) -> None:
    python, uv = str(directory / "bin/python"), directory / "bin/uv"
    if not uv.exists():
        pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, UV_REQUIREMENT], check=True)
    options = ["--quiet", "--system-certs", "--python", python]
    subprocess.run([uv, "pip", "install", *options, *arguments], check=True)


def install_numpy_stubs(directory: Path) -> None:
    """mypy reads the stubs of Colab's NumPy. With those of NumPy 2.6 it takes ten times as long."""
    pins = (ROOT / ".ci/stack-colab.txt").read_text("utf-8").split()
    (pin,) = (pin for pin in pins if pin.startswith("numpy=="))
    run_uv_install(directory, "--target", ".venv-stubs", "--python-version", "3.13", pin)


def compute_pin_digest() -> str:
    files = sorted(file for pattern in PIN_PATTERNS for file in ROOT.glob(pattern))
    # The editable install and the scripts in bin/ store the checkout's path.
    return hashlib.sha256(b"".join([bytes(ROOT), *map(Path.read_bytes, files)])).hexdigest()


def install_group(directory: Path, group: str) -> None:
    """Install the Python and npm packages of `group`, unless its stamp matches the pins."""
    stamps, digest = directory / STAMP_DIRECTORY_NAME, compute_pin_digest()
    if (stamps / group).exists() and (stamps / group).read_text() == digest:
        return
    print(f"Installing {GROUP_REQUIREMENTS[group]} into {directory}.")
    python = directory / "bin" / "python"
    with ThreadPoolExecutor() as pool:
        jobs = [pool.submit(subprocess.check_call, [python, "tools/site/packages.py"])]
        if group == "all":
            jobs.append(pool.submit(subprocess.check_call, ["npm", "ci", "--loglevel=error"]))
        excludes = ["--excludes", "requirements/excludes.txt"]
        run_uv_install(directory, *excludes, "-r", GROUP_REQUIREMENTS[group])
        for job in jobs:
            job.result()
    if group == "all":
        install_numpy_stubs(directory)
        build_font_cache(directory)
    stamps.mkdir(exist_ok=True)
    for name in {"book", group}:
        (stamps / name).write_text(digest)


def build_font_cache(directory: Path) -> None:
    """matplotlib announces this on stderr, which would otherwise be a notebook's output."""
    subprocess.run([directory / "bin" / "python", "-c", "import matplotlib.pyplot"], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("group", help="book, all, or the requirements file of another stack")
    arguments = parser.parse_args()
    directory, group = arguments.directory.absolute(), arguments.group
    os.chdir(ROOT)
    if group in GROUP_REQUIREMENTS:
        validate_node()
    if not is_reusable(directory):
        create_environment(directory)
    if group in GROUP_REQUIREMENTS:
        install_group(directory, group)
    else:
        run_uv_install(directory, "-r", group)
        build_font_cache(directory)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        command = " ".join(map(str, error.cmd))
        sys.exit(f"Set-up failed in `{command}`. It needs the network once: run make again.")
