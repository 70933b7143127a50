"""Chapter 21: tuning honestly."""

import numpy as np
from sklearn.model_selection import GroupKFold, KFold, cross_val_score

import lessontools as lt
from lessontools.course import kinds
from lessontools.course.kinds import Exercise, Mistake


def check_1() -> Exercise:
    """The squared bias and the variance of four predictions."""
    predictions, truth = np.array([5, 9, 6, 8]), 10
    bias, error = predictions.mean() - truth, np.mean((predictions - truth) ** 2)
    whole = Mistake(error, "the whole error", "That is the two parts together.")
    first = [
        Mistake(bias, "the bias itself", "Square it."),
        Mistake(-bias, "the size of the bias", "Square it."),
        Mistake(predictions.var(), "the variance", "The squared bias comes first."),
        whole,
    ]
    second = [
        Mistake(
            predictions.var(ddof=1), "divided by n − 1", "Divide by the number of predictions."
        ),
        Mistake(predictions.std(), "the standard deviation", "Take no square root."),
        whole,
    ]
    return kinds.TwoParts(
        kinds.Number(bias**2, "Square the gap from the mean prediction to the truth.", first),
        kinds.Number(predictions.var(), "Average the squared distances from their mean.", second),
        names=[r"(?:squared )?bias(?:²|\^2|\*\*2| squared)?", "var(?:iance)?"],
    )


def check_2() -> Exercise:
    """The chance that ten random trials find the best tenth."""
    share, trials = 0.1, 10
    none = (1 - share) ** trials
    slips = [
        Mistake(none, "the chance that all miss", "Subtract it from one."),
        Mistake(trials * share, "the chances added up", "Two trials can both hit. Count misses."),
        Mistake(1 - 0.95**trials, "the best twentieth", "Here one trial misses nine times in ten."),
    ]
    return kinds.Number(1 - none, "At least one hits, unless every one of them misses.", slips)


def check_3() -> Exercise:
    """The mean of the best of four scores, each 78 or 82."""
    low, high = 78, 82

    def best_of(n: int) -> float:
        return (high - (high - low) / 2**n) / 100

    slips = [
        Mistake(best_of(1), "one trial's mean score", "The winner has the highest of four."),
        Mistake(best_of(2), "the best of two", "All four must be unlucky for the winner to be."),
        Mistake(high / 100, "always lucky", "Now and then all four tosses go badly."),
    ]
    hint = "The winner gets the higher score, unless all four get the lower one."
    return kinds.Number(best_of(4), hint, slips, tolerance=0.0006)


def check_4() -> Exercise:
    """A full tree's accuracy on coin tosses, with each patient's visits kept together."""
    random = np.random.RandomState(0)
    patient = np.arange(80).repeat(5)
    visits = random.normal(size=(80, 4))[patient] + random.normal(0, 0.02, (400, 4))
    ill = random.randint(2, size=80)[patient]

    def accuracy(kind: type, groups: np.ndarray | None = None) -> float:
        folds = kind(4, shuffle=True, random_state=0)
        return cross_val_score(lt.CARTClassifier(), visits, ill, groups=groups, cv=folds).mean()

    slip = Mistake(accuracy(KFold), "shuffled folds", "Pass the grouped folds as `cv`.")
    hint = "Give `cross_val_score` the folds, `groups=patient` and `lt.CARTClassifier()`."
    return kinds.Number(accuracy(GroupKFold, patient), hint, [slip, kinds.training_score(1.0)])
