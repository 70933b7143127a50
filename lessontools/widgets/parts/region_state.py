"""A tree's boxes on a scatter, in the form that `regions.js` draws."""

from collections.abc import Sequence

import numpy as np

from lessontools.core.tree import Tree
from lessontools.views.boxes import boxes
from lessontools.widgets.parts.chart_state import State, on_axis


def region_state(tree: Tree, features: Sequence[int], scatter: State) -> State:
    """`boxes` has [node, across, up, ends] for every node, on the axes of `scatter_state`.

    The tree may ask only about these one or two features. A side is [low, high], or "gaps" for
    the lane of missing values. A numeric target on one feature adds each node's `level`.

    >>> import lessontools as lt
    >>> tree = lt.CARTRegressor(max_depth=1).fit(*lt.load("flats")).tree_
    >>> axes = {"x": {"min": 0, "max": 120}, "y": {"min": 0, "max": 4}}
    >>> region_state(tree, [0], axes)["boxes"][1]
    [1, [0.0, 67.5], [None, None], 1]
    """
    axes = [scatter[name] for name in "xy"[: len(features)]]
    spans = [(axis["min"], axis["max"]) for axis in axes]
    found = boxes(tree, features, spans)
    edges = np.array([box[1:5] for box in found])
    across = on_axis(edges[:, :2], axes[0]).tolist()
    up = on_axis(edges[:, 2:], axes[1]).tolist() if axes[1:] else [[None, None]] * len(found)
    listed = [
        [box.node, *sides, int(box.ends)] for box, *sides in zip(found, across, up, strict=True)
    ]
    # A lane is shaded only where every gap goes one way.
    if not tree.questions.surrogates and not tree.questions.shares_gaps:
        nothing = np.full(len(tree.columns), np.nan)
        for at in (at for at, axis in enumerate(axes) if axis.get("gaps")):
            other, span = [*features[:at], *features[at + 1 :]], [*spans[:at], *spans[at + 1 :]]
            for box in boxes(tree, other, span or [(0, 1)], nothing):
                along = on_axis(box[1:3], axes[1 - at]).tolist() if other else [None, None]
                listed.append([box.node, *(("gaps", along)[:: -1 if at else 1]), int(box.ends)])
    if tree.classes is None and len(features) == 1:
        return {"boxes": listed, "level": on_axis(tree.value[:, 0], scatter["y"])}
    return {"boxes": listed}
