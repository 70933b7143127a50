"""Turn what a cell prints and shows into messages for the page."""

import io
import sys
from base64 import b64encode
from collections.abc import Callable
from pprint import pformat
from typing import Any

Output = dict[str, Any]

# An endless loop that prints must leave the page able to answer Stop.
MOST_CHARACTERS, MOST_OUTPUTS = 100_000, 2_000
FIGURE_DPI = 100  # CSS pixels to the inch. A figure is drawn at twice that, for sharp screens.


class Outputs:
    def __init__(self, send: Callable[[Output], None]) -> None:
        self.send = send
        self.lives: list[Any] = []  # the interactives whose controls call back
        self.start()

    def start(self) -> None:
        self.characters = self.count = 0
        self.is_cut = False
        self.shown: list[Output] = []
        self.kind, self.unsent = "text", ""

    def finish(self) -> None:
        self.show_figures()
        self.flush()

    def stream(self, kind: str) -> io.TextIOBase:
        outputs = self

        class Stream(io.TextIOBase):
            encoding = "utf-8"

            def write(self, text: str) -> int:
                outputs.write(kind, text)
                return len(text)

            def flush(self) -> None:
                outputs.flush()

        return Stream()

    def write(self, kind: str, text: str) -> None:
        if kind != self.kind:
            self.flush()
        self.kind, self.unsent = kind, self.unsent + text
        if "\n" in text or len(self.unsent) > MOST_CHARACTERS:
            self.flush()

    def flush(self) -> None:
        text, self.unsent = self.unsent, ""
        if text:
            self._add({"kind": self.kind, "text": text})

    def _add(self, output: Output) -> None:
        if self.is_cut:
            return
        text, room = output.get("text", ""), MOST_CHARACTERS - self.characters
        self.characters += len(text)
        self.count += 1
        self.shown.append(output | {"text": text[:room]})
        self.send(self.shown[-1])
        if len(text) > room or self.count == MOST_OUTPUTS:
            self.is_cut = True
            self.send({"kind": "warning", "text": "\nThe rest of this long output is not shown.\n"})

    def display(self, value: Any) -> None:
        self.flush()
        records = sys.modules.get("lessontools.instructor.assignments.records")
        if records and isinstance(value, records.Receipt):  # kept however much came before it
            receipt = {"kind": "receipt", "text": repr(value)}
            self.shown.append(receipt | {"bundle": value._repr_mimebundle_()})
            self.send(receipt)
        elif self.is_cut:
            return
        elif _method(value, "_ipython_display_"):
            value._ipython_display_()
        else:
            self._add(self._rendered(value))

    def _rendered(self, value: Any) -> Output:
        if (figure := sys.modules.get("matplotlib.figure")) and isinstance(value, figure.Figure):
            return _figure(value)
        is_plain = type(value) in (list, dict, set, tuple)
        text = pformat(value, compact=True, sort_dicts=False) if is_plain else repr(value)
        shell = sys.modules.get("lessontools.widgets.shell")
        if shell and isinstance(value, shell.Interactive):  # the only HTML whose scripts may run
            if not hasattr(value, "panel"):
                return {"kind": "interactive", "html": value._repr_html_(), "text": text}
            self.lives.append(value.panel)
            live = {"kind": "live", "live": len(self.lives) - 1, "text": text}
            return live | value.panel.for_page()
        # scikit-learn's diagram of a model is nothing without its own style sheet.
        for kind in () if hasattr(value, "get_params") else ("html", "markdown"):
            if (method := _method(value, f"_repr_{kind}_")) and (markup := method()):
                return {"kind": kind, kind: str(markup), "text": text}
        return {"kind": "value", "text": text}

    def act(self, live: int, name: str, value: Any) -> None:
        self.lives[live].act(name, value)
        self.send({"kind": "live", "live": live} | self.lives[live].for_page())

    def show_figures(self) -> None:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            try:
                for number in pyplot.get_fignums():
                    self.display(pyplot.figure(number))
            finally:
                pyplot.close("all")


def _method(value: Any, name: str) -> Any:
    """Asked of the type, since a class has its instances' methods and a table its columns."""
    return getattr(value, name, None) if hasattr(type(value), name) else None


def _figure(figure: Any) -> Output:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=2 * FIGURE_DPI, bbox_inches="tight")
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(figure)
    png = picture.getvalue()
    width = int.from_bytes(png[16:20]) // 2  # where a PNG's header keeps it
    return {"kind": "figure", "png": b64encode(png).decode(), "width": width}
