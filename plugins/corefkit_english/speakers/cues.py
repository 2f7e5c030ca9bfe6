"""Which chains may speak or hear each utterance, and what the text around it says of each."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from corefkit.arrays import Bools, Floats, Ints
from corefkit.mentions import Form, Gender
from corefkit.words import Words
from corefkit_english.lexicons.titles import TITLE_GENDERS
from corefkit_english.speakers.cast import SEXES, Cast
from corefkit_english.speakers.turn_taking import NOBODY
from corefkit_english.speakers.utterances import Source, Utterance

MOST_CANDIDATES = 12
RULED_OUT = "is not the one who is tagged"
RELATIVE = "is the relative in the tag"
OWN_PARAGRAPH = "acts in its paragraph"
NOT_IN_THE_CAST = "has no name, though a cast is listed"
_TAGS = {Form.NAME: "name", Form.PRONOUN: "pronoun"}
_MOST_MENTIONS = 400
"""How many mentions are looked at, on each side."""
_NEAR = 100
"""In tokens. It matters where a text has lost its paragraphs."""
_FADING = {
    "narrated": (-60, -600, 60),
    "narrated by name": (-150, -1000, 300),
    "subject": (-30, -200, 30),
    "subject by name": (-150, 150),
    "tagged": (-300, 300),
    "tagged by name": (-1000, 1000),
    "called": (-300, 300),
    "named": (-200, 200),
}
"""Over how many tokens a kind of mention fades, before the utterance (negative) or after it."""
PROMINENCE = [f"{kind} {span:+}" for kind, spans in _FADING.items() for span in spans]
"""The cues that count only as a person enters a dialogue."""
_SENTENCES_BETWEEN = {0: "none", 1: "a sentence", 4: "short", 12: "long"}
_SET_OFF = re.compile(r"""[,"“‘]\s*(\w+)(?:['’]am)?\s*(?:[,!?;]|(?<![MD]r)(?<!Mrs|.Ms)\.)""")
_CALLS = TITLE_GENDERS | dict.fromkeys(["mamma", "mama", "ma"], Gender.FEMININE)
_VERBS = {
    "continued": {"added", "continued", "resumed", "pursued", "went"},
    "replied": {"replied", "answered", "returned", "rejoined", "retorted", "responded"},
}

Cues = dict[int, dict[str, float]]
"""For each candidate chain, with `NOBODY` first, how strongly each cue holds."""


def cues_of(cast: Cast, utterances: Sequence[Utterance]) -> Iterator[Cues]:
    """Those of each utterance of one document."""
    words, heads = cast.mentions.words, cast.mentions.head[cast.rows]
    document = words.document[utterances[0].spans[0][0]]
    low, high = np.searchsorted(heads, words.document_offsets[document : document + 2])
    edges = [-1, *(at for u in utterances for at in (u.spans[0][0], u.spans[-1][1])), len(words)]
    for turn, utterance in enumerate(utterances):
        at = np.searchsorted(heads, utterance.spans[0][0])
        near = slice(max(at - _MOST_MENTIONS, low), min(at + _MOST_MENTIONS, high))
        yield _Scene(cast, utterance, near, heads[near]).cues(edges[2 * turn], edges[2 * turn + 3])


class _Scene:
    """An utterance, with the mentions of people around it."""

    def __init__(self, cast: Cast, utterance: Utterance, near: slice, heads: Ints) -> None:
        self.cast, self.utterance, self.heads = cast, utterance, heads
        self.chains = cast.chain[cast.rows[near]]
        self.kinds = {kind: wanted[near] for kind, wanted in cast.kinds.items()}
        self.first, self.stop = utterance.spans[0][0], utterance.spans[-1][1]
        self.tag = cast.row_at.get(utterance.speaker) if utterance.source >= Source.VERB else None
        self.gender = Gender.UNKNOWN if self.tag is None else cast.mentions.gender[self.tag]
        self.owner = NOBODY if self.tag is None else cast.owner(utterance.speaker)
        self.relatives = [] if self.owner == NOBODY else self._relatives()

    def cues(self, previous: int, following: int) -> Cues:
        """The two tokens are where the turn before stops, and where the next one begins."""
        found: Cues = {NOBODY: {"nobody": 1}}
        for cue, chain in self._pointed_at(previous, following):
            if chain != NOBODY and (chain in found or len(found) < MOST_CANDIDATES - 3):
                found.setdefault(chain, {})[cue] = 1
        people, salience = self._salience()
        for chain in people[np.argsort(-salience.sum(axis=0), kind="stable")].tolist():
            if len(found) < MOST_CANDIDATES:
                found.setdefault(chain, {})
        for chain, values in zip(people.tolist(), salience.T, strict=True):
            if chain in found:
                found[chain] |= zip(PROMINENCE, values.tolist(), strict=True)
        for chain in found.keys() & self._between("named", self.first, self.stop):
            found[chain]["named inside"] = 1
        called = self._called_gender()
        for chain, cues in found.items():
            cues |= dict.fromkeys(self._traits(chain, called), 1)
        return found

    def _pointed_at(self, previous: int, following: int) -> Iterator[tuple[str, int]]:
        """The cues that single a chain out, the strongest first."""
        cast, utterance, words = self.cast, self.utterance, self.cast.mentions.words
        if self.tag is not None:
            chain, form = int(cast.chain[self.tag]), self._form()
            yield f"tag: {form}", chain
            yield f"tag: {form}, of somebody {cast.kind[chain]}", chain
            yield "owner in the tag", self.owner
            yield RELATIVE, next(iter(self.relatives), NOBODY)
        yield "told", cast.chain_at(utterance.addressee)
        for chain in self._between("called", self.first, self.stop)[:2]:
            yield "called inside", chain
        before = self.heads[self._mask("subject", previous, self.first) & ~self.kinds["tagged"]]
        after = self.heads[self._mask("subject", utterance.spans[0][1], following)]
        if self.tag is None:
            nearest = (*before[-1:], *after[:1])
            own = [t for t in nearest if words.paragraph[t] == words.paragraph[self.first]]
            if own and self.first - _NEAR < own[0] < self.stop + _NEAR:
                yield OWN_PARAGRAPH, cast.chain_at(own[0])
            if len(before):
                last = before[words.sentence[before] == words.sentence[before[-1]]]
                yield "acts just before", cast.chain_at(last[0])
                yield "acts last", cast.chain_at(last[-1])
        else:
            for kind in ("subject by name", "narrated by name"):
                fitting = filter(self._agrees, self._between(kind, -1, self.first)[::-1])
                yield f"last {kind} that fits the tag", next(fitting, NOBODY)

    def _salience(self) -> tuple[Ints, Floats]:
        """The chains nearby, and [cues, chains]: how much of each kind of mention they have."""
        people, which = np.unique(self.chains, return_inverse=True)
        is_before = self.heads < self.first
        distance = self.heads - np.where(is_before, self.first, self.stop)
        outside = (is_before | (distance >= 0)) & (self.heads != self.utterance.speaker)
        sums = []
        for kind, spans in _FADING.items():
            for span in spans:
                rows = self.kinds[kind] & outside & (is_before == (span < 0))
                sums.append(np.bincount(which[rows], np.exp(-distance[rows] / span), len(people)))
        return people, np.log1p(sums)

    def _traits(self, chain: int, called: Gender) -> Iterator[str]:
        cast = self.cast
        tagged = NOBODY if self.tag is None else cast.chain[self.tag]
        is_certain = self._form() == "name" and cast.is_person[tagged]
        is_unfit = chain != NOBODY and (chain == self.owner or not self._agrees(chain))
        if chain != tagged and (is_certain or is_unfit):
            yield RULED_OUT
        if chain == NOBODY:
            return
        if chain in self.relatives:
            yield RELATIVE
        if cast.is_unlisted[chain] and (chain != tagged or cast.kind[chain] == "nameless"):
            yield NOT_IN_THE_CAST
        yield str(cast.kind[chain])
        yield from (f"{least} mentions" for least in (2, 5, 20) if cast.size[chain] >= least)
        yield from (f"{least} tags" for least in (1, 3) if cast.tags[chain] >= least)
        if self.gender in SEXES and self.gender == cast.gender[chain]:
            yield "gender of the tag"
        if called and cast.gender[chain]:
            yield "gender of the call" if called == cast.gender[chain] else "other gender"
        if self.tag is not None and (self._form() == "I") != (cast.kind[chain] == "narrator"):
            yield "other person than the tag"

    def _relatives(self) -> list[int]:
        """Who "her mother" may be. If "her" has none, it may mean one who was named lately."""
        token, owner = self.utterance.speaker, self.owner
        named = self._between("narrated by name", -1, token)[:-10:-1]
        for one in (owner, *(c for c in named if self.cast.gender[c] == self.cast.gender[owner])):
            if found := list(filter(self._agrees, self.cast.relatives(token, one))):
                return found
        return []

    def _form(self) -> str:
        if self.tag is None:
            return "none"
        if self.cast.mentions.person[self.tag] == 1:
            return "I"
        return _TAGS.get(Form(int(self.cast.mentions.form[self.tag])), "noun")

    def _agrees(self, chain: int) -> bool:
        return {self.gender, self.cast.gender[chain]} != {*SEXES}

    def _called_gender(self) -> Gender:
        """That of a "sir" or "mother" which is set off by a comma."""
        words = self.cast.mentions.words
        text = words.documents[int(words.document[self.first])].text
        spans = ((words.start[first], words.end[stop - 1]) for first, stop in self.utterance.spans)
        calls = (word.lower() for span in spans for word in _SET_OFF.findall(text, *span))
        return next(filter(None, map(_CALLS.get, calls)), Gender.UNKNOWN)

    def _mask(self, kind: str, first: int, stop: int) -> Bools:
        inside: Bools = self.kinds[kind] & (self.heads >= first) & (self.heads < stop)
        return inside

    def _between(self, kind: str, first: int, stop: int) -> list[int]:
        chains: list[int] = self.chains[self._mask(kind, first, stop)].tolist()
        return chains


def links_of(words: Words, utterances: Sequence[Utterance]) -> Iterator[list[str]]:
    """For each turn, what tells how it follows the one before: above all, the narration between."""

    def forms(first: int, stop: int) -> set[str]:
        return {words.lower.values[code] for code in words.lower.codes[max(first, 0) : stop]}

    yield []
    for one, other in pairwise(utterances):
        last, first = one.spans[-1][1] - 1, other.spans[0][0]
        between = range(words.sentence[last] + 1, words.sentence[first])
        tags = {words.sentence[u.speaker] for u in (one, other) if u.source == Source.VERB}
        sentences = len(between) - sum(int(tag) in between for tag in tags)
        gap = next((name for most, name in _SENTENCES_BETWEEN.items() if sentences <= most), "far")
        links = ["always", f"gap {gap}"]
        if words.paragraph[last] == words.paragraph[first] and sentences > 0 and other.replies:
            links.append("one paragraph")
        if other.replies and "?" in forms(last - 1, last):
            links.append("after a question")
        around = forms(other.speaker - 2, other.speaker + 3)
        if other.source == Source.VERB:
            links += (name for name, verbs in _VERBS.items() if around & verbs)
        yield links
