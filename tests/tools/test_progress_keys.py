"""A corrected exercise keeps the key under which students' answers are saved."""

from nbformat import v4

from tools.site.progress import survey


def get_question(text, **metadata):
    cells = [v4.new_markdown_cell(text, metadata=metadata), v4.new_code_cell("lt.check('a', ...)")]
    (task,) = survey.tasks(v4.new_notebook(cells=cells))
    return task.question


def test_only_a_declared_rewording_keeps_the_key():
    original, reworded = get_question("They meet. Find x."), {"overlap": "meet"}
    assert get_question("They overlap. Find x.", reworded=reworded) == original
    assert get_question("They overlap. Find x.") != original
    assert get_question("They overlap. Find y.", reworded=reworded) != original
