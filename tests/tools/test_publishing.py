"""An instructor's fork: one address, a chapter dropped, and an exam lying about."""

import json
from urllib.parse import quote

import pytest
import yaml
from bs4 import BeautifulSoup
from notebook_cells import code, words

from tools import notebooks, repository
from tools.building import build_site, copy_config
from tools.notebooks import ROOT

PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)
URL = "https://github.com/school/trees"


@pytest.fixture
def fork(tmp_path):
    copy_config(tmp_path)
    return tmp_path


def test_one_command_stamps_the_address_and_another_takes_it_out(fork, draft):
    path = draft(code("x", "kept"))
    repository.set_address("", "main", fork)
    before = path.read_bytes(), (fork / "_config.yml").read_bytes()
    assert "git+" not in path.read_text()

    repository.set_address(f"{URL}.git", "spring", fork)
    assert repository.address(fork) == (URL, "spring")
    setup, kept = notebooks.code_cells(notebooks.read(path))
    assert f'"git+{URL}@spring"' in setup.source and kept.outputs[0].text == "kept"

    repository.set_address("", "main", fork)
    assert (path.read_bytes(), (fork / "_config.yml").read_bytes()) == before


def test_a_notebook_that_would_not_get_the_forks_package_is_named(fork, draft):
    repository.set_address(URL, "spring", fork)
    path = draft(code("x"))
    [note] = repository.unstamped(fork, {path: notebooks.read(path)})
    assert "book/draft.ipynb" in note
    repository.set_address(note.partition("URL=")[2], root=fork)
    assert list(repository.unstamped(fork, {path: notebooks.read(path)})) == []


def test_publishing_waits_for_the_build_and_the_outputs_alone():
    jobs = yaml.safe_load((ROOT / ".github/workflows/book.yml").read_text("utf-8"))["jobs"]
    commands = [step["run"] for step in jobs[jobs["publish"]["needs"]]["steps"] if "run" in step]
    assert [each for each in commands if each[:4] != "git "] == ["make book", "make outputs"]


@pytest.mark.parametrize(
    "url, branch", [("school/trees", "main"), (f'{URL}" x', "main"), (URL, "a $b")]
)
def test_an_address_that_is_not_plain_changes_nothing(fork, url, branch):
    with pytest.raises(ValueError, match="is not"):
        repository.set_address(url, branch, fork)
    assert (fork / "_config.yml").read_bytes() == (ROOT / "_config.yml").read_bytes()


def test_a_write_that_fails_partway_keeps_the_old_files(fork, draft, full_disk):
    def files():
        return {file: file.read_bytes() for file in fork.rglob("*") if file.is_file()}

    path = draft(code("x", "kept"))
    before, notebook = files(), notebooks.read(path)
    notebook.cells[-1].source = "changed"
    with pytest.raises(OSError, match="too large"), full_disk():
        notebooks.write(notebook, path)
    with pytest.raises(OSError, match="too large"), full_disk():
        repository.set_address(URL, "main", fork)
    assert files() == before


def test_there_is_no_colab_button_without_a_github_address():
    assert repository.colab_link("", "main", "a.ipynb") is None
    assert repository.colab_link("https://example.org/a/b", "main", "a.ipynb") is None


def test_a_fork_publishes_its_pages_and_nothing_else(fork, draft, tmp_path_factory):
    draft(
        words("[Dropped](dropped.ipynb), [the lab](../labs/lab.ipynb#Your-turn)"),
        code("plot()", shown={"image/png": PIXEL}, alt="A dot", slide="A <dot> & more"),
        words("First", tags=["solution"]),
        code("second", "third", tags=["solution"]),
        words("After"),
        name="book/index.ipynb",
    )
    draft(words("## Your turn"), name="labs/lab.ipynb")
    for name in ("book/dropped", "labs/solutions/lab", "exam/keys", "book/exam/keys"):
        draft(words("topsecret"), name=f"{name}.ipynb")
    for name in ("exam/keys.html", "book/exam/keys.md", "labs/keys.csv"):
        (fork / name).write_text("# topsecret")
    chapters = "chapters:\n- file: labs/lab\n- file: book/unrefreshed"
    (fork / "_toc.yml").write_text(f"format: jb-book\nroot: book/index\n{chapters}")
    repository.set_address(URL, "main", fork)
    cells = [words("# From Colab\n\n### A level is skipped"), code("1 + 1")]
    cells = [{key: cell[key] for key in cell.keys() - {"id"}} for cell in cells]
    saved = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 0}
    (fork / "book/unrefreshed.ipynb").write_text(json.dumps(saved))

    site = build_site(fork, tmp_path_factory.mktemp("output"))

    assert [f for f in site.rglob("*") if f.is_file() and b"topsecret" in f.read_bytes()] == []
    article = BeautifulSoup((site / "book/index.html").read_text("utf-8"), "html.parser").article
    assert {link.text: link["href"] for link in article.select("a:not(.headerlink)")} == {
        "Open in Colab": "https://colab.research.google.com/github/school/trees"
        "/blob/main/book/index.ipynb",
        "Slides": "index-slides.html",
        "Notebook": "../_sources/book/index.ipynb",
        "Package": f"../{quote(repository.WHEEL)}",
        "the lab": "../labs/lab.html#your-turn",
    }
    assert article.img["alt"] == "A dot"
    [fold] = article.select("details.solution")
    assert fold.get_text(" ").split() == ["Solution", "First", "second", "third"]
    deck = BeautifulSoup((site / "book/index-slides.html").read_text("utf-8"), "html.parser")
    assert [headline.text for headline in deck.select("h2")] == ["A <dot> & more"]
