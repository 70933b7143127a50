"""Ask git about a folder, on a machine that may have neither git nor a repository there."""

import shutil
import subprocess
from pathlib import Path


def git(folder: Path, *arguments: str) -> str | None:
    """What the command prints, or None if it fails."""
    if not shutil.which("git"):
        return None
    done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, encoding="utf-8")
    return None if done.returncode else done.stdout.rstrip("\n")
