"""Read YAML as people type it. A slip is reported with its line and its mend."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from lessontools.core.messages import unknown
from lessontools.course.quizzes.formulas import fill_in
from lessontools.widgets.quiz.wording import SPANS, maths_in

LARGEST_FILE = 500_000
_FOLD = "write `>-` after the field's name, and the text on the next line, indented"
# A comment follows the end of a sentence or two spaces. Any other # was meant as text.
_CUT_SHORT = re.compile(r"(?<![.?!]) #| #\d")
_LATEX = re.compile(r"\\(?:[a-zA-Z]{2,}|\()|\$[a-zA-Z]\$|\$[^$\s]*[_^][^$]*\$")


class Slip(ValueError):
    def __init__(self, node: Node, message: str) -> None:
        super().__init__(message)
        self.line = node.start_mark.line + 1


@contextmanager
def at(node: Node) -> Iterator[None]:
    """Give an error the line of this node, unless it has one."""
    try:
        yield
    except Slip:
        raise
    except (ValueError, OSError) as error:
        raise Slip(node, str(error)) from None


def composed(path: Path) -> Node | None:
    """Nodes hold text as it was typed, so `no` is not False and 1.10 is not 1.1."""
    if path.stat().st_size > LARGEST_FILE:
        raise ValueError(f"{path} is over {LARGEST_FILE // 1000} kB. Split it into several files.")
    try:
        return yaml.compose(path.read_bytes(), yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        raise ValueError(f"{path}, {_syntax_slip(error)}") from None
    except (yaml.YAMLError, RecursionError):
        raise ValueError(f"{path} is not plain text in UTF-8. Save it again as UTF-8.") from None


def _syntax_slip(error: yaml.MarkedYAMLError) -> str:
    is_unclosed = "quoted" in str(error.context) or "simple key" in str(error.context)
    mark = error.context_mark if is_unclosed else error.problem_mark
    assert mark is not None
    lines = str(mark.buffer).rstrip("\0").splitlines()[: mark.line + 1]
    number = sum(line.startswith("-") and line[:3] != "---" for line in lines)
    if re.search("[\t\xa0]", "".join(lines[-2:])):
        mend = "Use plain spaces, not tabs or no-break spaces."
    elif lines[-1].startswith("```"):
        mend = "Remove the lines of backticks around the text."
    elif "escape" in str(error.problem):
        mend = f"Double quotes change what a backslash means. Remove them, or {_FOLD}."
    elif re.search(r"\w: .*:(\s|$)", lines[-1]):
        mend = f"The text holds a colon. To keep it, {_FOLD}."
    elif re.search(r"\w: +[`'\"\[{*&!%@>|-]", lines[-1]):
        mend = f"The text starts with a sign that YAML reserves. To keep it, {_FOLD}."
    else:
        mend = "Line each field up under the one before, with a colon and a space after its name."
    place = f"question {number}, " * bool(number) + f"line {mark.line + 1}"
    return f"{place}: YAML cannot read this line. {mend}"


def fields_of(node: Node, allowed: tuple[str, ...], *needed: str) -> dict[str, Node]:
    if not isinstance(node, MappingNode):
        raise Slip(node, f"Write each field as `name: text`. Here they are {', '.join(allowed)}.")
    fields = {}
    for key, value in node.value:
        name = raw(key).lower()
        if name not in allowed:
            raise Slip(key, str(unknown("field here", name, allowed)))
        if name in fields:
            raise Slip(key, f"`{name}` is given twice. Start each new entry with a dash.")
        fields[name] = value
    for name in needed:
        if name not in fields:
            raise Slip(node, f"`{name}` is missing. Add it.")
    return fields


def entries(node: Node) -> list[Node]:
    if not isinstance(node, SequenceNode):
        raise Slip(node, "This must be a list. Start each entry on its own line, with a dash.")
    return node.value


def raw(node: Node) -> str:
    if not isinstance(node, ScalarNode):
        raise Slip(node, f"YAML took this for a list or for fields. If it is text, {_FOLD}.")
    if not node.value.strip():
        raise Slip(node, "This field is empty. Fill it in, or remove it.")
    return node.value.strip()


def whole(node: Node) -> str:
    """Text of which YAML has taken no part for a comment."""
    end = node.end_mark
    is_plain = isinstance(node, ScalarNode) and node.style is None
    if is_plain and _CUT_SHORT.match(str(end.buffer), end.pointer or 0):
        raise Slip(node, f"YAML drops the text from ` #` onwards. To keep it, {_FOLD}.")
    return raw(node)


def wording(node: Node | None) -> str:
    """Text with its `${formulas}` worked out, and mathematics that can be typeset."""
    if node is None:
        return ""
    with at(node):
        text = fill_in(whole(node))
        maths_in(text)
    if latex := _LATEX.search(SPANS.sub("", text)):
        mend = r"Put mathematics between \( and \), as in \(\log_2 p\). A $ is only a dollar."
        raise Slip(node, f"{latex[0]} is LaTeX that would show as typed. {mend}")
    return text
