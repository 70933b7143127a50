"""The groups of rows that questions can lead to, and every question about each, scored."""

from dataclasses import dataclass
from textwrap import wrap
from typing import Any

import numpy as np

from lessontools.core.grower.rows import Rows
from lessontools.core.grower.runs import ScoredQuestions, Search
from lessontools.core.impurity import Measure
from lessontools.core.scorer import tie_margin
from lessontools.core.table import Array, Table, Target
from lessontools.core.wording import Wording
from lessontools.studies.splits import scored_questions
from lessontools.views.digits import decimals_for, number_text
from lessontools.widgets.parts.chart_state import State, legend_state, target_span, tones
from lessontools.widgets.parts.figures import arithmetic, impurity_text
from lessontools.widgets.parts.tree_state import class_text, typeset


@dataclass(frozen=True, eq=False)
class GroupQuestions:
    """A group's questions, by column and threshold. Number i is `at[i]` of `scored[part[i]]`."""

    scored: list[ScoredQuestions]
    part: Array
    at: Array
    feature: Array
    shortfall: Array  # how far its gain is below the best; exactly zero for a tie

    def __len__(self) -> int:
        return len(self.at)


class Groups:
    """Numbers each distinct set of rows as it is met. Group 0 is the whole table."""

    def __init__(self, table: Table, target: Target, measure: Measure) -> None:
        self.table, self.target, self.measure = table, target, measure
        self.rows: list[Array] = []
        self.menus: dict[int, GroupQuestions] = {}
        self._numbers: dict[bytes, int] = {}
        self.number(np.arange(len(target.values)))

    def number(self, rows: Array) -> int:
        group = self._numbers.setdefault(rows.tobytes(), len(self.rows))
        if group == len(self.rows):
            self.rows.append(rows)
        return group

    def menu(self, group: int) -> GroupQuestions:
        if group not in self.menus:
            self._score([group])
        return self.menus[group]

    def question(self, group: int, number: int) -> Wording:
        menu = self.menu(group)
        questions = menu.scored[menu.part[number]].questions
        return Wording(questions, menu.at[number], self.table.columns[menu.feature[number]])

    def split(self, group: int, number: int) -> tuple[int, int]:
        """The groups that answer yes and no."""
        question, rows = self.question(group, number), self.rows[group]
        x = self.table.values[question.feature, rows]
        says_yes = question.questions.ask(np.full(len(rows), question.at), x) == 0
        return self.number(rows[says_yes]), self.number(rows[~says_yes])

    def explore(self, most_questions: int) -> bool:
        """Meet every group that can be reached. Gives up, with False, past `most_questions`."""
        done = asked = 0
        while done < len(self.rows):
            fresh = range(done, len(self.rows))
            self._score(list(fresh))
            asked += sum(len(self.menus[group]) for group in fresh)
            if asked > most_questions:
                return False
            for group in fresh:
                for number in range(len(self.menus[group])):
                    self.split(group, number)
            done = fresh.stop
        return True

    def state(self, offered: dict[int, list[int]]) -> State:
        """What the script needs to ask these questions of these groups, each fact listed once.

        `questions[group]` has four numbers for each question: its place in `wordings`, the two
        groups that it makes, and its place in `scores`. `ids` gives our number for each group.
        """
        ids = {group: at for at, group in enumerate(offered)}
        wordings: dict[Any, int] = {}
        scores: dict[Any, int] = {}
        questions = []
        for group, numbers in offered.items():
            line = []
            for number in numbers:
                menu, question = self.menu(group), self.question(group, number)
                score = self._texts(menu, number)
                wording = (question.feature, *map(typeset, question.answers))
                line += [
                    wordings.setdefault(wording, len(wordings)),
                    *(ids.setdefault(each, len(ids)) for each in self.split(group, number)),
                    scores.setdefault(score, len(scores)),
                ]
            questions.append(line)
        names = [column.name for column in self.table.columns]
        return {
            "ids": list(ids),
            "groups": self._describe(list(ids)),
            "questions": questions,
            "scores": list(scores),
            "wordings": [
                [feature, yes, no, wrap(f"{names[feature]} {yes}?", 20, max_lines=3)]
                for feature, yes, no in wordings
            ],
        }

    def _text(self, number: float) -> str:
        return impurity_text(number, self.measure.numeric)

    def _texts(self, menu: GroupQuestions, number: int) -> str:
        """How far a question falls short of the best, and then its arithmetic."""
        scores, at = menu.scored[menu.part[number]].scores, menu.at[number]
        decimals = decimals_for(scores.before.item(at)) if self.measure.numeric else 4
        return " ".join([self._text(menu.shortfall[number]), *arithmetic(scores, at, decimals)])

    def _together(self, groups: list[int]) -> Rows:
        row = np.concatenate([self.rows[group] for group in groups])
        node = np.repeat(np.arange(len(groups)), [len(self.rows[group]) for group in groups])
        return Rows(self.target, row, node, np.ones(len(row)), len(groups))

    def _describe(self, groups: list[int]) -> State:
        """Each group as a leaf, in the terms of `tree_state`, and its risk, which trees add up."""
        rows, span = self._together(groups), target_span(self.target)
        impurities = self.measure.impurity(rows.stats)
        risks = rows.sizes * impurities / len(self.target.values)
        state = legend_state(self.target.name, self.target.classes, span)
        state |= {"criterion": self.measure.title, "rows": rows.sizes}
        state["impurity"] = [self._text(each) for each in impurities]
        state["risk"] = [float(number_text(risk, 10)) for risk in risks]
        if self.measure.numeric:
            says = [number_text(mean, 5) for mean in rows.means.tolist()]
            return state | {"says": says, "tone": tones(rows.means, span)}
        state["named"] = [class_text(self.target.name, name) for name in state["classes"]]
        return state | {"says": rows.stats.argmax(axis=0), "counts": rows.stats.T}

    def _score(self, groups: list[int]) -> None:
        """Make several groups' menus at once. A pure group has nothing to ask."""
        rows = self._together(groups)
        scored = list(scored_questions(self.table, rows, Search(self.measure)))
        parts = [
            (np.full(len(each.node), part), np.arange(len(each.node)), each.node)
            + (each.questions.feature, each.questions.threshold, each.scores.gain)
            for part, each in enumerate(scored)
        ] or [(np.empty(0, dtype=int),) * 6]
        part, at, node, feature, threshold, gain = map(np.concatenate, zip(*parts, strict=True))
        order = np.lexsort((threshold, feature, node))
        ends = np.cumsum(np.bincount(node, minlength=len(groups)))
        impurities = self.measure.impurity(rows.stats)
        for group, own, impurity in zip(groups, np.split(order, ends), impurities, strict=False):
            if np.ptp(self.target.values[self.rows[group]]) == 0:
                own = own[:0]
            shortfall = gain[own].astype(float).max(initial=-np.inf) - gain[own]
            shortfall[shortfall <= tie_margin(self.measure, impurity)] = 0
            self.menus[group] = GroupQuestions(scored, part[own], at[own], feature[own], shortfall)
