"""Which chain speaks each quotation, once the mentions are linked."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np

from corefkit.arrays import Bools, Floats, Ints
from corefkit.contracts import Attribution
from corefkit.mentions import Form, Mentions, Number
from corefkit.words import Words
from corefkit_english.speakers.cast import Cast
from corefkit_english.speakers.cues import MOST_CANDIDATES, Cues, cues_of, links_of
from corefkit_english.speakers.speech import speech_of
from corefkit_english.speakers.turn_taking import MOVES, NOBODY, Dialogue, roles
from corefkit_english.speakers.utterances import Utterance

WEIGHTS = Path(__file__).parent.parent / "data" / "speakers.json"
_SURE_ENOUGH = 0.5
"""A speaker or hearer who is less likely leaves "I" and "you" where the model put them."""
_INNER = re.compile(r"""(?<=\s)(?:[“‘«]|["'](?=[A-Z]))""")


Weights = Mapping[str, Sequence[float]]
"""A cue has four: for being the speaker and the hearer, and for entering as each. A link between
two turns has one for each of `MOVES`."""


def parties(
    cues: Iterable[Cues], links: Iterable[list[str]], weights: Weights
) -> tuple[Ints, Floats]:
    """[turns, 2]: the likeliest speaker and hearer of each turn, and their probabilities."""
    moves = np.array([_weighed(dict.fromkeys(link, 1), weights, len(MOVES)) for link in links])
    candidates = np.full((len(moves), MOST_CANDIDATES), NOBODY)
    scores = np.full((*candidates.shape, 4), -np.inf)
    for turn, own in enumerate(cues):
        candidates[turn, : len(own)] = list(own)
        scores[turn, : len(own)] = [_weighed(one, weights, 4) for one in own.values()]
    forward, backward = Dialogue.of(candidates, scores[..., :2], scores[..., 2:], moves).messages()
    chances = roles(forward * backward)
    chances = chances[:, 1:] / chances.sum(axis=1, keepdims=True)
    return np.take_along_axis(candidates[:, 1:], chances.argmax(1), axis=1), chances.max(axis=1)


def _weighed(values: Mapping[str, float], weights: Weights, width: int) -> Floats:
    rows = np.array([weights.get(name, [0] * width) for name in values]).reshape(-1, width)
    total: Floats = np.fromiter(values.values(), float) @ rows
    return total


def attribution_of(mentions: Mentions, chain: Ints, listed: Bools) -> Attribution:
    """The quotations of a batch, their speakers, and whom the "I" and "you" in them mean."""
    words, cast = mentions.words, Cast(mentions, chain, listed)
    spans: list[tuple[int, int, int, float]] = []
    meant = np.full((3, len(words)), NOBODY)  # [grammatical person, tokens]
    sureness = np.zeros(meant.shape)
    everything = words.derive(speech_of).quotations
    for _, group in groupby(everything, lambda utterance: words.document[utterance.spans[0][0]]):
        utterances = list(group)
        links = links_of(words, utterances)
        people, chances = parties(cues_of(cast, utterances), links, _weights())
        for utterance, who, chance in zip(utterances, people, chances, strict=True):
            for first, stop in utterance.spans:
                spans.append((first, stop, who[0], chance[0]))
                meant[1:, first:stop], sureness[1:, first:stop] = who[:, None], chance[:, None]
    is_one = (mentions.form == Form.PRONOUN) & (mentions.number != Number.PLURAL)
    is_one &= (mentions.person < 3) & ~_is_nested(words, everything)[mentions.head]
    at = mentions.person * is_one, mentions.head
    referent = np.where(sureness[at] >= _SURE_ENOUGH, meant[at], NOBODY)
    table = np.array(spans).reshape(-1, 4).T
    first_token, stop_token, speaking = table[:3].astype(np.int64)
    return Attribution(first_token, stop_token, speaking, table[3], referent, sureness[at])


def _is_nested(words: Words, utterances: Sequence[Utterance]) -> Bools:
    """[tokens]: the rest of a quotation from where another opens in it, whose "I" is not known."""
    nested = np.zeros(len(words), dtype=bool)
    for first, stop in (span for utterance in utterances for span in utterance.spans):
        text = words.documents[int(words.document[first])].text
        if inner := _INNER.search(text, int(words.end[first]), int(words.end[stop - 1])):
            nested[first:stop] = words.end[first:stop] > inner.start()
    return nested


@cache
def _weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS.read_text("utf-8"))
    return weights
