"""A small assignment with its roster, submissions and output directory."""

import json

from solutions import handed_in, solution

import lessontools as lt
from lessontools.instructor.assignments.marks_table import REASON_COLUMN, RUN_COLUMN
from lessontools.instructor.assignments.records import MEDIA_TYPE
from lessontools.instructor.lms.spreadsheets import format_csv, read_rows

BLANK, FULL = ["", "", ""], ["2", "1", "3"]
CORRECT_S1 = handed_in("s1", n=1, m=5)


def build_group_notebook(*ids, **answers):
    notebook = json.loads(handed_in("+".join(ids), **answers))
    for cell in notebook["cells"]:
        cell["outputs"][0]["data"][MEDIA_TYPE] |= {"version": 2, "group": ids}
    return json.dumps(notebook)


def read_table(path):
    header, *rows = read_rows(path)
    return [dict(zip(header, row, strict=True)) for row in rows]


class Course:
    """The answer to `n` (2 marks) is the last number in the id. That to `m` (1) is in m.txt."""

    def __init__(self, root):
        self.root, self.out = root, root / "marks"
        self.table_path = self.out / "marks.csv"
        (root / "in").mkdir()
        self.write_roster("student,email\ns1,s11@example.edu\ns2,\ns3,\n")
        self.set_expected_m(5)
        self.solution = root / "homework.ipynb"
        self.write_solution()
        self.submit("s3.ipynb", handed_in("s3", n=3, m=5))

    def write_solution(self, first_name="n"):
        solution(
            self.solution,
            f'lt.hand_in("{first_name}", int(me.id.split("+")[-1].lstrip("s")), 2)',
            'lt.hand_in("m", int(open("m.txt").read()))',
        )

    def write_roster(self, text):
        (self.root / "class.csv").write_text(text, "utf-8")

    def set_expected_m(self, value):
        (self.root / "m.txt").write_text(str(value))

    def submit(self, name, text):
        (self.root / "in" / name).parent.mkdir(exist_ok=True)
        (self.root / "in" / name).write_text(text)

    def withdraw(self, name):
        (self.root / "in" / name).unlink()

    def mark(self, **options):
        """Run `lt.mark`, and return each student's marks, total and note cells."""
        paths = self.solution, self.root / "in", self.root / "class.csv", self.out
        self.marking = lt.mark(*paths, **options).marking
        self.notices = {(notice.who, notice.kind) for notice in self.marking.notices}
        self.results = {result.student.id: result for result in self.marking.results}
        header, *rows = read_rows(self.table_path)
        assert header[-2:] == [REASON_COLUMN, RUN_COLUMN]
        return {row[0]: row[1:-2] for row in rows}

    def get_notice_kinds(self, student_id):
        return [notice.kind for notice in self.marking.notices if notice.who == student_id]

    def open_table(self):
        return read_table(self.table_path)

    def save_table(self, rows):
        columns = list(dict.fromkeys(column for row in rows for column in row))
        lines = [columns, *([row.get(column) for column in columns] for row in rows)]
        self.table_path.write_text(format_csv(lines), "utf-8")

    def edit_row(self, student_id, rows=None, /, reason=None, **cells):
        """Change cells in `rows`, which defaults to the table on disk, and save them."""
        rows = rows or self.open_table()
        (row,) = (row for row in rows if row["student"] == student_id)
        row.update(cells if reason is None else cells | {REASON_COLUMN: reason})
        self.save_table(rows)
