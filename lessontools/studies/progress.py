"""A progress bar for long jobs that leaves nothing behind in a notebook or a terminal."""

import sys
import time
from collections.abc import Collection, Iterator

PATIENCE = 1.0  # seconds before a bar appears


def progress[Item](items: Collection[Item], label: str) -> Iterator[Item]:
    """Yield the items, showing how far along they are."""
    if len(items) == 0:
        return
    if {"ipykernel", "IPython"} <= sys.modules.keys() and sys.modules["IPython"].get_ipython():
        yield from _in_notebook(items, label)
        return
    from tqdm import tqdm

    yield from tqdm(items, label, delay=PATIENCE, leave=False, disable=None)


def _in_notebook[Item](items: Collection[Item], label: str) -> Iterator[Item]:
    """An empty output that is filled in and emptied again, so what is stored never varies."""
    from IPython.display import display
    from tqdm import tqdm

    bar = display({"text/plain": ""}, raw=True, display_id=True)
    start = shown = time.monotonic()
    try:
        for done, item in enumerate(items):
            if (now := time.monotonic()) - shown > PATIENCE:
                text, shown = tqdm.format_meter(done, len(items), now - start, prefix=label), now
                bar.update({"text/plain": text}, raw=True)
            yield item
    finally:
        bar.update({"text/plain": ""}, raw=True)
