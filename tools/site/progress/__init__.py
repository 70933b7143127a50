"""Answer boxes, and what the site needs to keep and show a student's progress."""

import json
import os
from concurrent.futures import ProcessPoolExecutor
from html import escape
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import ExtensionError

from lessontools.course.marking.verdict import BLANK
from lessontools.widgets.shell import source
from tools import handouts, lecture, notebooks
from tools.site.progress import boxes, survey

SCRIPTS = [Path(__file__).with_name(f"{name}.js") for name in ("menu", "file", "welcome")]
FORGIVING = Path(__file__).with_name("forgiving.js")
PANEL = '<div id="your-progress"></div>'


class Course:
    """What there is to do on each page. Its methods are Sphinx's hooks, in their order."""

    def survey(self, app: Sphinx, env: BuildEnvironment, outdated: list[str]) -> None:
        paths = {page: Path(env.doc2path(page)) for page in env.found_docs}
        pages = {page: notebooks.read(p) for page, p in paths.items() if p.suffix == ".ipynb"}
        pages = {page: lecture.without_slides(notebook) for page, notebook in pages.items()}
        self.tasks = {page: survey.tasks(notebook) for page, notebook in pages.items()}
        self.keys = survey.page_keys(self.tasks)
        # Next week's hand-out may have the same name, and must not move this one's work.
        self.keys |= {page: page for page in pages if handouts.hand_out(paths[page])}
        self.quizzes = {page: survey.quizzes(notebook) for page, notebook in pages.items()}
        # Keys take seconds to compute, so other processes do it while Sphinx reads the pages.
        # One page's checks share fitted models. The labs' are the slowest, and sort last.
        page_checks = [[task.name for task in self.tasks[page]] for page in sorted(self.tasks)]
        self.pool = ProcessPoolExecutor(min(os.process_cpu_count() or 1, 4), get_context("spawn"))
        self.jobs = [
            self.pool.submit(boxes.markings, names) for names in page_checks[::-1] if names
        ]

    def mark_cells(self, app: Sphinx, page: str, text: list[str]) -> None:
        """Note each cell's place now, before other hooks drop and add cells."""
        if self.tasks.get(page) or self.quizzes.get(page):
            notebook = json.loads(text[0])
            for at, cell in enumerate(notebook["cells"]):
                cell["metadata"]["lt_place"] = at
            text[0] = json.dumps(notebook)

    def gather(self, app: Sphinx, env: BuildEnvironment) -> list[str]:
        with self.pool:
            try:
                self.markings = dict(item for job in self.jobs for item in job.result().items())
            except ValueError as error:
                raise ExtensionError(str(error)) from error
        for tasks in self.tasks.values():
            tasks[:] = [task for task in tasks if task.name in self.markings]
        if app.builder.format == "html":
            self._write_script(app)
        return list(env.found_docs)  # a key may have changed though no notebook has

    def _versions(self, page: str) -> dict[str, str]:
        return {t.name: self.markings[t.name].version(t) for t in self.tasks.get(page, [])}

    def _write_script(self, app: Sphinx) -> None:
        pages = [
            {
                "address": app.builder.get_target_uri(page),
                "key": self.keys[page],
                "title": app.env.titles[page].astext(),
                "checks": [[t.name, self._versions(page)[t.name], t.title] for t in tasks],
                "quiz": [each for ids in self.quizzes[page].values() for each in ids],
            }
            for page in app.env.collect_relations()
            if (tasks := self.tasks.get(page)) is not None
        ]
        welcome = app.builder.get_target_uri(app.config.root_doc)
        course = {"title": app.config.html_title, "welcome": welcome, "pages": pages}
        code = "\n".join(map(source, SCRIPTS))
        path = Path(app.outdir, "_static/progress.js")
        path.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(course, separators=(",", ":"))
        path.write_text(f'((COURSE) => {{\n"use strict";\n{code}\n}})({text});\n', "utf-8")

    def add_boxes(self, app: Sphinx, doctree: nodes.document, page: str) -> None:
        def html(text: str) -> nodes.raw:
            return nodes.raw("", text, format="html")

        for cell in list(doctree.findall(nodes.container)):
            if (place := cell.get("cell_metadata", {}).get("lt_place")) is None:
                continue
            if place == min(self.quizzes[page], default=None):
                cell.parent.insert(cell.parent.index(cell), html('<div id="the-quiz"></div>'))
            for task in reversed([each for each in self.tasks[page] if each.cell == place]):
                marked, box = self.markings[task.name], ""
                if marked.sheet is not None:
                    box = boxes.box(task, marked)._repr_html_()
                    _drop_blank_verdict(cell)
                spot = f'<div class="check" id="check-{escape(task.name)}">{box}</div>'
                cell.parent.insert(cell.parent.index(cell) + 1, html(spot))

    def add_to_page(self, app: Sphinx, page: str, template: str, context: dict, _: Any) -> None:
        facts = {"data-page": self.keys.get(page, page)}
        facts["data-checks"] = json.dumps(self._versions(page))
        app.add_js_file("store.js", 100, None, **facts)
        context["metatags"] = f"{context.get('metatags', '')}<script>{source(FORGIVING)}</script>"
        if page == app.config.root_doc and "body" in context:
            # After the opening words, which end where the first inner section starts.
            body = context["body"]
            at = body.find("<section", body.find("</h1>"))
            context["body"] = body + PANEL if at < 0 else body[:at] + PANEL + body[at:]


def _drop_blank_verdict(cell: nodes.container) -> None:
    """It says to fill in the dots and run the cell, and the box needs neither."""
    for block in list(cell.findall(nodes.literal_block)):
        if "output" in block["classes"] and repr(BLANK) in block.astext():
            block.rawsource = block.astext().replace(f"{BLANK!r}\n", "").replace(repr(BLANK), "")
            block[:] = [nodes.Text(block.rawsource)]
            if not block.rawsource.strip():
                block.parent.remove(block)


def setup(app: Sphinx) -> None:
    course = Course()
    app.add_js_file("progress.js", loading_method="defer")
    app.add_css_file("progress.css", priority=900)
    app.connect("env-before-read-docs", course.survey)
    app.connect("source-read", course.mark_cells, priority=100)
    app.connect("env-updated", course.gather)
    app.connect("doctree-resolved", course.add_boxes)
    app.connect("html-page-context", course.add_to_page)
