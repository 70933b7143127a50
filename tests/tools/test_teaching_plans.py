"""A house rule: no plan sets anything before what it needs, and its hours are the pages' own."""

import re
from functools import cache

import pytest

from tools import lecture, notebooks
from tools.chapters import needed_first
from tools.notebooks import ROOT
from tools.references import bare_numbers

OURS = notebooks.under_house_rules()
CHAPTERS = {f"chapter {int(p.name[:2])}": p for p in OURS if p.match("book/*/[0-9][0-9]-*")}
LABS = {f"lab {p.name[3]}": p for p in OURS if p.match("labs/lab*")}
MARKED = {f"marked lab {p.name[3]}": p for p in sorted(ROOT.glob("assignments/lab[157]-*.ipynb"))}
WORKSHOP = {"the workshop": ROOT / "book/workshop/build-it-yourself.ipynb"}
PAGES = CHAPTERS | LABS | MARKED | WORKSHOP
NAMES = {path: name for name, path in PAGES.items()}
TIME_LINE = re.compile(
    r"^\*\*Time:\*\* about (\d+) minutes(?:, and (\d+) more for the exercises)?\. "
    r"\*\*Needs first:\*\* .+",
    re.M,
)
MINUTES_FOR_A_TOPIC = 10

EXAMS = (ROOT / "docs/exams.md").read_text("utf-8")
TOPICS = {t: f"chapter {n}" for t, n in re.findall(r"^\| `([\w-]+)` \| (\d+) \|", EXAMS, re.M)}
SECTIONS = (ROOT / "docs/teaching-plans.md").read_text("utf-8").split("\n## ")
PLANS = {section.partition("\n")[0]: section for section in SECTIONS if "|---" in section}
WELCOME = "\n".join(cell.source for cell in notebooks.read(ROOT / "book/index.ipynb").cells)


@cache
def read(name):
    return notebooks.read(PAGES[name])


def time_line(name):
    found = TIME_LINE.search(read(name).cells[0].source)
    assert found, f"The first cell of {name} must give its time, and what it needs first"
    return found


def named(text):
    """The chapters, labs and workshop that a text names, in that order."""
    labs = re.findall(r"\blab \d", text)
    workshop = [name for name in WORKSHOP if name in text]
    return [*(f"chapter {number}" for number in bare_numbers(text)), *labs, *workshop]


def needs(name):
    if name in TOPICS:
        return {TOPICS[name]}
    line = time_line(name)[0]
    if name in MARKED:  # a hand-out stands alone, so it has no links
        return set(named(line))
    return {NAMES[path] for path in needed_first(line, PAGES[name])}


def all_needs(name):
    return needs(name).union(*map(all_needs, needs(name)))


def too_early(order):
    return [
        f"{name} before {need}"
        for at, name in enumerate(order)
        for need in sorted(all_needs(name).difference(order[:at]))
    ]


def rows(text):
    """The cells of each line in the body of the text's first table."""
    table = re.search(r"^\|-.*\n((?:\|.*\n?)+)", text, re.M)[1]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()]


def marked(cell):
    topics = " ".join(re.findall(r"`(.*?)`", cell)).split()
    return [*(f"marked {lab}" for lab in named(cell)), *topics]


def minutes(name):
    if name in TOPICS:
        return MINUTES_FOR_A_TOPIC
    return sum(map(int, time_line(name).groups("0")))


@pytest.mark.parametrize("name", PAGES)
def test_a_page_states_its_time_and_needs(name):
    assert minutes(name) > 0
    assert needs(name) or name == "chapter 1"


def test_a_chapter_needs_only_earlier_ones():
    assert too_early(sorted(CHAPTERS, key=lambda name: CHAPTERS[name].name)) == []


def test_a_need_of_a_need_is_noticed():
    assert "chapter 1" not in needs("lab 1")
    assert "lab 1 before chapter 1" in too_early(named("chapters 2 to 7, then lab 1"))


@pytest.mark.parametrize("plan", PLANS)
def test_a_plan_sets_nothing_before_what_it_needs(plan):
    order = []
    for _, lectured, reading, lab, marking, *_ in rows(PLANS[plan]):
        order += [*named(lectured), *named(reading), *named(lab), *marked(marking)]
    assert order
    assert too_early(order) == []


@pytest.mark.parametrize("plan", PLANS)
def test_a_plans_hours_are_those_of_its_pages(plan):
    for when, lectured, reading, lab, marking, stated, hours in rows(PLANS[plan]):
        decks = sum(s.minutes for name in named(lectured) for s in lecture.slides(read(name)))
        work = sum(map(minutes, [*named(reading), *named(lab), *marked(marking)]))
        # They are rounded, to five minutes and to half an hour.
        assert float(stated) == pytest.approx(decks, abs=5), when
        assert float(hours) == pytest.approx((decks + work) / 60, abs=0.35), when


def test_the_welcome_page_has_the_terms_weeks():
    weeks = rows(WELCOME[WELCOME.index("| Week |") :])
    term = [row for row in rows(PLANS["A whole term"]) if row[0].isdigit()]
    assert [(named(reading), named(do)) for _, reading, do in weeks] == [
        (named(row[2]), named(row[3])) for row in term
    ]


def test_the_welcome_page_says_when_each_lab_is_ready():
    table = rows(WELCOME[WELCOME.index("| Lab |") :])
    for lab, (*_, after) in zip(LABS, table, strict=True):
        assert set(named(after)).union(*map(all_needs, named(after))) == all_needs(lab), lab


def test_the_welcome_pages_routes_skip_nothing_that_they_need():
    routes = re.findall(r"^- \*\*.*\*\* Read .*", WELCOME, re.M)
    assert routes
    assert [slip for route in routes for slip in too_early(named(route))] == []
