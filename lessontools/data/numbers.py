"""Numbers as people write them: 1,234.5 and 1.234,5 and 1 234,5 and (12) and 12 kg."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

# These always mean a gap. They include a spreadsheet's failed formulas.
GAPS = frozenset(["", "?", "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"])
# These mean a gap among numbers, but could be a real answer among text: NA is North America.
GAP_WORDS = frozenset(["na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "-", "--", "–", "—", "."])
INFINITY = re.compile(r"[-+−]?(inf|infinity|∞)", re.IGNORECASE)

_CURRENCIES = "USD|EUR|GBP|JPY|CNY|INR|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|KRW|SGD|HKD"
_MONEY = rf"[A-Z]{{0,2}}[$€£¥₹₩₽₺₦]|{_CURRENCIES}|Rs\.?|kr\.?"
_UNIT = rf"{_MONEY}|%|°[CF]?|[kcm]m|[km]g|ml|lbs?|min|k|(?<= )(?!more|plus)[^\W\d][\w/]{{0,11}}"
_WRITTEN = re.compile(
    rf"(?P<sign>[-+]?)(?P<before>{_MONEY})? ?(?P<inner>-?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?(?:\.$)?)(?P<power>[eE][-+]?[0-9]+)?"
    rf"(?P<trailing>(?<=[.,]\d\d)-|) ?(?P<after>{_UNIT})?"  # 12.50- is a debt, but 2- is a grade
)
_DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{other}' ])(\d{{2,3}}\2)*\d{{3}})(?:[{mark}](\d*))?", re.ASCII
    )
    for mark, other in (".,", ",.")
}
_LOOKALIKES = str.maketrans("−–’", "--'")
_ORDINARY = re.compile(r"-?(?:0|[1-9][0-9]*)(?:[.,](?:[0-9]{1,2}|[0-9]{4,}))?")


class WrittenNumber(NamedTuple):
    """A cell's value under each decimal mark that makes sense of it, and its unit, singular."""

    readings: dict[str, float]
    unit: str = ""


def read_number(text: str) -> WrittenNumber | None:
    """Every way to read a cell as a number, or None if there is none.

    >>> read_number("1,234")
    WrittenNumber(readings={'.': 1234.0, ',': 1.234}, unit='')
    >>> read_number("-1.234,5 €")
    WrittenNumber(readings={',': -1234.5}, unit='€')
    """
    if _ORDINARY.fullmatch(text):
        value = float(text.replace(",", "."))
        return WrittenNumber({mark: value for mark, other in (".,", ",.") if other not in text})
    if len(text) > 60:
        return None
    text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    if not (cell := _WRITTEN.fullmatch(text)):
        return None
    sign = cell["sign"] + cell["inner"] + cell["trailing"]
    readings = {}
    for mark, pattern in _DIGITS.items():
        if len(sign) < 2 and (parts := pattern.fullmatch(cell["digits"])):
            whole = parts[1].replace(parts[2], "") if parts[2] else parts[1]
            readings[mark] = float(f"{sign}{whole or 0}.{parts[4] or 0}{cell['power'] or ''}")
    unit = (cell["before"] or "") + (cell["after"] or "")
    return WrittenNumber(readings, re.sub(r"(?<=\w\w)s$", "", unit.lower())) if readings else None


def proven_marks(numbers: Iterable[WrittenNumber | None]) -> set[str]:
    """The decimal marks that some number cannot be read without."""
    return {mark for n in numbers if n and len(n.readings) == 1 for mark in n.readings}
