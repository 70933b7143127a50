"""Exercises whose answer is a label, a set of labels, or a list."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from operator import eq, gt, lt
from typing import Any

import numpy as np

from lessontools.course.marking.number_parser import HEDGE, NEGATION, Rewrite, apply_rewrites
from lessontools.course.marking.numeric import Number
from lessontools.course.marking.reading import (
    is_hedged,
    label,
    label_among,
    only_item,
    read_items,
    read_numbers,
    read_parts,
)
from lessontools.course.marking.verdict import RIGHT, Verdict, report_unparsed, slipped, wrong
from lessontools.course.mistakes import Mistake

MAX_TEXT_LENGTH = 500  # that of an answer box; it bounds the patterns' backtracking
_YES, _NO = r"\b(?:yes|y|yep|yeah|true)\b", r"\b(?:no|n|nope|false)\b"
# A phrase without a yes or no counts only if its subject is the thing that was asked about.
_STATEMENT = r"(?:(?:it['’]?s?|this|is|does|do|should|be|we|an?|the|much) +)* ?@%d(?: \w+)?\.?$"
_REASON_START = r"(?:$| ?[-–—,.;:!(]| (?:it|its|because|since|as|the|that|this)\b| @)"


def _build_yes_no_rewrites(yes_phrase: str, no_phrase: str) -> list[Rewrite]:
    """Return rewrites that reduce text such as "no, it is worse" to "yes" or "no".

    The phrases become the markers @1 and @0. Text that hedges or contradicts itself is not reduced.
    """
    yes_phrase, no_phrase = (rf"\b(?:{phrase or '(?!)'})\b" for phrase in (yes_phrase, no_phrase))
    return [
        (no_phrase, "@0"),
        (yes_phrase, "@1"),
        (rf"(?:{NEGATION}) (?:(?:be|an?|any) )?@1", " @0"),
        (rf"(?:{NEGATION}) (?:(?:be|an?|any) )?@0", " @1"),
        (r"^(?:@1|answer) ?[:=] ?|^\((.*)\)$", r"\1"),
        (
            rf"^(?!.*(?:{HEDGE}|{NEGATION}|{_NO}|@0))(?:{_YES}{_REASON_START}.*|{_STATEMENT % 1})",
            "yes",
        ),
        (
            rf"^(?!.*(?:{HEDGE}|{_YES}|@1|(?:{NEGATION}).*(?:@0|{_NO})))"
            rf"(?:{_NO}{_REASON_START}.*|{_STATEMENT % 0})",
            "no",
        ),
    ]


@dataclass(frozen=True)
class Choice:
    """A label, a name, or yes or no. If `key` is a list, they tie and any one of them is right.

    `among` lists what may be chosen, so that a misspelling is not taken for a wrong answer.
    `phrases` holds two regular expressions, for words that mean yes and words that mean no.

    >>> Choice(5 > 3).judge("Yes")
    ✓ Right.
    """

    key: Any
    hint: str = ""
    mistakes: Sequence[Mistake] = ()
    among: Any = ()
    phrases: tuple[str, str] = ("", "")

    @property
    def options(self) -> list[Any]:
        return list(self.among) or ["yes", "no"] * isinstance(self.key, bool | np.bool_)

    @property
    def known(self) -> set[str]:
        named = [*_listed(self.key), *self.options]
        return set(map(label, named)) | _mistaken(self.mistakes)

    @property
    def rewrites(self) -> list[Rewrite]:
        """The rewrites that remove an explanation from a typed choice."""
        if isinstance(self.key, bool | np.bool_):
            return _build_yes_no_rewrites(*self.phrases)
        return [(rf"^(?!.*{HEDGE})(.+?),? \(?(?:because|since) .*", r"\1")]

    @property
    def mention_pattern(self) -> str:
        """A regular expression that finds any option, or a phrase for one."""
        words = [*map(re.escape, sorted(self.known)), *filter(None, self.phrases)]
        return rf"\b(?:{'|'.join(words)})\b"

    def _read_label(self, item: Any) -> str:
        known = self.known
        name = label_among(item, known)
        if name in known or not isinstance(item, str) or len(item) > MAX_TEXT_LENGTH:
            return name
        return label_among(apply_rewrites(item, self.rewrites), known)

    def judge(self, answer: Any) -> Verdict:
        winners, known = {label(each) for each in _listed(self.key)}, self.known
        given = set(map(self._read_label, _listed(only_item(answer))))
        if given and given <= winners:
            return (
                Verdict("right", "It is a tie, so it is not the only right answer.")
                if len(winners) > len(given)
                else RIGHT
            )
        for mistake in self.mistakes:
            if len(given) == 1 and given <= {label(each) for each in _listed(mistake.value)}:
                return slipped(mistake)
        if self.options and not given <= known:
            return report_unparsed(f"Choose one of: {', '.join(sorted(map(str, self.options)))}.")
        return wrong(self.hint or "That is not the one.")


def _listed(value: Any) -> list[Any]:
    return [value] if isinstance(value, str) else read_items(value)


def _mistaken(mistakes: Sequence[Mistake]) -> set[str]:
    return {label(each) for mistake in mistakes for each in _listed(mistake.value)}


@dataclass(frozen=True)
class AllOf:
    """Several labels or whole numbers, in any order. `among` is as for `Choice`.

    >>> AllOf([2, 5, 6]).judge("6, 2")
    ✗ Not yet. All of yours belong, but the list is not complete.
    """

    key: Any
    hint: str = ""
    mistakes: Sequence[Mistake] = ()
    among: Sequence[Any] = ()

    @property
    def known(self) -> set[str]:
        return _labels(self.key) | _mistaken(self.mistakes) | _labels(self.among)

    @property
    def unparsed_verdict(self) -> Verdict:
        return _report_unparsed_list("Give the items, with commas between.", self.among)

    @property
    def cases(self) -> list[tuple[Any, set[str], Verdict]]:
        """The first comparison that holds of an answer decides it. The site reads the same list."""
        wanted = _labels(self.key)
        return [
            (eq, wanted, RIGHT),
            *((eq, _labels(mistake.value), slipped(mistake)) for mistake in self.mistakes),
            (eq, set(), self.otherwise),
            (lt, wanted, wrong("All of yours belong, but the list is not complete.", self.hint)),
            (gt, wanted, wrong("Nothing is missing, but not all of yours belong.", self.hint)),
        ]

    @property
    def otherwise(self) -> Verdict:
        return wrong("Those are not the ones.", self.hint)

    def judge(self, answer: Any) -> Verdict:
        known = self.known
        given = {label_among(each, known) for each in read_items(answer, known)}
        if any(self.among or is_hedged(item) for item in given - known):
            return self.unparsed_verdict
        held = (verdict for holds, labels, verdict in self.cases if holds(given, labels))
        return next(held, self.otherwise)


def _report_unparsed_list(advice: str, among: Sequence[Any]) -> Verdict:
    options = [f"Choose from: {', '.join(map(str, among))}."] if among else []
    return report_unparsed(advice, *options)


def _labels(items: Any) -> set[str]:
    return {label(each) for each in read_items(items)}


@dataclass(frozen=True)
class InOrder:
    """A list of labels or numbers whose order matters. Numbers may be rounded, as for `Number`.

    `among` is as for `Choice`. `names` has a regular expression for each item's name, with which
    the items may be typed in any order.

    >>> InOrder([1 / 9, 8 / 63]).judge([0.111, "8/63"])
    ✓ Right.
    """

    key: Any
    hint: str = ""
    mistakes: Sequence[Mistake] = ()
    tolerance: float | None = None
    among: Sequence[Any] = ()
    names: Sequence[str] = ()

    @property
    def known(self) -> set[str]:
        return _labels(self.key) | _labels(self.among)

    @property
    def is_numeric(self) -> bool:
        return all(isinstance(item, Real) for item in read_items(self.key))

    @property
    def unparsed_verdict(self) -> Verdict:
        noun = "numbers" if self.is_numeric else "items"
        return _report_unparsed_list(f"Give the {noun} in order, with commas between.", self.among)

    def _is_parsed(self, item: Any, known: set[str]) -> bool:
        if label_among(item, known) in known:
            return True
        return bool(read_numbers(item)) if self.is_numeric else not (self.among or is_hedged(item))

    @property
    def count(self) -> int:
        return len(read_items(self.key))

    def _pattern(self, items: list[Any], rivals: Sequence[list[Any]] = ()) -> list[Number | str]:
        rivals = [rival for rival in rivals if len(rival) == len(items)]
        return [
            Number(item, "", [Mistake(rival[at], "", "") for rival in rivals], self.tolerance)
            if isinstance(item, float)
            else label(item)
            for at, item in enumerate(items)
        ]

    @cached_property
    def cases(self) -> list[tuple[Sequence[Number | str | None], Verdict]]:
        """The first pattern that an answer fits decides it. None fits any item."""
        wanted, rivals = read_items(self.key), [read_items(each.value) for each in self.mistakes]
        right = self._pattern(wanted, rivals)
        backwards = wrong("The items are right, but they run the wrong way round.")
        return [
            (right, RIGHT),
            *zip(map(self._pattern, rivals), map(slipped, self.mistakes), strict=True),
            (self._pattern(wanted[::-1]), backwards),
            *(
                (
                    [*right[:at], *[None] * (self.count - at)],
                    wrong(f"Look again at item {at + 1} of your list.", self.hint),
                )
                for at in reversed(range(self.count))
            ),
        ]

    def otherwise(self, length: int) -> Verdict:
        return wrong(f"Your list is too {'long' if length > self.count else 'short'}.", self.hint)

    def judge(self, answer: Any) -> Verdict:
        known = self.known
        given = read_parts(answer, known, self.count, self.names)
        is_parsed = all(self._is_parsed(item, known) for item in given)
        if not is_parsed or (isinstance(answer, str) and not given):
            return self.unparsed_verdict
        for pattern, verdict in self.cases:
            if len(given) == len(pattern) and all(map(_fits, given, pattern)):
                return verdict
        return self.otherwise(len(given))


def _fits(item: Any, wanted: Number | str | None) -> bool:
    if isinstance(wanted, Number):
        return bool(wanted.judge(item))
    return wanted is None or label_among(item, [wanted]) == wanted
