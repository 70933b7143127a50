"""`assign`: nothing that tells reaches the students."""

import errno
import shutil
import subprocess
from pathlib import Path

import nbformat
import pytest
from solutions import START, code, prose, solution

import lessontools as lt
from lessontools.course.setup_cell import wheel_name
from lessontools.instructor.cli import main

pytestmark = pytest.mark.slow
ANSWER = '# solution\nn = len("SECRET")\n# end solution\nlt.hand_in("n", n)'


def sources(handout):
    notebook = nbformat.read(handout.files[0], 4)
    nbformat.validate(notebook)
    return [cell.source for cell in notebook.cells]


def test_no_answer_key_output_or_private_file_is_handed_out(tmp_path):
    (tmp_path / "rows.csv").write_text("a\n1")
    (tmp_path / "SECRET.csv").write_text("a\n2")
    path = solution(
        tmp_path / "homework.ipynb",
        prose("# Homework\n<!-- SECRET -->"),
        prose("SECRET", "Solution"),
        code('key = open("SECRET.csv").read()', "solution"),
        '%matplotlib inline\nrows = open("rows.csv").read()',
        ANSWER,
        'é = "é"; lt.hand_in(\n  "inline",  # SECRET\n  len("SECRET"), 2, slips={"SECRET": 1})',
        code('lt.hand_in(answer="SECRET", name="why", rubric={"SECRET": 1})', "your-turn"),
        start=START.replace("s1", "SECRET"),
    )
    handout = lt.assign(path, tmp_path / "out")
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == [path.name, "rows.csv"]
    assert "secret" not in handout.files[0].read_text("utf-8").lower()
    assert sources(handout)[-5:-2] == [
        'n = ...\nlt.hand_in("n", n, marks=1, form="number")',
        'é = "é"; lt.hand_in("inline", ..., marks=2, form="number")',
        'lt.hand_in("why", """...""", marks=1, form="written")',
    ]
    assert sources(handout)[-1] == 'me.review(["n", "inline", "why"])'
    assert wheel_name() in sources(handout)[0]
    assert "also need lessontools-" in repr(handout) or "so push that" in repr(handout)
    assert handout.shared == ["n", "inline"]


@pytest.mark.parametrize(
    ("cells", "says"),
    [
        (["n = 3", 'lt.hand_in("n", n)'], "would already answer 'n'"),
        (['why = "It is deep"\nlt.hand_in("why", why, rubric="Depth")'], "already answer 'why'"),
        ([code('n = 3\nlt.hand_in("n", n)', "your-turn")], "would be published"),
        ([ANSWER.replace("# end solution\n", "")], "would be published"),
        ([ANSWER.replace("# solution", "# my working")], "would be published"),
        (['# solution\nlt.hand_in("n", 3)\n# end solution'], "never see where"),
        ([code("n = 3", "solution"), 'lt.hand_in("n", n)'], "Students need `n`"),
        ([ANSWER, ANSWER], "already has a column"),
        (['lt.hand_in("Total", 1)'], "already has a column"),
        (['for name in "ab":\n    lt.hand_in(name, 1)'], "type out the question's name"),
        (['if False:\n    lt.hand_in("n", 1)'], "exactly once"),
        (['import random\nlt.hand_in("n", random.getrandbits(40))'], "cell 2 .* unseeded"),
        (['import secrets\nlt.hand_in("n", secrets.randbits(40))'], "Give everything random"),
        (['assert me.id != "a third student"', ANSWER], "any student's rows"),
        (["1 / 0", ANSWER], r"cell 2 .* stopped with ZeroDivisionError"),
        (["n = 3"], "asks nothing"),
        (["raise SystemExit", ANSWER], "stopped with SystemExit"),
        (['n = 3\nlt.hand_in("n", round(float(n), 2))'], "would already answer 'n'"),
        (["slip = 2", 'lt.hand_in("n", 3, slips={"less": slip})'], "Only the marking uses `slip`"),
        ([ANSWER, prose("**Solution:** it is 6")], "tagged `solution`"),
    ],
)
def test_a_solution_that_would_leak_or_mismark_is_refused(tmp_path, cells, says):
    with pytest.raises(ValueError, match=says):
        lt.assign(solution(tmp_path / "homework.ipynb", *cells), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_an_untidy_notebook_is_handed_out_without_what_tells(tmp_path):
    (tmp_path / "data").mkdir()
    for name, text in {"data/rows.csv": "1", "given.py": "k = 1", "mine.py": "n = 6"}.items():
        (tmp_path / name).write_text(text)
    path = solution(
        tmp_path / "homework.ipynb",
        "%%html\n<b>Good luck</b>",
        '%run given.py\nlen?\nfrom pathlib import Path\n(Path("data") / "rows.csv").read_text()',
        "### BEGIN SOLUTION\nfrom mine import n\nm = n + k\n# End solution\n"
        'lt.hand_in("m", int(m))  # SECRET',
        start='import lessontools as lt\nID = "SECRET"\nme = lt.student(ID)',
    )
    handout = lt.assign(path, tmp_path / "out")
    assert [file.name for file in handout.files[1:]] == ["rows.csv", "given.py"]
    assert "Kept back: mine.py" in repr(handout)
    assert sources(handout)[1].endswith('ID = ""\nme = lt.student(ID)')
    assert sources(handout)[-3] == '...\nm = ...\nlt.hand_in("m", m, marks=1, form="number")'


def test_an_id_that_marking_could_not_replace_or_a_module_with_answers_is_refused(tmp_path):
    path, start = (
        tmp_path / "homework.ipynb",
        "import lessontools as lt\nID = 7\nme = lt.student(ID)",
    )
    with pytest.raises(ValueError, match=r"elsewhere use `me\.id`"):
        lt.assign(solution(path, "seed = ID", ANSWER, start=start), tmp_path / "out")
    (tmp_path / "given.py").write_text("# solution\nn = 1\n# end solution")
    with pytest.raises(ValueError, match=r"would get given\.py whole"):
        lt.assign(solution(path, "import given", ANSWER), tmp_path / "out")


def test_nothing_is_replaced_unasked(tmp_path, capsys):
    path = solution(tmp_path / "homework.ipynb", ANSWER)
    before, command = path.read_bytes(), ["assign", str(path), "--out"]
    assert main([*command, str(tmp_path), "--overwrite"]) == 1
    assert path.read_bytes() == before
    assert [main([*command, str(tmp_path / "out")]) for _ in range(2)] == [0, 1]
    assert "--overwrite" in capsys.readouterr().err
    assert main([*command, str(tmp_path / "out"), "--overwrite"]) == 0


def test_git_sees_only_the_handout(tmp_path, need):
    git = [need(shutil.which("git"), "git"), "-C", tmp_path]
    subprocess.run([*git, "init", "-q"], check=True)
    (home := tmp_path / "week [1]").mkdir()
    (home / "labels.csv").write_text("SECRET")
    (home / "class.csv").write_text("student\ns1")
    (home / "in").mkdir()
    (home / "in/s1.ipynb").write_text("{}")
    path = solution(
        home / "home work.ipynb", code('open("labels.csv").close()', "solution"), ANSWER
    )
    assert "git now ignores home work.ipynb" in repr(lt.assign(path, home / "out"))
    assert "home work.ipynb" not in repr(lt.mark(path, home / "in", home / "class.csv", home / "m"))
    seen = subprocess.check_output([*git, "ls-files", "-o", "--exclude-standard"], text=True)
    assert seen.splitlines() == ["week [1]/out/home work.ipynb"]


def test_a_full_disk_leaves_no_file_and_keeps_an_earlier_handout(tmp_path, monkeypatch):
    def copy_to_full_disk(source, target):
        Path(target).write_text("a")
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "rows.csv").write_text("a\n1")
    path = solution(tmp_path / "homework.ipynb", 'open("rows.csv").close()', ANSWER)
    lt.assign(path, tmp_path / "earlier")
    before = {file: file.is_file() and file.read_bytes() for file in tmp_path.rglob("*")}
    monkeypatch.setattr(shutil, "copyfile", copy_to_full_disk)
    for name in ("earlier", "new/nested"):
        with pytest.raises(OSError, match="No space"):
            lt.assign(path, tmp_path / name, overwrite=True)
    assert {file: file.is_file() and file.read_bytes() for file in tmp_path.rglob("*")} == before
