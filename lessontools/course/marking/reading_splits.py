"""Read a split as a student would write it, and divide a table's rows by it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from lessontools.core.messages import unknown
from lessontools.core.table import Array
from lessontools.course.marking.reading import (
    label,
    only_item,
    read_items,
    read_number,
    unwrap_text,
)
from lessontools.course.mistakes import stats_of

if TYPE_CHECKING:  # `lt.hand_in` uses the patterns, and a page need not fetch pandas for them
    import pandas as pd

HOW_TO_TYPE = 'Write a split as "column <= 1.5", "column = value" or "column in {a, b}".'
_BELOW = r"(?:less|lower|smaller) than|below|under"
_ABOVE = r"(?:more|greater|higher|larger) than|above|over"
SIGN = re.compile(
    r"<=|>=|=<|=>|==|!=|[≤≥≠<>=∈]"
    rf"|\s(?:is )?(?:(?:{_BELOW}|{_ABOVE})(?: or equal to)?|at (?:most|least))\b"
    r"|\s(?:is not|not in|is|in|at)\b"
)
# These put a value equal to the threshold with the higher ones.
STRICT = re.compile(rf"<|>=|≥|=>|(?:is )?(?:{_BELOW}|(?:{_ABOVE}) or equal to|at least)")
EQUALITIES = ("=", "==", "!=", "≠", "is")
NEGATED_SIGNS = ("!=", "≠", "is not", "not in")
# A column and a threshold with no sign between them, as in "sepal length 5.45".
COLUMN_THEN_THRESHOLD = re.compile(
    r"^(?:(?:feature|column)[ :=]+)?(.+?)[ ,:;]+(?:(?:with|and|at|a) )*"
    r"(?:(?:threshold|cut|t)(?: of)?[ :=]+)?([-+−]?[.\d].*)$",
    re.IGNORECASE,
)
_THRESHOLD_NAMES = ("x", "t", "threshold", "cut", "split", "value", "")
_OPENINGS = ("is ", "is the ", "if ", "the ", "best ", "the best ", "split on ", "")


@dataclass(frozen=True)
class Split:
    """A column with a threshold, or with a subset of its values, or alone: a branch a value."""

    column: str
    threshold: float | None = None
    subset: frozenset[str] | None = None
    strict: bool = False

    @property
    def is_bare(self) -> bool:
        return self.threshold is None and self.subset is None

    def branch(self, X: pd.DataFrame) -> Array:
        """Each row's branch. Yes is 0, and a gap is -1."""
        values = X[self.column]
        if self.threshold is not None:
            no = values >= self.threshold if self.strict else values > self.threshold
        elif self.subset is not None:
            no = ~values.map(label).isin(self.subset)
        else:
            return values.factorize(sort=True)[0]
        return np.where(values.isna(), -1, no)


def read_split(answer: Any, X: pd.DataFrame) -> Split:
    """The split of X that an answer names. The ValueError for one that names none says why.

    >>> import pandas as pd
    >>> read_split("Bill ≤ 82,5", pd.DataFrame({"bill": [70, 95]})).threshold
    82.5
    """
    if isinstance(answer, Split):
        return answer
    columns, answer = spellings(X), only_item(answer)
    if isinstance(answer, str) and label(answer) not in columns:
        answer = _split_at_column(answer, columns)
    if _names_a_column(answer, columns):
        name, sign, value = answer[0], str(answer[1]) if len(answer) == 3 else "", answer[-1]
    elif label(answer) in columns:
        return Split(columns[label(answer)])
    elif isinstance(answer, str) and (signs := list(SIGN.finditer(answer))):
        # A one-hot column may have a sign in its own name.
        found = next((s for s in signs[::-1] if label(answer[: s.start()]) in columns), signs[0])
        name, sign = answer[: found.start()], found[0].strip()
        value = answer[found.end() :].strip().rstrip("?")
    else:
        name, sign, value = _owner(answer, X), "", answer
    if label(name) not in columns:
        raise unknown("column", str(name).strip(), X.columns)
    column = columns[label(name)]
    if takes_threshold(X[column]) and not (sign in EQUALITIES and X[column].nunique() == 2):
        if sign in NEGATED_SIGNS or (threshold := read_number(value)) is None:
            raise ValueError(f"The threshold for {column} must be a number. {HOW_TO_TYPE}")
        return Split(column, threshold, strict=bool(STRICT.fullmatch(sign)))
    known = {label(each): each for each in X[column].dropna().unique()}
    items = [value] if label(value) in known else read_items(value)
    for item in items:
        if label(item) not in known:
            raise unknown(f"value of {column}", item, known.values())
    return Split(column, subset=frozenset(map(label, items)))


def _split_at_column(text: str, columns: dict[str, str]) -> str | list[str]:
    """Return [column, value] if no sign separates the two in `text`, or else `text`."""
    match = COLUMN_THEN_THRESHOLD.match(unwrap_text(text))
    if match and label(match[1]) in columns:
        return [match[1], match[2]]
    pair = [] if SIGN.search(text) else read_items(text, columns, count=2)  # "channel, chat"
    return pair if len(pair) == 2 and label(pair[0]) in columns else text


def takes_threshold(values: pd.Series) -> bool:
    from pandas.api.types import is_bool_dtype, is_numeric_dtype

    return is_numeric_dtype(values) and not is_bool_dtype(values)


def spellings(X: pd.DataFrame) -> dict[str, str]:
    """Each column by its name, by that without its unit, and as the opening of a question."""
    short = [label(re.sub(r"\s*\(.*\)$", "", str(name))) for name in X.columns]
    names = {each: name for each, name in zip(short, X, strict=True) if short.count(each) == 1}
    names |= {stem.replace(" ", joiner): names[stem] for stem in names for joiner in ("-", "")}
    names |= dict.fromkeys(_THRESHOLD_NAMES if X.shape[1] == 1 else (), X.columns[0])
    names |= {label(name): name for name in X.columns}
    return {opening + each: name for opening in _OPENINGS for each, name in names.items()}


def _names_a_column(answer: Any, columns: dict[str, str]) -> bool:
    """Whether it is like ("bill", 82.5) or ("bill", "<=", 82.5), however the name is spelt."""
    if not (isinstance(answer, tuple | list) and len(answer) in (2, 3)):
        return False
    name_then_number = isinstance(answer[0], str) and isinstance(answer[-1], float)
    return name_then_number or label(answer[0]) in columns


def _owner(answer: Any, X: pd.DataFrame) -> str:
    """The one column that a bare threshold, category or subset can be about."""
    if X.shape[1] == 1:
        return X.columns[0]
    given = {label(each) for each in read_items(answer)}
    text = X.select_dtypes(exclude="number")
    owners = [name for name in text if given <= set(map(label, text[name].unique()))]
    if len(owners) == 1:
        return owners[0]
    if isinstance(answer, str) and not owners and read_number(answer) is None:
        raise ValueError(f"{unknown('column', answer, X.columns)} {HOW_TO_TYPE}")
    raise ValueError(f"Name the column too. {HOW_TO_TYPE}")


def branch_stats(branch: Array, y: Any, numeric: bool) -> list[list[float]]:
    """A row of statistics for each branch that has rows, as the scorer takes them."""
    y = np.asarray(y)
    groups = [y[branch == each] for each in np.unique(branch)]
    if numeric:
        return [stats_of(group) for group in groups]
    classes = np.unique(y)
    return [[float((group == each).sum()) for each in classes] for group in groups]
