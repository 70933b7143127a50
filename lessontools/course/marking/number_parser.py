"""Parse a typed number, with its name, unit or arithmetic. The text is never executed.

`quiz.js` implements the same steps and receives the patterns in `NUMBER_READER`, so they use only
syntax that Python and JavaScript interpret alike.
"""

import math
import operator
import re
import unicodedata
from collections.abc import Callable, Sequence

Rewrite = tuple[str, str]

MAX_NUMBER_LENGTH = 120
HOW_TO_TYPE = "Give one number, such as 0.125, 1/8 or 12.5%."
NEGATION = r"\b(?:not|never|cannot|neither|nor)\b|n['’]t\b"
# Words that offer an alternative or withdraw the answer.
HEDGE = (
    r"\b(?:or|either|maybe|perhaps|possibly|probably|might|guess|(?:un)?sure|idea|clue|know"
    r"|tell|depends|but|except|unless|between|versus|vs|wrong|incorrect|actually)\b"
)

_SMALL_INTEGERS = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"]
_DENOMINATORS = {"hal(?:f|ves)": 2, "thirds?": 3, "(?:quarter|fourth)s?": 4, "fifths?": 5}
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sqrt": math.sqrt,
    "ln": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "exp": math.exp,
    "sigmoid": lambda x: 1 / (1 + math.exp(-x)),
}
_FUNCTION = "|".join(_FUNCTIONS)
# These words change a number's value. Any other word is a name or a unit, and is skipped.
_RESERVED = (
    "yes|no|than|least|most|fewer|less|more|over|under|above|below|plus|times|twice|double|half"
    "|halves|(?:third|quarter|fourth|fifth|sixth|seventh|eighth|ninth|tenth)s?|dozen|point|nats?"
    f"|(?:hundred|thousand|million|billion)(?:th)?s?|mille|squared|cubed|log|pi|{_FUNCTION}"
    "|(?:square|cube) root|root of|almost|nearly|too"
)
_WORD = rf"(?!(?:{_RESERVED})\b)[a-zα-ω][a-zα-ω_'-]*"
_INTEGER_START = r"(?<![\d.,/%^])"

REWRITES: list[Rewrite] = [
    # Not one value: a hedge, a range such as 4-5, or a list before an equals sign.
    (rf"^.*(?:{HEDGE}|{NEGATION}|!=|≠|\d[^=()]*(?:[,;]| and) [^=()]*=).*$|^\d+[-–]\d+$", ""),
    (r"\bnp\.(?:float|int)\d+|[$£€#`]|^[~≈=] ?|[.?]+$", ""),
    (rf"(?<=[\d%]) \({_WORD}(?: {_WORD})*\)$", ""),
    (r"\+/?-", "±"),
    (r"[−–-] ?|\b(?:minus|negative) ", "-"),
    (r"\blog[ -]odds\b|\b(?:f1|r2)\b|(?<!\d )\bsquared(?= [a-z])|\bbias\^?2", "name"),
    # Numbers in words
    *((rf"\b{word}\b", str(value)) for value, word in enumerate(_SMALL_INTEGERS)),
    *((rf"\b{word}\b", f"{tens}0_") for tens, word in enumerate(_TENS, 2)),
    (r"0_[- ]([1-9])\b|(0)_(?!\d)", r"\1\2"),
    *((rf"^(?:the )?{word}(?: rule| 1)?$", str(n)) for n, word in enumerate(_ORDINALS, 1)),
    (r"(?<=\d)(?:st|nd|rd|th)\b", ""),
    ("^half$", "1 half"),
    ("^a (?=half|third|quarter|fifth)", "1 "),
    *((rf"(?<=\d)[- ]{word}$", f"/{value}") for word, value in _DENOMINATORS.items()),
    (r" ?(?:per ?cent(?:age points?)?|pct)\b", "%"),
    # Operators
    (r"\*\*", "^"),
    ("√", "sqrt "),
    (rf"({_FUNCTION}) \(", r"\1("),
    (r"\b(ln|log2|log10) (\d+/\d+)", r"\1(\2)"),
    (r"[×·]|(?<=[\d)])(?<!^0) ?(?:x|times) ?(?=[\d(])", "*"),
    (r"(?<=[\d)]) plus ", "+"),
    (r" ?(?:[÷⁄]|divided by) ?", "/"),
    (rf"{_INTEGER_START}([\d.]+)(?: {_WORD})*? (?:out of|of|in|over)(?: the)? (?=\d)", r"\1/"),
    (rf"{_INTEGER_START}(\d+) (\d+/\d+)(?![\d.,])", r"(\1+\2)"),
    # "name: 5", "x <= 5", "x < 2.5" and "0.5 (1/2)" are equations. "depth > 5" is not.
    (r"(?<=[a-zα-ω)])\d* ?(?::|[<>]=|[≤≥]|[<>](?= ?-?\d*[.,]\d))|≈", "="),
    (r"(?<=[\d%]) \(([^()]*)\)$", r"=\1"),
    (" ?= ?", "="),
    (rf"(^|=)(?:{_WORD} )+", r"\1"),
    (r"(\d) [a-z]=", r"\1="),  # so that both values in "g = 0.3 g = 0.6" are compared
    (rf"(?:(?: (?=[^=]{{2}}){_WORD})+|bits?)(?==|$)", ""),  # 8 leaves, but not 8 k
]

_GROUPED_DIGITS = r"(?<![\d.,])[1-9]\d{0,2}(?:[, _]\d{3})+(?![\d,])"
_TOKEN = rf"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|{_FUNCTION}|\S"
_UNARY_PRECEDENCE = 4
_OPERATORS: dict[str, tuple[int, Callable[[float, float], float]]] = {
    # A mean with its spread is the mean. An integer or a wide interval is a hedge.
    "±": (1, lambda mean, spread: mean if mean % 1 and abs(spread) < abs(mean) / 4 else math.nan),
    "+": (2, operator.add),
    "-": (2, operator.sub),
    "*": (3, operator.mul),
    "/": (3, operator.truediv),
    "^": (5, math.pow),
}


def strip_quotes(text: str) -> str:
    """Remove quotation marks from `text`, and keep apostrophes inside words."""
    return re.sub(r"""["“”]|(?<![^\W\d_])['‘’]|['‘’](?![^\W\d_])""", "", text)


def apply_rewrites(text: str, rewrites: Sequence[Rewrite]) -> str:
    """Lower-case `text`, collapse its whitespace and apply each (pattern, replacement) in order."""
    text = " ".join(strip_quotes(text).lower().split())
    for pattern, replacement in rewrites:
        text = re.sub(pattern, replacement, text, flags=re.ASCII)
    return text.strip()


def export_rewrites(rewrites: Sequence[Rewrite]) -> list[Rewrite]:
    """Return `rewrites` with group references in JavaScript's syntax."""
    return [(pattern, replacement.replace("\\", "$")) for pattern, replacement in rewrites]


NUMBER_READER = {
    "rewrites": export_rewrites(REWRITES),
    "longest": MAX_NUMBER_LENGTH,
    "help": HOW_TO_TYPE,
}


def parse_numbers(text: str) -> list[float]:
    """Return the values that `text` can mean: with a decimal comma, then with digit grouping.

    >>> [parse_numbers(text) for text in ("1 3/4 bits", "Gini = 1 - 0.5", "1,380", "4 or 5")]
    [[1.75], [0.5], [1.38, 1380.0], []]
    """
    if len(text := " ".join(text.split())) > MAX_NUMBER_LENGTH:
        return []
    # NFKC would join a vulgar fraction or an exponent to the digit before it.
    text = re.sub(r"(?<=[0-9)])(?=[⁰¹²³⁴-⁹⁻])", "^", re.sub("(?=[¼-¾⅐-⅞])", " ", text))
    text = apply_rewrites(unicodedata.normalize("NFKC", text), REWRITES)
    ungrouped = re.sub(_GROUPED_DIGITS, lambda match: re.sub("[, _]", "", match[0]), text)
    values = (_evaluate_equation(form.replace(",", ".")) for form in (text, ungrouped))
    return list(dict.fromkeys(value for value in values if value is not None))


def _evaluate_equation(text: str) -> float | None:
    """Return the value of the last side, or None if another numeric side contradicts it."""
    *earlier_sides, last_side = text.split("=")
    if (result := _evaluate_expression(last_side)) is None:
        return None
    for side in earlier_sides:
        if (value := _evaluate_expression(side)) is not None:
            tolerance = max(_get_precision(side, value), _get_precision(last_side, result))
            if abs(value - result) > 0.99 * tolerance:
                return None
    return result


def _get_precision(side: str, value: float) -> float:
    """Return the step of a literal's last digit, or 1% of an expression with rounded terms."""
    literal = re.fullmatch(r"[-+]?\d*\.?(\d*) ?(%?)", side)
    return 10.0 ** -(len(literal[1]) + 2 * len(literal[2])) if literal else abs(value) / 100


def _evaluate_expression(text: str) -> float | None:
    tokens = re.findall(_TOKEN, text, flags=re.ASCII)
    try:
        value = _consume_expression(tokens, 0)
    except (ArithmeticError, ValueError, IndexError):
        return None
    return None if tokens else value


def _consume_expression(tokens: list[str], min_precedence: int) -> float:
    """Evaluate and remove leading `tokens`, up to an operator below `min_precedence`."""
    value = _consume_operand(tokens)
    while math.isfinite(value):
        token = tokens[0] if tokens else ""
        symbol = "*" if token == "(" or token in _FUNCTIONS else token  # as in 120 ln 2
        if symbol not in _OPERATORS or _OPERATORS[symbol][0] < min_precedence:
            return value
        if symbol == token:
            tokens.pop(0)
        precedence, operation = _OPERATORS[symbol]
        value = operation(value, _consume_expression(tokens, precedence + (symbol != "^")))
    raise ValueError(f"The value {value} is not finite.")


def _consume_operand(tokens: list[str]) -> float:
    token = tokens.pop(0)
    if token in ("+", "-"):
        return (-1 if token == "-" else 1) * _consume_expression(tokens, _UNARY_PRECEDENCE)
    if token in _FUNCTIONS:
        return _FUNCTIONS[token](_consume_operand(tokens))
    if token == "(":
        value = _consume_expression(tokens, 0)
        if tokens.pop(0) != ")":
            raise ValueError("A closing parenthesis is missing.")
    else:
        value = math.e if token == "e" else float(token.encode())  # bytes: ASCII digits only
    if tokens[:1] == ["%"]:
        tokens.pop(0)
        return value / 100
    return value
