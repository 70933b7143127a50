"""A student's progress, on a small course and on its next edition."""

import json
from contextlib import contextmanager
from functools import cache
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from nbformat import v4
from playwright.sync_api import expect
from running import THEME_ASSET

import lessontools as lt
from lessontools.course.kinds import Number
from lessontools.course.marking.verdict import BLANK
from lessontools.course.quizzes.questions import Option, QuizQuestion, as_quiz
from tools import notebooks
from tools.building import build_site, copy_config
from tools.site.progress import boxes, survey

VERSION_1 = Path(__file__).with_name("progress_version_1.json")
MARKUP = '</script><img src=x onerror="alert(1)">'
PHONE = {"width": 375, "height": 740}


def cell(source, printed=None, shown=None, **metadata):
    outputs = [v4.new_output("stream", text=printed)] if printed else []
    if shown:
        outputs.append(v4.new_output("display_data", data={"text/html": shown._repr_html_()}))
    return v4.new_code_cell(source, outputs=outputs, metadata=metadata)


def notebook(*cells):
    cells = [v4.new_markdown_cell(each) if isinstance(each, str) else each for each in cells]
    about = {"kernelspec": notebooks.KERNEL, "language_info": {"name": "python"}}
    return v4.new_notebook(cells=cells, metadata=about)


def exercise(name):
    return cell(f'answer = ...\nlt.check("{name}", answer)', f"{BLANK!r}\n")


@cache
def get_practice():
    return lt.practice("impurity")


def create_pages(chapter, number, changed):
    pick = [Option("The root", "It is.", True), Option("A leaf", "No." + " Look again." * changed)]
    questions = [
        QuizQuestion("How many leaves has a stump?", Number(2)),
        QuizQuestion("Which node is on top? ≤ 🌳", pick),
        QuizQuestion("How many rows?", Number(13 if changed else 12)),
    ]
    return {
        "book/index": notebook(
            "# Welcome\n\nHello.", "## More", cell('lt.check("example-3", 11)', "✓ Right.\n")
        ),
        f"book/{chapter}": notebook(
            f"# {number}. Splits\n\n## Exercise {number}.1\n\nWhat is the weighted Gini?",
            exercise("example-1"),
            f"## Exercise {number}.2\n\nWhich split is best{' of all' * changed}?",
            exercise("example-2"),
            f"## Exercise {number}.3\n\nWrite Gini{' again' * changed}.",
            exercise("example-5"),
            cell("lt.quiz('mine.yml')", shown=as_quiz(questions[:: -1 if changed else 1])),
        ),
    }


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder, pages = tmp_path_factory.mktemp("first"), create_pages("01-splits", 1, changed=False)
    pages["book/practice"] = notebook("# Practice", cell("practise", shown=get_practice()))
    (folder / "book").mkdir()
    for page, content in pages.items():
        notebooks.write(content, folder / f"{page}.ipynb")
    copy_config(folder)
    chapters = [{"file": page} for page in list(pages)[1:]]
    contents = {"format": "jb-book", "root": "book/index", "chapters": chapters}
    (folder / "_toc.yml").write_text(json.dumps(contents))
    return build_site(folder, folder / "output")


@pytest.fixture(scope="module")
def shared_page(open_page):
    with open_page() as page:
        yield page


@pytest.fixture
def page(shared_page):
    """Reuse one tab, with empty storage for each test."""
    yield shared_page
    for tab in shared_page.context.pages[1:]:
        tab.close()
    shared_page.evaluate("localStorage.clear(); sessionStorage.clear()")
    assert shared_page.errors == []


@pytest.fixture
def host(first, tmp_path):
    """A host with a course at /a/ and at /b/. Set `host.is_themed` to serve the theme's files."""

    class Courses(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            rest = path.partition("?")[0].split("/", 2)[2]
            is_omitted = THEME_ASSET.search(path) and not server.is_themed
            return str(tmp_path / f"empty{Path(rest).suffix}" if is_omitted else first / rest)

        def log_message(self, *message):
            pass

    for name in ("empty.js", "empty.css"):
        (tmp_path / name).touch()
    with ThreadingHTTPServer(("127.0.0.1", 0), Courses) as server:
        server.is_themed = False
        server.page = lambda name="01-splits", course="a": (
            f"http://127.0.0.1:{server.server_port}/{course}/book/{name}.html"
        )
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


def box(page, number):
    return page.locator("[data-lt=exercise]").nth(number - 1)


def question(page, words):
    return page.locator(".lt-question", has_text=words)


def answer(place, text):
    place.get_by_role("textbox").fill(text)
    place.get_by_role("textbox").press("Enter")


WORK = """() => {
    const find = (selector, text) =>
        [...document.querySelectorAll(selector)].find((node) => node.textContent.includes(text));
    const submit = (group, text) => {
        group.querySelector("input").value = text;
        group.querySelector("button").click();
    };
    const boxes = document.querySelectorAll("[data-lt=exercise]");
    submit(boxes[0], "5/21");
    submit(boxes[1], "bill <= 70");
    submit(find(".lt-question", "stump"), "2");
    submit(find(".lt-question", "rows"), "12");
    find(".lt-option", "A leaf").click();
    ltProgress.write("exercise", "example-5", "run", {right: true});
    ltProgress.write("edit", "cell", "one", "print(1)");
}"""
READ_WORK = """() => {
    const [first, second] = document.querySelectorAll("[data-lt=exercise]");
    const getText = (selector) => document.querySelector(selector).textContent;
    return [
        first.querySelector("input").value, first.textContent, second.textContent,
        getText(".lt-option[aria-pressed=true]"), getText(".lt-score"), getText("#check-example-5"),
        document.querySelector(".progress-badge").title, ltProgress.read("edit", "cell", "one"),
    ];
}"""


def work(page):
    page.evaluate(WORK)


def assert_work_is_there(page):
    expected_texts = [
        *("5/21", "✓ Right.", "a data value in place of a midpoint", "A leaf"),
        *("2 of 3 right, 2 at the first try.", "passed", "4 of 6 done, 2 to revisit", "print(1)"),
    ]
    for actual, expected in zip(page.evaluate(READ_WORK), expected_texts, strict=True):
        assert expected in actual


def save(page, path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save to a file").last.click()
    download.value.save_as(path)
    return path


def load(page, path):
    message = page.locator(".progress-message")
    message.evaluate("message => message.textContent = ''")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Load a file").click()
    chooser.value.set_files(path)
    expect(message).not_to_be_empty()
    return message.inner_text()


def records(page):
    return sorted(page.evaluate("ltProgress.all()"), key=str)


def test_work_outlasts_next_back_and_reload_from_a_folder(first, page):
    page.goto((first / "book/01-splits.html").as_uri())
    work(page)
    page.locator("a.right-next").click()
    expect(page.locator(".progress-total")).to_have_text("Your progress: 4 of 6")
    page.go_back()
    assert_work_is_there(page)
    page.reload()
    assert_work_is_there(page)


def test_only_what_can_be_typed_has_a_box_and_no_box_says_to_run_a_cell(host, page):
    page.goto(host.page())
    assert page.locator("[data-lt=exercise]").count() == 2
    assert page.inner_text(".bd-article").count("in place of the dots") == 1
    page.goto(host.page("index"))
    assert page.locator("[data-lt=exercise]").count() == 0


def test_by_keyboard_with_a_draft_and_an_answer_that_cannot_be_read(host, page):
    page.goto(host.page())
    box(page, 1).get_by_role("textbox").focus()
    page.keyboard.type("a lot")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(box(page, 1)).to_contain_text("Not understood")
    assert page.locator(".progress-badge").count() == 0
    box(page, 2).get_by_role("textbox").press_sequentially("bill <= 82")
    page.reload()
    expect(box(page, 2).get_by_role("textbox")).to_have_value("bill <= 82")
    expect(box(page, 2).get_by_role("status")).to_be_empty()


def test_a_reload_does_not_make_a_second_try_a_first_but_starting_again_does(host, page):
    page.goto(host.page())
    work(page)
    page.reload()
    page.get_by_role("button", name="The root").click()
    expect(page.locator(".lt-score")).to_have_text("3 of 3 right, 2 at the first try.")
    page.get_by_role("button", name="Start again").click()
    page.reload()
    expect(page.locator(".lt-score")).to_have_text("Your score will show here.")
    expect(box(page, 1)).to_contain_text("✓ Right.")


def test_practice_keeps_its_score_its_answers_and_its_place(host, page):
    page.goto(host.page("practice"))
    page.get_by_role("button", name="Next problem").click()
    parts = get_practice().state["cards"][1]["parts"]
    for at, part in enumerate(parts):
        answer(page.locator(".lt-question").nth(at), part["key"])
        page.reload()
    expect(page.locator(".lt-score")).to_have_text("1 solved, 1 at the first try")
    expect(page.get_by_role("textbox").first).to_have_value(parts[0]["key"])
    page.goto(host.page("index"))
    expect(page.locator("#your-progress")).to_contain_text("1 practice problem solved")


def get_identifiers(pages):
    """Return the second page's key, its checks' versions and its quiz questions' ids."""
    name, content = list(pages.items())[1]
    tasks = {name: survey.tasks(content) for name, content in pages.items()}
    markings = boxes.markings([task.name for task in tasks[name]])
    (question_ids,) = survey.quizzes(content).values()
    versions = [markings[task.name].version(task) for task in tasks[name]]
    return survey.page_keys(tasks)[name], versions, question_ids


def test_a_new_edition_drops_the_changed_questions_only(host, page):
    key, versions, ids = get_identifiers(create_pages("01-splits", 1, changed=False))
    new_key, new_versions, new_ids = get_identifiers(create_pages("02-renamed", 2, changed=True))
    assert new_key == key
    assert [version in versions for version in new_versions] == [True, False, False]
    assert [question_id in ids for question_id in new_ids] == [False, True, True]

    # Turn the saved work into that of the other edition, which this one must partly ignore.
    page.goto(host.page())
    work(page)
    saved = json.dumps(records(page))
    assert all(identifier in saved for identifier in [key, *versions, *ids])
    for old, new in zip(versions + ids, new_versions + new_ids[::-1], strict=True):
        saved = saved.replace(old, new)
    page.evaluate("saved => { localStorage.clear(); ltProgress.put(JSON.parse(saved)); }", saved)
    page.reload()
    expect(page.locator(".progress-badge")).to_have_attribute("title", "2 of 6 done, 1 to revisit")
    expect(box(page, 1)).to_contain_text("✓ Right.")
    expect(box(page, 2).get_by_role("textbox")).to_have_value("")
    expect(page.locator("#check-example-5")).to_be_empty()
    expect(question(page, "stump")).to_contain_text("✓ Right.")
    expect(question(page, "rows").get_by_role("textbox")).to_have_value("")
    assert page.evaluate("ltProgress.read('edit', 'cell', 'one')") == "print(1)"
    assert page.evaluate("ltProgress.read('edit', 'cell', 'two')") is None


def test_two_courses_on_one_host_keep_apart_and_clearing_asks_first(host, page):
    page.goto(host.page())
    work(page)
    page.goto(host.page(course="b"))
    assert records(page) == []
    work(page)
    page.evaluate("localStorage.other = 'kept'")
    page.goto(host.page("index", "b"))
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name="Clear").click()
    assert len(records(page)) == 7
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear").click()
    assert records(page) == [] and page.locator(".progress-badge").count() == 0
    assert page.evaluate("localStorage.other") == "kept"
    page.goto(host.page())
    assert_work_is_there(page)


def test_two_tabs_see_each_others_work_and_lose_none(host, page):
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(host.page())
    answer(question(page, "stump"), "3")
    answer(box(other, 1), "0.238")
    expect(question(other, "stump")).to_contain_text("Not yet")
    answer(question(other, "stump"), "2")
    answer(question(page, "rows"), "12")
    for tab in (page, other):
        expect(tab.locator(".lt-score")).to_contain_text("2 of 3 right, 1 at the first try.")
        expect(box(tab, 1)).to_contain_text("✓ Right.")


FILL = """() => {
    for (let size = 1 << 22, n = 0; size; ) {
        try { localStorage.setItem(`filler ${n++}`, "x".repeat(size)); } catch { size >>= 1; }
    }
}"""
EMPTY = "Object.keys(localStorage).forEach(key => /^filler/.test(key) && delete localStorage[key])"
REFUSE = """for (const name of ["localStorage", "sessionStorage"]) {
    Object.defineProperty(window, name, {get() { throw new DOMException("", "SecurityError"); }});
}"""


def test_full_storage_warns_and_the_work_moves_in_once_there_is_room(host, page):
    page.goto(host.page())
    answer(box(page, 1), "1")
    page.evaluate("delete localStorage.mode; delete localStorage.theme")
    page.evaluate(FILL)
    work(page)
    expect(page.get_by_role("alert")).to_contain_text("until you close this tab")
    page.reload()
    assert_work_is_there(page)
    page.evaluate(EMPTY)
    page.reload()
    expect(page.locator(".progress-warning")).to_be_empty()
    other = page.context.new_page()
    other.goto(host.page())
    assert_work_is_there(other)


def test_refused_storage_still_marks_asks_before_leaving_and_saves(host, open_page, page, tmp_path):
    host.is_themed, other_page = True, page
    with open_page() as page:
        page.add_init_script(REFUSE)
        page.goto(host.page())
        work(page)
        assert_work_is_there(page)
        page.locator(".theme-switch-button:visible").click()
        expect(page.locator("html")).not_to_have_attribute("data-mode", "auto")
        expect(page.get_by_role("alert")).to_contain_text("until you leave this page")
        with page.expect_event("dialog", lambda dialog: dialog.dismiss() or True) as asked:
            page.locator("a.right-next").click(no_wait_after=True)
        assert asked.value.type == "beforeunload"
        file = save(page, tmp_path / "saved.json")
    host.is_themed = False
    other_page.goto(host.page("index"))
    load(other_page, file)
    other_page.goto(host.page())
    assert_work_is_there(other_page)


def test_loading_merges_and_keeps_both_edits_of_a_cell(host, page, tmp_path):
    page.goto(host.page())
    work(page)
    page.evaluate("text => ltProgress.write('edit', 'cell', 'one', text)", MARKUP)
    page.goto(host.page("index"))
    file = save(page, tmp_path / "saved.json")

    page.goto(host.page(course="b"))
    answer(box(page, 1), MARKUP)
    answer(box(page, 2), "bill <= 82.5")
    page.evaluate("ltProgress.write('edit', 'cell', 'one', 'print(2)')")
    page.reload()
    expect(box(page, 1).get_by_role("textbox")).to_have_value(MARKUP)
    page.goto(host.page("index", "b"))
    assert "the older is listed above" in load(page, file)
    assert "nothing that is not here" in load(page, file)
    page.get_by_text("An older edit of a cell in 1. Splits").click()
    expect(page.locator("#your-progress pre")).to_have_text(MARKUP)
    page.get_by_role("link", name="Quiz question 2").click()
    expect(question(page, "on top")).to_be_in_viewport()
    for number in (1, 2):
        expect(box(page, number)).to_contain_text("✓ Right.")
    assert page.evaluate("ltProgress.read('edit', 'cell', 'one')") == "print(2)"


def test_a_file_of_version_1_still_loads(host, page):
    page.goto(host.page("index"))
    assert load(page, VERSION_1).startswith("Loaded")
    expect(page.locator("#your-progress")).to_contain_text("To revisit: Exercise 1.2, Quiz")
    page.goto(host.page())
    assert_work_is_there(page)


def test_a_wrong_file_is_refused_and_changes_nothing(host, page, tmp_path):
    good = json.loads(VERSION_1.read_text("utf-8"))
    files = [
        ("", "not a progress file"),
        ("null", "not a progress file"),
        (json.dumps(good)[:-40], "not a whole one"),
        (json.dumps({"cells": [], "nbformat": 4}), "not a progress file"),
        (json.dumps(good | {"version": 2}), "newer edition"),
        (json.dumps(good | {"records": [*good["records"], {"kind": "quiz"}]}), "damaged"),
        (json.dumps(good | {"course": "Cookery"}), "another course"),
    ]
    page.goto(host.page("index"))
    for text, says in files:
        (tmp_path / "<b>.json").write_text(text)
        message = load(page, tmp_path / "<b>.json")
        assert says in message and "<b>.json" in message
        assert records(page) == []


def test_records_that_make_no_sense_break_nothing(host, page):
    page.goto(host.page())
    work(page)
    for junk in ("{", '{"at":1,"value":null}', '{"at":1,"value":{"answer":[],"checked":1}}'):
        ours = "Object.keys(localStorage).filter(key => key.startsWith('lt-'))"
        page.evaluate(f"junk => {ours}.forEach(key => localStorage[key] = junk)", junk)
        page.reload()
        answer(box(page, 1), "5/21")
        expect(page.locator(".progress-badge")).to_have_attribute("title", "1 of 6 done")


@contextmanager
def nearly_lost(page):
    page.evaluate(FILL)
    page.evaluate("ltProgress.write('edit', 'another', 'one', 'x'.repeat(99))")
    yield
    page.evaluate(EMPTY)


@pytest.mark.parametrize("look", [{}, {"viewport": PHONE, "color_scheme": "dark"}])
def test_it_fits_is_accessible_and_prints_no_answer(host, open_page, axe, look):
    host.is_themed = True
    with open_page(**look) as page:
        for name in ("01-splits", "index"):
            page.goto(host.page(name))
            if name != "index":
                work(page)
                page.emulate_media(media="print")
                assert not {"✓", "✗"} & set(page.inner_text("body"))
                page.emulate_media(media="null")
            with nearly_lost(page):
                assert axe(page) == []
                assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_which_calls_of_check_are_exercises():
    found = survey.tasks(
        notebook(
            "## One\n\nSee [this](01-a.ipynb).",
            cell('%time x = 1\ngain = ...  # in bits\nif lt.check(name="a-1", answer=gain): pass'),
            cell('lt.check("a-2", 0.5)', tags=["solution"]),
            cell('lt.check("a-3", 0.5)', "✓ Right.\n"),
            cell('# lt.check("a-4", x)\nother.check("a-5")'),
            "**Your turn 2.** Go on.",
            cell("lt.check('a-6', None)"),
        )
    )
    assert found == [
        survey.Task("a-1", 1, "One", "See this.", "gain", "in bits"),
        survey.Task("a-6", 6, "Your turn 2", "**Your turn 2.** Go on.", "", ""),
    ]


def test_no_two_pages_share_a_key():
    pages = {"book/03-a": "a-1", "work/1-tree": "shop-1", "work/2-forest": "shop-2"}
    pages = {page: survey.tasks(notebook(exercise(name))) for page, name in pages.items()}
    keys = survey.page_keys(pages | {"x/1-notes": [], "y/2-notes": []})
    assert list(keys.values()) == ["a", "tree", "forest", "x/1-notes", "y/2-notes"]
