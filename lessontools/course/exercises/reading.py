"""Chapter 7: reading a tree."""

import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

import lessontools as lt
from lessontools.course import kinds
from lessontools.course.kinds import Exercise, Mistake


def training_emails() -> tuple[pd.DataFrame, pd.Series]:
    """The spam chapters' training rows, without repeats.

    >>> training_emails()[0].duplicated().sum().item()
    0
    """
    X, y = lt.load("spambase")
    X, y = X[~X.duplicated()], y[~X.duplicated()]
    X, _, y, _ = train_test_split(X, y, test_size=0.25, stratify=y, random_state=0)
    return X, y


def _shallow(X: pd.DataFrame, y: pd.Series) -> DecisionTreeClassifier:
    return DecisionTreeClassifier(max_depth=2, random_state=0).fit(X, y)


def check_1() -> Exercise:
    """The support and confidence of "if tenure is under a year, churn"."""
    X, y = lt.load("churn")
    meets, churns = X["tenure"] < 12, y == "yes"
    support, confidence = meets.mean(), churns[meets].mean()
    slips = [
        Mistake([confidence, support], "the two swapped", "Support comes first."),
        kinds.count_for_share([int(meets.sum()), int((meets & churns).sum())]),
        kinds.count_for_share([int(meets.sum()), confidence]),
        Mistake(
            [(meets & churns).mean(), confidence],
            "support from the right predictions only",
            "In this book every row that meets the condition counts, right or wrong.",
        ),
        Mistake(
            [support, meets[churns].mean()],
            "the share of the churners that the rule finds",
            "Confidence is a share of the rows that meet the condition.",
        ),
    ]
    hint = "Give two shares, each between 0 and 1."
    return kinds.InOrder([support, confidence], hint, slips, names=["support", "confidence"])


def check_2() -> Exercise:
    """Which of the four spam rules an email meets."""
    X, y = training_emails()
    model = _shallow(X, y)
    nodes = [rule.node for rule in lt.rules(model)]
    shares = {"char_freq_$": 2 / 1000, "word_freq_remove": 3 / 200, "word_freq_hp": 1 / 200}

    def rule_met(scale: int, without: str = "") -> int:
        values = {name: scale * share for name, share in shares.items() if name != without}
        return nodes.index(model.apply((X.head(1) * 0).assign(**values))[0]) + 1

    slips = [
        Mistake(rule_met(1), "shares in place of percentages", "Multiply each share by 100."),
        Mistake(rule_met(100, "char_freq_$"), "the root skipped", "Start with the dollar signs."),
        Mistake(rule_met(100, "word_freq_hp"), "one hp taken as none", "Find its percentage."),
    ]
    return kinds.Number(rule_met(100), "The rules are numbered from 1 to 4.", slips)


def check_3() -> Exercise:
    """The feature that replaces hp when the four local words are dropped."""
    X, y = training_emails()
    general = X.drop(columns=[f"word_freq_{word}" for word in ("hp", "hpl", "george", "650")])

    def asked(table: pd.DataFrame) -> tuple[str, str, str]:
        tree = _shallow(table, y).tree_
        root, left, right = table.columns[tree.feature[[0, 1, tree.children_right[0]]]]
        return root, left, right

    root, left, right = asked(general)
    slips = [
        Mistake(root, "the root", "Look at the node that used to ask about hp."),
        Mistake(left, "the root's other child", "Follow the branch with the dollar signs."),
        Mistake(asked(X)[2], "the old tree", "`drop` returns a new table. Fit to that."),
        Mistake(asked(X.drop(columns="word_freq_hp"))[2], "only hp dropped", "Drop all four."),
    ]
    slips = [slip for slip in slips if slip.value != right]
    return kinds.Choice(right, "Print the new tree's rules.", slips, among=list(X))
