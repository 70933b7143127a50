"""Problems as plain HTML, which needs no script and still reads well with no style sheet.

Moodle and Canvas bring their own styles and may strip drawings, so a tree is a nested list.
`pencil_tree.css` draws that list as a tree.
"""

from collections.abc import Iterable
from functools import lru_cache
from html import escape

from markupsafe import Markup

from lessontools.course.problems.problem import Block, PrintedNode, Sums
from lessontools.widgets.quiz import wording

_TABLE = '<table border="1" cellpadding="4" style="border-collapse: collapse">'


@lru_cache(maxsize=4096)
def inline(text: str) -> Markup:
    """A question's text, with its line breaks.

    >>> print(inline("Is `x <= 3`?"))
    Is <code>x &lt;= 3</code>?
    """
    return wording.inline(text).replace("\n", Markup("<br/>"))


def blocks(items: Iterable[Block]) -> Markup:
    """A paragraph, a table, a tree or some arithmetic for each item."""
    return Markup("\n".join(map(_block, items)))


def _block(item: Block) -> str:
    if isinstance(item, str):
        return f"<p>{inline(item)}</p>"
    if isinstance(item, Sums):
        return "<pre>" + escape("\n".join(item.lines)) + "</pre>"
    if isinstance(item, PrintedNode):
        return f'<ul class="pencil-tree">{_box(item)}</ul>'
    header = "".join(f'<th scope="col">{escape(name)}</th>' for name in item.header)
    rows = "".join(f"<tr><td>{'</td><td>'.join(map(escape, row))}</td></tr>" for row in item.rows)
    return f"{_TABLE}<thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table>"


def _box(box: PrintedNode) -> str:
    name, *lines = map(escape, box.lines)
    edge = f"<i>{escape(box.edge)}<span> →</span></i> " if box.edge else ""
    words = [f"<b>{name}</b>"] * bool(name) + [f"<span>{line}</span>" for line in lines]
    below = f"<ul>{''.join(map(_box, box.children))}</ul>" if box.children else ""
    return f"<li>{edge}<span>{'<span>, </span>'.join(words)}</span>{below}</li>"
