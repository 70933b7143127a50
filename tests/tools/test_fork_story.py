"""docs/fork.md as one story: fork, brand, drop, add, publish, and update a student."""

import os
import re
import shutil
import subprocess
import sys

import pytest
import yaml
from bs4 import BeautifulSoup
from nbformat import v4
from notebook_cells import code, words
from PIL import Image
from students_python import Student, commit

from tools import notebooks
from tools.notebooks import ROOT
from tools.wheel import build_wheel, copy_package

TITLE = 'Trees & <b>"Forests"</b>'
# A short course, since every page is built and run.
ONE, THREE, FOUR = (
    f"book/fundamentals/{name}" for name in ("01-questions", "03-best-split", "04-growing")
)
LAB, MINE = "labs/lab1-penguins", "book/mine"
QUESTION = "- ask: How many doors has room 204?\n  answer: 1 + 1\n  why: One at each end.\n"
CHECK = "from lessontools.course.kinds import Number\n\n\ndef check_1():\n    return Number(7)\n"


def run(fork, *command):
    settings = {"cwd": fork, "env": os.environ | {"PYTHONPATH": str(fork)}, "text": True}
    done = subprocess.run([sys.executable, "-m", *command], capture_output=True, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def read(file):
    return BeautifulSoup(file.read_text("utf-8"), "html.parser")


@pytest.fixture
def fork(tmp_path, need):
    need(shutil.which("git"), "git")
    copy_package(fork := tmp_path / "fork")
    for name in ("book", "labs", "tools", ".ci"):
        shutil.copytree(ROOT / name, fork / name, ignore=shutil.ignore_patterns("__pycache__"))
    (fork / "tests").mkdir()
    for name in ("_config.yml", ".gitignore", "conftest.py", "tests/offline_kernel.py"):
        shutil.copy(ROOT / name, fork / name)
    return fork


def test_a_fork_from_its_first_day_to_a_change_in_mid_course(fork, tmp_path):
    student = Student(tmp_path)
    student.run("python", "-m", "pip", "install", build_wheel(student.folder))

    # Fork and brand.
    Image.new("RGB", (900, 300), "navy").save(fork / "crest.jpg")
    (fork / "book/course.md").write_text(f"# This term\n\nRoom 204. Read [this](../{THREE}.ipynb).")
    config = yaml.safe_load((fork / "_config.yml").read_text("utf-8"))
    config |= {"title": TITLE, "logo": "crest.jpg", "colours": {"accent": "#800000"}}
    config |= {"course_page": "book/course.md", "author": "A <a@example.org>"}
    (fork / "_config.yml").write_text(yaml.safe_dump(config))
    run(fork, "tools.repository", fork.as_uri(), "--branch", "main")

    # Drop two chapters, withhold a solution, and add a page, a question and a check.
    pages = "".join(f"- file: {page}\n" for page in (ONE, FOUR, MINE, LAB))
    (fork / "_toc.yml").write_text(f"format: jb-book\nroot: book/index\nchapters:\n{pages}")
    (fork / "labs/solutions/lab1-penguins.ipynb").unlink(missing_ok=True)
    with (fork / "lessontools/course/quizzes/questions.yml").open("a") as quiz:
        quiz.write(QUESTION)
    (fork / "lessontools/course/exercises/mine.py").write_text(CHECK)
    cells = [words("# 0. Mine\n\nAfter chapter 4, in room 204.\n\n### Exercise 0.1")]
    cells += [code('import lessontools as lt\nlt.check("mine-1", 7)')]
    notebooks.write(v4.new_notebook(cells=cells), fork / f"{MINE}.ipynb")
    run(fork, "tools.renumber")
    run(fork, "tools.refresh", f"{MINE}.ipynb", f"{ONE}.ipynb")
    commit(fork)

    # Publish.
    notes = run(fork, "jupyter", "book", "build", "--warningiserror", "--keep-going", ".")
    assert re.search(rf"{FOUR}.ipynb relies on what was dropped: .*{THREE}", notes)
    assert " passed" in run(fork, "tools.outputs")
    run(fork, "lessontools", "exam", "--variants", "1", "--out", "exam")
    site = fork / "_build/html"
    page, deck = read(site / f"{MINE}.html"), read(site / f"{FOUR}-slides.html")
    paper = read(fork / "exam/papers/paper-001.html")
    assert re.search(r"3\. Mine.*After chapter 2,.*Exercise 3\.1", page.article.text, re.S)
    assert page.select(".bd-docs-nav a")[1].text == "This term"
    assert "A <a@example.org>" in page.select_one(".component-author").text
    assert deck.select_one(".course-page")["href"] == "../course.html"
    for branded in (page, deck, paper):
        assert TITLE in branded.body.text and "--accent:#800000" in str(branded)
        assert re.search("course-logo.png|data:image/png", str(branded))
    assert Image.open(site / "_static/course-logo.png").size == (800, 267)

    # The student's kernel has the earlier package running. A later push changes the key.
    def verdict(notebook):
        notebook.cells.insert(0, code("import lessontools as lt\nlt.quiz('questions');"))
        notebook.cells.append(code("print(lt.quiz('questions'))"))
        *_, checked, quiz = student.run_all(notebook).cells
        assert "room 204" in quiz.outputs[0].text and len(student.gained()) == 1
        return checked.outputs[0].text[0]

    (fork / "lessontools/course/exercises/mine.py").write_text(CHECK.replace("7", "8"))
    commit(fork)
    downloaded = site / f"_sources/{MINE}.ipynb"
    assert verdict(notebooks.read(downloaded)) == "✓"  # from its own commit
    assert verdict(notebooks.read(fork / f"{MINE}.ipynb")) == "✗"  # the Colab button's: the latest
    shutil.copy(next(site.glob("*.whl")), student.folder)
    shutil.rmtree(fork / ".git")
    assert verdict(notebooks.read(downloaded)) == "✓"  # from the served wheel
