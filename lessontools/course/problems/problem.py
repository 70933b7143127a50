"""What a problem is made of, whatever its topic and wherever it is shown."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from lessontools.course.mistakes import Mistake, every_mistake, right_value
from lessontools.course.problems.conventions import PRECISION
from lessontools.views.digits import short_text
from lessontools.views.working import working

CLASSES = ("no", "yes")
MARGIN = 0.02  # a winning Gini, gain or gain ratio leads by this much, far beyond any rounding
TOLERANCE = 0.005  # enough for a student who rounds every step to three decimals
EXACT = 0.01  # for counts and thresholds, which need no rounding
A_COUNT = "That is a count. The question asks for a share."
ROUNDING = 0.000567  # of an answer and its key together; uneven, so no fraction falls on the edge


@dataclass(frozen=True)
class Grid:
    """A printed table. The first cell of each row names it."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    @classmethod
    def of(cls, header: Iterable[str], rows: Iterable[Iterable[Any]]) -> "Grid":
        cells = ((c if isinstance(c, str) else short_text(c) for c in row) for row in rows)
        return cls(tuple(header), tuple(map(tuple, cells)))

    @classmethod
    def of_counts(cls, target: str, names: Iterable[str], counts: Iterable[Any]) -> "Grid":
        header = ["rows with", *(f"{target}: {each}" for each in CLASSES)]
        return cls.of(header, ([name, *row] for name, row in zip(names, counts, strict=True)))


@dataclass(frozen=True)
class PrintedNode:
    """A node of a printed tree. `edge` is the answer that leads to it."""

    edge: str
    lines: tuple[str, ...]
    children: tuple["PrintedNode", ...] = ()


@dataclass(frozen=True)
class Sums:
    """Lines of arithmetic, whose indentation matters."""

    lines: tuple[str, ...]

    @classmethod
    def of(cls, branches: Any, labels: Sequence[str], criterion: str, **options: Any) -> "Sums":
        return cls(tuple(working(branches, labels, CLASSES, criterion, **options)))


Block = str | Grid | PrintedNode | Sums
Working = list[Block]


def slip(value: Any, hint: str) -> Mistake:
    """What a mistake of one topic gives, and a hint that keeps the right answer back."""
    return Mistake(value, "", hint)


@dataclass(frozen=True, eq=False)
class Part:
    """One thing to answer: a number within `tolerance`, or one of `options`."""

    ask: str
    answer: Any
    tolerance: float = 0.0
    options: tuple[str, ...] = ()
    slips: Sequence[Mistake] = ()
    usual: Callable[[], Sequence[Mistake]] = tuple

    @classmethod
    def scored(
        cls,
        ask: str,
        branches: Any,
        quantity: str,
        criterion: str,
        tolerance: float = TOLERANCE,
        slips: Sequence[Mistake] = (),
    ) -> "Part":
        """Ask for one of the scorer's numbers. The usual mistakes come with it."""
        stats = tuple(map(tuple, np.atleast_2d(branches).tolist()))
        usual = partial(_usual_mistakes, stats, quantity, criterion, tolerance)
        answer = _right_value(stats, quantity, criterion)
        return cls(ask, answer, tolerance, slips=slips, usual=usual)

    @classmethod
    def among(cls, ask: str, answer: str, options: Any, hint: str, *slips: Mistake) -> "Part":
        """Ask for one of some options. A wrong one gets `hint`, unless it is among the `slips`."""
        taken = {answer, *(each.value for each in slips)}
        others = (slip(each, hint) for each in options if each not in taken)
        return cls(ask, answer, options=tuple(options), slips=[*slips, *others])

    @property
    def key(self) -> str:
        return self.answer if self.options else short_text(self.answer)

    def accepts(self, value: Any) -> bool:
        """Whether `value` could be marked right, once it is rounded to three decimals."""
        if self.options:
            return value == self.answer
        return abs(value - self.answer) <= self.tolerance + ROUNDING

    @cached_property
    def mistakes(self) -> list[Mistake]:
        """One for each wrong answer. There are none if a mistake could earn the mark."""
        found: dict[str, Mistake] = {}
        for mistake in (*self.slips, *self.usual()):
            if self.accepts(mistake.value):
                return []
            found.setdefault(mistake.value if self.options else short_text(mistake.value), mistake)
        return list(found.values())


# Small tables often share their counts, and the wrong methods take most of an exam's time.
_right_value = lru_cache(maxsize=4096)(right_value)


@lru_cache(maxsize=4096)
def _usual_mistakes(stats: Any, quantity: str, criterion: str, tolerance: float) -> list[Mistake]:
    """All of them, or else the first that would earn the mark."""
    part, found = Part("", _right_value(stats, quantity, criterion), tolerance), []
    for mistake in every_mistake(stats, quantity, criterion):
        if part.accepts(mistake.value):
            return [mistake]
        found.append(mistake)
    return found


@dataclass(frozen=True)
class Problem:
    """`parts[main]` is a number that needs most of the work, and can be asked on its own.

    Most problems that are drawn are thrown away, so `work` writes the solution only on demand.
    `conventions` are sentences that state what the answers assume. They are separate from `story`
    because students' saved progress is keyed by the story's text.
    """

    story: str
    exhibits: tuple[Grid | PrintedNode, ...]
    parts: tuple[Part, ...]
    main: int
    work: Callable[[], Working] = field(compare=False)
    conventions: tuple[str, ...] = ()

    def format_conventions(self) -> str:
        """Return the topic's conventions and the rounding rule as one paragraph."""
        return " ".join([*self.conventions, PRECISION])


def clear_winner(merits: Any, margin: float = MARGIN) -> int | None:
    """The position of the highest merit, unless another comes within `margin` of it."""
    (second, _), (first, position) = sorted(zip(merits, range(len(merits)), strict=True))[-2:]
    return position if round(first - second, 9) >= round(margin, 9) else None


def mixed(groups: Iterable[Sequence[int]]) -> int:
    """How many groups hold both classes. Each is one impurity to work out."""
    return sum(min(counts) > 0 for counts in groups)
