"""The outcome of comparing one answer with the solution's."""

from dataclasses import dataclass
from typing import Literal

type Status = Literal["correct", "incorrect", "undecided", "different"]

OTHER_VALUE = "a different value"


@dataclass(frozen=True)
class Comparison:
    """How a submitted answer compares with the expected one.

    Attributes
    ----------
    status : {"correct", "incorrect", "undecided", "different"}
        "different" is provisional: the answer matches nothing, and becomes undecided or incorrect
        according to how much the solution's own answer varies with its seeds.
    relation, message, mistake : str
        As in `Grade`.
    points : float
        The partial credit of an answer that is, or becomes, incorrect.
    deviation : float or None
        The largest absolute difference between corresponding numbers. None for labels.
    relative_deviation : float or None
        The same, divided by the expected number. None if closeness is no evidence.
    diverges : bool
        Whether the student may validly have left the solution's path here, so that their later
        answers can differ from it too.
    is_suspected_tie : bool
        Whether the solution observed equal scores for both answers, but no rerun confirmed a tie.
    """

    status: Status
    relation: str = ""
    message: str = ""
    mistake: str | None = None
    points: float = 0
    deviation: float | None = None
    relative_deviation: float | None = None
    diverges: bool = False
    is_suspected_tie: bool = False


CORRECT = Comparison("correct", "the expected answer")


@dataclass(frozen=True)
class GradedAnswer:
    """A comparison, with the display text and images of both answers, as in `Grade`."""

    comparison: Comparison
    submitted: str = ""
    expected: str = ""
    image: str = ""
    expected_image: str = ""
