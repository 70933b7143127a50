"""Give a hand-out's page what it needs to write the notebook that a student submits."""

import json
import shutil
from html import escape
from pathlib import Path

from sphinx.application import Sphinx

from tools import handouts, lecture, notebooks


def add_to_page(app: Sphinx, page: str, context: dict) -> None:
    if not (handout := handouts.hand_out(Path(app.env.doc2path(page)))):
        return
    files = handouts.data_files(handout)
    for file in files:  # beside the notebook that the page offers, as they were in the book
        target = Path(app.outdir, "_sources", page).parent / file
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(handout.path.parent / file, target)
    notebook = lecture.without_slides(notebooks.read(handout.path))
    # The page carries the notebook, so a download needs no network and matches the cells on show.
    facts = {
        "notebook": notebook,
        "questions": list(handout.questions),
        "files": [file.as_posix() for file in files],
    }
    context["body"] += f'<div id="your-answers" data-facts="{escape(json.dumps(facts))}"></div>'
    app.add_js_file("handout.js", loading_method="defer", priority=501)  # after cells.js
    app.add_css_file("handout.css", priority=902)
