"""Pack the feedback pages into the zip files that Moodle and Canvas accept as one upload.

The layouts follow Moodle's `mod/assign/feedback/file/importziplib.php`, and
`generate_comments_from_files` in Canvas's `app/models/abstract_assignment.rb`.
"""

import io
import json
import zipfile
from collections.abc import Mapping
from pathlib import PurePosixPath

from lessontools.core.messages import counted, listed
from lessontools.instructor.assignments.results import ClassResults, Notice, StudentResult
from lessontools.instructor.lms.file_ownership import FileOrigin, OriginResolver, split_name
from lessontools.instructor.lms.moodle_worksheet import parse_worksheet_row
from lessontools.instructor.lms.roster import Student, normalize_id
from lessontools.instructor.private_marker import add_zip_marker

MOODLE_ARCHIVE, CANVAS_ARCHIVE = "moodle-feedback.zip", "canvas-feedback.zip"
_PAGE_NAME = "feedback.html"
_OMISSION_REASONS = {
    "moodle": f"are not in {MOODLE_ARCHIVE}, because their participant numbers are unknown. Use"
    " Moodle's grading worksheet as the roster.",
    "canvas": f"are not in {CANVAS_ARCHIVE}, because they uploaded no file themselves, or their"
    " overrides differ from their group's. Canvas shows a file to all members of a Canvas group."
    " Send any other pages from feedback/.",
}


def build_feedback_archives(
    results: ClassResults, pages: Mapping[Student, str], upload_paths: Mapping[str, str]
) -> tuple[dict[str, bytes], list[Notice]]:
    """Return each archive by file name, and notices about the students that they omit.

    `upload_paths` maps a normalized id to the path of the graded upload. Only students with a
    decided total are included.
    """
    resolver = OriginResolver([result.student for result in results.results], upload_paths.values())
    results_by_id = {result.student.id: result for result in results.results}
    members: dict[str, dict[str, bytes]] = {MOODLE_ARCHIVE: {}, CANVAS_ARCHIVE: {}}
    omitted_ids: dict[str, list[str]] = {}
    for result in results.results:
        if results.compute_total(result) is None:
            continue
        student, path = result.student, upload_paths.get(normalize_id(result.student.id), "")
        origin = resolver.resolve_origin(path, path)
        if participant_id := _get_participant_id(student, origin):
            # Moodle splits the directory name at underscores, and reads only the last three fields.
            name = " ".join(split_name(student.name)) or "participant"
            member_name = f"{name}_{participant_id}_assignsubmission_file/{_PAGE_NAME}"
            members[MOODLE_ARCHIVE][member_name] = pages[student].encode()
        elif origin.platform == "canvas" and _can_return_to_canvas(result, origin, results_by_id):
            member_name = PurePosixPath(path).name
            members[CANVAS_ARCHIVE].setdefault(member_name, _wrap_page(pages[student], member_name))
        elif origin.platform:
            omitted_ids.setdefault(origin.platform, []).append(student.id)
    notices = [
        Notice(
            counted(len(ids), "student"),
            "feedback not packed",
            f"The pages of {listed(ids, 20)} {_OMISSION_REASONS[platform]}",
            needs_action=False,
        )
        for platform, ids in omitted_ids.items()
    ]
    return {name: _build_zip(files) for name, files in members.items() if files}, notices


def _get_participant_id(student: Student, origin: FileOrigin) -> str:
    """A group's id must not be used: Moodle would deliver to the participant with that number."""
    if row := parse_worksheet_row(student):
        return row.participant_id
    is_own = origin.platform == "moodle" and origin.is_personal and origin.owner == student
    return origin.platform_id if is_own else ""


def _can_return_to_canvas(
    result: StudentResult, origin: FileOrigin, results_by_id: Mapping[str, StudentResult]
) -> bool:
    """Canvas copies a comment to the whole group, so it must contain no member's own override."""
    outcomes = [
        (member.grades, member.total_override, member.total_override_reason)
        for member in map(results_by_id.__getitem__, result.group_ids)
    ]
    return origin.owner in (None, result.student) and all(o == outcomes[0] for o in outcomes)


def _wrap_page(page: str, upload_name: str) -> bytes:
    """Canvas renames a returned file after the student's upload, so it must have the same type."""
    if upload_name.lower().endswith(".zip"):
        return _build_zip({_PAGE_NAME: page.encode()})
    data = {"text/html": page, "text/plain": "Open this notebook in Colab or Jupyter."}
    cell: dict[str, object] = {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {},
        "source": "# Your feedback is this cell's output. Running the cell clears it.",
        "outputs": [{"output_type": "display_data", "metadata": {}, "data": data}],
    }
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook).encode()


def _build_zip(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        add_zip_marker(archive, "feedback")
        for name, content in files.items():
            member = zipfile.ZipInfo(name)  # its fixed date keeps the bytes reproducible
            member.external_attr = 0o100644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
