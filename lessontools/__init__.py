"""Every number behind a decision tree.

>>> import lessontools as lt
>>> X, y = lt.load("churn")
>>> round(lt.gini(y), 3)
0.486
"""

from importlib import import_module
from typing import Any

from lessontools.version import __build__ as __build__
from lessontools.version import __version__ as __version__

# A name is imported on first use, so a split table never waits for scikit-learn or matplotlib.
_HOMES = {
    "load": "data.loading",
    "gini": "studies.impurities",
    "entropy": "studies.impurities",
    "error_rate": "studies.impurities",
    "variance": "studies.impurities",
    "ID3Classifier": "models.estimators",
    "C45Classifier": "models.estimators",
    "CARTClassifier": "models.estimators",
    "CARTRegressor": "models.estimators",
    "split_table": "studies.splits",
    "trace": "studies.tracing",
    "pruning_table": "studies.pruning",
    "compare": "studies.comparison",
    "sweep": "studies.sweeps",
    "shapley": "studies.shapley",
    "explain": "views.arithmetic",
    "rules": "views.rules",
    "regions": "views.regions",
    "plot_sweep": "views.curves",
    "use_style": "views.style",
    "draw": "widgets.draw",
    "impurity_explorer": "widgets.impurity_explorer",
    "split_slider": "widgets.split_slider",
    "depth_slider": "widgets.depth_slider",
    "trace_slider": "widgets.trace_slider",
    "prune_slider": "widgets.prune_slider",
    "forest_slider": "widgets.forest_slider",
    "threshold_slider": "widgets.threshold_slider",
    "bias_variance": "widgets.bias_variance",
    "adaboost_slider": "widgets.adaboost_slider",
    "gain_slider": "widgets.gain_slider",
    "grow_by_hand": "widgets.grow_by_hand",
    "playground": "widgets.playground",
    "why": "widgets.why",
    "check": "course.marking.checking",
    "quiz": "course.quizzes",
    "practice": "course.exams.practice",
    "exam": "course.exams.writing",
    "lesson": "course.lessons.writing",
    "student": "instructor.assignments.student",
    "hand_in": "instructor.assignments.student",
    "assign": "instructor.assignments.handout",
    "mark": "instructor.assignments.grading",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"lessontools has no {name!r}. It has: {', '.join(_HOMES)}.")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
