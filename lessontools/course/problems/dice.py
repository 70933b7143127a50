"""Random choices that come out the same on every Python.

Python promises that `Random.random` keeps its sequence from one version to the next. It promises
nothing for `shuffle`, `choice` or `randrange`, and NumPy nothing for its generators.
"""

import hashlib
import random
from collections.abc import Iterable, Sequence
from itertools import pairwise


class Dice:
    """A stream of choices. Streams with different labels have nothing in common.

    >>> Dice("seed", "topic").shuffled("abcd") == Dice("seed", "topic").shuffled("abcd")
    True
    """

    def __init__(self, *labels: str) -> None:
        digest = hashlib.sha256("\n".join(labels).encode()).digest()
        self.random = random.Random(int.from_bytes(digest)).random

    def between(self, low: int, high: int) -> int:
        """A whole number, with both ends included."""
        return low + int(self.random() * (high - low + 1))

    def chance(self, probability: float = 0.5) -> bool:
        return self.random() < probability

    def pick[Item](self, items: Sequence[Item]) -> Item:
        return items[self.between(0, len(items) - 1)]

    def shuffled[Item](self, items: Iterable[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self.random())

    def sizes(self, total: int, groups: int, least: int = 1) -> list[int]:
        """Share `total` between groups, so that each has at least `least`."""
        spare = total - groups * (least - 1)
        cuts = sorted(self.shuffled(range(1, spare))[: groups - 1])
        return [high - low + least - 1 for low, high in pairwise([0, *cuts, spare])]
