"""Read what a student typed. Text is matched against patterns and never run."""

import re
from collections.abc import Collection, Sequence
from math import isfinite
from typing import Any

import numpy as np

from lessontools.course.marking import number_parser
from lessontools.course.marking.number_parser import HEDGE, NEGATION, parse_numbers, strip_quotes

_DECIMAL = r"(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:e[-+]?[0-9]+)?"

# exercise.js receives these patterns, so they use only syntax that JavaScript interprets alike.
NUMBER = rf"^([-+]?{_DECIMAL})(?: ?/ ?({_DECIMAL}))? ?(%)?$"
HOW_TO_TYPE = number_parser.HOW_TO_TYPE
NOT_ONE_ANSWER = f"{HEDGE}|{NEGATION}"
ITEM_PADDING = r"^(?:[\s,;:=]|and\b)+|(?:[\s,;]|\band|\bthe|\ban?)+$"
BETWEEN = r";|&|\n|->|→|\b(?:and|then|followed by)\b|(?<=\d) (?=[a-z]\w* ?(?:<?=|≤))"
INTRODUCTION = (
    r"^(?:(?:first|the|it|is|so|answer|predict(?:s|ed|ion)?"
    r"|(?:row|customer|day|node|rule|feature|column|class)s?)(?: ?[:=] ?| ))+"
)


def read_numbers(answer: Any) -> list[float]:
    """Return each value that `answer` can mean. Text such as "1,380" has two."""
    answer = only_item(answer)
    if isinstance(answer, str):
        return parse_numbers(answer)
    return [] if (number := _bare_number(answer)) is None else [number]


def read_number(answer: Any) -> float | None:
    """Return the number in `answer`, or None. An ambiguous comma is a decimal mark.

    >>> [read_number(text) for text in ("3 of 8 rows", "Gini = 0,375", "37.5 percent", "1 or 2")]
    [0.375, 0.375, 0.375, None]
    """
    return next(iter(read_numbers(answer)), None)


def is_hedged(answer: Any) -> bool:
    """Return whether `answer` is text with an alternative or a negation, such as "A or B"."""
    return isinstance(answer, str) and bool(re.search(NOT_ONE_ANSWER, answer.lower()))


def _bare_number(answer: Any) -> float | None:
    if isinstance(answer, str):
        text = answer.replace("−", "-").lower().strip()
        if not (match := len(text) <= number_parser.MAX_NUMBER_LENGTH and re.match(NUMBER, text)):
            return None
        top, bottom = (float((part or "1").replace(",", ".")) for part in match.group(1, 2))
        answer = top / bottom / (100 if match[3] else 1) if bottom else None
    if isinstance(answer, bool | bytes | complex):
        return None
    try:
        number = float(answer)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if isfinite(number) else None


def is_bare_comma(answer: Any) -> bool:
    """Whether it is what Python makes of `answer = 0,459`."""
    return isinstance(answer, tuple) and list(map(type, answer)) == [int, int]


def is_array(answer: Any) -> bool:
    return hasattr(answer, "__array__") and not isinstance(answer, type)


def only_item(answer: Any) -> Any:
    """The item in a list, array or Series of one, as a plain Python value. Else the answer."""
    if is_array(answer) and np.size(answer) == 1:
        return np.asarray(answer).item()
    if isinstance(answer, list | tuple | set) and len(answer) == 1:
        return only_item(next(iter(answer)))
    return answer


def label(answer: Any) -> str:
    """A spelling under which "Yes", " yes." and True are the same, and so are 3, 3.0 and "3".

    >>> label(True), label(" Worst_Radius "), label("3.0")
    ('yes', 'worst radius', '3')
    """
    answer = only_item(answer)
    if (number := _bare_number(answer)) is not None:
        return f"{number + 0.0:.12g}"
    text = " ".join(strip_quotes(str(answer)).replace("_", " ").casefold().split())
    text = text.strip("`").rstrip(".")
    return {"true": "yes", "false": "no"}.get(text, text)


def label_among(answer: Any, known: Collection[str]) -> str:
    """The one of the `known` labels that an answer names, or else its own label.

    >>> [label_among(each, {"a", "bill", "3"}) for each in ("customer A", "bill <= 9", "3 rows")]
    ['a', 'bill', '3']
    """
    own, number = label(answer), read_number(answer)
    bare = re.sub(INTRODUCTION, "", own)
    name, *thresholds = re.split(" ?[<>≤≥=]+ ?", bare)
    is_split = len(thresholds) == 1 and read_number(thresholds[0]) is not None
    readings = [own, bare, name if is_split else own, own if number is None else label(number)]
    return next((each for each in readings if each in known), own)


def unwrap_text(text: str) -> str:
    """Remove quotation marks and one pair of enclosing brackets."""
    text = strip_quotes(text).strip()
    return text[1:-1] if text[:1] + text[-1:] in ("{}", "[]", "()") else text


def read_items(answer: Any, known: Collection[str] = (), count: int | None = None) -> list[Any]:
    """The items of a collection, or of text such as "A, B and C".

    `known` labels may stand side by side, and are never cut up. The `count` that is expected
    settles whether a comma between digits is a decimal mark.

    >>> read_items("{A, B & C}"), read_items("2 5 6"), read_items("0,5 then 0,25", count=2)
    (['A', 'B', 'C'], ['2', '5', '6'], ['0,5', '0,25'])
    """
    if is_array(answer):
        return np.ravel(answer).tolist()
    if not isinstance(answer, str):
        return list(answer) if isinstance(answer, Collection) else [answer]
    text = answer if label(answer) in known else unwrap_text(answer)
    if label(text) in known:
        return [text]
    if text.isalpha() and text.isupper() and known and all(len(each) == 1 for each in known):
        return list(text)

    def parted(by: str) -> list[str]:
        items = [item.strip() for item in re.split(by, text, flags=re.I) if item.strip()]
        words = text.split()
        stand_alone = (
            len(w) == 1 or label(w) in known or _bare_number(w) is not None for w in words
        )
        return words if len(items) == 1 and all(stand_alone) else items

    with_decimal_commas = parted(rf"{BETWEEN}|(?<!\d),|,(?!\d)")
    if len(with_decimal_commas) == count:
        return with_decimal_commas
    return parted(";" if ";" in text else f"{BETWEEN}|,")


def read_named_items(text: str, names: Sequence[str]) -> list[str] | None:
    """Return the value that `text` gives for each pattern in `names`, in the order of `names`.

    Return None if a name does not occur. Values may all follow their names, or all precede them.

    >>> read_named_items("confidence = 2/3 support = 1/2", ["support", "confidence"])
    ['1/2', '2/3']
    """
    patterns = (rf"\((?:{name})\)|{name}" for name in names)
    matches = [match for pattern in patterns if (match := re.search(pattern, text, re.IGNORECASE))]
    if not names or len(matches) < len(names):
        return None
    ordered = sorted(matches, key=re.Match.start)
    starts, ends = [0, *(m.end() for m in ordered)], [*(m.start() for m in ordered), len(text)]
    segments = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    if re.search("[0-9]", segments[0]):
        segments[-2:] = [" ".join(segments[-2:])]
    else:
        segments[:2] = [" ".join(segments[:2])]
    return [re.sub(ITEM_PADDING, "", segments[ordered.index(match)]) for match in matches]


def read_parts(answer: Any, known: Collection[str], count: int, names: Sequence[str]) -> list[Any]:
    """Return the `count` ordered parts of `answer`, or [] if one has another part's name."""
    if isinstance(answer, str) and (named := read_named_items(unwrap_text(answer), names)):
        return named
    items = read_items(answer, known, count)
    is_misplaced = any(
        item_index != name_index and re.search(name, str(item), re.IGNORECASE)
        for item_index, item in enumerate(items)
        for name_index, name in enumerate(names)
    )
    return [] if is_misplaced else items


def is_blank(answer: Any) -> bool:
    """Whether an answer, or a part of it, is still to be filled in.

    >>> is_blank(...), is_blank(("bill", ...)), is_blank(0)
    (True, True, False)
    """
    if isinstance(answer, dict):
        answer = list(answer.values())
    if isinstance(answer, list | tuple | set):
        return any(each is ... for each in answer) or (bool(answer) and all(map(is_blank, answer)))
    if isinstance(answer, str):
        return answer.strip() in ("", "...", "…")
    return answer is ... or answer is None
