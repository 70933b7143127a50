"""An exercise's verdicts, worked out ahead of time for `static/exercise.js` to look up.

A sheet is a dict that JSON can hold. Its `kind` says how the script reads an answer, and each
verdict in it is [status, message]. `Verdict` lists the statuses.
"""

from collections.abc import Callable, Iterator
from functools import singledispatch
from itertools import combinations, groupby, pairwise
from math import inf, nextafter
from sys import float_info
from typing import Any

from lessontools.course.marking import reading_splits, two_parts
from lessontools.course.marking.labels import AllOf, Choice, InOrder
from lessontools.course.marking.number_parser import export_rewrites
from lessontools.course.marking.numeric import UNPARSED, Number
from lessontools.course.marking.reading import label
from lessontools.course.marking.reading_splits import Split, spellings, takes_threshold
from lessontools.course.marking.splits import BestSplit
from lessontools.course.marking.two_parts import TwoParts
from lessontools.course.marking.verdict import Verdict, report_unparsed, wrong

Sheet = dict[str, Any]
Reword = Callable[[Verdict], Verdict]
MOST_SCORED = 300  # past this many values in a table, a split that scores less is not told its gain
MOST_FOR_SUBSETS = 6
MOST_OPTIONS = 8  # that a box lists


def _said(verdict: Verdict) -> list[str]:
    return [verdict.status, verdict.message]


def _as_it_is(verdict: Verdict) -> Verdict:
    return verdict


@singledispatch
def sheet(exercise: Any, reword: Reword = _as_it_is) -> Sheet | None:
    """None for an exercise whose answer cannot be typed, such as a function or a model.

    >>> sheet(Choice(True))["labels"]
    {'no': ['wrong', 'That is not the one.'], 'yes': ['right', '']}
    """
    return None


@sheet.register
def _number(exercise: Number, reword: Reword = _as_it_is) -> Sheet:
    return {
        "kind": "number",
        "form": "A number or a fraction",
        "bands": [[low, high, _said(reword(verdict))] for low, high, verdict in exercise.bands],
        "otherwise": _said(reword(exercise.otherwise)),
        "unparsed": _said(UNPARSED),
        "ignore": exercise.ignore,
    }


@sheet.register
def _choice(exercise: Choice, reword: Reword = _as_it_is) -> Sheet:
    options = sorted(map(str, exercise.options), key=lambda each: (each != "yes", each))
    otherwise = reword(exercise.judge(object()))
    return {
        "kind": "choice",
        "form": " or ".join(options) if 0 < len(options) <= MOST_OPTIONS else "A name",
        "labels": {each: _said(reword(exercise.judge(each))) for each in sorted(exercise.known)},
        "otherwise": _said(otherwise),
        "rewrites": export_rewrites(exercise.rewrites),
    }


@sheet.register
def _set(exercise: AllOf) -> Sheet:
    return {
        "kind": "set",
        "form": "All of them, with commas between",
        "known": sorted(exercise.known),
        "cases": [[test.__name__, sorted(labels), _said(v)] for test, labels, v in exercise.cases],
        "otherwise": _said(exercise.otherwise),
        "isClosed": bool(exercise.among),
        "unparsed": _said(exercise.unparsed_verdict),
    }


@sheet.register
def _list(exercise: InOrder) -> Sheet:
    def item(wanted: Number | str | None) -> Any:
        if isinstance(wanted, Number):
            return [[low, high, bool(verdict)] for low, high, verdict in wanted.bands]
        return wanted

    return {
        "kind": "list",
        "form": "In order, with commas between",
        "known": sorted(exercise.known),
        "count": exercise.count,
        "cases": [[list(map(item, items)), _said(verdict)] for items, verdict in exercise.cases],
        "names": list(exercise.names),
        "isNumeric": exercise.is_numeric,
        "isClosed": bool(exercise.among),
        "unparsed": _said(exercise.unparsed_verdict),
        "short": _said(exercise.otherwise(0)),
        "long": _said(exercise.otherwise(exercise.count + 1)),
    }


@sheet.register
def _pair(exercise: TwoParts) -> Sheet:
    second = sheet(exercise.second, two_parts.on_second)
    assert second is not None
    return {
        "kind": "pair",
        "form": f"A number, then {second['form'] if exercise.known else 'the second part'}",
        "known": sorted(exercise.known),
        "names": list(exercise.names),
        "separator": two_parts.PART_SEPARATOR,
        "secondPattern": exercise.second_pattern,
        "incomplete": _said(two_parts.INCOMPLETE),
        "unparsed": _said(exercise.unparsed_verdict),
        "first": sheet(exercise.first, two_parts.on_first),
        "second": second,
    }


@sheet.register
def _split(exercise: BestSplit) -> Sheet:
    frame, names = exercise.frame, list(exercise.frame.columns)
    is_small = frame.nunique().sum() <= MOST_SCORED
    lesser = wrong("That is not the best of the candidates.", exercise.hint)
    slips = [each for splits, _ in exercise.slips + exercise.usual_slips for each in splits]

    def judge(split: Split) -> list[str]:
        verdict = exercise.judge(split) if is_small else exercise.diagnose(split)
        return _said(lesser if verdict is None else verdict)

    columns = []
    for name in names:
        values, bare = frame[name].dropna(), _said(exercise.judge(Split(name)))
        named = [each for each in exercise.winners + slips if each.column == name]
        column: Sheet = {"bare": bare}
        if takes_threshold(values):
            column["cuts"] = _cuts(exercise, name, named, is_small, judge)
            column["unparsed"] = _said(exercise.judge((name, "<=", "?")))
        if not takes_threshold(values) or values.nunique() == 2:
            known = sorted(set(map(label, values.unique())))
            column["values"] = known
            column["subsets"] = [
                [sorted(each), judge(Split(name, subset=each))] for each in _subsets(known, named)
            ]
            column["otherwise"] = bare if exercise.column_only else _said(lesser)
            choices = ", ".join(map(str, values.unique()[:20]))
            advice = f"That is not a value of {name}. Choose from: {choices}."
            column["stranger"] = _said(report_unparsed(advice))
        columns.append(column)
    how = reading_splits.HOW_TO_TYPE
    choices = ", ".join(map(str, names[:20])) + ", ..." * (len(names) > 20)
    return {
        "kind": "split",
        "form": "A column" if exercise.column_only else "A question, such as x <= 1.5",
        "sign": reading_splits.SIGN.pattern,
        "strict": reading_splits.STRICT.pattern,
        "equalities": reading_splits.EQUALITIES,
        "negatedSigns": reading_splits.NEGATED_SIGNS,
        "columnThenThreshold": reading_splits.COLUMN_THEN_THRESHOLD.pattern,
        "spellings": {spelt: names.index(name) for spelt, name in spellings(frame).items()},
        "columns": columns,
        "unnamed": _said(report_unparsed("Name the column too.", how)),
        "stranger": _said(
            report_unparsed(f"There is no such column. Choose from: {choices}.", how)
        ),
    }


def _cuts(
    exercise: BestSplit, name: str, named: list[Split], every_value: bool, judge: Any
) -> list[list]:
    """Bands of thresholds for `<=`, and for `<`. A verdict can change only at an edge."""
    values = exercise.frame[name].dropna().astype(float)
    edges = set(values) if every_value else {values.min(), values.max()}
    for split in named:
        if split.threshold is not None and len(set(split.branch(exercise.frame)) - {-1}) == 2:
            midpoint = exercise.midpoint(split)
            edges |= {float(each.value) for each in midpoint.mistakes}
            if split in exercise.winners:
                edges |= {end for band in midpoint.bands for end in band[:2]}
    ends = [-float_info.max, *sorted(edge for edge in edges if abs(edge) < inf), float_info.max]
    tables: list[list] = [[], []]
    for low, high in pairwise(ends):
        between = judge(Split(name, low / 2 + high / 2))
        for strict, table in enumerate(tables):
            table.append([nextafter(low, inf), nextafter(high, -inf), between])
            table.append([high, high, judge(Split(name, high, strict=bool(strict)))])
    return [list(_joined(table)) for table in tables]


def _joined(bands: list[list]) -> Iterator[list]:
    for verdict, run in groupby(bands, lambda band: band[2]):
        alike = list(run)
        yield [alike[0][0], alike[-1][1], verdict]


def _subsets(known: list[str], named: list[Split]) -> list[frozenset[str]]:
    """Every subset of a few values. Of many: each alone, all, and those with a verdict to give."""
    sizes = range(len(known) + 1) if len(known) <= MOST_FOR_SUBSETS else (0, 1, len(known))
    found = [frozenset(each) for size in sizes for each in combinations(known, size)]
    for subset in (split.subset for split in named if split.subset is not None):
        found += [subset, frozenset(known) - subset]
    return list(dict.fromkeys(found))
