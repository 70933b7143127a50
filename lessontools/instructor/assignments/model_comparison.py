"""Compare fitted models by their descriptions, their predictions and their scores."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lessontools.core.messages import listed
from lessontools.course.marking.reading import label
from lessontools.instructor.assignments.comparison import CORRECT, Comparison
from lessontools.instructor.assignments.json_values import Json

DEFAULT_SCORE_TOLERANCE = 0.02
_SCORE_NOISE = 0.05  # a score this far below the default requirement still goes to a reviewer
_MIN_SKILL = 0.5  # Cohen's kappa or R² between the predictions of two seeds of one model
_MIN_SAME_SEED_SKILL = 0.97
_SUSPICIOUS_LOSS_RATIO = 0.5
_SYNONYMS = {"CARTClassifier": "DecisionTreeClassifier", "CARTRegressor": "DecisionTreeRegressor"}
# These transformers encode or rescale features, which does not change what a tree can learn.
_NEUTRAL_TRANSFORMERS = {
    "StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler", "SimpleImputer",
    "OneHotEncoder", "OrdinalEncoder", "ColumnTransformer", "FunctionTransformer",
}  # fmt: skip

type Record = Mapping[str, Json]


def _is_regression(record: Record) -> bool:
    has_fractions = any(isinstance(x, float) and x % 1 for x in record["predictions"])
    return has_fractions or "Regressor" in record["class"]


def _normalize_class(value: Json) -> str:
    return label(int(value) if isinstance(value, bool) else value)


def _decode_classes(actual: list[Json], expected: list[Json], classes: list[Json]) -> list[Json]:
    """Map predictions in another encoding, such as 0 and 1, to the classes they coincide with."""
    known = {_normalize_class(item): item for item in {*classes, *expected}}
    names = {item: _normalize_class(item) for item in set(actual)}
    if set(names.values()) <= known.keys():
        return [known[names[item]] for item in actual]
    mapping: dict[Json, Json] = {}
    for (item, reference), _ in Counter(zip(actual, expected, strict=True)).most_common():
        if item not in mapping and reference not in mapping.values():
            mapping[item] = reference
    return [mapping.get(item, item) for item in actual]


def _compute_loss(actual: list[Json], reference: list[Json], is_regression: bool) -> float:
    """Return the mean squared error, or the misclassification rate."""
    if is_regression:
        return float(np.mean((np.asarray(actual, float) - np.asarray(reference, float)) ** 2))
    names = {item: _normalize_class(item) for item in {*actual, *reference}}
    return float(np.mean([names[a] != names[b] for a, b in zip(actual, reference, strict=True)]))


def _compute_skill(actual: list[Json], reference: list[Json], is_regression: bool) -> float:
    """Return R², or Cohen's kappa: 1 for identical predictions and 0 for unrelated ones."""
    if is_regression:
        chance_loss = float(np.var(np.asarray(reference, float)))
    else:
        counts, reference_counts = Counter(actual), Counter(reference)
        chance_loss = 1 - sum(counts[x] * reference_counts[x] for x in counts) / len(actual) ** 2
    loss = _compute_loss(actual, reference, is_regression)
    return 1 - loss / chance_loss if chance_loss else float(loss == 0)


def _find_difference(actual: Record, expected: Record, may_vary: str | None) -> Comparison | None:
    """Return the first difference between two descriptions that needs a reviewer."""
    if "class" not in actual:  # version 1 recorded only predictions
        return None
    classes = [_SYNONYMS.get(record["class"], record["class"]) for record in (actual, expected)]
    if classes[0] != classes[1] and may_vary != "class":
        relation = f"another kind of model: {actual['class']}"
        return Comparison("undecided", relation, "Check which kind of model is asked for.")
    if may_vary:
        return None
    parameters, reference = actual["parameters"], expected["parameters"]
    if names := [
        n for n in sorted({*parameters, *reference}) if parameters.get(n) != reference.get(n)
    ]:
        relation = f"other hyperparameters: {listed(names)}"
        return Comparison("undecided", relation, "Check the hyperparameters in the question.")
    steps = set(actual.get("preprocessing", ())) ^ set(expected["preprocessing"])
    if steps := steps - _NEUTRAL_TRANSFORMERS:
        relation = f"other preprocessing: {listed(sorted(steps))}"
        return Comparison("undecided", relation, "Check the steps of the pipeline.")
    counts = actual.get("training_rows"), expected["training_rows"]
    if None not in counts and counts[0] != counts[1]:
        relation = "fitted on another number of rows"
        return Comparison("undecided", relation, "Check which rows the model is fitted on.")
    return None


@dataclass(frozen=True)
class Scoring:
    """The arguments of `lt.hand_in` that mark a model by its score on `truth`."""

    truth: list[Json]
    metric: Callable[[Any, Any], float] | None
    thresholds: Mapping[float, float] | None
    marks: float

    def compute_score(self, predictions: list[Json], is_regression: bool) -> float:
        if self.metric:
            return float(self.metric(np.asarray(self.truth), np.asarray(predictions)))
        if is_regression:
            return _compute_skill(predictions, self.truth, is_regression)
        return 1 - _compute_loss(predictions, self.truth, is_regression)

    def compare_score(
        self, predictions: list[Json], expected: Record, tolerance: float | None
    ) -> Comparison:
        is_regression = _is_regression(expected)
        score = self.compute_score(predictions, is_regression)
        thresholds = self.thresholds
        if not thresholds:
            allowance = DEFAULT_SCORE_TOLERANCE if tolerance is None else tolerance
            minimum = self.compute_score(expected["predictions"], is_regression) - allowance
            thresholds = {minimum: self.marks}
        worst, best = (select(thresholds, key=thresholds.__getitem__) for select in (min, max))
        sign = 1 if best >= worst else -1
        reached = [marks for limit, marks in thresholds.items() if sign * (score - limit) > -1e-9]
        points, message = max(reached, default=0), f"Your model scores {score:.4g}."
        if points >= self.marks:
            return Comparison("correct", "reaches the required score", message)
        message += f" Full marks needed {best:.4g}."
        if not self.thresholds and tolerance is None and best - score <= _SCORE_NOISE:
            return Comparison("undecided", "slightly below the required score", message)
        return Comparison("incorrect", "below the required score", message, points=points)

    def is_suspicious(self, predictions: list[Json], actual: Record, expected: Record) -> bool:
        """Return whether the model seems to have been fitted on the rows that score it."""
        row_count, reference_count = actual.get("training_rows"), expected["training_rows"]
        test_count = len(predictions)
        leaky_counts = (test_count, test_count + reference_count) if reference_count else ()
        if row_count != reference_count and row_count in leaky_counts:
            return True
        is_regression = _is_regression(expected)
        loss = _compute_loss(predictions, self.truth, is_regression)
        reference_loss = _compute_loss(expected["predictions"], self.truth, is_regression)
        may_be_chance = loss > 0 or (row_count is not None and row_count == reference_count)
        if not is_regression and may_be_chance and (reference_loss - loss) * test_count < 4:
            return False  # a few rows are chance
        return loss < _SUSPICIOUS_LOSS_RATIO * reference_loss


def _has_rearranged_features(actual: Record, expected: Record) -> bool:
    """Return whether the features differ, but only in order or by one column per one-hot group."""
    names, expected_names = actual.get("feature_names"), expected.get("feature_names")
    if not (names and expected_names) or names == expected_names:
        return False
    unshared_names = set(names) ^ set(expected_names)
    for group in (*actual["one_hot_groups"], *expected["one_hot_groups"]):
        if len(unshared_names.intersection(group)) == 1:
            unshared_names.difference_update(group)
    return not unshared_names


def _is_another_seed(predictions: list[Json], actual: Record, expected: Record) -> bool:
    """Return whether the same estimator was evidently fitted on as many rows and features."""
    row_count, seed = actual.get("training_rows"), actual.get("seed")
    is_regression, reference = _is_regression(expected), expected["predictions"]
    has_same_seed = isinstance(seed, int) and seed == expected["seed"]
    # Rearranged columns change a seed's draws. Held-out rows show that the split is the same.
    is_held_out = actual.get("inputs") and len(predictions) < (row_count or 0)
    is_rearranged = is_held_out and _has_rearranged_features(actual, expected)
    # With the same seed, only rounding should differ: more suggests other weights or features.
    min_skill = _MIN_SAME_SEED_SKILL if has_same_seed and not is_rearranged else _MIN_SKILL
    return (
        _find_difference(actual, expected, None) is None
        and row_count is not None
        and row_count == expected["training_rows"] != len(predictions)
        and (is_rearranged or actual.get("features") == expected["features"])
        and _compute_skill(predictions, reference, is_regression) >= min_skill
    )


def _compute_disagreement(actual: list[Json], expected: list[Json], is_regression: bool) -> float:
    if is_regression:
        return 1 - float(np.mean(np.isclose(actual, expected, rtol=1e-6, atol=1e-9)))
    return _compute_loss(actual, expected, is_regression)


def compare_models(
    actual: Json,
    expected: Record,
    tolerance: float | None = None,
    scoring: Scoring | None = None,
    may_vary: str | None = None,
    exact: bool = False,
) -> Comparison:
    """Compare two model records. With `exact`, another seed does not count as the same model."""
    actual = {"predictions": actual} if isinstance(actual, list) else actual
    predictions, reference = actual["predictions"], expected["predictions"]
    digests = actual.get("inputs"), expected["inputs"]
    if len(predictions) != len(reference) or (all(digests) and digests[0] != digests[1]):
        message = "Check how you selected the rows in `on=`."
        return Comparison("undecided", "predictions for other rows", message, diverges=True)
    is_regression = _is_regression(expected)
    if is_regression and not all(isinstance(item, int | float) for item in predictions):
        return Comparison("undecided", "predicts labels, not numbers", "Use a regressor.")
    if not is_regression:
        predictions = _decode_classes(predictions, reference, scoring.truth if scoring else [])
    if scoring and (scoring.thresholds or expected["tuned"]):
        may_vary = may_vary or "hyperparameters"
    difference = _find_difference(actual, expected, may_vary)
    disagreement = _compute_disagreement(predictions, reference, is_regression)
    is_suspicious = scoring and scoring.is_suspicious(predictions, actual, expected)
    if not (scoring and scoring.thresholds):
        if not difference and disagreement <= (0 if scoring else tolerance or 0) + 1e-12:
            return replace(CORRECT, diverges=disagreement > 0)
        if not (exact or is_suspicious) and _is_another_seed(predictions, actual, expected):
            return Comparison("correct", "the same model with another seed", diverges=True)
    if scoring:
        comparison = scoring.compare_score(predictions, expected, tolerance)
        if comparison.status == "correct" and is_suspicious:
            message = "Check that the model is fitted on the training rows only."
            difference = Comparison("undecided", "a score too good for unseen rows", message)
        if (
            comparison.status == "incorrect"
            and not all(digests)
            and _compute_skill(predictions, reference, is_regression) < _MIN_SKILL / 5
        ):
            # Without an index, the student's rows cannot be shown to be the solution's.
            relation = "predictions unrelated to the solution's"
            comparison = replace(comparison, status="undecided", relation=relation)
        return replace(difference or comparison, diverges=True)
    message = "Check the features, the rows and the target that the model is fitted on."
    return replace(
        difference or Comparison("undecided", "other predictions", message), diverges=True
    )
