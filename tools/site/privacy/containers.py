"""Read the members of archives and compressed files, within limits of size."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, Any

from compression import zstd

MAX_BYTE_COUNT = 200_000_000
MAX_MEMBER_COUNT = 20_000
MAX_DEPTH = 5

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
    rb"\x28\xb5\x2f\xfd": zstd.open,
}


@dataclass
class Budget:
    """What one published file may still expand to, over all its nested members."""

    byte_count: int
    member_count: int

    def read_member(self, stream: IO[bytes]) -> bytes:
        content = stream.read(max(self.byte_count, 0) + 1)
        self.byte_count -= len(content)
        self.member_count -= 1
        if self.byte_count < 0 or self.member_count < 0:
            raise ValueError(
                f"it expands to more than {MAX_BYTE_COUNT:,} bytes or {MAX_MEMBER_COUNT:,} files"
            )
        return content


def _read_zip(content: bytes, budget: Budget) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for entry in archive.infolist():
            if entry.flag_bits & 1:
                raise ValueError(f"its member {entry.filename} is encrypted")
            with archive.open(entry) as stream:
                yield entry.filename, budget.read_member(stream)


def _read_tar(content: bytes, budget: Budget) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(fileobj=io.BytesIO(content), mode="r:", ignore_zeros=True) as archive:
        for entry in archive:
            if entry.isfile() and (stream := archive.extractfile(entry)):
                yield entry.name, budget.read_member(stream)


def read_members(content: bytes, budget: Budget) -> Iterator[tuple[str, bytes]] | None:
    """Return each member's name and content, or None if `content` is not a container."""
    for signature, open_stream in _DECOMPRESSORS.items():
        if re.match(signature, content):
            return iter([("", budget.read_member(open_stream(io.BytesIO(content))))])
    if content[257:262] == b"ustar":
        return _read_tar(content, budget)
    if content.startswith(b"PK\3\4") or zipfile.is_zipfile(io.BytesIO(content)):
        return _read_zip(content, budget)
    return None
