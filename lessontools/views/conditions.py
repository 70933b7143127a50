"""What is true of the rows at a node: the answers on the way there, merged feature by feature."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from lessontools.core.questions import EQUALITY, THRESHOLD
from lessontools.core.table import Array
from lessontools.core.tree import Tree
from lessontools.core.wording import Wording, membership

Bound = tuple[float, str]  # a threshold, and its test in words, such as "<= 82.5"


@dataclass(slots=True)
class Limit:
    """All that the answers so far say about one feature."""

    text: str = ""  # in brackets, if it has an "or"
    lower: Bound | None = None
    upper: Bound | None = None
    categories: tuple[Any, ...] | None = None
    only_excludes: bool = True  # every answer was "not this category"
    takes_values: bool = True
    takes_gaps: bool = True
    names_gaps: bool = False


Limits = dict[int, Limit]
_NO_LIMIT = Limit()


class Region(NamedTuple):
    """What one rule covers: a leaf, or several that were merged."""

    leaves: list[int]
    limits: Limits


def side_sizes(tree: Tree) -> Array:
    """What a tree compares to find the larger side: scikit-learn counts rows, ours weigh them."""
    return tree.n_rows if tree.routing.larger_by_rows else tree.weight


def gaps_named(tree: Tree, everywhere: bool = False) -> Array:
    """The nodes whose side for gaps has to be written out: learned, or not the usual one."""
    questions = tree.questions
    inner = np.flatnonzero(~tree.is_leaf & (questions.gap >= 0))
    named = np.zeros(tree.node_count, dtype=bool)
    if not tree.questions.surrogates:
        first = tree.questions.first_slot[inner]
        yes, no = side_sizes(tree)[tree.child[[first, first + 1]]]
        is_placed = tree.asks_about(tree.routing.gaps_placed)[inner]  # size has no say in those
        usual = {"larger": yes <= no, "no": True, "zero": ~(questions.threshold[inner] >= 0)}
        is_unusual = (questions.gap[inner] != usual[tree.routing.usual_gap]) & ~is_placed
        named[inner] = everywhere | questions.saw_gaps[inner] | is_unusual
    return named


def node_limits(tree: Tree, named: Array) -> Iterator[tuple[int, Limits]]:
    """Every node in reading order, with its limits."""
    features, children = tree.feature.tolist(), tree.child.tolist()
    first_slot, names_gaps = tree.questions.first_slot.tolist(), named.tolist()
    waiting: list[tuple[int, Limits]] = [(0, {})]
    while waiting:
        node, limits = waiting.pop()
        yield node, limits
        if (feature := features[node]) < 0:
            continue
        after = _narrowed(limits.get(feature, _NO_LIMIT), tree.question(node), names_gaps[node])
        for branch in reversed(range(len(after))):
            child = children[first_slot[node] + branch]
            waiting.append((child, {**limits, feature: after[branch]}))


def condition_texts(limits: Limits) -> tuple[str, ...]:
    """One condition a feature. Beside others, one with an "or" is bracketed."""
    texts = [limit.text for limit in limits.values()]
    if len(texts) == 1 and texts[0].endswith(" or missing)"):
        return (texts[0][1:-1],)
    return tuple(texts)


def _narrowed(before: Limit, question: Wording, names_gaps: bool) -> list[Limit]:
    """The feature's limit in each of the question's branches."""
    name, kind, gap, cut = question.column.name, question.kind, question.gap, question.threshold
    names_gaps |= before.names_gaps
    limits = []
    for branch, test in enumerate(question.tests):
        lower, upper, categories, excludes = before.lower, before.upper, None, False
        if kind == THRESHOLD:
            if test[:1] == "<" and (upper is None or cut < upper[0]):
                upper = cut, test
            elif test[:1] == ">" and (lower is None or cut > lower[0]):
                lower = cut, test
            text = interval_text(name, lower, upper)
        else:
            categories = _shared(before.categories, question.groups[branch])
            excludes = before.only_excludes and kind == EQUALITY and branch == 1
            is_first = before.categories is None
            text = f"{name} {test if is_first else _members(categories, question, excludes)}"
        takes_gaps = before.takes_gaps and gap == branch
        takes_values = before.takes_values and bool(test) and not (categories == () and takes_gaps)
        if not takes_values:
            text = f"{name} is missing"
        elif takes_gaps and names_gaps:
            text = f"({text} or missing)"
        limits.append(
            Limit(text, lower, upper, categories, excludes, takes_values, takes_gaps, names_gaps)
        )
    return limits


def interval_text(name: str, lower: Bound | None, upper: Bound | None) -> str:
    if lower and upper:
        sign, value = lower[1].split(" ", 1)
        return f"{value} {sign.replace('>', '<')} {name} {upper[1]}"
    bound = lower or upper
    return f"{name} {bound[1] if bound else 'is not missing'}"


def _shared(earlier: tuple[Any, ...] | None, group: tuple[Any, ...]) -> tuple[Any, ...]:
    kept = set(group)
    return group if earlier is None else tuple(each for each in earlier if each in kept)


def _members(categories: tuple[Any, ...], question: Wording, only_excludes: bool) -> str:
    """The categories that are left or, if it is shorter, those that were ruled out."""
    every = question.column.categories or ()
    if only_excludes and 0 < len(every) - len(categories) < len(categories):
        kept = set(categories)
        ruled_out = membership(tuple(each for each in every if each not in kept))
        return f"not {ruled_out}" if ruled_out.startswith("in") else f"!{ruled_out}"
    return membership(categories) or "in {}"
