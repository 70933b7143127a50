"""Chapter 16: feature importance."""

import numpy as np
from sklearn.tree import DecisionTreeClassifier

import lessontools as lt
from lessontools.course import kinds
from lessontools.course.exercises.reading import training_emails
from lessontools.course.kinds import Exercise, Mistake


def check_1() -> Exercise:
    """The impurity importance of tenure in the full churn tree."""
    X, y = lt.load("churn")
    tenure, bill = lt.CARTClassifier().fit(X, y).feature_importances_
    reached = X["bill"] > 82.5
    gain = lt.split_table(X[reached], y[reached], "tenure")["gain"].max()
    slips = [
        Mistake(gain, "the gain alone", "Multiply by the share of rows that reach the node."),
        Mistake(gain * reached.mean(), "the credit", "Divide by the credit of all the features."),
        Mistake(gain / lt.gini(y), "the node not weighted", "Only some of the rows reach it."),
        Mistake(bill, "the importance of the bill", "Find the node that asks about tenure."),
    ]
    return kinds.Number(tenure, "Weight its gain by its rows, then divide by the total.", slips)


def check_2() -> Exercise:
    """The fall in the afternoons' accuracy when the temperatures are reversed."""
    X, y = lt.load("afternoons")
    spoilt = X.assign(temp=X["temp"].to_numpy()[::-1])
    wrong = lt.CARTClassifier().fit(X, y).predict(spoilt) != y
    crossed = (X["temp"] <= 33) != (spoilt["temp"] <= 33)
    slips = [
        Mistake(1 - wrong.mean(), "the new accuracy", "Subtract it from the old one."),
        kinds.count_for_share(wrong.sum()),
        Mistake(crossed.mean(), "rainy days counted", "They never reach the second question."),
    ]
    return kinds.Number(wrong.mean(), "The first day gets the last day's temperature.", slips)


def check_3() -> Exercise:
    """How many features a spam tree of 20 leaves uses, and whether the random number is one."""
    X, y = training_emails()
    rng = np.random.default_rng(0)
    X = X.assign(random_number=rng.normal(size=len(X)), coin=rng.integers(2, size=len(X)))

    def used(leaves: int | None) -> list[str]:
        tree = DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0).fit(X, y)
        return list(X.columns[tree.feature_importances_ > 0])

    leaves = 20
    slips = [
        Mistake(len(used(None)), "a full tree", "Set max_leaf_nodes."),
        Mistake(leaves - 1, "the number of questions", "A feature can be asked about twice."),
    ]
    names = used(leaves)
    return kinds.TwoParts(
        kinds.Number(len(names), "Count the feature_importances_ above zero.", slips),
        kinds.Choice(
            "random_number" in names,
            "Look up the importance of random_number.",
            phrases=("among them", ""),
        ),
    )
