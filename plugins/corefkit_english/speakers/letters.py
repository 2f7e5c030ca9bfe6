"""E-mails and letters, each of which is one turn by its sender."""

import re
from itertools import pairwise

import numpy as np

from corefkit.lines import QUOTED_LINE
from corefkit.words import Words
from corefkit_english.lexicons.first_names import first_names
from corefkit_english.names.parts import parse_name
from corefkit_english.speakers.utterances import Source, Utterance

_HEADERS = re.compile(
    r"^From: .*\n(?:(?:To|Cc|Bcc|Date|Sent|Subject|Reply-To): .*\n)+", re.MULTILINE
)
_PARTY = re.compile(
    r"""^(From|To): +"?([^\W\d_][^<>,;@"\r\n]*?)"?(?: *<[^<>\n]*>)?\s*$""", re.MULTILINE
)
_OTHERS_WORDS = re.compile(rf"{QUOTED_LINE.pattern}|^(?:From: |----|.*\bwrote:\s*$)", re.MULTILINE)
_NAME = r"[^\W\d_a-z][\w'’-]*\.?(?: [^\W\d_a-z][\w'’-]*\.?){0,3}"
_HELLO = r"(?i:(?:my )?dear(?:est)?|hi|hello|hey|good (?:morning|afternoon))\b,?"
_GREETING = re.compile(
    rf"^[ \t]*(?:(?:{_HELLO} |(?=(?:Dr|Mr|Mr?s|Prof)\b.*[,:]\s*$))({_NAME})"
    rf"|{_HELLO}(?: [\w.'’/]+){{0,4}})[,:!]?[ \t]*\r?$",
    re.MULTILINE,
)
_FORMAL = r"(?:\w+ )?(?:cordially|faithfully|regards|respectfully|sincerely|truly|wishes|yours)"
"""These may share a line with the name, where "Thanks, Tom" would be said to Tom."""
_CLOSINGS = f"{_FORMAL}|all the best|best|cheers|love|(?:many )?thanks?|take care|warmly|with|your"
_SIGNATURE = re.compile(
    rf"^[ \t]*(?i:(?:{_CLOSINGS})\b(?: [\w&]+){{0,4}}[,.!]?[ \t]*\r?\n\s*|(?:{_FORMAL}), )"
    rf"({_NAME})[ \t]*\r?$",
    re.MULTILINE,
)
_LONGEST_LETTER = 20_000
"""Characters. A signature further from the greeting is another letter's."""


def emails(words: Words, number: int) -> list[Utterance]:
    """The body of each message with a named sender, up to the first words that it quotes."""
    text, turns = words.documents[number].text, []
    for headers in _HEADERS.finditer(text):
        quoted = _OTHERS_WORDS.search(text, headers.end())
        body = _tokens(words, number, headers.end(), quoted.start() if quoted else len(text))
        turn = Utterance([body], Source.LABEL)
        for party in _PARTY.finditer(text, *headers.span()):
            head = _head(words, number, *party.span(2))
            if party[1] == "From":
                turn.speaker, turn.speaker_name = head, party[2]
            else:
                turn.addressee, turn.addressee_name = head, party[2]
        if turn.speaker_name and body[0] < body[1]:
            turns.append(turn)
    return turns


def letters(words: Words, number: int) -> list[Utterance]:
    """What lies between a line such as "Dear Ann," and a closing with a person's name below it."""
    text, turns = words.documents[number].text, []
    for greeting, following in pairwise([*_GREETING.finditer(text), None]):
        assert greeting
        start, end = greeting.end(), following.start() if following else len(text)
        signed = _SIGNATURE.search(text, start, min(end, start + _LONGEST_LETTER))
        if not signed or _OTHERS_WORDS.search(text, start, signed.start()):
            continue
        name, body = parse_name(signed[1]), _tokens(words, number, start, signed.start(1))
        if (name.title or name.first in first_names()) and body[0] < body[1]:
            sender = _head(words, number, *signed.span(1))
            reader = _head(words, number, *greeting.span(1)) if greeting[1] else -1
            turns.append(Utterance([body], Source.LABEL, sender, reader, signed[1], greeting[1]))
    return turns


def _tokens(words: Words, number: int, start: int, end: int) -> tuple[int, int]:
    first, stop = words.covering(number, np.array([start]), np.array([end]))
    return int(first[0]), int(stop[0])


def _head(words: Words, number: int, start: int, end: int) -> int:
    first, stop = _tokens(words, number, start, end)
    return first + int(words.depth[first:stop].argmin()) if first < stop else -1
