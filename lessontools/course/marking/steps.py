"""A step of the workshop: a function, tried on small cases and told the smallest that it fails."""

from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import dataclass, is_dataclass
from inspect import signature
from io import StringIO
from random import Random
from traceback import extract_tb
from typing import Any, NamedTuple

import numpy as np

from lessontools.course.marking.functions import Function, same, stopped
from lessontools.course.marking.verdict import BLANK, RIGHT, Verdict, report_unparsed, wrong
from lessontools.course.marking.watching import EndlessLoop, EndlessRecursion, watching
from lessontools.course.mistakes import Mistake

LONGEST_SHOWN = 600
_LOOP = (
    "never finishes, so the check stopped it. Look for a loop whose condition never changes, or "
    "one that adds to the list that it is reading."
)
_RECURSION = (
    "calls itself without end. It needs a case that returns without another call, and each call "
    "must be given something smaller."
)


class Misshapen(Exception):
    """A result of the wrong kind. The message says what kind is wanted."""


class SeededDice(Random):
    """Seeded dice that can say how to make them again."""

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self.first_seed = seed


class Outcome(NamedTuple):
    """What a call gave or, if it gave nothing that can be compared, what went wrong."""

    value: Any = None
    trouble: str = ""
    error: type | None = None


def as_code(value: Any) -> str:
    """A value as a student would type it.

    >>> from lessontools.plain import Question
    >>> as_code([Question("x", 1.5), 2 / 3, abs])
    "[Question('x', 1.5), 0.666667, abs]"
    """
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, SeededDice):
        return f"Random({value.first_seed})"
    if hasattr(value, "__name__"):
        return str(value.__name__)
    if isinstance(value, list):
        return f"[{', '.join(map(as_code, value))}]"
    if is_dataclass(value) or isinstance(value, tuple):
        name = "" if type(value) is tuple else type(value).__name__
        parts = value if isinstance(value, tuple) else vars(value).values()
        return f"{name}({', '.join(map(as_code, parts))})"
    return f"{value:.6g}" if isinstance(value, float) else repr(value)


def _brief(value: Any) -> str:
    try:
        text = as_code(value)
    except RecursionError:
        return "something that contains itself"
    return text if len(text) <= LONGEST_SHOWN else f"{text[:LONGEST_SHOWN]} …"


def _unpacked(value: Any) -> Any:
    """Trees as nested lists, which `same` can compare."""
    if is_dataclass(value):
        return [_unpacked(each) for each in vars(value).values()]
    return [_unpacked(each) for each in value] if isinstance(value, list) else value


def _agree(one: Outcome, other: Outcome) -> bool:
    if one.trouble or other.trouble:
        return one.error is other.error is not None
    return same(_unpacked(one.value), _unpacked(other.value))


@dataclass(frozen=True)
class Step(Function):
    """A `Function` that may loop, recurse for ever, change its input or return the wrong kind.

    `read` puts a result in the form to compare, or raises `Misshapen`. Where chance allows many
    right results, `audit` takes the place of comparing: given the cases and their results, it
    returns None, or the position of one that shows a fault and the mistake that explains it.
    `follow_up` is judged only once every case passes, so that it does not mask a known mistake.

    >>> Step(abs, [2, -3]).judge(lambda x: x)
    ✗ Not yet. abs(-3) should give 3, but yours gives -3.
    """

    read: Callable[[Any], Any] = lambda result: result
    audit: Callable[[list[Any], list[Any]], tuple[int, Mistake] | None] | None = None
    follow_up: "Step | None" = None

    def judge(self, answer: Any) -> Verdict:
        if not callable(answer):
            return report_unparsed("Pass the function itself: its name, with no brackets after it.")
        cases, outcomes = list(self.cases), []
        for case in cases:
            outcomes.append(self._outcome(answer, case))
            if outcomes[-1].error in (EndlessLoop, EndlessRecursion):
                break  # each further case would take as long to fail
        if outcomes[0].value is ... or outcomes[0].error is NotImplementedError:
            return BLANK
        if all(each.value is None and each.error in (None, Misshapen) for each in outcomes):
            return wrong("Your function always gives None. Does it `return` its result?")

        for case, outcome in zip(cases, outcomes, strict=False):
            if outcome.trouble:
                return self._explained(case, outcome.trouble, outcomes)
            if not self.audit and not _agree(outcome, wanted := self._outcome(self.key, case)):
                told = (
                    f"should give {_brief(wanted.value)}, but yours gives {_brief(outcome.value)}."
                )
                return self._explained(case, told, outcomes)
        if self.audit and (fault := self.audit(cases, [each.value for each in outcomes])):
            at, mistake = fault
            return self._told(cases[at], f"gives {_brief(outcomes[at].value)}.", mistake)
        return self.follow_up.judge(answer) if self.follow_up else RIGHT

    def _outcome(self, function: Callable[..., Any], case: tuple[Any, ...]) -> Outcome:
        given = deepcopy(case)
        try:
            with redirect_stdout(StringIO()), watching(function):
                result = function(*given)
                result = list(result) if isinstance(result, Iterator) else result
        except EndlessLoop:
            return Outcome(None, _LOOP, EndlessLoop)
        except (EndlessRecursion, RecursionError):
            return Outcome(None, _RECURSION, EndlessRecursion)
        except (Exception, SystemExit) as error:  # whatever a student's code raises is feedback
            return Outcome(None, stopped(error) + _line_of(error, function), type(error))
        for name, before, after in zip(signature(self.key).parameters, case, given, strict=False):
            if isinstance(before, list | dict) and _brief(before) != _brief(after):
                mend = "Other steps still need it, so build a new one and leave it as it was."
                return Outcome(result, f"changes `{name}` to {_brief(after)}. {mend}")
        try:
            return Outcome(self.read(result))
        except Misshapen as error:
            return Outcome(result, f"gives {_brief(result)}. {error}", Misshapen)

    def _explained(self, case: tuple[Any, ...], what: str, outcomes: list[Outcome]) -> Verdict:
        """A slip is named only if it does what the student's function did on every case."""
        for mistake in () if self.audit else self.mistakes:
            slips = (self._outcome(mistake.value, each) for each in self.cases)
            if all(map(_agree, outcomes, slips)):
                return self._told(case, what, mistake)
        return self._told(case, what, None)

    def _told(self, case: tuple[Any, ...], what: str, mistake: Mistake | None) -> Verdict:
        call = f"{self.key.__name__}({', '.join(map(as_code, case))})"
        if mistake is None:
            return wrong(call, what, self.hint if what.startswith("should") else "")
        return Verdict("wrong", f"{call} {what} {mistake}", mistake=mistake.name)


def _line_of(error: BaseException, function: Callable[..., Any]) -> str:
    file = getattr(getattr(function, "__code__", None), "co_filename", None)
    own = [each.line for each in extract_tb(error.__traceback__) if each.filename == file]
    return f" The line was `{own[-1]}`." if own and own[-1] else ""
