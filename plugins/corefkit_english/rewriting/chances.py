"""How likely a replacement is to be right: a logistic regression on its links and its context.

`scripts/fit_rewriting.py` fits the weights. They read only calibrated confidences and the
words, so they serve every model.
"""

import json
from collections import Counter, defaultdict
from functools import cache
from importlib.resources import files
from itertools import accumulate
from math import exp, log, log1p

from corefkit.mentions import Gender, Mentions, Number
from corefkit_english.lexicons.pronouns import PRONOUNS, Pronoun
from corefkit_english.rewriting.link_paths import Path
from corefkit_english.rewriting.parsed_text import ParsedText
from corefkit_english.rewriting.referents import Referents
from corefkit_english.speakers.mention_speakers import speakers_of

WEIGHTS = files("corefkit_english") / "data" / "rewriting.json"

_NEAR = 40
"""Tokens."""
_MOST_RIVALS = 20
_MOST_GAIN = 2.5
"""No context makes a replacement more than so many times as likely as its weakest link."""
_USUAL_IN_A_CHAT = {"other utterance": 0.0, "talk": 0.0}
"""In a corpus these mark loose speech, but every chat has them."""


class Chances:
    """The replacements of one document."""

    def __init__(self, mentions: Mentions, referents: Referents) -> None:
        self._text, self._referents = mentions.words.derive(ParsedText), referents
        self._head, self._sentence = mentions.head.tolist(), mentions.sentence.tolist()
        self._utterance = mentions.derive(speakers_of).utterance.tolist()
        self._type, self._gender = mentions.type.tolist(), mentions.gender.tolist()
        self._row = {self._head[row]: row for row in referents.chain}
        opening = int(mentions.words.document_offsets[mentions.document[0]])
        self._tokens = range(opening, max(self._head) + 1)
        self._counts: dict[Pronoun | None, list[int]] = {}
        self._noun_before: dict[int, int] = {}
        """The last name or description of its chain before each mention, or else the mention."""
        self._nouns: dict[int, Counter[str]] = defaultdict(Counter)
        """The head words of each chain's names and descriptions."""
        latest: dict[int, int] = {}
        for row, chain in sorted(referents.chain.items()):
            self._noun_before[row] = latest.get(chain, row)
            if row in referents.own:
                latest[chain] = row
                self._nouns[chain][self._text.lower[referents.own[row].head]] += 1

    def of(self, row: int, path: Path) -> float:
        """The chance that a mention means what the path leads to."""
        if not path.doubt and row in self._referents.given:
            return 1.0
        if row in self._referents.to_topic and path.doubt <= -log(path.last):
            return path.last  # the topic stays in mind, however far back it lies
        weights = _weights()[self.kind(row)]
        signs = self.signs(row, path)
        if self._referents.is_conversation and row not in self._referents.own:
            signs |= _USUAL_IN_A_CHAT
        odds = weights["bias"] + sum(weights[name] * value for name, value in signs.items())
        return min(1 / (1 + exp(-odds)), _MOST_GAIN * path.weakest)

    def kind(self, row: int) -> str:
        """The set of weights that a mention takes."""
        return "description" if row in self._referents.own else "pronoun"

    def signs(self, row: int, path: Path) -> dict[str, float]:
        """What speaks for or against a replacement."""
        text, head, short = self._text, self._head[row], self._referents.own[path.source]
        signs = {"weakest link": _logit(path.weakest), "own link": _logit(path.last)}
        if row in self._referents.own:
            return signs
        noun, nouns = self._noun_before[row], self._nouns[self._referents.chain[row]]
        rivals = self._rivals(PRONOUNS.get(text.lower[head]), self._head[noun] + 1, head)
        near = text.lower[max(head - _NEAR, self._tokens.start) : head]
        return signs | {
            "nouns": log(nouns.total()),
            "share of nouns": nouns[text.lower[short.head]] / nouns.total(),
            "after a subject": text.relation[self._head[noun]] == "nsubj",
            "rivals": log1p(min(rivals, _MOST_RIVALS)),
            "sentences with rivals": log1p(self._sentence[row] - self._sentence[noun])
            * (rivals > 0),
            "comes first": noun == row,
            "other utterance": self._utterance[row] != self._utterance[path.source],
            "length of description": log(short.stop - short.first) * (not short.is_name),
            "talk": log1p(sum(word in ("i", "we", "you") for word in near)),
        }

    def _rivals(self, pronoun: Pronoun | None, first: int, stop: int) -> int:
        """How many of the nouns in a stretch the pronoun would agree with."""
        if pronoun not in self._counts:
            agreeing = (self._agrees(pronoun, token) for token in self._tokens)
            self._counts[pronoun] = list(accumulate(agreeing, initial=0))
        counts, opening = self._counts[pronoun], self._tokens.start
        return max(counts[stop - opening] - counts[first - opening], 0)

    def _agrees(self, pronoun: Pronoun | None, token: int) -> bool:
        text, tag = self._text, self._text.xpos[token]
        if pronoun is None or text.relation[token] in ("compound", "flat"):
            return False
        if pronoun.number == Number.PLURAL:
            return tag in ("NNS", "NNPS")
        if pronoun.gender == Gender.NEUTER or tag not in ("NN", "NNP"):
            return tag in ("NN", "NNP")
        if (row := self._row.get(token)) is None:
            return tag == "NNP" or not text.may_be_a_thing[token]
        return self._type[row] == "person" and self._gender[row] in (Gender.UNKNOWN, pronoun.gender)


@cache
def _weights() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return weights


def _logit(confidence: float) -> float:
    bounded = min(confidence, 0.99)
    return log(bounded / (1 - bounded))
