"""The jobs that run the solution. Each runs in a worker process and returns plain data."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

from lessontools.instructor.assignments.answer_key import AnswerKey
from lessontools.instructor.assignments.answer_records import (
    MANUAL_FORMS,
    NONE_LABEL,
    call_on_cases,
    format_answer,
    is_valid_record,
)
from lessontools.instructor.assignments.comparison import Comparison, GradedAnswer
from lessontools.instructor.assignments.execution import run_solution
from lessontools.instructor.assignments.instrumentation import (
    Perturbation,
    Trace,
    Variation,
    find_literal_seeds,
    find_resampling_options,
)
from lessontools.instructor.assignments.json_values import Json
from lessontools.instructor.assignments.records import Submission
from lessontools.instructor.assignments.results import Question
from lessontools.instructor.assignments.scalar_comparison import Context
from lessontools.instructor.assignments.solution import Solution
from lessontools.instructor.assignments.student import HandInCall
from lessontools.instructor.assignments.ties import Observations

type Forms = Mapping[str, str]  # as handed out: one student's rows must not change a form

_MAX_TIE_RUN_COUNT = 4  # per question
_MAX_DISPLAYED_ITEM_COUNT = 40


def _map_keys[Result](
    solution: Solution,
    id: str | None,
    forms: Forms,
    function: Callable[[AnswerKey], Result],
    trace: Trace,
    questions: Sequence[str] = (),
    require_seeds: bool = False,
) -> dict[str, Result]:
    """Run the solution, and apply `function` to the key of each of `questions`, or of all."""
    names = questions or list(solution.questions)
    results: list[tuple[str, Result]] = []

    def handle_call(call: HandInCall) -> None:
        if call.name not in names:
            return
        call = replace(call, form=forms.get(call.name, call.form))
        try:
            results.append((call.name, function(AnswerKey(call, Context(Observations(trace))))))
        except (ValueError, TypeError) as error:
            cell = solution.questions[call.name]
            raise ValueError(f"Question {call.name!r}, in {cell}: {error}") from None

    run_solution(solution, id, trace, handle_call, questions=names, require_seeds=require_seeds)
    for name in names:
        if [handed_in for handed_in, _ in results].count(name) != 1:
            cell = solution.questions[name]
            raise ValueError(f"In {cell}, hand {name!r} in exactly once, outside any `if` or loop.")
    return dict(results)


def build_questions(solution: Solution, require_seeds: bool = False) -> list[Question]:
    """Return the validated questions, from a run with the id in the solution's own code."""

    def build(key: AnswerKey) -> Question:
        return key.build_question(solution.get_prompt(key.call.name))

    return list(_map_keys(solution, None, {}, build, Trace(), (), require_seeds).values())


@dataclass(frozen=True)
class ExpectedAnswer:
    """The solution's record for one question, with what `lt.assign` publishes about it."""

    value: Json
    example_results: list[Json] | None
    expectations: Mapping[str, Json] | None
    follows_seed: bool


def compute_expected_answers(
    solution: Solution, id: str, forms: Forms, seed_offset: int = 0
) -> dict[str, ExpectedAnswer] | str:
    """Return the solution's answers for `id`, or the error that stopped it."""
    trace = Trace(Variation(seed_offset))

    def describe(key: AnswerKey) -> ExpectedAnswer:
        examples = key.options.get("examples")
        try:
            results = None if examples is None else call_on_cases(key.call.answer, examples)
        except Exception as error:  # raised by the instructor's function
            raise ValueError(f"`examples` raised {type(error).__name__}: {error}") from None
        value = None if key.form in MANUAL_FORMS else key.expected
        return ExpectedAnswer(value, results, key.options.get("expect"), bool(trace.seeds))

    try:
        return _map_keys(solution, id, forms, describe, trace)
    except ValueError as error:
        return str(error)


def list_answered_questions(handout: Solution) -> list[str]:
    """Return the questions for which the untouched `handout` records an answer."""
    names, trace = [], Trace()

    def handle_call(call: HandInCall) -> None:
        with suppress(ValueError):
            value = AnswerKey(call, Context(Observations(trace))).expected
            is_empty = isinstance(value, dict) and (value.get("empty") or value.get("source") == "")
            if value not in (None, NONE_LABEL) and not is_empty:
                names.append(call.name)

    run_solution(handout, "a student", trace, handle_call, ignore_errors=True)
    return names


def _get_choice(value: Json) -> Json:
    """Return a record's items in an order that does not depend on how a dictionary was built."""
    return value["items"] if isinstance(value, dict) else value


@dataclass
class _SubmissionGrader:
    """Grades one submission, rerunning the solution only for answers that it does not match."""

    solution: Solution
    forms: Forms
    submission: Submission
    results: dict[str, GradedAnswer] = field(default_factory=dict)
    suspected_ties: dict[str, list[Variation]] = field(default_factory=dict)

    def _compare(self, key: AnswerKey, value: Json) -> Comparison:
        try:
            return key.compare(value)
        except Exception as error:  # no single answer may stop the marking of a class
            message = f"The comparison failed with {type(error).__name__}: {error}"[:300]
            return Comparison("undecided", "could not be compared", message)

    def _find_ties(self, key: AnswerKey, value: Json) -> list[Perturbation]:
        if not (key.allows_ties and key.form != "split" and is_valid_record(key.form, value)):
            return []
        choices = _get_choice(key.expected), _get_choice(value)
        with suppress(Exception):  # the solution's values are arbitrary objects
            perturbations = key.context.observations.iter_tie_perturbations(*choices)
            return list(islice(perturbations, _MAX_TIE_RUN_COUNT))
        return []

    def _grade_answer(self, key: AnswerKey) -> GradedAnswer:
        submission, name, form = self.submission, key.call.name, key.form
        code = "\n".join(submission.code_cells)
        context = replace(key.context, student_code=code, record_version=submission.record_version)
        key, value = replace(key, context=context), submission.answers.get(name)
        comparison = self._compare(key, value)
        if value is None:
            expected = "" if form == "figure" else format_answer(form, key.expected)
            return GradedAnswer(comparison, expected=expected)
        submitted = format_answer(form, value, _MAX_DISPLAYED_ITEM_COUNT)
        if form == "code" and not submitted and name in submission.answer_cell_indices:
            submitted = submission.code_cells[submission.answer_cell_indices[name]]
        variation = context.observations.trace.variation
        if comparison.status != "correct" and not variation.perturbation:
            for perturbation in self._find_ties(key, value):
                tie = replace(variation, perturbation=perturbation)
                self.suspected_ties.setdefault(name, []).append(tie)
        for attempt in submission.alternative_answers.get(name, ()):
            other = self._compare(key, attempt)
            if (other.status, other.points) != (comparison.status, comparison.points) or (
                form in ("written", "code")
            ):
                submitted += f"\n\nAnother attempt: {format_answer(form, attempt)}"
                relation = "two attempts with no timestamps"
                comparison = Comparison("undecided", relation, "Keep one cell for each question.")
        is_figure = form == "figure"
        return GradedAnswer(
            comparison,
            submitted,
            format_answer(form, key.expected, _MAX_DISPLAYED_ITEM_COUNT),
            image=value["png"] if is_figure and is_valid_record(form, value) else "",
            expected_image=key.expected["png"] if is_figure and key.expected else "",
        )

    def _run(self, trace: Trace, questions: Sequence[str] = ()) -> dict[str, GradedAnswer]:
        id = self.submission.ids[0]
        return _map_keys(self.solution, id, self.forms, self._grade_answer, trace, questions)

    def _get_unmatched_questions(self) -> list[str]:
        return [
            name
            for name, result in self.results.items()
            if result.comparison.status != "correct"
            and self.forms[name] not in MANUAL_FORMS
            and self.submission.answers.get(name) is not None
        ]

    def _rerun(self, variation: Variation, relation: str, required_question: str = "") -> bool:
        """Adopt the results that improve under `variation`, if `required_question` is correct."""
        try:
            results = self._run(Trace(variation), self._get_unmatched_questions())
        except ValueError:  # the solution need not survive a variation
            return False
        if required_question and results[required_question].comparison.status != "correct":
            return False
        for name, result in results.items():
            comparison = result.comparison
            if comparison.status == "correct":
                comparison = replace(comparison, relation=relation, diverges=True)
                self.results[name] = replace(result, comparison=comparison)
            elif comparison.mistake and not self.results[name].comparison.mistake:
                self.results[name] = result
        return True

    def _replay_student_options(self, trace: Trace) -> None:
        code_cells = self.submission.code_cells
        seeds = {
            callee: seed
            for callee, seed in find_literal_seeds(code_cells).items()
            if seed not in trace.seeds.get(callee, {seed})
        }
        if seeds:
            self._rerun(Variation(seeds=seeds), "the solution's answer with the student's seeds")
        instructions = "\n".join(
            cell.source
            for cell in self.solution.cells
            if cell.kind == "markdown" and not cell.is_private
        )
        resampling = find_resampling_options(code_cells).exclude_specified(instructions)
        solution_resampling = find_resampling_options([cell.source for cell in trace.cells])
        if resampling and resampling != solution_resampling and self._get_unmatched_questions():
            relation = "the solution's answer with the student's stratification or shuffled folds"
            self._rerun(Variation(seeds=seeds, resampling=resampling), relation)

    def grade(self) -> dict[str, GradedAnswer]:
        trace = Trace()
        self.results = self._run(trace)
        if any(
            not self.results[name].comparison.mistake for name in self._get_unmatched_questions()
        ):
            self._replay_student_options(trace)
        for name, variations in self.suspected_ties.items():
            relation = "a choice that ties with the solution's"
            if name in self._get_unmatched_questions() and not any(
                self._rerun(variation, relation, name) for variation in variations
            ):
                result = self.results[name]
                comparison = replace(result.comparison, is_suspected_tie=True)
                self.results[name] = replace(result, comparison=comparison)
        return self.results


def compare_submission(
    solution: Solution, forms: Forms, submission: Submission
) -> dict[str, GradedAnswer] | str:
    """Return each question's comparison, or the error that stopped the solution on these rows."""
    try:
        return _SubmissionGrader(solution, forms, submission).grade()
    except ValueError as error:
        return str(error)
