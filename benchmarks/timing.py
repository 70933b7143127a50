"""Time two ways of doing one job. Each `bench_*.py` has a `races()` that yields the results."""

import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass

Job = Callable[[], object]


@dataclass(frozen=True)
class Race:
    """Our seconds and the peer's for one piece of work, and the ratio we aim for, if any."""

    work: str
    peer: str
    ours: float
    theirs: float
    aim: float | None = None

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours


def seconds(job: Job, repeats: int = 5, patience: float = 2.0) -> float:
    """The best of `repeats` runs, or of as many as start within `patience` seconds."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < patience:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def race(work: str, ours: Job, peer: str, theirs: Job, aim: float | None = None) -> Race:
    return Race(work, peer, seconds(ours), seconds(theirs), aim)


def peak_bytes(job: Job) -> int:
    """The most memory that Python and NumPy hold at once; Arrow's text buffers are not traced."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak
