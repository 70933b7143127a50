"""A tree as the source of a Python function. Users' text enters it only through `repr`."""

import builtins
from collections.abc import Iterator
from keyword import iskeyword
from textwrap import dedent, indent
from typing import Any

import numpy as np

from lessontools.core.conventions import NEAR_ZERO
from lessontools.core.messages import listed
from lessontools.core.questions import SPREAD, STOP, Questions
from lessontools.core.table import UNSEEN, Array, Column
from lessontools.core.tree import Tree
from lessontools.models.output_steps import WrappedTree
from lessontools.models.wrappers import CALIBRATION
from lessontools.views.plain_values import exact_cuts, plain_value

MOST_NESTED = 30  # Python allows 100 levels. Past this, only the smaller branch is indented

_GAP = """
def is_gap(value):
    return value is None or str(value == value) != "True"  # None, NaN, NaT or NA
"""
_READERS = {
    "number": """
def number(name):
    return None if is_gap(row[name]) else float(row[name])
""",
    "category": """
NEW = object()  # a category that the model does not know

def category(name, known, is_strict=False):
    value = row[name]
    if is_gap(value):
        return None
    for spell in (lambda each: each, str{folding}):
        same = [each for each in known if spell(each) == spell(value)]
        if len(same) == 1:
            return same[0]
    if is_strict:
        raise ValueError(f"The model refuses {{name}} = {{value!r}}.")
    return NEW
""",
    "years": """
def years(name):  # a date, as a year with a fraction
    value = row[name]
    if is_gap(value) or hasattr(value, "is_integer"):
        return None if is_gap(value) else float(value)
    if hasattr(value, "utctimetuple"):
        parts = [*value.utctimetuple()[:5], value.second + value.microsecond / 1e6]
    else:
        day, _, clock = str(value).replace("T", " ").partition(" ")
        if len(day) != 10 or day[4] != "-" or clock.strip("0123456789:."):
            raise ValueError(f"{name} should be a date such as 2024-07-02, not {value!r}.")
        parts = [*map(int, day.split("-")), *map(float, (clock or "0").split(":")), 0, 0]
    year, month, day, hour, minute, second = parts[:6]
    leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    days = sum([31, 28 + leap, 31, 30, 31, 30, 31, 31, 30, 31, 30][: month - 1]) + day - 1
    return year + (((days * 24 + hour) * 60 + minute) * 60 + second) / (86400 * (365 + leap))
""",
    "hours": """
def hours(name):  # a time of day, or a duration
    value = row[name]
    if is_gap(value) or hasattr(value, "is_integer"):
        return None if is_gap(value) else float(value)
    if hasattr(value, "total_seconds"):
        return value.total_seconds() / 3600
    hour, minute, second = [*map(float, str(value).split(":")), 0][:3]
    return ((hour * 60 + minute) * 60 + second) / 3600
""",
}
_FOLDING = ', lambda each: " ".join(str(each).split()).casefold()'
_SHARING = """
total, waiting = [0] * len(CLASSES), [(0, 1)]
while waiting:
    node, weight = waiting.pop()
    shares, name, test, branches = NODES[node]
    value = x.get(name)
    if isinstance(test, dict):
        branch = test.get(value)
    else:
        branch = test[1] if value is None else int(value > test[0])
    if branch is None:
        total = [so_far + weight * share for so_far, share in zip(total, shares)]
    elif branch == "all":
        waiting += [(child, weight * size) for child, size in branches]
    else:
        waiting.append((branches[branch][0], weight))
"""


def function_source(tree: Tree, name: str, splits: Array) -> str:
    """Only the nodes in `splits` keep their question."""
    if not str(name).isidentifier() or iskeyword(name) or hasattr(builtins, name):
        raise ValueError(f"{name!r} cannot name a function. Pass one such as name='predict'.")
    is_shared = tree.questions.shares_gaps  # then even leaves that agree can change the answer
    tree = tree if is_shared else tree.cut(splits)
    asked = np.hstack([each.feature for each in (tree.questions, *tree.questions.surrogates)])
    columns = [tree.columns[at] for at in np.unique(asked[asked >= 0])]
    if made := [each.name for each in columns if each.made_by]:
        step = next(each.made_by for each in columns if each.made_by)
        raise ValueError(
            f"This tree asks about {listed(made, 3)}, made by a step ({step}) that cannot be "
            "undone or written out. For a function of the last step's inputs, pass model[-1]."
        )
    if dates := [each.name for each in columns if each.time and each.categories is not None]:
        raise ValueError(
            f"This tree takes the times in {dates[0]!r} as categories, which cannot be written "
            "out. Fit it on them as text, or use lt.CARTClassifier."
        )
    answer = "The tree's prediction for" if tree.meaning.rate is None else "What this tree adds for"
    about = f'"""{answer} one row: a dict, or a row of a DataFrame.'
    if tree.routing.in_32_bits:
        about += "\n\nThresholds allow for the model's rounding to 32 bits.\n"
    body = _sharing(tree) if is_shared else _ifs(tree)
    lines = [f'{about}"""', *_reading(tree, columns), "", *body]
    return f"def {name}(row):\n" + indent("\n".join(lines), "    ") + "\n"


def _reading(tree: Tree, columns: list[Column]) -> Iterator[str]:
    """Lines that fill `x` with numbers, categories and, for a gap, None."""
    routing, kinds = tree.routing, [_reader(column) for column in columns]
    if not columns:
        return
    yield _GAP.rstrip()
    for kind in dict.fromkeys(kinds):
        code = _READERS[kind].rstrip()
        yield (
            code.format(folding=_FOLDING * (not routing.exact_spelling))
            if kind == "category"
            else code
        )
    yield "\nx = {}"
    for column, kind in zip(columns, kinds, strict=True):
        name, arguments = column.name, [repr(column.name)]
        if column.categories is not None:
            arguments.append(repr([plain_value(each) for each in column.categories]))
            arguments += ["is_strict=True"] * routing.refuses_new(column)
        yield f"x[{name!r}] = {kind}({', '.join(arguments)})"
        if routing.refuses_gaps(column):
            yield f"if x[{name!r}] is None:"
            yield f"    raise ValueError({f'The model refuses a gap in {name}.'!r})"
        if column.gap_value is not None:
            low, high = column.gap_value - NEAR_ZERO, column.gap_value + NEAR_ZERO
            if routing.in_32_bits:
                number = np.float32(column.gap_value)
                ends = np.array([np.nextafter(number, np.float32(-np.inf)), number], dtype=float)
                low, high = exact_cuts(tree, ends).tolist()
                low = float(np.nextafter(low, np.inf))
            yield f"if x[{name!r}] is not None and {low!r} <= x[{name!r}] <= {high!r}:"
            yield f"    x[{name!r}] = None  # the model takes {column.gap_value:g} for a gap"


def _reader(column: Column) -> str:
    if column.categories is not None:
        return "category"
    return "number" if not column.time else "years" if column.time == "date" else "hours"


def _ifs(tree: Tree) -> Iterator[str]:
    """Every branch ends in `return`, so a question's last branch needs no `else`, and no indent."""
    cuts, sizes = exact_cuts(tree, tree.threshold).tolist(), tree.leaves_below
    rate = tree.meaning.rate
    answers = (tree.prediction if rate is None else rate * tree.prediction).tolist()
    waiting: list[tuple[int | str, int]] = [(0, 0)]
    while waiting:
        node, depth = waiting.pop()
        if isinstance(node, str):
            yield indent(node, "    " * depth)
            continue
        own = f"return {plain_value(answers[node])!r}"
        if tree.is_leaf[node]:
            yield "    " * depth + own
            continue
        tests, children = _tests(tree, tree.questions, node, cuts[node]), tree.children(node)
        if ranks := [each for each in tree.questions.surrogates if each.feature[node] >= 0]:
            tests = _with_surrogates(tree, node, [tree.questions, *ranks])
        order = sorted(tests)
        if tree.max_depth > MOST_NESTED:
            order.sort(key=lambda branch: 0 if branch == STOP else sizes[children[branch]])
        *first, last = [(tests[at], own if at == STOP else children[at]) for at in order]
        waiting.append((last[1], depth))
        for test, then in reversed(first):
            waiting += [(then, depth + 1), (f"if {test}:", depth)]


def _branches(tree: Tree, questions: Questions, node: int) -> list[tuple[str, int]]:
    """Each category as Python, then a gap and a new one, with the branch that it takes."""
    feature = questions.feature[node]
    categories = tree.columns[feature].categories or ()
    codes = np.append(np.arange(len(categories)), [np.nan, UNSEEN])
    found = questions.ask(np.full(len(codes), node), tree.as_compared(codes[None], [feature])[0])
    values = [*(repr(plain_value(each)) for each in categories), "None", "NEW"]
    return list(zip(values, found.tolist(), strict=True))


def _tests(
    tree: Tree, questions: Questions, node: int, cut: float, gaps: bool = True
) -> dict[int, str]:
    """For each branch that a value can take, an expression that is true if it does."""
    column = tree.columns[questions.feature[node]]
    x = f"x[{column.name!r}]"
    if column.categories is not None:
        groups: dict[int, list[str]] = {}
        for value, branch in _branches(tree, questions, node):
            if gaps or value != "None":
                groups.setdefault(branch, []).append(value)
        return {branch: f"{x} in {{{', '.join(each)}}}" for branch, each in groups.items()}
    sides = [f"{x} <= {cut!r}", f"{x} > {cut!r}"] if np.isfinite(cut) else ["False", "True"]
    sides, gap = sides[:: -1 if questions.flipped[node] else 1], int(questions.gap[node])
    if not gaps:
        return dict(enumerate(sides))
    if gap == STOP:  # it is tested first
        return {STOP: f"{x} is None", **dict(enumerate(sides))}
    tests = [f"{x} is not None and {side}".removesuffix(" and True") for side in sides]
    tests[gap] = f"{x} is None or {sides[gap]}".removesuffix(" or False")
    return dict(enumerate(tests))


def _with_surrogates(tree: Tree, node: int, ranks: list[Questions]) -> dict[int, str]:
    """The first question that the row can answer decides."""
    asked = [_tests(tree, each, node, float(each.threshold[node]), gaps=False) for each in ranks]
    can_answer = []
    for questions, tests in zip(ranks, asked, strict=True):
        known = f"x[{tree.columns[questions.feature[node]].name!r}] is not None"
        can_answer.append(known + f" and not ({tests[STOP]})" if STOP in tests else known)
    found = {STOP: asked[0][STOP]} if STOP in asked[0] else {}
    for branch in (0, 1):
        pairs = zip(asked, can_answer, strict=True)
        tries = [f"{tests.get(branch, False)} if {known}\n    else " for tests, known in pairs]
        found[branch] = f"(\n    {''.join(tries)}{bool(tree.questions.gap[node] == branch)}\n)"
    return found


def _sharing(tree: Tree) -> Iterator[str]:
    """C4.5 sends a row with a gap down every branch, which takes a table and a loop."""
    assert tree.classes is not None
    words: dict[Any, str] = {SPREAD: "'all'", STOP: "None"}
    yield f"CLASSES = {[plain_value(each) for each in tree.classes.tolist()]!r}"
    yield "# A node's class shares, its column, its (threshold, branch for a gap) or each"
    yield "# category's branch, and its children with their shares of the rows."
    yield "NODES = ["
    for node, shares in enumerate(tree.value.tolist()):
        name, test, children = None, "{}", tree.children(node)
        if children and (column := tree.columns[tree.feature[node]]).categories is not None:
            pairs = _branches(tree, tree.questions, node)
            name, test = column.name, ", ".join(f"{v}: {words.get(to, to)}" for v, to in pairs)
            test = f"{{{test}}}"
        elif children:
            gap, cut = int(tree.questions.gap[node]), float(max(tree.threshold[node], -1e308))
            name, test = column.name, f"({cut!r}, {words.get(gap, gap)})"
        sizes = (tree.weight[children] / tree.weight[children].sum()).tolist()
        yield f"    ({shares!r}, {name!r}, {test}, {list(zip(children, sizes, strict=True))!r}),"
    yield "]"
    yield dedent(_SHARING).strip()
    if not isinstance(tree, WrappedTree):
        yield "total = [round(each, 12) for each in total]"
        yield "return CLASSES[total.index(max(total))]"
    elif tree.output_steps.select(CALIBRATION):
        raise ValueError(
            "This tree averages its leaves for a row with a missing value, and the calibration of "
            "that average cannot be written out. Pass calibrated_classifiers_[0].estimator."
        )
    else:
        threshold, label = tree.output_steps.get_threshold()
        index = tree.classes.tolist().index(label)
        yield f"return CLASSES[{index} if total[{index}] >= {threshold!r} else {1 - index}]"
