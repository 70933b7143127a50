"""Redact the names and ids that students type into their answers and code."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from lessontools.instructor.lms.file_ownership import is_ambiguous_id, split_name
from lessontools.instructor.lms.roster import EMAIL_HEADINGS, Student, normalize_id

REPLACEMENT = "[hidden]"
MIN_COMMON_WORD_AUTHOR_COUNT = 3
_PLACEHOLDER = "\ufffc"  # not a word character, so later patterns do not match it
_PLACEHOLDER_RUN = re.compile(f"{_PLACEHOLDER}(?:[ ,]*{_PLACEHOLDER})*")
_ID_PREFIX = r"""(?:(?<=["'])|\b(?:id|student|number)\W{1,3})"""
_EMAIL_OR_STUDENT_ARGUMENT = re.compile(
    r"(?<![\w.+-])[\w.+-]+@[\w-]+(\.[\w-]+)*\.[a-z]{2,}\b(?![.(\[]\w|[(\[])"  # excludes X@w.T
    r"|(?<=\bstudent\()[^)\n]{1,80}"
)
_COMPOUND_TOKEN = re.compile(r"[^\W_]+(?:[-./_][^\W_]+)*")
_WORD = re.compile(r"[^\W_]+(?:['’](?!s\b)[^\W_]+)?")


class Redactor:
    """Replaces the roster's names and ids, but keeps names that are also common words.

    A word such as "max" or "long" is common if it is in `instructor_text`, or in lower case in
    several of `student_texts` (one per submission). It is kept unless it identifies its author.
    """

    def __init__(
        self, roster: Sequence[Student], student_texts: Iterable[str], instructor_text: str
    ) -> None:
        self._students_by_word: dict[str, set[Student]] = defaultdict(set)
        for student in roster:
            for word in split_name(student.name):
                self._students_by_word[word].add(student)
        ids = (id for student in roster for id in (student.id, *student.aliases))
        spellings = (spelling for id in ids for spelling in (id.casefold(), normalize_id(id)))
        self._ids = {spelling for spelling in spellings if not is_ambiguous_id(spelling)}
        counts = Counter(word for text in student_texts for word in set(_WORD.findall(text)))
        self._common_words = {w for w in counts if counts[w] >= MIN_COMMON_WORD_AUTHOR_COUNT}
        self._common_words |= set(split_name(instructor_text))
        self._patterns: dict[Student, list[re.Pattern[str]]] = {}

    def redact_text(self, text: str, authors: Sequence[Student]) -> str:
        if not text:
            return text
        text = _EMAIL_OR_STUDENT_ARGUMENT.sub(_PLACEHOLDER, unicodedata.normalize("NFC", text))
        for author in authors:
            if author not in self._patterns:
                sources = self._build_author_patterns(author)
                self._patterns[author] = [re.compile(source, re.IGNORECASE) for source in sources]
            for pattern in self._patterns[author]:
                text = pattern.sub(_PLACEHOLDER, text)
        text = _COMPOUND_TOKEN.sub(self._redact_id, text)
        words = map(_normalize_word, _WORD.findall(text))
        matches = [set(), *(self._students_by_word.get(word, set()) for word in words), set()]
        windows = zip(matches, matches[1:], matches[2:], strict=False)

        def redact_word(word: re.Match[str]) -> str:
            previous, students, following = next(windows)
            if students and (
                students & (previous | following)  # two adjacent words of one student's name
                or self._is_name(word[0], is_author=not students.isdisjoint(authors))
            ):
                return _PLACEHOLDER
            return self._redact_id(word)

        return _PLACEHOLDER_RUN.sub(REPLACEMENT, _WORD.sub(redact_word, text))

    def _redact_id(self, token: re.Match[str]) -> str:
        return _PLACEHOLDER if token[0].casefold() in self._ids else token[0]

    def _build_author_patterns(self, author: Student) -> Iterator[str]:
        """Yield patterns for the author's ids and full name, which also match inside words."""
        words = split_name(author.name)
        login = author.get_cell(*EMAIL_HEADINGS).partition("@")[0]
        names = {author.name, "".join(words), "".join(words[::-1])}
        identifiers = {author.id, login, *author.aliases, *names}
        for identifier in sorted(identifiers, key=lambda text: (-len(text), text)):
            if identifier.isdecimal():  # a short number is an id only in quotes or after "id"
                prefix = r"(?<![\d.])" if len(normalize_id(identifier)) > 3 else _ID_PREFIX
                yield rf"{prefix}0*{normalize_id(identifier)}(?!\.?\d)"
            elif identifier.isalpha() and identifier.casefold() in self._common_words:
                continue
            elif len(identifier) > 4 or not identifier.isascii():
                yield re.escape(identifier)

    def _is_name(self, word: str, is_author: bool) -> bool:
        if len(word) == 1 and word.isascii():
            return False
        is_common = _normalize_word(word) in self._common_words
        if word.islower():
            return is_author and not is_common and len(word) > 2
        return is_author or not is_common


def _normalize_word(word: str) -> str:
    return word.lower() if word.isascii() and word.isalnum() else "".join(split_name(word))
