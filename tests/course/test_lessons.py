"""Generated lessons: what they conclude, what they never do, and that the book accepts them."""

import ast
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lessontools as lt
from lessontools.course.lessons import table_and_baseline, writing
from lessontools.course.lessons.command import as_flags
from lessontools.course.lessons.draft import Draft, sandbox
from lessontools.course.lessons.quoting import literal
from lessontools.course.setup_cell import setup_source, setup_source_in
from lessontools.instructor.cli import main

ODD = ["$5 to $9", "`x` 7", 'it\'s "12.5"', "</script><b>", "two\nlines 3", r"[^a](b) \$ 4..."]


def odd_table(classes):
    """Names and values that mean something to Python, Markdown, MathJax or HTML."""
    rng = np.random.default_rng(0)
    size, kind = rng.normal(size=120).round(3), rng.integers(6, size=120)
    level = size + (kind % 2) + rng.normal(0, 0.3, 120)
    return pd.DataFrame(
        {
            '</script><b> "2024" $a$': np.where(rng.random(120) < 0.05, np.nan, size),
            "`kind`\n17 [a](b.ipynb)": np.array(ODD)[kind],
            "it's $y$ 9": np.array(ODD)[np.digitize(level, [0, 1]) * 3 // 2] if classes else level,
        }
    )


def write(folder, table, out="lesson.ipynb", **options):
    table.to_csv(folder / "table.csv", index=False)
    return lt.lesson(folder / "table.csv", table.columns[-1], folder / out, **options)


def prose(lesson):
    cells = nbformat.read(lesson.path, 4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def dealt(folder, table, max_rows=None):
    table.to_csv(folder / "table.csv", index=False)
    draft = Draft("table.csv", {"target": "y"}, max_rows)
    with sandbox(folder):
        table_and_baseline.the_table(draft)
        table_and_baseline.piles(draft)
    return draft


def simple(rows=60):
    size = np.random.default_rng(0).normal(size=rows).round(4)
    return pd.DataFrame({"size": size, "y": np.where(size > 0, "big", "small")})


@pytest.fixture(scope="module")
def odd_lessons(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    (root / "book/data").mkdir(parents=True)
    for name in ("classes", "quantity"):
        table, file = odd_table(name == "classes"), root / f"book/data/{name} $1.csv"
        table.to_csv(file, index=False)
        lt.lesson(file, table.columns[-1], root / f"book/{name}.ipynb")
    return root


def test_a_lesson_is_a_valid_notebook_with_no_path_of_this_machine(odd_lessons):
    for path in odd_lessons.glob("book/*.ipynb"):
        nbformat.validate(json.loads(path.read_text("utf-8")))
        assert f"data/{path.stem} $1.csv" in path.read_text("utf-8")
        assert odd_lessons.name not in path.read_text("utf-8")


@pytest.mark.slow
def test_a_real_kernel_gives_the_stored_outputs(odd_lessons):
    command = [sys.executable, "-m", "pytest", "-q", "--nbval", "--nbval-current-env"]
    done = subprocess.run(
        [*command, "book/classes.ipynb", "book/quantity.ipynb"],
        cwd=odd_lessons,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout


@pytest.mark.slow
def test_the_book_accepts_a_lesson_as_it_is(odd_lessons, monkeypatch):
    pytest.importorskip("jupyter_book")
    from tools import prose, repository
    from tools.building import build_site, copy_config
    from tools.notebooks import ROOT

    monkeypatch.setattr(repository, "address", lambda: ("", "main"))
    paths = sorted(odd_lessons.glob("book/*.ipynb"))
    assert [problem for path in paths for problem in prose.problems(path)] == []
    for check in (["check"], ["format", "--check"]):
        ruff = [sys.executable, "-m", "ruff", *check, "--config", ROOT / "pyproject.toml"]
        subprocess.run([*ruff, *paths], check=True)
    copy_config(odd_lessons)
    toc = "format: jb-book\nroot: book/classes\nchapters:\n  - file: book/quantity\n"
    (odd_lessons / "_toc.yml").write_text(toc)
    page = (build_site(odd_lessons, odd_lessons) / "book/classes.html").read_text("utf-8")
    assert "&lt;/script&gt;&lt;b&gt;" in page
    assert "</script><b>" not in page


def test_inside_a_book_the_set_up_cell_names_its_repository(tmp_path):
    for folder in ("lessontools", "book"):
        (tmp_path / folder).mkdir()
    (tmp_path / "_config.yml").write_text("repository: {url: https://github.com/a/b, branch: c}")
    assert setup_source_in(tmp_path / "book") == setup_source("https://github.com/a/b", "c")


def test_a_page_keeps_the_tables_text_as_text_and_the_callers_settings(tmp_path):
    figure, before = plt.figure(), (dict(plt.rcParams), Path.cwd())
    with pd.option_context("display.max_columns", 1):
        page = write(tmp_path, odd_table(True), "lesson.html").path.read_text("utf-8")
    assert (dict(plt.rcParams), Path.cwd()) == before
    assert plt.fignum_exists(figure.number) and pd.get_option("display.max_colwidth") == 50
    plt.close(figure)
    assert "</script><b>" not in page and str(tmp_path) not in page
    shown = set(re.findall(r'data-lt="(\w+)"', page))
    assert shown >= {"split_slider", "draw", "depth_slider", "prune_slider", "forest_slider"}


@pytest.mark.parametrize("classes", [True, False])
def test_on_noise_the_tree_is_not_said_to_win(tmp_path, classes):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(200, 4)), columns=list("abcy"))
    lesson = write(tmp_path, table.assign(y=table["y"] > 0) if classes else table)
    assert lesson.verdict == "The tree does not clearly beat the baseline."
    assert "**better**" not in prose(lesson).partition("## Summary")[2]


def test_an_easy_table_needs_no_forest_and_its_give_away_is_named(tmp_path):
    lesson = write(tmp_path, simple())
    assert lesson.verdict.startswith("The tree beats the baseline, on the folds and on the test")
    assert "no clear reason to give up the readable model" in prose(lesson)
    assert "**given away** by `size`" in prose(lesson).partition("## Summary")[2]
    code = [c.source for c in nbformat.read(lesson.path, 4).cells if c.cell_type == "code"]
    assert sum("y_test" in cell for cell in code) == 2  # to set the rows aside, and to test


def test_ten_rows_with_a_class_of_one_make_a_lesson_with_no_warning(tmp_path, recwarn):
    table = simple(10).assign(y=list("aaaaabbbbc"))
    assert "Fewer than ten separate cases cannot settle" in prose(write(tmp_path, table))
    assert [str(each.message) for each in recwarn if each.category is UserWarning] == []


@pytest.mark.parametrize("copies", [2, 10])
def test_copies_of_a_row_share_a_pile(tmp_path, copies):
    table = simple().assign(other=np.arange(60) * 0.37 % 1)
    draft = dealt(tmp_path, pd.concat([table] * copies))
    assert not set(draft["X_train"]["size"]) & set(draft["X_test"]["size"])
    assert pd.Series(draft["fold"]).groupby(draft["X_train"]["size"].values).nunique().max() == 1


def test_rows_that_are_bound_to_repeat_are_separate_cases(tmp_path):
    draft = dealt(tmp_path, pd.DataFrame({"size": list("SML") * 40, "y": list("ab") * 60}))
    assert draft["y_test"].value_counts().tolist() == [15, 15]
    assert "bound to repeat" in draft.cells[-1]["source"]


def test_a_large_table_is_sampled_and_says_so(tmp_path):
    draft = dealt(tmp_path, simple(400), max_rows=100)
    assert (len(draft["X_train"]), len(draft["X_test"])) == (75, 25)
    assert any("**random sample** of 100 rows" in cell["source"] for cell in draft.cells)


BAD_FILES = {
    "empty": "",
    "no rows|header": "x,y\n",
    "[Rr]ow 3": "x,y\n1,a\n2,b,3\n3,a\n",
    "'x'": "x,x,y\n1,2,a\n2,3,b\n",
    "--gap inf --gap=-inf": "x,y\n1,a\ninf,b\n3,a\n",
    "single class": "x,y\n1,a\n2,a\n",
    "no column called 'y'": "x,z\n1,a\n2,b\n",
    "needs 10": "x,y\n1.5,a\n2.5,b\n",
    r"--decimal \. or --decimal ,": "x;y\n1.234;a\n2.345;b\n",
    "nothing to ask": "x,y\n" + "1,a\n1,b\n" * 10,
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_gets_a_plain_message_and_nothing_is_written(cause, tmp_path, capsys):
    (file := tmp_path / "table.csv").write_text(BAD_FILES[cause])
    assert main(["lesson", str(file), "--target", "y", "--out", str(tmp_path / "a.html")]) == 1
    assert re.search(cause, capsys.readouterr().err)
    assert list(tmp_path.iterdir()) == [file]


def test_flags_reach_the_loader(tmp_path, monkeypatch):
    monkeypatch.setattr(lt, "lesson", lambda **options: seen.update(options), raising=False)
    seen = {}
    flags = "--kind a=b=date --kind c=ignore --gap=-9 --no-dayfirst --separator tab"
    main(["lesson", "t", *flags.split()])
    kinds = {"a=b": "date", "c": "ignore"}
    assert seen == {
        "source": "t",
        "kinds": kinds,
        "gaps": ["-9"],
        "dayfirst": False,
        "separator": "\t",
    }
    assert as_flags("as in target='a b'. Choose with sheet=.") == (
        "as in --target 'a b'. Choose with --sheet."
    )


ADVISED = {  # a file, what is asked of it, and the flags that the message must offer
    "--no-header": ("1.5,2,a\n2.5,3,b\n", ["--target", "column 3"]),
    "--no-dayfirst": ("day,y\n01/02/2024,a\n03/04/2024,b\n", ["--target", "y"]),
    "--gap inf --gap=-inf": ("x,y\n1,a\ninf,b\n3,a\n", ["--target", "y"]),
    "--decimal ,": ("x;y\n1.234;a\n2.345;b\n", ["--target", "y"]),
    "--kind 'my x=category'": ("my x,y\n56%,a\n0.65,b\n37%,a\n0.52,b\n", ["--target", "y"]),
}


@pytest.mark.parametrize("flags", ADVISED)
def test_the_flags_that_an_error_advises_mend_it(flags, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(writing, "STEPS", [table_and_baseline.the_table])
    (file := tmp_path / "table.csv").write_text(ADVISED[flags][0])
    command = ["lesson", str(file), *ADVISED[flags][1], "--out", str(tmp_path / "a.html")]
    assert main(command) == 1
    message = capsys.readouterr().err
    assert flags in message and not re.search(
        r"(kinds|gaps|names|header|decimal|dayfirst)=", message
    )
    assert main([*command, *shlex.split(flags)]) == 0


@pytest.mark.parametrize(
    ("advice", "options"),
    [
        ("names=['a b', 'c, d']", {"names": ["a b", "c, d"]}),
        ("header=False", {"header": False}),
        ("keep_totals=True", {"keep_totals": True}),
        (
            "kinds={'pay': ['<=5', '>5'], 'x': 'date'}",
            {"kinds": {"pay": ["<=5", ">5"], "x": "date"}},
        ),
        ("kinds={'wrapped\n  name': 'ignore'}", {"kinds": {"wrapped name": "ignore"}}),
        ("gaps=[-99]", {"gaps": ["-99"]}),
        (r"separator='\t'", {"separator": "\t"}),
    ],
)
def test_advice_as_flags_means_what_it_meant_in_python(advice, options, monkeypatch):
    seen = {}
    monkeypatch.setattr(lt, "lesson", lambda **options: seen.update(options), raising=False)
    main(["lesson", "t", *shlex.split(as_flags(f" {advice}"))])
    assert seen == {"source": "t", **options}


def test_names_an_order_and_dates_reach_the_whole_lesson(tmp_path):
    days = pd.date_range("2024-03-01", periods=60).strftime("%Y-%m-%d")
    sizes = ["low", "mid", "high"] * 20
    y = [f"{day > '2024-03-20'} {size == 'mid'}" for day, size in zip(days, sizes, strict=True)]
    pd.DataFrame([days, sizes, y]).T.to_csv(tmp_path / "t.csv", index=False, header=False)
    flags = "--names day,size,y --target y --order size=low,mid,high"
    assert main(["lesson", f"{tmp_path}/t.csv", *flags.split(), f"--out={tmp_path}/t.ipynb"]) == 0
    cells = nbformat.read(tmp_path / "t.ipynb", 4).cells
    outputs = [each for cell in cells for each in cell.get("outputs", [])]
    shown = "\n".join(each.get("text") or each.data["text/plain"] for each in outputs)
    assert re.search(r"0 +2024-03-01 +low", shown) and "day <= 2024-03-2" in shown
    assert "2024." not in shown.partition("training rows")[2] and "size in {mid, high}" in shown


def test_nothing_is_overwritten_unasked_or_by_half(tmp_path, monkeypatch):
    (old := tmp_path / "lesson.ipynb").write_text("mine")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        write(tmp_path, simple())
    monkeypatch.setattr(writing, "STEPS", [table_and_baseline.the_table, lambda draft: 1 / 0])
    with pytest.raises(ZeroDivisionError):
        write(tmp_path, simple(), overwrite=True)
    assert old.read_text() == "mine"
    monkeypatch.setattr(writing, "STEPS", [table_and_baseline.the_table])
    assert "## The table" in prose(write(tmp_path, simple(), overwrite=True))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["lesson.ipynb", "table.csv"]


def test_the_table_itself_is_never_overwritten(tmp_path):
    simple().to_csv(file := tmp_path / "table.html", index=False)
    with pytest.raises(ValueError, match="the table itself"):
        lt.lesson(file, "y", file, overwrite=True)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.dictionaries(st.text(), st.lists(st.text() | st.integers(), max_size=2), max_size=2))
def test_any_text_survives_as_a_literal(value):
    assert ast.literal_eval(literal(value)) == value


@pytest.mark.parametrize("crowded", ["classes", "categories"])
def test_more_classes_or_categories_than_the_split_slider_shows(crowded, tmp_path):
    rng = np.random.default_rng(0)
    group, noise = np.arange(420) % 70, rng.normal(size=420).round(3)
    names = [f"group {each}" for each in group]
    columns = {"x": group + noise, "y": names}
    if crowded == "categories":
        columns = {"x": noise, "name": names, "y": np.where(group % 2, "odd", "even")}
    lesson = write(tmp_path, pd.DataFrame(columns))
    assert lesson.verdict.startswith("The tree beats the baseline")
    assert ("too many categories to show" in prose(lesson)) == (crowded == "categories")
