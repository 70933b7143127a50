"""Give stored interactives the package's current scripts, in pages, decks and downloads."""

import json
import re
from html import unescape
from pathlib import Path

from sphinx.application import Sphinx

from lessontools.widgets.shell import OPENING, find_script, output, source, style_sheet
from tools import lecture, notebooks, repository
from tools.storing import INTERACTIVE, outputs_of, rewrite

# Each kind of interactive joins its scripts in a scope of its own, as it does in a notebook.
_STARTER = """window.startInteractives = ((sources, starters) => (kind) => {
  const code = () => kind.split(" ").map((name) => sources[name]).join("\\n");
  starters[kind] ??= Function(`"use strict";\\n${code()}\\nreturn () => start("${kind}", show);`)();
  starters[kind]();
})"""


def with_scripts_once(html: str) -> str:
    """HTML that holds any number of interactives, and one copy of each script that they need."""
    kinds = [found["parts"] for found in INTERACTIVE.finditer(html) if found["parts"]]
    if not kinds:
        return html

    def waiting(found: re.Match[str]) -> str:
        if not found["parts"]:
            return found[0]
        # Between two scripts the browser may answer a tap, so each gets its own, and another
        # first lays out the text above it.
        return (
            f'{OPENING}"{found["name"]}" data-script="{found["parts"]}">{found["content"]}</div>'
            "<script>document.body.offsetHeight</script>"
            f'<script>startInteractives("{found["parts"]}")</script>'
        )

    scripts = {name: find_script(name) for kind in kinds for name in kind.split()}
    sources = {name: source(script) for name, script in scripts.items()}
    arguments = json.dumps([sources, {}]).replace("<", "\\u003c")
    return (
        f"<style>{style_sheet(list(scripts.values()))}</style>"
        f"<script>{_STARTER}(...{arguments});</script>{INTERACTIVE.sub(waiting, html)}"
    )


def add_to_page(app: Sphinx, page: str, template: str, context: dict, doctree: object) -> None:
    if "body" in context:
        context["body"] = with_scripts_once(context["body"])


def _whole(found: re.Match[str]) -> str:
    if not found["parts"]:
        return found[0]
    scripts = [find_script(name) for name in found["parts"].split()]
    return output(unescape(found["name"]), found["content"], scripts)


def add_to_downloads(site: Path, address: tuple[str, str]) -> None:
    """Tie each notebook to this build, and give each output its own copy of the scripts, because
    Colab shows each in a frame of its own."""
    for path in site.glob("_sources/**/*.ipynb"):
        notebook = lecture.without_slides(notebooks.read(path))
        rewrite(outputs_of(notebook), _whole)
        if notebooks.code_cells(notebook):
            repository.stamp(notebook, *address, exact=True)
        notebooks.write(notebook, path)
