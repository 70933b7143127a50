"""Put a tree's questions about a model's inputs as questions about the user's own columns."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lessontools.core.questions import EQUALITY, MULTIWAY, STOP, SUBSET, Questions
from lessontools.core.table import UNSEEN, Array, Column
from lessontools.core.tree import Tree
from lessontools.models.cuts import as_printed, as_stated, last_within, undone
from lessontools.models.origins import Origin, Transform, looked_up, positions


@dataclass(frozen=True, eq=False)
class Translation:
    """`tree` asks about a model's inputs. Input `i` is `origins[i]` of `columns[features[i]]`.

    An input that the tree takes as categories has an origin that gives the tree's own codes.
    """

    tree: Tree
    origins: Sequence[Origin]
    features: Sequence[int]
    columns: tuple[Column, ...]
    prepare: Transform  # from X to a table of those columns
    notes: tuple[str, ...]
    with_gaps: Collection[int]  # the columns that have gaps in X or, without X, may have

    def inputs(self, at: int, values: Array) -> Array:
        """What the model's input `at` is, for these coded values of the user's column."""
        origin, categories = self.origins[at], self.columns[self.features[at]].categories
        if origin.categories is not None and categories not in (None, origin.categories):
            codes = np.array([*positions(origin.categories, categories or ()), np.nan, UNSEEN])
            values = looked_up(codes, values, -2)
        return origin(values)

    def translated_tree(self) -> Tree:
        """The same nodes, with the same rows in each. Some yes and no branches change places."""
        tree = self.tree
        questions, swapped = self._all(replace(tree.questions, surrogates=()))
        # A filled gap is no longer a gap, so it asks no surrogate.
        asks_surrogates = np.append(~self._fills_gaps, False)[tree.feature]
        nodes = np.where(asks_surrogates, np.arange(tree.node_count), -1)
        surrogates = tuple(
            self._all(each.take(nodes), swapped)[0] for each in tree.questions.surrogates
        )
        branch = tree.branch ^ np.append(False, swapped[tree.parent[1:]])
        refuses = self._names(each.refuses_unknown for each in self.origins)
        expects_gaps = self._names(each.expects_gaps for each in self.origins)
        routing = replace(
            tree.routing,
            in_32_bits=tree.routing.in_32_bits and not self._rescales,
            exact_spelling=tree.routing.exact_spelling or any(self._is_encoded),
            gaps_placed=self._names(self._fills_gaps) - (refuses - expects_gaps),
            unknown_placed=self._names(self._places_unknown) - refuses,
            unknown_refused=refuses,
        )
        questions = replace(questions, surrogates=surrogates if asks_surrogates.any() else ())
        meaning = replace(tree.meaning, notes=tree.meaning.notes + self.notes)
        tree = replace(tree, columns=self.columns, prepare=self.prepare, meaning=meaning)
        return replace(tree, questions=questions, branch=branch, routing=routing)

    def translated(
        self, asked: Questions, swapped: Array | None = None, exact: bool = True
    ) -> tuple[Questions, Array]:
        """Questions about one input, and for each whether its two branches changed places.

        A surrogate is told that, as `swapped`, by the question it stands in for. Unless `exact`,
        a threshold is the tidy midpoint of a candidate, and not the model's cut to the last bit.
        """
        at = int(asked.feature[0])
        is_text = self.columns[self.features[at]].categories is not None
        gap = self._branches(at, asked, np.array([np.nan]))[:, 0]
        if self._is_encoded[at] or (is_text and self.origins[at].only_marks_gaps):
            found, swapped = self._about_categories(at, asked, swapped)
        elif not is_text and (self._rescales or self.origins[at].only_marks_gaps):
            found, swapped = self._about_numbers(at, asked, swapped, exact)
        elif swapped is None:
            found, swapped = asked, np.zeros(len(asked), dtype=bool)
        else:
            found = replace(asked.flip(swapped), flipped=asked.flipped ^ swapped)
        gap = np.where(gap >= 0, gap ^ swapped, gap)
        origin = self.origins[at]
        if origin.refuses_unknown and not origin.expects_gaps:
            gap = np.full(len(asked), STOP)
        saw_gaps = asked.saw_gaps
        if self._fills_gaps[at]:
            saw_gaps = np.full(len(asked), self.features[at] in self.with_gaps)
        feature = np.full(len(asked), self.features[at])
        return replace(found, feature=feature, gap=gap, saw_gaps=saw_gaps), swapped

    def _all(self, questions: Questions, swapped: Array | None = None) -> tuple[Questions, Array]:
        parts, place = [], np.full(len(questions), -1)
        turned, done = np.zeros(len(questions), dtype=bool), 0
        for at in np.unique(questions.feature[questions.feature >= 0]):
            these = np.flatnonzero(questions.feature == at)
            told = None if swapped is None else swapped[these]
            part, turned[these] = self.translated(questions.take(these), told)
            parts.append(part)
            place[these], done = done + np.arange(len(these)), done + len(these)
        return Questions.join(parts).take(place) if parts else questions, turned

    def _branches(self, at: int, asked: Questions, values: Array) -> Array:
        """`branch[question, value]`, as the model decides it."""
        x = self.tree.as_compared(self.inputs(at, values)[None], [at])[0]
        question = np.repeat(np.arange(len(asked)), len(x))
        return asked.ask(question, np.tile(x, len(asked))).reshape(len(asked), len(x))

    def _about_numbers(
        self, at: int, asked: Questions, swapped: Array | None, exact: bool
    ) -> tuple[Questions, Array]:
        origin, old = self.origins[at], asked.threshold
        threshold, low, high = (np.full(len(asked), -np.inf) for _ in range(3))
        cuts = np.isfinite(old) & (not origin.only_marks_gaps)
        if cuts.any() and exact:
            in_32_bits = self.tree.routing.in_32_bits
            compared = origin.then(lambda x: x.astype(np.float32 if in_32_bits else float))
            threshold[cuts] = last_within(compared, old[cuts])
            if self.tree.routing.states_thresholds:
                high[cuts], below = as_stated(origin, asked.high[cuts], in_32_bits), low[cuts]
            else:
                sides = old[cuts], asked.low[cuts], asked.high[cuts]
                high[cuts], below = as_printed(origin, *sides, in_32_bits)
            low[cuts] = below if self.columns[self.features[at]].time else high[cuts]
        elif cuts.any():
            sides = asked.low[cuts], old[cuts], asked.high[cuts]
            low[cuts], threshold[cuts], high[cuts] = undone(origin, *sides)
        # Where every number takes branch 0, the question is whether the value is missing.
        all_say_yes = np.isposinf(threshold)
        if origin.only_marks_gaps:
            all_say_yes = self._branches(at, asked, np.zeros(1))[:, 0] == asked.flipped
        threshold[all_say_yes] = -np.inf
        swapped = all_say_yes if swapped is None else swapped
        flipped = asked.flipped ^ all_say_yes ^ swapped
        found = Questions.make(len(asked), threshold=threshold, low=low, high=high, flipped=flipped)
        return found, swapped

    def _about_categories(
        self, at: int, asked: Questions, swapped: Array | None
    ) -> tuple[Questions, Array]:
        n = len(self.columns[self.features[at]].categories or ())
        branch = self._branches(at, asked, np.append(np.arange(n), float(UNSEEN)))
        if self.origins[at].refuses_unknown:
            branch[:, n] = STOP
        if (asked.n_branches > 2).any():  # one branch for each category, in the same order
            found = Questions.make(len(asked), kind=MULTIWAY, n_branches=asked.n_branches)
            return found, np.zeros(len(asked), dtype=bool)
        if swapped is None:  # "colour = blue?" reads better than "colour_blue <= 0.5?"
            left, right = ((branch[:, :n] == side).sum(axis=1) for side in (0, 1))
            swapped = (right <= np.minimum(left, 1)) & ((branch[:, n] != 1) | (right < left))
        branch = np.where(branch >= 0, branch ^ swapped[:, None], branch)
        is_equality = ((branch[:, :n] == 1).sum(axis=1) == n - 1) & (branch[:, n] != 0)
        is_equality &= (branch[:, :n] == 0).any(axis=1)
        # An equality test says no to whatever it does not list, and a subset stops it.
        question, category = np.nonzero(branch != np.where(is_equality, 1, STOP)[:, None])
        listed = branch[question, category] != STOP
        lookup = question[listed], category[listed], branch[question, category][listed]
        return Questions.make(
            len(asked), lookup, kind=np.where(is_equality, EQUALITY, SUBSET)
        ), swapped

    def _names(self, marks: Iterable[bool]) -> frozenset[str]:
        pairs = zip(self.features, marks, strict=True)
        return frozenset(self.columns[feature].name for feature, is_marked in pairs if is_marked)

    @cached_property
    def _is_encoded(self) -> list[bool]:
        """Whether an encoder stands between the user's categories and each input."""
        return [each.is_encoded for each in self.origins]

    @cached_property
    def _rescales(self) -> bool:
        return any(
            each.recode is not None and each.categories is None and not each.only_marks_gaps
            for each in self.origins
        )

    @cached_property
    def _fills_gaps(self) -> Array:
        gap = np.array([np.nan])
        return np.array([not np.isnan(self.inputs(at, gap)[0]) for at in range(len(self.origins))])

    @cached_property
    def _places_unknown(self) -> list[bool]:
        many_ways = self.tree.feature[self.tree.questions.n_branches > 2].tolist()
        return [is_so and at not in many_ways for at, is_so in enumerate(self._is_encoded)]
