"""Exercises whose answer is a function, judged by what it returns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from io import StringIO
from numbers import Real
from textwrap import shorten
from typing import Any
from warnings import catch_warnings

import numpy as np

from lessontools.course.marking.reading import is_array, is_blank
from lessontools.course.marking.verdict import (
    BLANK,
    RIGHT,
    Verdict,
    report_unparsed,
    slipped,
    wrong,
)
from lessontools.course.mistakes import Mistake


def same(given: Any, wanted: Any, tolerance: float = 1e-6) -> bool:
    """Equal, but for rounding error and the kind of container.

    >>> same((0.1 + 0.2, "a"), [0.3, "a"]), same([1], 1)
    (True, False)
    """
    given, wanted = _plain(given, wanted), _plain(wanted, wanted)
    if isinstance(wanted, Mapping):
        keys_match = isinstance(given, Mapping) and given.keys() == wanted.keys()
        return keys_match and all(same(given[key], wanted[key], tolerance) for key in wanted)
    if isinstance(wanted, list):
        fits = isinstance(given, list) and len(given) == len(wanted)
        return fits and all(same(*pair, tolerance) for pair in zip(given, wanted, strict=True))
    if isinstance(wanted, Real) and isinstance(given, Real):
        return bool(np.isclose(float(given), float(wanted), tolerance, tolerance, equal_nan=True))
    return (given == wanted) is True


def _plain(value: Any, like: Any) -> Any:
    if isinstance(like, Mapping) and hasattr(value, "to_dict"):
        return value.to_dict()
    if is_array(value):
        return np.asarray(value).tolist()
    return list(value) if isinstance(value, tuple | range) else value


def quietly(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call on copies, so that a function that sorts its input spoils no later case."""
    with redirect_stdout(StringIO()), catch_warnings(action="ignore"):
        return function(*deepcopy(arguments))


def _brief(value: Any) -> str:
    if np.ndim(value) == 2 if hasattr(value, "shape") else False:
        return f"a table of {len(value)} rows"
    value = _plain(value, None)
    return (
        f"{value:.6g}" if isinstance(value, float) else shorten(repr(value), 70, placeholder=" …")
    )


def _given(case: tuple[Any, ...]) -> str:
    return f"Given {' and '.join(map(_brief, case))},"


def stopped(error: BaseException) -> str:
    return f"stopped with {type(error).__name__}: {shorten(str(error), 200).rstrip('.')}."


@dataclass(frozen=True)
class Function:
    """A function that must return what `key` returns. A case is a tuple of arguments.

    Put the simplest case first: the first that fails is shown. A mistake's value is a function.

    >>> Function(abs, [(2,), (-3,)]).judge(lambda x: x)
    ✗ Not yet. Given -3, your function returns -3, which is not right.
    """

    key: Callable[..., Any]
    cases: Iterable[Any]
    hint: str = ""
    mistakes: Sequence[Mistake] = ()
    tolerance: float = 1e-6

    def __post_init__(self) -> None:
        cases = [case if isinstance(case, tuple) else (case,) for case in self.cases]
        if not cases:
            raise ValueError("A Function exercise needs at least one case.")
        object.__setattr__(self, "cases", cases)

    def _agree(self, results: list[Any], function: Callable[..., Any]) -> list[bool]:
        pairs = zip(results, self.cases, strict=True)
        return [same(got, quietly(function, *case), self.tolerance) for got, case in pairs]

    def judge(self, answer: Any) -> Verdict:
        if not callable(answer):
            return report_unparsed("Pass the function itself: its name, with no brackets after it.")
        results = []
        for case in self.cases:
            try:
                results.append(quietly(answer, *case))
            except NotImplementedError:
                return BLANK
            except Exception as error:  # whatever a student's code raises is feedback
                if "ellipsis" in str(error):
                    return BLANK
                return wrong(_given(case), "your function", stopped(error), self.hint)
        return self.judge_results(results)

    def judge_results(self, results: list[Any]) -> Verdict:
        """Judge what a function returned for each case."""
        if all(map(is_blank, results)):
            return Verdict("blank", "Your function returns nothing so far. End it with `return`.")
        agree = self._agree(results, self.key)
        if all(agree):
            return RIGHT
        for mistake in self.mistakes:
            if all(self._agree(results, mistake.value)):
                return slipped(mistake)
        at = agree.index(False)
        found = f"your function returns {_brief(results[at])}, which is not right."
        return wrong(_given(list(self.cases)[at]), found, self.hint)
