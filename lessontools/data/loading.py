"""One way in for every table: bundled, in a file, in a DataFrame or on OpenML."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from lessontools.core.messages import did_you_mean
from lessontools.data.bundled import TABLES, bundled_table, bundled_xy
from lessontools.data.choices import Choices
from lessontools.data.columns import Habits
from lessontools.data.files import read_file
from lessontools.data.preparing import prepare
from lessontools.data.remote import fetch
from lessontools.data.report import Loaded, Report

type Source = str | os.PathLike[str] | pd.DataFrame


def load(
    source: Source,
    target: str | None = None,
    *,
    task: str | None = None,
    kinds: Mapping[str, str | Sequence[Any]] | None = None,
    gaps: Sequence[str] = (),
    decimal: str | None = None,
    dayfirst: bool | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    names: Sequence[str] | None = None,
    header: bool | None = None,
    keep_totals: bool = False,
    timeout: float = 60,
    quiet: bool = False,
) -> tuple[pd.DataFrame, pd.Series]:
    """The features X and the target y of a table, with text left as text and gaps as NaN.

    `source` is a CSV, TSV, xlsx, ARFF or Parquet file, which may be compressed; a DataFrame; an
    OpenML number such as "openml:31"; or a bundled table: afternoons, churn, flats, tickets,
    replies, messages, moons, xor, diagonal, wave, iris, penguins, breast_cancer, car, spambase,
    housing or adult. `target` names the column to predict. For your own table, a short report says
    what was decided and what could mislead, unless `quiet` is true. The other arguments
    overrule it:

    - `task`: "classes" or "quantity".
    - `kinds`: for any column, "number", "category", "verbatim" (categories exactly as spelt),
      "date", "identifier" or "ignore", as in `{"zip": "category"}`. A list gives categories an
      order, as in `{"size": ["low", "medium", "high"]}`.
    - `gaps`: more spellings of a gap, as in `["unknown", "-999"]`.
    - `decimal`: "." or ",". `dayfirst`: whether 01/02/2024 is in February.
    - `names`: the columns of a file with no header. Or `header=False`: "column 1", and so on.
    - `keep_totals`: keep a row that would be left out as the total of those above.
    - `separator` and `encoding` of a text file; `sheet` of a workbook.
    - `timeout`: seconds to wait for OpenML.

    >>> import pandas as pd
    >>> import lessontools as lt
    >>> X, y = lt.load("churn")
    >>> X.shape, y.name
    ((12, 2), 'churn')
    >>> table = pd.DataFrame({"id": [1, 2, 3], "area": ["30", "?", "45"], "rent": [1.3, 1.5, 1.6]})
    >>> X, y = lt.load(table, target="rent", kinds={"id": "ignore"})
    The table: 3 rows, 1 feature.
    Target 'rent': a quantity.
    Numbers: 'area'.
    Gaps: 1 in 'area'.
    Decided:
    - 'id' was left out: as asked.
    """
    arguments = {name: value for name, value in locals().items() if name != "quiet"}
    if _is_bundled(source) and not (target or task or kinds or gaps):
        return bundled_xy(str(source))
    X, y, report = read_table(**arguments)
    if not quiet:
        print(report)
    return X, y


def read_table(
    source: Source, target: str | None = None, *, timeout: float = 60, **overrides: Any
) -> Loaded:
    """As `load`, but print nothing and return the report beside X and y.

    >>> X, y, report = read_table("spambase")
    >>> [note.topic for note in report.warnings]
    ['duplicate rows']
    """
    given = {argument: value for argument, value in overrides.items() if value is not None}
    choices, habits = Choices(None if target is None else str(target), **given), Habits()
    if isinstance(source, pd.DataFrame) or hasattr(source, "to_pandas"):
        table = source if isinstance(source, pd.DataFrame) else pd.DataFrame(source.to_pandas())
        return prepare(table, choices, Report("The table"), habits)
    if not isinstance(source, str | os.PathLike):
        raise ValueError(
            f"A {type(source).__name__} cannot be loaded. Pass a file's path, a DataFrame, a"
            " bundled table's name, or an OpenML number as in 'openml:31'."
        )
    if _is_bundled(source):
        table, usual = bundled_table(str(source))
        choices.target = choices.target or usual
        return prepare(table, choices, Report(str(source)), habits)
    if isinstance(source, str) and _is_openml(source):
        table, choices, name = fetch(source, choices, timeout)
        return prepare(table, choices, Report(f"{source} ({name})"), habits)
    path = existing_file(source)
    report = Report(path.name)
    try:
        X, y, _ = prepare(read_file(path, choices, report, habits), choices, report, habits)
    except ValueError as error:
        is_not_utf8 = choices.encoding or any(note.topic == "encoding" for note in report.notes)
        if is_not_utf8 and not str(error).isascii():
            raise ValueError(
                f"{error} The file was decoded as {choices.encoding or 'cp1252'}. If its text looks"
                " garbled, name its encoding, as in encoding='cp1251' or encoding='gbk'."
            ) from None
        raise
    X.index = y.index = pd.RangeIndex(len(y))
    return Loaded(X, y, report)


def is_table_name(source: Source) -> bool:
    """Whether `load` takes this for a bundled table or one on OpenML, and not for a file."""
    return isinstance(source, str) and (_is_bundled(source) or _is_openml(source))


def _is_openml(text: str) -> bool:
    return text.lower().startswith("openml:")


def _is_bundled(source: Source) -> bool:
    return isinstance(source, str) and source in TABLES


def existing_file(source: str | os.PathLike[str]) -> Path:
    path, text = Path(source).expanduser(), os.fspath(source)
    if path.exists():
        return path
    if "://" in text:
        raise ValueError(f"{text} is a web address. Download the file, then load it by its path.")
    if isinstance(source, str) and not path.suffix and len(path.parts) < 2:
        raise ValueError(
            f"No table or file is called {text!r}.{did_you_mean(text, TABLES)}"
            f" The bundled tables are {', '.join(TABLES)}."
        )
    beside = os.listdir(path.parent) if path.parent.is_dir() else []
    hint = did_you_mean(path.name, beside) or did_you_mean(path.stem, TABLES)
    raise FileNotFoundError(f"There is no file {path.name!r} in {path.parent.resolve()}.{hint}")
