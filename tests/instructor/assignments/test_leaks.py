"""Marked answers are removed from a hand-out. Unmarked ones stop `assign`, which names the cell."""

import pytest
from solutions import code, prose, solution

from lessontools.instructor.assignments.results import Question
from lessontools.instructor.assignments.solution import read_solution
from lessontools.instructor.assignments.stripping import handout_cells

HAND_IN = 'lt.hand_in("depth", depth)'
QUESTION = f"# solution\ndepth = 8\n# end solution\n{HAND_IN}"


def make_raw_cell(source):
    return {"cell_type": "raw", "source": source, "metadata": {}}


def mark_as_nbgrader_solution(cell):
    return cell | {"metadata": {"nbgrader": {"solution": True, "grade": True}}}


def make_handout_text(directory, cells):
    notebook = read_solution(solution(directory / "homework.ipynb", *cells))
    stripped = handout_cells(notebook, [Question("depth", "number", 1)])
    return "\n".join(cell.source for cell in stripped)


@pytest.mark.parametrize(
    "cells",
    [
        [prose("KEPT\n### BEGIN SOLUTION\nSECRET\n### END SOLUTION"), QUESTION],
        [prose("<!-- BEGIN SOLUTION -->\nSECRET\n<!-- END SOLUTION -->\nKEPT"), QUESTION],
        [prose("KEPT\n# solution\nSECRET\n# end solution"), QUESTION],
        [prose("KEPT\n=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ==="), QUESTION],
        [prose("KEPT"), mark_as_nbgrader_solution(prose("SECRET")), QUESTION],
        [prose("KEPT"), mark_as_nbgrader_solution(code(f"depth = len('SECRET')\n{HAND_IN}"))],
        [QUESTION, "'KEPT'\n### BEGIN HIDDEN TESTS\nassert 'SECRET'\n### END HIDDEN TESTS"],
        [prose("KEPT"), QUESTION, "## Hidden Test ##\n'SECRET'"],
        [f"'KEPT'\ndepth = len('SECRET')  # SOLUTION\n{HAND_IN}"],
        [f"'KEPT'\n# BEGIN SOLUTION NO PROMPT\ndepth = len('SECRET')\n# END SOLUTION\n{HAND_IN}"],
        [
            make_raw_cell("# ASSIGNMENT CONFIG\nseed: SECRET"),
            make_raw_cell("# BEGIN QUESTION\nname: SECRET"),
            prose("# ASSIGNMENT ONE KEPT"),
            make_raw_cell("# BEGIN SOLUTION"),
            prose("SECRET"),
            f"depth = len('SECRET')\n{HAND_IN}",
            make_raw_cell("# END SOLUTION"),
            make_raw_cell("# BEGIN TESTS"),
            "assert depth == 'SECRET'",
            make_raw_cell("# END TESTS"),
            make_raw_cell("# END QUESTION"),
        ],
    ],
)
def test_an_explicitly_marked_answer_is_removed(tmp_path, cells):
    text = make_handout_text(tmp_path, cells)
    assert "KEPT" in text and "depth = ..." in text
    assert "SECRET" not in text and "BEGIN" not in text


@pytest.mark.parametrize(
    "cells",
    [
        [prose("How deep is it?\n\n**Answer:** 8")],
        [prose("How deep?\n\n> *Model answer*: it overfits")],
        [prose("Answer 2. It overfits")],
        [prose("### Solution\n\nEight")],
        [prose("### Solution to question 1"), prose("Eight")],
        [prose("<details><summary>Solution</summary>\nEight\n</details>")],
        [prose("```{admonition} Answer\nEight\n```")],
        [prose("You should find that the answer is 8.")],
        [prose("### BEGIN SOLUTION\nEight")],
        ["### BEGIN HIDDEN TESTS\nassert True"],
        ["# depth = tree.get_depth()"],
        ["# depth = max(\n#     depths\n# )"],
        ["x = 1  # answer: 8"],
        ["# solution\nx = 1\n# end solution\n# tree.get_depth()"],
    ],
)
def test_an_unmarked_answer_is_refused_and_its_cell_is_named(tmp_path, cells):
    with pytest.raises(ValueError, match=r"In cell 2 .*students would see"):
        make_handout_text(tmp_path, [*cells, QUESTION])


@pytest.mark.parametrize(
    "cells",
    [
        [prose("Answer the questions below. Give the answer as a number.\nSolutions are private.")],
        [prose("How deep?\n\n**Answer:**"), prose("Now the next question.")],
        [prose("**Answer:** *Type your answer here*")],
        [prose("**Answer:** ______")],
        [prose("### Answer"), prose("## Question 2")],
        [prose("The answer is a number from 1 to 20.")],
        ["# plt.style.use('ggplot')\n# Load the data\nx = '# depth = 8'"],
        ["# Hint: len(y)\n# tree = ...\n# print(x)\n# solution\nx = 1\n# end solution"],
    ],
)
def test_instructions_and_hints_are_handed_out(tmp_path, cells):
    first_line = (cells[0] if isinstance(cells[0], str) else cells[0]["source"]).splitlines()[0]
    assert first_line in make_handout_text(tmp_path, [*cells, QUESTION])
