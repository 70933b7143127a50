"""Move a node's class shares, split it, and see what each impurity measure makes of it."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np
import pandas as pd

from lessontools.core.impurity import MEASURES
from lessontools.core.scorer import Scores
from lessontools.views.digits import decimal_text, rounded
from lessontools.widgets.shell import Interactive, titled_table

MOST_ROWS = 20


def impurity_explorer(counts: Sequence[int] = (8, 2)) -> Interactive:
    """Gini, entropy and error rate against a node's class shares, and the chord of a split.

    `counts` has the node's rows of two classes, A and B, up to 20 in all. A split's weighted
    impurity lies on the chord between its two children, and its gain is the gap up to the curve.

    >>> import lessontools as lt
    >>> lt.impurity_explorer()
    Impurity explorer: a node of 8 A and 2 B, split into 4 A, 0 B and 4 A, 2 B
       measure   node   left  right weighted   gain
          Gini 0.3200 0.0000 0.4444   0.2667 0.0533
       entropy 0.7219 0.0000 0.9183   0.5510 0.1710
    error rate 0.2000 0.0000 0.3333   0.2000 0.0000
    """
    is_pair = np.shape(counts) == (2,) and all(isinstance(each, Integral) for each in counts)
    if not is_pair or min(counts) < 0 or not 2 <= sum(counts) <= MOST_ROWS:
        raise ValueError(
            f"counts should be two whole numbers that add up to between 2 and {MOST_ROWS}, "
            f"such as (8, 2), not {counts!r}."
        )
    a, b = map(int, counts)
    n, measures = a + b, [each for each in MEASURES.values() if not each.numeric]
    shares = np.linspace(0, 1, 101)
    # Both are looked up by numbers of rows: groups[A][B], and splits[B][A sent left][B sent left].
    groups = [np.array([[size] * (n + 1 - size), range(n + 1 - size)]) for size in range(n + 1)]
    splits = [_every_split(n - in_b, in_b) for in_b in range(n + 1)]
    state = {"n": n, "b": b, "left": [(a + 1) // 2, 0]}
    scored = [[Scores(each, measure) for each in splits] for measure in measures]
    state["measures"] = [
        {
            "title": measure.title,
            "curve": rounded(measure.impurity([1 - shares, shares])),
            "groups": [rounded(measure.impurity(each)) for each in groups],
            "weighted": [rounded(each.weighted) for each in scores],
            "gain": [rounded(each.gain) for each in scores],
        }
        for measure, scores in zip(measures, scored, strict=True)
    ]
    left, lines = (a + 1) // 2, []
    for scores in (each[b] for each in scored):
        first = [scores.before, *scores.impurities, scores.weighted, scores.gain]
        lines.append([scores.measure.title, *(decimal_text(each[left, 0], 4) for each in first)])
    frame = pd.DataFrame(lines, columns=["measure", "node", "left", "right", "weighted", "gain"])
    title = (
        f"Impurity explorer: a node of {a} A and {b} B, "
        f"split into {left} A, 0 B and {a - left} A, {b} B"
    )
    summary, still = titled_table(title, frame)
    return Interactive("impurity_explorer", state, summary, still, uses=["chart"])


def _every_split(a: int, b: int) -> np.ndarray:
    """`branches[class, side, A rows sent left, B rows sent left]`."""
    left = np.indices((a + 1, b + 1), dtype=float)
    return np.stack([left, np.array([a, b])[:, None, None] - left], axis=1)
