"""`lt.lesson`: a worked lesson about your own table, as a notebook or as one web page."""

import os
from dataclasses import dataclass
from inspect import signature
from pathlib import Path
from typing import Any

from lessontools.course.lessons import forest_and_test, one_tree, table_and_baseline
from lessontools.course.lessons.draft import Draft, sandbox
from lessontools.course.lessons.formats import as_notebook, as_page
from lessontools.course.setup_cell import setup_source_in
from lessontools.data.loading import existing_file, is_table_name, load
from lessontools.data.report import Report
from lessontools.data.saving import refuse_to_replace, write_whole
from lessontools.studies.progress import progress

STEPS = (
    table_and_baseline.the_table,
    table_and_baseline.piles,
    table_and_baseline.baseline,
    one_tree.root_split,
    one_tree.small_tree,
    one_tree.size,
    forest_and_test.forest,
    forest_and_test.importances,
    forest_and_test.final_test,
    forest_and_test.summary,
)
_OVERRIDES = sorted(signature(load).parameters.keys() - {"source", "target", "quiet"})


@dataclass(frozen=True, repr=False)
class Lesson:
    """Where a lesson was written, how its table was read, and what it concludes."""

    path: Path
    report: Report
    verdict: str

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"{self.report}\n\n{self.verdict}\nWrote {self.path}, which holds rows of the table."


def lesson(
    source: str | os.PathLike[str],
    target: str | None = None,
    out: str | os.PathLike[str] = "lesson.ipynb",
    overwrite: bool = False,
    *,
    max_rows: int | None = None,
    **overrides: Any,
) -> Lesson:
    """Write a worked lesson about a table: an executed notebook, or one self-contained page.

    `source` is a file, a bundled table or an OpenML number. It, `target` and `overrides` such as
    `kinds=` or `decimal=` are as in `load`. `out` ends in .ipynb or .html, and an existing file is
    replaced only if `overwrite` is true. The lesson goes from a baseline and the first split by
    hand to a cross-validated tree, a forest, importances and one test, and its sentences follow
    the results. Of a large table it studies a random `max_rows` rows, and says so. The default is
    10,000, or fewer for a table of over 100 features.

    >>> import lessontools as lt
    >>> import os, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     print(lt.lesson("iris", out=os.path.join(folder, "iris.html")).verdict)
    The tree beats the baseline, on the folds and on the test rows.
    """
    if not isinstance(source, str | os.PathLike):
        raise ValueError(
            f"A lesson loads its table by name, so it cannot take a {type(source).__name__}. "
            "Save the table first, as with frame.to_csv('table.csv', index=False)."
        )
    if strange := sorted(overrides.keys() - set(_OVERRIDES)):
        raise TypeError(f"lesson has no {strange[0]!r}. Its overrides: {', '.join(_OVERRIDES)}.")
    if max_rows is not None and not (isinstance(max_rows, int) and max_rows >= 100):
        raise ValueError(f"{max_rows!r} rows is no sample. Ask for 100 or more: max_rows=5000.")
    out = Path(out).expanduser()
    file = None if is_table_name(source) else existing_file(source)
    _check_destination(out, file, overwrite)

    is_page, home = out.suffix.lower() == ".html", out.parent.resolve()
    folder, name = Path.cwd(), str(source)
    if file is not None:
        folder, name = _reference(file, None if is_page else home)
    given = {"target": target} | overrides
    draft = Draft(name, {key: value for key, value in given.items() if value is not None}, max_rows)
    if not is_page:
        draft.run(setup_source_in(home), tags=["setup"])
    with sandbox(folder):
        for step in progress(STEPS, "Writing the lesson"):
            step(draft)
    write_whole(out, as_page(draft) if is_page else as_notebook(draft), overwrite)
    return Lesson(out, draft["report"], draft.verdict)


def _check_destination(out: Path, file: Path | None, overwrite: bool) -> None:
    if out.suffix.lower() not in (".ipynb", ".html"):
        raise ValueError(f"End the lesson's name with .ipynb or .html, not {out.name!r}.")
    if not out.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {out.parent} to write in. Make it first.")
    if out.is_dir():
        raise IsADirectoryError(f"{out} is a folder. Choose another name for the lesson.")
    if file is not None and out.exists() and out.samefile(file):
        raise ValueError(f"{out} is the table itself. Choose another name for the lesson.")
    refuse_to_replace(out, overwrite)


def _reference(file: Path, home: Path | None) -> tuple[Path, str]:
    """The folder to run in, and the file's path from there. A page shows the bare name."""
    file = file.parent.resolve() / file.name
    folder = home or file.parent
    name = Path(os.path.relpath(file, folder)).as_posix()
    return folder, f"./{name}" if is_table_name(name) else name
