"""Chapter 19: boosting a classifier."""

from itertools import islice
from math import log, log2, log10

import numpy as np
from sklearn.model_selection import StratifiedKFold

import lessontools as lt
from lessontools.course import kinds
from lessontools.course.kinds import Exercise, Mistake
from lessontools.studies.boosting import adaboost, chance, leaf_value


def check_1() -> Exercise:
    """The second stump's say, on ten rows."""
    first_odds = 8 / 2
    wrong = first_odds + 2
    right = 8 + 2 * first_odds - wrong
    odds = right / wrong
    slips = [
        Mistake(log(7 / 3), "rows counted, not weights", "Two rows grew heavier in round 1."),
        Mistake(odds, "the odds", "The say is their natural logarithm."),
        Mistake(wrong / (right + wrong), "the share that is wrong", "Find the odds, then the say."),
        Mistake(log(odds) / 2, "the say halved", "Some books halve it. This one does not."),
        Mistake(-log(odds), "the odds upside down", "Divide the right weight by the wrong."),
        Mistake(log10(odds), "a logarithm to base 10", "Use the ln key."),
        Mistake(log2(odds), "a logarithm to base 2", "Use the ln key."),
        Mistake(log(first_odds), "the first stump's say", "Reweigh, and score the second."),
    ]
    return kinds.Number(log(odds), "Write down all ten weights after the first round.", slips)


def _slow_replies() -> tuple[float, float, float, int]:
    """The starting probability, and the right leaf's Σg, Σh and rows."""
    X, y = lt.load("replies")
    p, slow = float((y == "yes").mean()), y[X["minutes"] > 18.5] == "yes"
    return p, float((p - slow).sum()), len(slow) * p * (1 - p), len(slow)


def check_2() -> Exercise:
    """The value of the slow replies' leaf."""
    p, sum_g, sum_h, n = _slow_replies()
    slips = [
        Mistake(sum_g / sum_h, "a lost minus sign", "The step goes against the gradient."),
        Mistake(-sum_g / n, "the mean residual", "Divide by the sum of the Hessians."),
        Mistake(-sum_g / (sum_h / n), "one row's Hessian", "Add up h over the leaf's rows."),
        Mistake(
            leaf_value(sum_g + n * (0.5 - p), n / 4),
            "a start of one half",
            "Every row starts at the share of all the tickets that are yes.",
        ),
    ]
    return kinds.Number(leaf_value(sum_g, sum_h), "Find p, then Σg and Σh in that leaf.", slips)


def check_3() -> Exercise:
    """A slow reply's probability after the round, at half rate."""
    p, sum_g, sum_h, _ = _slow_replies()
    start, value = log(p / (1 - p)), leaf_value(sum_g, sum_h)
    score = start + value / 2
    slips = [
        Mistake(score, "the score", "Turn it into a probability."),
        Mistake(p + value / 2, "the step added to p", "A leaf's value is added to the log-odds."),
        Mistake(chance(start + value), "the whole step taken", "The learning rate is a half."),
        Mistake(chance(value / 2), "the start left out", "Add the step to the starting score."),
        Mistake(chance(-score), "the other class", "The power of e is minus the score."),
    ]
    return kinds.Number(float(chance(score)), "Go to log-odds, step, and come back.", slips)


def check_4() -> Exercise:
    """How many of AdaBoost's twenty heaviest emails had their labels flipped."""
    X, y = lt.load("spambase")
    is_first = ~X.duplicated()
    X, spam = X[is_first], (y[is_first] == "spam").to_numpy()
    flipped = np.random.default_rng(0).random(len(spam)) < 0.1
    _, part = next(StratifiedKFold(5, shuffle=True, random_state=0).split(X, spam))
    *_, last = islice(adaboost(X.iloc[part], (spam != flipped)[part]), 100)
    in_order = flipped[part][np.argsort(last.new_weight)]
    slips = [
        Mistake(int(in_order[:20].sum()), "the lightest rows", "`np.argsort` puts them first."),
        Mistake(int(in_order.sum()), "every flipped row", "Count only among the heaviest twenty."),
    ]
    return kinds.Number(
        int(in_order[-20:].sum()),
        "`np.argsort` orders the rows.",
        slips,
        ignore=r"(?:/|(?:out )?of(?: the)?) ?(?:20|twenty)\b",
    )
