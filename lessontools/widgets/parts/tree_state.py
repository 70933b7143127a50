"""A tree, in the form that `tree.js` draws."""

import re
from collections.abc import Collection, Sequence
from textwrap import wrap

import numpy as np

from lessontools.core.questions import MULTIWAY, THRESHOLD
from lessontools.core.tree import Tree
from lessontools.core.wording import Wording
from lessontools.views.conditions import gaps_named, node_limits
from lessontools.views.digits import number_text, rounded_counts
from lessontools.views.lines import shortened
from lessontools.views.meaning import amount_text, counted_in, verb_of
from lessontools.widgets.parts.chart_state import State, legend_state, tones
from lessontools.widgets.parts.figures import impurity_text

_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠"}
_SIGN = re.compile(r"(?<!\S)[<>!]=(?= )")
_OPERATOR_NOTE = (
    "A split has < in place of ≤ where the model's floating-point rounding sends a value equal to "
    "the threshold down the no branch."
)
_NOTE_LINE = 64  # letters on a line under a saved picture
_LINE = 17  # letters on a line of a card


def typeset(text: str, name: str = "") -> str:
    """A condition with the signs that a person writes. The column's `name` is left as it is.

    >>> typeset("<= 82.5")
    '≤ 82.5'
    """
    parts = text.split(name, 1) if name else [text]
    return name.join(_SIGN.sub(lambda sign: _SIGNS[sign[0]], part) for part in parts)


def tree_state(tree: Tree, span: Sequence[float] | None = None) -> State:
    """Lists with an entry for each node, and what `legend` needs.

    `parent`, `children`, `feature`, `rows` and `counts` are the tree's own. `asks` has the lines
    of a node's question, `edge` the answer that leads to it, and `clause` that step of its rule.
    `says` is a position in `classes`, or a mean as text. `span` sets the ends of a numeric
    target's colour scale; pass a scatter's `target_span` to match it.

    >>> import lessontools as lt
    >>> state = tree_state(lt.CARTClassifier(max_depth=1).fit(*lt.load("churn")).tree_)
    >>> state["asks"], state["edge"]
    ([['bill ≤ 82.5?'], 0, 0], ['', 'yes', 'no'])
    """
    n = tree.node_count
    asks: list[list[str] | int] = [0] * n
    children: list[list[int] | int] = [0] * n
    edge, clause = [""] * n, [""] * n
    operators: set[str] = set()
    for node in np.flatnonzero(~tree.is_leaf).tolist():
        question, below = tree.question(node), tree.children(node)
        asks[node], children[node] = _lines(question), below
        if question.kind == THRESHOLD:
            operators.update(test.partition(" ")[0] for test in question.tests)
        for child, label in zip(below, _edges(question), strict=True):
            edge[child] = label
    asked = tree.feature[tree.parent].tolist()
    for node, limits in node_limits(tree, gaps_named(tree)):
        if node:
            text = shortened(limits[asked[node]].text)
            clause[node] = typeset(text, tree.columns[asked[node]].name)
    state: State = {"parent": tree.parent, "children": children, "feature": tree.feature}
    state |= {"asks": asks, "edge": edge, "clause": clause, "rows": rounded_counts(tree.weight)}
    state["criterion"] = tree.criterion
    if (unit := counted_in(tree)) != "rows":
        state["unit"] = unit
    if tree.meaning.rate is not None:
        state["verb"] = verb_of(tree)
    if tree.meaning.notes:
        state["notes"] = [line for note in tree.meaning.notes for line in wrap(note, _NOTE_LINE)]
    if {"<", "<="} <= operators:
        state["operatorNote"] = _OPERATOR_NOTE
    if tree.classes is None:
        means = tree.value[:, 0]
        span = span or (means.min(), means.max())
        state |= {
            "says": [number_text(mean, 5) for mean in means.tolist()],
            "tone": tones(means, span),
        }
        state["impurity"] = ["" if np.isnan(each) else number_text(each) for each in tree.impurity]
    else:
        state["says"] = np.argmax(tree.prediction[:, None] == tree.classes, axis=1)
        state["named"] = [class_text(tree.target, str(k), edge) for k in tree.classes.tolist()]
        state["counts"] = rounded_counts(tree.counts)
        state["impurity"] = [impurity_text(each, numeric=False) for each in tree.impurity.tolist()]
    return state | legend_state(tree.target, tree.classes, span or (0, 1))


def prediction_text(state: State, node: int) -> str:
    says = state["says"][node]
    return state["named"][says] if "classes" in state else says


def size_text(state: State, node: int) -> str:
    return amount_text(state["rows"][node], state.get("unit", "rows"))


def depth_that_fits(tree: Tree, most_nodes: int) -> int:
    """The greatest depth down to which the tree has no more than this many nodes."""
    return int(np.searchsorted(np.cumsum(np.bincount(tree.depth)), most_nodes, side="right")) - 1


def class_text(target: str, name: str, answers: Collection[str] = ()) -> str:
    """A class that could be read as an edge's answer gets the target's name, or else "class".

    >>> class_text("churn", "no"), class_text("y", "no"), class_text("y", "setosa")
    ('churn: no', 'class: no', 'setosa')
    """
    if name in answers or re.fullmatch(r"y|yes|n|no|true|false|-?[\d.]+", name, re.IGNORECASE):
        return f"{'class' if target == 'y' else shorten(target, 13)}: {name}"
    return name


def _lines(question: Wording) -> list[str]:
    """The question on at most three short lines. `lt.rules` has it in full."""
    name = question.column.name
    if question.kind == MULTIWAY:
        return [f"{shorten(name, 26)}?"]
    test = f"{typeset(question.answers[0])}?"
    if len(name) + len(test) < _LINE:
        return [f"{name} {test}"]
    return [
        shorten(name, 26),
        *wrap(test, 26, max_lines=2, placeholder=" …?", break_on_hyphens=False),
    ]


def _edges(question: Wording) -> list[str]:
    if question.kind == MULTIWAY:
        return [shorten(each.removeprefix("= "), 22) for each in question.answers]
    takes_gaps = question.answers[1] != question.tests[1]
    return ["yes", "no or missing" if takes_gaps else "no"]


def shorten(text: str, max_length: int) -> str:
    """Truncate `text`, but never inside a number. shell.js does the same.

    >>> shorten("income above 125000", 16), shorten("1234567 and over", 5), shorten("123456", 4)
    ('income above …', '1234567…', '123456')
    """
    if len(text) <= max_length:
        return text
    end = max_length - 1
    for number in re.finditer(r"[-−]?[0-9]+(?:[.,][0-9]+)*", text):
        if number.start() < end < number.end():
            end = number.start() or number.end()  # a leading number is kept whole
            break
    return f"{text[:end]}…" if end < len(text) else text
