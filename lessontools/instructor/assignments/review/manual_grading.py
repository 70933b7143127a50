"""Apply the markers' decisions to the autograder's grades."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lessontools.core.messages import counted
from lessontools.instructor.assignments.records import Submission
from lessontools.instructor.assignments.results import ClassResults, Grade, Notice
from lessontools.instructor.assignments.review.answers import Answer, collect_answers
from lessontools.instructor.assignments.review.decision_files import (
    REVIEW_PAGE,
    Decision,
    read_decision_files,
    read_original_title,
)

SHORT_LABEL_LENGTH = 5


class Review:
    """The answers of a class as the autograder graded them, with the decisions made on each.

    Parameters
    ----------
    results : ClassResults
        The autograder's results, before overrides. `apply_decisions` modifies them.
    submissions : mapping
        Each student's submission, by normalised id.
    solution_cells : sequence of str
        The source of the solution's code cells.
    output_directory : Path
        The marks directory. The markers' files in it are only read.
    """

    def __init__(
        self,
        results: ClassResults,
        submissions: Mapping[str, Submission],
        solution_cells: Sequence[str],
        output_directory: Path,
    ) -> None:
        self.results, self.solution_cells = results, solution_cells
        self.answers = collect_answers(results, submissions)
        self.original_title = read_original_title(output_directory, results.title)
        titles = [results.title, self.original_title]
        self._files, self._file_notices = read_decision_files(output_directory, titles)
        decisions_by_label = defaultdict(set)
        for decisions in self._files.values():
            for decision in decisions:
                decisions_by_label[decision.label].add(decision)
        for answer in self.answers:
            matches = {item for label in answer.labels for item in decisions_by_label[label]}
            answer.decisions = sorted(matches, key=lambda item: (item.timestamp, repr(item)))

    def apply_decisions(self) -> None:
        """Update the grades in `results`, and add a notice for each decision that is not used."""
        self.results.notices += self._file_notices
        for answer in self.answers:
            decisions, outdated = answer.partition_decisions()
            if not answer.is_reviewable:
                decisions = []
            if decisions:
                for result in answer.work.results:
                    result.grades[answer.question.name] = _merge_decisions(answer, decisions)
            self.results.notices += _report_unused_decisions(answer, decisions, outdated)
        self.results.notices += self._report_orphaned_decisions()

    def _report_orphaned_decisions(self) -> Iterator[Notice]:
        labels = {label for answer in self.answers for label in answer.labels}
        for file_name, decisions in self._files.items():
            if count := sum(d.label not in labels and d.points is not None for d in decisions):
                message = (
                    f"It has {counted(count, 'mark')} for a student, notebook or question that is "
                    "no longer here. They apply again if it is restored."
                )
                yield Notice(file_name, "marks with no answer", message, needs_action=False)


def _merge_decisions(answer: Answer, decisions: Sequence[Decision]) -> Grade:
    grade, question, points = answer.automatic, answer.question, decisions[-1].points
    if points is None or any(decision.points != points for decision in decisions):
        return replace(grade, points=None)
    comments = dict.fromkeys(filter(None, (decision.comment.strip() for decision in decisions)))
    has_full_marks = points >= question.marks
    return replace(
        grade,
        points=points,
        message="" if has_full_marks or grade.points is None else grade.message,
        mistake=None if has_full_marks else grade.mistake,
        comment="\n".join(comments),
        criteria_met=question.match_criteria(points, decisions[-1].criteria_met) or (),
        decided_by="reviewer",
    )


def _report_unused_decisions(
    answer: Answer, decisions: Sequence[Decision], outdated: Sequence[Decision]
) -> Iterator[Notice]:
    name, needs_action = answer.question.name, True
    unused = decisions or outdated
    marks = ", ".join(f"{d.marker} gave {d.points:g} of {d.max_points:g}" for d in unused)
    location = f"answer {answer.labels[0][:SHORT_LABEL_LENGTH]} in {REVIEW_PAGE}"
    if len({decision.points for decision in decisions}) > 1:
        kind = "markers disagree"
        detail = f'so it is undecided. Open {location}, press "Settle" by the right mark, and save.'
    elif unused and not decisions:
        kind, change = "changed since marked", answer.describe_change(unused[-1])
        needs_action = answer.is_reviewable and bool(change)
        outcome = f"Review {location} again." if needs_action else "The automatic mark applies."
        detail = f"but {change or 'the automatic mark'} has changed since. {outcome}"
    else:
        return
    for result in answer.work.results:
        yield Notice(
            result.student.id, kind, f"For {name!r}, {marks}, {detail}", name, needs_action
        )
