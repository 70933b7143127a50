"""Pieces of plain text that the worked arithmetic and the rules share."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

from lessontools.views.digits import count_text

WIDTH = 70
MOST_CLASSES_IN_FULL = 4  # past this, classes with no rows go unmentioned
_LONG_SET = re.compile(rf"(?<=in \{{).{{{2 * WIDTH},}}(?=\}})", re.DOTALL)
_MEMBER = re.compile(r'("(?:[^"\\]|\\.)*"|.*?), ', re.DOTALL)


def shortened(condition: str) -> str:
    """One condition for reading: a set that would fill two lines names its first few members.

    Two questions can then read alike, so tables and anything that is marked keep the whole text.

    >>> shortened("town in {" + ", ".join(f"town {n}" for n in range(40)) + "} or missing")
    'town in {town 0, town 1, town 2, town 3, … and 36 more} or missing'
    """

    def first_few(found: re.Match[str]) -> str:
        names = _MEMBER.findall(f"{found[0]}, ")
        fit = sum(end <= WIDTH / 2 for end in accumulate(len(name) + 2 for name in names)) or 1
        rest = len(names) - fit
        return ", ".join([*names[:fit], f"… and {rest:,} more"]) if rest > 1 else found[0]

    return _LONG_SET.sub(first_few, condition)


def counts_text(classes: Sequence[Any], counts: Sequence[float]) -> str:
    """Each class by name, with its count.

    >>> counts_text(["no", "yes"], [7, 5])
    'no: 7, yes: 5'
    """
    in_full = len(classes) <= MOST_CLASSES_IN_FULL
    pairs = zip(classes, counts, strict=True)
    return ", ".join([f"{name}: {count_text(count)}" for name, count in pairs if count or in_full])


def short_counts_text(classes: Sequence[Any], counts: Sequence[float]) -> str:
    """The same, but among many classes only the largest are named.

    >>> short_counts_text("abcdefg", [1, 9, 2, 8, 0, 7, 1])
    'b: 9, d: 8, f: 7, … and 3 more'
    """
    present = [at for at, count in enumerate(counts) if count]
    if len(present) <= MOST_CLASSES_IN_FULL:
        return counts_text(classes, counts)
    named = sorted(sorted(present, key=lambda at: -counts[at])[: MOST_CLASSES_IN_FULL - 1])
    largest = counts_text([classes[at] for at in named], [counts[at] for at in named])
    return f"{largest}, … and {len(present) - len(named):,} more"


def wrapped(first: str, pieces: Iterable[str], indent: int, link: str = "") -> list[str]:
    """Add each piece, after a space and `link`. Lines break between pieces, never inside one."""
    lines, line, room = [], first, WIDTH - len(link)
    for piece in pieces:
        if len(line) + len(piece) < room:
            line = f"{line} {link}{piece}"
        else:
            lines.append(line)
            line = f"{' ' * indent}{link}{piece}"
    return [*lines, line]


def bracketed(text: str) -> str:
    """A number as a term of a sum: in brackets, if it is negative."""
    return f"({text})" if text.startswith("-") else text
