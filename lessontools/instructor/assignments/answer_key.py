"""The marking rules of one question, built from the solution's `lt.hand_in` call for one id."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any

from lessontools.core.messages import unknown
from lessontools.course import kinds
from lessontools.course.mistakes import Mistake
from lessontools.instructor.assignments.answer_records import (
    MANUAL_FORMS,
    infer_form,
    is_valid_record,
    record_answer,
)
from lessontools.instructor.assignments.collection_comparison import (
    Items,
    compare_functions,
    compare_lists,
    compare_sets,
)
from lessontools.instructor.assignments.comparison import CORRECT, Comparison
from lessontools.instructor.assignments.json_values import Json, iter_scalars, to_json_value
from lessontools.instructor.assignments.model_comparison import Scoring, compare_models
from lessontools.instructor.assignments.results import Question
from lessontools.instructor.assignments.scalar_comparison import Context, compare_scalars
from lessontools.instructor.assignments.split_comparison import compare_splits
from lessontools.instructor.assignments.student import HandInCall

_EXERCISE_FORMS = {
    kinds.Number: "number",
    kinds.Choice: "label",
    kinds.BestSplit: "split",
    kinds.InOrder: "list",
    kinds.AllOf: "set",
}
_COMMON_OPTIONS = {"rubric", "reread"}
_COMPARISON_OPTIONS = {"accept", "slips", "part_marks"}
# An option that a form would ignore is an error, so that no instruction is silently dropped.
_FORM_OPTIONS = {
    "number": {"key", "ties", "tolerance", "expect"},
    "label": {"key", "ties"},
    "split": {"key", "ties", "tolerance"},
    "list": {"key", "ties", "tolerance", "expect"},
    "set": {"key", "ties"},
    "function": {"tolerance", "examples"},
    "model": {"tolerance", "truth", "metric", "scores", "may_vary"},
}


@dataclass(frozen=True)
class AnswerKey:
    """Compares submitted records with the solution's answer to one question."""

    call: HandInCall
    context: Context

    @property
    def options(self) -> dict[str, Any]:
        return self.call.options

    @cached_property
    def form(self) -> str:
        exercise, has_inputs = self.options.get("key"), self.call.inputs is not None
        if exercise is not None and type(exercise) not in _EXERCISE_FORMS:
            names = ", ".join(f"kinds.{kind.__name__}" for kind in _EXERCISE_FORMS)
            raise ValueError(f"`key` must be one of {names}.")
        if self.call.form:
            return self.call.form
        form = infer_form(self.call.answer, has_inputs, "rubric" in self.options)
        if isinstance(exercise, kinds.BestSplit) and form == "label":
            return form  # the name of a column
        return _EXERCISE_FORMS.get(type(exercise), form)

    @property
    def allows_ties(self) -> bool:
        is_choice = "ties" in _FORM_OPTIONS.get(self.form, ()) and "key" not in self.options
        return is_choice and bool(self.options.get("ties", True))

    @property
    def _predicts_sample(self) -> bool:
        return self.call.sample is not None and self.call.inputs is self.call.sample[0]

    def _record(self, answer: object) -> Json:
        return record_answer(self.form, answer, self.call.inputs)

    @cached_property
    def expected(self) -> Json:
        try:
            return self._record(self.call.answer)
        except ValueError as error:
            advice = " Give `on=`: rows that it can predict." * self._predicts_sample
            if "cannot be compared" in str(error):
                advice = ' Hand in values computed from it, or give form="code" and a `rubric`.'
            raise ValueError(f"{error}{advice}") from None

    @cached_property
    def _slips(self) -> list[Mistake]:
        slips = self.options.get("slips", ())
        if isinstance(slips, Mapping):
            slips = [Mistake(value, name, "") for name, value in slips.items()]
        return [replace(slip, value=self._record(slip.value)) for slip in slips]

    @cached_property
    def _alternatives(self) -> dict[str, Json]:
        alternatives = self.options.get("accept", {})
        if not isinstance(alternatives, Mapping):
            raise ValueError('`accept` must name each answer: accept={"shuffled folds": value}.')
        return {name: self._record(value) for name, value in alternatives.items()}

    @cached_property
    def _scoring(self) -> Scoring | None:
        metric, thresholds = self.options.get("metric"), self.options.get("scores")
        if "truth" not in self.options:
            if metric or thresholds:
                raise ValueError("`scores` and `metric` need the true labels, as `truth`.")
            return None
        if metric and len(thresholds or ()) < 2:
            raise ValueError(
                "`metric` needs at least two `scores`, such as {60: 2, 55: 4}, which show "
                "whether higher or lower is better."
            )
        truth = list(iter_scalars(to_json_value(self.options["truth"])))
        if len(truth) != (row_count := len(self.expected["predictions"])):
            raise ValueError(f"`truth` has {len(truth):,} labels, but `on` has {row_count:,} rows.")
        return Scoring(truth, metric, thresholds, self.call.marks)

    def _compare_with(self, value: Json, reference: Json, mode: str = "answer") -> Comparison:
        """`mode` is "answer", "slip" (no ties or scores) or "exact" (no tolerance either)."""
        tolerance = self.options.get(
            "tolerance", getattr(self.options.get("key"), "tolerance", None)
        )
        context = replace(self.context, tolerance=0 if mode == "exact" else tolerance)
        allow_ties = mode == "answer" and self.allows_ties
        match self.form:
            case "number" | "label":
                return compare_scalars(value, reference, context)
            case "list":
                return compare_lists(value, reference, context, allow_ties)
            case "set":
                return compare_sets(value, reference, context, allow_ties)
            case "split":
                sample = self.call.sample
                if sample and mode != "answer":
                    sample = sample[0], None
                return compare_splits(value, reference, context, sample, allow_ties)
            case "function":
                return compare_functions(value, reference, context)
        if mode != "answer":
            return compare_models(value, reference, exact=mode == "exact")
        may_vary = self.options.get("may_vary")
        return compare_models(value, reference, tolerance, self._scoring, may_vary)

    def _matches(self, value: Json, reference: Json, mode: str) -> bool:
        if reference is None:
            return False
        comparison = self._compare_with(value, reference, mode)
        return comparison.status == "correct" and (
            mode != "exact" or comparison.relation == CORRECT.relation
        )

    def _iter_slips(self, value: Json, mode: str) -> Iterator[Comparison]:
        for slip in self._slips:
            if self._matches(value, slip.value, mode):
                yield Comparison("incorrect", slip.name, str(slip).strip(), slip.name)

    def _compare_with_exercise(self, value: Json) -> Comparison | None:
        if (exercise := self.options.get("key")) is None:
            return None
        if "tolerance" in self.options and hasattr(exercise, "tolerance"):
            exercise = replace(exercise, tolerance=self.options["tolerance"])
        if isinstance(value, dict):
            value = Items.from_record(value).align_with(Items.from_record(self.expected))
        verdict = exercise.judge(value)
        if verdict.mistake:
            return Comparison(
                "incorrect", verdict.mistake, verdict.message.strip(), verdict.mistake
            )
        return replace(CORRECT, message=verdict.message) if verdict else None

    def _classify(self, value: Json) -> Comparison:
        has_thresholds = "scores" in self.options
        if not has_thresholds and self._matches(value, self.expected, "exact"):
            return CORRECT
        for name, alternative in self._alternatives.items():
            if self._matches(value, alternative, "slip"):
                return Comparison("correct", f"an accepted alternative: {name}", diverges=True)
        slip = next(self._iter_slips(value, "exact"), None)
        if slip and not self._matches(value, self.expected, "exact"):
            return slip
        comparison = self._compare_with_exercise(value) or self._compare_with(value, self.expected)
        if has_thresholds or not (slip := next(self._iter_slips(value, "slip"), None)):
            return comparison
        if comparison.status != "correct":
            return slip
        is_slip_distinct = any(
            not self._matches(item.value, self.expected, "exact")
            for item in self._slips
            if item.name == slip.mistake
        )
        if not is_slip_distinct:
            return comparison
        relation = f"fits both the expected answer and the slip {slip.mistake!r}"
        return Comparison("undecided", relation, "Keep more digits.")

    def _award_part_marks(self, comparison: Comparison) -> Comparison:
        part_marks, marks = self.options.get("part_marks") or {}, self.call.marks
        if isinstance(part_marks, Mapping) and comparison.mistake in part_marks:
            points = min(marks, part_marks[comparison.mistake])
            return replace(comparison, status="incorrect", points=points)
        if self.form == "model":
            return comparison  # its points come from `scores`
        if part_marks is not True:
            return replace(comparison, points=0)
        comparison = replace(comparison, points=round(marks * comparison.points, 2))
        is_partly_right = self.form == "function" and comparison.points
        return replace(comparison, status="incorrect") if is_partly_right else comparison

    def compare(self, value: Json) -> Comparison:
        """Compare a submitted record, which may be any JSON value, with the expected answer."""
        if value is None:
            return Comparison("incorrect", "no answer", "No answer was recorded.")
        if not is_valid_record(self.form, value):
            error = value.get("error") if isinstance(value, dict) else None
            message = error if isinstance(error, str) else f"The answer is not a {self.form}."
            return Comparison("undecided", f"not recorded as a {self.form}", message)
        if self.form in MANUAL_FORMS:
            is_empty = self.form == "figure" and value.get("empty")
            return Comparison("undecided", "an empty figure" if is_empty else "")
        if self.expected is None:
            return Comparison("undecided", "the solution has no answer on these rows")
        comparison = self._classify(value)
        if comparison.mistake and self.options.get("part_marks") is True:
            comparison = replace(comparison, points=self._compare_with(value, self.expected).points)
        return comparison if comparison.status == "correct" else self._award_part_marks(comparison)

    def _validate_options(self) -> None:
        marks, options = self.call.marks, self.options
        if not (isinstance(marks, Real) and 0 < marks <= 1000):
            raise ValueError(f"`marks` must be a number above 0, not {marks!r}.")
        supported = _COMMON_OPTIONS | _FORM_OPTIONS.get(self.form, set())
        supported |= set() if self.form in MANUAL_FORMS else _COMPARISON_OPTIONS
        for name in sorted(options.keys() - supported):
            raise ValueError(f"A {self.form} answer takes no `{name}`. Remove that argument.")
        if options.get("may_vary") not in (None, "hyperparameters", "class"):
            raise unknown("value of `may_vary`", options["may_vary"], ["hyperparameters", "class"])
        part_marks = options.get("part_marks") or {}
        if part_marks is True and self.form not in ("list", "set", "function"):
            raise ValueError(
                'Give `part_marks` for slips by name, as in {"natural logarithms": 1}.'
            )
        slip_names = [slip.name for slip in self._slips]
        # The built-in slips of `key` and of a split vary between students.
        if isinstance(part_marks, Mapping) and "key" not in options and self.form != "split":
            for name in part_marks.keys() - set(slip_names):
                raise unknown("slip", name, slip_names)

    def _validate_expected_answer(self) -> None:
        if self.call.answer is None and not (self.call.form or "key" in self.options):
            raise ValueError('The answer is None. If that is intended, give form="label".')
        if self.expected is None:
            raise ValueError("The solution leaves it blank. Is this the students' copy?")
        if self.form in MANUAL_FORMS:
            return
        _ = self._alternatives, self._scoring
        sample = self.call.sample if self.form == "model" and self._predicts_sample else None
        if sample and self.expected["predictions"] == to_json_value(sample[1]):
            raise ValueError(
                "The model predicts every row of the sample correctly, as would any that "
                "memorises them. Give `on=`: rows that it was not fitted on."
            )
        own = self.compare(self.expected)
        if "key" in self.options:
            own = self._compare_with_exercise(self.expected) or Comparison("incorrect")
        if own.status != "correct":
            raise ValueError(f"The solution's own answer does not earn the marks. {own.message}")

    def build_question(self, prompt: str) -> Question:
        """Validate the call, and return its Question."""
        self._validate_options()
        self._validate_expected_answer()
        marks, rubric = self.call.marks, self.options.get("rubric", {})
        rubric = {rubric: marks} if isinstance(rubric, str) else dict(rubric)
        if rubric and abs(sum(rubric.values()) - marks) > 1e-9:
            raise ValueError(f"`rubric` adds up to {sum(rubric.values()):g}, not marks={marks:g}.")
        links = self.options.get("reread", {})
        links = {links: links} if isinstance(links, str) else dict(links)
        for url in links.values():
            if not str(url).startswith(("https://", "http://")):
                raise ValueError(f"`reread` must be an http or https URL, not {url!r}.")
        model_answer = self.expected["source"] if self.form == "code" else ""
        return Question(
            self.call.name,
            self.form,
            marks,
            prompt,
            rubric,
            model_answer=self.expected if self.form == "written" else model_answer,
            reading=links,
        )
