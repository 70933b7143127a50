"""The interface of an adapter, and what it returns for another library's trees."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from lessontools.core.table import Array
from lessontools.core.tree import Tree


@dataclass(frozen=True)
class Member:
    """One tree of an ensemble."""

    model: Any  # a Tree, or any model that holds one
    finish: Callable[[Tree], Tree]  # adds what only the ensemble knows, such as its classes
    features: Array | None = None  # the ensemble's columns that it sees, if not all


@dataclass(frozen=True)
class Total:
    """An ensemble's scores as sums: a start, plus the value of one leaf from each tree.

    A part is a Member, or a *stack*: one Tree whose arrays hold many trees end to end, which is
    far quicker to make. Each root has the parent -1, and other parents count from the stack's
    start. The parts hold the trees that the model predicts with, in `member`'s order.

    `value[node]` is what a leaf adds, learning rate included, and `weight` is what the library
    itself weighs branches by. Impurities, row counts and inner nodes' values need only be finite.
    """

    parts: Iterable[Tree | Member]
    start: Array  # for each score
    unit: str  # "probability", "log-odds", "prediction", or other words that can follow "the"
    classes: Sequence[Any] = ()  # the class of each score. Of two classes, only the second has one
    scores: Array | None = None  # which score each tree adds to, unless all add to every one
    rest: str = ""  # a name for the prediction less the sum, if they differ


class Adapter(Protocol):
    """A module, or a `Booster`. Its trees ask about the columns that the model was given."""

    def tree_count(self, model: Any) -> int | None:
        """How many trees a fitted ensemble holds. None for any other model."""

    def member(self, model: Any, number: int) -> Member:
        """One of those trees."""

    def total(self, model: Any) -> Total:
        """All of those trees, and how they add up."""

    @property
    def predict_raw(self) -> Callable[[Any, Any], Array]:
        """Given the model and its inputs, return the library's own value of that sum."""
