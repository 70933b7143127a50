"""Close the gaps that nbval leaves, and keep notebooks readable outside the book."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it.token import Token
from nbformat import NotebookNode

from tools import handouts, lecture, notebooks, repository
from tools.markup import MARKDOWN, headings, shown, slug
from tools.notebooks import NotebookError, code_cells, describe, tagged
from tools.student_copy import is_solution, solution_path, student_copy, student_path

_ESCAPE_TAG = re.compile(r"nbval|pytest-validate|raises-exception|skip-execution|remove[-_]")
_ESCAPE_COMMENT = re.compile(r"#\s*(NBVAL_|PYTEST_VALIDATE_)")
_SPHINX = re.compile(r"^\s*(```+\{|:::|\([\w-]+\)=\s*$)|\{[a-z:]+\}`|\[\^\w+\]|\\\$", re.M)
_ELIDED = {
    "text/html": re.compile(r'class="dataframe".*\.\.\.</t[dh]>', re.S),
    "text/plain": re.compile(
        r"\[\d+ rows x \d+ columns\]|\bLength: \d+, dtype|, \.\.\.,|^\s*\.\.\.?[\s.]*$", re.M
    ),
}
_STRAY = re.compile(r"\A\[?<(Axes|matplotlib\.)|\AText\(|\Aarray\(\[+<Axes")


def unrepeatable(cell: NotebookNode) -> Iterator[str]:
    """Outputs that another machine, or another run, would not give."""
    folders = [f"{folder}/" for folder in (notebooks.ROOT, Path(sys.prefix), Path.home())]
    for output in cell.outputs:
        kind, content = shown(output)
        if output.output_type == "error":
            yield f"It raised {output.ename}. Mend it, or catch the error and print it."
        elif output.get("name") == "stderr":
            yield f"It wrote to stderr. Mend the cause:\n{content}"
        elif kind.startswith("text/"):
            if any(re.search(rf"(?<![\w+/]){re.escape(f)}\w", content) for f in folders):
                yield "It shows a path on this machine. Print the file's name alone."
            if re.search(r" at 0x[0-9a-f]{6}", content):
                yield "It shows a memory address. End its last line with a semicolon."


def _code_problems(cell: NotebookNode) -> Iterator[str]:
    yield from unrepeatable(cell)
    tags = " ".join(cell.metadata.get("tags", []))
    if _ESCAPE_TAG.search(tags) or _ESCAPE_COMMENT.search(cell.source):
        yield "It is marked to be skipped, ignored or removed. Delete the mark."
    for kind, content in map(shown, cell.outputs):
        if kind in _ELIDED and _ELIDED[kind].search(content):
            yield "Its output is cut short with '...', so part goes unchecked. Show less, or all."
        if kind.startswith("image/") and not cell.metadata.get("alt", "").strip():
            yield 'It draws a figure. Describe it in the cell\'s metadata: {"alt": "..."}.'
        if kind == "text/plain" and _STRAY.search(content):
            yield "It shows a matplotlib object. End its last line with a semicolon."
        if kind == "text/html" and "sk-top-container" in content:
            yield "It shows an estimator, which differs by version. End it with a semicolon."


def _link_problems(target: str, path: Path) -> Iterator[str]:
    link = urlsplit(target)
    if link.scheme:
        return
    file = (path.parent / unquote(link.path)).resolve() if link.path else path
    if not file.exists():
        yield f"It links to {target}, which does not exist. Mend or remove the link."
    elif is_solution(file) and not is_solution(path):
        yield f"It links to {target}, which is never published. Link to the student copy."
    elif link.fragment and file.suffix == ".ipynb":
        anchors = [slug(words) for _, words in headings(notebooks.read(file))]
        if slug(unquote(link.fragment)) not in anchors:
            yield f"It links to {target}, but the headings there are: {', '.join(anchors)}."


def _markdown_problems(cell: NotebookNode, path: Path) -> Iterator[str]:
    prose, comments = lecture.split(cell.source)
    if found := _SPHINX.search(prose):
        yield f"{found[0].strip()} does not show in both Jupyter and the book. Use plain Markdown."
    blocks = MARKDOWN.parse("\n\n".join([prose, *(each.replace("<!--", "") for each in comments)]))
    tokens: list[Token] = blocks + [child for block in blocks for child in block.children or []]
    for token in tokens:
        if token.type == "link_open":
            yield from _link_problems(str(token.attrs["href"]), path)
        elif token.type == "image" and not token.content:
            yield "An image has no alt text. Write it between the square brackets."
        elif token.type == "html_block" and re.search(r"\$.+\$|`.+`|\*\*|\]\(", token.content):
            yield "Markdown that touches an HTML tag is not typeset. Leave a blank line between."


def _text(notebook: NotebookNode) -> list[tuple[str, dict]]:
    return [(cell.source, cell.metadata) for cell in notebook.cells]


def _lab_problems(notebook: NotebookNode, path: Path) -> Iterator[str]:
    if is_solution(path):
        if not student_path(path).exists():
            yield "It has no student copy. Run `make refresh`."
    elif solution_path(path).exists():
        try:
            if _text(student_copy(notebooks.read(solution_path(path)))) != _text(notebook):
                yield "This student copy is stale. Edit only its solution, then run `make refresh`."
        except NotebookError as error:
            yield f"In its solution, {error}"
    elif path.parent.name == "labs":
        yield "This lab has no solution. Move it into labs/solutions/ and run `make refresh`."


def _hand_out_problems(notebook: NotebookNode, path: Path) -> Iterator[str]:
    if any(cell.outputs for cell in code_cells(notebook)):
        yield "A hand-out is published unrun. Write it again: lessontools assign --overwrite."
    for index, cell in enumerate(notebook.cells):
        for problem in _markdown_problems(cell, path) if cell.cell_type == "markdown" else ():
            yield f"{describe(index, cell)}: {problem}"


def problems(notebook: NotebookNode, path: Path) -> Iterator[str]:
    levels = [tag for tag, _ in headings(notebook)]
    if levels[:1] != ["h1"] or levels.count("h1") > 1:
        yield "It needs one `# Title`, in its first cell. Other headings start with `##`."
    if handouts.is_assignment(path):  # a solution is never published
        yield from _hand_out_problems(notebook, path) if handouts.hand_out(path) else ()
        return
    code = code_cells(notebook)
    setup = repository.setup_source(*repository.address())
    if not (code and tagged(code[0], "setup") and code[0].source == setup):
        yield "Its first code cell is not the current set-up cell. Run `make refresh`."
    if [cell.execution_count for cell in code] != list(range(1, len(code) + 1)):
        yield "Its cells were not all run, once each and in order. Run `make refresh`."
    yield from _lab_problems(notebook, path)
    for index, cell in enumerate(notebook.cells):
        found = _code_problems(cell) if cell.cell_type == "code" else _markdown_problems(cell, path)
        for problem in dict.fromkeys(found):
            yield f"{describe(index, cell)}: {problem}"
