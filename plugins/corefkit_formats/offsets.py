"""Offsets that were counted in another way than by the code points of the text as it is now."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator

from corefkit.document import Span

Shift = Callable[[int], int]
"""From an offset in a file's annotation to one in the text."""


def countings(text: str, stray: bool = False) -> Iterator[Shift]:
    """The ways in which an annotation may have counted, the proper one first.

    With `stray`, it may also have counted one character that stood before the text.
    """
    for seen, shift in _line_endings(text):
        yield shift
        if places := _counted_twice("[\U00010000-\U0010ffff]", seen):  # UTF-16 units
            yield then(_narrowing(places), shift)
    if stray:
        yield from (then(lambda offset: offset - 1, shift) for shift in countings(text))


def _line_endings(text: str) -> Iterator[tuple[str, Shift]]:
    """The text as a tool may have seen it: as it is, with CRLF as one character, or LF as two."""
    yield text, lambda offset: offset
    if endings := [match.start() - n for n, match in enumerate(re.finditer("\r\n", text))]:
        yield text.replace("\r\n", "\n"), lambda offset: offset + bisect_left(endings, offset)
    if places := _counted_twice("(?<!\r)\n", text):
        yield re.sub("(?<!\r)\n", "\r\n", text), _narrowing(places)


def _counted_twice(pattern: str, text: str) -> list[int]:
    return [match.start() + n for n, match in enumerate(re.finditer(pattern, text))]


def then(first: Shift, second: Shift) -> Shift:
    """One shift after the other."""
    return lambda offset: second(first(offset))


def best_counting(shifts: Iterable[Shift], mistakes: Callable[[Shift], int]) -> Shift:
    """The first way of counting that makes no mistakes, or else the one that makes fewest."""
    tried = []
    for shift in shifts:
        if not (count := mistakes(shift)):
            return shift
        tried.append((count, shift))
    return min(tried, key=lambda pair: pair[0])[1]


def trimmed(text: str, start: int, end: int) -> Span:
    """The span without white space at its ends."""
    words = text[start:end]
    start += len(words) - len(words.lstrip())
    return start, start + len(words.strip())


def same_words(first: str, second: str) -> bool:
    """Whether two strings differ at most in the white space between their words."""
    edges = (first[:1] + first[-1:], second[:1] + second[-1:])
    return first == second or (edges[0] == edges[1] and first.split() == second.split())


def _narrowing(places: list[int]) -> Shift:
    return lambda offset: offset - bisect_left(places, offset)
