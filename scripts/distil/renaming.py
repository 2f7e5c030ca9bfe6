"""The same texts about people with other names, so that a network cannot learn who is who."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from attrs import evolve

from corefkit.document import Chain, Document, Mention, Span
from corefkit.gold import Key
from corefkit.mentions import Gender
from corefkit.words import Words
from corefkit_english.lexicons.first_names import first_names
from corefkit_english.lexicons.titles import TITLES

_HE_OR_SHE = ("he", "him", "his", "himself", "she", "her", "hers", "herself")
_KEEPS_GENDER = 0.7
"""Otherwise a first name gives way to one that tells nothing, and only the syntax is left."""


class Renamer:
    """The people of some labelled documents. New names are drawn from theirs."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._names = _names_by_document(documents)
        self._pools = defaultdict(list)
        for name in sorted(set().union(*self._names)):
            self._pools[_gender(name)].append(name)

    def has_people(self, number: int) -> bool:
        return bool(self._names[number])

    def new_names(self, number: int, random: np.random.Generator) -> dict[str, str]:
        """Another word for each word of a name in a document."""
        new = {}
        for name in sorted(self._names[number]):
            pool = self._pools[_gender(name) if random.random() < _KEEPS_GENDER else Gender.UNKNOWN]
            new[name] = pool[random.integers(len(pool))]
        return new


def _gender(name: str) -> Gender:
    known = first_names().get(name.lower())
    return known.gender if known and known.usual else Gender.UNKNOWN


def _names_by_document(documents: Sequence[Document]) -> list[set[str]]:
    """The words of people's names, except where a chain joins two that share none, as nicknames."""
    words = Words(documents)
    key, forms = Key.of(words, documents), words.form.tolist()
    is_name = words.upos.isin("PROPN") & words.form.apply(str.istitle, bool)
    is_name &= words.lower.apply(lambda word: word.isalpha() and word not in TITLES, bool)
    owner = np.where(words.relation.isin("flat"), words.parent, np.arange(len(words)))
    phrases = defaultdict(set)
    for token in np.flatnonzero(is_name).tolist():
        phrases[owner[token]].add(forms[token])

    head, chain = key.mentions.head, key.gold.chain
    people = set(chain[words.lower.isin(*_HE_OR_SHE)[head]].tolist())
    chains = defaultdict(list)
    for row in np.flatnonzero(np.isin(head, list(phrases))).tolist():
        chains[key.mentions.document[row], chain[row]].append(phrases[head[row]])
    names: list[set[str]] = [set() for _ in documents]
    kept: list[set[str]] = [set() for _ in documents]
    for (number, own), spellings in chains.items():
        fullest = max(spellings, key=len)
        if any(fullest.isdisjoint(spelling) for spelling in spellings):
            kept[number].update(*spellings)
        elif own in people:
            names[number].update(*spellings)
    for token, phrase in phrases.items():
        if len(phrase) > 1 and _gender(forms[token]) != Gender.UNKNOWN:
            names[words.document[token]] |= phrase
    return [set() if d.turns else a - b for d, a, b in zip(documents, names, kept, strict=True)]


def respelt(document: Document, new: dict[str, str]) -> Document:
    """The document with these words replaced, and the same trees, chains and judgements."""
    if not new:
        return document
    tokens, text = document.tokens, document.text
    assert tokens is not None
    parts: list[str] = []
    growth, at = np.zeros(len(text) + 1, dtype=np.int64), 0
    for start, end in zip(tokens.starts, tokens.ends, strict=True):
        if (name := new.get(text[start:end])) is not None:
            parts += text[at:start], name
            growth[end], at = len(name) - (end - start), end
    text, moved = "".join([*parts, text[at:]]), (np.arange(len(growth)) + growth.cumsum()).tolist()

    def span(start: int, end: int) -> Span:
        return moved[start], moved[end]

    def mention(old: Mention) -> Mention:
        start, end = span(old.start, old.end)
        return Mention(start, end, text[start:end])

    starts, ends = zip(*map(span, tokens.starts, tokens.ends), strict=True)
    return Document(
        text,
        id=document.id,
        tokens=evolve(tokens, starts=starts, ends=ends),
        syntax=document.syntax,
        chains=tuple(Chain(tuple(map(mention, chain.mentions))) for chain in document.chains),
        judgements=tuple(
            evolve(one, anaphor=span(*one.anaphor), candidate=span(*one.candidate))
            for one in document.judgements
        ),
        guidelines=document.guidelines,
    )
