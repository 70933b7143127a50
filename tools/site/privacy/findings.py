"""The result of inspecting a file that must not be published as it is."""

from enum import IntEnum
from typing import NamedTuple


class Severity(IntEnum):
    """The higher it is, the more specific the entry of `public_files` that overrides it."""

    UNINSPECTABLE = 1  # a glob
    SUSPECTED = 2  # the exact path
    PRIVATE = 3  # the path and the digest


class Finding(NamedTuple):
    """`description` continues a sentence whose subject is the file, or its `member`."""

    description: str
    severity: Severity = Severity.SUSPECTED
    member: str = ""


def describe_uninspectable(reason: str) -> Finding:
    return Finding(f"cannot be inspected: {reason}", Severity.UNINSPECTABLE)
