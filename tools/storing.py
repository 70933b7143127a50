"""What a notebook stores of an output: an interactive's data, text and still, but no script."""

import json
import re
from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any

from nbformat import NotebookNode

from lessontools.widgets.quiz import NO_SCRIPT
from lessontools.widgets.shell import OPENING
from tools.notebooks import code_cells
from tools.palette import in_palette

# What stands in the place of the style sheet and the script, for a reader of the raw notebook.
_STILL_STYLE = ".lt:not([data-script]) :is(th,td){padding:3px 10px;text-align:right}"
_NOTE = '<p class="lt-stored"><i>Run the notebook to make this interactive.</i></p>'

# An interactive, as a cell gives it or as it is stored. It has no `parts` if the build could not
# find its scripts again: they lie outside the package, or an earlier lessontools wrote it.
INTERACTIVE = re.compile(
    rf'{OPENING}"(?P<name>[^"]*)"(?: data-parts="(?P<parts>[^"]*)")?(?: data-script="\w+")?>'
    r"<style>.*?</style>"
    r'(?P<content><div class="lt-still">.*?</div><script type="application/json">[^<]*</script>)'
    r'(?:<script>.*?</script>|<p class="lt-stored">.*?</p>)?</div>',
    re.S,
)


def rewrite(outputs: Iterable[NotebookNode], change: Callable[[re.Match[str]], str]) -> None:
    """Replace each interactive in these outputs."""
    for output in outputs:
        if "text/html" in output.get("data", {}):
            output["data"]["text/html"] = INTERACTIVE.sub(change, output["data"]["text/html"])


def outputs_of(notebook: NotebookNode) -> list[NotebookNode]:
    return [output for cell in code_cells(notebook) for output in cell.outputs]


def quiz_cards(cell: NotebookNode) -> list[dict[str, Any]]:
    """The questions of the quizzes that a cell shows, as `quiz_view` describes them."""
    cards = []
    for output in cell.get("outputs", []):
        for each in INTERACTIVE.finditer(output.get("data", {}).get("text/html", "")):
            # One that is stored with its script may be older than what reads it.
            if each["name"] == "quiz" and each["parts"]:
                state = each["content"].rpartition('json">')[2].removesuffix("</script>")
                cards += json.loads(state)["cards"]
    return cards


def _bare(found: re.Match[str], parts: str | None) -> str:
    note = "" if NO_SCRIPT in found["content"] else _NOTE  # a quiz says it in its own words
    return (
        f'{OPENING}"{found["name"]}" data-parts="{parts or ""}">'
        f"<style>{_STILL_STYLE}</style>{found['content']}{note}</div>"
    )


def slim(notebook: NotebookNode) -> None:
    """Take out the scripts that the build puts back, and give each figure a palette."""
    outputs = outputs_of(notebook)
    rewrite(outputs, lambda found: _bare(found, found["parts"]) if found["parts"] else found[0])
    for output in outputs:
        if "image/png" in output.get("data", {}):
            output.data["image/png"] = in_palette(output.data["image/png"])


def comparable(
    fresh: list[NotebookNode], stored: list[NotebookNode]
) -> tuple[list[NotebookNode], list[NotebookNode]]:
    """A cell's new and stored outputs, with everything but their scripts and style sheets.

    The scripts' names stay too, if they were stored, since the build goes by them.
    """
    pages = (output.get("data", {}).get("text/html", "") for output in stored)
    named = any(found["parts"] for page in pages for found in INTERACTIVE.finditer(page))
    fresh, stored = deepcopy(fresh), deepcopy(stored)
    rewrite(fresh + stored, lambda found: _bare(found, found["parts"] if named else None))
    return fresh, stored
