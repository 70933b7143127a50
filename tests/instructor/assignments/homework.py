"""Grade a student's cells against a solution's cells, in the test's own process."""

import json
from unittest.mock import patch

from lessontools.instructor.assignments import execution
from lessontools.instructor.assignments.autograder import Autograder
from lessontools.instructor.assignments.records import MEDIA_TYPE, Receipt, read_submission
from lessontools.instructor.assignments.solution import read_solution
from lessontools.instructor.assignments.student import session

IMPORTS = 'import numpy as np, pandas as pd\nimport lessontools as lt\nme = lt.student("s1")'


def run_serially(job, arguments):
    return (job(*item) for item in arguments)


def run_cells(sources):
    """Return the notebook that a student saves after running `sources`."""
    cells, namespace, session.student = [], {}, None
    for source in sources:
        outputs = []

        def capture(value, outputs=outputs):
            if isinstance(value, Receipt):
                outputs.append({"output_type": "display_data", "data": value._repr_mimebundle_()})

        with patch("builtins.print", capture):
            exec(source, namespace)
        cells.append({"cell_type": "code", "source": source, "outputs": outputs})
    return {"cells": cells}


def get_receipt_text(*sources):
    output = run_cells([IMPORTS, *sources])["cells"][-1]["outputs"][-1]
    return " ".join(output["data"]["text/plain"].split())


def get_record(notebook, cell_index):
    return notebook["cells"][cell_index]["outputs"][-1]["data"][MEDIA_TYPE]


def to_submission(notebook):
    return read_submission(json.dumps(notebook, sort_keys=True, allow_nan=False).encode())


class Homework:
    def __init__(self, directory, *sources, setup=""):
        self.setup = [IMPORTS, setup]
        cells = [{"cell_type": "code", "source": source} for source in (*self.setup, *sources)]
        self.path = directory / "homework.ipynb"
        self.path.write_text(json.dumps({"cells": cells}))
        self.autograder = Autograder(read_solution(self.path), directory / "cache.json")

    def grade_notebook(self, notebook):
        with patch.object(execution, "run_in_workers", run_serially):
            grades = self.autograder.grade_submissions({"s1": to_submission(notebook)})["s1"]
        assert not isinstance(grades, str), grades
        return grades

    def grade(self, *sources):
        return self.grade_notebook(run_cells([*self.setup, *sources]))

    def grade_answer(self, answer, arguments="", name="q"):
        """Hand in the expression `answer` with the form that the hand-out would give."""
        with patch.object(execution, "run_in_workers", run_serially):
            forms = {question.name: question.form for question in self.autograder.get_questions()}
        return self.grade(f"lt.hand_in({name!r}, {answer}, form={forms[name]!r}, {arguments})")[
            name
        ]
