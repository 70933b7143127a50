"""Exercises that ask for a number, and then for something that follows from it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from lessontools.course.marking.labels import MAX_TEXT_LENGTH, Choice
from lessontools.course.marking.numeric import Number
from lessontools.course.marking.reading import is_bare_comma, label, read_parts, unwrap_text
from lessontools.course.marking.verdict import Verdict, report_unparsed
from lessontools.course.mistakes import Mistake

# What can separate a number from a choice. A comma between digits is a decimal mark.
PART_SEPARATOR = (
    r"(?:\s*(?:[;:&]|(?<!\d),|,(?!\d)|\.(?=\s)|[-–—/](?=\s)|\b(?:and|so)\b))+\s*"
    r"|(?<=[\d%)])\s+|\s+(?=[-+.\d]|(?:[Yy]es|[Nn]o)\b)"
)
INCOMPLETE = Verdict("incomplete", "The question has two parts. Give both, with a comma between.")


@dataclass(frozen=True)
class TwoParts:
    """The answer is a pair, and is right only with both parts. `names` is as for `InOrder`.

    >>> TwoParts(Number(14), Choice(False, "Look for its name.")).judge("14 features, yes")
    ✗ Not yet. The first part is right, but not the second. Look for its name.
    """

    first: Number
    second: Choice | Number
    names: Sequence[str] = ()

    @property
    def key(self) -> tuple[Any, Any]:
        return self.first.key, self.second.key

    @property
    def mistakes(self) -> list[Mistake]:
        return [
            *(replace(each, value=(each.value, self.second.key)) for each in self.first.mistakes),
            *(replace(each, value=(self.first.key, each.value)) for each in self.second.mistakes),
        ]

    @property
    def known(self) -> set[str]:
        return set(map(label, self.second.options if isinstance(self.second, Choice) else ()))

    @property
    def unparsed_verdict(self) -> Verdict:
        options = " or ".join(sorted(self.known, key=lambda option: (option != "yes", option)))
        return report_unparsed(f"Give a number, a comma, then {options or 'the second part'}.")

    @property
    def second_pattern(self) -> str:
        """A regular expression that finds a mention of the second part."""
        if isinstance(self.second, Choice):
            return self.second.mention_pattern
        return self.names[1] if self.names else "(?!)"

    def _list_pairs(self, answer: Any) -> Iterator[list[Any]]:
        """Yield each way to divide `answer` into a first and a second part."""
        parts = read_parts(answer, self.known, 2, self.names)
        if len(parts) == 2:
            yield from [parts, parts[::-1]] if isinstance(self.second, Choice) else [parts]
        if isinstance(self.second, Choice) and isinstance(answer, str):
            text = unwrap_text(answer)
            for match in re.finditer(PART_SEPARATOR, text[:MAX_TEXT_LENGTH]):
                parts = [text[: match.start()], text[match.end() :]]
                yield from (parts, parts[::-1])

    def _is_first_part(self, part: Any) -> bool:
        """Return whether `part` is a number, and does not mention the second part."""
        names_second = isinstance(part, str) and re.search(self.second_pattern, part.lower())
        return not names_second and bool(self.first.parse_values(part))

    def judge(self, answer: Any) -> Verdict:
        if is_bare_comma(answer) and self.known:
            return self.first.judge(answer)
        for first, second in self._list_pairs(answer):
            if self._is_first_part(first):
                second_verdict = self.second.judge(second)
                if second_verdict.status != "unparsed":
                    return on_first(self.first.judge(first)) and on_second(second_verdict)
        if self._is_first_part(answer):
            verdict = on_first(self.first.judge(answer))
            return INCOMPLETE if verdict else verdict
        is_second_alone = self.second.judge(answer).status != "unparsed"
        return INCOMPLETE if is_second_alone else self.unparsed_verdict


def on_first(verdict: Verdict) -> Verdict:
    return verdict or replace(verdict, message=f"Look again at the first part. {verdict.message}")


def on_second(verdict: Verdict) -> Verdict:
    opening = "The first part is right, but not the second."
    if verdict.status != "wrong":
        return verdict
    return replace(verdict, message=f"{opening} {verdict.message}")
