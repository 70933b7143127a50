"""What loading decided about a table, and what in the table could mislead."""

import textwrap
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from lessontools.core.messages import counted, listed

LEFT_OUT = ("identifier", "ignore", "empty")
_MOST_ALIKE = 3  # notes on one topic that are printed in full


class Note(NamedTuple):
    """One finding. `text` is plain text that quotes the file, so escape it for HTML or Markdown."""

    topic: str
    text: str
    column: str | None = None
    warning: bool = False


class ColumnSummary(NamedTuple):
    """A column's kind: number, category or date, or left out as identifier, ignore or empty."""

    name: str
    kind: str
    gaps: int


@dataclass
class Report:
    """Everything decided on the way from a source to X and y. Print it, or read its fields.

    >>> from lessontools.data.loading import read_table
    >>> report = read_table("churn").report
    >>> report.task, report.rows, report.columns[0]
    ('classes', 12, ColumnSummary(name='tenure', kind='number', gaps=0))
    """

    source: str
    target: str = ""
    task: str = ""
    rows: int = 0
    classes: dict[object, int] = field(default_factory=dict)
    columns: list[ColumnSummary] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    def note(self, topic: str, text: str, column: str | None = None) -> None:
        """Record a decision."""
        self.notes.append(Note(topic, text, column))

    def warn(self, topic: str, text: str, column: str | None = None) -> None:
        """Record something that could mislead."""
        self.notes.append(Note(topic, text, column, warning=True))

    @property
    def decisions(self) -> list[Note]:
        return [note for note in self.notes if not note.warning]

    @property
    def warnings(self) -> list[Note]:
        return [note for note in self.notes if note.warning]

    def table(self) -> pd.DataFrame:
        """One row for each column but the target: its kind, its gaps and whether X holds it."""
        table = pd.DataFrame(self.columns, columns=["column", "kind", "gaps"]).set_index("column")
        return table.assign(used=~table["kind"].isin(LEFT_OUT))

    def summary(self) -> list[str]:
        """The sentences that open the printed report."""
        used = [column for column in self.columns if column.kind not in LEFT_OUT]
        target = "a quantity"
        if self.classes:
            counts = [f"{listed([name])} {count:,}" for name, count in self.classes.items()]
            shown = ", ".join(counts[:6] + ["..."] * (len(counts) > 6))
            target = f"{counted(len(counts), 'class')} ({shown})"
        lines = [
            f"{self.source}: {counted(self.rows, 'row')}, {counted(len(used), 'feature')}.",
            f"Target {self.target!r}: {target}.",
        ]
        for kind, label in [("number", "Numbers"), ("category", "Categories"), ("date", "Dates")]:
            if names := [column.name for column in used if column.kind == kind]:
                lines.append(f"{label}: {listed(names, 8)}.")
        if gaps := [f"{column.gaps:,} in {column.name!r}" for column in used if column.gaps]:
            more = f" and more in {counted(len(gaps) - 6, 'other column')}" if gaps[6:] else ""
            lines.append(f"Gaps: {', '.join(gaps[:6])}{more}.")
        return lines

    def __str__(self) -> str:
        lines = self.summary()
        for heading, notes in [("Decided:", self.decisions), ("Take care:", self.warnings)]:
            lines += [heading] * bool(notes) + [f"- {text}" for text in _briefly(notes)]
        return "\n".join(textwrap.fill(line, 100, subsequent_indent="  ") for line in lines)


def _briefly(notes: list[Note]) -> Iterable[str]:
    """A wide table can repeat one finding a hundred times; past a few, only name the columns."""
    seen: Counter[str] = Counter()
    for note in notes:
        seen[note.topic] += 1
        if seen[note.topic] <= _MOST_ALIKE:
            yield note.text
        elif seen[note.topic] == _MOST_ALIKE + 1:
            rest = [other.column for other in notes if other.topic == note.topic][_MOST_ALIKE:]
            yield f"Likewise ({note.topic}): {listed(dict.fromkeys(rest), 12)}."


class Loaded(NamedTuple):
    """The features, the target, and the report on how they were read."""

    X: pd.DataFrame
    y: pd.Series
    report: Report
