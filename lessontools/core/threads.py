"""Share work between two threads, where that is possible and worth it."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Thread

THREADS = 2
WORTH_A_THREAD = 800_000  # numbers to work through


def for_each[Part, Result](
    job: Callable[[Part], Result], parts: Sequence[Part], numbers: int
) -> list[Result]:
    """Do a job on every part. NumPy lets other threads run while it works on a large array."""
    if min(THREADS, len(parts)) < 2 or numbers < WORTH_A_THREAD or not _has_threads():
        return [job(part) for part in parts]
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(job, parts))


@cache
def _has_threads() -> bool:
    try:
        Thread().start()
    except RuntimeError:  # as in a browser
        return False
    return True
