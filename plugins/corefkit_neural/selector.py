"""The `neural` selector: a mention ranker on an encoder's vectors (after Lee et al. 2017)."""

from itertools import pairwise

import numpy as np
from attrs import evolve, frozen

from corefkit.arrays import Bools, Floats, Ints, blocks, offsets_of, row_max, row_softmax, runs
from corefkit.candidates import Candidates, Sets
from corefkit.contracts import Featurizer, State
from corefkit.errors import ModelError
from corefkit.gold import Gold
from corefkit.learning import PairTables
from corefkit.mentions import Mentions
from corefkit.options import nested, option
from corefkit.shortlists import shortlist
from corefkit_neural.networks.layers import Layers, Tensor, one_thread
from corefkit_neural.networks.passages import Passage, inputs_of, read
from corefkit_neural.networks.training import Trained
from corefkit_neural.pair_inputs import PairInputs, scales_of
from corefkit_neural.reach import wide_candidates

_ANAPHORS_AT_ONCE = 700
_PAIRS_AT_ONCE = 30_000
_ANAPHORS_A_STEP = 160
_LEAST_SHARE = 20
"""A document with fewer judged anaphors fills as much of a step as one with so many."""
_SAMPLED_PAIRS = 100_000
_PAIR_WEIGHT = 0.05
_IMPOSSIBLE = -1e4


@frozen
class NeuralSelector(Trained):
    """A neural ranker's shortlist, with its scores and its chains as evidence for the learner."""

    features: tuple[Featurizer, ...] = nested("featurizer", ["encoder"], "What it sees besides.")
    near: int = option(30, "How many mentions back are all considered.", low=1)
    namesakes: int = option(4, "How many are considered for each shared noun or name.", low=0)
    similar: int = option(5, "How many are considered for their like vectors.", low=0)
    shortlist: int = option(6, "The most candidates that an anaphor keeps.", low=1)
    floor: float = option(0.01, "The least probability of a kept candidate.", low=0, high=1)

    def fit(self, mentions: Mentions, gold: Gold, seed: int) -> State:
        judged = self._judged(mentions, gold)
        sample = judged.take(np.arange(0, len(judged.anaphors), len(judged) // _SAMPLED_PAIRS + 1))
        schema = PairTables.fit(self.features, sample)
        scales = scales_of(PairTables(self.features, schema).of(judged.mentions)(sample))
        state = {"inputs": inputs_of(mentions.words), "schema": schema, "scales": scales}
        return self._learned({**state, "weights": {}}, judged, gold, seed)

    def refit(self, state: State, mentions: Mentions, gold: Gold, seed: int) -> State:
        return self._learned(state, self._judged(mentions, gold), gold, seed)

    def load(self, state: State) -> "_Loaded":
        return _Loaded(
            self, state, Layers(state["weights"]), PairTables(self.features, state["schema"])
        )

    def wide(self, mentions: Mentions) -> Candidates:
        """The candidates that it ranks. It is not told the detector's scores.

        Those are too good on the detector's own training documents, which it learns from too.
        """
        unscored = evolve(mentions, score=np.ones(len(mentions)))
        return wide_candidates(unscored, self.near, self.namesakes, self.similar)

    def _judged(self, mentions: Mentions, gold: Gold) -> Candidates:
        judged = gold.judged(self.wide(mentions))
        if not gold.corefer(judged).any():
            raise ModelError("the training data gives the selector no mentions that corefer")
        return judged

    def _learned(self, state: State, judged: Candidates, gold: Gold, seed: int) -> State:
        judged = judged.take(np.flatnonzero(judged.sizes))
        inputs = PairInputs(PairTables(self.features, state["schema"]), judged.mentions, state)
        stored, units = inputs.stored_in_blocks(judged), _units(judged)
        numbered = evolve(judged, evidence={"pair": np.arange(len(judged))})

        def steps_of(random: np.random.Generator) -> list[list[Ints]]:
            order = [units[number] for number in random.permutation(len(units))]
            sizes = np.array([max(len(unit), _LEAST_SHARE) for unit in order])
            step = offsets_of(sizes)[:-1] // _ANAPHORS_A_STEP
            return [order[low:high] for low, high in pairwise(runs(step).tolist())]

        def loss(layers: Layers, step: list[Ints]) -> Tensor:
            part = numbered.take(np.concatenate(step))
            rows, index = np.unique([part.anaphor, part.candidate], return_inverse=True)
            x = self.mention_states(layers, state, inputs, part.mentions, rows)
            columns = inputs.of_pairs(stored[part.evidence["pair"]])
            scores, pairs = self.scores(layers, x, index.reshape(2, -1), columns)
            corefer = gold.corefer(part)
            total = _ranking_loss(layers, part, scores, corefer)
            return (total + _PAIR_WEIGHT * layers.binary_loss(pairs, corefer)) / _ANAPHORS_A_STEP

        return {**state, "weights": self.train("selector", state["weights"], steps_of, loss, seed)}

    def scores(
        self, layers: Layers, x: Tensor, pairs: Ints, columns: Floats
    ) -> tuple[Tensor, Tensor]:
        """[pairs] each: the score against "no antecedent", and the log-odds of the pair alone.

        `pairs` is [2, pairs]: the anaphor's and the candidate's row of the mentions' states `x`.
        """
        m, c = pairs
        width = self.width * 5 // 8

        def side(name: str, which: Ints) -> Tensor:
            return layers.take(layers.dense(name, x, width), which)

        product = side("anaphor.factor", m) * side("candidate.factor", c)
        shared = layers.dense("shared.factor", x, width // 2)
        given = layers.join(
            [product, layers.take(shared, m) * layers.take(shared, c), layers.tensor(columns)]
        )
        pair = layers.relu(
            layers.dense("pair", given, width) + side("anaphor", m) + side("candidate", c)
        )
        both = layers.dense("scores", layers.hidden("pair.second", pair, width // 2), 2)
        return both[:, 0] + product.sum(1) * (0.5 * width**-0.5) - 3, both[:, 1] - 3

    def mention_states(
        self, layers: Layers, state: State, inputs: PairInputs, mentions: Mentions, rows: Ints
    ) -> Tensor:
        """[rows, 1.5 width]: from a mention's ends, its head, its weighted mean and its columns."""
        ends = np.stack([mentions.first[rows], mentions.stop[rows] - 1, mentions.head[rows]])
        passage = Passage.around(mentions.words, ends.ravel())
        x = read(layers, passage, state["inputs"], self)
        first, last, head = np.searchsorted(passage.tokens, ends)
        weight = layers.sigmoid(layers.dense("attention", x, 1)) + 0.01
        weighted = layers.join([x * weight, weight])
        totals = weighted.cumsum(0)
        sums = layers.take(totals, last) - layers.take(totals, first) + layers.take(weighted, first)
        columns = layers.dropout(layers.tensor(inputs.of_mentions(rows)), self.dropout)
        parts = [layers.take(x, at) for at in (first, last, head)]
        given = layers.join([*parts, sums[:, :-1] / sums[:, -1:], columns])
        return layers.hidden("mention", given, self.width * 3 // 2, self.dropout)


@frozen(eq=False)
class _Loaded:
    options: NeuralSelector
    state: State
    layers: Layers
    tables: PairTables

    def select(self, mentions: Mentions, anaphors: Ints, gold: Gold | None) -> Candidates:
        return mentions.derive(self._shortlists).take(anaphors)

    @one_thread()
    def _shortlists(self, mentions: Mentions) -> Candidates:
        """Every mention's shortlist at once, since the first pass's chains span the document."""
        options, wide = self.options, self.options.wide(mentions)
        inputs = PairInputs(self.tables, wide.mentions, self.state)
        scores = np.zeros((2, len(wide)))
        states = np.zeros((len(mentions), options.width * 3 // 2), dtype=np.float32)
        # In order, so that every candidate's state has been made. Features come in bulk, but the
        # network takes one document at a time, so that no score depends on the batch.
        units = [
            unit for unit in _units(wide) if wide.offsets[unit[-1] + 1] > wide.offsets[unit[0]]
        ]
        sizes = np.array(
            [wide.offsets[unit[-1] + 1] - wide.offsets[unit[0]] for unit in units], int
        )
        for block in blocks(sizes, _PAIRS_AT_ONCE):
            stored = inputs.stored(wide.take(np.concatenate(units[block])))
            parts = np.split(stored, np.cumsum(sizes[block])[:-1])
            for unit, columns in zip(units[block], parts, strict=True):
                states[unit] = options.mention_states(
                    self.layers, self.state, inputs, wide.mentions, unit
                )
                pairs = slice(wide.offsets[unit[0]], wide.offsets[unit[-1] + 1])
                rows, index = np.unique(
                    [wide.anaphor[pairs], wide.candidate[pairs]], return_inverse=True
                )
                scores[:, pairs] = options.scores(
                    self.layers, states[rows], index.reshape(2, -1), inputs.of_pairs(columns)
                )
        sets = Sets.of(wide, new=True)
        shares = row_softmax(np.append(scores[0], 0)[sets.pair], runs(sets.owner))
        wide = evolve(wide, mentions=mentions, evidence={"coarse_pair_odds": scores[1]})
        return shortlist(
            wide, shares[sets.pair >= 0], shares[sets.pair < 0], options.shortlist, options.floor
        )


def _units(candidates: Candidates) -> list[Ints]:
    """The positions of the anaphors, by document. A long document comes in equal parts."""
    bounds = runs(candidates.mentions.document[candidates.anaphors]).tolist()
    documents = (np.arange(low, high) for low, high in pairwise(bounds))
    return [u for d in documents for u in np.array_split(d, -(-len(d) // _ANAPHORS_AT_ONCE))]


def _ranking_loss(layers: Layers, part: Candidates, scores: Tensor, corefer: Bools) -> Tensor:
    """Minus the log of the summed probability of each anaphor's right answers."""
    places = np.arange(part.sizes.max())
    pair = np.minimum(part.offsets[:-1, None] + places, len(part) - 1)
    filled, is_new = places < part.sizes[:, None], ~row_max(corefer, part.offsets, False)
    table = layers.join([layers.take(scores, pair), layers.tensor(np.zeros((len(pair), 1)))])

    def total(of_pairs: Bools, of_new: Bools) -> Tensor:
        return (
            (table + layers.tensor(~np.column_stack([of_pairs, of_new]) * _IMPOSSIBLE))
            .logsumexp(1)
            .sum()
        )

    return total(filled, np.ones_like(is_new)) - total(filled & corefer[pair], is_new)
