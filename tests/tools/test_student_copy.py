"""Student copies hold no answers, and cannot fall behind their solutions."""

import textwrap

import pytest
from nbformat.v4 import new_notebook
from notebook_cells import code, words

from lessontools.course.blanking import blank
from tools import prose
from tools.notebooks import NotebookError
from tools.student_copy import student_copy

GAP = "...  # your code here"


def marked(answer, indent=""):
    return textwrap.indent(f"# solution\n{answer}\n# end solution", indent)


@pytest.mark.parametrize(
    "source, expected",
    [
        (marked("gain = (\n    0.5 - 0.25\n)  # the answer"), "gain = ..."),
        (marked("a, b = 1, 2\na = 3\nprint(a)"), "a = ...\nb = ..."),
        (marked("table['answer'] = 4"), GAP),
        ("def f(x):\n" + marked("y = x\nreturn y", "    "), f"def f(x):\n    {GAP}"),
        (
            "def f(x):\n" + marked("y = x + 1", "    ") + "\n    return y",
            "def f(x):\n    y = ...\n    return y",
        ),
        (
            marked('def f(x):\n    """Twice x."""\n    return 2 * x'),
            f'def f(x):\n    """Twice x."""\n    {GAP}',
        ),
        (marked("def f(x):\n    return 2 * x"), f"def f(x):\n    {GAP}"),
        (
            marked("class A(B):\n    def fit(self):\n        return 1"),
            f"class A(B):\n    def fit(self):\n        {GAP}",
        ),
        (f"{marked('a = 1')}\nkept\n{marked('b = 2')}", "a = ...\nkept\nb = ..."),
    ],
)
def test_blanking(source, expected):
    assert blank(source) == expected


@pytest.mark.parametrize(
    "cell",
    [
        code(marked("a = 1")),
        code("a = 1", tags=["your-turn"]),
        code("# solution\na = 1", tags=["your-turn"]),
        code(marked("a = 1") + "\n# Solution\nb = 2\n# End solution", tags=["your-turn"]),
        code("f(\n" + marked("a=1, b=2)"), tags=["your-turn"]),
        words(marked("The answer"), tags=["your-turn"]),
    ],
)
def test_an_answer_that_would_leak_stops_the_copy(cell):
    with pytest.raises(NotebookError, match="cell 1"):
        student_copy(new_notebook(cells=[cell]))


def test_solution_cells_and_outputs_go_and_links_follow_the_move():
    cells = [
        words("[a](../../book/a.ipynb#b), [c](lab2.ipynb)"),
        code(marked("a = 41") + "\na", "41", tags=["your-turn"]),
        words("It is 41", tags=["solution"]),
    ]
    links, turn = student_copy(new_notebook(cells=cells)).cells
    assert links.source == "[a](../book/a.ipynb#b), [c](lab2.ipynb)"
    assert (turn.source, turn.outputs) == ("a = ...\na", [])


def test_a_stale_missing_or_orphaned_copy_fails(draft):
    solution = draft(words("New words"), name="labs/solutions/lab.ipynb")
    assert "no student copy" in prose.problems(solution)[0]
    assert prose.problems(draft(words("New words"), name="labs/lab.ipynb")) == []
    assert "stale" in prose.problems(draft(words("Old words"), name="labs/lab.ipynb"))[0]
    assert "no solution" in prose.problems(draft(name="labs/other.ipynb"))[0]
    assert "never published" in prose.problems(draft(words("[a](../labs/solutions/lab.ipynb)")))[0]
