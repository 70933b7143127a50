"""Replace marks.csv and ledger.json in one transaction.

The table is staged first, then the ledger. Renaming the table is the commit point. After a crash,
a staged table therefore means "not committed", and a staged ledger without one means "committed".
"""

import os
import shutil
from pathlib import Path

from lessontools.instructor.assignments.ledger import LEDGER_FILE
from lessontools.instructor.assignments.marks_table import MARKS_FILE

type Snapshot = list[bytes | None]


def _get_paths(output_directory: Path) -> list[tuple[Path, Path]]:
    """Return the target and the staging path of the table, then of the ledger."""
    targets = [(output_directory / name).resolve() for name in (MARKS_FILE, LEDGER_FILE)]
    return [(target, target.with_name(f".{target.name}.staged")) for target in targets]


def read_snapshot(output_directory: Path) -> Snapshot:
    """Return the contents of both files, to detect a concurrent change."""
    paths = _get_paths(output_directory)
    return [target.read_bytes() if target.is_file() else None for target, _ in paths]


def recover_transaction(output_directory: Path) -> None:
    """Roll back or complete an interrupted transaction. This is itself safe to interrupt."""
    (_, staged_table), (ledger, staged_ledger) = _get_paths(output_directory)
    if staged_table.exists():
        staged_ledger.unlink(missing_ok=True)
        staged_table.unlink()
    elif staged_ledger.exists():
        os.replace(staged_ledger, ledger)


def commit_transaction(
    output_directory: Path, table_text: str, ledger_text: str, snapshot: Snapshot
) -> bool:
    """Write both files. Return False, and write neither, if one has changed since `snapshot`."""
    contents = [table_text.encode(), ledger_text.encode()]
    if contents == snapshot:
        return True
    paths = _get_paths(output_directory)
    table, staged_table = paths[0]
    try:
        for (target, staged), content in zip(paths, contents, strict=True):
            with staged.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, staged)
        if read_snapshot(output_directory) != snapshot:
            return False
        os.replace(staged_table, table)
    except OSError as error:
        raise OSError(
            f"{table} could not be written, so no marks were changed: {error.strerror or error}."
            " Close it in your spreadsheet or free some disk space, then run `mark` again."
        ) from error
    finally:
        recover_transaction(output_directory)
    return True
