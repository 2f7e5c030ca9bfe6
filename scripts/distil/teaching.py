"""Train the bundled encoder on the large model's lessons.

Throwaway heads make it imitate the teacher's word states, and predict tags, arcs and links between
head words. A checkpoint is kept in `build/lessons`, from which the same command goes on.
"""

import time
from collections import Counter
from itertools import product
from typing import Any

import numpy as np
import torch
from attrs import frozen
from torch import Tensor, nn
from torch.nn import functional

from corefkit.arrays import Array, Ints, blocks, row_of
from corefkit.columns import Categories
from corefkit.gold import Key
from corefkit.words import Words
from corefkit_neural.encoder.minilm import CLOSING, OPENING, WIDTH, WINDOW
from corefkit_neural.encoder.pieces import Pieces
from scripts.distil import lessons, student
from scripts.distil.renaming import Renamer, respelt

CHECKPOINT = lessons.BUILD / "lessons" / "student.pt"
PASSES, PIECES_A_STEP = 5, 1100
PRETRAINED_RATE, NEW_RATE, WARM_UP = 4e-4, 1.5e-3, 0.02
WEIGHTS = {"states": 4.0, "tags": 0.5, "relations": 0.5, "arcs": 0.8, "links": 4.0}
_LIMITS = (48, 96, 160, WINDOW, WINDOW, WINDOW, WINDOW)
"""Some texts are read in short windows, as users' short texts will be."""
_LOWER_CASE, _RENAMED, _MASKED = 0.04, 0.8, 0.06
"""The shares of windows without capitals, of texts with new names, and of rare pieces hidden."""
_MASK, _FIRST_RARE = 103, 2500
_PRONOUN_WEIGHT = 2.0
_FARTHEST = 48
_IMPOSSIBLE = -1e4
_IGNORED = -100

Window = tuple[int, Pieces, slice]
"""A document's number, its pieces, and some of them."""


@frozen(eq=False)
class Lessons:
    """All the corpora, end to end. The arrays have a row for each word."""

    words: Words
    renamer: Renamer
    states: Array
    tags: Categories
    chain: Ints
    """[words, 2]: the chain of the phrase that a word heads, and of the coordination; or -1."""

    @classmethod
    def read(cls) -> "Lessons":
        corpora = (*lessons.ANNOTATED, *lessons.MODEL_LABELLED)
        documents = [document for corpus in corpora for document in lessons.documents_of(corpus)]
        words = Words(documents)
        key, chain = Key.of(words, documents), np.full((len(words), 2), -1)
        chain[key.mentions.head, key.mentions.is_coordination.astype(int)] = key.gold.chain
        states = np.concatenate([np.load(lessons.files_of(corpus)[1]) for corpus in corpora])
        sample = states[::50].astype(np.float32)
        states -= sample.mean(axis=0).astype(np.float16)
        states /= sample.std(axis=0).astype(np.float16)
        tags = Categories.of(
            map(
                str,
                zip(words.upos.tolist(), words.xpos.tolist(), words.feats.tolist(), strict=True),
            )
        )
        return cls(words, Renamer(documents), states, tags, chain)

    def steps(self, random: np.random.Generator) -> list[list[Window]]:
        """One pass, which reads short texts about people twice. Like lengths go together."""
        windows, tokenizer = [], student.tokenizer()
        for number, document in enumerate(self.words.documents):
            has_people = self.renamer.has_people(number)
            for _ in range(1 + (has_people and len(document.tokens or ()) < WINDOW // 2)):
                is_renamed = has_people and random.random() < _RENAMED
                names = self.renamer.new_names(number, random) if is_renamed else {}
                pieces = Pieces.of(respelt(document, names), tokenizer)
                cuts = pieces.windows(int(random.choice(_LIMITS) * random.uniform(0.8, 1)))
                windows += [(number, pieces, cut) for cut in cuts if len(pieces.words_in(cut)[1])]
        sizes = np.array([window.stop - window.start for *_, window in windows])
        order = np.argsort(sizes + random.uniform(0, 4, len(sizes)))
        steps = [
            [windows[n] for n in order[block]] for block in blocks(sizes[order], PIECES_A_STEP)
        ]
        return [steps[number] for number in random.permutation(len(steps))]

    def inputs(
        self, step: list[Window], random: np.random.Generator
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The ids, shapes and lengths of the padded windows."""
        lengths = [window.stop - window.start + 2 for *_, window in step]
        ids, shapes = np.zeros((2, len(step), max(lengths)), dtype=np.int64)
        for row, ((_, pieces, window), length) in enumerate(zip(step, lengths, strict=True)):
            own = pieces.shapes[window]
            ids[row, :length] = [OPENING, *pieces.ids[window], CLOSING]
            shapes[row, 1 : length - 1] = own - own % 3 * (random.random() < _LOWER_CASE)
        ids[(ids >= _FIRST_RARE) & (random.random(ids.shape) < _MASKED)] = _MASK
        return torch.from_numpy(ids), torch.from_numpy(shapes), torch.tensor(lengths)

    def pooled(self, step: list[Window], states: Tensor) -> tuple[Tensor, Ints]:
        """[windows, words, width], and [windows, words]: each word's row, or -1 for padding."""
        found = [pieces.words_in(window) for _, pieces, window in step]
        tokens = np.full((len(step), max(len(offsets) - 1 for *_, offsets in found)), -1)
        shares = np.zeros((*tokens.shape, states.shape[1]), dtype=np.float32)
        for row, ((number, *_), (words, parts, offsets)) in enumerate(
            zip(step, found, strict=True)
        ):
            own = np.arange(words.start, words.stop) + self.words.document_offsets[number]
            tokens[row, : len(own)] = own
            shares[row, row_of(offsets), parts + 1] = 1
        return functional.rms_norm(torch.from_numpy(shares) @ states, (WIDTH,), eps=1e-6), tokens


class Heads(nn.Module):
    """What the student is asked to predict from its word vectors."""

    def __init__(self, data: Lessons) -> None:
        super().__init__()
        width, self.data = WIDTH, data
        self.is_pronoun = data.words.feature("Person").isin("3") & data.words.upos.isin("PRON")
        self.states = nn.Linear(width, data.states.shape[1])
        self.hidden = nn.Linear(width, 256)
        self.tags = nn.Linear(256, len(data.tags.values))
        self.relations = nn.Linear(256, len(data.words.deprel.values))
        self.sides = nn.ModuleList(nn.Linear(width, 2 * 128) for _ in range(2))
        self.steps = nn.ModuleList(nn.Linear(256, 2 * _FARTHEST + 1) for _ in range(2))

    def forward(self, x: Tensor, tokens: Ints) -> dict[str, Tensor]:
        data, filled, places = self.data, tokens >= 0, np.arange(tokens.shape[1])
        rows, hidden, words = tokens[filled], self.hidden(x).relu(), torch.from_numpy(filled)
        step = torch.from_numpy((places - places[:, None]).clip(-_FARTHEST, _FARTHEST) + _FARTHEST)
        arcs, links = (
            (halves := sides(x).chunk(2, -1))[0] @ halves[1].mT / 128**0.5
            + steps(hidden).gather(2, step.expand(len(x), -1, -1))
            for sides, steps in zip(self.sides, self.steps, strict=True)
        )
        head = data.words.parent[tokens] - tokens[:, :1]
        head = np.where((head >= 0) & (head < filled.sum(1, keepdims=True)), head, _IGNORED)
        sentence = np.where(filled, data.words.sentence[tokens], -1)
        arcs = arcs + torch.from_numpy(sentence[:, None] != sentence[..., None]) * _IMPOSSIBLE

        # A word that has no antecedent in its window points at itself.
        chain = np.where(filled[..., None], data.chain[tokens], -1)
        sides = product(chain.transpose(2, 0, 1), repeat=2)
        same = ((own[..., None] == other[:, None]) & (other[:, None] >= 0) for own, other in sides)
        right = np.any(list(same), axis=0) & (places < places[:, None])
        right[:, places, places] = ~right.any(2)
        links = (links + torch.from_numpy(places > places[:, None]) * _IMPOSSIBLE)[words]
        wrong = torch.from_numpy(~right[filled]) * _IMPOSSIBLE

        def entropy(scores: Tensor, answers: Ints) -> Tensor:
            return functional.cross_entropy(scores, torch.from_numpy(answers.astype(np.int64)))

        weights = torch.from_numpy(np.where(self.is_pronoun[rows], _PRONOUN_WEIGHT, 1)).float()
        states = torch.from_numpy(data.states[rows]).float()
        return {
            "states": functional.mse_loss(self.states(x[words]), states),
            "tags": entropy(self.tags(hidden[words]), data.tags.codes[rows]),
            "relations": entropy(self.relations(hidden[words]), data.words.deprel.codes[rows]),
            "arcs": entropy(arcs[words], head[filled]),
            "links": ((links.logsumexp(1) - (links + wrong).logsumexp(1)) * weights).mean(),
        }


def teach() -> None:
    torch.manual_seed(0)
    data, random = Lessons.read(), np.random.default_rng(0)
    steps = [step for _ in range(PASSES) for step in data.steps(random)]
    model, heads = student.Student(), Heads(data)
    model.narrow([data.inputs(step, random) for step in steps[:20]])
    pretrained = [*model.bert.values(), model.positions]
    new = [p for p in (*model.parameters(), *heads.parameters()) if p is not model.positions]
    groups: list[dict[str, Any]] = [{"params": pretrained}, {"params": new}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    done = 0
    if CHECKPOINT.exists():
        saved = torch.load(CHECKPOINT)
        for weight, value in zip([*pretrained, *new], saved["weights"], strict=True):
            weight.data.copy_(value)
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["steps"]

    recent: Counter[str] = Counter()
    for number, step in enumerate(steps[done:], done + 1):
        share = number / (len(steps) + 1)
        for group, rate in zip(optimizer.param_groups, (PRETRAINED_RATE, NEW_RATE), strict=True):
            group["lr"] = rate * min(share / WARM_UP, 1, (1 - share) / 0.7)
        states = model(*data.inputs(step, np.random.default_rng(number)))
        losses = heads(*data.pooled(step, states))
        optimizer.zero_grad()
        torch.autograd.backward(
            torch.stack([WEIGHTS[name] * losses[name] for name in losses]).sum()
        )
        nn.utils.clip_grad_norm_([*pretrained, *new], 1.0, foreach=True)
        optimizer.step()
        recent.update({name: loss.item() / 100 for name, loss in losses.items()})
        if number % 100 == 0 or number == len(steps):
            saved = {"weights": [*pretrained, *new], "optimizer": optimizer.state_dict()}
            saved |= {"steps": number, "bert": model.bert, "student": model.state_dict()}
            torch.save(saved, partial := CHECKPOINT.with_suffix(".partial"))
            partial.replace(CHECKPOINT)
            report = ", ".join(f"{name} {loss:.3f}" for name, loss in recent.items())
            print(f"{time.strftime('%X')} step {number} of {len(steps)}: {report}", flush=True)
            recent.clear()
