"""Number the chapters in the order of _toc.yml, and mend the references to them.

Files keep their names, so addresses that students have saved still work.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

from lessontools.data.saving import write_whole
from tools import notebooks
from tools.building import listed_files
from tools.chapters import Pages, as_page, chapters, needed_first, prose, read_pages, reliance
from tools.markup import headings, relink, slug
from tools.notebooks import ROOT, NotebookError
from tools.references import TITLE, Chapter, Renumbering, bare_numbers, linked, links
from tools.refresh import refresh
from tools.student_copy import solution_path

QUESTIONS = ["lessontools/course/quizzes/*.yml", "lessontools/course/exercises/*.py"]
QUESTIONS += ["book/**/*.yml", "labs/**/*.yml"]
_DOCSTRING = re.compile(r'\A""".*?"""', re.S)  # says which file this is, and no student sees it
_LIST = re.compile(r"(?:^\| *\[\d+\. .*\n?)+", re.M)
_BY_PLACE = re.compile(r"\b(next|previous|last|(?:first|last) \w+(?= chapters)) chapters?\b", re.I)


def renumbered(pages: Pages, found: list[Chapter]) -> tuple[Pages, dict[Path, list[str]]]:
    """Copies of pages, quizzes and files of checks with the new numbers, and the doubts of each."""
    new, numbers = deepcopy(pages), {path: Renumbering(found) for path in pages}
    for path, page in new.items():
        _renumber_page(page, path, numbers[path])
    _mend_anchors(pages, new)
    return new, {path: numbers[path].doubts for path in pages}


def _renumber_page(page: NotebookNode, path: Path, numbers: Renumbering) -> None:
    own = numbers.at(path)
    for cell in page.cells:
        for key in cell.metadata.keys() & {"alt", "slide"}:
            cell.metadata[key] = numbers.apply(cell.metadata[key], path)
        if cell.cell_type == "markdown":
            if path.stem == "index":
                cell.source = _LIST.sub(lambda rows: _in_order(rows[0], path, numbers), cell.source)
            start = found.end() if (found := _DOCSTRING.match(cell.source)) else 0
            cell.source = cell.source[:start] + numbers.apply(cell.source[start:], path)
            if own and TITLE.search(cell.source):
                cell.source = TITLE.sub(rf"# {own.new}. \g<name>", cell.source, count=1)
                own = None
        elif Renumbering(numbers.chapters).apply(cell.source, path) != cell.source:
            # A student's edit of a cell is kept under that cell's code, so code never changes.
            named = ", ".join(map(str, bare_numbers(cell.source)))
            numbers.doubts.append(f"Its code names chapter {named}, by the old numbers.")


def _in_order(table: str, page: Path, numbers: Renumbering) -> str:
    """The welcome page's rows of chapters, sorted, and without those that were dropped."""
    places = {}
    for row in table.split("\n"):
        targets = links(row.partition(")")[0] + ")", page)
        chapter = next(filter(None, map(numbers.at, targets)), None)
        if chapter.is_listed if chapter else all(target.exists() for target in targets):
            places[row] = chapter.new if chapter else 1000
    return "\n".join(sorted(places, key=places.__getitem__))


def _mend_anchors(old: Pages, new: Pages) -> None:
    """A link to a heading such as "Exercise 13.3" follows the heading."""
    moved = {
        (path, slug(before)): slug(after)
        for path in old
        if old[path] != new[path]
        for (_, before), (_, after) in zip(headings(old[path]), headings(new[path]), strict=True)
        if before != after
    }
    for path, page in new.items():

        def move(target: str, path: Path = path) -> str:
            file, _, anchor = target.partition("#")
            after = moved.get((linked(target, path) or path, slug(unquote(anchor))))
            return f"{file}#{after}" if after else target

        for cell in page.cells:
            if cell.cell_type == "markdown":
                cell.source = relink(cell.source, move)


def _out_of_place(path: Path, text: str, known: list[Chapter], is_welcome: bool) -> Iterator[str]:
    """What the new order may have made untrue, though it holds no number."""
    listed = [chapter for chapter in known if chapter.is_listed]
    before, now = {c.old: c for c in known}, {c.new: c for c in listed}
    own = Renumbering(known).at(path)
    for found in _BY_PLACE.finditer(text):
        if step := own and {"next": 1, "previous": -1, "last": -1}.get(found[1].lower()):
            has_changed = before.get(own.old + step) != now.get(own.new + step)
        else:
            has_changed = any(chapter.old != chapter.new for chapter in listed)
        if has_changed:
            yield f'Check that "{found[0]}" is still true.'
    for chapter in listed:
        if own and chapter.new > own.new and chapter.path in needed_first(text, path):
            yield f"It needs chapter {chapter.new} first, which comes after it."
        if is_welcome and chapter.path not in links(text, path):
            yield f"It does not list chapter {chapter.new}, “{chapter.name}”."


def write(page: NotebookNode, path: Path) -> None:
    if path.suffix == ".ipynb":
        notebooks.write(page, path)
    else:
        write_whole(path, page.cells[0].source, overwrite=True)


def _showing(files: list[Path], pages: Pages) -> Iterator[Path]:
    """The notebooks whose outputs come from these quizzes and checks."""
    names = "|".join(re.escape(file.stem).replace("_", "[-_]") for file in files)
    use = re.compile(rf"""(quiz|check)\(.*["'/]({names})(-\w+|\.yml)?["']""")
    for path, page in pages.items():
        is_used = any(use.search(cell.source) for cell in notebooks.code_cells(page))
        if files and is_used and not solution_path(path).exists():
            yield path


def renumber(root: Path = ROOT) -> tuple[list[str], list[str]]:
    """Returns what was done, and what is left for the instructor to settle."""
    pages, listed = read_pages(root), listed_files(root)
    files = [file for pattern in QUESTIONS for file in sorted(root.glob(pattern))]
    old = pages | {file: as_page(file, file.read_text("utf-8")) for file in files}
    found = chapters(pages, listed)
    moved = sorted((c for c in found if c.old != c.new and c.is_listed), key=lambda c: c.new)
    new, unsure = renumbered(old, found)
    for path in files:
        if "omitted chapter" in prose(new[path]):
            unsure[path].append('It speaks of "an omitted chapter".')
    for path in filter(pages.__contains__, listed):
        unsure[path] += _out_of_place(path, prose(new[path]), found, path == listed[0])
    doubts = [
        f"{path.relative_to(root)}: {doubt}"
        for path in [*listed, *files]
        for doubt in dict.fromkeys(unsure.get(path, []))
    ]
    changed = [path for path in old if new[path] != old[path]]
    for path in changed:
        write(new[path], path)
    for path in _showing([path for path in changed if path in files], pages):
        try:
            refresh(path)
        except NotebookError as error:
            doubts.append(f"{path.relative_to(root)}: Mend this, and refresh it. {error}")
    done = [f"Chapter {c.old} is now {c.new}: {c.name}" for c in moved]
    left = [*doubts, *reliance(root, {path: new[path] for path in pages})]
    return [*done, f"Files changed: {len(changed)}."], left


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    try:
        done, left = renumber()
    except (NotebookError, ValueError) as error:
        sys.exit(f"Nothing was changed. {error}")
    print(*done, *["\nFor you to settle:"] * bool(left), *left, sep="\n")


if __name__ == "__main__":
    main()
