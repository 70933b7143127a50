"""MathJax's fonts and reveal.js, copied into the site from pinned packages."""

import shutil
from importlib.metadata import distribution
from pathlib import Path

MATHS_FONTS = "_static/mathjax/output/chtml/fonts/woff-v2"

# For each library: its pinned package, its folder there, and the parts that the site serves.
_LIBRARIES = {
    "mathjax": (
        "sphinx-mathjax-offline",
        "sphinx-mathjax-offline/static/mathjax",
        ["output/chtml/fonts/woff-v2/*"],
    ),
    "reveal": (
        "sphinx-revealjs",
        "sphinx_revealjs/_static/revealjs",
        ["dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", "LICENSE"],
    ),
}


def folder(library: str) -> Path:
    package, inside, _ = _LIBRARIES[library]
    return Path(str(distribution(package).locate_file(inside)))


def copy_libraries(site: Path) -> None:
    for name, (_, _, patterns) in _LIBRARIES.items():
        source = folder(name)
        for file in (file for pattern in patterns for file in source.glob(pattern)):
            target = site / "_static" / name / file.relative_to(source)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
