r"""A question's text is plain, but for `code` and \(mathematics\), which becomes MathML.

Browsers draw MathML themselves, so a formula needs no script, font or network.
"""

import re
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element

from markupsafe import Markup, escape

SPANS = re.compile(r"(`[^`]+`|\\\(.*?\\\))", re.DOTALL)
LONGEST_MATHS = 1000
MathML = list[Any]  # [tag, attributes, *children], and a child is text or another of these

_CHILDREN = dict.fromkeys(["mfrac", "mroot", "msub", "msup", "munder", "mover"], 2)
_CHILDREN |= {"msubsup": 3, "munderover": 3}
_KEPT = {  # the attributes that lay a formula out: no link, style or class
    *("accent", "columnalign", "displaystyle", "fence", "form", "largeop", "linethickness"),
    *("lspace", "rspace", "mathvariant", "maxsize", "minsize", "movablelimits", "scriptlevel"),
    *("stretchy", "width"),
}
_THIN = "0.167em"


def inline(text: str) -> Markup:
    r"""The text as HTML.

    >>> print(inline(r"Is `x <= 3` when \(x\) is $5?"))
    Is <code>x &lt;= 3</code> when <math><mrow><mi>x</mi></mrow></math> is $5?
    """
    parts = SPANS.split(text)
    parts[1::2] = [
        Markup("<code>{}</code>").format(span[1:-1]) if span[0] == "`" else _html(mathml(span))
        for span in parts[1::2]
    ]
    return Markup().join(parts)


def maths_in(text: str) -> dict[str, MathML]:
    return {span: mathml(span) for span in SPANS.findall(text) if span[0] != "`"}


@cache
def mathml(span: str) -> MathML:
    """The converter passes over what it cannot read, so its work is checked."""
    from latex2mathml.converter import convert_to_element

    if len(span) > LONGEST_MATHS:
        raise ValueError(f"Mathematics may have at most {LONGEST_MATHS} characters. Split it up.")
    latex = re.sub(r"(?<!\\)%", r"\\%", span[2:-2])  # a share, never a comment
    latex = re.sub(r"\\arg\s*\\(?=max|min)", r"\\arg", latex).replace("{aligned}", "{align*}")
    bare = re.sub(r"\\[\\{}]", "", latex)
    try:
        if bare.count("{") != bare.count("}"):
            raise ValueError("Give every { its }.")
        if r"\(" in bare:
            raise ValueError(r"Close each \( with \).")
        try:
            converted = convert_to_element(latex)
        except Exception:  # its errors have no common class, and no message
            raise ValueError(r"Finish each ^, _, \frac, \left and \begin.") from None
        return _checked(converted)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{span} cannot be typeset. {error}") from None


def _checked(node: Element) -> MathML:
    tag, kept = node.tag, {name: value for name, value in node.items() if name in _KEPT}
    text = re.sub(r"&#x([0-9A-F]{5});", lambda code: chr(int(code[1], 16)), node.text or "")
    if tag == "mi" and re.match(r"\\.", text):
        raise ValueError(rf"{text} is unknown. Check its spelling, or use \operatorname{{name}}.")
    if (tag, text) == ("mi", "&") or node.get("linebreak"):
        raise ValueError(r"Use & and \\ only inside aligned, cases, array or a matrix.")
    if len(node) != _CHILDREN.get(tag, len(node)):
        raise ValueError(r"A part is missing, as in \frac{1}.")
    if tag in ("mi", "mo") and re.fullmatch("[A-Za-z]{2,}", text):  # or p log p runs together
        tag, kept = "mo", kept | {"lspace": _THIN, "rspace": _THIN}
    elif tag == "mo" and text in ("|", "/"):
        kept |= {"lspace": "0", "rspace": "0"}
    return [tag, kept, *filter(None, [text]), *map(_checked, node)]


def _html(node: MathML | str) -> Markup:
    if isinstance(node, str):
        return escape(node)
    tag, attributes, *children = node
    pairs = Markup().join(Markup(' {}="{}"').format(*pair) for pair in attributes.items())
    return Markup("<{0}{1}>{2}</{0}>").format(tag, pairs, Markup().join(map(_html, children)))
