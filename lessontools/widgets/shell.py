"""The shell that every interactive shares: Python computes a state, and a script shows it.

An interactive called `name` is a function that returns `Interactive(name, state, summary, still)`,
and a script `name.js` (with `name.css` beside it, if it needs one) that defines

    function show(root, state) { root.append(...) }

A script is found by its name, wherever it lies in the package, so no two may share one. For a
script outside the package, pass its `folder`.

The output is one piece of HTML that needs no kernel and no network. `show` runs once, perhaps
while the page hides it. Never set `innerHTML` or an `id`; start every class with `lt-`.

The script can call whatever is in these files. Each function's comment gives its options.

    shell.js   always           el, svg, slider, choice, button, controls, panel, panels,
                                readout, stat, table, legend, marker, tally, tone, fixed
    chart.js   uses=["chart"]   chart: axes, points, boxes, lines, bands, rules, dots
    tree.js    uses=["tree"]    treeView, describe, facts, pathTo, leavesOf
    regions.js uses all three   regionChart: a tree's boxes or steps, on a chart

Their states come from `chart_state.py` (`axis_state`, `scatter_state`), `tree_state.py` and
`region_state.py`.
Colours are the CSS variables at the top of `shell.css`, which follow the host's theme.

`still` is what shows when scripts are stripped: `still_table(frame)`, `still_picture(svg, alt)`,
`still_text(text)`, or several added together. A printed page keeps the live pictures and drops the
controls.
"""

import json
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zlib import crc32

import numpy as np
from markupsafe import Markup, escape

from lessontools.data.saving import write_whole
from lessontools.views.digits import decimal_text
from lessontools.views.style import RAMP, class_colour

if TYPE_CHECKING:
    import pandas as pd

PACKAGE = Path(__file__).parent.parent
# With no slash in it, a line has no comment that its line break would have to end.
_OPTIONAL_LINE_BREAK = re.compile(r"(?m)^([^/\n]*[;{,])\n")
_CSS_PADDING = re.compile(r"""("[^"\n]*"|'[^'\n]*')|\s*([{};])\s*|([:,]) +""")  # strings are kept
_COMMENT = re.compile(r"//.*|/\*[^*]*\*/")
_COLOURS = [f"--lt-c{k}:{class_colour(k)}" for k in range(16)]
_COLOURS += [f"--lt-t{step}:{colour}" for step, colour in enumerate(RAMP)]
_PALETTE = f".lt {{{';'.join(_COLOURS)}}}\n"

# The two classes that end in "ignore" stop MathJax reading "$5 to $9" as a formula.
OPENING = '<div class="lt mathjax_ignore tex2jax_ignore" data-lt='
_CONTENT = Markup('<div class="lt-still">{}</div><script type="application/json">{}</script>')
_PAGE = Markup(
    '<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><title>{title}</title>'
    '<meta name="viewport" content="width=device-width, initial-scale=1">'
    '<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,"></head>'
    '<body><main style="max-width:1100px;margin:auto">{output}</main></body></html>\n'
)


@dataclass(frozen=True, repr=False, eq=False)
class Interactive:
    """Shows itself in a notebook. `print` gives its key numbers, and `save` a page of its own.

    `state` may hold NumPy values; NaN and infinities reach the script as null. `folder` holds the
    interactive's own script, if the package does not.

    >>> Interactive("draw", {}, "A tree with 4 leaves")
    A tree with 4 leaves
    """

    name: str
    state: Mapping[str, Any]
    summary: str
    still: str = ""
    uses: Sequence[str] = ()
    folder: Path | None = None

    def __repr__(self) -> str:
        return self.summary

    def _repr_html_(self) -> str:
        own = self.name if self.folder is None else Path(self.folder, self.name).absolute()
        scripts = [find_script(part) for part in ("shell", *self.uses, own)]
        state = json.dumps(plain(self.state), separators=(",", ":")).replace("<", "\\u003c")
        content = _CONTENT.format(self.still or still_text(self.summary), Markup(state))
        return output(self.name, content, scripts)

    def page(self) -> str:
        """A whole HTML document that holds only this interactive."""
        title = self.name.replace("_", " ").capitalize()
        return str(_PAGE.format(title=title, output=Markup(self._repr_html_())))

    def save(self, path: str | PathLike[str], overwrite: bool = False) -> Path:
        """Write a page that works in any browser, offline. It holds the data that it shows."""
        path, formats = Path(path).expanduser(), self._formats()
        if path.suffix.lower() not in formats:
            raise ValueError(f"End the file's name with {' or '.join(formats)}, not {path.name!r}.")
        write_whole(path, formats[path.suffix.lower()](), overwrite)
        return path

    def _formats(self) -> dict[str, Any]:
        return {".html": self.page}


def plain(value: Any) -> Any:
    """The value as JSON holds it. Floats lose the last digits, which differ between machines."""
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers, a Series or an Index
        value = value.tolist()
    if isinstance(value, float):
        if not np.isfinite(value):
            return None
        value = float(f"{value:.12g}")
        return int(value) if value.is_integer() and abs(value) < 1e15 else value
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | range):
        return [each if type(each) in (int, str) else plain(each) for each in value]
    return value


def still_text(text: str) -> Markup:
    return Markup('<p style="white-space:pre-wrap">{}</p>').format(text)


def still_table(frame: "pd.DataFrame") -> Markup:
    """A table without its index. Floats get four decimals; pass text for anything else."""

    def line(tag: str, cells: Any) -> Markup:
        texts = (decimal_text(cell) if _is_finite_float(cell) else cell for cell in cells)
        parts = (Markup("<{0}>{1}</{0}>").format(tag, text) for text in texts)
        return Markup("<tr>{}</tr>").format(Markup().join(parts))

    body = Markup().join(line("td", cells) for cells in frame.itertuples(index=False))
    table = Markup('<table class="lt-table"><thead>{}</thead><tbody>{}</tbody></table>')
    return table.format(line("th", frame.columns), body)


def titled_table(title: str, frame: "pd.DataFrame") -> tuple[str, Markup]:
    """An interactive's `summary` and its `still`, where both are a title above a table."""
    return f"{title}\n{frame.to_string(index=False)}", still_text(title) + still_table(frame)


def still_picture(svg: str, alt: str) -> Markup:
    """An SVG document as an image, which survives where inline SVG is removed."""
    picture = Markup('<img alt="{}" style="max-width:100%" src="data:image/svg+xml;base64,{}">')
    return picture.format(alt, b64encode(svg.encode()).decode())


def _is_finite_float(value: Any) -> bool:
    return isinstance(value, float) and bool(np.isfinite(value))


def output(name: str, content: str, scripts: Sequence[Path]) -> str:
    """An interactive's still and state, with all that they need to run."""
    code = "\n".join(map(source, scripts))
    version = f"{crc32(code.encode()):08x}"  # a notebook may hold outputs of several versions
    # The book stores an output without the scripts that it can find again by these names.
    findable = all(_scripts_called(script.stem) == [script] for script in scripts)
    parts = " ".join(script.stem for script in scripts) if findable else ""
    return (
        f'{OPENING}"{escape(name)}" data-parts="{escape(parts)}" data-script="{version}">'
        f"<style>{style_sheet(scripts)}</style>{content}<script>"
        f'(() => {{\n"use strict";\n{code}\nstart("{version}", show);\n}})();</script></div>'
    )


def find_script(name: str | Path) -> Path:
    """The package's script of this name, or the one at this absolute path."""
    if Path(name).is_absolute():
        return Path(name).with_suffix(".js")
    found = _scripts_called(str(name))
    if len(found) != 1:
        _scripts_called.cache_clear()  # so that it is found once the file is there
        raise ValueError(
            f"lessontools has {len(found)} scripts called {name}.js, and needs exactly one. "
            "For a script of your own, pass its folder: Interactive(..., folder=...)."
        )
    return found[0]


@cache
def _scripts_called(name: str) -> list[Path]:
    return list(PACKAGE.rglob(f"{name}.js"))


def style_sheet(scripts: Sequence[Path]) -> str:
    sheets = (script.with_suffix(".css") for script in scripts)
    return _PALETTE + "\n".join(source(sheet) for sheet in sheets if sheet.exists())


@cache
def source(path: Path) -> str:
    """A script or style sheet without whole-line comments and optional whitespace."""
    lines = (line.strip() for line in path.read_text("utf-8").splitlines())
    text = "\n".join(line for line in lines if line and not _COMMENT.fullmatch(line))
    if path.suffix == ".css":
        return _CSS_PADDING.sub(r"\1\2\3", text)
    return _OPTIONAL_LINE_BREAK.sub(r"\1", text)
