"""Compare lists, tables, sets and the results of functions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, permutations
from math import dist, hypot
from typing import Self

from lessontools.core.messages import listed
from lessontools.course.marking.functions import same
from lessontools.course.marking.reading import label, read_items
from lessontools.instructor.assignments.comparison import CORRECT, Comparison
from lessontools.instructor.assignments.json_values import Json, iter_scalars
from lessontools.instructor.assignments.name_matching import match_keys
from lessontools.instructor.assignments.scalar_comparison import (
    RUNNER_UP,
    Context,
    is_percentage,
    match_label,
    match_numbers,
    parse_number,
    relate_labels,
    relate_numbers,
)

_MAX_PERMUTED_CLASS_COUNT = 5
_TIED_RANKING = Comparison("correct", "a ranking that ties with the solution's", diverges=True)


def _normalize_name(name: Json) -> str:
    return label(str(name).rpartition("__")[2])  # a Pipeline prefixes parameters with a step


def _find_order(names: list[Json] | None, reference: list[Json] | None) -> list[int] | None:
    """Return the index in `names` of each name of `reference`, if both have the same names."""
    indices = {_normalize_name(name): index for index, name in enumerate(names or ())}
    keys = list(map(_normalize_name, reference or ()))
    is_permutation = len(indices) == len(names or ()) and sorted(indices) == sorted(keys)
    if keys and is_permutation:
        return [indices[key] for key in keys]
    return match_keys(list(map(str, names or ())), list(map(str, reference or ())))


@dataclass(frozen=True)
class Items:
    """A recorded collection. A table's `values` are in row-major order."""

    values: list[Json]
    names: list[Json] | None = None
    shape: list[int] | None = None
    rows: list[Json] | None = None
    columns: list[Json] | None = None

    @classmethod
    def from_record(cls, value: Json, expected: "Items | None" = None) -> Self:
        if isinstance(value, dict):
            labels = (value.get(key) for key in ("names", "shape", "rows", "columns"))
            return cls(value["items"], *labels)
        if expected is None:
            return cls(read_items(value))
        return cls(read_items(value, set(map(label, expected.values)), len(expected.values)))

    def permute(self, row_order: list[int], column_order: list[int]) -> list[Json]:
        width = len(column_order)
        return [self.values[row * width + column] for row in row_order for column in column_order]

    def iter_series(self) -> Iterator["Items"]:
        """Yield this collection, then each one-dimensional view of a narrow table."""
        yield self
        if self.shape and self.shape[1] == 1:
            yield Items(self.values, self.rows)
        elif self.shape and self.shape[0] == 1:
            yield Items(self.values, self.columns)
        elif self.shape and self.shape[1] == 2:  # (name, value) pairs
            yield Items(self.values[1::2], self.values[::2])

    def align_with(self, expected: "Items") -> list[Json]:
        """Return `values` in the order of `expected`, if both have the same labels."""
        if order := _find_order(self.names, expected.names):
            return [self.values[index] for index in order]
        row_order = _find_order(self.rows, expected.rows)
        column_order = _find_order(self.columns, expected.columns)
        if self.shape and self.shape == expected.shape:
            default_rows, default_columns = (list(range(length)) for length in self.shape)
            return self.permute(row_order or default_rows, column_order or default_columns)
        return self.values


def _parse_numbers(values: list[Json]) -> list[float] | None:
    numbers = [number for number in map(parse_number, values) if number is not None]
    return numbers if values and len(numbers) == len(values) else None


def match_items(actual: list[Json], expected: list[Json], context: Context) -> list[bool]:
    """Return whether each item matches its counterpart. An unpaired item does not."""
    pairs = list(zip(actual, expected, strict=False))
    numbers = {
        index: (number, reference)
        for index, (item, expected_item) in enumerate(pairs)
        if not isinstance(expected_item, str)
        and (reference := parse_number(expected_item)) is not None
        and (number := parse_number(item)) is not None
    }
    columns = [pair[0] for pair in numbers.values()], [pair[1] for pair in numbers.values()]
    matches = dict(zip(numbers, match_numbers(*columns, context), strict=True))
    return [
        matches[index] if index in matches else match_label(*pair, context)
        for index, pair in enumerate(pairs)
    ] + [False] * abs(len(actual) - len(expected))


def _sort_items(values: list[Json]) -> list[Json]:
    return sorted(values, key=lambda item: (parse_number(item) or 0, label(item)))


def _has_conflicting_names(actual: Items, expected: Items) -> bool:
    """Disjoint names, such as encoded classes, are matched by position. Overlapping ones differ."""
    names, reference = (set(map(_normalize_name, x.names or ())) for x in (actual, expected))
    return bool(names & reference) and names != reference


def _is_equivalent(actual: Items, expected: Items, context: Context) -> bool:
    for view in actual.iter_series():
        for reference in expected.iter_series():
            if reference is not expected and not view.names:
                continue
            if _has_conflicting_names(view, reference):
                continue
            values = view.align_with(reference)
            if all(match_items(values, reference.values, context)):
                return True
            numbers = _parse_numbers(values) if len(values) == len(reference.values) else None
            if numbers and is_percentage(numbers, reference.values, context):
                return True
    return False


def _iter_rearrangements(actual: Items, expected: Items) -> Iterator[tuple[str, list[Json]]]:
    if expected.shape and len(actual.values) == len(expected.values):
        row_count, column_count = expected.shape
        rows = (actual.values[start::row_count] for start in range(row_count))
        yield "the transposed table", [item for row in rows for item in row]
        if row_count == column_count <= _MAX_PERMUTED_CLASS_COUNT:
            for order in map(list, permutations(range(row_count))):
                yield "the table with its labels in another order", actual.permute(order, order)
    yield "the same items in reverse order", actual.values[::-1]


def _find_plausible_relation(actual: Items, expected: Items, context: Context) -> Comparison | None:
    def matches(values: list[Json], reference: list[Json] = expected.values) -> bool:
        return all(match_items(values, reference, context))

    for relation, values in _iter_rearrangements(actual, expected):
        if matches(values):
            return Comparison("undecided", relation, "Check the order that the question asks for.")
    if matches(_sort_items(actual.values), _sort_items(expected.values)):
        relation = "the same values under other names"
        if not (actual.names and expected.names):
            relation = "the same items in another order"
        return Comparison("undecided", relation, "Check which item belongs where.")
    if expected.names and matches(_sort_items(actual.values), _sort_items(expected.names)):
        return Comparison("undecided", "the names without their values", "Give the values too.")
    if len(actual.values) != len(expected.values):
        is_longer = len(actual.values) > len(expected.values)
        relation = f"{'more' if is_longer else 'fewer'} items than expected"
        return Comparison("undecided", relation, "Check how many items the question asks for.")
    if _has_conflicting_names(actual, expected):
        return Comparison("undecided", "other names", "Check which items are asked for.")
    return None


def _get_label_view(actual: Items, expected: Items) -> Items:
    """Return the names of a Series such as `nlargest(3)` where only names are expected."""
    if expected.values and all(isinstance(item, str) for item in expected.values):
        for view in actual.iter_series():
            if view.names and _parse_numbers(view.values):
                return Items(view.names)
    return actual


def compare_lists(
    actual_record: Json, expected_record: Json, context: Context, allow_ties: bool
) -> Comparison:
    """Compare ordered collections. `points` of the result is the fraction of matching items."""
    expected = Items.from_record(expected_record)
    actual = _get_label_view(Items.from_record(actual_record, expected), expected)
    if _is_equivalent(actual, expected, context):
        return CORRECT
    ranking, reference = actual.names or actual.values, expected.names or expected.values
    if (
        allow_ties
        and context.observations.is_tied_ranking(reference, ranking, ordered=True)
        and (not expected.names or all(match_items(actual.values, expected.values, context)))
    ):
        return _TIED_RANKING
    is_permutation = sorted(map(label, actual.values)) == sorted(map(label, expected.values))
    if is_permutation and context.observations.is_column_filter(expected.values):
        return Comparison("correct", "the same columns in another order")
    if comparison := _find_plausible_relation(actual, expected, context):
        return comparison
    if not expected.names and context.observations.is_runner_up(expected.values, actual.values):
        return RUNNER_UP
    values = actual.align_with(expected)
    matches = match_items(values, expected.values, context)
    indices = [index for index, is_match in enumerate(matches) if not is_match]
    wrong, references = [values[i] for i in indices], [expected.values[i] for i in indices]
    numbers, reference_numbers = _parse_numbers(wrong), _parse_numbers(references)
    if numbers and reference_numbers:
        comparison = relate_numbers(numbers, reference_numbers, context)
    else:
        comparison = relate_labels(wrong, references, context)
    if comparison.status != "different":
        return comparison
    positions = listed([index + 1 for index in indices], 12)
    return replace(
        comparison,
        relation="some items differ" if any(matches) else "every item differs",
        message=f"Check item{'s' * (len(indices) > 1)} {positions}. {comparison.message}",
        points=sum(matches) / len(matches),
    )


def compare_sets(
    actual_record: Json, expected_record: Json, context: Context, allow_ties: bool
) -> Comparison:
    """Compare unordered collections. For `points`, each wrong item cancels a right one."""
    expected = Items.from_record(expected_record)
    items = _get_label_view(Items.from_record(actual_record, expected), expected).values
    actual = list({label(item): item for item in items}.values())
    remaining = {label(item): item for item in expected.values}
    expected_count, extra = len(remaining), []
    for item in actual:
        keys = (key for key in remaining if all(match_items([item], [remaining[key]], context)))
        if (key := label(item) if label(item) in remaining else next(keys, None)) is None:
            extra.append(item)
        else:
            del remaining[key]
    if not (extra or remaining):
        return CORRECT
    if allow_ties and context.observations.is_tied_ranking(expected.values, actual, ordered=False):
        return _TIED_RANKING
    if context.observations.is_runner_up(expected.values, actual):
        return RUNNER_UP
    comparison = relate_labels(extra, expected.values, context)
    if extra and comparison.status != "different":
        return comparison
    relation = "other items" if extra and remaining else f"{'extra' if extra else 'missing'} items"
    right_count = expected_count - len(remaining)
    points = max(0, right_count - len(extra)) / max(1, expected_count)
    return Comparison("different", relation, "Test each candidate again.", points=points)


def _flatten_result(result: Json) -> list[Json]:
    """Saving a notebook sorts JSON keys, so a dictionary is flattened in key order."""
    if isinstance(result, dict):
        return [item for key in sorted(result, key=label) for item in _flatten_result(result[key])]
    if isinstance(result, list):
        return [item for part in result for item in _flatten_result(part)]
    return [result]


def _match_results(actual: list[Json], expected: list[Json], context: Context) -> list[bool]:
    def has_same_structure(result: Json, reference: Json) -> bool:
        are_dictionaries = isinstance(result, dict) and isinstance(reference, dict)
        if are_dictionaries and sorted(map(label, result)) != sorted(map(label, reference)):
            return False
        return len(_flatten_result(result)) == len(_flatten_result(reference))

    pairs = list(zip(actual, expected, strict=True))
    comparable = [pair for pair in pairs if has_same_structure(*pair)]
    # All cases are matched together, so that one precision applies to every result.
    sides = (_flatten_result([pair[side] for pair in comparable]) for side in (0, 1))
    matches = iter(match_items(next(sides), next(sides), context))
    return [
        (has_same_structure(*pair) and all(list(islice(matches, len(_flatten_result(pair[1]))))))
        or same(*pair, context.tolerance or 1e-6)
        for pair in pairs
    ]


def _relate_other_cases(
    digests: Json, expected_digests: list[str], matches: list[bool]
) -> Comparison:
    """An unshared case may be the only one that exposes an error, so the answer is undecided."""
    cases = zip(
        digests if isinstance(digests, list) else (), expected_digests, matches, strict=False
    )
    shared_matches = [is_match for digest, expected, is_match in cases if digest == expected != ""]
    relation = "called on other cases"
    if shared_matches:
        outcome = "correct on every" if all(shared_matches) else "incorrect on a"
        relation = f"{outcome} shared case, and {relation}"
    return Comparison(
        "undecided", relation, "Check the cases in `on=`, and the rows that they use."
    )


def _is_proportional(actual: Json, expected: Json) -> bool:
    """Return whether two vectors differ by one positive factor, as weights do until normalised."""
    numbers, references = (_parse_numbers(_flatten_result(x)) or [] for x in (actual, expected))
    norm, reference_norm = hypot(*numbers), hypot(*references)
    return (
        len(numbers) == len(references) > 1
        and norm * reference_norm > 0
        and dist([x / norm for x in numbers], [x / reference_norm for x in references]) < 1e-3
    )


def compare_functions(actual_record: Json, expected_record: Json, context: Context) -> Comparison:
    """Compare the results of two functions. `points` is the fraction of matching cases."""
    if isinstance(actual_record, list):  # version 1
        actual_record = {"results": actual_record, "inputs": expected_record["inputs"]}
    actual, expected = actual_record["results"], expected_record["results"]
    matches = _match_results(actual, expected, context) if len(actual) == len(expected) else []
    if matches and all(matches):
        return CORRECT
    if not matches or actual_record.get("inputs") != expected_record["inputs"]:
        return _relate_other_cases(actual_record.get("cases"), expected_record["cases"], matches)
    failed = [index + 1 for index, is_match in enumerate(matches) if not is_match]
    cases = f"case{'s' * (len(failed) > 1)} {listed(failed, 12)}"
    message = f"Work through {cases} by hand, and compare with what your function returns."
    numbers, references = (_parse_numbers(list(iter_scalars(x))) for x in (actual, expected))
    if not (numbers and references and len(numbers) == len(references)):
        # Labels and structures may differ by a tie or by a convention.
        return Comparison("undecided", f"other results for {cases}", message)
    comparison = relate_numbers(numbers, references, context)
    if comparison.status != "different":
        return comparison
    if all(map(_is_proportional, actual, expected)):
        message = "Check whether the results should be normalised."
        return Comparison("undecided", "proportional to the expected results", message)
    deviation = comparison.relative_deviation
    is_close = deviation is not None and deviation < 0.01
    is_reordered = all(match_numbers(sorted(numbers), sorted(references), context))
    # An index can differ by a tie, and a single case by the convention for an edge case.
    is_discrete = any(isinstance(item, int) for item in iter_scalars(expected))
    is_plausible = (is_discrete and any(matches)) or (len(failed) == 1 and len(matches) > 2)
    return Comparison(
        "undecided" if is_close or is_reordered or is_plausible else "incorrect",
        f"other results for {cases}",
        message,
        points=sum(matches) / len(matches),
    )
