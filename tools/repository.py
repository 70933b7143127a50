"""Set the repository's address, and stamp it into every notebook's set-up cell.

The address lives in `_config.yml`. The Colab buttons read it from there when the site is built.
"""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from lessontools.course import setup_cell
from lessontools.course.setup_cell import require_plain, setup_source
from lessontools.data.saving import write_whole
from tools import notebooks
from tools.notebooks import ROOT

WHEEL = setup_cell.wheel_name()


def address(root: Path = ROOT) -> tuple[str, str]:
    return setup_cell.address(root)


def colab_link(url: str, branch: str, notebook: str) -> str | None:
    """Colab opens notebooks from GitHub only.

    >>> colab_link("https://github.com/a/b", "main", "labs/x.ipynb")
    'https://colab.research.google.com/github/a/b/blob/main/labs/x.ipynb'
    """
    name = url.removeprefix("https://github.com/")
    if name == url:
        return None
    return f"https://colab.research.google.com/github/{name}/blob/{branch}/{notebook}"


def stamp(notebook: NotebookNode, url: str, branch: str, exact: bool = False) -> None:
    """Bring the set-up cell up to date. A notebook without one gets it after its title cell."""
    cell = next((cell for cell in notebook.cells if notebooks.tagged(cell, "setup")), None)
    if cell is None:
        cell = new_code_cell(id="setup", metadata={"tags": ["setup"]})
        titled = bool(notebook.cells) and notebook.cells[0].cell_type == "markdown"
        notebook.cells.insert(int(titled), cell)
    cell.source = setup_source(url, branch, exact)


def unstamped(root: Path, pages: dict[Path, NotebookNode]) -> Iterator[str]:
    """The Colab button opens a notebook as the repository has it, whatever the site serves."""
    url, branch = address(root)
    # A hand-out names a commit in place of the branch.
    at_a_commit = re.compile(rf"git\+{re.escape(url)}@[0-9a-f]{{40}}")
    for path, notebook in pages.items() if url else []:
        code = "\n".join(cell.source for cell in notebooks.code_cells(notebook))
        if code and not (setup_source(url, branch) in code or at_a_commit.search(code)):
            name = path.relative_to(root)
            yield f"In Colab, {name} would not get your package. Run: make repository URL={url}"


def set_address(url: str, branch: str | None = None, root: Path = ROOT) -> None:
    url, branch = url.rstrip("/"), branch or address(root)[1]
    if url.startswith("https://github.com/"):
        url = url.removesuffix(".git")
    require_plain(url, branch)
    books = {path: notebooks.read(path) for path in notebooks.every_notebook(root)}
    config = root / "_config.yml"
    text = config.read_text("utf-8")
    # Edited as text, because a YAML round trip would drop the file's comments.
    for key, value in (("url", url), ("branch", branch)):
        line = rf"(?m)(^repository:.*\n(?:[ #].*\n)*? +{key}:).*"
        text = re.sub(line, rf'\1 "{value}"', text, count=1)
    write_whole(config, text, overwrite=True)
    for path, notebook in books.items():
        stamp(notebook, *address(root))
        notebooks.write(notebook, path)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help='https://github.com/OWNER/REPOSITORY, or "" to unset it')
    parser.add_argument("--branch", help="default: the one in _config.yml")
    options = parser.parse_args(argv)
    try:
        set_address(options.url, options.branch)
    except (ValueError, notebooks.NotebookError) as error:
        parser.error(str(error))
    print("Stamped _config.yml and every notebook. Commit them, then run `make book`.")


if __name__ == "__main__":
    main()
