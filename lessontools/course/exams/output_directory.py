"""Write an exam's files as one transaction, and archive the exam that they replace.

New files are staged, a journal lists the renames, and the renames are applied. An exception rolls
them back. After a killed process, `resume_transaction` applies the remaining ones.
"""

import hashlib
import json
import shutil
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import NamedTuple

from lessontools.instructor.private_marker import add_json_marker, add_text_marker

SUBDIRECTORIES = ("keys", "papers")
MANIFEST = "keys/files.json"  # the digest of every file written, to detect later edits
ARCHIVE = "replaced"
STAGE, JOURNAL = ".unfinished", ".unfinished.json"
_PRIVATE_GITIGNORE = add_text_marker("*", "exam-key").encode()


class Journal(NamedTuple):
    """Pairs of source and target, relative to the exam's directory, in the order of execution."""

    outgoing: list[tuple[str, str]]
    incoming: list[tuple[str, str]]


class WriteResult(NamedTuple):
    unmanaged_files: tuple[str, ...]
    archive_directory: Path | None


def _compute_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _list_entries(root: Path) -> list[str]:
    for path in (root, *(root / name for name in SUBDIRECTORIES)):
        if (path.exists() or path.is_symlink()) and not path.is_dir():
            raise NotADirectoryError(f"{path} is not a directory. Move it, or pass another --out.")
    paths = (path for name in SUBDIRECTORIES for path in (root / name).glob("*"))
    return sorted(path.relative_to(root).as_posix() for path in paths)


def _read_manifest(path: Path) -> dict[str, str]:
    """Return each file's digest, or nothing if `path` is not an exam's manifest."""
    try:
        return dict(json.loads(path.read_bytes())["lessontools"])
    except (OSError, ValueError, LookupError, TypeError):
        return {}


def _has_digest(path: Path, digest: str) -> bool:
    return path.is_file() and _compute_digest(path.read_bytes()) == digest


def _find_unmodified_files(root: Path) -> list[str]:
    digests = _read_manifest(root / MANIFEST)
    names = [n for n in _list_entries(root) if n in digests and _has_digest(root / n, digests[n])]
    return [*names, MANIFEST] if digests else []


def validate_directory(root: Path, overwrite: bool) -> None:
    """Raise if `root` holds an exam's files and `overwrite` is false."""
    if (entries := _list_entries(root)) and not overwrite:
        raise FileExistsError(
            f"{root} already holds {entries[0]}. Choose another directory, or replace an earlier "
            "exam with --overwrite (in Python, overwrite=True)."
        )


def _choose_archive(root: Path) -> str:
    return next(name for n in count(1) if not (root / (name := f"{ARCHIVE}/{n}")).exists())


def _sort_for_installation(names: Iterable[str]) -> list[str]:
    """Keys precede papers, so that no paper is ever present without its key."""
    return sorted(names, key=lambda name: (name.startswith("papers"), "/.git" not in name, name))


def _rename(source: Path, target: Path) -> None:
    if target.exists():
        raise FileExistsError(f"{target} is not from this exam. Move it, and run this again.")
    target.parent.mkdir(parents=True, exist_ok=True)
    source.rename(target)


def _apply_journal(root: Path, journal: Journal) -> None:
    """Apply the renames that remain. Repeating this changes nothing."""
    if journal.outgoing:
        gitignore = (root / journal.outgoing[0][1]).parents[1] / ".gitignore"
        gitignore.parent.mkdir(parents=True, exist_ok=True)
        gitignore.write_bytes(_PRIVATE_GITIGNORE)
    for source, target in journal.outgoing:
        if (root / source).exists() and not (root / target).exists():
            _rename(root / source, root / target)
    for source, target in journal.incoming:
        if (root / source).exists():
            _rename(root / source, root / target)


def _write_journal(root: Path, journal: Journal) -> None:
    (root / STAGE).mkdir(exist_ok=True)
    (root / STAGE / JOURNAL).write_bytes(json.dumps(journal._asdict()).encode())
    (root / STAGE / JOURNAL).rename(root / JOURNAL)


def _read_journal(root: Path) -> Journal:
    try:
        journal = Journal(**json.loads((root / JOURNAL).read_bytes()))
        paths = [Path(name) for renames in journal for pair in renames for name in pair]
        if not any(path.is_absolute() or ".." in path.parts for path in paths):
            return journal
    except (ValueError, TypeError):
        pass
    raise ValueError(f"{root / JOURNAL} is not a valid journal. Pass another directory as --out.")


def _migrate_legacy_stage(root: Path, stage: Path) -> None:
    """Write a journal for a killed run of 0.1.0 or 0.2.0, which renamed files to `old-N`."""
    moved = defaultdict(list)
    for path in sorted(stage.glob("old-*"), key=lambda path: -int(path.name[4:])):
        moved[_compute_digest(path.read_bytes())].append(f"{stage.name}/{path.name}")
    archive, entries = _choose_archive(root), _list_entries(root)
    outgoing = [(f"{stage.name}/old-0", f"{archive}/{MANIFEST}")]
    for name, digest in _read_manifest(stage / "old-0").items():
        if moved[digest]:
            outgoing.append((moved[digest].pop(), f"{archive}/{name}"))
        elif name in entries and _has_digest(root / name, digest):
            outgoing.append((name, f"{archive}/{name}"))
    names = _sort_for_installation(_list_entries(stage))
    _write_journal(root, Journal(outgoing, [(f"{stage.name}/{name}", name) for name in names]))


def resume_transaction(root: Path) -> bool:
    """Install the exam that a killed process had staged in `root`. Return whether there was one.

    The journal stays until `write_files` ends, so a second kill is recovered in the same way.
    """
    for stage in root.glob(f"{STAGE}-*"):
        is_partly_installed = (stage / "old-0").exists() and any(stage.glob("papers/*"))
        if is_partly_installed and not (root / JOURNAL).exists():
            _migrate_legacy_stage(root, stage)
    if not (root / JOURNAL).exists():
        return False
    _apply_journal(root, _read_journal(root))
    return True


def _end_transaction(root: Path) -> None:
    if (root / STAGE).exists():
        shutil.rmtree(root / STAGE)
    (root / JOURNAL).unlink(missing_ok=True)


def _roll_back(root: Path, journal: Journal) -> None:
    if (root / JOURNAL).exists():
        for source, target in reversed(journal.outgoing + journal.incoming):
            if not (root / source).exists():
                _rename(root / target, root / source)
        (root / JOURNAL).unlink()  # first, because the stage is about to become incomplete
    _end_transaction(root)


def _run_transaction(root: Path, files: dict[str, bytes], old_names: list[str]) -> Path | None:
    archive = _choose_archive(root)
    journal = Journal(
        [(name, f"{archive}/{name}") for name in reversed(_sort_for_installation(old_names))],
        [(f"{STAGE}/{name}", name) for name in _sort_for_installation(files)],
    )
    directories = [parent / name for parent in (root / archive, root) for name in SUBDIRECTORIES]
    directories += [root / archive, *(root / archive).parents]
    new_directories = [path for path in directories if not path.exists()]
    try:
        for name, content in {".gitignore": _PRIVATE_GITIGNORE, **files}.items():
            (root / STAGE / name).parent.mkdir(parents=True, exist_ok=True)
            (root / STAGE / name).write_bytes(content)
        _write_journal(root, journal)
        _apply_journal(root, journal)
    except BaseException:
        _roll_back(root, journal)  # if this raises, the journal and every file remain
        (root / archive / ".gitignore").unlink(missing_ok=True)
        for path in filter(Path.exists, new_directories):
            path.rmdir()
        raise
    _end_transaction(root)
    return root / archive if old_names else None


def write_files(root: Path, files: dict[str, bytes], overwrite: bool) -> WriteResult:
    """Write `files` below `root`. An earlier exam that differs moves to `root/replaced/N`."""
    # An exam made inside a fork of the book must not be pushed with it.
    files = files | {"keys/.gitignore": _PRIVATE_GITIGNORE, "papers/.gitignore": b"*\n"}
    digests = {name: _compute_digest(content) for name, content in files.items()}
    manifest = add_json_marker({"lessontools": digests}, "exam-key")
    files[MANIFEST] = json.dumps(manifest, indent=1).encode()

    old_names = _find_unmodified_files(root)
    unmanaged_files = tuple(sorted(set(_list_entries(root)) - set(old_names)))
    is_unchanged = set(old_names) == set(files) and _read_manifest(root / MANIFEST) == digests
    if not is_unchanged:
        validate_directory(root, overwrite)
    if conflicts := [name for name in unmanaged_files if name in files]:
        raise FileExistsError(
            f"{root / conflicts[0]} was edited, or is not from an earlier exam, so nothing was "
            "replaced. Move it, or choose another directory."
        )
    _end_transaction(root)
    archive_directory = None if is_unchanged else _run_transaction(root, files, old_names)
    return WriteResult(unmanaged_files, archive_directory)
