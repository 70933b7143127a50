"""Turn a column of text into numbers or tidy categories, or say what stands in the way."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from statistics import mode
from typing import Any

import pandas as pd

from lessontools.core.messages import listed
from lessontools.data.choices import Choices, folded
from lessontools.data.columns import Habits, as_text, first, labels, spelling, without
from lessontools.data.dates import day_and_month, proven_orders, read_dates, read_hours
from lessontools.data.numbers import GAP_WORDS, INFINITY, WrittenNumber, proven_marks, read_number
from lessontools.data.report import Report
from lessontools.data.times import as_numbers

NO_INFINITY = (
    ". No threshold lies halfway to infinity: mend the cell, or read it as a gap with"
    " gaps=['inf', '-inf']."
)


def refuse(column: pd.Series, cells: list[Any], why: str) -> None:
    """Stop at the first of these cells, if there are any. A `why` that ends in "or" is finished."""
    if cells:
        keep = f" keep the whole column as text with kinds={{{column.name!r}: 'category'}}."
        raise ValueError(
            f"Column {column.name!r} has {first(column, cells)}{why}{keep * why.endswith(' or')}"
        )


def _refuse_strays(text: pd.Series, read: Mapping[str, object], what: str) -> None:
    strays = [cell for cell in labels(text) if cell not in read]
    gaps = f"read it as a gap with gaps={strays}, " if len(str(strays)) < 80 else ""
    refuse(text, strays, f", which is not {what}. Mend the cell, {gaps}or")


@dataclass
class Converter:
    """Converts columns of text, using what the whole table shows about how it spells things."""

    choices: Choices
    report: Report
    habits: Habits

    def learn(self, text: pd.Series, kind: str) -> None:
        """Take in what one column of numbers or dates proves, before any is converted."""
        self.habits.gap_words |= GAP_WORDS & set(map(str.casefold, labels(text)))
        if kind == "number":
            self.habits.marks |= proven_marks(map(read_number, labels(text)))
        if kind == "date":
            self.habits.orders |= proven_orders(labels(text))

    def to_numbers(self, text: pd.Series) -> pd.Series:
        name, cells = str(text.name), labels(text)
        refuse(text, list(filter(INFINITY.fullmatch, cells)), NO_INFINITY)
        numbers = {cell: number for cell in cells if (number := read_number(cell))}
        _refuse_strays(text, numbers, "a number")
        mark = self.choices.decimal or self._decimal_mark(text, numbers)
        values = {cell: n.readings[mark] for cell, n in numbers.items() if mark in n.readings}
        _refuse_strays(text, values, f"a number if decimal={mark!r}")
        units: dict[str, str] = {}  # the first cell with each; zero needs none
        for cell in cells:
            if values[cell] or numbers[cell].unit:
                units.setdefault(numbers[cell].unit, cell)
        if len(mixed := list(units.values())) > 1:
            other = first(text, mixed[1:])
            refuse(text, mixed, f" and {other}, so it mixes units. Write them all in one, or")
        if written := [
            cell for cell in cells if cell.strip("+-0123456789eE" + "." * (mark == "."))
        ]:
            example = f"{written[0]!r} is {values[written[0]]:.15g}"
            self.report.note("number spelling", f"{name!r} was read as numbers: {example}.", name)
        return text.map(values, na_action="ignore").astype(float)

    def _decimal_mark(self, text: pd.Series, numbers: dict[str, WrittenNumber]) -> str:
        if proven_marks(numbers.values()):
            return mode(mark for number in numbers.values() for mark in number.readings)
        if len(self.habits.marks) == 1:
            return min(self.habits.marks)
        doubtful = [cell for cell, n in numbers.items() if n.readings["."] != n.readings[","]]
        doubt = ", where the mark could be a decimal or a thousands mark."
        if self.habits.marks or self.habits.usual_mark is None:
            refuse(text, doubtful, f"{doubt} Name the decimal mark: decimal='.' or decimal=','.")
        if commas := [cell for cell in doubtful if "," in cell]:
            said = f"Column {text.name!r} has {first(text, commas)}{doubt}"
            mend = "The decimal mark was taken to be a point; if not, pass decimal=','."
            self.report.warn("decimal mark", f"{said} {mend}", str(text.name))
        return "."

    def to_dates(self, text: pd.Series) -> pd.Series:
        cells, dayfirst = labels(text), self.choices.dayfirst
        doubtful = [cell for cell in cells if len(set(day_and_month(cell))) > 1]
        if dayfirst is None:
            proven = proven_orders(cells) or self.habits.orders
            if len(proven) != 1:
                doubt = ", and nothing settles whether the day or the month comes first."
                refuse(text, doubtful, f"{doubt} Pass dayfirst=True or dayfirst=False, or")
            dayfirst = any(proven)
        order = f" ({'day' if dayfirst else 'month'} first)" * bool(doubtful)
        dates = read_dates(cells, dayfirst)
        _refuse_strays(text, dates.to_dict(), f"a date{order}")
        if short := [cell for cell in cells if not re.match(r"[^:]*\d{4}", cell)]:
            dates.update(self._in_the_past(text, dates[short]))
        years = dict(zip(cells, as_numbers(dates), strict=True))
        self.note_times(str(text.name), "date", f"{cells[0]!r}{order}", years[cells[0]])
        return text.map(years, na_action="ignore").astype(float)

    def _in_the_past(self, text: pd.Series, dates: pd.Series) -> pd.Series:
        """A two-digit year is in the past, unless it could as well be in the next few years."""
        ahead = dates.dt.year - date.today().year
        doubt = ", which could be in this century or the last. Write its years with four digits, or"
        refuse(text, dates.index[ahead.between(1, 5)].tolist(), doubt)
        dates = dates.mask(ahead > 0, dates - pd.DateOffset(years=100))
        self.report.note(
            "century",
            f"Two-digit years in {text.name!r} were taken to be in the past: {dates.min().year} to"
            f" {dates.max().year}. If they are not, write them with four digits.",
            str(text.name),
        )
        return dates

    def to_hours(self, text: pd.Series) -> tuple[pd.Series, str]:
        """The column in hours, and whether it is a "time" of day or a "duration"."""
        cells = labels(text)
        hours = {cell: value for cell in cells if (value := read_hours(cell)) is not None}
        _refuse_strays(text, hours, "a time")
        kind = "duration" if max(hours.values()) >= 24 or "day" in cells[0] else "time"
        if kind == "duration" and any(cell.count(":") == 2 for cell in cells):
            doubt = ", which could start with hours or with minutes. Write it as in 0:59:30, or"
            refuse(text, [cell for cell in cells if cell.count(":") == 1], doubt)
        self.note_times(str(text.name), kind, repr(cells[0]), hours[cells[0]])
        return text.map(hours, na_action="ignore").astype(float), kind

    def note_times(self, name: str, kind: str, cell: str, number: float) -> None:
        """Say that a column of dates or times became numbers, with one cell as an example."""
        topic, unit = ("dates", "years with a fraction") if kind == "date" else ("times", "hours")
        said = f"{name!r} holds {kind}s, now {unit}: {cell} is {number:.3f}."
        self.report.note(topic, said, name)

    def to_categories(self, text: pd.Series) -> pd.Series:
        """One label for each category, spelt in its commonest way."""
        name, cells, keep = str(text.name), labels(text), f"kinds={{{text.name!r}: 'verbatim'}}."
        words = [cell for cell in cells if cell.casefold() in GAP_WORDS]
        if "+" in cells:  # then a dash is a minus
            words = [word for word in words if word.strip("-–—")]
        gaps = [word for word in words if word.casefold() in self.habits.gap_words]
        if gaps and (name != self.report.target or len(cells) - len(gaps) > 1):
            said = f"In {name!r}, {listed(gaps)} is a gap, as it is among the numbers."
            self.report.note("gap words", f"{said} To keep it: {keep}", name)
            text = text.mask(text.isin(gaps))
        elif words:
            said = f"In {name!r}, {listed(words)} is a category."
            self.report.note("gap-like words", f"{said} If it is a gap, pass gaps={words}.", name)
        rows = text.value_counts().to_dict()
        ranked = sorted(cells, key=rows.__getitem__, reverse=True)
        commonest = {cell.casefold(): cell for cell in reversed(ranked)}
        even = {cell: commonest[cell.casefold()] for cell in labels(text)}
        if changed := {old: new for old, new in even.items() if old != new}:
            said = f"{listed(changed)} into {listed(dict.fromkeys(changed.values()))}"
            said = f"In {name!r}, capitals were evened out: {said}."
            self.report.note("capitals", f"{said} To keep both: {keep}", name)
        return as_text(text.map(even, na_action="ignore")) if changed else text

    def to_levels(self, text: pd.Series, levels: list[Any]) -> pd.Series:
        """Categories in the given order, spelt as the list spells them."""
        named = {spelling(level): level for level in levels}
        if len(named) < len(levels):
            raise ValueError(f"The order given for {text.name!r} lists a category twice.")
        named = {folded(name): level for name, level in named.items()} | named
        text = without(text, self.habits.gap_words - set(named))
        found = {cell: named.get(cell, named.get(folded(cell))) for cell in labels(text)}
        why = f", which is not in its order ({listed(levels, 12)}). Add it there, or to gaps."
        refuse(text, [cell for cell, level in found.items() if level is None], why)
        return text.astype(object).map(found).astype(pd.CategoricalDtype(levels, ordered=True))
