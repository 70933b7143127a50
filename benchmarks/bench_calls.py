"""How long a student waits for the calls that have no counterpart, beside a yardstick."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial

import matplotlib.pyplot as plt
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier

import lessontools as lt
from benchmarks.timing import Job, Race, race, seconds

SLIDERS = ["split_slider", "depth_slider", "prune_slider", "forest_slider"]
ON_A_TABLE = [*SLIDERS, "grow_by_hand", "playground"]


def _command(*arguments: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)


def races() -> Iterator[Race]:
    large = make_classification(20_000, 10, n_informative=5, random_state=3)
    for X, y in (lt.load("churn"), large):
        fit = seconds(partial(DecisionTreeClassifier().fit, X, y))
        model = lt.CARTClassifier().fit(X, y)
        jobs: dict[str, Job] = {name: partial(getattr(lt, name), X, y) for name in ON_A_TABLE}
        jobs["trace_slider"] = partial(lt.trace_slider, model, X, y)
        jobs["draw"] = partial(lt.draw, model, X)
        jobs["explain"] = partial(lt.explain, X, y, 0)
        for name, job in jobs.items():
            yield Race(f"{name}, {len(y):,} rows", "one scikit-learn fit", seconds(job), fit)

    swept = lt.sweep(lt.CARTClassifier(), *lt.load("iris"), "max_depth")
    empty_plot = seconds(lambda: plt.close(plt.subplots()[0]))
    jobs = {
        "plot_sweep": lambda: plt.close(lt.plot_sweep(swept).figure),
        "use_style": lt.use_style,
        "impurity_explorer": lt.impurity_explorer,
        "check": partial(lt.check, "best-split-1", "0,417"),
        "quiz": partial(lt.quiz, "best-split"),
        "practice": lt.practice,
    }
    for name, job in jobs.items():
        yield Race(name, "an empty matplotlib figure", seconds(job), empty_plot)
    for words in ("exam --variants 30 --out exam", "lesson penguins --out lesson.html"):
        yield race(
            f"lessontools {words}",
            partial(_command, "-m", "lessontools", *words.split()),
            "importing scikit-learn's trees",
            partial(_command, "-c", "import sklearn.tree"),
        )
