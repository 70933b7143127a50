"""Renumbering after a drop or a reorder, and merging into a fork that has been renumbered."""

import re
import shutil
import subprocess

import pytest
from notebook_cells import code, words

from tools import notebooks
from tools.building import copy_config, listed_files
from tools.chapters import chapters, prose, read_pages, reliance
from tools.merge import merge
from tools.notebooks import ROOT
from tools.references import Chapter, Renumbering, without_numbers
from tools.renumber import renumber
from tools.site.progress import survey

C = "[the omitted chapter “C”](c.ipynb)"


def contents(root, *names):
    lines = "".join(f"- file: book/{name}\n" for name in names)
    (root / "_toc.yml").write_text(f"format: jb-book\nroot: book/index\nchapters:\n{lines}")


def files(root):
    return {path: path.read_bytes() for path in root.glob("[!.]*/**/*.*")}


def text_of(root, name):
    return prose(notebooks.read(root / f"book/{name}.ipynb"))


@pytest.mark.parametrize(
    "before, after",
    [
        ("Chapter 4's cut, as in chapter 5.", "Chapter 3's cut, as in chapter 4."),
        (
            "[chapter&nbsp;4](d.ipynb), [4. D](d.ipynb)",
            "[chapter&nbsp;3](d.ipynb), [3. D](d.ipynb)",
        ),
        ("[the end of chapter 4](d.ipynb#x)", "[the end of chapter 3](d.ipynb#x)"),
        ("chapters 4 and 5", "chapters 3 and 4"),
        ("chapters 1, 4, and 6", "chapters 1, 3 and 6"),
        ("chapter\n4 or 5", "chapter\n3 or 4"),
        ("chapters 1 to 5", "chapters 1 to 4"),
        ("Chapters 4–6", "Chapters 3, 4 and 6"),
        ("chapters 1 and 4 to 7", "chapters 1 and 3 to 6"),
        ("chapters 3 to 4", "chapter 3"),
        ("chapters 3 and 4", f"chapter 3 and {C}"),
        ("Chapter 3 shows", f"{C.replace('[t', '[T')} shows"),
        ("[chapter 3](c.ipynb)", C),
        ("### Exercise 4.3 (pencil)", "### Exercise 3.3 (pencil)"),
        ("exercises 4.1 and 5.10, solution 7.2.", "exercises 3.1 and 4.10, solution 5.2."),
        ("exercise 3.2", f"exercise 2 of {C}"),
        ("In chapter 4, 12 rows; chapter 5, 4.5%", "In chapter 3, 12 rows; chapter 4, 4.5%"),
        ("room 204, lab 4, C4.5, exercise 4, chapter 4.2", None),
        ("chapter 4 of *The Elements*; *ESL*, chapter 5; chapter 40", None),
        ("[chapter 4](https://example.org/4)", None),
    ],
)
def test_a_reference(tmp_path, before, after):
    """Chapter 3 is dropped, and chapters 6 and 7 change places."""
    new = dict(zip("abcdefg", [1, 2, 7, 3, 4, 6, 5], strict=True))
    found = [
        Chapter(tmp_path / f"{name}.ipynb", name.upper(), old, new[name], name != "c")
        for old, name in enumerate(new, start=1)
    ]
    assert Renumbering(found).apply(before, tmp_path / "index.ipynb") == (after or before)
    assert without_numbers(after or before) == without_numbers(before)


@pytest.fixture
def book(draft, tmp_path):
    (tmp_path / "_config.yml").write_text("repository: {url: '', branch: main}")
    rows = "".join(f"| [{n}. {c.upper()}]({c}.ipynb) | Why? |\n" for n, c in enumerate("abcd", 1))
    draft(words(f"| Chapter | Asks |\n|---|---|\n{rows}"), name="book/index.ipynb")
    cells = {
        "a": [words("The next chapter, and [this](d.ipynb#Exercise-4.1).")],
        "b": [code("x  # as in chapter 4")],
        "c": [words("One, in chapter 4.\n\nTwo.\n\nThree."), words("Four.")],
        "d": [words("**Needs first:** [chapter 3](c.ipynb) and chapter 2.\n\n## Exercise 4.1")],
    }
    for number, name in enumerate(cells, start=1):
        draft(*cells[name], name=f"book/{name}.ipynb", title=f"# {number}. {name.upper()}")
    contents(tmp_path, *"abcd")
    return tmp_path


def test_a_reorder_mends_the_list_and_anchors_and_names_the_rest(book):
    contents(book, *"adbc")
    _, left = renumber(book)
    assert re.findall(r"\d\. \w", text_of(book, "index")) == ["1. A", "2. D", "3. B", "4. C"]
    assert "d.ipynb#exercise-21" in text_of(book, "a")
    assert left == [
        'book/a.ipynb: Check that "next chapter" is still true.',
        "book/d.ipynb: It needs chapter 4 first, which comes after it.",
        "book/b.ipynb: Its code names chapter 4, by the old numbers.",
    ]


def test_a_dropped_chapter_is_named_and_can_come_back(book):
    before = text_of(book, "d")
    contents(book, *"ad")
    named = "book/d.ipynb relies on what was dropped: book/b.ipynb, book/c.ipynb (needed first)."
    assert named in reliance(book, read_pages(book))
    assert renumber(book)[1][-1].startswith("book/d.ipynb relies on what was dropped: book/b.ipynb")
    assert "C" not in text_of(book, "index").replace("Chapter", "")
    contents(book, *"abcd")
    assert "book/index.ipynb: It does not list chapter 3, “C”." in renumber(book)[1]
    assert text_of(book, "d") == before.replace("chapter 2", "[chapter 2](b.ipynb)")


def test_chapters_that_were_deleted(book):
    contents(book, *"ad")
    (book / "book/b.ipynb").unlink(), (book / "book/c.ipynb").unlink()
    renumber(book)
    assert "[an omitted chapter](c.ipynb) and an omitted chapter." in text_of(book, "d")


def test_a_new_chapter_that_takes_a_number(book, draft):
    draft(words("## Exercise 2.1"), name="book/mine.ipynb", title="# 2. Mine")
    contents(book, "a", "mine", *"bcd")
    assert "book/d.ipynb: Two chapters were number 2. I took “B”." in renumber(book)[1]
    assert "and chapter 3." in text_of(book, "d") and "Exercise 2.1" in text_of(book, "mine")


def test_a_quiz_is_renumbered_and_its_stored_output_with_it(book, draft):
    quiz = "- ask: In chapter 4, what is two and two?\n  answer: 2 + 2\n  why: See exercise 4.1.\n"
    (book / "book/week.yml").write_text(quiz)
    path = draft(code("import lessontools as lt\nlt.quiz('week.yml')"), name="book/index.ipynb")
    contents(book, *"abd")
    renumber(book)
    assert "In chapter 3, what" in path.read_text() and "See exercise 3.1" in path.read_text()
    [[card]] = filter(None, map(survey.quiz_cards, notebooks.read(path).cells))
    earlier = card | {"ask": card["ask"].replace("3", "4")}
    assert survey.question_id(card) == survey.question_id(earlier)


def test_the_real_book_keeps_its_code_outputs_and_progress_and_a_second_run_does_nothing(tmp_path):
    for folder in ("book", "labs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    copy_config(tmp_path)
    lines = (ROOT / "_toc.yml").read_text("utf-8").splitlines()
    at = [n for n, line in enumerate(lines) if re.search(r"/\d\d-", line)]
    lines[at[1]], lines[at[3]], lines[at[5]], lines[at[8]] = lines[at[3]], lines[at[1]], "", ""
    (tmp_path / "_toc.yml").write_text("\n".join(lines))

    def kept(pages):
        return {
            path: (notebooks.code_cells(page), [task.question for task in survey.tasks(page)])
            for path, page in pages.items()
        }

    before = kept(read_pages(tmp_path))
    renumber(tmp_path)
    after, once = read_pages(tmp_path), files(tmp_path)
    for path, (cells, questions) in kept(after).items():
        assert questions == before[path][1]
        assert [(c.source, c.outputs) for c in cells] == [
            (c.source, c.outputs) for c in before[path][0]
        ]
    for chapter in chapters(after, listed_files(tmp_path)):
        headed = re.findall(r"### Exercise (\d+)", prose(after[chapter.path]))
        assert {chapter.new} == {chapter.old, *map(int, headed)}
    renumber(tmp_path)
    assert files(tmp_path) == once


def edit(root, name, old, new):
    path = root / f"book/{name}.ipynb"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture
def git(book, need, monkeypatch):
    program = need(shutil.which("git"), "git")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.org")

    def run(*commands):
        for command in commands:
            subprocess.run([program, *command.split()], cwd=book, check=True, capture_output=True)

    return run


COMMIT = "add --all", "commit --no-gpg-sign -m Change"


def test_a_merge_brings_our_changes_in_the_forks_numbers(book, draft, git):
    solution = draft(words("secret"), name="labs/solutions/lab.ipynb")
    git("init -b upstream", *COMMIT, "branch fork")
    edit(book, "c", "One, in chapter 4.", "First, in chapters 3 and 4.")
    edit(book, "a", "The next", "See chapter 2. The next")
    draft(words("After chapter 4."), name="book/e.ipynb", title="# 5. E")
    draft(words("more secret"), name="labs/solutions/lab.ipynb")
    git(*COMMIT, "switch fork")
    contents(book, *"acd")
    renumber(book)
    edit(book, "c", "Three.", "Three, in room 204.")
    solution.unlink()
    with pytest.raises(ValueError, match="Commit your own changes first"):
        merge("upstream", book)
    git(*COMMIT)

    assert merge("upstream", book) == []
    assert "First, in chapters 2 and 3.\n\nTwo.\n\nThree, in room 204." in text_of(book, "c")
    assert "See [the omitted chapter “B”](b.ipynb)." in text_of(book, "a")
    assert text_of(book, "e") == "# 5. E\n\nAfter chapter 3."
    assert not solution.exists()
    git(*COMMIT, "merge-base --is-ancestor upstream fork")


def test_a_true_conflict_leaves_a_notebook_that_opens_with_both_texts(book, git):
    git("init -b upstream", *COMMIT, "branch fork")
    edit(book, "c", "Four.", "Ours.")
    git(*COMMIT, "switch fork")
    edit(book, "c", "Four.", "Mine.")
    git(*COMMIT)
    assert merge("upstream", book) == ["book/c.ipynb"]
    assert text_of(book, "c").endswith("<<<<<<< yours\nMine.\n=======\nOurs.\n>>>>>>> theirs")
