"""A hand-out goes through the book's tools unrun, and nothing private goes into the site."""

import json
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
import yaml
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import lessontools as lt
from lessontools.instructor.assignments.records import MEDIA_TYPE, Receipt
from tools import handouts, prose, refresh
from tools.building import build_site, copy_config
from tools.notebooks import OUR_PAGES, ROOT
from tools.site.privacy.inspection import inspect_file
from tools.site.run import needs

SOLUTIONS = sorted(ROOT.glob("assignments/*.ipynb"))
BLANK = 'answer = ...\nlt.hand_in("depth", answer, marks=2, form="number")'


def notebook(path, *cells, id=""):
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    opening = [new_markdown_cell("# Homework"), new_code_cell(f'me = lt.student("{id}")')]
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=opening + cells), path)
    return path


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    home = tmp_path_factory.mktemp("course")
    return lt.assign(shutil.copy(SOLUTIONS[0], home), out=home / "labs").files[0]


@pytest.mark.slow
def test_a_hand_out_passes_every_check_and_stays_unrun(handout):
    before = handout.read_bytes()
    assert handouts.hand_out(handout)
    assert inspect_file(handout) is None
    assert refresh.main([str(handout)]) == 0
    assert prose.problems(handout) == []
    for command in (["-m", "pytest", "-p", "conftest", "--nbval"], [".ci/replay.py"]):
        subprocess.run([sys.executable, *command, handout], cwd=ROOT, check=True)
    assert handout.read_bytes() == before


def test_a_hand_out_with_outputs_or_a_dead_link_is_reported(tmp_path):
    shown = new_code_cell("1", outputs=[new_output("stream", text="1")])
    path = notebook(tmp_path / "a.ipynb", BLANK, shown, new_markdown_cell("[b](b.ipynb)"))
    unrun, link = prose.problems(path)
    assert "published unrun" in unrun
    assert "b.ipynb, which does not exist" in link


def test_handing_in_needs_only_what_the_site_serves():
    modules = needs.imported_by(["lt.student(); lt.hand_in()"])
    assert modules - sys.stdlib_module_names == {"lessontools", "numpy"}


def test_a_file_too_large_to_mark_keeps_only_its_records(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools/site/run/python")
    from page_kernel import submission

    receipt = Receipt("✓", {"id": "s1", "question": "depth", "form": "number", "answer": 3})
    shown = [{"kind": "receipt", "text": "✓", "bundle": receipt._repr_mimebundle_()}]
    for size, outputs in [(100, 2), (submission.MAX_FILE_MEGABYTES * 1_000_000, 1)]:
        figure = {"kind": "figure", "text": "", "png": "A" * size}
        file = submission.write(
            new_notebook(cells=[new_code_cell(id="a")]), {"a": [figure, *shown]}
        )
        assert file["answered"] == ["depth"]
        assert len(json.loads(file["text"])["cells"][0]["outputs"]) == outputs


@pytest.mark.parametrize(
    ("cell", "tell"),
    [
        ("# solution\nanswer = 3\n# end solution", "marks a solution"),
        (new_markdown_cell("It is 3.", metadata={"tags": ["Solution"]}), "is tagged `solution`"),
        ('lt.hand_in("a", answer, slips={"one out": 4})', "says how it is marked"),
        ('lt.hand_in("a", answer, **marking)', "says how it is marked"),
        ('lt.hand_in("a", 2**3)', "hands in an answer"),
        ('lt.hand_in("a", 2**3', "hands in an answer"),
        ('lt.student("s1")', "has an id filled in"),
        (new_code_cell(outputs=[new_output("display_data", {MEDIA_TYPE: {}})]), "record answers"),
    ],
)
def test_any_sign_of_an_answer_makes_an_assignment_private(tmp_path, cell, tell):
    assert inspect_file(notebook(tmp_path / "a.ipynb", BLANK)) is None
    path = notebook(tmp_path / "a.ipynb", BLANK, cell)
    assert tell in inspect_file(path).description
    assert handouts.hand_out(path) is None


def test_the_marked_labs_are_private_and_the_book_is_not():
    assert all("lessontools assign" in inspect_file(path).description for path in SOLUTIONS)
    assert not any(
        map(handouts.is_assignment, (ROOT / name for name in OUR_PAGES.read_text().split()))
    )


def refusal(home, welcome, *pages, why="would publish something private", config=""):
    copy_config(home)
    with (home / "_config.yml").open("a") as file:
        file.write(config)
    (home / "book/index.md").write_text(f"# Welcome\n\n{welcome}")
    contents = {"format": "jb-book", "root": "book/index", "chapters": list(pages)}
    (home / "_toc.yml").write_text(yaml.safe_dump(contents))
    with pytest.raises(RuntimeError, match=why) as error:
        build_site(home, home)
    assert [path for path in home.glob("_build/html/**/*.*") if path.name != "progress.js"] == []
    return str(error.value)


@pytest.mark.slow
def test_a_listed_solution_stops_the_build_wherever_it_lies(tmp_path):
    for name in ("book/week/one", "assignments/two"):
        notebook(tmp_path / f"{name}.ipynb", BLANK, id="s1")
    said = refusal(tmp_path, "", {"glob": "book/week/*"}, {"file": "assignments/two"})
    for name in ("one", "two"):
        assert f"{name}.ipynb, which _toc.yml lists, is an assignment with its answers" in said
    assert "lessontools assign SOLUTION --out book/homework" in said


@pytest.mark.slow
def test_a_hand_out_outside_the_book_is_told_where_to_go(tmp_path):
    (tmp_path / "book").mkdir()
    notebook(tmp_path / "handout/one.ipynb", BLANK)
    refusal(tmp_path, "", {"file": "handout/one"}, why="Move handout/one.ipynb into book/")


@pytest.mark.slow
def test_every_route_to_the_site_is_inspected(tmp_path):
    notebook(tmp_path / "key.ipynb", BLANK, id="s1")
    notebook(tmp_path / "book/homework.ipynb", 'open("names.csv")', BLANK)
    lt.exam(tmp_path / "exam", 1, topics="impurity")
    rosters = ["book/names.csv", "_static/class.csv", "list.txt", "table.csv", "elsewhere/c.csv"]
    files = dict.fromkeys([*rosters, "extra/.hidden.csv"], "student\ns1\ns1")
    files |= {"out/ledger.json": json.dumps({}), "out/marks.csv": "", "out/feedback/s1.html": ""}
    files |= {"book/image.png": "\0\1", "book/model.pkl": "\0\1", "book/declared.pkl": "\0\1"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "_static/link").symlink_to(tmp_path / "elsewhere")
    routes = [
        "{download}`../key.ipynb` [b](../out/feedback/s1.html) [c](../exam/keys/answers.html)",
        "![d](image.png) [e](model.pkl) [f](declared.pkl) [g](../exam/papers/paper-001.html)",
        "```{include} ../list.txt\n```",
        "```{literalinclude} ../exam/keys/seed.txt\n```",
        "```{raw} html\n:file: ../exam/keys/key-001.html\n```",
        "```{csv-table}\n:file: ../table.csv\n```",
    ]
    config = "    html_extra_path: [extra]\npublic_files: [book/declared.pkl]\n"
    said = refusal(tmp_path, "\n\n".join(routes), {"file": "book/homework"}, config=config)
    assert set(re.findall(r"([^/\s]+), which (?:book|the site|is in)", said)) == {
        *("key.ipynb", "s1.html", "answers.html", "image.png", "model.pkl", "list.txt", "seed.txt"),
        *("key-001.html", "table.csv", "names.csv", "class.csv", "c.csv", ".hidden.csv"),
    }
