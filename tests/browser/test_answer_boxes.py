"""An answer box says what `lt.check` says."""

import json
import re
from random import Random

import numpy as np
import pandas as pd
import pytest
from course.student_answers import ANSWERS

import lessontools as lt
from lessontools.course.kinds import (
    AllOf,
    BestSplit,
    Choice,
    InOrder,
    Mistake,
    Number,
    TwoParts,
)
from lessontools.course.marking import sheets
from lessontools.course.marking.checking import exercise, exercise_names
from lessontools.course.marking.number_parser import NUMBER_READER, parse_numbers
from lessontools.course.marking.reading import read_items
from lessontools.course.marking.verdict import OPENINGS
from lessontools.widgets.shell import find_script
from tools.building import listed_pages
from tools.notebooks import ROOT
from tools.site.progress.boxes import box, marking
from tools.site.progress.survey import Task

SPELLINGS = json.loads((ROOT / "tests/course/number_spellings.json").read_text())
ODD = ["?", ",", "()", "<=", "a, b, c", "1, 2, 3", "__proto__", "constructor", "7", "no", "1e999"]
ANSWER_ALL = """(box, texts) => texts.map((text) => {
    box.querySelector("input").value = text;
    box.querySelector("button").click();
    return box.querySelector(".lt-reply").textContent.trim();
})"""


@pytest.fixture(scope="module")
def page(open_page):
    with open_page() as page:
        yield page


def show(page, asked):
    page.set_content(box(Task("a-1", 0, "Exercise", "?", "answer", ""), marking(asked)).page())


def replies(page, texts):
    return page.locator("[data-lt=exercise]").evaluate(ANSWER_ALL, texts)


def assert_agree(page, asked, texts):
    texts = list(dict.fromkeys(texts))
    for text, reply in zip(texts, replies(page, texts), strict=True):
        verdict = repr(asked.judge(text)).replace("`", "")
        # The page neither repeats a name that it does not know, nor guesses at the nearest.
        if "Not understood. There is no " in verdict:
            assert reply.startswith("? Not understood.") and "Choose from" in reply, text
        else:
            assert reply == verdict, text


def spelt(value):
    """Ways of typing one item, the plainest first."""
    if isinstance(value, bool | np.bool_):
        return ["yes", "True", "Yes."] if value else ["no", "False", "NO"]
    if isinstance(value, str):
        return [value, value.upper(), f" {value.replace('_', ' ')} ", f"the {value}"]
    plain = [f"{value:.{digits}g}" for digits in (12, 4, 3, 2, 1)]
    return [*plain, plain[1].replace(".", ","), f"{100 * value:.4g}%", f"about {plain[1]}"]


def typed(value):
    if isinstance(value, str) or len(items := read_items(value)) == 1:
        return spelt(value if isinstance(value, str) else items[0])
    ways = list(zip(*map(spelt, items), strict=False))
    texts = [join.join(way) for way in ways for join in (", ", " and ", "; ", " ", ",", " then ")]
    first = ways[0]
    partial = [first[::-1], first[:-1], first[1:], first * 2, (*first, "9")]
    return [*texts, f"[{texts[0]}]", f"({texts[0]})", *map(", ".join, partial)]


def splits(asked, most=2):
    texts, dice = [], Random(0)
    for name, values in asked.frame.items():
        texts += [name, name.upper(), f"{name} <= lots", f"{name} = nothing", f"{name}x <= 1"]
        known = sorted(values.dropna().unique())
        if pd.api.types.is_numeric_dtype(values):
            near = [each.threshold for each in asked.winners if each.column == name]
            cuts = [t + by for t in near if t is not None for by in (0, 1e-4, 0.02, -0.05, 1)]
            for at in dice.sample(range(len(known)), min(most, len(known))):
                cuts += [known[at], known[at] + 0.01, (known[at] + known[at - 1]) / 2]
            cuts += [float(m.value) for w in asked.winners for m in midpoint_slips(asked, w, name)]
            for cut in (f"{cut:.10g}" for cut in [*cuts, -1e9, 1e9]):
                sign = dice.choice(["≤", ">", ">=", "=", "is at most", "below", "at least", ","])
                texts += [f"{name} <= {cut}", f"{name}<{cut}", f"{name} {sign} {cut}", cut]
        else:
            for size in (1, 1, 1, 2, 2, 3, len(known)):
                some = ", ".join(dice.sample(known, min(size, len(known))))
                texts += [f"{name} in {{{some}}}", f"{name} != {some}", some, f"{name}, {some}"]
    return texts


def midpoint_slips(asked, winner, name):
    is_cut = winner.column == name and winner.threshold is not None
    return asked.midpoint(winner).mistakes if is_cut else []


def attempts(asked):
    values = [asked.key, *(mistake.value for mistake in asked.mistakes)]
    texts = [text for value in values for text in typed(value)] + ODD
    return texts + splits(asked) if isinstance(asked, BestSplit) else texts


# Every box with a parser of its own, and one for each option of `Number`. The other boxes differ
# only in their bands, which tests/course/test_student_answers.py checks in Python.
SAMPLE_NAMES = [
    *("impurity-4", "regression-2", "pruning-2", "instability-2", "boosting-3", "tuning-1"),
    *("best-split-2", "best-split-3", "growing-1", "reading-1", "reading-3", "id3-3"),
    *("instability-3", "overfitting-1", "thresholds-2", "regression-3", "missing-2", "questions-2"),
]


def test_boxes_of_the_course_give_pythons_verdicts(page):
    for name in SAMPLE_NAMES:
        declared = exercise(name)
        values = [declared.key, *(mistake.value for mistake in declared.mistakes)]
        texts = [text for section in ANSWERS.values() for text in section.get(name, [])]
        show(page, declared)
        assert_agree(page, declared, texts + [typed(value)[0] for value in values] + ODD)


def test_functions_and_models_have_no_box():
    assert [sheets.sheet(exercise(f"example-{number}")) for number in (5, 6)] == [None, None]


def test_only_a_right_or_wrong_answer_counts_as_an_attempt(page):
    """The box's record is read through a stand-in for the site's store."""
    page.evaluate(
        "() => { window.ltProgress = {read: () => window.saved, write: (...record) => "
        "{ window.saved = record[3]; }}; }"
    )
    show(page, exercise("impurity-4"))
    standings = []
    for text in ("a lot", "1.324", "no", "1.324, perhaps", "1.324, yes", "1.324, no"):
        replies(page, [text])
        standings.append(page.evaluate("saved.standing"))
    page.evaluate("delete window.ltProgress")
    assert standings == ["open", "open", "open", "open", "missed", "later"]


def tickets(**options):
    return BestSplit(*lt.load("tickets"), **options)


def with_gaps():
    X, y = lt.load("churn")
    return BestSplit(X.assign(bill=X["bill"].mask(X["bill"] == X["bill"].min())), y)


SLIP = "a slip", "A `hint`."
OTHERS = {
    "tie": lambda: Choice(["a", "Straße"], "Hint.", [Mistake("c", *SLIP)], ["a", "Straße", "c"]),
    "open choice": lambda: Choice("max_depth", "Hint.", [Mistake(3, *SLIP)]),
    "set of numbers": lambda: AllOf([2, 5, 6], "Hint.", [Mistake([2, 5], *SLIP)]),
    "set of words": lambda: AllOf(["salt and pepper", "oil"], "", [Mistake(["vinegar"], *SLIP)]),
    "long list": lambda: InOrder([0.5, "b", 3, 1 / 3], "", [Mistake([0.51, "b", 3, 0.3], *SLIP)]),
    "two numbers": lambda: TwoParts(Number(0.25), Number(1200, "", [Mistake(12, *SLIP)])),
    "subsets": tickets,
    "one value": lambda: tickets(categorical="equality"),
    "multiway": lambda: tickets(criterion="entropy", categorical="multiway", by="gain_ratio"),
    "column": lambda: BestSplit(*lt.load("churn"), column_only=True),
    "own slip": lambda: BestSplit(*lt.load("churn"), mistakes=[Mistake("tenure <= 15", *SLIP)]),
    "regression": lambda: BestSplit(*lt.load("flats")),
    "two values": lambda: BestSplit(
        pd.DataFrame({"a=b": [0, 0, 1, 1], "a": [1, 2, 1, 2]}), [*"aabb"]
    ),
    "gaps": with_gaps,
}


@pytest.mark.parametrize("kind", OTHERS)
def test_so_do_the_kinds_that_an_instructor_may_write(page, kind):
    asked = OTHERS[kind]()
    texts = attempts(asked) if kind != "tie" else [*typed("Straße"), "A", "c", "d", *ODD]
    assert any(map(asked.judge, texts))
    show(page, asked)
    assert_agree(page, asked, texts)


def test_the_script_parses_numbers_as_python_does(page):
    texts = [text for text, _ in SPELLINGS]
    texts += [text for section in ANSWERS.values() for row in section.values() for text in row]
    rng, tokens = Random(0), [*"0123.,-+*/^()% =±²¾e", " ", "ln", "of", "x", "half", "000", "<="]
    texts += ["".join(rng.choices(tokens, k=rng.randint(1, 7))) for _ in range(1500)]
    source = find_script("quiz").read_text("utf-8")
    script = f"([texts, reader]) => {{ {source}\nreturn texts.map(t => parseNumbers(t, reader)) }}"
    results = page.evaluate(
        f"json => JSON.stringify(({script})(JSON.parse(json)))", json.dumps([texts, NUMBER_READER])
    )
    for text, values in zip(texts, json.loads(results), strict=True):
        assert list(dict.fromkeys(values)) == pytest.approx(parse_numbers(text)), text


def test_a_large_table_keeps_its_diagnoses_and_leaves_out_only_the_gains(page):
    X, y = lt.load("penguins")
    X = X[["island", "culmen_length_mm", "culmen_depth_mm", "body_mass_g"]]
    rows = X.dropna().index
    asked = BestSplit(X.loc[rows], y.loc[rows])
    assert asked.frame.nunique().sum() > sheets.MOST_SCORED
    texts = [asked.key, *splits(asked, 1)]
    show(page, asked)
    for text, reply in zip(texts, replies(page, texts), strict=True):
        verdict = asked.judge(text)
        if "That split has a gain" in verdict.message or "There is no" in verdict.message:
            assert reply.startswith(OPENINGS[verdict.status])
        else:
            assert reply == repr(verdict), text


def test_the_key_is_not_in_the_box_for_a_reader_to_see(page):
    show(page, exercise("example-2"))
    page.get_by_role("textbox").fill("bill <= 70")
    page.get_by_role("button", name="Check").click()
    assert "data value" in page.inner_text("body")
    assert "82.5" not in page.content()


def test_every_exercise_on_the_site_that_can_have_a_box_has_one(site):
    found, names = 0, exercise_names()
    for name in listed_pages():
        html = (site / f"{name}.html").read_text("utf-8")
        boxed = set(re.findall(r'id="(check-[^"]+)"><div [^>]*data-lt="exercise"', html))
        code = (ROOT / f"{name}.ipynb").read_text("utf-8")
        asked = {each for each in names if f'lt.check(\\"{each}\\"' in code}
        assert boxed == {f"check-{name}" for name in asked & ANSWERS["correct"].keys()}
        found += len(boxed)
    assert found
