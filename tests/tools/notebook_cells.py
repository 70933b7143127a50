"""Short ways to write the cells of a test's notebook."""

from nbformat import v4


def words(source, **metadata):
    return v4.new_markdown_cell(source, metadata=metadata)


def code(source, printed=None, shown=None, **metadata):
    outputs = [v4.new_output("stream", text=printed)] if printed else []
    outputs += [v4.new_output("display_data", data=shown)] if shown else []
    return v4.new_code_cell(source, outputs=outputs, metadata=metadata)
