"""Rebuild the weights that attribute quotations: python scripts/train_speakers.py

It learns from LitBank's quotations (Sims and Bamman 2020) in `litbank:train:bundled`, on the chains
of the default model, and prints how often the speaker is right in `litbank:dev`. Besides what
`corefkit data fetch litbank` brings, it needs the folders `coref/tsv` and `quotations/tsv` of
LitBank's repository in the same place.
"""

import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

import corefkit
from corefkit._pipeline.linking.links import components
from corefkit.arrays import Floats, Ints
from corefkit.document import Document, Tokens
from corefkit.mentions import Form, Mentions
from corefkit_english.speakers.cast import Cast
from corefkit_english.speakers.chain_speakers import WEIGHTS, Weights, parties
from corefkit_english.speakers.cues import (
    MOST_CANDIDATES,
    NOT_IN_THE_CAST,
    OWN_PARAGRAPH,
    PROMINENCE,
    RELATIVE,
    RULED_OUT,
    Cues,
    cues_of,
    links_of,
)
from corefkit_english.speakers.speech import speech_of
from corefkit_english.speakers.turn_taking import MOVES, NOBODY, Dialogue, moved, roles

PENALTY = 5.0
BY_CONVENTION = {
    RULED_OUT: [-20, 0, 0, 0],
    RELATIVE: [4, 0, 0, 0],
    OWN_PARAGRAPH: [2, 0, 0, 0],
    NOT_IN_THE_CAST: [0, 0, -1, -1],
}
"""The weights that are not learned. LitBank has no paragraphs and no lists of characters."""
EXPECTED = {
    "always": [0, 1, 2, 0, 0, 0, 0],
    "gap none": [0, -1, 1, 0, 0, 0, 0],
    "called inside": [-1, 2, 0, 0],
    "named inside": [-2, -1, 0, 0],
    "told": [-1, 2, 0, 0],
}
"""The penalty draws these weights here, and the others to 0.

The openings of novels mostly have two people, so they hardly show that a third keeps out.
"""
ENTERS = np.array([[1, 1], [0, 0], [0, 0], [0, 1], [1, 0], [1, 0], [0, 1]])
"""[moves, 2]: whether a new speaker enters, and a new hearer."""


class Novel(NamedTuple):
    document: Document
    quotations: list[tuple[int, int, str]]
    """The first token, the last, and the speaker."""
    mentions: list[tuple[int, int, str]]


class Example(NamedTuple):
    cues: list[Cues]
    links: list[list[str]]
    right: dict[tuple[int, int], int]
    """The chain of each turn's speaker (0) and hearer (1), where the annotation tells."""
    answers: list[tuple[int, set[int]]]
    """For each annotated quotation, its turn or -1, and the main chain of its speaker."""


def read_novel(name: str) -> Novel:
    folder = Path(os.environ["COREFKIT_DATA"]) / "litbank"

    def rows(layer: str, label: str) -> list[list[str]]:
        lines = (folder / layer / "tsv" / f"{name}.ann").read_text("utf-8").splitlines()
        return [line.split("\t")[1:] for line in lines if line.startswith(label + "\t")]

    def spans(layer: str, label: str, link: str) -> list[tuple[int, int, str]]:
        entity = {row[0]: row[1] for row in rows(layer, link)}
        return sorted(
            (firsts[int(a)] + int(b), firsts[int(c)] + int(d), entity[key])
            for key, a, b, c, d, *_ in rows(layer, label)
            if key in entity
        )

    text = (folder / "coref" / "tsv" / f"{name}.txt").read_text("utf-8")
    sentences = [line.split(" ") for line in text.rstrip("\n").split("\n")]
    firsts = [0, *accumulate(map(len, sentences))]
    quotations = spans("quotations", "QUOTE", "ATTRIB")

    # The paragraphs are lost, so they are made up. One begins where the speaker changes, after
    # three sentences of narration, and at every third shorter pause of one speaker.
    sentence = np.repeat(np.arange(len(sentences)), np.diff(firsts))
    opening = {
        firsts[sentence[first]] if sentence[first] > sentence[last] else first
        for n, ((_, last, one), (first, _, other)) in enumerate(pairwise(quotations))
        if one != other or sentence[first] - sentence[last] > (3 if n % 3 else 1)
    }
    forms = [form for forms in sentences for form in forms]
    pieces = [("\n\n" if n in opening else " ") + form for n, form in enumerate(forms)]
    ends = tuple(accumulate(map(len, pieces)))
    starts = tuple(end - len(form) for end, form in zip(ends, forms, strict=True))
    tokens = Tokens(starts, ends, tuple(sorted({*firsts[:-1], *opening})))
    document = Document("".join(pieces), name, tokens=tokens)
    return Novel(document, quotations, spans("coref", "MENTION", "COREF"))


def resolved(corpus: str) -> Iterator[tuple[Novel, Mentions, Ints]]:
    pipeline = corefkit.load()._pipeline
    for document in corefkit.read_corpus(corpus):
        novel = read_novel(document.id[: document.id.index("_brat")] + "_brat")
        if novel.quotations:
            mentions = pipeline.mentions([novel.document])
            if not mentions.words.derive(speech_of).quotations:
                continue
            links = pipeline.link([novel.document], mentions).links
            yield novel, mentions, components(links.antecedent, links.namesake)


def example(novel: Novel, mentions: Mentions, chain: Ints) -> Example:
    """A chain is the person whom most of its mentions mean. Only the best one is to be chosen."""
    annotated = {(first, last + 1): entity for first, last, entity in novel.mentions}
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    for row, span in enumerate(zip(mentions.first.tolist(), mentions.stop.tolist(), strict=True)):
        if span in annotated:
            votes[int(chain[row])][annotated[span]] += 5 if mentions.form[row] == Form.NAME else 1
    chains: dict[str, Counter[int]] = defaultdict(Counter)
    for number, count in votes.items():
        entity, share = count.most_common(1)[0]
        chains[entity][number] = share

    words = mentions.words
    utterances = words.derive(speech_of).quotations
    cues = list(cues_of(Cast(mentions, chain, np.zeros(len(chain), dtype=bool)), utterances))
    turn_at = {t: n for n, u in enumerate(utterances) for span in u.spans for t in range(*span)}
    is_you = words.lower.isin("you", "your", "yourself", "thou", "thee", "thy")
    right, answers = {}, []
    for first, last, speaker in novel.quotations:
        turn = turn_at.get((first + last) // 2, -1)
        answers.append((turn, {number for number, _ in chains[speaker].most_common(1)}))
        told = {who for a, _, who in novel.mentions if first <= a <= last and is_you[a]} - {speaker}
        for role, who in enumerate([speaker, *told] if len(told) == 1 else [speaker]):
            offered = (c for c, _ in chains[who].most_common() if c in cues[turn])
            right[turn, role] = next(offered, NOBODY)
    # A wrong tag or chain may rule the right speaker out, and nothing is to be learned from that.
    right = {
        (turn, role): c
        for (turn, role), c in right.items()
        if turn >= 0 and (role or RULED_OUT not in cues[turn][c])
        if not role or c not in (NOBODY, right[turn, 0])
    }
    return Example(cues, list(links_of(words, utterances)), right, answers)


def by_names(one: Example) -> Example:
    """The same dialogue, without the cues that rest on the model's pronouns.

    The model was trained on these novels, so they alone would teach too much trust in it.
    """
    hidden = re.compile(r"tag: pronoun|acts |(narrated|subject|tagged) [-+]")
    cues = [
        {
            chain: {c: v for c, v in own.items() if not hidden.match(c)}
            for chain, own in turn.items()
        }
        for turn in one.cues
    ]
    return one._replace(cues=cues)


def fit(examples: Sequence[Example], penalty: float = PENALTY) -> Weights:
    """The weights that make the annotated speakers and hearers likeliest."""
    seen = {cue for one in examples for turn in one.cues for cues in turn.values() for cue in cues}
    names = sorted(seen - BY_CONVENTION.keys())
    kinds = sorted({name for one in examples for link in one.links for name in link})

    # [turns, novels, candidates]. A short dialogue is filled up with turns that nobody speaks.
    shape = max(len(one.cues) for one in examples), len(examples), MOST_CANDIDATES
    candidates, table = np.full(shape, NOBODY), np.zeros((*shape, len(names)))
    linked = np.zeros((*shape[:2], len(kinds)))
    free, annotated = allowed = np.full((2, *shape, 2), -np.inf)
    allowed[..., 0, :] = 0
    for novel, one in enumerate(examples):
        for turn, link in enumerate(one.links):
            linked[turn, novel] = [kind in link for kind in kinds]
            for place, (chain, cues) in enumerate(one.cues[turn].items()):
                at = turn, novel, place
                candidates[at], table[at] = chain, [cues.get(name, 0) for name in names]
                free[at] = BY_CONVENTION[RULED_OUT][:2] if RULED_OUT in cues else 0
                fits = [one.right.get((turn, role), chain) == chain for role in (0, 1)]
                annotated[at] = np.where(fits, free[at], -np.inf)
    is_offered = np.where(np.isinf(free), -np.inf, 0)
    columns = np.repeat([[name not in PROMINENCE, True] for name in names], 2, axis=1)
    table, linked = (csr_array(rows.reshape(-1, rows.shape[-1])) for rows in (table, linked))

    def parts(weights: Floats) -> tuple[Floats, Floats]:
        cues, moves = np.split(weights, [4 * len(names)])
        return cues.reshape(-1, 4), moves.reshape(-1, len(MOVES))

    def partition(weights: Floats, allowed: Floats) -> tuple[float, Floats]:
        """The log of the total weight of the allowed sequences, and its gradient."""
        of_cues, of_moves = parts(weights)
        own, prominence = np.split((table @ of_cues).reshape(*shape, 4), 2, axis=3)
        moves = (linked @ of_moves).reshape(*shape[:2], -1)
        field = Dialogue.of(candidates, own + allowed, prominence + is_offered, moves)
        forward, backward = field.messages()

        # [moves, turns, novels, candidates, 2]: the chance of each move, with who has each role.
        same, entering = field.same(slice(-1), slice(1, None)), field.entering
        ways = moved(forward[:-1], same, np.ones(entering[1:].shape), entering[1:])
        taken, ahead = np.zeros((len(MOVES), *entering.shape)), (field.evidence * backward)[1:]
        taken[0, 0] = roles(forward[0] * backward[0])
        taken[:, 1:] = [roles(way * ahead) for way in ways]
        taken *= np.moveaxis(field.moves, 2, 0)[..., None, None]
        taken /= taken.sum(axis=(0, 3), keepdims=True)
        entered = (taken * ENTERS[:, None, None, None]).sum(axis=0)
        entered -= entered.sum(axis=2, keepdims=True) * entering
        of_cues = table.T @ np.append(taken.sum(axis=0), entered, axis=3).reshape(-1, 4) * columns
        of_moves = linked.T @ taken[..., 0].sum(axis=3).reshape(len(MOVES), -1).T
        return np.log(forward.sum(axis=(2, 3))).sum(), np.append(of_cues, of_moves)

    def loss(weights: Floats) -> tuple[float, Floats]:
        (whole, slope), (right, own) = partition(weights, free), partition(weights, annotated)
        away = weights - start
        return whole - right + penalty * away @ away / 2, slope - own + penalty * away

    widths = dict.fromkeys(names, 4) | dict.fromkeys(kinds, len(MOVES))
    start = np.concatenate([EXPECTED.get(name, np.zeros(width)) for name, width in widths.items()])
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 30}).x
    rows = (row for part in parts(best.round(2)) for row in part.tolist())
    return dict(zip(names + kinds, rows, strict=True)) | BY_CONVENTION


def accuracy(examples: Sequence[Example], weights: Weights) -> str:
    """How many annotated quotations get their speaker's main chain."""
    results = []
    for cues, links, _, answers in examples:
        people, chance = parties(cues, links, {**weights, OWN_PARAGRAPH: [0] * 4})
        results += [
            (t >= 0 and people[t, 0] in chains, chance[t, 0] * (t >= 0)) for t, chains in answers
        ]
    right, chance = np.array(results).T
    sure = chance >= 0.8
    return (
        f"{right.mean():.1%} of {len(right)} quotations are right, and {right[sure].mean():.1%} "
        f"of the {sure.sum()} with a confidence of 0.8 or more"
    )


if __name__ == "__main__":
    train, dev = (
        [example(*one) for one in resolved(corpus)]
        for corpus in ("litbank:train:bundled", "litbank:dev")
    )
    learned = fit([*train, *map(by_names, train)])
    lines = (f"{json.dumps(name)}: {json.dumps(row)}" for name, row in learned.items())
    WEIGHTS.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    print("litbank:dev:", accuracy(dev, learned))
