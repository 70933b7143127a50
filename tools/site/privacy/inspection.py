"""Inspect a file by its content, whatever its name. An unknown format is a finding."""

import base64
import codecs
import io
import json
import re
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import nbformat

from tools import handouts
from tools.site.privacy import containers, tables
from tools.site.privacy.containers import Budget
from tools.site.privacy.findings import Finding, Severity, describe_uninspectable
from tools.site.privacy.signatures import inspect_export, inspect_marker, inspect_text

type Findings = Iterator[Finding]

# Formats that hold no text or tables to inspect.
_MEDIA_SIGNATURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM....\0\0\0\0|II\*\0|MM\0\*|\0\0\x01\0"  # images
    rb"|RIFF....(?:WEBP|WAVE|AVI )|....ftyp|\x1aE\xdf\xa3|OggS\0|fLaC[\0\x80]"  # audio and video
    rb"|ID3[\x02-\x04]|\xff[\xfb\xf3\xf2]"
    rb"|wOF[F2]|OTTO\0|\0\x01\0\0\0|.{34}LP\x01\0"  # fonts
    rb"|\0\x05\x16\x07|\0\0\0\x01Bud1"  # macOS metadata, which its zip files include
    rb"|\x93NUMPY.{4}\{'descr': '[<>|][biufc]\d",  # an array of numbers
    re.DOTALL,
)
_CONTROL_CHARACTER = re.compile(rb"[\0-\x06\x0e-\x19]")
_OFFICE_RESOURCE = re.compile(
    r"(xl|word|ppt)/(printerSettings|media|fonts)/|docProps/|layout-cache"
)
_DATA_URI = re.compile(r"data:(?!image/|font/)[\w./+;=-]*;base64,([\w+/]+=*)")


def _inspect_member(name: str, content: bytes, budget: Budget, depth: int) -> Findings:
    if "_assignsubmission_" in name:
        yield Finding("looks like a submission downloaded from Moodle", member=name)
    for finding in _inspect_content(content, budget, depth + 1):
        if finding.severity > Severity.UNINSPECTABLE or not _OFFICE_RESOURCE.match(name):
            yield finding._replace(member="/".join(filter(None, [name, finding.member])))


def _inspect_workbook(content: bytes) -> Findings:
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles
        for sheet in load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            rows = sheet.iter_rows(max_row=tables.MAX_ROW_COUNT, values_only=True)
            yield from tables.inspect_table(
                [["" if c is None else str(c) for c in r] for r in rows]
            )


def _inspect_parquet(content: bytes) -> Findings:
    from pyarrow.parquet import ParquetFile

    batch = next(ParquetFile(io.BytesIO(content)).iter_batches(tables.MAX_ROW_COUNT), None)
    for table in tables.parse_json_tables(batch.to_pylist() if batch else []):
        yield from tables.inspect_table(table)


def _inspect_pdf(content: bytes, budget: Budget, depth: int) -> Findings:
    from pypdfium2 import PdfDocument

    with PdfDocument(content) as document:
        title = f"<title>{document.get_metadata_value('Title')}</title>"
        pages = (page.get_textpage().get_text_range() for page in document)
        text = "\n".join([title, *pages])
        yield from inspect_text(text, is_source=False)
        yield from inspect_export(text)
        for index in range(document.count_attachments()):
            attachment = document.get_attachment(index)
            attached = budget.read_member(io.BytesIO(attachment.get_data()))
            yield from _inspect_member(attachment.get_name(), attached, budget, depth)


def _inspect_output(text: str, budget: Budget, depth: int) -> Findings:
    yield from inspect_text(text, is_source=False)
    yield from _inspect_data_uris(text, budget, depth)
    # pandas separates printed columns with spaces, and has no heading over its index.
    header, *rows = [line.split() for line in text.splitlines()[: tables.MAX_ROW_COUNT]] or [[]]
    printed = [header, *(row[-len(header) :] for row in rows)]
    for table in (printed, *tables.parse_markup_tables(text), *tables.parse_delimited_tables(text)):
        yield from tables.inspect_table(table, is_cell_output=True)


def _inspect_notebook(text: str, budget: Budget, depth: int) -> Findings:
    if "hand_in" in text:
        with tempfile.TemporaryDirectory() as directory:
            (path := Path(directory, "copy.ipynb")).write_text(text, "utf-8")
            if evidence := handouts.find_answer_evidence(path):
                yield Finding(
                    f"is an assignment with its answers: {evidence}. Publish the students' copy "
                    "instead, which `lessontools assign SOLUTION --out book/homework` writes",
                    Severity.PRIVATE,
                )
    for number, cell in enumerate(nbformat.reader.reads(text).cells, 1):
        findings = [*inspect_text(cell.source, is_source=True)]
        outputs = cell.get("outputs", ())
        bundles = [each.get("data", {"text/plain": each.get("text", "")}) for each in outputs]
        for bundle in (*bundles, *cell.get("attachments", {}).values()):
            for media_type, value in bundle.items():
                if media_type == "application/pdf":
                    findings += _inspect_content(base64.b64decode(value), budget, depth + 1)
                elif media_type not in ("image/png", "image/jpeg"):
                    shown = value if isinstance(value, str) else json.dumps(value)
                    findings += _inspect_output(shown, budget, depth)
        yield from (finding._replace(member=f"cell {number}") for finding in findings)


def _inspect_data_uris(text: str, budget: Budget, depth: int) -> Findings:
    for match in _DATA_URI.finditer(text):
        embedded = budget.read_member(io.BytesIO(base64.b64decode(match[1] + "==")))
        yield from _inspect_member("a data: URI", embedded, budget, depth)


def _inspect_decoded(text: str, budget: Budget, depth: int, is_source: bool) -> Findings:
    if re.match(r"\s*\{", text) and '"cell_type"' in text:
        yield from _inspect_notebook(text, budget, depth)
        is_source = True
    yield from inspect_text(text, is_source)
    yield from _inspect_data_uris(text, budget, depth)
    if not is_source:
        yield from inspect_export(text)
        candidates = [*tables.parse_delimited_tables(text), *tables.parse_markup_tables(text)]
        with suppress(ValueError):
            candidates += tables.parse_json_tables(json.loads(text))
        for table in candidates:
            yield from tables.inspect_table(table)


def _inspect_format(content: bytes, budget: Budget, depth: int, is_source: bool) -> Findings:
    if depth > containers.MAX_DEPTH:
        raise ValueError(f"it is nested more than {containers.MAX_DEPTH} archives deep")
    if (members := containers.read_members(content, budget)) is not None:
        is_workbook = False
        for name, member in members:
            is_workbook |= name == "xl/workbook.xml"
            yield from _inspect_member(name, member, budget, depth)
        if is_workbook:
            yield from _inspect_workbook(content)
    elif content.startswith(b"%PDF-"):
        yield from _inspect_pdf(content, budget, depth)
    elif content.startswith(b"PAR1") and content.endswith(b"PAR1"):
        yield from _inspect_parquet(content)
    elif content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        yield from _inspect_decoded(content.decode("utf-16"), budget, depth, is_source)
    elif not _CONTROL_CHARACTER.search(content):
        text = content.decode("utf-8-sig", errors="replace")  # ASCII survives any 8-bit encoding
        yield from _inspect_decoded(text, budget, depth, is_source)
    elif not _MEDIA_SIGNATURE.match(content):
        raise ValueError("it is in an unknown binary format")


def _inspect_content(
    content: bytes, budget: Budget, depth: int, is_source: bool = False
) -> Findings:
    try:
        yield from _inspect_format(content, budget, depth, is_source)
    except Exception as error:  # each parser has its own errors, and none may let a file through
        yield describe_uninspectable(str(error).partition("\n")[0].rstrip(".") or repr(error))
    yield from inspect_marker(content)


def inspect_file(path: Path, is_source: bool = False) -> Finding | None:
    """Return the most serious finding about the content of `path`, or None if it is publishable.

    `is_source` is true for a page and for the package's code, which may describe private files.
    """
    with path.open("rb") as file:
        if path.stat().st_size > containers.MAX_BYTE_COUNT:
            if _MEDIA_SIGNATURE.match(file.read(64)):
                return None
            return describe_uninspectable(f"it has more than {containers.MAX_BYTE_COUNT:,} bytes")
        content = file.read()
    budget = Budget(containers.MAX_BYTE_COUNT, containers.MAX_MEMBER_COUNT)
    findings = _inspect_content(content, budget, 0, is_source)
    return max(findings, key=lambda finding: finding.severity, default=None)
