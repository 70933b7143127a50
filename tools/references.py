"""Find what a text says of chapters and exercises by number, and give it other numbers."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from urllib.parse import quote, unquote

TITLE = re.compile(r"^# +(?:(?P<number>\d+)\. +)?(?P<name>.+)", re.M)
_SPACE = r"(?:&nbsp;|[ \xa0]|\n[ >]*)"
_DASH = rf"{_SPACE}(?:to|through){_SPACE}| ?[–-] ?"
_BETWEEN = rf"(?:,?{_SPACE}(?:and|or|&){_SPACE}|,{_SPACE}|{_DASH})"
_WHOLE, _DOTTED = r"\d{1,2}(?![\w%]|[.,]\d)", r"\d{1,2}\.\d{1,2}(?![\w%]|\.\d)"
_EXERCISES = (
    rf"\b(?:(?:exercise|solution)s{_SPACE}{_DOTTED}(?:{_BETWEEN}{_DOTTED})*"
    rf"|(?:exercise|solution){_SPACE}{_DOTTED})"
)
# After "chapter 3" a list needs the plural, or "chapter 3, 12 rows" would be one.
_CHAPTERS = (
    rf"\b(?P<word>chapter(?P<plural>s)?)(?P<space>{_SPACE})(?P<numbers>{_WHOLE}"
    rf"(?(plural)(?:{_BETWEEN}{_WHOLE})*|(?:(?:{_SPACE}or{_SPACE}|–){_WHOLE})?))"
)
_OMITTED = r"the omitted chapter “[^”]*”"
_LINK = r"\[(?P<words>(?:[^\[\]]|\[[^\[\]]*\])*)\]\((?P<target>[^)\s]+)\)"
_REFERENCE = re.compile(rf"{_LINK}|(?P<exercises>{_EXERCISES})|{_CHAPTERS}", re.I)
_WHOLE_LINK = re.compile(rf"chapter{_SPACE}\d+|{_OMITTED}", re.I)
# "chapter 9 of *The Elements*" and "*The Elements*, chapter 9" are not about this book.
_OF_ANOTHER = re.compile(r" (?:of|in) (?:[*_\[\"“A-Z]|the (?:text|set |course )?book\b)")
_AFTER_ANOTHER = re.compile(r"(?:(?<![*_])[*_]|et al\.|\d{4}\)), $")


@dataclass(frozen=True)
class Chapter:
    path: Path
    name: str
    old: int
    new: int
    is_listed: bool = True


@dataclass
class Renumbering:
    """Of two chapters with one old number, a bare reference means the one that comes first."""

    chapters: list[Chapter]
    doubts: list[str] = field(default_factory=list)

    def at(self, path: Path) -> Chapter | None:
        return next((chapter for chapter in self.chapters if chapter.path == path), None)

    def apply(self, text: str, page: Path) -> str:
        """The text of `page`, or of a part of it, with each reference renumbered."""

        def renumbered(found: re.Match[str]) -> str:
            if found["target"]:
                return self._link(found["words"], found["target"], page)
            if found["exercises"]:
                return self._exercises(found[0], page, self.at(page))
            is_foreign = _OF_ANOTHER.match(text, found.end())
            if is_foreign or _AFTER_ANOTHER.search(text[: found.start()][-9:]):
                self.doubts.append(f'"{found[0]}" seems to be of another book, and is left.')
                return found[0]
            return self._chapters(found, page)

        return _REFERENCE.sub(renumbered, text)

    def _numbered(self, number: int, likeliest: Chapter | None = None) -> Chapter | None:
        claims = [c for c in (likeliest, *self.chapters) if c and c.old == number]
        if len(claims) > 1 and claims[0] is not likeliest:
            self.doubts.append(f"Two chapters were number {number}. I took “{claims[0].name}”.")
        return next(iter(claims), None)

    def _link(self, words: str, target: str, page: Path) -> str:
        path = linked(target, page)
        chapter = path and self.at(path)
        if chapter and _WHOLE_LINK.fullmatch(words):
            if not chapter.is_listed:
                words = _like(words, f"the omitted chapter “{chapter.name}”")
            elif words[-1].isdigit():
                words = re.sub(r"\d+$", str(chapter.new), words)
            else:
                words = _like(words, f"chapter {chapter.new}")
        elif chapter:
            words = re.sub(r"^\d+\. ", f"{chapter.new}. " * chapter.is_listed, words)
            words = Renumbering([chapter]).apply(words, chapter.path)
        elif path and not path.exists() and _WHOLE_LINK.fullmatch(words):
            words = _like(words, "an omitted chapter")
        elif path:
            words = self.apply(words, page)
        return f"[{words}]({target})"

    def _exercises(self, text: str, page: Path, own: Chapter | None) -> str:
        def renumbered(found: re.Match[str]) -> str:
            chapter = self._numbered(int(found[1]), own)
            if chapter is None:
                self.doubts.append(f"No chapter has exercise {found[0]}, so it is left.")
                return found[0]
            if chapter.is_listed or chapter is own:
                return f"{chapter.new}.{found[2]}"
            return f"{found[2]} of {_omitted(chapter, page)}"

        return re.sub(r"(\d+)\.(\d+)", renumbered, text)

    def _chapters(self, found: re.Match[str], page: Path) -> str:
        spelt = list(_spelt_out(found["numbers"]))
        if max(spelt, default=0) > max((c.old for c in self.chapters), default=0) or not spelt:
            self.doubts.append(f'The book has no "{found[0]}", so it is left.')
            return found[0]
        chapters = [self._numbered(number, self.at(page)) for number in spelt]
        kept = sorted(c.new for c in chapters if c and (c.is_listed or c.path == page))
        if kept == sorted(spelt):
            return found[0]
        # A range only gets shorter, but a chapter that was named is still named.
        named = set(map(int, re.findall(r"\d+", found["numbers"])))
        is_range = re.search(_DASH, found["numbers"]) is not None
        lost = [
            _omitted(chapter, page)
            for number, chapter in zip(spelt, chapters, strict=True)
            if not (chapter and chapter.new in kept) and number in named and not (is_range and kept)
        ]
        if None in chapters:
            self.doubts.append(f'"{found[0]}" took in a chapter that has been deleted.')
        items = list(_runs(kept)) if is_range else list(map(str, kept))
        if items:
            is_plural = len(kept) > 1 and (found["plural"] or is_range)
            items[0] = f"chapter{'s' * bool(is_plural)}{found['space']}{items[0]}"
        *most, last = items + lost
        joint = " or " if "or" in found["numbers"] else " and "
        return _like(found["word"], joint.join(filter(None, [", ".join(most), last])))


def linked(target: str, page: Path) -> Path | None:
    """The file that a link on this page leads to, unless it leads out of the book."""
    if re.match(r"\w+:", target):
        return None
    file = unquote(target.partition("#")[0])
    return Path(os.path.normpath(page.parent / file)) if file else page


def links(text: str, page: Path) -> set[Path]:
    return {path for link in re.finditer(_LINK, text) if (path := linked(link["target"], page))}


def bare_numbers(text: str) -> Iterator[int]:
    """The chapters that a text names by number alone, with no link."""
    for found in _REFERENCE.finditer(text):
        if found["exercises"]:
            yield from map(int, re.findall(r"(\d+)\.", found[0]))
        elif found["numbers"]:
            yield from _spelt_out(found["numbers"])


def without_numbers(text: str) -> str:
    """What no renumbering changes of a text.

    >>> without_numbers("As in [chapter 3](a.ipynb) and exercise 2.1, cut 12 rows.")
    'As in §, cut 12 rows.'
    """
    text = re.sub(_LINK, lambda link: re.sub(r"^\d+\. ", "", link["words"]), text)
    text = re.sub(rf"{_EXERCISES}|{_CHAPTERS}|{_OMITTED}|an omitted chapter", "§", text, flags=re.I)
    return re.sub(r"(?:(?:exercise|solution) \d+ of )?§(?:(?:,| and| or) §)*", "§", text)


def _omitted(chapter: Chapter | None, page: Path) -> str:
    """In Markdown it is a link, so that the build can name it and a later run can put it back."""
    if chapter is None or page.suffix not in (".ipynb", ".md"):
        return "an omitted chapter"
    target = quote(Path(os.path.relpath(chapter.path, page.parent)).as_posix())
    return f"[the omitted chapter “{chapter.name}”]({target})"


def _like(model: str, text: str) -> str:
    """The text, with a capital if its model has one."""
    return (
        re.sub(r"\w", lambda first: first[0].upper(), text, count=1) if model[0].isupper() else text
    )


def _spelt_out(numbers: str) -> Iterator[int]:
    for first, last in re.findall(rf"(\d+)(?:(?:{_DASH})(\d+))?", numbers):
        yield from range(int(first), int(last or first) + 1)


def _runs(numbers: list[int]) -> Iterator[str]:
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        yield from [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
