"""Chapter 13: pruning."""

import numpy as np
from sklearn.tree import DecisionTreeClassifier

import lessontools as lt
from lessontools.core.error_pruning import estimated_errors
from lessontools.course import kinds
from lessontools.course.exercises.reading import training_emails
from lessontools.course.kinds import Exercise, Mistake


def check_1() -> Exercise:
    """The effective alpha of a node with three leaves, in a tree of 20 rows."""
    table_rows, leaves = 20, ["aaaaa", "bb", "abb"]
    node = "".join(leaves)

    def risk(labels: str) -> float:
        return len(labels) / table_rows * lt.gini(list(labels))

    saved, extra = risk(node) - sum(map(risk, leaves)), len(leaves) - 1
    slips = [
        Mistake(  # two extra leaves and half the rows, so these two slips give one number
            saved,
            "the whole risk saved, or shares of the node's rows",
            "A risk uses a share of all 20 rows, and the saving is divided by the extra leaves.",
        ),
        Mistake(saved / len(leaves), "divided by all the leaves", "Pruning still leaves one."),
        Mistake(risk(node) / extra, "the subtree's risk left out", "One of its leaves is impure."),
    ]
    return kinds.Number(saved / extra, "Find the risk saved for each extra leaf.", slips)


def check_2() -> Exercise:
    """C4.5's estimated errors for pure leaves of four rows and of one, and whether they stay."""
    rows = np.array([4, 1])
    each = estimated_errors(rows, np.zeros(2))
    as_one = float(estimated_errors(np.array(rows.sum()), np.array(1)))
    slips = [
        Mistake(0, "the training errors", "C4.5 charges even a pure leaf."),
        Mistake((each / rows).sum(), "error rates added", "Multiply each rate by its leaf's rows."),
        Mistake(each[0], "the larger leaf alone", "The leaf of one row is charged too."),
        Mistake(as_one, "the node as a single leaf", "Give the total for the two leaves."),
    ]
    return kinds.TwoParts(
        kinds.Number(float(each.sum()), "A pure leaf is charged n × (1 - 0.25^(1/n)).", slips),
        kinds.Choice(
            each.sum() < as_one,
            "C4.5 keeps whichever has the fewer estimated errors.",
            phrases=("survives?|stays|kept", "pruned"),
        ),
    )


def check_3() -> Exercise:
    """The smallest alpha that leaves the Spambase tree with at most ten leaves."""
    X, y = training_emails()
    rounds = lt.pruning_table(DecisionTreeClassifier(random_state=0).fit(X, y)).query("weakest")
    # `tree_leaves` counts the leaves before a round's cut.
    too_large = rounds["tree_leaves"] > 10
    slips = [
        Mistake(rounds["alpha"][~too_large].min(), "one cut too many", "Ten leaves are allowed."),
        Mistake(rounds["alpha"].max(), "the largest alpha", "That one leaves only the root."),
    ]
    hint = "Keep the rows of the path with at most ten leaves, and take the first one's alpha."
    return kinds.Number(float(rounds["alpha"][too_large].max()), hint, slips)
