"""Chores that every matplotlib view shares. None of them touches the global settings."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.legend import Legend

from lessontools.views.style import FAINT, GREY

NOTE_SIZE = 9
_LETTERS_AN_INCH = 14


def axes_for(ax: Axes | None, height: float = 3.6) -> Axes:
    """The user's axes, or those of a new figure."""
    if ax is None:
        _, ax = plt.subplots(figsize=(6.4, height), layout="constrained")
        ax.spines[["top", "right"]].set_visible(False)
    elif not isinstance(ax, Axes):
        raise TypeError(
            f"ax must be one matplotlib Axes, not a {type(ax).__name__}. "
            "After fig, axes = plt.subplots(1, 2), pass ax=axes[0]."
        )
    return ax


def add_legend(ax: Axes, handles: Sequence[Any], labels: Sequence[Any], **options: Any) -> Legend:
    """A legend whose labels stay text, even with a $ in them or a _ in front."""
    look: dict[str, Any] = {
        "frameon": True,
        "framealpha": 0.9,
        "edgecolor": FAINT,
        "handletextpad": 0.4,
    }
    legend = ax.legend(handles, [" "] * len(handles), **(look | options))
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set(text=str(label), parse_math=False)
    legend.get_title().set_parse_math(False)
    return legend


def add_note(ax: Axes, sentences: Sequence[str]) -> None:
    """Small print beneath the axis label."""
    if sentences:
        inches = ax.bbox.width / ax.figure.dpi
        ax.annotate(
            fill(" ".join(sentences), max(20, int(_LETTERS_AN_INCH * inches))),
            xy=(0, 0),
            xycoords=("axes fraction", ax.xaxis.label),
            xytext=(0, -5),
            textcoords="offset points",
            va="top",
            color=GREY,
            fontsize=NOTE_SIZE,
            parse_math=False,
        )
