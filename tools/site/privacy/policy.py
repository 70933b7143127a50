"""Combine a file's content, its location and the instructor's `public_files` into a decision."""

import hashlib
import json
import os
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

import yaml

from lessontools.course.git import git
from lessontools.instructor.private_marker import find_marker
from tools.site.privacy.findings import Finding, Severity
from tools.site.privacy.inspection import inspect_file

_DIGEST_LENGTH = 16
_PUBLIC_EXAMPLE = "lessontools/course/exams/example.yml"


def _is_private_directory(directory: Path) -> bool:
    with suppress(OSError):
        if find_marker((directory / ".gitignore").read_bytes()):
            return True
    # The directories that 0.1.0 and 0.2.0 wrote have no marker.
    return any(
        all((directory / name).is_file() for name in names)
        for names in (("ledger.json", "marks.csv"), ("files.json", "seed.txt"))
    )


def _list_git_exclusions(root: Path) -> set[Path]:
    """`exam`, `assign` and `mark` add their inputs, which carry no marker, to this list."""
    exclude_file = git(root, "rev-parse", "--git-path", "info/exclude")
    options = ["--others", "--ignored", "--directory", "-z", f"--exclude-from={exclude_file}"]
    names = git(root, "ls-files", *options) if exclude_file else None
    return {root / name for name in (names or "").split("\0")} - {root}


def _read_declarations(root: Path) -> list[tuple[str, str]]:
    """Return each entry of `public_files` as a pattern and a digest, which may be empty."""
    config = yaml.load((root / "_config.yml").read_bytes(), yaml.BaseLoader)  # digests stay text
    entries, declarations = config.get("public_files") or [], []
    for entry in entries if isinstance(entries, list) else [entries]:
        match entry:
            case str(pattern):
                declarations.append((pattern, ""))
            case {"file": str(pattern), "sha256": str(digest)} if len(digest) >= _DIGEST_LENGTH:
                declarations.append((pattern, digest))
            case _:
                raise ValueError(
                    f"In _config.yml, public_files has the entry {entry!r}. Each entry must be a "
                    f"path, a glob, or a `file` with a `sha256` of {_DIGEST_LENGTH} or more digits."
                )
    return declarations


class PublishingPolicy:
    """The rules for the book whose `_config.yml` is in `root`."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._declarations = _read_declarations(self.root)
        self._git_exclusions = _list_git_exclusions(self.root)
        self._is_private_directory = cache(_is_private_directory)

    def format_path(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()

    def _inspect(self, path: Path, is_source: bool) -> Finding | None:
        finding = inspect_file(path, is_source or path.as_posix().endswith(_PUBLIC_EXAMPLE))
        if finding and finding.severity == Severity.PRIVATE:
            return finding
        path = path.resolve()
        if directory := next(filter(self._is_private_directory, path.parents), None):
            name = self.format_path(directory)
            return Finding(f"is in {name}, a directory of keys or marks", Severity.PRIVATE)
        if not self._git_exclusions.isdisjoint([path, *path.parents]):
            return Finding("is listed in .git/info/exclude, as private inputs are")
        return finding

    def explain_refusal(self, path: Path, is_source: bool = False) -> str | None:
        """Return why `path` must not be published and how to declare it public, or None."""
        if not (finding := self._inspect(path, is_source)):
            return None
        name = self.format_path(path)
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        for pattern, declared_digest in self._declarations:
            if name == pattern and declared_digest:
                is_public = digest.startswith(declared_digest)
            elif name == pattern:
                is_public = finding.severity < Severity.PRIVATE
            else:
                is_match = not declared_digest and PurePosixPath(name).full_match(pattern)
                is_public = is_match and finding.severity == Severity.UNINSPECTABLE
            if is_public:
                return None
        entry = json.dumps(name, ensure_ascii=False)
        if finding.severity == Severity.PRIVATE:
            entry = f'{{file: {entry}, sha256: "{digest[:_DIGEST_LENGTH]}"}}'
        subject = f"contains {finding.member}, which " if finding.member else ""
        return f"{subject}{finding.description}.\n    - {entry}"
