"""Find, read and write the book's notebooks."""

import argparse
import os
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from lessontools.data.saving import write_whole

ROOT = Path(__file__).resolve().parent.parent
OUR_PAGES = ROOT / ".ci/our-pages.txt"
HOUSE_RULES_FOR_ALL = os.environ.get("HOUSE_RULES") == "all"
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


class NotebookError(Exception):
    """A fault in a notebook. The message says where it is and how to mend it."""


def every_notebook(root: Path = ROOT) -> list[Path]:
    found = [*root.glob("book/**/*.ipynb"), *root.glob("labs/**/*.ipynb")]
    return sorted(path for path in found if ".ipynb_checkpoints" not in path.parts)


def under_house_rules() -> list[Path]:
    """Our own notebooks. An instructor's are left out, unless HOUSE_RULES=all, as in .ci/run."""
    ours = {ROOT / name for name in OUR_PAGES.read_text("utf-8").splitlines()}
    return [p for p in every_notebook() if p in ours or HOUSE_RULES_FOR_ALL]


def named_on_command_line(description: str | None, argv: list[str] | None) -> list[Path]:
    """The notebooks that a command was given, or all of them."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("notebooks", nargs="*", type=Path, help="default: all in book/ and labs/")
    paths = parser.parse_args(argv).notebooks
    for path in paths:
        if path.suffix != ".ipynb" or not path.is_file():
            parser.error(f"{path} is not a notebook. Give the path of an .ipynb file.")
    return [path.resolve() for path in paths] or every_notebook()


def short(path: Path) -> str:
    return str(path.relative_to(ROOT) if path.is_relative_to(ROOT) else path)


def read(path: Path) -> NotebookNode:
    return parse(path.read_bytes())


def parse(text: str | bytes) -> NotebookNode:
    try:
        notebook = nbformat.reads(text, as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise NotebookError(f"This is not a valid notebook: {error}") from error
    if notebook.nbformat_minor < 5:  # Colab and older editors save no cell ids
        notebook.nbformat_minor = 5
        for index, cell in enumerate(notebook.cells):
            cell.id = f"cell-{index}"
    notebook.metadata.setdefault("kernelspec", KERNEL)
    notebook.metadata.setdefault("language_info", {"name": "python"})
    return notebook


def write(notebook: NotebookNode, path: Path) -> bool:
    """Replace the file in one step, and only if it would differ. Says whether it did."""
    text = nbformat.writes(notebook) + "\n"
    if path.exists() and path.read_bytes() == text.encode():
        return False
    write_whole(path, text, overwrite=True)
    return True


def tagged(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def describe(index: int, cell: NotebookNode) -> str:
    """Name a cell by its place, counting from 1, and its first words."""
    return f'cell {index + 1} ("{" ".join(cell.source.split())[:36]}")'
