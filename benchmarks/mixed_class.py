"""A synthetic class with every kind of submission, as a Canvas download of marked lab 1.

The tests mark a class of 30. `python -m benchmarks.mixed_class` marks and verifies one of 150.
"""

import json
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from typing import NamedTuple

import lessontools as lt
from benchmarks.made_up_class import MARKED_LABS, fill_handout, format_as_colab, run_notebook
from lessontools.instructor.assignments.execution import run_in_workers
from lessontools.instructor.assignments.results import ClassResults

SOLUTION = MARKED_LABS / "lab1-penguins.ipynb"
QUESTION_NAMES = ["entropy", "weighted-gini", "first-question", "gain", "accuracies", "key"]
FULL_MARKS, NO_MARKS = (2, 4, 3, 2, 3, 2), ()
_ENTROPY_CODE, _GAIN_CODE = "lt.entropy(y)", 'lt.split_table(X, y)["gain"].max()'
_MISTAKES = {
    _ENTROPY_CODE: f"{_ENTROPY_CODE} * 0.693147",
    "len(left) * lt.gini(left) + len(right) * lt.gini(right)) / (len(left) + len(right))": (
        "lt.gini(left) + lt.gini(right)) / 2"
    ),
    f"gain = {_GAIN_CODE}": "gain = 1 / 0",
}


class Scenario(NamedTuple):
    """`student_counts` maps a class size to the number of students who behave this way."""

    student_counts: dict[int, int]
    expected_marks: tuple[int, ...]
    expected_notice: str = ""


SCENARIOS = {
    "correct": Scenario({30: 10, 150: 98}, FULL_MARKS),
    "mistakes": Scenario({30: 5, 150: 25}, (1, 2, 3, 0, 3, 2), "unanswered"),
    "group": Scenario({30: 2, 150: 2}, FULL_MARKS),
    "late": Scenario({30: 2, 150: 8}, FULL_MARKS, "late"),
    "copied file": Scenario({30: 2, 150: 4}, NO_MARKS, "someone else's id"),
    "copied numbers": Scenario({30: 3, 150: 3}, (0, 4, 3, 0, 3, 2)),
    "missing": Scenario({30: 1, 150: 3}, NO_MARKS, "missing"),
    "not run": Scenario({30: 1, 150: 2}, NO_MARKS, "not run"),
    "truncated": Scenario({30: 1, 150: 2}, NO_MARKS, "unreadable"),
    "oversized": Scenario({30: 1, 150: 1}, NO_MARKS, "unreadable"),
    "PDF": Scenario({30: 1, 150: 1}, NO_MARKS, "unreadable"),
    "two files": Scenario({30: 1, 150: 1}, NO_MARKS, "two files"),
}


def assign_scenarios(class_size: int) -> dict[str, str]:
    """Map each student id to a scenario name. The first student is the one whom others copy."""
    names = [name for name, s in SCENARIOS.items() for _ in range(s.student_counts[class_size])]
    return {f"s{7_000_000 + index}": name for index, name in enumerate(names)}


def _run_notebooks(handout: Path, scenarios: dict[str, str]) -> dict[str, str]:
    """Return each student's executed notebook, saved alternately by Jupyter and by Colab."""
    X, y = lt.load("penguins")
    X = X.select_dtypes("number").dropna()
    X, y = lt.student(next(iter(scenarios))).sample(X, y[X.index], 120)
    group_ids = tuple(id for id, name in scenarios.items() if name == "group")
    replacements = {
        "mistakes": _MISTAKES,
        "group": {'student("")': f"student{group_ids!r}"},
        "copied numbers": {
            _ENTROPY_CODE: str(lt.entropy(y)),
            _GAIN_CODE: str(lt.split_table(X, y)["gain"].max()),
        },
    }
    jobs = []
    for student_id, name in scenarios.items():
        written_answer = {"A full tree": f"I, {student_id}, say <b>=1"}
        changes = written_answer | replacements.get(name, {})
        jobs.append((fill_handout(handout, SOLUTION, student_id, changes),))
    notebooks = zip(scenarios, run_in_workers(run_notebook, jobs), strict=True)
    return {id: format_as_colab(nb) if int(id[1:]) % 2 else json.dumps(nb) for id, nb in notebooks}


def write_class(directory: Path, scenarios: dict[str, str]) -> tuple[Path, Path]:
    """Write the download and the roster into `directory`, and return their paths."""
    handout = lt.assign(SOLUTION, directory / "handout").files[0]
    notebooks = _run_notebooks(handout, scenarios)
    download_path, roster_path = directory / "submissions.zip", directory / "class.csv"
    roster_lines = ["Student,ID,SIS User ID,SIS Login ID,Section", "    Points Possible,,,,"]
    group_uploader = next(id for id, name in scenarios.items() if name == "group")
    with zipfile.ZipFile(download_path, "w", zipfile.ZIP_DEFLATED) as download:
        for user_id, (student_id, name) in enumerate(scenarios.items(), 5001):
            roster_lines.append(f'"Student{user_id}, Made-up",{user_id},{student_id},u{user_id},A')
            text = notebooks[student_id]
            uploads = {
                "group": {"lab1.ipynb": text} if student_id == group_uploader else {},
                "copied file": {"lab1.ipynb": next(iter(notebooks.values()))},
                "missing": {},
                "not run": {"lab1.ipynb": handout.read_text("utf-8")},
                "truncated": {"lab1.ipynb": text[:5000]},
                "oversized": {"lab1.ipynb": text + " " * 30_000_000 * (name == "oversized")},
                "PDF": {"lab1.pdf": "%PDF-1.7"},
                "two files": {"lab1.ipynb": text, "final.ipynb": text.replace("I, ", "We, ")},
            }.get(name, {"lab1.ipynb": text})
            prefix = f"studentmadeup_{'LATE_' * (name == 'late')}{user_id}_9{user_id}"
            for file_name, content in uploads.items():
                download.writestr(f"{prefix}_{file_name}", content)
    roster_path.write_text("\n".join(roster_lines))
    return download_path, roster_path


def find_mismatches(results: ClassResults, scenarios: dict[str, str]) -> list[str]:
    """Describe each student whose marks or notices differ from their scenario's."""
    grades_by_id = {result.student.id: result.grades for result in results.results}
    mismatches = []
    for student_id, name in scenarios.items():
        grades, scenario = grades_by_id[student_id], SCENARIOS[name]
        marks = tuple(grades[question].points for question in QUESTION_NAMES if grades)
        notice_kinds = ", ".join(n.kind for n in results.notices if n.who == student_id)
        if (marks, notice_kinds) != (scenario.expected_marks, scenario.expected_notice):
            mismatches.append(f"{student_id} ({name}): marks {marks}, notices {notice_kinds!r}")
    return mismatches


def main() -> int:
    scenarios = assign_scenarios(150)
    with tempfile.TemporaryDirectory() as directory:
        paths = write_class(Path(directory), scenarios)
        start_time = time.perf_counter()
        marked = lt.mark(SOLUTION, *paths, Path(directory, "marks"))
        print(f"{marked}\nMarking took {time.perf_counter() - start_time:.1f} s.")
    mismatches = find_mismatches(marked.marking, scenarios)
    print("\n".join(mismatches) or "Every mark and notice is as expected.")
    return int(bool(mismatches))


if __name__ == "__main__":
    sys.exit(main())
