import pytest
from marks_directory import Course

from lessontools.instructor.assignments.student import session


@pytest.fixture(autouse=True)
def nobody_at_work(monkeypatch):
    monkeypatch.setattr(session, "student", None)


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)
