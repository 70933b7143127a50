"""Install as a student does: outside the checkout, by running a notebook's first cell.

`make stacks` repeats this on Colab's versions.
"""

import shutil
import tomllib
import zipfile
from pathlib import Path

import pytest
from nbformat import v4
from packaging.requirements import Requirement
from students_python import Student, commit

from lessontools.course.setup_cell import setup_source
from tools import notebooks, repository
from tools.notebooks import ROOT
from tools.wheel import build_wheel, copy_package

pytestmark = pytest.mark.slow

INSTALLED = {repository.WHEEL.replace("-py3-none-any.whl", ".dist-info")}
FOLLOWING, EXACT = setup_source("", "main"), setup_source("", "main", exact=True)
IMPORT, USE = "import lessontools as lt", "print(lt.gini([0, 1]))"


def printed(student, *sources):
    """What each cell prints, when they are run in one kernel."""
    notebook = student.run_all(v4.new_notebook(cells=list(map(v4.new_code_cell, sources))))
    return ["".join(output.get("text", "") for output in cell.outputs) for cell in notebook.cells]


def with_the_first_release(home):
    """A student whose lessontools is called 0.1.0, knows no build, and gives a wrong Gini."""
    student, about = Student(home), "lessontools-0.1.0.dist-info"
    files = {
        "lessontools/__init__.py": "from lessontools.studies import gini",
        "lessontools/studies.py": "def gini(labels): return 'old'",
        f"{about}/METADATA": "Metadata-Version: 2.1\nName: lessontools\nVersion: 0.1.0\n",
    }
    files[f"{about}/RECORD"] = "".join(f"{name},,\n" for name in [*files, f"{about}/RECORD"])
    for name, text in files.items():
        (student.packages / name).parent.mkdir(exist_ok=True)
        (student.packages / name).write_text(text)
    return student


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build_wheel(tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="module")
def student(wheel, tmp_path_factory):
    """A student who has put the wheel beside the first lab, and run all its cells."""
    student = Student(tmp_path_factory.mktemp("student"))
    shutil.copy(wheel, student.folder)
    lab = notebooks.read(min(ROOT.glob("labs/*.ipynb")))
    repository.stamp(lab, "", "main")
    student.lab = student.run_all(lab)
    return student


def test_a_lab_alone_installs_the_wheel_and_changes_no_version(student):
    assert all(cell.execution_count for cell in notebooks.code_cells(student.lab))
    assert student.gained() == INSTALLED
    where = student.run("python", "-c", "import lessontools; print(lessontools.__file__)")
    assert Path(where.strip()).is_relative_to(student.packages)


def test_with_the_right_build_the_first_cell_is_silent_and_keeps_what_is_running(student):
    slider = "print('<script' in lt.split_slider(*lt.load('churn'), 'bill')._repr_html_())"
    cells = [f"{IMPORT}; first = lt", FOLLOWING, EXACT, "print(lt is first)", slider]
    assert printed(student, *cells) == ["", "", "", "True\n", "True\n"]


@pytest.mark.parametrize("cell", [FOLLOWING, EXACT], ids=["following", "exact"])
@pytest.mark.parametrize("arrive", [Student, with_the_first_release])
def test_without_the_wheel_the_first_cell_says_where_to_get_it(tmp_path, arrive, cell):
    with pytest.raises(RuntimeError, match=r"NotFoundError.*: This notebook needs lessontools"):
        printed(arrive(tmp_path), cell)


def test_the_wheel_replaces_an_older_package_that_is_running(tmp_path, wheel):
    student = with_the_first_release(tmp_path)
    shutil.copy(wheel, student.folder)
    assert printed(student, IMPORT, USE, EXACT, USE)[1::2] == ["old\n", "0.5\n"]
    assert student.gained() == INSTALLED


def test_a_git_address_gives_the_same_build_as_the_wheel(tmp_path, need):
    need(shutil.which("git"), "git")
    copy_package(remote := tmp_path / "remote")
    commit(remote)
    student, cell = with_the_first_release(tmp_path), setup_source(remote.as_uri(), "main")
    assert printed(student, IMPORT, USE, cell, USE)[1::2] == ["old\n", "0.5\n"]
    assert student.gained() == INSTALLED


def test_a_checkout_is_left_alone(tmp_path, wheel):
    student, checkout = Student(tmp_path), tmp_path / "my-packages" / "trees"
    copy_package(checkout)
    (student.packages / "editable.pth").write_text(str(checkout))
    shutil.copy(wheel, student.folder)
    from_git = setup_source(checkout.as_uri(), "main")
    assert printed(student, FOLLOWING, EXACT, from_git, USE) == ["", "", "", "0.5\n"]
    assert student.gained() == set()


def test_the_wheel_holds_every_script_table_and_template(wheel):
    files = [path for path in (ROOT / "lessontools").rglob("[!.]*") if path.is_file()]
    wanted = {str(path.relative_to(ROOT)) for path in files if "__pycache__" not in path.parts}
    with zipfile.ZipFile(wheel) as archive:
        assert wanted - set(archive.namelist()) == set()
    assert wheel.name == repository.WHEEL


def test_the_exam_command(student):
    student.run("lessontools", "exam", "--variants", "2", "--seed", "7", "--out", "exam")
    assert {".html", ".csv", ".xml"} <= {path.suffix for path in student.folder.glob("exam/**/*")}


def test_the_lesson_command(student):
    rows = [f"{size},{'red' if size % 3 else 'blue'},{size > 20}" for size in range(60)]
    (student.folder / "table.csv").write_text("\n".join(["size,colour,large", *rows]))
    student.run("lessontools", "lesson", "table.csv", "--target", "large", "--out", "mine.ipynb")
    assert "large" in (student.folder / "mine.ipynb").read_text("utf-8")


def test_colabs_versions_meet_every_bound():
    lines = (ROOT / ".ci/stack-colab.txt").read_text("utf-8").splitlines()
    colab = dict(line.partition(";")[0].split("==") for line in lines if "==" in line)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    bounds = {need.name: need.specifier for need in map(Requirement, project["dependencies"])}
    assert {"scikit-learn", "pandas", "numpy"} <= bounds.keys() & colab.keys()
    assert [name for name in bounds.keys() & colab if colab[name] not in bounds[name]] == []
    assert "openml" not in bounds
