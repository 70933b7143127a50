"""Measure how much each of the solution's answers varies with its seeds and its row order."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from lessontools.instructor.assignments.comparison import Comparison
from lessontools.instructor.assignments.json_values import Json, iter_scalars
from lessontools.instructor.assignments.solution import Solution

_TRIAL_IDS = ("one student", "another student")
_SEED_OFFSETS = (0, 101, 202, 303)
_SPREAD_MULTIPLE = 3  # six trials underestimate the range over a whole class
_MAX_RELATIVE_DEVIATION = {False: 0.05, True: 0.10}  # by `is_random`
_MAX_CHOICE_DEVIATION = 20  # between two integer hyperparameters, such as depths


@dataclass(frozen=True)
class Sensitivity:
    """`spread` is the largest change in any number of the answer under another seed.

    `is_random` is whether anything up to this question is seeded or depends on the row order.
    `is_integer` is whether the answer had only integers.
    """

    spread: float = 0
    is_random: bool = False
    is_integer: bool = False


def _get_numbers(value: Json) -> list[float]:
    items = value.get("items", []) if isinstance(value, dict) else value
    return [item for item in iter_scalars(items) if isinstance(item, int | float)]


def measure_sensitivities(solution: Solution, forms: Mapping[str, str]) -> dict[str, Sensitivity]:
    """Samples have the same size for every id, so a few trial ids stand for the whole class."""
    from lessontools.instructor.assignments.execution import run_in_workers
    from lessontools.instructor.assignments.grading_jobs import compute_expected_answers

    jobs = [(solution, id, forms, offset) for id in _TRIAL_IDS for offset in _SEED_OFFSETS]
    runs = list(run_in_workers(compute_expected_answers, jobs))
    pairs = [
        (baseline, run)
        for index, run in enumerate(runs)
        if not isinstance(run, str)
        and not isinstance(baseline := runs[index - index % len(_SEED_OFFSETS)], str)
    ]
    sensitivities, is_random = {}, len(pairs) < len(runs)
    for name, form in forms.items():
        values = [(baseline[name].value, run[name].value) for baseline, run in pairs]
        numbers = [(_get_numbers(first), _get_numbers(second)) for first, second in values]
        differences = [abs(a - b) for pair in numbers for a, b in zip(*pair, strict=False)]
        spread = max(differences, default=0)
        is_random |= spread > 1e-6 or any(run[name].follows_seed for _, run in pairs)
        is_random |= form in ("label", "split") and any(a != b for a, b in values)
        is_integer = all(isinstance(number, int) for first, _ in numbers for number in first)
        sensitivities[name] = Sensitivity(spread, is_random, is_integer)
    return sensitivities


def resolve_difference(
    comparison: Comparison, sensitivity: Sensitivity, follows_divergence: bool
) -> Comparison:
    """Decide whether a "different" answer is incorrect, or could be valid and needs a person."""
    deviation, relative_deviation = comparison.deviation, comparison.relative_deviation
    max_relative_deviation = _MAX_RELATIVE_DEVIATION[sensitivity.is_random]
    is_exact_count = sensitivity.is_integer and not sensitivity.is_random
    if deviation is None and sensitivity.is_random:
        relation = f"{comparison.relation}, which another seed may give"
    elif deviation is not None and deviation <= _SPREAD_MULTIPLE * sensitivity.spread:
        relation = "within the range that other seeds give"
    elif (
        relative_deviation is not None
        and relative_deviation <= max_relative_deviation
        and not is_exact_count
    ):
        relation = f"within {max_relative_deviation:.0%} of the expected value"
    elif (
        sensitivity.is_random
        and sensitivity.is_integer
        and deviation is not None
        and deviation <= _MAX_CHOICE_DEVIATION
    ):
        relation = "a nearby integer, which another seed may give"
    elif comparison.is_suspected_tie:
        relation = "a possible tie"
    elif follows_divergence:
        relation = "differs after an earlier answer that may be a valid alternative"
    else:
        return replace(comparison, status="incorrect")
    return replace(comparison, status="undecided", relation=relation, diverges=True)
