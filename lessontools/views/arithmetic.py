"""One question about a table, worked out line by line."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Real
from textwrap import shorten, wrap
from typing import Any

import numpy as np
import pandas as pd

from lessontools.core.grower.rows import Rows
from lessontools.core.grower.runs import Search
from lessontools.core.impurity import Criterion
from lessontools.core.messages import unknown
from lessontools.core.questions import EQUALITY, MULTIWAY, STOP, SUBSET, Questions
from lessontools.core.scorer import score, tie_margin
from lessontools.core.table import Array, Column, Table
from lessontools.core.times import time_text
from lessontools.core.wording import Wording, question_texts
from lessontools.data.inputs import encode, find_feature, read_problem, validate_categorical
from lessontools.data.numbers import read_number
from lessontools.studies.splits import scored_questions
from lessontools.views.digits import number_text, rows_text
from lessontools.views.lines import WIDTH, shortened
from lessontools.views.working import working

MISSING = ("best", "aside")
MOST_TIES_NAMED = 4


@dataclass(frozen=True, repr=False)
class Explanation:
    """Lines to read, with their results unrounded."""

    lines: tuple[str, ...]
    question: str
    parent: float
    weighted: float
    gain: float
    split_info: float
    gain_ratio: float

    @property
    def brief(self) -> str:
        """The question, with a long set of categories shortened."""
        return shortened(self.question)

    def __repr__(self) -> str:
        return "\n".join(self.lines)


def explain(
    X: Any,
    y: Any,
    feature: str | int,
    question: Any = None,
    criterion: Criterion | None = None,
    *,
    categorical: str = "subset",
    missing: str = "best",
    gain_ratio: bool | None = None,
    in_full: bool = False,
) -> Explanation:
    """Score one question about `feature` as you would on paper.

    `question` is a threshold, a category, a set of categories, or a question copied from
    `split_table`. Without one, the feature's best is shown. `criterion` and `categorical` are as
    in `split_table`; "multiway" adds the gain ratio, as `gain_ratio=True` does for any question.
    Rows with a gap join the "best" branch or, as in C4.5, are set "aside". Long lists of
    categories, classes or branches are shortened, unless `in_full` is true.

    >>> import lessontools as lt
    >>> lt.explain(*lt.load("churn"), "bill", 82.5)
    Question: bill <= 82.5
    <BLANKLINE>
    Parent: 12 rows (no: 7, yes: 5)
      Gini = 1 - (7/12)² - (5/12)² = 0.4861
    bill <= 82.5: 5 rows (no: 5, yes: 0)
      Gini = 1 - (5/5)² - (0/5)² = 0
    bill > 82.5: 7 rows (no: 2, yes: 5)
      Gini = 1 - (2/7)² - (5/7)² = 0.4082
    <BLANKLINE>
    Weighted Gini = (5/12) × 0 + (7/12) × 0.4082 = 0.2381
    Gain = 0.4861 - 0.2381 = 0.2480
    """
    if missing not in MISSING:
        raise unknown("missing= option", missing, MISSING)
    table, target, measure = read_problem(X, y, criterion)
    at = find_feature(table, feature)
    column, x = table.columns[at], table.values[at]
    # A question copied from a split table states its own kind, as does a threshold with "multiway".
    is_explicit = isinstance(question, str) or (question is not None and categorical == "multiway")
    validate_categorical(categorical, [] if is_explicit else [column])
    table, rows = Table((column,), x[None]), Rows.at_root(target)
    search = Search(measure, categorical, gaps_aside=missing == "aside")

    notes: list[str] = []
    worded = (lambda text: text) if in_full else shortened
    if question is None:
        asked, notes = _best(table, rows, search, worded)
    elif categorical == "multiway" and column.categories is not None:
        raise ValueError("A multiway question has a branch for every category: leave out question.")
    else:
        asked = _listed(question, table, rows, search) or _given(question, column, x)
    if gaps := int(np.isnan(x).sum()):
        asked, fate = _place_gaps(asked, x, rows, search)
        notes += [f"{column.name} is missing in {rows_text(gaps)}.", fate]

    branch, n_branches = _branches(asked, x), len(asked.tests)
    stats = rows.tally(branch, n_branches + 1)[:, :-1].T
    aside = gaps if search.gaps_aside else 0
    lines = working(
        stats,
        asked.conditions,
        None if target.classes is None else target.classes.tolist(),
        measure,
        missing=aside,
        gain_ratio=asked.kind == MULTIWAY if gain_ratio is None else gain_ratio,
        centre=rows.means[0] if measure.numeric else 0.0,
        targets=[target.values[branch == each] for each in range(n_branches)],
        in_full=in_full,
    )
    title = f"{asked}, a branch for each value" if asked.kind == MULTIWAY else worded(str(asked))
    head = [f"Question: {title}", *(line for note in notes for line in wrap(note, WIDTH)), ""]
    scores = score(stats, measure, aside)
    results = scores.before, scores.weighted, scores.gain, scores.split_info, scores.gain_ratio
    return Explanation((*head, *lines), str(asked), *map(float, results))


def _branches(asked: Wording, x: Array) -> Array:
    """Each row's branch. Rows that are set aside get one of their own, at the end."""
    branch = asked.questions.ask(np.full(len(x), asked.at), x)
    return np.where(branch < 0, len(asked.tests), branch)


def _best(
    table: Table, rows: Rows, search: Search, worded: Callable[[str], str]
) -> tuple[Wording, list[str]]:
    column, found = table.columns[0], list(scored_questions(table, rows, search))
    if not found:
        raise ValueError(f"{column.name!r} has one value only, so no question can split the rows.")
    questions = Questions.join([scored.questions for scored in found])
    gain = np.concatenate([scored.scores.gain for scored in found])
    parent = search.measure.impurity(rows.stats)[0]
    tied = np.flatnonzero(gain >= gain.max() - tie_margin(search.measure, parent))
    tied = tied[np.argsort(questions.threshold[tied], kind="stable")]
    best, *rivals = (Wording(questions, at, column) for at in tied[: MOST_TIES_NAMED + 1])
    if len(gain) == 1:
        return best, []
    rank = "among the best" if rivals else "the best"
    notes = [f"It is {rank} of the {len(gain)} questions about {column.name}."]
    _, *names = dict.fromkeys(worded(str(each)) for each in (best, *rivals))  # none read alike
    notes += [f"It ties with {name}." for name in names]
    if more := len(tied) - 1 - len(names):
        notes.append(f"It ties with {more} more.")
    return best, notes


def _listed(text: Any, table: Table, rows: Rows, search: Search) -> Wording | None:
    """The question that the split table words like this."""
    column = table.columns[0]
    if isinstance(text, str) and text.startswith(f"{column.name} "):
        for scored in scored_questions(table, rows, search):
            if text in (texts := question_texts(scored.questions, column).tolist()):
                return Wording(scored.questions, texts.index(text), column)
    return None


def _given(question: Any, column: Column, x: Array) -> Wording:
    if column.categories is None:
        cut = _threshold(question, column, x)
        return Wording(Questions.make(1, feature=0, threshold=cut, low=cut, high=cut), 0, column)
    is_set = pd.api.types.is_list_like(question)
    wanted = list(question) if is_set else [question]
    codes = encode({column.name: pd.Series(wanted, dtype=object)}, [column])[0]
    for name, code in zip(wanted, codes, strict=True):
        if not code >= 0:
            raise unknown(f"category of {column.name}", name, column.categories)
    every = np.arange(len(column.categories))
    says_no = ~np.isin(every, codes)
    if says_no.all() or not (says_no.any() or np.isnan(x).any()):
        raise ValueError(f"Name some of the categories of {column.name}, but not all of them.")
    lookup = (np.zeros_like(every), every, says_no)
    kind = SUBSET if is_set else EQUALITY
    return Wording(Questions.make(1, lookup, feature=0, kind=kind), 0, column)


def _threshold(question: Any, column: Column, x: Array) -> float:
    known = x[~np.isnan(x)]
    if not len(known):
        raise ValueError(f"{column.name!r} is missing in every row, so there is nothing to ask.")
    low, high = (
        time_text(end, column.time) if column.time else number_text(end, 12)
        for end in (known.min(), known.max())
    )
    if isinstance(question, str) and not column.time and read_number(question):
        raise ValueError(f"{question!r} is text. Write the threshold without its quotes.")
    is_usable = (isinstance(question, Real) or column.time) and pd.api.types.is_scalar(question)
    cut = encode({column.name: [question]}, [column])[0, 0] if is_usable else np.nan
    if not known.min() <= cut < known.max():
        raise ValueError(
            f"{column.name} runs from {low} to {high}. Give a threshold between those, to put rows "
            f"on both sides, not {shorten(repr(question), 60)}."
        )
    return float(cut)


def _place_gaps(asked: Wording, x: Array, rows: Rows, search: Search) -> tuple[Wording, str]:
    """The question with a branch for gaps, and the reason for it."""

    def sending(gap: int) -> Wording:
        one = asked.questions.take(np.array([asked.at]))
        one = replace(one, gap=np.array([gap]), saw_gaps=np.array([True]))
        return Wording(one, 0, asked.column)

    if search.gaps_aside:
        fate = "Gaps are set aside, and the gain is scaled by the share that is left."
        return sending(STOP), fate
    if asked.gap >= 0 and not asked.tests[asked.gap]:
        return asked, "Gaps have a branch of their own."
    sides = [sending(0), sending(1)]
    gains = [score(rows.tally(_branches(each, x), 2).T, search.measure).gain for each in sides]
    lead = float(gains[0] - gains[1])
    is_tie = abs(lead) <= tie_margin(search.measure, search.measure.impurity(rows.stats)[0])
    side = asked.gap if asked.gap >= 0 else int(is_tie or lead < 0)
    fate = f"Gaps go {'right' if side else 'left'}"
    if is_tie:
        return sides[side], f"{fate}, though either side gains the same."
    other = number_text(float(gains[1 - side]))
    return sides[side], f"{fate}. On the other side, the gain would be {other}."
