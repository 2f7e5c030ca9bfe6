"""The short forms of a document's names. Each function gives groups of rows that name one thing."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from corefkit.arrays import Bools
from corefkit.mentions import Mentions
from corefkit_english.lexicons.first_names import first_names
from corefkit_english.lexicons.wordnet import wordnet
from corefkit_english.names.parts import TRADES, Name, names_of

_BRACKETS = re.compile(r"\(([^()]{2,100})\)")
_ACRONYM = re.compile(r"""\s*(?:the\s)?["“]?([A-Z][A-Za-z&]{0,6}[A-Z])["”]?\s*""")
_TERM = re.compile(r"""["“]\s?([A-Z][^"“”]{0,40}?)[,.]?\s?["”]""")
_DEFINING = re.compile(
    r"(?:\s|,|\b(?:the|this|or|and|as|to|here(?:in)?(?:after)?|referred|called|known)\b)*",
    re.IGNORECASE,
)
"""The words that may stand beside a defined term. "Each" and "together" are not among them."""
_AROUND = re.compile(r"^(?:[Tt]he|[Tt]his)\s+|\s?['’]s$")
_MINOR_WORDS = frozenset(["of", "for", "and", "the", "on", "in", "to"])
_WIDEST_NAME = 20


def acronyms(mentions: Mentions) -> Iterator[list[int]]:
    """An acronym, and the one name of its document that it shortens."""
    names = mentions.derive(names_of)
    is_acronym = names.numbers([name.is_acronym for name in names.parsed]) > 0
    # An acronym's own type is a poor guess.
    for rows in _rows_of_names(mentions, is_acronym | ~mentions.type.isin("person")):
        full: dict[object, list[int]] = defaultdict(list)
        meanings: dict[object, set[object]] = defaultdict(set)
        for name in (name for name in rows if len(name.words) > 1):
            sense = _sense(name)
            meaning = name.words if sense < 0 else sense
            full[meaning] += rows[name]
            for key in (name.acronym, "".join(word[0] for word in name.words), meaning):
                # Two letters fit too many names, so they stand only for a well-known one.
                if sense >= 0 or len(str(key)) > 2:
                    meanings[key].add(meaning)
        for name in (name for name in rows if name.is_acronym):
            fitting = meanings[_sense(name)] | meanings[name.words[0]]
            if len(fitting) == 1:
                yield [*full[next(iter(fitting))], *rows[name]]


def business_names(mentions: Mentions) -> Iterator[list[int]]:
    """ "Halcyra" and "Halcyra Energy", if no other name starts with that coined word."""
    located = mentions.words.near(mentions.words.lower, mentions.first, -1).isin("in", "near")
    for rows in _rows_of_names(mentions, np.ones(len(mentions), dtype=bool)):
        bearers: dict[str, list[Name]] = defaultdict(list)
        for name in rows:
            for word in set(name.words):
                bearers[word].append(name)
        for word, family in bearers.items():
            longer = {name.words for name in family if len(name.words) > 1}
            lone = [row for name in family if len(name.words) == 1 for row in rows[name]]
            if len(longer) != 1 or not lone or located[lone].any():
                continue
            [words] = longer
            is_business = words[-1] in TRADES or any(name.company for name in family)
            is_coined = word not in first_names() and wordnet().entry(word) < 0
            if words[0] == word and is_business and is_coined and not any(n.title for n in family):
                yield [row for name in family for row in rows[name]]


def defined_terms(mentions: Mentions) -> Iterator[list[int]]:
    """What a bracket defines, as in `Acme Ltd (the "Seller")` and `heart rate (HR)`."""
    refers = mentions.derive(referring)
    bounds = np.searchsorted(mentions.document, np.arange(len(mentions.words.documents) + 1))
    for number, document in enumerate(mentions.words.documents):
        text, (low, high) = document.text, bounds[number : number + 2]
        defined: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for bracket in _BRACKETS.finditer(text):
            for term, row in _definitions(mentions, text, bracket, low, high):
                defined[term].append((row, bracket.end()))
        if not defined:
            continue
        uses = defaultdict(list)
        for row in (low + np.flatnonzero(refers[low:high])).tolist():
            uses[_bare(mentions, row)].append(row)
        for term, definitions in defined.items():
            if len({_bare(mentions, row).lower() for row, _ in definitions}) == 1:
                later = [row for row in uses[term] if mentions.start[row] >= definitions[0][1]]
                if later:
                    yield [*(row for row, _ in definitions), *later]


def _definitions(
    mentions: Mentions, text: str, bracket: re.Match[str], low: int, high: int
) -> list[tuple[str, int]]:
    """Each term that a bracket defines, with the row of the phrase that it stands for."""
    acronym, terms = _ACRONYM.fullmatch(bracket[1]), _TERM.findall(bracket[1])
    if not acronym and not (terms and _DEFINING.fullmatch(_TERM.sub("", bracket[1]))):
        return []
    stop = low + int(np.searchsorted(mentions.start[low:high], bracket.start()))
    before = [
        (row, text[mentions.start[row] : min(mentions.end[row], bracket.start())].strip())
        for row in range(max(low, stop - _WIDEST_NAME), stop)
        if mentions.end[row] == bracket.end()
        or (
            bracket.start() - 2 <= mentions.end[row] <= bracket.start()
            and not text[mentions.end[row] : bracket.start()].strip()
        )
    ]
    if acronym and (spelt := [row for row, phrase in before if _spells(phrase, acronym[1])]):
        return [(acronym[1], spelt[0])]
    # The narrowest name, or with `the` before the term, the narrowest phrase of any kind.
    is_explicit = bool(_TERM.sub("", bracket[1]).strip())
    names = mentions.derive(names_of).text
    fitting = [row for row, _ in before if names.codes[row] >= 0 or is_explicit]
    whole = [row for row in fitting if not _is_inside_name(mentions, row)]
    return [(term, whole[-1]) for term in terms] if whole else []


def _is_inside_name(mentions: Mentions, row: int) -> bool:
    """As "Ohio" is in "Bank of Ohio", and in "Acme, a company in Ohio"."""
    words, first = mentions.words, mentions.first[row]
    return bool(first) and words.lower.values[words.lower.codes[first - 1]] in ("of", "in", "at")


def _spells(phrase: str, acronym: str) -> bool:
    """Whether the letters are the initials of the phrase, with or without its minor words."""
    words = re.findall(r"[^\W_]+", re.sub(r"^(?:the|an?)\s|['’]s\b", "", phrase.lower()))
    letters = acronym.lower().replace("&", "")
    major = [word for word in words if word not in _MINOR_WORDS]
    return any("".join(word[0] for word in some) == letters for some in (words, major))


def _bare(mentions: Mentions, row: int) -> str:
    return " ".join(_AROUND.sub("", mentions.text.values[mentions.text.codes[row]]).split())


def _sense(name: Name) -> int:
    return int(wordnet().proper[wordnet().entries.get(" ".join(name.words), -1)])


def referring(mentions: Mentions) -> Bools:
    """The widest span of each head, unless it is indefinite, numbered, or part of another."""
    refers = np.zeros(len(mentions), dtype=bool)
    refers[np.unique(mentions.head * 2 + mentions.is_coordination, return_index=True)[1]] = True
    words = mentions.words
    refers &= ~words.lower.isin("a", "an", "another", "each", "every", "no")[mentions.first]
    refers &= ~words.near(words.upos, mentions.derive(names_of).last_token, 1).isin("NUM")
    return refers & ~words.relation.isin("appos", "compound")[mentions.head]


def _rows_of_names(mentions: Mentions, wanted: Bools) -> Iterator[dict[Name, list[int]]]:
    """For each document, the wanted rows that refer by each name."""
    names = mentions.derive(names_of)
    found: dict[int, dict[Name, list[int]]] = defaultdict(dict)
    rows = np.flatnonzero(wanted & mentions.derive(referring) & (names.text.codes >= 0))
    columns = (rows, mentions.document[rows], names.text.codes[rows])
    for row, document, code in zip(*(column.tolist() for column in columns), strict=True):
        found[document].setdefault(names.parsed[code], []).append(row)
    return iter(found.values())
