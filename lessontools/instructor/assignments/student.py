"""What a student calls in an assignment: `lt.student`, its `sample`, and `lt.hand_in`."""

import hashlib
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from textwrap import fill
from typing import Any, Literal

import numpy as np

from lessontools.core.messages import counted, unknown
from lessontools.instructor.assignments.answer_records import (
    FORM_INSTRUCTIONS,
    format_answer,
    infer_form,
    record_answer,
    record_unparsed_answer,
)
from lessontools.instructor.assignments.expectations import iter_expectation_warnings, run_examples
from lessontools.instructor.assignments.json_values import Json
from lessontools.instructor.assignments.records import MAX_ID_LENGTH, Receipt
from lessontools.instructor.lms.roster import normalize_id


@dataclass(frozen=True)
class HandInCall:
    """One `hand_in` call of the solution. `options` has the optional arguments that it gives."""

    name: str
    answer: Any
    marks: float
    inputs: Any
    form: str | None
    options: dict[str, Any]
    sample: tuple[Any, Any] | None


@dataclass
class CurrentStudent:
    """The student or group working on this notebook. A group's `id` joins its members' ids."""

    id: str
    group_ids: tuple[str, ...] = field(default=(), repr=False)
    answered_questions: set[str] = field(default_factory=set, repr=False)
    last_sample: tuple[Any, Any] | None = field(default=None, repr=False)
    stale_sample_id: str = field(default="", repr=False)  # set until a changed id samples again

    def sample(self, X: Any, y: Any = None, n: int | None = None) -> Any:
        """Return `n` rows of X and y, in a random order that depends only on the id and len(X).

        For one table, `me.sample(table, n)` returns its rows alone.
        """
        if n is None and np.ndim(y) == 0:
            y, n = None, y
        if y is not None and len(X) != len(y):
            raise ValueError(f"X has {len(X):,} rows and y has {len(y):,}. They must match.")
        if not (isinstance(n, int | np.integer) and 0 < n <= len(X)):
            raise ValueError(f"n must be an integer from 1 to {len(X):,}, not {n!r}.")
        # A hash is identical on every platform and version, which a library's generator is not.
        sort_keys = np.frombuffer(hashlib.shake_256(self.id.encode()).digest(8 * len(X)), ">u8")
        indices = np.argsort(sort_keys, kind="stable")[:n]
        if session.row_order_seed:
            indices = np.random.default_rng(session.row_order_seed).permutation(indices)
        self.last_sample = _take_rows(X, indices), _take_rows(y, indices)
        self.stale_sample_id = ""
        rows = _take_rows(X, indices)
        return rows if y is None else (rows, _take_rows(y, indices))

    def review(self, questions: Sequence[str]) -> None:
        """Print which of `questions` are still to be handed in."""
        if missing := [name for name in questions if name not in self.answered_questions]:
            print(f"○ Still missing, {len(missing)} of {len(questions)}: {', '.join(missing)}.")
            print("  If you answered any before a restart, run every cell again from the top.")
        else:
            print(f"✓ All handed in, for the id {self.id}: {counted(len(questions), 'answer')}.")
            print("  Save the notebook with its outputs showing, and submit the .ipynb file.")


@dataclass
class Session:
    """The state of this process. All but `student` is set only while the solution runs.

    `id_override` replaces the id in the solution's code, `calls` collects its `hand_in` calls, and
    a non-zero `row_order_seed` shuffles each sample.
    """

    student: CurrentStudent | None = None
    id_override: str | None = None
    calls: list[HandInCall] | None = None
    row_order_seed: int = 0


session = Session()


def _take_rows(table: Any, indices: Any) -> Any:
    if table is None:
        return None
    return table.iloc[indices].copy() if hasattr(table, "iloc") else np.asarray(table)[indices]


def _display_receipt(lines: Sequence[str], record: dict[str, Any]) -> None:
    first, *rest = lines
    paragraphs = (fill(text, 70, subsequent_indent="  ") for text in first.split("\n\n"))
    notes = (fill(line, 70, subsequent_indent="  ") for line in rest)
    receipt = Receipt("\n".join(["\n\n  ".join(paragraphs), *notes]), record)
    if "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
        sys.modules["IPython.display"].display(receipt)
    else:
        print(receipt)


def _get_scikit_learn_version() -> str:
    try:
        return version("scikit-learn")
    except PackageNotFoundError:  # the page installs it only when a cell needs it
        return ""


def _get_identity(current: CurrentStudent) -> dict[str, Json]:
    if current.stale_sample_id not in ("", current.id):
        return {"id": current.stale_sample_id}
    return {"id": current.id} | ({"group": list(current.group_ids)} if current.group_ids else {})


def student(id: str | int, *other_ids: str | int) -> CurrentStudent:
    """Start an assignment. Your id decides which rows `sample` gives you.

    A group gives every member's id, in any order, and shares one sample.

    >>> import lessontools as lt
    >>> me = lt.student("S1234567")
    ✓ Your id is s1234567.
    >>> X, y = me.sample(*lt.load("adult"), 2000)
    >>> len(X)
    2000
    """
    typed_ids = {
        normalize_id(item) if isinstance(item, str | int) else "" for item in (id, *other_ids)
    }
    ids = [session.id_override] if session.id_override else sorted(typed_ids)
    sample_id = "+".join(ids)
    if not all(ids) or len(sample_id) > MAX_ID_LENGTH:
        raise ValueError(
            "Type your student id between the quotation marks, and run the cell again."
        )
    if "," in sample_id and not session.id_override:
        raise ValueError('Give each id of a group as its own argument: lt.student("s1", "s2").')
    group_ids = tuple(ids) if len(ids) > 1 else ()
    text = f"✓ Your group is {', '.join(ids)}." if group_ids else f"✓ Your id is {sample_id}."
    previous = session.student
    current = CurrentStudent(sample_id, group_ids)
    record = _get_identity(current)
    if previous and previous.id == sample_id:
        current = previous
    elif previous:
        text += f" It was {previous.id}, so run every cell below again."
        if previous.last_sample:
            current.last_sample = previous.last_sample
            current.stale_sample_id = previous.stale_sample_id or previous.id
    session.student = current
    if session.calls is None:
        _display_receipt([text], record | {"scikit-learn": _get_scikit_learn_version()})
    return current


def _record_with_feedback(
    call: HandInCall, form: str, expectations: Mapping[str, Json]
) -> tuple[Json, bool, list[str]]:
    """Return the record, whether it has the right form, and the lines to show the student."""
    try:
        value = record_answer(form, call.answer, call.inputs)
    except ValueError as error:
        line = f"✗ {call.name} cannot be marked as it is. {error}"
        return record_unparsed_answer(call.answer, error), False, [line]
    if value is None:
        advice = " End it with `return`." if form == "function" and callable(call.answer) else ""
        line = f"○ Nothing recorded for {call.name} yet.{advice or ' ' + FORM_INSTRUCTIONS[form]}"
        return None, False, [line]
    if form == "code" and value.get("empty"):
        return (
            value,
            False,
            [f"○ {call.name} still has a `...` in it. Replace that with your code."],
        )
    summary = "your code" if form == "code" else format_answer(form, value)
    lines = [f"✓ Recorded for {call.name}: {summary}"]
    if form in ("number", "list"):
        lines += [f"⚠ {warning}" for warning in iter_expectation_warnings(value, expectations)]
    elif form == "figure" and value["empty"]:
        lines.append("⚠ Nothing is drawn on it. After `plt.show()`, `plt.gcf()` is a new figure.")
    elif form == "function" and "examples" in call.options:
        lines += run_examples(
            call.answer, call.options["examples"], expectations.get("results", ())
        )
    return value, True, lines


def hand_in(
    name: str,
    answer: Any,
    marks: float = 1,
    *,
    on: Any = None,
    examples: Sequence[Any] | None = None,
    expect: Mapping[str, Any] | None = None,
    form: str | None = None,
    key: Any = None,
    tolerance: float | None = None,
    accept: Mapping[str, Any] | None = None,
    ties: bool | None = None,
    slips: Any = None,
    part_marks: bool | Mapping[str, float] | None = None,
    truth: Any = None,
    metric: Callable[[Any, Any], float] | None = None,
    scores: Mapping[float, float] | None = None,
    may_vary: Literal["hyperparameters", "class"] | None = None,
    rubric: Mapping[str, float] | str | None = None,
    reread: Mapping[str, str] | str | None = None,
) -> None:
    """Record an answer in this cell's output, from which it is marked later.

    An answer is a number, label, split, list, function, fitted model, figure or written text. A
    function is called `on` the inputs given, and a model predicts them, or else your sample. You
    are told at once about a wrong form, scale or shape, and the results of any `examples`. The
    arguments after `form` are the instructor's: see docs/assignments.md.

    >>> import lessontools as lt
    >>> me = lt.student("s1234567")
    ✓ Your id is s1234567.
    >>> lt.hand_in("depth", 4, marks=2)
    ✓ Recorded for depth: 4
    >>> lt.hand_in("depth", [3, 4], form="number")
    ✗ depth cannot be marked as it is. This question takes a number, and...
    """
    if not isinstance(name, str):
        raise TypeError('The name of the question comes first: lt.hand_in("depth", answer).')
    if form is not None and form not in FORM_INSTRUCTIONS:
        raise unknown("form", form, FORM_INSTRUCTIONS)
    if (current := session.student) is None:
        raise ValueError("Run the cell with `lt.student` and your id first, then this one again.")
    arguments = {
        "examples": examples,
        "expect": expect,
        "key": key,
        "tolerance": tolerance,
        "accept": accept,
        "ties": ties,
        "slips": slips,
        "part_marks": part_marks,
        "truth": truth,
        "metric": metric,
        "scores": scores,
        "may_vary": may_vary,
        "rubric": rubric,
        "reread": reread,
    }
    options = {option: value for option, value in arguments.items() if value is not None}
    if on is None and current.last_sample and hasattr(answer, "predict"):
        on = current.last_sample[0]
    call = HandInCall(name, answer, marks, on, form, options, current.last_sample)
    if session.calls is not None:
        session.calls.append(call)
        return
    form = form or infer_form(answer, on is not None, rubric is not None)
    value, is_answered, lines = _record_with_feedback(call, form, expect or {})
    identity = _get_identity(current)
    current.answered_questions.discard(name)
    if identity["id"] != current.id:
        lines = [
            f"✗ Your rows are still those of {identity['id']}. Run every cell again from the top."
        ]
    elif is_answered:
        current.answered_questions.add(name)
    record = {"question": name, "form": form, "answer": value}
    _display_receipt(lines, identity | record | {"recorded_at": datetime.now(UTC).isoformat()})
