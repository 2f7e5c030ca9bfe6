"""The `encoder` featurizer: what can be said of mentions in any language, with no trees."""

from itertools import pairwise

import numpy as np
from attrs import frozen

from corefkit.arrays import Floats, Ints, runs
from corefkit.candidates import Candidates
from corefkit.columns import Categories, Columns, prefixed
from corefkit.mentions import Mentions

_ANAPHORS_AT_ONCE = 96


@frozen
class EncoderFeatures:
    """How alike two mentions' vectors are in each layer, with their distance and their strings."""

    needs = ("vectors",)

    def anaphor(self, mentions: Mentions) -> Columns:
        schemes = Categories.of(document.guidelines for document in mentions.words.documents)
        return {"scheme": schemes[mentions.document], **prefixed("m_", _own(mentions))}

    def candidate(self, mentions: Mentions) -> Columns:
        return prefixed("c_", _own(mentions))

    def pair(self, candidates: Candidates) -> Columns:
        mentions, m, c = candidates.mentions, candidates.anaphor, candidates.candidate
        words, text = mentions.words, mentions.derive(_lower_text)
        speaker, last = words.turn[0].codes[mentions.first], mentions.stop - 1
        return {
            "head_cosine": _cosines(candidates, mentions.head),
            "last_cosine": _cosines(candidates, last),
            "log_mentions_apart": np.log(m - c),
            "log_sentences_apart": np.log1p(mentions.sentence[m] - mentions.sentence[c]),
            "log_words_apart": np.log1p((mentions.first[m] - mentions.stop[c]).clip(0)),
            "lies_inside": mentions.stop[m] <= mentions.stop[c],
            "equal_text": text[m] == text[c],
            "equal_last_word": words.lower.codes[last[m]] == words.lower.codes[last[c]],
            "other_speaker": speaker[m] != speaker[c],
        }


def cosines(mentions: Mentions, one: Ints, other: Ints) -> Floats:
    """[layers, one, other], for the vectors of some tokens. Those in int8 multiply exactly."""
    a, b = (mentions.words.vectors(t).swapaxes(0, 1).astype(np.float32) for t in (one, other))
    size_a, size_b = (np.sqrt(np.einsum("lnw,lnw->ln", x, x)).clip(1e-6) for x in (a, b))
    table: Floats = a @ b.swapaxes(1, 2) / size_a[:, :, None] / size_b[:, None]
    return table


def _cosines(candidates: Candidates, token: Ints) -> Floats:
    """[pairs, layers], for one token of each mention."""
    mentions, m, c = candidates.mentions, candidates.anaphor, candidates.candidate
    parts = []
    for low, high in pairwise(runs(m // _ANAPHORS_AT_ONCE).tolist()):
        (one, row), (other, column) = (
            np.unique(token[x[low:high]], return_inverse=True) for x in (m, c)
        )
        parts.append(cosines(mentions, one, other)[:, row, column].T)
    layers = next(
        (d.vectors.shape[1] for d in mentions.words.documents if d.vectors is not None), 0
    )
    return np.concatenate([np.empty((0, layers), dtype=np.float32), *parts])


def _own(mentions: Mentions) -> Columns:
    odds = mentions.score.clip(0.01, 0.99)
    return {"log_length": np.log(mentions.stop - mentions.first), "odds": np.log(odds / (1 - odds))}


def _lower_text(mentions: Mentions) -> Ints:
    return mentions.text.map(str.lower).codes
