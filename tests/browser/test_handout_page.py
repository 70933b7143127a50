"""A hand-out on the site, from `assign` to `mark`: on the real Pyodide, unless it needs pandas."""

import csv
import json
import shutil

import nbformat
import pytest
import yaml
from hosts import PHONE
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect
from running import SLOW, button, cells_of, run, serving, serving_with_native_python, write

import lessontools as lt
from tools.building import build_site, copy_config
from tools.notebooks import ROOT

LAB = ROOT / "assignments/lab1-penguins.ipynb"
SOLUTION = [
    "import numpy as np\n\nimport lessontools as lt",
    'me = lt.student("s1")',
    'sizes = np.loadtxt("data/sizes.txt")\nX, y = me.sample(sizes, sizes > 500, 20)',
    '# solution\nmean = X.mean()\n# end solution\nlt.hand_in("mean", mean, marks=2)',
    '# solution\nbig = 2**70 + 1\n# end solution\nlt.hand_in("big", big, form="label")',
    'lt.hand_in("why", "The mean of twenty rows is not that of all.", marks=3)',
]
ANSWERS = {
    3: 'mean = X.mean()\nlt.hand_in("mean", mean, marks=2, form="number")',
    4: 'print("x" * 200_000)\nlt.hand_in("big", 2**70 + 1, form="label")',
    5: 'lt.hand_in("why", """Each of us has <b>other</b> rows, né?""", marks=3, form="written")',
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("course")
    (home / "data").mkdir()
    (home / "data/sizes.txt").write_text("\n".join(map(str, range(1000))))
    cells = [new_markdown_cell("# Homework"), *map(new_code_cell, SOLUTION)]
    nbformat.write(new_notebook(cells=cells), home / "homework.ipynb")
    for solution in (home / "homework.ipynb", LAB):
        lt.assign(solution, out=home / "book/homework")
    copy_config(home)
    (home / "book/index.md").write_text("# Welcome")
    pages = [{"file": f"book/homework/{name}"} for name in ("homework", LAB.stem)]
    contents = {"format": "jb-book", "root": "book/index", "chapters": pages}
    (home / "_toc.yml").write_text(yaml.safe_dump(contents))
    build_site(home, home)
    return home


@pytest.fixture(scope="module")
def address(home):
    with serving(home / "_build/html") as address:
        yield f"{address}book/homework/homework.html"


def press(page, words, name="Download my answers"):
    """Press a button of the last panel, which then says these words. Gives what it downloaded."""
    panel, files = page.locator("#your-answers"), []
    page.on("download", lambda file: files.append(file))
    if "Downloaded" in words:
        with page.expect_download(timeout=SLOW):
            button(panel, name).click()
    else:
        button(panel, name).click()
    expect(panel).to_contain_text(words, timeout=SLOW)
    return files


def marks_of(download, solution, id, folder):
    download.save_as(folder / "in" / download.suggested_filename)
    nbformat.validate(json.loads(download.path().read_bytes()))
    (folder / "class.csv").write_text(f"student\n{id}")
    marked = lt.mark(solution, folder / "in", folder / "class.csv", out=folder / "marks")
    assert marked.marking.notices == []
    with (folder / "marks/marks.csv").open(encoding="utf-8-sig") as file:
        row = next(csv.DictReader(file))
    assert row.pop("run (do not edit)") and not row.pop("reason (shown to student)")
    return row


def test_a_student_answers_reloads_changes_their_id_and_is_marked(page, home, address, tmp_path):
    page.goto(address)
    assert press(page, "Type your student id") == []
    cells = cells_of(page)
    button(cells[1], "Edit").click()
    expect(cells[1].get_by_role("textbox")).to_be_focused()
    page.keyboard.type("s8")  # between the quotation marks
    expect(run(cells[4], ANSWERS[4])).to_contain_text(f"Recorded for big: {2**70 + 1}")
    expect(cells[1]).to_contain_text("Your id is s8.")
    first = run(cells[3], ANSWERS[3]).inner_text()
    expect(run(cells[6])).to_contain_text("Still missing, 1 of 3: why.")
    write(cells[1], 'me = lt.student("s7")')
    expect(cells[3]).to_contain_text("Run to update the output")
    assert run(cells[3]).inner_text() != first

    button(cells[2], "Add a cell").click()
    expect(cells[3].get_by_role("textbox")).to_be_focused()
    expect(run(cells[3], "total = X.sum()\nlen(X)")).to_have_text("20")
    write(cells[4], ANSWERS[3].replace("X.mean()", "total / 20"))
    page.reload()
    page.goto(address.replace("homework/homework", "index"))
    page.go_back()
    cells = cells_of(page)
    expect(cells[3]).to_contain_text("total = X.sum()")
    assert press(page, "2 of 3 answers, for the id s7. Look at these first:why: nothing is") == []
    write(cells[6], ANSWERS[5])  # and never run
    expect(page.locator("#your-answers")).to_contain_text("You have changed your work")
    (file,) = press(page, "Downloaded homework-s7.ipynb, with 3 of 3 answers")

    marks = marks_of(file, home / "homework.ipynb", "s7", tmp_path)
    assert marks == {"student": "s7", "mean": "2", "big": "1", "why": "", "total": ""}
    saved = nbformat.read(file.path(), 4).cells
    assert [cell.outputs[0].data["text/plain"] for cell in saved if "len(X)" in cell.source] == [
        "20"
    ]
    assert "other" in (tmp_path / "marks/written.html").read_text("utf-8")


def test_no_download_lacks_an_answer_in_silence(page, home, address, tmp_path):
    page.goto(address)
    cells = cells_of(page)
    for at, code in (ANSWERS | {1: 'me = lt.student("s7")'}).items():
        write(cells[at], code)
    expect(run(cells[3])).to_contain_text("Recorded for mean")
    button(cells[2], "Add a cell").click()
    write(cells[3], "print('on', flush=True)\nwhile True: pass")
    press(page, "Running cell 4 of 8")
    expect(cells[3].locator(".cell_output")).to_have_text("on")
    assert press(page, "nothing was downloaded", "Stop") == []

    write(cells[3], 'lt.student("s8")')
    assert press(page, "more than one id (s7, s8)") == []
    write(cells[3], 'lt.hand_in("mean", 0)')
    assert press(page, "mean: it is handed in twice") == []
    write(cells[3], "X = 1 / 0")
    assert press(page, "mean: it needs a cell that has an error") == []
    expect(cells[4]).not_to_contain_text("Recorded")
    (file,) = press(page, "Downloaded homework-s7.ipynb, with 2 of 3", "Download it as it is")
    assert nbformat.read(file.path(), 4).cells[5].outputs[0].ename == "ZeroDivisionError"

    button(cells[3], "Remove").click()
    (file,) = press(page, "Downloaded homework-s7.ipynb, with 3 of 3")
    assert marks_of(file, home / "homework.ipynb", "s7", tmp_path)["mean"] == "2"

    with page.expect_download() as code:
        page.get_by_role("link", name="Your code, for Jupyter").click()
    expect(page.locator("article")).to_contain_text("Do not submit homework-not-run.ipynb")
    assert ANSWERS[3] in [cell.source for cell in nbformat.read(code.value.path(), 4).cells]


def test_work_in_a_cell_that_the_instructor_then_changes_is_shown(open_page, address, axe):
    with open_page(color_scheme="dark", **PHONE) as page:
        page.goto(address)
        page.evaluate("ltProgress.write('edit', 'old-1', 'old', 'mean = <b>1</b>')")
        expect(page.locator(".run-strays pre")).to_have_text("mean = <b>1</b>")
        button(cells_of(page)[3], "Add a cell").tap()
        expect(page.get_by_role("textbox", name="cell 5")).to_be_focused()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert axe(page) == []


def test_a_marked_lab_gets_full_marks(page, home, tmp_path):
    solved = [cell.source for cell in nbformat.read(LAB, 4).cells if "hand_in(" in cell.source]
    with serving_with_native_python(home / "_build/html", tmp_path) as address:
        page.goto(f"{address}book/homework/{LAB.stem}.html")
        cells = cells_of(page)
        write(cells[1], 'me = lt.student("s7")')
        for cell in page.locator(".tag_your-turn").all():
            call = "".join(cell.locator("pre").inner_text().partition("lt.hand_in(")[1:]).strip()
            (source,) = (each for each in solved if call.split('"')[1].join('""') in each)
            write(cell, source.partition("# end solution")[0] + f"\n{call}")
        press(page, "This code needs")
        (file,) = press(page, "Downloaded lab1-penguins-s7.ipynb, with 7 of 7", "Download and run")
    marks = marks_of(file, shutil.copy(LAB, tmp_path), "s7", tmp_path)
    assert list(marks.values()) == ["s7", "2", "4", "3", "2", "3", "2", "", ""]
