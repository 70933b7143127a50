"""Exams, against the script that an instructor would write with pandas and scikit-learn."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

import lessontools as lt
from benchmarks.timing import Race, race

PEER = "a pandas and scikit-learn script: threshold questions and bare keys only"


def scripted(questions: int) -> list[tuple[str, float]]:
    """Draw tables of 12 rows, throw away near-ties, and read each key from a stump."""
    rng = np.random.default_rng(0)
    made: list[tuple[str, float]] = []
    while len(made) < questions:
        x = rng.integers(1, 7, 12)
        table = pd.DataFrame({"x": x, "y": rng.random(12) < x / 7})
        weighted = []
        for value in np.unique(x)[:-1]:
            sides = table.groupby(table["x"] <= value)["y"]
            share = sides.mean()
            weighted.append((2 * share * (1 - share) * sides.size()).sum() / len(table))
        if len(weighted) > 1 and np.diff(sorted(weighted))[0] >= 0.02:
            stump = DecisionTreeClassifier(max_depth=1).fit(table[["x"]], table["y"])
            made.append((table.to_html(), stump.tree_.threshold[0]))
    return made


def written(variants: int, topics: list[str] | None) -> None:
    """With a new seed each time, as in use."""
    with tempfile.TemporaryDirectory() as out:
        lt.exam(out, variants, topics=topics)


def named(students: int) -> None:
    """The example paper, which has two computed questions and five others."""
    with tempfile.TemporaryDirectory() as out:
        roster = Path(out, "class.csv")
        roster.write_text("student,name\n" + "".join(f"s{n},Name {n}\n" for n in range(students)))
        lt.exam(out, paper=Path(lt.__file__).parent / "course/exams/example.yml", roster=roster)


def races() -> Iterator[Race]:
    for variants in (30, 300):
        for work, topics, questions in (("one topic", ["threshold"], 1), ("eight topics", None, 8)):
            yield race(
                f"{variants} papers on {work}, with working and every format",
                partial(written, variants, topics),
                PEER,
                partial(scripted, variants * questions),
                aim=2,
            )
    yield race(
        "150 named papers from the example file, with working and every format",
        partial(named, 150),
        PEER,
        partial(scripted, 150 * 2),
        aim=2,
    )
