"""The marker by which a private output identifies itself to the site's publishing guard.

The marker is an ASCII token inside the file, so it survives copying and renaming. It is a stored
format: docs/running.md describes it.

>>> find_marker(add_html_marker("<html><head></head></html>", "feedback").encode())
'feedback'
>>> find_marker(b"<html><head></head></html>") is None
True
"""

import re
from collections.abc import Mapping
from typing import Literal
from zipfile import ZipFile

type PrivateKind = Literal[
    "exam-key", "exam-seed", "question-bank", "marks", "feedback", "submission", "roster"
]

JSON_KEY = "private"
# No source file may spell out a whole marker, because the site publishes this package.
_PREFIX = "lessontools-private:"
_MARKER_PATTERN = re.compile(re.escape(_PREFIX).encode() + rb"([a-z]+(?:-[a-z]+)*)")


def format_marker(kind: PrivateKind) -> str:
    """Return the token itself, for a template or a script that places it."""
    return _PREFIX + kind


def find_marker(content: bytes) -> str | None:
    """Return the kind named by the first marker in `content`, or None."""
    match = _MARKER_PATTERN.search(content)
    return match[1].decode() if match else None


def add_html_marker(html: str, kind: PrivateKind) -> str:
    """Return `html` with a `<meta>` element, which browsers keep in "Save page as"."""
    before, end_tag, after = html.partition("</head>")
    if not end_tag:
        raise ValueError("html has no </head> tag, so it cannot carry the private marker.")
    return f'{before}<meta name="visibility" content="{format_marker(kind)}">\n{end_tag}{after}'


def add_xml_marker(xml: str, kind: PrivateKind) -> str:
    """Return `xml` with a comment after the root element."""
    return f"{xml.rstrip()}\n<!-- {format_marker(kind)} -->\n"


def add_json_marker(document: Mapping[str, object], kind: PrivateKind) -> dict[str, object]:
    """Return `document` with the marker under `JSON_KEY`, which its reader must ignore."""
    return {JSON_KEY: format_marker(kind), **document}


def add_text_marker(text: str, kind: PrivateKind) -> str:
    """Return `text` with a last line that is a `#` comment.

    In a directory's `.gitignore`, this marks every file below that directory, including formats
    that cannot carry a marker, such as a CSV file that another program imports.
    """
    return f"{text.rstrip()}\n# {format_marker(kind)}\n"


def add_zip_marker(archive: ZipFile, kind: PrivateKind) -> None:
    """Set the comment of an `archive` that is open for writing. Its members do not change."""
    archive.comment = format_marker(kind).encode()
