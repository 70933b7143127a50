"""An exercise's answer box."""

import json
from base64 import b64encode
from collections.abc import Mapping, Set
from dataclasses import dataclass
from numbers import Real
from typing import Any

from lessontools.course.marking import reading
from lessontools.course.marking.checking import exercise, exercise_names
from lessontools.course.marking.number_parser import NUMBER_READER
from lessontools.course.marking.verdict import Exercise
from lessontools.widgets.shell import Interactive, still_text
from tools.site.progress.survey import Task, fingerprint

NO_SCRIPT = "To have your answer checked here, open this page with scripts allowed."


@dataclass(frozen=True)
class Marking:
    """An exercise's key, as text, and its verdicts. One that needs code has neither."""

    key: str = ""
    sheet: Mapping[str, Any] | None = None

    def version(self, task: Task) -> str:
        return fingerprint(task.question, self.key)


def marking(found: Exercise) -> Marking:
    from lessontools.course.marking.sheets import sheet  # here, since it brings pandas

    verdicts = sheet(found)
    return Marking() if verdicts is None else Marking(_steady(found.key), verdicts)


def markings(names: list[str]) -> dict[str, Marking]:
    """Of those names that are the course's checks."""
    found = {}
    for name in set(names) & set(exercise_names()):
        try:
            found[name] = marking(exercise(name))
        except Exception as error:
            raise ValueError(f"The check {name} could not work out its key: {error!r}") from error
    return found


def _steady(key: Any) -> str:
    """The same text on every machine: without the last digits, and with a set in order."""
    if isinstance(key, str):
        return key
    items = sorted(key, key=str) if isinstance(key, Set) else reading.read_items(key)
    return " ".join(
        f"{round(float(each), 9) + 0.0:.5g}" if isinstance(each, Real) else str(each)
        for each in items
    )


def box(task: Task, marked: Marking) -> Interactive:
    is_named = task.variable not in ("", "answer")
    advice = task.advice or is_named * f"The value of `{task.variable}`"
    state = {
        "name": task.name,
        "version": marked.version(task),
        "title": f"{task.title}, {task.variable}" if is_named else task.title,
        "advice": advice[:1].upper() + advice[1:],
        "readers": {
            "number": NUMBER_READER,
            "bareNumberPattern": reading.NUMBER,
            "between": reading.BETWEEN,
            "introduction": reading.INTRODUCTION,
            "notOneAnswer": reading.NOT_ONE_ANSWER,
            "itemPadding": reading.ITEM_PADDING,
        },
        # Encoded, so that neither a glance at the source nor a search shows the key.
        "sheet": b64encode(json.dumps(marked.sheet, separators=(",", ":")).encode()).decode(),
    }
    return Interactive("exercise", state, task.title, still_text(NO_SCRIPT), uses=["quiz"])
