"""Find the numbers in text or LaTeX, and say whether an output bears one out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

_NUMERAL = re.compile(
    r"""
    (?P<about>(?:\b(?:about|around|roughly|nearly|almost|some)|≈)\s*)?
    (?P<minus>-)?
    (?<![A-Za-z0-9_])(?<![0-9]\.)  # not the digits of a name such as C4.5 or x_1
    (?P<digits>(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?|(?<![.)\]])\.[0-9]+)
    (?P<power>e[-+]?[0-9]{1,3}\b)?
    (?P<percent>\s?%|\s(?:per\s?cent|percentage\spoints?)\b)?
    """,
    re.X | re.I,
)
_FRACTION = re.compile(r"(?<![\w.,])([0-9]+) ?/ ?([1-9][0-9]*)(?![.,]?[0-9])")
_TO_PLAIN = [
    (r"−", "-"),
    (r"(?<=[0-9])(\{,\}|\\,|[\u2009\u202f])(?=[0-9]{3}(?![0-9]))", ","),
    (r"(\\[,;! ])?\\%", "%"),
    (r"\s*(?:\\times|\\cdot|×)\s*10\^\{?(-?[0-9]+)\}?", r"e\1"),
    (r"\\[dt]?frac\s*(?:\{([0-9]+)\}|([0-9]))\s*(?:\{([0-9]+)\}|([0-9]))", r" \1\2/\3\4 "),
    (r"\\approx", "≈"),
]
# Indices, whole powers and spacing say how a formula is laid out, not what was measured.
_LAYOUT = re.compile(r"[_^](\{[^{}.]*\}|[0-9])|\\\\\[[^\]]*\]|\\hspace\{[^{}]*\}")
_A_PRODUCT = re.compile(r"\s*(/\s*[0-9]+\s*)?([×·*(]|log|ln|times|cdot)")


@dataclass(frozen=True)
class Numeral:
    """A number as it was written: `value` keeps its decimal places, so 0.50 is not 0.5."""

    text: str
    value: Decimal
    percent: bool = False
    approximate: bool = False
    either_sign: bool = False  # the minus of -0.4 log 0.4 may belong to the formula
    fraction: Decimal | None = None  # 0.75 for both the 3 and the 4 of 3/4

    @property
    def values(self) -> list[Decimal]:
        """Everything that it can stand for: 45.9% is 45.9 or 0.459."""
        scaled = [self.value, self.value.scaleb(-2)] if self.percent else [self.value]
        return scaled + [-value for value in scaled if self.either_sign]


def numerals(text: str, maths: bool = False) -> Iterator[Numeral]:
    r"""Every number in the text, in order.

    >>> [n.text for n in numerals("C4.5 gets 91.2% of 4,601 rows at depth-2, or −0.3")]
    ['91.2%', '4,601', '2', '-0.3']
    >>> [n.text for n in numerals(r"x_{12}^3 - \frac{5}{12} \le4{,}601", maths=True)]
    ['5', '12', '4,601']
    """
    for pattern, plain in _TO_PLAIN:
        text = re.sub(pattern, plain, text)
    if maths:
        text = re.sub(r"\\([A-Za-z]+)", r" \1 ", _LAYOUT.sub(" ", text))
        text = re.sub(r"(?<=[=(≈,])\s*-\s+", " -", text)
        text = re.sub(r"([0-9)}\]]|\b[A-Za-z])\s*-", r"\1 - ", text)
    quotients = {
        part.start(side): Decimal(part[1]) / Decimal(part[2])
        for part in _FRACTION.finditer(text)
        for side in (1, 2)
    }
    for found in _NUMERAL.finditer(text):
        before = text[max(found.start("minus") - 1, 0) : max(found.start("minus"), 0)]
        negative = bool(found["minus"]) and not re.match(r"[\w)\]%-]", before)
        written = "-" * negative + found["digits"] + (found["power"] or "")
        yield Numeral(
            written + "%" * bool(found["percent"]),
            Decimal(written.replace(",", "")),
            percent=bool(found["percent"]),
            approximate=bool(found["about"]),
            either_sign=negative and bool(_A_PRODUCT.match(text, found.end())),
            fraction=quotients.get(found.start("digits")),
        )


def _last_place(value: Decimal) -> Decimal:
    return Decimal(1).scaleb(int(value.as_tuple().exponent))


def borne_out(quoted: Numeral, printed: set[Decimal]) -> bool:
    """Whether some printed value, rounded as the quoted one is, equals it.

    >>> printed = {Decimal("0.4592")}
    >>> [borne_out(n, printed) for n in numerals("0.46, 45.9%, 45/98, 0.45, 0")]
    [True, True, True, True, False, False]
    """
    if quoted.fraction is not None:
        for value in printed:
            place = _last_place(value)
            slack = place / 2 if place <= Decimal("0.001") else 0
            if place < 1 and abs(value - quoted.fraction) <= slack:
                return True
    # A whole number is a count, and exact, unless it is a percentage or follows "about".
    if _last_place(quoted.value) == 1 and not (quoted.approximate or quoted.percent):
        return any(value in printed for value in quoted.values)
    for value in quoted.values:
        rounded = quoted.approximate and _last_place(quoted.value) == 1 and not quoted.percent
        slack = _last_place(value.normalize() if rounded else value) / 2
        if any(abs(value - other) <= slack for other in printed):
            return True
    return False
