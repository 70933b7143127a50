"""The cuts that a split slider steps through, scored by each criterion."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lessontools.core.grower.rows import Rows
from lessontools.core.grower.runs import Search
from lessontools.core.impurity import Measure
from lessontools.core.questions import Questions
from lessontools.core.scorer import Scores, tie_margin
from lessontools.core.table import Array, Column, Table
from lessontools.core.wording import Wording
from lessontools.studies.splits import scored_questions
from lessontools.views.digits import number_text, rounded
from lessontools.widgets.parts.chart_state import State, on_axis
from lessontools.widgets.parts.figures import arithmetic, evenly
from lessontools.widgets.parts.tree_state import typeset

MOST_TIES_KEPT = 12


@dataclass(frozen=True, eq=False)
class ColumnCuts:
    """Every question about one column, with `branches[statistic, side, question]`."""

    feature: int
    column: Column
    questions: Questions
    branches: Array
    measures: Sequence[Measure]

    @cached_property
    def gain(self) -> Array:
        """By the first measure, which is the one that the slider starts on."""
        return Scores(self.branches, self.measures[0]).gain

    @cached_property
    def scores(self) -> list[Scores]:
        return [Scores(self.branches, measure) for measure in self.measures]

    @cached_property
    def winners(self) -> list[Array]:
        """For each measure, the positions of the best question and of any that tie with it."""
        return [
            np.flatnonzero(each.gain >= each.gain.max() - tie_margin(each.measure, each.before[0]))
            for each in self.scores
        ]

    def question(self, at: int) -> Wording:
        return Wording(self.questions, at, self.column)

    def text(self, at: int) -> str:
        return typeset(str(self.question(at)), self.column.name)

    def runs(self) -> list[Array]:
        """The questions in a slider's order. A column with gaps has a run for each side."""
        if self.column.categories is not None or not self.questions.saw_gaps.any():
            return [np.arange(len(self.questions))]
        gap = self.questions.gap
        return [np.flatnonzero(gap == side) for side in np.unique(gap)]


def find_cuts(
    table: Table, rows: Rows, feature: int, measures: Sequence[Measure]
) -> ColumnCuts | None:
    found = list(scored_questions(table, rows, Search(measures[0]), [feature]))
    if not found:
        return None
    questions = Questions.join([scored.questions for scored in found])
    branches = np.concatenate([scored.scores.branches for scored in found], axis=2)
    return ColumnCuts(feature, table.columns[feature], questions, branches, measures)


def run_state(
    cuts: ColumnCuts, run: Array, most: int, axis: State, mean: float, decimals: int
) -> State:
    """At most about `most` of a run's questions, evenly spread, and always the best."""
    spread = run[evenly(len(run), most)]
    best = [np.intersect1d(winners, run)[:MOST_TIES_KEPT] for winners in cuts.winners]
    kept = np.unique(np.concatenate([spread, *best]))
    asked = [cuts.question(at) for at in kept.tolist()]
    state: State = {"total": len(run), "scores": []}
    if cuts.column.categories is None:
        state["at"] = on_axis(cuts.questions.threshold[kept].clip(axis["min"]), axis)
        state["cut"] = [each.tests[0].removeprefix("<= ") for each in asked]
        state["gap"] = asked[0].gap if axis.get("gaps") else None
    else:
        lookups = (cuts.questions.lookup(at) for at in kept)
        state["yes"] = [codes[branch == 0] for codes, branch in lookups]
        state["gaps"] = cuts.questions.gap[kept]
    branches = cuts.branches[..., kept]
    if cuts.measures[0].numeric:
        state["left"] = rounded(branches[:1, 0].T, 0)
        state["means"] = [_mean_texts(side, mean) for side in branches.swapaxes(0, 1)]
    else:
        state["left"] = branches[:, 0].T.astype(int)
    for scores, winners in zip(cuts.scores, cuts.winners, strict=True):
        lines = [" ".join(arithmetic(scores, at, decimals)) for at in kept.tolist()]
        state["scores"].append({"lines": lines, "best": np.flatnonzero(np.isin(kept, winners))})
    return state


def _mean_texts(stats: Array, mean: float) -> list[str]:
    """The sums in `stats` are of the target less its `mean`, which can leave noise around zero."""
    means = stats[1] / stats[0] + mean
    means[np.abs(means) < 1e-12 * abs(mean)] = 0
    return [number_text(each, 5) for each in means.tolist()]
