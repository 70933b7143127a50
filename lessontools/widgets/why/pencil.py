"""A small tree's Shapley values the long way, as a student would work them."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from math import comb, prod

import numpy as np

from lessontools.core.questions import SPREAD, STOP
from lessontools.core.routing import answer
from lessontools.core.table import Array
from lessontools.core.tree import Tree
from lessontools.views.digits import count_text, decimal_text, short_text
from lessontools.views.lines import bracketed
from lessontools.views.precision import MOST_EXTRA, term_decimals
from lessontools.widgets.parts.chart_state import State

MOST_COLUMNS, MOST_LEAVES = 4, 16
Fractions = list[tuple[float, float]]


def pencil_working(
    tree: Tree, values: Array, output: int, names: Sequence[str], decimals: int
) -> State | None:
    """The estimate for each set of known columns, and each column's sum. None for a large tree."""
    asked = {tree.columns[at].name for at in tree.feature[~tree.is_leaf]}
    if len(asked) > MOST_COLUMNS or tree.n_leaves > MOST_LEAVES or asked != set(names):
        return None
    nodes = np.arange(tree.node_count)
    branch = answer(tree.questions, tree.as_compared(values), 0 * nodes, nodes)
    sets = [each for size in range(len(names) + 1) for each in combinations(names, size)]
    ends = {known: list(_ends(tree, branch, known, 0, [])) for known in sets}
    chances = {known: [prod(a / b for a, b in way) for way, _ in ends[known]] for known in sets}
    reached = {known: [tree.value[node, output] for _, node in ends[known]] for known in sets}
    estimate = {known: _weighted(chances[known], *reached[known]) for known in sets}

    def steps(name: str) -> Iterator[tuple[int, float, float]]:
        """For each set without the column: 1 / its weight, and the estimates after and before."""
        for known in sets:
            if name not in known:
                more = tuple(each for each in names if each in (*known, name))
                yield len(names) * comb(len(names) - 1, len(known)), estimate[more], estimate[known]

    def redone(name: str, places: int) -> str:
        shown = ((n, *(float(decimal_text(v, places)) for v in two)) for n, *two in steps(name))
        return decimal_text(sum((after - before) / n for n, after, before in shown), decimals)

    phi = {name: redone(name, decimals + 12) for name in names}
    tried = range(decimals, decimals + MOST_EXTRA + 1)
    places = min(tried, key=lambda p: sum(redone(name, p) != phi[name] for name in names))
    text = partial(_term, decimals=places)
    sums = [
        {
            "terms": [f"{f'1/{n} × ' * (n > 1)}({text(a)} − {text(b)})" for n, a, b in steps(name)],
            "result": f"{'=' if redone(name, places) == phi[name] else '≈'} {phi[name]}",
        }
        for name in names
    ]
    lines = []
    for known in sets:
        formula = partial(_weighted, chances[known])
        digits, adds_up = term_decimals(formula, reached[known], estimate[known], places)
        terms = [_product(tree, way, node, output, digits) for way, node in ends[known]]
        are_whole = all(n % 1 == 0 for way, _ in ends[known] for pair in way for n in pair)
        shows = are_whole and adds_up and len(terms) <= 8
        result = short_text(estimate[known], places)
        lines.append([", ".join(known) or "nothing", terms if shows else [], result])
    return {"estimates": lines, "sums": sums}


def _ends(
    tree: Tree, branch: Array, known: Sequence[str], node: int, way: Fractions
) -> Iterator[tuple[Fractions, int]]:
    """The nodes where the row may end, each with the fractions that make its chance of that."""
    below = tree.children(node)
    if below and (tree.columns[tree.feature[node]].name not in known or branch[node] == SPREAD):
        whole = tree.weight[below].sum()
        if way and way[-1][0] == whole:  # 7/12 × 4/7 is 4/12
            way, whole = way[:-1], way[-1][1]
        for child in below:
            if tree.weight[child]:
                yield from _ends(tree, branch, known, child, [*way, (tree.weight[child], whole)])
    elif branch[node] == STOP:
        yield way, node
    else:
        yield from _ends(tree, branch, known, below[branch[node]], way)


def _weighted(chances: Sequence[float], *values: float) -> float:
    return sum(chance * value for chance, value in zip(chances, values, strict=True))


def _product(tree: Tree, way: Fractions, node: int, output: int, decimals: int) -> str:
    """A chance times a node's value. A class's share is written as the counts that make it."""
    value, count = _term(tree.value[node, output], decimals), tree.counts[node, output]
    if tree.classes is not None and 0 < count < tree.weight[node] and not tree.weight[node] % 1:
        value = value if count % 1 else f"{count_text(count)}/{count_text(tree.weight[node])}"
    return " × ".join([*(f"{count_text(a)}/{count_text(b)}" for a, b in way), value])


def _term(number: float, decimals: int) -> str:
    return bracketed(short_text(number, decimals))


def signed(number: float, decimals: int) -> str:
    text = decimal_text(number, decimals)
    return f"+{text}" if float(text) > 0 else text
