import pytest
from nbformat import v4

from tools import notebooks, repository


@pytest.fixture
def draft(tmp_path):
    """`draft(cell, ...)` writes a notebook with a title, numbered as if it had been run."""

    def write(*cells, name="book/draft.ipynb", title="# Draft"):
        notebook = v4.new_notebook(cells=[v4.new_markdown_cell(title), *cells])
        notebook.metadata.update(kernelspec=notebooks.KERNEL, language_info={"name": "python"})
        repository.stamp(notebook, *repository.address())
        for count, cell in enumerate(notebooks.code_cells(notebook), start=1):
            cell.execution_count = count
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        notebooks.write(notebook, path)
        return path

    return write
