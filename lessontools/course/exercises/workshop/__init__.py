"""The workshop's steps. Each key is in `plain`, and is tried on small cases, smallest first."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import pairwise, product
from math import inf
from random import Random
from typing import Any

import numpy as np

from lessontools import plain
from lessontools.course.exercises.workshop import shapes, slips
from lessontools.course.marking.steps import SeededDice, Step
from lessontools.course.mistakes import Mistake
from lessontools.plain import Leaf, entropy, gini, variance


def _along(*values: float) -> list[plain.Row]:
    return [{"x": value} for value in values]


def _pairs(*points: tuple[int, int]) -> list[plain.Row]:
    return [{"x": x, "z": z} for x, z in points]


def _smallest_first(cases: list[Any]) -> list[Any]:
    return sorted(cases, key=lambda case: (len(case[0]), len(case)))


GROUPS = [list(group) for group in ("a", "ab", "aa", "aab", "aba", "abc", "abbb", "abcbcc")]
PATTERNS = [list(each) for n in (1, 2, 3, 4) for each in product("ab", repeat=n)]
TABLES: list[Any] = [(_along(*range(1, len(each) + 1)), each) for each in PATTERNS] + [
    (_along(1, 1), list("ab")),
    (_along(9, 2, 5), list("abb")),
    (_pairs((1, 1), (2, 2)), list("ab")),
    (_pairs((1, 1), (2, 5), (3, 2)), list("aba")),
    (_pairs((1, 1), (1, 2), (2, 1), (2, 2)), list("abba")),
    (_along(1, 2, 3, 4, 5), list("aabcc")),
    (_along(1, 2, 3, 4), [1.0, 2.0, 4.0, 9.0], variance),
]


def _mistakes(method: Callable[..., Any], *slips: tuple[str, str, str]) -> list[Mistake]:
    return [Mistake(partial(method, switch), name, hint) for switch, name, hint in slips]


def check_1() -> Step:
    def counts(targets: list) -> list[int]:
        return list(Counter(targets).values())

    mistakes = [
        Mistake(counts, "counts, not shares", "Divide each count by the number of rows."),
        Mistake(
            lambda y: [y.count(each) / len(y) for each in y],
            "a share for every row",
            "Give one for each class. `set(targets)` has each class once.",
        ),
        Mistake(
            lambda y: [count / len(set(y)) for count in counts(y)],
            "dividing by the number of classes",
            "A share is a part of all the rows.",
        ),
        Mistake(
            lambda y: [100 * p for p in plain.shares(y)], "percentages", "Shares add up to one."
        ),
    ]
    return Step(
        plain.shares,
        GROUPS,
        "Count each class that is in the group, whatever it is called. Do not round.",
        mistakes,
        read=lambda result: sorted(
            shapes.list_of(result, shapes.is_number, "numbers, one for each class")
        ),
    )


def check_2() -> Step:
    def of_shares(formula: Callable[[Any], float], name: str, hint: str) -> Mistake:
        return Mistake(lambda targets: formula(np.array(plain.shares(targets))), name, hint)

    mistakes = [
        of_shares(lambda p: sum(p**2), "the sum of squares alone", "Take it away from one."),
        of_shares(lambda p: 1 - sum(p), "adding too soon", "Square each share, then add."),
        of_shares(lambda p: 1 - sum(p * 2), "doubling for squaring", "A square is `p**2`."),
        of_shares(lambda p: sum(1 - p**2), "a one for each class", "Subtract from one just once."),
        of_shares(lambda p: 1 - max(p), "the error rate", "Gini uses every class's share."),
        of_shares(lambda p: 1 - p[0] ** 2, "only the first class", "Is `return` inside your loop?"),
        of_shares(lambda p: 2 * p[0] * (1 - p[0]), "two classes only", "There may be more."),
        of_shares(lambda p: 1 - p[0] ** 2 - p[1] ** 2, "always two shares", "Loop over them all."),
    ]
    hint = "Square each share, add the squares, and take the total from one. Do not round."
    return Step(plain.gini, GROUPS, hint, mistakes, read=shapes.number)


def check_3() -> Step:
    def weighing(weights: Callable[[int, int], Any], name: str, hint: str) -> Mistake:
        def score(left: list, right: list, impurity: Any = gini) -> float:
            return np.dot(weights(len(left), len(right)), [impurity(left), impurity(right)])

        return Mistake(score, name, hint)

    by_share = "Multiply each side's impurity by its own share of the rows."
    mistakes = [
        weighing(lambda *_: [0.5, 0.5], "children not weighted", by_share),
        weighing(lambda *_: [1, 1], "children added up", by_share),
        weighing(lambda a, b: [a, b], "counts for weights", "Divide by the rows on both sides."),
        weighing(lambda a, b: [b / (a + b), a / (a + b)], "weights swapped", by_share),
        Mistake(
            lambda left, right, impurity=gini: plain.weighted_impurity(left, right),
            "always Gini",
            "Call `impurity`, the function that was passed in, where you call `gini`.",
        ),
        Mistake(
            lambda left, right, impurity=gini: (
                impurity(left + right) - plain.weighted_impurity(left, right, impurity)
            ),
            "the gain",
            "Give the impurity that is left after the split, not the drop.",
        ),
    ]
    sides = [("a", "b"), ("a", "ab"), ("ab", "b"), ("ab", "abb"), ("abc", "aabb")]
    cases: list[Any] = [(list(left), list(right)) for left, right in sides]
    cases.append((["a"], ["a", "b"], entropy))
    return Step(plain.weighted_impurity, cases, by_share, mistakes, read=shapes.number)


def check_4() -> Step:
    cases = [_along(1), _along(1, 2), _along(4, 4), _pairs((1, 10), (2, 30))]
    cases += [_along(1, 2, 6), _along(6, 1, 2), _along(1, 2, 1), _along(8, 1, 2)]
    cases.append(_pairs((3, -5), (1, 7), (3, 0), (2, 7)))
    mistakes = _mistakes(
        slips.candidates,
        ("values", "the values themselves", "A threshold lies halfway between two neighbours."),
        ("floor", "midpoints rounded down", "`//` drops the half. Divide with `/`."),
        ("brackets", "missing brackets", "Add the two neighbours before you halve."),
        ("repeats", "repeated values kept", "No cut fits between equal values. Use a `set`."),
        ("unsorted", "values not sorted", "Neighbours are next to each other in size."),
        ("first", "only the first feature", "Is `return` inside your loop over the features?"),
    )
    return Step(
        plain.candidates,
        cases,
        "Take the features in order, and each one's distinct values from low to high.",
        mistakes,
        read=lambda result: shapes.list_of(
            result, shapes.is_question, "Question(feature, threshold)"
        ),
    )


def gini_with_rounding_error(targets: list) -> float:
    """Return Gini with an error far below `plain.TIE`, which depends on the order of `targets`."""
    return gini(targets) - 1e-14 * (targets[-1] == "b")


def check_5() -> Step:
    sizes = [(_along(*range(1, len(y) + 1)), list(y), gini, 2) for y in ("abb", "abbb", "bbbba")]
    mistakes = _mistakes(
        slips.best_split,
        ("lowest", "the worst question", "The best has the highest gain."),
        ("first", "the first question", "Try them all. Is `return` inside your loop?"),
        ("last", "a tie goes to the last", "Replace the best only when it is beaten: use `>`."),
        ("zero", "no gain, no question", "A gain of zero counts. Start the best gain at `-inf`."),
        ("any size", "min_leaf ignored", "Pass over a question if either side has too few rows."),
        ("strict", "min_leaf off by one", "A side with exactly `min_leaf` rows is allowed."),
        ("gini", "always Gini", "Use `impurity`, and pass it on to `weighted_impurity`."),
    )
    hint = "Keep both the best question and its gain up to date. A tie goes to the first."
    # Exact ties that floating-point error breaks. Which ones it breaks depends on how the student
    # wrote Gini, so the last case adds an error of its own.
    tie_cases: list[Any] = [
        (_along(*range(1, len(y) + 1)), list(y)) for y in ("aabaaaba", "aabaca")
    ]
    tie_cases.append((_along(1, 2, 3), list("aba"), gini_with_rounding_error))
    tie_hint = (
        "Gains that differ only by rounding error are a tie, which goes to the first. "
        "Replace the best only if `gain > best_gain + TIE`."
    )
    ties = Step(plain.best_split, tie_cases, tie_hint, read=shapes.question)
    return Step(
        plain.best_split,
        _smallest_first(TABLES + sizes),
        hint,
        mistakes,
        read=shapes.question,
        follow_up=ties,
    )


_GROWING = (
    ("pure", "splitting a pure group", "If all the targets are the same, return the leaf."),
    ("none", "no question to ask", "`best_split` may give None. Return the leaf then."),
    ("swapped", "sides swapped", "`split` gives the yes side first, and `Fork` takes it first."),
    ("stump", "only one split", "Each side is a tree of its own: call `grow` on it."),
    ("gini", "impurity not passed down", "Give `impurity` to both of the calls to `grow`."),
)


def check_6() -> Step:
    hint = "Split the rows and the targets by the same answers, and pass `impurity` to each call."
    return Step(
        plain.grow,
        _smallest_first(TABLES),
        hint,
        _mistakes(slips.grow, *_GROWING),
        read=shapes.tree,
    )


def check_7() -> Step:
    stump = plain.grow(_along(1, 3), list("ab"))
    deeper = plain.grow(_pairs((1, 1), (3, 1), (3, 3)), list("abc"))
    cases: list[Any] = [(Leaf(1, 0, "a"), {"x": 1}), *((stump, row) for row in _along(1, 3, 2))]
    cases += [(deeper, row) for row in _pairs((1, 3), (3, 1), (3, 3))]
    deep_on_yes = plain.grow(_along(1, 3, 5, 7), list("abcc"))
    cases += [(deep_on_yes, row) for row in _along(1, 3, 7)]
    mistakes = _mistakes(
        slips.predict,
        ("swapped", "sides swapped", "A row that says yes goes to `tree.yes`."),
        ("strict", "< for <=", "A value on the threshold says yes. `says_yes` knows that."),
        ("once", "only one question", "A side may be another Fork. Go on until it is a Leaf."),
    )
    hint = "At each Fork, put its question to the row and move to that side."
    return Step(plain.predict, cases, hint, mistakes, read=shapes.prediction)


def check_8() -> Step:
    lines = [(_along(*range(1, len(y) + 1)), list(y)) for y in ("ab", "abc", "aabc", "bcaa")]
    cases: list[Any] = [(*line, gini, depth) for line in lines for depth in (0, 1, 2)]
    lines.append((_along(1, 2, 3, 4, 5, 6, 7), list("abbcccd")))
    cases += [(*line, gini, inf, 2) for line in lines]
    cases.append((_along(1, 2, 3, 4), [1.0, 2.0, 4.0, 9.0], variance, 1))
    mistakes = _mistakes(
        slips.grow,
        *_GROWING,
        ("shallow", "one level too few", "A depth of one allows one question. Stop at zero."),
        ("deep", "one level too many", "A depth of zero allows no question."),
        ("same depth", "depth not counted down", "Each side has one level less to use."),
        ("any size", "min_leaf ignored", "Pass it to `best_split`."),
        ("root only", "min_leaf not passed down", "Give it to both of the calls to `grow`."),
    )
    hint = "Return the leaf when `max_depth` is zero, and pass both limits to both sides."
    return Step(plain.grow, _smallest_first(TABLES + cases), hint, mistakes, read=shapes.tree)


def check_9() -> Step:
    cases: list[Any] = [(Leaf(1, 0, "a"), 0.1, 1)]
    for targets, alphas in [
        ("ab", (0.1, 0.9, 0.5)),
        ("abc", (0.1, 0.9)),
        ("aabc", (0.1, 0.3, 0.35, 0.9)),
        ("bcaa", (0.3, 0.35)),
        ("abba", (0.2, 0.3)),
    ]:
        tree = plain.grow(_along(*range(1, len(targets) + 1)), list(targets))
        cases += [(tree, alpha, len(targets)) for alpha in alphas]
    first = "Prune both sides first, and make a new Fork of them."
    mistakes = _mistakes(
        slips.prune,
        ("backwards", "the test is backwards", "Keep a fork that earns more than `alpha`."),
        ("tie", "a tie keeps the fork", "At equal cost the smaller tree wins: use `>`."),
        ("old", "sides not pruned", first),
        ("returns old", "the old fork returned", "Return the new Fork, with the pruned sides."),
        ("top down", "judged before its sides were pruned", f"{first} Judge that one."),
    )
    return Step(
        plain.prune, cases, f"{first} Pass `n_table` down as it is.", mistakes, read=shapes.tree
    )


# Chance allows many right answers, so the next two steps are judged by what must be true of any.
# Every row has a target of its own, which shows what was drawn.

LETTERED = _along(1, 2, 3, 4), list("abcd")


def _drawing(draw: Callable[[Any], Any], name: str, hint: str) -> Mistake:
    def bootstrap(rows: list, targets: list, dice: Random) -> tuple[list, list]:
        drawn = draw(dice)
        return [rows[at] for at in drawn], [targets[at] for at in drawn]

    return Mistake(bootstrap, name, hint)


def _belong_together(rows: list, targets: list) -> bool:
    pairs = list(zip(*LETTERED, strict=True))
    return all(pair in pairs for pair in zip(rows, targets, strict=True))


def _first_fault(faults: list[tuple[Mistake, list[bool]]]) -> tuple[int, Mistake] | None:
    return next(((shown.index(True), mistake) for mistake, shown in faults if any(shown)), None)


_OWN_DICE = "With the same seed, it gave something else the next time. Draw only from `dice`."


def check_10() -> Step:
    size = _drawing(
        lambda dice: dice.choices(range(4), k=3),
        "a sample of another size",
        "Draw as many times as there are rows, and keep the repeats.",
    )
    apart = Mistake(
        lambda rows, targets, dice: (dice.choices(rows, k=4), dice.choices(targets, k=4)),
        "rows and targets drawn apart",
        "Draw positions once, and use them for both lists.",
    )
    shuffle = _drawing(
        lambda dice: dice.sample(range(4), 4),
        "no replacement",
        "No sample has a row twice. Each draw must be free to take any row.",
    )
    unseeded = _drawing(lambda _: Random().choices(range(4), k=4), "other dice", _OWN_DICE)
    fixed = _drawing(
        lambda _: [0, 0, 1, 2],
        "always the same sample",
        "Use `dice` as it comes, with no new seed.",
    )
    short = _drawing(
        lambda dice: dice.choices(range(3), k=4),
        "a row that is never drawn",
        "Over many seeds one row never came up. Positions run from 0 to `len(rows) - 1`.",
    )

    def audit(cases: list, samples: list) -> tuple[int, Mistake] | None:
        drawn = [tuple(targets) for _, targets in samples]
        if fault := _first_fault([(size, [{len(x), len(y)} != {4} for x, y in samples])]):
            return fault
        return _first_fault(
            [
                (apart, [not _belong_together(*sample) for sample in samples]),
                (shuffle, [all(len(set(each)) == 4 for each in drawn)]),
                (unseeded, [drawn[at] != drawn[at % 12] for at in range(len(drawn))]),
                (fixed, [len(set(drawn)) == 1]),
                (short, [len(set().union(*drawn)) < 4]),
            ]
        )

    cases = [(*LETTERED, SeededDice(seed % 12)) for seed in range(24)]
    mistakes = [size, apart, shuffle, unseeded, fixed, short]
    return Step(plain.bootstrap, cases, "", mistakes, read=shapes.sample, audit=audit)


def _drawn(tree: plain.Tree) -> list[str]:
    return [leaf.prediction for leaf in plain.leaves(tree) for _ in range(int(leaf.n_rows))]


def _is_grown_on_a_sample(tree: plain.Tree) -> bool:
    drawn, row_of = _drawn(tree), dict(zip(LETTERED[1], LETTERED[0], strict=True))
    is_pure = all(abs(leaf.impurity) < 1e-9 for leaf in plain.leaves(tree))
    are_found = all(y in row_of and plain.predict(tree, row_of[y]) == y for y in drawn)
    return len(drawn) == 4 and is_pure and are_found


def check_11() -> Step:
    one, apart, whole, same, unseeded, nested = mistakes = _mistakes(
        slips.grow_forest,
        ("one", "the wrong number of trees", "Grow `n_trees`. Is `return` inside your loop?"),
        ("apart", "not a full tree on a sample", "Give `grow` both lists from `bootstrap`, alone."),
        ("whole", "no bootstrap", "Every tree saw every row once. Grow each on a sample."),
        ("same", "one sample for every tree", "Call `bootstrap` inside the loop, with `dice`."),
        ("unseeded", "other dice", _OWN_DICE),
        ("nested", "a sample of a sample", "Draw from the whole table: give samples new names."),
    )

    def audit(cases: list, forests: list) -> tuple[int, Mistake] | None:
        drawn = [[_drawn(tree) for tree in forest] for forest in forests]
        shrinks = [set(b) <= set(a) for forest in drawn for a, b in pairwise(forest)]
        return _first_fault(
            [
                (one, [len(each) != case[2] for case, each in zip(cases, forests, strict=True)]),
                (apart, [not all(map(_is_grown_on_a_sample, forest)) for forest in forests]),
                (whole, [all(len(set(each)) == 4 for forest in drawn for each in forest)]),
                (same, [all(each == forest[0] for forest in drawn for each in forest)]),
                (unseeded, [drawn[at] != drawn[at % 8] for at in range(len(drawn))]),
                (nested, [all(shrinks)]),
            ]
        )

    cases = [(*LETTERED, 2 + seed // 2, SeededDice(seed)) for seed in [*range(8)] * 2]
    return Step(plain.grow_forest, cases, "", mistakes, read=shapes.trees, audit=audit)


def check_12() -> Step:
    def counting(winner: Callable[[list], Any], name: str, hint: str) -> Mistake:
        return Mistake(
            lambda trees, row: winner([plain.predict(t, row) for t in trees]), name, hint
        )

    everyone = "Collect every tree's prediction, then take their `majority`."
    mistakes = [
        counting(lambda votes: votes[0], "only the first tree", everyone),
        counting(lambda votes: votes[-1], "only the last tree", everyone),
        counting(max, "the last in the alphabet", "`max` compares the names. Use `majority`."),
        counting(
            lambda votes: max(votes, key=votes.count),
            "a tie goes to the first tree",
            "`majority` gives a tie to the first class in the alphabet.",
        ),
    ]
    votes = ("a", "ab", "ba", "abb", "bba", "aab", "abccb")
    cases: list[Any] = [([Leaf(1, 0, each) for each in said], {"x": 1}) for said in votes]
    stump = plain.grow(_along(1, 3), list("ab"))
    cases += [([stump, Leaf(1, 0, "c"), stump], row) for row in _along(1, 3)]
    return Step(plain.vote, cases, everyone, mistakes, read=shapes.prediction)


def check_13() -> Step:
    two, three = (_along(1, 2), [2.0, 6.0]), (_along(1, 2, 3), [1.0, 3.0, 8.0])
    cases = [(*two, 1, 0.5), (*two, 2, 0.5), (*two, 3, 0.25), (*three, 1, 0.5), (*three, 4, 0.75)]
    mistakes = _mistakes(
        slips.boost,
        ("targets", "fitted to the targets", "Each stump is fitted to the residuals."),
        ("zero", "starting from zero", "The first guess for every row is the mean target."),
        ("sign", "residuals backwards", "A residual is the target minus the guess."),
        ("no rate", "no learning rate", "Multiply the stump's prediction by `rate`."),
        ("stuck", "the same residuals each round", "Move the guesses, then work them out anew."),
        ("replaced", "guesses replaced", "Add each step to the guess so far."),
        ("deep", "full trees", "A stump has `max_depth=1`."),
        ("gini", "Gini for a quantity", "Residuals are numbers: pass `variance` to `grow`."),
    )
    hint = "In each round: the residuals, a stump fitted to them, then the new guesses."
    return Step(plain.boost, cases, hint, mistakes, read=shapes.trees)
