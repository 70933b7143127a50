"""Small solution notebooks, and notebooks that hand answers in to them."""

import json

from lessontools.instructor.assignments.records import MEDIA_TYPE

START = 'import lessontools as lt\nme = lt.student("s1")'


def code(source, *tags):
    output = {"output_type": "stream", "name": "stdout", "text": "SECRET"}
    metadata = {"tags": list(tags), "note": "SECRET"}
    return {"cell_type": "code", "source": source, "metadata": metadata, "outputs": [output]}


def prose(source, *tags):
    return {"cell_type": "markdown", "source": source, "metadata": {"tags": list(tags)}}


def solution(path, *cells, start=START):
    cells = [code(cell) if isinstance(cell, str) else cell for cell in (start, *cells)]
    path.write_text(json.dumps({"cells": cells, "metadata": {"widgets": "SECRET"}}))
    return path


def handed_in(id, **answers):
    forms = {name: "written" if name == "why" else "number" for name in answers}
    records = [
        {"version": 1, "id": id, "question": name, "form": forms[name], "answer": answer}
        for name, answer in answers.items()
    ]
    cells = [code("raise SystemExit") | {"outputs": [{"data": {MEDIA_TYPE: r}}]} for r in records]
    return json.dumps({"cells": cells})
