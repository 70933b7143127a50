"""A different paper for each student, with the keys in a folder of their own."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Integral
from os import PathLike
from pathlib import Path

from lessontools.core.messages import counted
from lessontools.course.branding import brand_here
from lessontools.course.exams import canvas, moodle, output_directory, pages, tables
from lessontools.course.exams.dealing import deal
from lessontools.course.exams.paper import Entry, Exam, Plan
from lessontools.course.exams.plan import is_one_line, read_plan, titled
from lessontools.course.exams.stock import topic_named
from lessontools.course.topics import TOPICS, USUAL_TOPICS
from lessontools.instructor.git_exclusion import keep_out_of_git
from lessontools.instructor.lms.roster import read_roster
from lessontools.instructor.private_marker import add_text_marker, add_xml_marker, format_marker

MOST_PAPERS = 1000
SHORTEST_SECRET = 16  # a shorter seed can be found by trying one after another
SEED = "keys/seed.txt"


@dataclass(frozen=True, repr=False)
class Written:
    """Where an exam went. Printing this never shows the seed."""

    papers: Path
    keys: Path
    variants: int
    seed: str
    strangers: tuple[str, ...]
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        lines = [
            f"Wrote {counted(self.variants, 'paper')} to {self.papers}. "
            f"To print them all, open {pages.ALL_PAPERS}.",
            f"The keys and the seed are in {self.keys}. Keep that folder from students. "
            f"To mark, print {pages.ANSWERS}.",
            *self.notes,
        ]
        if len(self.seed) < SHORTEST_SECRET:
            lines.append(
                "This seed is short, and a student who guesses it can make the keys. "
                "For a marked exam, leave the seed out."
            )
        if self.strangers:
            lines.append(f"Not from this exam, and left alone: {', '.join(self.strangers[:5])}")
            lines[-1] += ", ..." * (len(self.strangers) > 5)
        return "\n".join(lines)


def exam(
    out: str | PathLike[str],
    variants: int | None = None,
    seed: int | str | None = None,
    topics: Iterable[str] | str | None = None,
    overwrite: bool = False,
    title: str | None = None,
    *,
    paper: str | PathLike[str] | None = None,
    roster: str | PathLike[str] | None = None,
    id_column: str | None = None,
) -> Written:
    """Write a different paper for each student into `out/papers`, and the keys into `out/keys`.

    `paper` is a YAML file of computed topics, quiz questions and written ones, with their marks.
    Without it there is a question on each of the `topics`, which by default are "impurity",
    "threshold", "following", "id3", "gain-ratio", "regression", "pruning" and "out-of-bag". You can
    also ask for "cost", "boosting", "xgboost" and "shapley". The keys come as a page of answers for
    each paper, pages with full working, a CSV, Moodle XML, and QTI zips for Canvas.

    Each student on the class list `roster` gets a paper with their name. `variants` is how many
    have only a number: 30 unless there is a roster.

    A `seed` always gives the same papers, so whoever knows it can make the keys. Without one, a
    secret seed is drawn and recorded with the keys. `overwrite` moves an earlier exam to
    `out/replaced`. Named papers then keep their seed, so a late enrolment changes nobody else's.

    >>> import lessontools as lt
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as out:
    ...     written = lt.exam(out, variants=2, topics=["impurity", "pruning"])
    ...     sorted(path.name for path in written.papers.glob("*.html"))
    ['all-papers.html', 'paper-001.html', 'paper-002.html']
    """
    root = _path(out, "out must name the folder to write, such as 'midterm'")
    if root.suffix.lower() in (".yml", ".yaml"):
        raise ValueError(f"Name the folder first: lt.exam('midterm', paper={str(out)!r}).")
    is_resumed = output_directory.resume_transaction(root)
    output_directory.validate_directory(root, overwrite or is_resumed)  # before the slow part
    plan = _plan(paper, topics) if title is None else titled(_plan(paper, topics), title)
    students = []
    if roster is not None:
        students = read_roster(_path(roster, "roster must name a class list's file"), id_column)
    elif id_column is not None:
        raise ValueError("An id column belongs to a roster. Give the roster too.")
    notes = []
    if seed is None and (is_resumed or _has_named_papers(root)):
        if not (root / SEED).is_file():
            raise FileNotFoundError(f"{root / SEED} is missing. Pass --seed, or another --out.")
        seed = _read_seed(root)
        notes.append(f"The seed is the one that was in {root}. For a resit, use a new directory.")
    if public := sum(entry.count for entry in plan.entries if entry.is_public):
        notes.append(
            f"Each paper has {counted(public, 'question')} from the book's quizzes. "
            "Those keys are public, so any student may have read them."
        )
    drawn = deal(plan, _seed(seed), _numbered(variants, len(students)), students)
    files = _files(replace(drawn, brand=brand_here()))
    strangers, archive_directory = output_directory.write_files(root, files, overwrite)
    if archive_directory:
        notes.append(
            f"The earlier papers, keys and seed are now in {archive_directory}. "
            "Mark a printed paper with the keys that have its exam code."
        )
    private = [paper, roster, *(entry.own_file for entry in plan.entries)]
    notes += keep_out_of_git(Path(each).expanduser() for each in private if each)
    return Written(
        root / "papers", root / "keys", len(drawn.papers), drawn.seed, strangers, (*notes,)
    )


def _read_seed(root: Path) -> str | None:
    path = root / SEED
    return path.read_text("utf-8-sig").partition("\n")[0].strip() if path.is_file() else None


def _has_named_papers(root: Path) -> bool:
    """Return whether the seed in `root` has given named papers, in this exam or a replaced one."""
    return any(
        any(directory.glob("keys/key-for-*")) and _read_seed(directory) == _read_seed(root)
        for directory in (root, *root.glob(f"{output_directory.ARCHIVE}/*"))
    )


def _files(drawn: Exam) -> dict[str, bytes]:
    files = {f"papers/{name}": text.encode() for name, text in pages.papers(drawn)}
    files |= {f"keys/{name}": text.encode() for name, text in pages.keys(drawn)}
    return files | {
        "keys/keys.csv": tables.keys_csv(drawn).encode(),
        "keys/mark-sheet.csv": tables.mark_sheet(drawn).encode("utf-8-sig"),  # as Excel needs
        "keys/moodle.xml": add_xml_marker(moodle.question_bank(drawn), "question-bank").encode(),
        "keys/canvas-qti.zip": canvas.quiz_for_each_paper(drawn),
        "keys/canvas-one-quiz.zip": canvas.one_quiz(drawn),
        SEED: add_text_marker(drawn.seed, "exam-seed").encode(),
    }


def _path(given: object, need: str) -> Path:
    if not isinstance(given, str | PathLike) or not str(given).strip():
        raise ValueError(f"{need}, not {given!r}.")
    return Path(given).expanduser()


def _numbered(variants: int | None, named: int) -> int:
    if named > MOST_PAPERS:
        raise ValueError(f"The roster has {named:,} students. Split it into {MOST_PAPERS:,}s.")
    if variants is None:
        return 0 if named else 30
    least, most = int(not named), MOST_PAPERS - named
    if not isinstance(variants, Integral) or not least <= variants <= most:
        raise ValueError(
            f"variants must be a whole number from {least} to {most:,}, not {variants!r}."
        )
    return variants


def _seed(seed: int | str | None) -> str:
    if seed is None:
        return secrets.token_hex(16)
    if isinstance(seed, str):  # the whole text of seed.txt is a valid seed
        seed = seed.rstrip().removesuffix(f"# {format_marker('exam-seed')}")
    if not isinstance(seed, Integral | str) or not is_one_line(str(seed)):
        raise ValueError(
            f"seed must be a whole number or a line of text, not {seed!r}. "
            "Leave it out to get a secret one."
        )
    return str(seed).strip()


def _plan(paper: str | PathLike[str] | None, topics: Iterable[str] | str | None) -> Plan:
    if paper is not None:
        if topics is not None:
            raise ValueError("Give a paper file or topics, not both. List the topics in the file.")
        return read_plan(_path(paper, "paper must name a YAML file, such as 'paper.yml'"))
    topics = USUAL_TOPICS if topics is None else topics
    listed = topics if isinstance(topics, Iterable) and not isinstance(topics, str) else [topics]
    names = [topic_named(name) for each in listed for name in str(each).split(",") if name.strip()]
    if not names or len(set(names)) < len(names):
        raise ValueError(f"Name one or more topics, each once. Choose from: {', '.join(TOPICS)}.")
    return Plan([Entry(name) for name in names])
