"""Where this machine keeps Chromium."""

import shutil


def find_chromium() -> str | None:
    return shutil.which("chromium") or shutil.which("chromium-browser")
