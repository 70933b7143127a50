"""All that a file in `exercises/` needs, under one import. docs/questions.md shows each in use."""

from lessontools.course.marking.functions import Function
from lessontools.course.marking.labels import AllOf, Choice, InOrder
from lessontools.course.marking.models import Model
from lessontools.course.marking.numeric import Number, from_counts
from lessontools.course.marking.splits import BestSplit, impurity_of, score_of
from lessontools.course.marking.two_parts import TwoParts
from lessontools.course.marking.verdict import Exercise
from lessontools.course.mistakes import (
    Mistake,
    count_for_share,
    data_values,
    stats_of,
    training_score,
)

# Values for `Number.ignore`: a standard error may start with ±, and a minimum with "at least".
LEADING_PLUS_MINUS = r"^\s*(?:±|\+/?-)"
LEADING_AT_LEAST = r"^\s*(?:at least|>=|≥)"

__all__ = [
    "LEADING_AT_LEAST",
    "LEADING_PLUS_MINUS",
    "AllOf",
    "BestSplit",
    "Choice",
    "Exercise",
    "Function",
    "InOrder",
    "Mistake",
    "Model",
    "Number",
    "TwoParts",
    "count_for_share",
    "data_values",
    "from_counts",
    "impurity_of",
    "score_of",
    "stats_of",
    "training_score",
]
