"""Let a reader edit and run each code cell in the page. docs/running.md says how it works."""

import re
from collections import Counter
from hashlib import sha256
from html import escape
from pathlib import Path

import nbformat
from sphinx.application import Sphinx

from tools import notebooks
from tools.site.run import handout, needs, runtime

_TAG = "runs-"  # myst-nb turns a cell's tags into classes, which is how a cell is found again
_CELL = re.compile(rf'<div class="(cell [^"]*?)tag_{_TAG}(\w+)-(\w+) ([^"]*)"')
_LATE = 900  # after the handlers that decide which cells a page shows


def _tag_cells(app: Sphinx, page: str, source: list[str]) -> None:
    if Path(app.env.doc2path(page)).suffix != ".ipynb":
        return
    notebook = nbformat.reads(source[0], as_version=4)
    for cell in notebooks.code_cells(notebook):
        version = sha256(cell.source.encode()).hexdigest()[:10]
        cell.metadata.setdefault("tags", []).append(f"{_TAG}{version}-{cell.id.encode().hex()}")
    source[0] = nbformat.writes(notebook)


def _mark_cells(app: Sphinx, page: str, template: str, context: dict, doctree: object) -> None:
    seen: Counter[str] = Counter()

    def marked(found: re.Match[str]) -> str:
        # An edit is filed under the cell's code, so it stays with the cell when others are added.
        version, cell_id = found[2], escape(bytes.fromhex(found[3]).decode())
        seen[version] += 1
        return (
            f'<div class="{found[1]}{found[4]}" data-lt="cell" data-cell="{cell_id}" '
            f'data-version="{version}" data-edit="{version}-{seen[version]}"'
        )

    body, count = _CELL.subn(marked, context.get("body", ""))
    if count:
        context["body"] = body
        cells = notebooks.code_cells(notebooks.read(Path(app.env.doc2path(page))))
        modules = needs.imported_by(c.source for c in cells if not notebooks.tagged(c, "setup"))
        about: dict = {"data-imports": " ".join(sorted(modules))}
        app.add_js_file("cells.js", loading_method="defer", **about)
        app.add_css_file("cells.css", priority=901)
        handout.add_to_page(app, page, context)


def _write_runtime(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        runtime.write(Path(app.outdir), app.config.pyodide_mirror)


def setup(app: Sphinx) -> None:
    app.add_config_value("pyodide_mirror", "", "html")
    static = str(Path(__file__).parent / "static")
    app.connect("config-inited", lambda _, config: config.html_static_path.append(static))
    app.connect("source-read", _tag_cells, _LATE)
    app.connect("html-page-context", _mark_cells)
    app.connect("build-finished", _write_runtime, _LATE)
