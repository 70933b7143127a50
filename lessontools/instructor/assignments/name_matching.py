"""Match names that differ in wording, such as `forest` and `RandomForestClassifier`."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

_WORD_PATTERN = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|-?\d+(?:\.\d+)?|[<>=≤≥+]+")
_GENERIC_WORDS = {"the", "classifier", "regressor", "model"}
_NEGATIONS = {"no", "not", "non", "without"}
_MIN_PREFIX_LENGTH = 4
_MAX_KEY_COUNT = 20


def _split_words(name: str) -> list[str]:
    words = (word.casefold() for word in _WORD_PATTERN.findall(name))
    return [word for word in words if word not in _GENERIC_WORDS]


def _is_same_stem(first: str, second: str) -> bool:
    prefix, word = sorted((first, second), key=len)
    is_stem = prefix.isalpha() and len(prefix) >= _MIN_PREFIX_LENGTH
    return word.startswith(prefix) if is_stem else word == prefix


def _is_word_subset(words: Collection[str], other_words: Collection[str]) -> bool:
    return bool(words) and all(any(_is_same_stem(a, b) for b in other_words) for a in words)


def _has_same_negation(words: Collection[str], other_words: Collection[str]) -> bool:
    return _NEGATIONS.isdisjoint(words) == _NEGATIONS.isdisjoint(other_words)


def is_unambiguous_alias(actual: str, expected: str, alternatives: Collection[str]) -> bool:
    """Return whether `actual` has words or the initials of `expected`, and of no alternative.

    >>> [is_unambiguous_alias(x, "random forest", ["extra forest"]) for x in ("RF", "forest")]
    [True, False]
    """
    words, expected_words = _split_words(actual), _split_words(expected)

    def is_acronym(other_words: list[str]) -> bool:
        return len(other_words) > 1 and words == ["".join(word[0] for word in other_words)]

    is_alias = is_acronym(expected_words) or bool(words and set(words) <= set(expected_words))
    is_ambiguous = any(
        is_acronym(other_words) or _is_word_subset(words, other_words)
        for other_words in map(_split_words, alternatives)
    )
    return is_alias and _has_same_negation(words, expected_words) and not is_ambiguous


def _get_distinguishing_words(keys: Sequence[str]) -> list[set[str]]:
    word_sets = [set(_split_words(key)) for key in keys]
    common_words = set.intersection(*word_sets)
    return [words - common_words for words in word_sets]


def match_keys(actual: Sequence[str], expected: Sequence[str]) -> list[int] | None:
    """Return the index in `actual` of each key of `expected`, if their words pair them uniquely.

    >>> match_keys(["test_r2", "training_r2"], ["train", "test"])
    [1, 0]
    """
    if not 1 < len(actual) == len(expected) <= _MAX_KEY_COUNT:
        return None
    actual_word_sets, indices = _get_distinguishing_words(actual), []
    for expected_words in _get_distinguishing_words(expected):
        candidates = [
            index
            for index, words in enumerate(actual_word_sets)
            if _is_word_subset(expected_words, words) and _has_same_negation(words, expected_words)
        ]
        if len(candidates) != 1:
            return None
        indices += candidates
    return indices if len(set(indices)) == len(indices) else None


def _iter_strings(node: ast.expr | None) -> Iterator[str]:
    match node:
        case ast.Constant(str(text)):
            yield text
        case ast.IfExp(_, body, orelse):
            yield from (*_iter_strings(body), *_iter_strings(orelse))


def find_literal_alternatives(modules: Sequence[ast.Module]) -> list[set[str]]:
    """Return each group of string literals in one conditional, collection or variable."""
    groups: defaultdict[object, set[str]] = defaultdict(set)
    for node in (node for module in modules for node in ast.walk(module)):
        match node:
            case ast.Assign([ast.Name(name)], value):
                groups[name].update(_iter_strings(value))
            case ast.IfExp():
                groups[node].update(_iter_strings(node))
            case ast.List(items) | ast.Tuple(items) | ast.Set(items) | ast.Dict(items):
                groups[node].update(text for item in items for text in _iter_strings(item))
    return [group for group in groups.values() if len(group) > 1]
