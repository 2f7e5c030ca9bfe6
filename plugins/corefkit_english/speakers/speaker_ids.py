"""The people of a batch, as keys: integers that are equal where one person is likely meant.

A token's own position is the key of last resort.
"""

import re

import numpy as np

from corefkit.arrays import Ints, joint_key
from corefkit.mentions import Form, Gender, Mentions, Number
from corefkit_english.grammar import pronoun_features
from corefkit_english.names.parts import Name, names_of, parse_name
from corefkit_english.speakers.speech import speech_of

_JOINTS = re.compile(r"(?<=[a-z])(?<!Mc)(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_")
_PRONOUN_REACH = 300
"""How many tokens back the person whom "he said" stands for is looked for."""


def parse_label(label: str) -> Name:
    """The name in a speaker's label, which may be written as "RuthWard" or "ruth_ward"."""
    return parse_name(_JOINTS.sub(" ", label))


class SpeakerIds:
    """The keys of a batch."""

    def __init__(self, mentions: Mentions) -> None:
        words = mentions.words
        self.mentions = mentions
        self.pronouns = words.derive(pronoun_features)
        self.key = np.arange(len(words))
        is_person = mentions.type.isin("person") | (mentions.type.codes < 0)
        is_one = is_person & (mentions.number != Number.PLURAL) & (mentions.person == 3)
        rows = np.flatnonzero(is_one & (mentions.form >= Form.NAME))
        names = mentions.derive(names_of)
        identity = np.full(len(words), -1)
        np.maximum.at(identity, mentions.head, mentions.identity.codes)
        identity = identity[mentions.head[rows]]
        spelling = np.where(
            names.text.codes[rows] < 0,
            words.lower.codes[mentions.head[rows]],
            ~names.text.codes[rows],
        )
        group = joint_key(mentions.document[rows], identity, np.where(identity < 0, spelling, 0))
        self.key[mentions.head[rows]] = len(words) + group
        self.size = len(words) + len(rows)
        self.gender = np.zeros(self.size, dtype=np.int8)
        self.gender[: len(words)] = self.pronouns.gender
        np.maximum.at(self.gender, len(words) + group, mentions.gender[rows])
        self.added: list[int] = []
        self._named = rows[names.text.codes[rows] >= 0]
        self._labels: dict[tuple[int, str], int] = {}
        self._by_word: dict[tuple[int, str], int] | None = None
        self._guess_pronouns(rows)

    def _guess_pronouns(self, people: Ints) -> None:
        """A narrator's "he" or "she" gets the key of the last subject that it could stand for."""
        mentions, words = self.mentions, self.mentions.words
        narrated = ~words.derive(speech_of).quoted
        heads = mentions.head[people]
        heads = np.unique(heads[narrated[heads] & words.relation[heads].isin("nsubj")])
        for gender in (Gender.MASCULINE, Gender.FEMININE):
            own = self.gender[self.key[heads]]
            fitting = heads[(own == gender) | ((own == 0) & words.upos[heads].isin("PROPN"))]
            pronouns = np.flatnonzero(narrated & (self.pronouns.gender == gender))
            last = np.append(fitting, -1)[np.searchsorted(fitting, pronouns) - 1]
            near = (last >= words.document_offsets[words.document[pronouns]]) & (
                pronouns - last < _PRONOUN_REACH
            )
            self.key[pronouns[near]] = self.key[last[near]]

    def new(self, gender: int = Gender.UNKNOWN) -> int:
        """The key of somebody whom no mention names."""
        self.added.append(gender)
        return self.size + len(self.added) - 1

    def labelled(self, document: int, label: str, token: int) -> int:
        """The key of a speaker's label: that of the document's mentions of that name, if any."""
        if (document, label) not in self._labels:
            name = parse_label(label)
            index = self._index()
            words = [" ".join(name.words), name.last, name.first]
            key = next((index.pop((document, w)) for w in words if (document, w) in index), None)
            if token >= 0 and (key is None or self.pronouns.person[token] == 1):
                key = int(self.key[token])
            self._labels[document, label] = self.new(name.gender) if key is None else key
        if token >= 0:
            self.key[token] = self._labels[document, label]
        return self._labels[document, label]

    def _index(self) -> dict[tuple[int, str], int]:
        if self._by_word is None:
            mentions, rows = self.mentions, self._named
            names = mentions.derive(names_of)
            columns = (
                mentions.document[rows],
                names.text.codes[rows],
                self.key[mentions.head[rows]],
            )
            self._by_word = {}
            for document, code, key in dict.fromkeys(
                zip(*(c.tolist() for c in columns), strict=True)
            ):
                name = names.parsed[code]
                for word in filter(None, (" ".join(name.words), name.last, name.first)):
                    self._by_word.setdefault((document, word), key)
        return self._by_word
