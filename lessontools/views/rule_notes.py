"""The small print under a tree's rules: what becomes of a gap, or of a new category."""

from collections.abc import Iterator

import numpy as np

from lessontools.core.messages import listed
from lessontools.core.questions import SPREAD, STOP, THRESHOLD
from lessontools.core.table import Array
from lessontools.core.tree import Tree
from lessontools.core.wording import Wording
from lessontools.views.conditions import gaps_named, node_limits, side_sizes
from lessontools.views.digits import number_text
from lessontools.views.lines import shortened, wrapped


def routing_notes(tree: Tree, named: Array) -> Iterator[str]:
    """What becomes of a row that no rule describes."""
    questions, inner = tree.questions, ~tree.is_leaf
    yield from tree.meaning.notes
    routing = tree.routing
    is_filled, is_refusing = map(tree.asks_about, (routing.gaps_placed, routing.unknown_refused))
    is_placed = tree.asks_about(routing.unknown_placed)
    is_unsaid = inner & (questions.gap >= 0) & ~named
    unsaid = np.flatnonzero(is_unsaid & ~is_filled)
    if (filled := is_unsaid & is_filled).any():
        where = f" in {_columns_text(tree, filled)}" * bool(len(unsaid))
        which = "Any other gap" if named.any() else "A gap"
        yield f"{which}{where} gets a value from an earlier step. gaps=True shows where it goes."
    if len(unsaid) and not tree.questions.surrogates:
        sizes, first = side_sizes(tree)[tree.child], tree.questions.first_slot[unsaid]
        tie = " (on a tie, the later)" if (sizes[first] == sizes[first + 1]).any() else ""
        more = "rows" if np.array_equal(side_sizes(tree), tree.n_rows) else "weight"
        which = "Any other gap" if named.any() or filled.any() else "A gap"
        or_set = ", or with the later of two sets" * bool(questions.kind[unsaid].any())
        usual = {
            "larger": f"takes the side with more {more}{tie}",
            "no": f"answers no: it goes with >={or_set}",
            "zero": "counts as 0" + " or, among categories, answers no" * bool(or_set),
        }
        yield f"{which} {usual[routing.usual_gap]}. gaps=True shows which."
    yield from gap_value_notes(tree)
    if (questions.gap[inner] == SPREAD).any():
        yield "A row with a gap is shared between the branches, by their sizes."
    if is_refusing.any():
        yield f"The encoder refuses a new category of {_columns_text(tree, is_refusing)}."
    if is_placed.any():
        yield (
            f"A new category of {_columns_text(tree, is_placed)} goes where the encoder sends it. "
            "lt.draw(model, X, row=...) can follow one."
        )
    stopping = ["gap with no branch"] if (questions.gap[inner & ~is_refusing] == STOP).any() else []
    if (questions.kind[inner & ~is_refusing & ~is_placed] != THRESHOLD).any():
        if routing.unknown_is_gap:
            yield "A new category counts as a gap."
        elif routing.unknown_says_no:
            yield "A new category answers no: it goes with the later of two sets."
        elif routing.unknown_is_error:
            yield "The model refuses a new category."
        else:
            stopping.append("category that a question never saw")
    if stopping:
        subject = ", or a ".join(stopping) + "," * (len(stopping) - 1)
        yield f"A {subject} stops there and gets that node's prediction."


def gap_value_notes(tree: Tree) -> Iterator[str]:
    asked = [tree.columns[at] for at in np.unique(tree.feature[~tree.is_leaf])]
    for value in sorted({each.gap_value for each in asked if each.gap_value is not None}):
        names = listed((each.name for each in asked if each.gap_value == value), 3)
        yield f"In {names}, {number_text(value, 10)} counts as missing."


def _columns_text(tree: Tree, nodes: Array) -> str:
    return listed((tree.columns[at].name for at in np.unique(tree.feature[nodes])), 3)


def surrogate_lines(tree: Tree) -> list[str]:
    """For each question, what a row with a gap is asked instead."""
    if not tree.questions.surrogates or tree.node_count == 1:
        return []
    lines = ["With a gap, the first surrogate that the row can answer stands in:"]
    n_leaves = tree.leaves_below
    first_rule = 1
    for node, _ in node_limits(tree, gaps_named(tree)):
        if tree.is_leaf[node]:
            first_rule += 1
            continue
        question = tree.question(node)
        tries = [f"{_surrogate_text(each)}," for each in tree.surrogates(node)]
        tries[1:] = [f"then {each}" for each in tries[1:]]
        last = f"{'else' if tries else 'no surrogate, so'} {'no' if question.gap else 'yes'}"
        span = f"rules {first_rule}-{first_rule + n_leaves[node] - 1}"
        asked = f"  {question.column.name} {shortened(question.tests[0])} ({span}):"
        lines += wrapped(asked, [*tries, last], 6)
    return lines


def _surrogate_text(question: Wording) -> str:
    """A surrogate passes on a category that it never saw, so then both sides are listed."""
    yes, no = map(shortened, question.conditions)
    categories = question.column.categories
    is_partial = categories is not None and sum(map(len, question.groups)) < len(categories)
    return f"{yes} (no if {no})" if is_partial else yes
