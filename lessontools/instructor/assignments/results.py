"""The results of grading: questions, each student's grades, and notices for the instructor."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from lessontools.instructor.lms.roster import Student


@dataclass(frozen=True)
class Question:
    """One `lt.hand_in` call of the solution. `prompt` is the Markdown above it.

    `rubric` maps each criterion to its points. `model_answer` is the solution's written answer.
    `former_names` are the names that the question had before it was renamed.
    `reading` maps link text to the URL of a chapter that feedback tells the student to reread.
    """

    name: str
    form: str
    marks: float
    prompt: str = ""
    rubric: Mapping[str, float] = field(default_factory=dict)
    model_answer: str = ""
    former_names: tuple[str, ...] = ()
    reading: Mapping[str, str] = field(default_factory=dict)
    expectations: Mapping[str, object] = field(default_factory=dict)  # the hand-out's `expect=`

    def match_criteria(self, points: float, selected: Collection[str]) -> tuple[str, ...] | None:
        """Return the rubric criteria that account for `points`, or None if they are unknown.

        >>> question = Question("why", "written", 3, rubric={"cause": 1, "evidence": 2})
        >>> question.match_criteria(1, ["cause"]), question.match_criteria(1, ["evidence"])
        (('cause',), None)
        """
        positive = [criterion for criterion, weight in self.rubric.items() if weight > 0]
        for candidates in (selected, positive, ()):
            criteria = tuple(criterion for criterion in self.rubric if criterion in candidates)
            total = sum(self.rubric[criterion] for criterion in criteria)
            if abs(max(0, min(total, self.marks)) - points) < 1e-4:
                return criteria
        return None


@dataclass(frozen=True)
class Grade:
    """One student's result for one question.

    Attributes
    ----------
    points : float or None
        None while the answer needs a person.
    message : str
        What the student should check. It never contains the expected answer.
    mistake : str or None
        The name of the recognised mistake.
    submitted, expected : str
        Display text of the student's answer, and of the solution's on the same rows.
    relation : str
        How `submitted` relates to `expected`, such as "same items in another order". It contains
        no value specific to one student, so that equal relations can be grouped for review.
    code : str
        The student's code for this answer.
    image, expected_image : str
        Base64 PNG data of the submitted and the solution's figure.
    comment : str
        A person's comment or reason for an override, which the student sees.
    criteria_met : tuple of str
        The rubric criteria that a reviewer selected.
    decided_by : {"autograder", "reviewer", "override"}
    points_before_override : float or None
        The points that an override replaced, if the grade was decided.
    """

    points: float | None
    message: str = ""
    mistake: str | None = None
    submitted: str = ""
    code: str = ""
    expected: str = ""
    relation: str = ""
    image: str = ""
    expected_image: str = ""
    comment: str = ""
    criteria_met: tuple[str, ...] = ()
    decided_by: str = "autograder"
    points_before_override: float | None = None


@dataclass
class StudentResult:
    """One student on the roster. `grades` is empty if no notebook of theirs could be graded."""

    student: Student
    grades: dict[str, Grade] = field(default_factory=dict)
    total_override: float | None = None
    total_override_reason: str = ""
    group_ids: tuple[str, ...] = ()  # the roster ids of all members, for a group submission


@dataclass(frozen=True)
class Notice:
    """An item for the instructor. `who` is a student id or a file name.

    A notice with a `question` is closed by an override of that student's mark for it.
    With `needs_action=False` it is information, and never on the to-do list.
    """

    who: str
    kind: str
    message: str
    question: str = ""
    needs_action: bool = True


@dataclass
class ClassResults:
    """The grades of a whole class for one assignment."""

    title: str
    questions: list[Question]
    results: list[StudentResult]
    notices: list[Notice]

    @property
    def out_of(self) -> float:
        return sum(question.marks for question in self.questions)

    def compute_total(self, result: StudentResult) -> float | None:
        """Return None while any grade is undecided, so that no partial total is exported."""
        if result.total_override is not None:
            return result.total_override
        grades = [result.grades.get(question.name, Grade(None)) for question in self.questions]
        points = [grade.points for grade in grades if grade.points is not None]
        return round(sum(points), 4) if len(points) == len(grades) else None
