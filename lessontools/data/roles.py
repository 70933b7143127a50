"""Decide whether the target is a class or a quantity, and which columns are fit to be features."""

import numpy as np
import pandas as pd

from lessontools.core.messages import counted, listed
from lessontools.data import limits
from lessontools.data.choices import Kind
from lessontools.data.columns import MOSTLY, as_text, is_text, labels, named_like_identifier
from lessontools.data.hazards import warn_of_missing_value_codes
from lessontools.data.inputs import are_class_labels
from lessontools.data.numbers import read_number
from lessontools.data.report import LEFT_OUT, ColumnSummary, Report

FEWEST_ROWS = 3  # to a category, on average, in a column that has more than a few categories


def settle_target(y: pd.Series, task: str | None, report: Report) -> pd.Series:
    """The target in a form that says what it is: floats for a quantity, and never for classes."""
    name, distinct = report.target, y.nunique()
    if not is_text(y):
        warn_of_missing_value_codes(y, report)
        is_whole = (y % 1 == 0).all()
        few = is_whole and are_class_labels(distinct, len(y))
        if task is None and is_whole:
            task, other = ("classes", "quantity") if few else ("quantity", "classes")
            report.note(
                "task",
                f"The target has {counted(distinct, 'whole-number value')}, taken as"
                f" {'classes' if few else 'a quantity'}. Otherwise pass task={other!r}.",
                name,
            )
        if task != "classes":
            if distinct < 2:
                raise ValueError(f"The target {name!r} never varies: nothing can be learnt.")
            report.task = "quantity"
            return y.astype(float)
        y = y.astype(np.int64) if few else as_text(y)
    elif task == "quantity":
        raise ValueError(f"The target {name!r} cannot be both a quantity and categories.")
    mend = "Choose another target, or pass task='quantity' if it holds numbers."
    limits.check_size(f"The target {name!r}", distinct, "classes", limits.CLASSES, mend)
    y = as_text(y) if is_text(y) else y
    report.task, report.classes = "classes", dict(sorted(y.value_counts().to_dict().items()))
    if distinct < 2:
        raise ValueError(
            f"The target {name!r} has a single class, {listed(report.classes)}: nothing can be"
            " learnt. Choose another target, or add rows of another class."
        )
    return y


def choose_features(
    table: pd.DataFrame, kinds: dict[str, Kind], asked: dict[str, Kind], report: Report
) -> list[str]:
    """The columns that X will hold."""
    usable = [name for name in table if kinds[name] not in LEFT_OUT]
    guessed = [name for name in usable if name not in asked and kinds[name] not in ("date", "time")]
    # R and pandas write row labels under a blank name. A file with no header has only blanks.
    blank = "column 1" if "column 2" not in [*table, report.target] else None
    unfit = {name: flaw for name in guessed if (flaw := _why_unfit(table[name], name == blank))}
    counters = [name for name in guessed if name not in unfit and _counts_rows(table[name])]
    if len(unfit) + len(counters) < len(usable):  # or else the counter is all there is to ask about
        unfit |= dict.fromkeys(counters, ("identifier", "looks like an identifier"))
    for name, column in table.items():
        kind = "category" if is_text(column) else "date" if kinds[name] == "date" else "number"
        if name in unfit:
            topic, why = unfit[name]
            report.warn(
                topic,
                f"{name!r} {why} and was left out: a tree would learn it by heart. To keep it:"
                f" kinds={{{name!r}: {kind!r}}}.",
                name,
            )
            kind = "identifier"
        elif name not in usable:
            kind = str(kinds[name])
            why = "it has no values" if kind == "empty" else "as asked"
            report.note("left out", f"{name!r} was left out: {why}.", name)
        elif kinds[name] in ("category", "verbatim"):
            _check_categories(column, name in guessed and kinds[name] == "category", report)
        elif kinds[name] == "number":
            warn_of_missing_value_codes(column, report)
            if name in guessed and column.dtype.kind != "f" and named_like_identifier(name):
                report.warn(
                    "codes as numbers",
                    f"{name!r} is named like a code but was read as numbers. If their order means"
                    f" nothing, pass kinds={{{name!r}: 'category'}}.",
                    name,
                )
        report.columns.append(ColumnSummary(name, kind, int(column.isna().sum())))
    if len(unfit) == len(usable):
        reasons = " ".join(note.text for note in report.notes if note.column in table)
        raise ValueError(
            f"{report.source} has no column to predict {report.target!r} from. "
            + (reasons or "If its columns ran together, name their separator, as in separator=';'.")
        )
    return [name for name in usable if name not in unfit]


def _why_unfit(column: pd.Series, is_unnamed: bool) -> tuple[str, str] | None:
    """A note's topic and words, if the column labels the rows more than it describes them."""
    is_named = is_unnamed or named_like_identifier(column.name)
    if is_text(column) and column.cat.ordered:
        return None
    if not is_text(column) and not (is_named and (column.dropna() % 1 == 0).all()):
        return None
    cells, distinct = column.count(), column.nunique()
    if (is_named or cells >= 8) and distinct >= MOSTLY * cells > 0:
        return "identifier", "looks like an identifier"
    if is_text(column) and distinct > 10 and cells < FEWEST_ROWS * distinct:
        return "few rows to a category", f"has {distinct:,} categories in {counted(cells, 'row')}"
    return None


def _counts_rows(column: pd.Series) -> bool:
    """Whether it runs 1, 2, 3. It may skip where rows were left out, and repeat where copied."""
    if is_text(column) or column.hasnans or len(column) < 8 or column.iloc[0] not in (0, 1):
        return False
    return (np.diff(column) == 1).mean() >= MOSTLY and column.max() >= MOSTLY * len(column)


def _check_categories(text: pd.Series, is_guessed: bool, report: Report) -> None:
    name, count = str(text.name), text.nunique()
    mend = f"Group them, or leave the column out with kinds={{{name!r}: 'ignore'}}."
    limits.check_size(f"Column {name!r}", count, "categories", limits.CATEGORIES, mend)
    if count > 50:
        said = f"{name!r} has {count:,} categories, so some split of them will fit by chance."
        report.warn("many categories", f"{said} {mend}", name)
    words = [label for label in labels(text) if not read_number(label)]
    if is_guessed and text.isin(words).sum() < text.count() / 2:
        if words:
            why = f"it also holds {listed(words)}. If that means a gap, pass gaps={words[:4]}."
        elif all(map(str.isdigit, labels(text))):
            why = f"{listed(labels(text), 2)} look like codes. If they are amounts, pass"
            why += f" kinds={{{name!r}: 'number'}}."
        else:
            return
        said = f"The numbers in {name!r} are categories, with no order, because {why}"
        report.warn("numbers as categories", f"{said} A list in kinds gives an order.", name)
