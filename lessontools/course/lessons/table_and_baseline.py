"""The first steps of a lesson: the table, the test rows and the baseline."""

import re

import numpy as np
import pandas as pd

from lessontools.core.messages import counted
from lessontools.course.lessons.draft import Draft
from lessontools.course.lessons.quoting import all_named, literal, named
from lessontools.data.choices import folded
from lessontools.data.times import TIMES
from lessontools.views.digits import leading_power

FEWEST_ROWS, MOST_ROWS, MOST_CELLS = 10, 10_000, 1_000_000
_BLANKS = {  # in the cells' code: for classes, and for a quantity
    "Kind": ("Classifier", "Regressor"),
    "score": ("np.mean(predicted == truth)", "np.sqrt(np.mean((predicted - truth) ** 2))"),
    "scoring": ("accuracy", "neg_root_mean_squared_error"),
    "measure": ("accuracy", "RMSE"),
    "lead": ("ours - theirs", "theirs - ours  # lower is better"),
    "guess": ("min(y_train.mode())", "rounded(y_train.mean())"),
    "constant": ('strategy="constant", constant=[guess]', ""),
    "impurity": ("1 - (rows.value_counts(normalize=True) ** 2).sum()", "rows.var(ddof=0)"),
    "best": ("idxmax", "idxmin"),
    "towards_worse": ("-", "+"),
    "reach": (">=", "<="),
    "offered": ('"sqrt"', "0.5"),
}
_ADVICE = {  # by the topic of the report's warning
    "give-away": "The target is **given away** by {columns}. If a column is recorded after the "
    "outcome, or worked out from it, a tree that uses it scores too well: leave it out.",
    "identifier": "We leave out {columns}. An identifier names rows and does not describe them, "
    "so a tree could only learn it by heart.",
    "few rows to a category": "We leave out {columns} for having few rows to each category. Some "
    "set of those categories would fit the target by luck alone.",
    "rare class": "At least one class has too few rows to reach every fold. The scores below say "
    "next to nothing about it.",
    "many categories": "Be wary if the tree leans on {columns}. A column with many categories "
    "offers so many questions that one may fit by luck.",
}


def advice(draft: Draft, topic: str) -> str:
    """What to do about the report's warnings on a topic, if it has any."""
    columns = dict.fromkeys(note.column for note in draft["report"].warnings if note.topic == topic)
    return _ADVICE[topic].format(columns=all_named(columns)) if columns else ""


def the_table(draft: Draft) -> None:
    arguments = [literal(draft.source), *(f"{k}={literal(v)}" for k, v in draft.arguments.items())]
    draft.blanks["arguments"] = "".join(f"    {each},\n" for each in arguments)
    draft.run("""
        import matplotlib.pyplot as plt
        import numpy as np
        import pandas as pd

        import lessontools as lt
        from lessontools.data.loading import read_table

        lt.use_style()
        pd.set_option("display.max_colwidth", None)""")
    draft.say(
        "## The table",
        "The **target** is the column to predict, and the **features** are the columns that the "
        "tree may ask about. Read the report first: a column that was misread spoils all the rest.",
    )
    draft.run("X, y, report = read_table(\n$arguments)\nprint(report)")
    X, report = draft["X"], draft["report"]
    _validate_target_codes(draft)
    _fill_blanks(draft)
    is_wordy = re.fullmatch(r"[^\W\d_]+([ _][^\W\d_]+){0,4}", report.target)
    draft.title = f"A decision tree for {report.target if is_wordy else 'your table'}"
    draft.say(
        f"# {draft.title}",
        "Can a few yes-or-no questions predict one column of this table from the others? We set a "
        "score to beat, work out the first question by hand, grow a tree and choose its size. Then "
        "we test it, once, on rows that it has never met.",
        "The text was written to fit these results. If you change the table or the code, trust "
        "the outputs over the sentences.",
        at=0,
    )
    task = "a class, so each leaf of the tree will name the commonest class among its rows"
    if not draft.has_classes:
        task = "a quantity, so each leaf of the tree will predict the mean of its rows"
    draft.say(
        f"The target, {named(report.target, 'named above')}, is {task}.",
        *(advice(draft, topic) for topic in _ADVICE),
        f"Here are the first rows{', with a few of the features' * (X.shape[1] > 4)}.",
    )
    times = {k: v for k, v in X.attrs.get(TIMES, {}).items() if k in X.columns[:4]}
    draft.blanks["times"] = literal(times)
    draft.run(
        "from lessontools.core.times import time_text\n\nfirst = X.iloc[:5, :4].join(y)\n"
        "for name, kind in $times.items():  # X holds years or hours\n"
        "    first[name] = first[name].dropna().apply(time_text, kind=kind)" * bool(times),
        table="first" if times else "X.iloc[:5, :4].join(y)",
    )


def _validate_target_codes(draft: Draft) -> None:
    """Raise if the target has a likely missing-value code, which would distort every score."""
    report = draft["report"]
    if folded(report.target) in {folded(str(name)) for name in draft.arguments.get("kinds", ())}:
        return
    for note in report.warnings:
        if (note.topic, note.column) == ("gap code", report.target):
            raise ValueError(
                f"The target {note.text} If it is a real value, pass"
                f" kinds={{{report.target!r}: 'number'}}."
            )


def _fill_blanks(draft: Draft) -> None:
    X, y = draft["X"], draft["y"]
    draft.blanks |= {name: pair[not draft.has_classes] for name, pair in _BLANKS.items()}
    power = 0 if draft.has_classes else leading_power(y.std())
    draft.blanks["digits"] = max(0, 3 - power)
    # Jupyter typesets $...$ in a DataFrame, and a final "..." reads as a table cut short.
    columns = [X[name] for name in X.select_dtypes(exclude="number")] + [y] * draft.has_classes
    texts = [*X, y.name, *(str(value) for column in columns for value in column.unique())]
    is_tame = not re.search(r"[$\\]|\.\.\.", " ".join(texts))
    draft.table_code = "{}" if is_tame else "print({}.to_string())"


def _repeats_are_natural(X: pd.DataFrame) -> bool:
    """Whether most rows would repeat even if each column were shuffled on its own."""
    rng = np.random.RandomState(0)
    shuffled = pd.DataFrame({name: rng.permutation(pd.factorize(X[name])[0]) for name in X})
    return bool(shuffled.duplicated().mean() >= 2 / 3)


def piles(draft: Draft) -> None:
    draft.say(
        "## Lock away the test rows",
        "A tree can learn its own rows by heart, so only other rows can judge it. We shuffle the "
        "rows, sort them by the target and deal them out like cards, to spread the target over "
        "the piles. Every fourth card goes to the **test rows**, not to be used until the end. The "
        "rest are **training rows**, dealt again into five **folds**.",
    )
    most = draft.max_rows or min(MOST_ROWS, max(1_000, MOST_CELLS // draft["X"].shape[1]))
    whole = "table"
    if len(draft["X"]) > most:
        draft.blanks["most"], whole = most, "sample"
        draft.run("""
            sample = np.sort(np.random.RandomState(0).permutation(len(X))[:$most])
            print(f"A random sample of {len(sample):,} of the {len(X):,} rows")
            X, y = X.iloc[sample], y.iloc[sample]""")
        draft.say(
            f"To stay quick, everything below uses a **random sample** of {most:,} rows. All the "
            "rows might support a larger tree, and would say more about any rare case."
        )
    repeats = int(draft["X"].duplicated().sum())
    is_grouped = repeats > 0 and not _repeats_are_natural(draft["X"])
    cards = len(draft["X"]) - repeats * is_grouped
    if cards < FEWEST_ROWS:
        noun = "different row" if is_grouped else "row"
        raise ValueError(
            f"The {whole} has {counted(cards, noun)}, and a lesson needs {FEWEST_ROWS} to make "
            "folds and a test set. Add rows, or work through it in Python with lt.explain."
        )
    draft.run(
        "from sklearn.model_selection import PredefinedSplit\n\n"
        'print(f"Rows with the same features as an earlier one: {X.duplicated().sum():,}")',
        "# Rows with the same features are one card, so they land in the same pile.\n"
        "card = X.groupby(list(X), sort=False, dropna=False, observed=True).ngroup().to_numpy()"
        if is_grouped
        else "card = np.arange(len(X))  # a card for each row",
        """
        deck = y.groupby(card).agg(["first", "size"])  # each card's target and rows
        deck = deck.iloc[np.random.RandomState(0).permutation(len(deck))]
        place = np.argsort(deck.sort_values(["first", "size"]).index.to_numpy())[card]

        is_test = place % 4 == 2
        fold = np.unique(place[~is_test], return_inverse=True)[1] % 5
        folds = PredefinedSplit(fold)
        X_train, y_train, X_test, y_test = X[~is_test], y[~is_test], X[is_test], y[is_test]
        print(f"{len(X_train):,} training rows, {len(X_test):,} test rows")""",
    )
    if draft["y_train"].nunique() < 2:
        raise ValueError(
            f"Once the test rows are set aside, {draft['report'].target!r} has one value only. "
            "Add rows with other values, or choose another target."
        )
    if draft["X_train"].nunique(dropna=False).max() < 2:
        raise ValueError("No feature varies among the training rows, so a tree has nothing to ask.")
    some = counted(repeats, "row") if repeats else "no row"
    copies = f"The {whole} has {some} with the same features as an earlier one."
    if is_grouped:
        copies += (
            " Copies share a card, so no row has a copy in another pile. That can leave the piles "
            "unequal in size and mix."
        )
    elif repeats:
        copies += (
            " These features have so few common combinations that rows are bound to repeat. So we "
            "treat each row as a separate case. If yours are really copies of one record, remove "
            "them first, or the scores will flatter the tree."
        )
    draft.say(
        copies,
        f"With only {len(draft['X_test'])} test rows, luck will play a large part in every score."
        * (len(draft["X_test"]) < 30),
        "Shuffling assumes that the rows are separate cases. If several come from one person, or "
        "if the task is to forecast, split by person or by date instead.",
    )


def baseline(draft: Draft) -> None:
    kind = "the commonest class. Our score is **accuracy**, the share of rows predicted right."
    if not draft.has_classes:
        kind = (
            "the mean. Our score is the **RMSE**: square the errors, average them and take the "
            "root. It is in the target's own units, and lower is better."
        )
    draft.say(
        "## A baseline to beat",
        f"The **baseline** asks no question and always predicts {kind}",
        "We measure each model by **cross-validation**: fit on four folds, score on the fifth, and "
        "let each fold take its turn. We give the five scores' mean ± their standard deviation.",
    )
    draft.run('''
        from sklearn.base import clone
        from sklearn.dummy import Dummy$Kind


        def score(truth, predicted):
            return $score


        def lead(ours, theirs):
            return $lead


        def rounded(number, digits=$digits):
            nudge = np.sign(number) / 10 ** (digits + 6)  # so that a half rounds up
            return f"{number + nudge:z.{digits}f}"


        def show(name, scores):
            print(f"{name}: {rounded(scores.mean())} ± {rounded(scores.std())}")


        def validate(model):
            """The model's $measure on each fold, and the five fitted copies of it."""
            copies = [clone(model).fit(X_train[fold != k], y_train[fold != k]) for k in range(5)]
            guesses = [copies[k].predict(X_train[fold == k]) for k in range(5)]
            return np.array([score(y_train[fold == k], guesses[k]) for k in range(5)]), copies


        guess = $guess
        baseline = Dummy$Kind($constant).fit(X_train, y_train)
        baseline_scores, _ = validate(baseline)
        print("Always predict:", guess)
        print("Score on all training rows:", rounded(score(y_train, baseline.predict(X_train))))
        show("Baseline $measure on the folds", baseline_scores)''')
    mean = draft.printed[f"Baseline {draft.measure} on the folds"].split()[0]
    said = f"Predicting each fold by the mean of the other four gives an RMSE of {mean}."
    if draft.has_classes:
        guess, y = draft["guess"], draft["y_train"]
        said = (
            f"Always saying {named(guess, 'that class')} scores "
            f"{draft.printed['Score on all training rows']}. Its mean over the folds is {mean}."
        )
        if float(mean) >= 0.8:
            said += " That is high for knowing nothing, so a high accuracy alone will prove little."
        if any(min(y[draft["fold"] != turn].mode()) != guess for turn in range(5)):
            said += (
                " Leaving out a fold can change which class is commonest. The sliders below "
                "choose afresh for each fold, so their tree of one leaf can score less."
            )
    draft.say(f"{said} A tree is worth having only if it does clearly better.")
