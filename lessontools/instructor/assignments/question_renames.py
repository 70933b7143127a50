"""Match the answers that were recorded under a question's former name."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace

from lessontools.core.messages import counted, listed
from lessontools.instructor.assignments.records import Submission


def merge_renames(
    stored: Mapping[str, str], renamed: Mapping[str, str], question_names: Collection[str]
) -> dict[str, str]:
    """Return the cumulative mapping from former to current names. "" marks a deleted question.

    >>> merge_renames({"a": "first"}, {"first": "one"}, ["one"])
    {'a': 'one', 'first': 'one'}
    """
    for old_name, new_name in renamed.items():
        if old_name in question_names or (new_name and new_name not in question_names):
            raise ValueError(
                f"renamed maps {old_name!r} to {new_name!r}, but it must map a name that the"
                f" solution no longer has to one that it has: {listed(question_names, 20)}."
            )
    renames = {old: renamed.get(new, new) for old, new in stored.items()} | dict(renamed)
    return {old: new for old, new in renames.items() if old not in question_names}


def rename_answers(submission: Submission, renames: Mapping[str, str]) -> Submission:
    """Return `submission` with current names. An answer under the current name has precedence."""
    applicable = {
        old: new if submission.answers.get(new) is None else ""
        for old, new in renames.items()
        if old in submission.answers
    }
    if not applicable:
        return submission

    def rename_keys[Value](values: Mapping[str, Value]) -> dict[str, Value]:
        unchanged = {name: value for name, value in values.items() if name not in applicable}
        return unchanged | {
            new: values[old] for old, new in applicable.items() if new and old in values
        }

    return replace(
        submission,
        answers=rename_keys(submission.answers),
        code=rename_keys(submission.code),
        twice=list(rename_keys(dict.fromkeys(submission.twice))),
        answer_cell_indices=rename_keys(submission.answer_cell_indices),
        alternative_answers=rename_keys(submission.alternative_answers),
    )


def find_name_mismatch(
    submission: Submission, question_names: Collection[str]
) -> tuple[list[str], list[str]] | None:
    """Return the unknown answered names and the unrecorded questions, if there are both."""
    answered_names = [name for name, answer in submission.answers.items() if answer is not None]
    unknown_names = [name for name in answered_names if name not in question_names]
    missing_names = [name for name in question_names if name not in submission.answers]
    return (unknown_names, missing_names) if unknown_names and missing_names else None


def format_rename_suggestion(old_name: str, new_name: str) -> str:
    return (
        f"If the question was renamed, pass renamed={ {old_name: new_name}!r} or"
        f" --renamed {f'{old_name}={new_name}'!r}. If it was deleted, map it to an empty name."
    )


def validate_question_names(
    submissions: Collection[Submission], question_names: Collection[str]
) -> None:
    """Raise a ValueError if most of `submissions` answer under a name that the solution lacks."""
    mismatches = list(filter(None, (find_name_mismatch(s, question_names) for s in submissions)))
    if not mismatches:
        return
    ((old_name, count),) = Counter(n for names, _ in mismatches for n in names).most_common(1)
    ((new_name, _),) = Counter(n for _, names in mismatches for n in names).most_common(1)
    if count > sum(bool(submission.answers) for submission in submissions) / 2:
        raise ValueError(
            f"The solution has no question {old_name!r}, which is answered in"
            f" {counted(count, 'notebook')}, whereas {new_name!r} is not. Nothing was marked."
            f" {format_rename_suggestion(old_name, new_name)} Otherwise, check that these are the"
            " submissions for this solution."
        )
