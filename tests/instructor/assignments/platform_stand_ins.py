"""Stand-ins for the importers of Moodle and Canvas, modelled on the behaviour of their source."""

import csv
import zipfile
from pathlib import PurePosixPath


def read_records(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


class Moodle:
    """One assignment. `emails` maps each participant number to an email address."""

    def __init__(
        self, emails, labels=("Identifier", "Grade", "Last modified (grade)", "Participant ")
    ):
        self.emails, self.labels = emails, labels
        self.grades, self.overridden, self.feedback_files = {}, set(), {}

    def upload_worksheet(self, path):
        """Version 5.3 skips zeros. Every version skips grades overridden in the gradebook."""
        *headings, prefix = self.labels
        for record in read_records(path):
            identifier, grade, _ = (record[heading] for heading in headings)
            participant = int(identifier[len(prefix) :])
            if float(grade) > 0 and participant not in self.overridden:
                self.grades[participant] = float(grade)

    def import_gradebook(self, path):
        participants = {email: participant for participant, email in self.emails.items()}
        for record in read_records(path):
            participant = participants[record["Email address"]]
            self.grades[participant] = float(list(record.values())[-1])
            self.overridden.add(participant)

    def upload_feedback(self, path):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                directory, file_name = name.split("/")
                _, participant, *plugin = directory.split("_", 4)
                if int(participant) in self.emails and plugin == ["assignsubmission", "file"]:
                    self.feedback_files[int(participant)] = file_name, archive.read(name)


def reupload_to_canvas(path, attachments):
    """Return each user's comment attachment, which takes the display name of their own upload.

    `attachments` maps (user id, attachment id) to that display name.
    """
    comments = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            fields = [field for field in PurePosixPath(name).name.split("_") if field != "LATE"]
            ids = fields[1:3] if fields[0] == "anon" else [f for f in fields if f.isdigit()][:2]
            if display_name := attachments.get(tuple(ids)):
                comments[ids[0]] = display_name, archive.read(name)
    return comments
