"""What a check says about an answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from lessontools.course.mistakes import Mistake

OPENINGS = {
    "right": "✓ Right.",
    "wrong": "✗ Not yet.",
    "blank": "○ No answer yet.",
    "incomplete": "○ Incomplete.",
    "unparsed": "? Not understood.",
}


@dataclass(frozen=True, repr=False)
class Verdict:
    """True if the answer was right. `mistake` names the wrong method, if one was recognised.

    `status` is a key of `OPENINGS`. Only "right" and "wrong" count as an attempt.
    """

    status: str
    message: str = ""
    mistake: str | None = field(default=None, kw_only=True)

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        return f"{OPENINGS[self.status]} {self.message}".strip()


RIGHT = Verdict("right")
BLANK = Verdict("blank", "Put yours in place of the dots, then run the cell again.")


def wrong(*sentences: str) -> Verdict:
    return Verdict("wrong", " ".join(filter(None, sentences)))


def report_unparsed(*sentences: str) -> Verdict:
    """Return the verdict for input that cannot be parsed, and so is neither right nor wrong."""
    return Verdict("unparsed", " ".join(sentences))


def slipped(mistake: Mistake) -> Verdict:
    return Verdict("wrong", str(mistake), mistake=mistake.name)


class Exercise(Protocol):
    """Every kind of exercise has these. `key` is one right answer."""

    @property
    def key(self) -> Any: ...

    @property
    def mistakes(self) -> Sequence[Mistake]: ...

    def judge(self, answer: Any) -> Verdict: ...
