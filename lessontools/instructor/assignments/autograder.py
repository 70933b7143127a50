"""Grade submissions against the solution, running it only for those that are not cached."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lessontools.data.saving import write_whole
from lessontools.instructor.assignments.comparison import Comparison
from lessontools.instructor.assignments.records import Submission
from lessontools.instructor.assignments.results import Grade, Question
from lessontools.instructor.assignments.seed_sensitivity import (
    Sensitivity,
    measure_sensitivities,
    resolve_difference,
)
from lessontools.instructor.assignments.solution import Solution
from lessontools.instructor.private_marker import add_json_marker
from lessontools.studies.progress import progress


def _hash_submission(submission: Submission) -> str:
    return hashlib.sha256(json.dumps(submission.to_json(), sort_keys=True).encode()).hexdigest()


class Autograder:
    """The file at `cache_path` may be deleted at any time.

    The modules that run the solution are imported on demand, since a fully cached run needs none.
    """

    def __init__(self, solution: Solution, cache_path: Path) -> None:
        self.solution, self.cache_path = solution, cache_path
        versions = [version(name) for name in ("scikit-learn", "numpy", "pandas")]
        self.cache: dict[str, Any] = {
            "for": [solution.compute_fingerprint(), *versions],
            "answers": {},
        }
        with suppress(OSError, ValueError, LookupError, TypeError):
            if (cache := json.loads(cache_path.read_bytes()))["for"] == self.cache["for"]:
                self.cache = cache

    def _save_cache(self) -> None:
        content = json.dumps(add_json_marker(self.cache, "marks"))
        write_whole(self.cache_path, content, overwrite=True)

    def get_questions(self) -> list[Question]:
        if "questions" not in self.cache:
            from lessontools.instructor.assignments.execution import run_in_workers
            from lessontools.instructor.assignments.grading_jobs import build_questions

            (questions,) = run_in_workers(build_questions, [(self.solution,)])
            self.cache["questions"] = list(map(asdict, questions))
        questions = [Question(**fields) for fields in self.cache["questions"]]
        return [replace(item, former_names=tuple(item.former_names)) for item in questions]

    def _get_forms(self) -> dict[str, str]:
        return {question.name: question.form for question in self.get_questions()}

    def _get_sensitivity(self, question_name: str) -> Sensitivity:
        if "sensitivities" not in self.cache:
            measured = measure_sensitivities(self.solution, self._get_forms())
            self.cache["sensitivities"] = {name: asdict(measured[name]) for name in measured}
            self._save_cache()
        return Sensitivity(**self.cache["sensitivities"][question_name])

    def _compare_submissions(self, submissions: Mapping[str, Submission]) -> dict[str, str]:
        """Cache the comparisons of `submissions`, by digest. Return the solution's failures."""
        from lessontools.instructor.assignments.execution import run_in_workers
        from lessontools.instructor.assignments.grading_jobs import compare_submission

        forms, failures = self._get_forms(), {}
        jobs = [(self.solution, forms, submission) for submission in submissions.values()]
        outcomes = run_in_workers(compare_submission, jobs)
        try:
            for digest, outcome in zip(
                progress(list(submissions), "Marking"), outcomes, strict=True
            ):
                if isinstance(outcome, str):
                    failures[digest] = outcome
                else:
                    self.cache["answers"][digest] = {
                        name: asdict(outcome[name]) for name in outcome
                    }
        finally:  # after Ctrl-C, the next run resumes from here
            self._save_cache()
        return failures

    def _build_grades(self, digest: str, questions: list[Question]) -> dict[str, Grade]:
        grades, has_diverged = {}, False
        for question in questions:
            fields = dict(self.cache["answers"][digest][question.name])
            comparison = Comparison(**fields.pop("comparison"))
            if comparison.status == "different":
                sensitivity = self._get_sensitivity(question.name)
                comparison = resolve_difference(comparison, sensitivity, has_diverged)
            has_diverged |= comparison.diverges
            points = {"correct": question.marks, "incorrect": comparison.points}
            is_for_reviewer = question.rubric and fields["submitted"]
            grades[question.name] = Grade(
                None if is_for_reviewer else points.get(comparison.status),
                comparison.message,
                comparison.mistake,
                relation=comparison.relation,
                **fields,
            )
        return grades

    def grade_submissions(
        self, submissions: Mapping[str, Submission]
    ) -> dict[str, dict[str, Grade] | str]:
        """Return each student's grades, or the error that stopped the solution on their rows."""
        questions = self.get_questions()
        digests = {id: _hash_submission(submission) for id, submission in submissions.items()}
        uncached = {
            digest: submissions[id]
            for id, digest in digests.items()
            if digest not in self.cache["answers"]
        }
        failures = self._compare_submissions(uncached) if uncached else {}
        return {
            id: failures.get(digest) or self._build_grades(digest, questions)
            for id, digest in digests.items()
        }
