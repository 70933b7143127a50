"""Record a matplotlib figure as a PNG image. This module never imports matplotlib itself."""

import sys
from base64 import b64encode
from io import BytesIO
from types import ModuleType
from typing import Any

import numpy as np

from lessontools.instructor.assignments.json_values import Json

_MAX_SIDE_PIXELS, _MAX_DPI = 1200, 100
_MAX_PNG_BYTES = 600_000


def find_figure(answer: Any) -> Any:
    """Return the figure of a Figure, Axes, artist, display, list of those, or pyplot; or None."""
    if (figure_module := sys.modules.get("matplotlib.figure")) is None:
        return None
    if isinstance(answer, ModuleType) and answer.__name__ == "matplotlib.pyplot":
        return answer.gcf()
    if isinstance(answer, np.ndarray) and answer.dtype == object:
        answer = answer.ravel().tolist()
    if isinstance(answer, list | tuple) and answer:
        return find_figure(answer[0])
    candidates = answer, getattr(answer, "figure", None), getattr(answer, "figure_", None)
    return next((item for item in candidates if isinstance(item, figure_module.Figure)), None)


def record_figure(figure: Any) -> dict[str, Json]:
    """Return the base64 PNG of `figure`, and whether nothing is drawn on it."""
    dpi = min(_MAX_DPI, _MAX_SIDE_PIXELS / max(figure.get_size_inches()))
    while True:
        buffer = BytesIO()
        figure.savefig(buffer, format="png", dpi=dpi, bbox_inches="tight", facecolor="white")
        if buffer.tell() <= _MAX_PNG_BYTES:
            break
        dpi *= 0.7
    is_empty = not any(axes.has_data() or axes.texts or axes.tables for axes in figure.axes)
    return {"png": b64encode(buffer.getvalue()).decode(), "empty": is_empty}
