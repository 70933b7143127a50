"""Read the notebooks in a directory, or in a zip from Moodle or Canvas, without extracting it."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

MAX_FILE_MEGABYTES = 25
_IGNORED_PATTERN = re.compile(
    r"(?i)(^|/)(__MACOSX/|\.ipynb_checkpoints/|\.git/|\._|(\.DS_Store|\.gitignore|\.gitkeep"
    r"|Thumbs\.db|desktop\.ini)$)|-checkpoint\.ipynb$"
)
_NOTEBOOK_NAME_PATTERN = re.compile(r"(?i)\.ipynb([ (\-\d)]*\.(txt|json))?$")
_TEXT_NAME_PATTERN = re.compile(r"(?i)(\.txt|\.json|(^|/)[^./]*)$")
# Jupyter writes "cells" first, and Colab "nbformat".
_NOTEBOOK_START_PATTERN = re.compile(rb'\W*\{\s*"(cells|nbformat|metadata)"')
_READ_ERRORS = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)
_SUGGESTION = "Ask for the notebook itself, as an .ipynb file."


@dataclass(frozen=True)
class SubmittedFile:
    """A notebook's `content`, or the `error` that explains why a file has none.

    `upload_path` is the file that the student uploaded. `path` extends it for a member of the
    student's own zip. `is_attachment` marks a readable file that is not a notebook.
    """

    path: str
    upload_path: str
    content: bytes | None = None
    error: str = ""
    is_attachment: bool = False


class _Entry(NamedTuple):
    path: str
    open: Callable[[], IO[bytes]]


def iter_submitted_files(source: str | Path) -> Iterator[SubmittedFile]:
    """Yield the files of `source` in path order, reading one upload at a time."""
    with ExitStack() as stack:
        for entry in _list_source(Path(source), stack):
            yield from _read_upload(entry)


def _list_source(source: Path, stack: ExitStack) -> list[_Entry]:
    if not source.exists():
        raise FileNotFoundError(
            f"submissions='{source}' does not exist. Pass a directory of notebooks, or a zip."
        )
    if source.is_dir():
        return _list_directory(source)
    if source.suffix.lower() != ".zip":
        return _filter_entries([_Entry(source.name, partial(_open_regular_file, source))])
    try:
        return _list_zip(stack.enter_context(zipfile.ZipFile(source)))
    except _READ_ERRORS:
        raise ValueError(f"{source.name} is damaged, or is not a zip. Download it again.") from None


def _list_directory(root: Path) -> list[_Entry]:
    paths: list[Path] = []
    # An unlistable subdirectory becomes an entry, so that it is reported as unreadable.
    for directory, _, names in os.walk(root, onerror=lambda e: paths.append(Path(e.filename))):
        paths.extend(Path(directory, name) for name in names)
    return _filter_entries(
        [
            _Entry(path.relative_to(root).as_posix(), partial(_open_regular_file, path))
            for path in paths
        ]
    )


def _open_regular_file(path: Path) -> IO[bytes]:
    if not path.is_file():  # reading a named pipe would block
        raise OSError(path)
    return path.open("rb")


def _list_zip(archive: zipfile.ZipFile) -> list[_Entry]:
    def open_member(member: zipfile.ZipInfo) -> IO[bytes]:
        # zipfile decompresses the other methods without bounding the output size.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise NotImplementedError(member.compress_type)
        return archive.open(member)

    entries = []
    for member in archive.infolist():
        path = member.filename
        with suppress(UnicodeError):  # many archivers write UTF-8 names without setting the flag
            path = path.encode("cp437").decode()
        entries.append(_Entry(path.replace("\\", "/"), partial(open_member, member)))
    return _filter_entries([entry for entry in entries if not entry.path.endswith("/")])


def _filter_entries(entries: list[_Entry]) -> list[_Entry]:
    """Sort `entries`, drop system files, and replace surrogates in the paths."""
    encodable_entries = [
        entry._replace(path=entry.path.encode(errors="replace").decode())
        for entry in entries
        if not _IGNORED_PATTERN.search(entry.path)
    ]
    return sorted(encodable_entries, key=lambda entry: entry.path)


def _read_upload(upload: _Entry) -> list[SubmittedFile]:
    is_zip = upload.path.lower().endswith(".zip")
    try:
        if is_zip:
            if notebooks := list(_iter_zipped_notebooks(upload)):
                return notebooks
        elif _is_notebook(upload):
            return [SubmittedFile(upload.path, upload.path, _read_bounded(upload))]
    except OverflowError:
        error = (
            f"This file exceeds the limit of {MAX_FILE_MEGABYTES} MB. Ask for the notebook alone,"
            " without its long outputs and large images."
        )
    except _READ_ERRORS:
        error = (
            "This file could not be read: it is damaged, encrypted, or compressed with an"
            f" unsupported method. {_SUGGESTION}"
        )
    else:
        error = f"This file {'contains no' if is_zip else 'is not a'} notebook. {_SUGGESTION}"
        return [SubmittedFile(upload.path, upload.path, error=error, is_attachment=True)]
    return [SubmittedFile(upload.path, upload.path, error=error)]


def _iter_zipped_notebooks(upload: _Entry) -> Iterator[SubmittedFile]:
    byte_count = 0
    for entry in _list_zip(zipfile.ZipFile(io.BytesIO(_read_bounded(upload)))):
        if _is_notebook(entry):
            content = _read_bounded(entry, byte_count)
            byte_count += len(content)
            yield SubmittedFile(f"{upload.path}/{entry.path}", upload.path, content)


def _is_notebook(entry: _Entry) -> bool:
    if _NOTEBOOK_NAME_PATTERN.search(entry.path):
        return True
    if not _TEXT_NAME_PATTERN.search(entry.path):
        return False
    with entry.open() as stream:
        return bool(_NOTEBOOK_START_PATTERN.match(stream.read(200)))


def _read_bounded(entry: _Entry, used_bytes: int = 0) -> bytes:
    max_bytes = MAX_FILE_MEGABYTES * 1_000_000 - used_bytes
    with entry.open() as stream:
        if len(content := stream.read(max_bytes + 1)) > max_bytes:
            raise OverflowError(entry.path)
    return content
