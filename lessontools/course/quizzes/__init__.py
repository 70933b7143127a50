"""`lt.quiz`: a chapter's quiz, or one from an instructor's own file."""

from os import PathLike
from pathlib import Path

from lessontools.core.messages import unknown
from lessontools.course.quizzes.questions import as_quiz
from lessontools.course.quizzes.reading import read_quiz
from lessontools.widgets.shell import Interactive

FOLDER = Path(__file__).parent


def quiz(name: str | PathLike[str]) -> Interactive:
    """Questions that answer back. `name` is a chapter's, or the path of a YAML file of your own.

    `quiz(...).save("quiz.html")` writes a page that works offline.

    >>> import lessontools as lt
    >>> print(lt.quiz("example"))  # doctest: +ELLIPSIS
    Quiz: 4 questions
    1. A node holds 5 customers who left and 7 who stayed. What is its entropy, in bits?
    ...
    """
    return as_quiz(read_quiz(quiz_path(name)))


def quiz_path(name: str | PathLike[str], folder: Path = Path()) -> Path:
    """The file of a chapter's quiz, or of the one that `name` leads to from `folder`."""
    if not isinstance(name, str | PathLike):
        raise unknown("quiz", name, quiz_names())
    path = FOLDER / f"{name}.yml" if name in quiz_names() else folder / Path(name).expanduser()
    if not path.is_file():
        if path.suffix or len(Path(name).parts) > 1:
            raise FileNotFoundError(f"There is no quiz file at {path.absolute()}. Check the path.")
        raise unknown("quiz", name, quiz_names())
    return path


def quiz_names() -> list[str]:
    """The quizzes that come with the book.

    >>> "example" in quiz_names()
    True
    """
    return sorted(path.stem for path in FOLDER.glob("*.yml"))
