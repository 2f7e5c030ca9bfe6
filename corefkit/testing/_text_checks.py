"""What holds for the stages from the annotator to the describer, and for a rewriter."""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from attrs import evolve

from corefkit._pipeline import stages
from corefkit.arrays import Array
from corefkit.columns import Categories, Columns
from corefkit.document import Document
from corefkit.gold import Key
from corefkit.mentions import Form, Gender, Mentions, Number
from corefkit.testing._checks import (
    BATCH,
    SAVED,
    Checks,
    copied,
    require,
    require_same,
    require_sound,
)
from corefkit.testing._samples import DOCUMENTS, sample_documents, sample_mentions
from corefkit.words import Words

_ODD = "  Zoë  thanked\r\nTom 🙂.\n\n“He’s\tkind,” she said"
_VALUES: dict[str, list[int]] = {
    "form": list(Form),
    "number": list(Number),
    "gender": list(Gender),
    "person": [1, 2, 3],
}


class AnnotatorChecks(Checks):
    MEMBERS = ("annotate",)

    def layers(self) -> None:
        """It adds tokens, sentences and any trees that it `gives`, and leaves the text as it is."""
        given = [*_raw(), Document("")]
        gives_trees = "trees" in getattr(self._build(), "gives", ("trees",))
        for training in (False, True):
            done = self._build().annotate(given, training=training)
            require([d.text for d in done] == [d.text for d in given], "it changes the texts")
            for document in done:
                require_sound(document, "its result")
                sentences = document.tokens and document.tokens.sentences
                whole = sentences and (document.syntax or not gives_trees)
                require(whole or not document.text, "a document lacks tokens, sentences or syntax")

    def keeps(self) -> None:
        """It keeps the tokens, sentences and syntax that a document has."""
        parsed = evolve(sample_documents([0])[0], chains=())
        one, two = self._build().annotate([evolve(parsed, syntax=None), parsed], training=False)
        require(one.tokens == parsed.tokens == two.tokens, "it replaces given tokens or sentences")
        require(two.syntax == parsed.syntax, "it replaces given syntax")

    def batch(self) -> None:
        """A document's layers are the same alone as among other documents."""
        annotator = self._build()
        alone = [annotator.annotate([document], training=False)[0] for document in _raw()]
        require(alone == list(annotator.annotate(_raw(), training=False)), f"its layers {BATCH}")


class EncoderChecks(Checks):
    MEMBERS = ("encode",)

    def vectors(self) -> None:
        """It gives finite numbers for each token, always in the same layers and width."""
        made = list(map(self._encoded, sample_documents()))
        require(len({one.shape[1:] for one in made}) == 1, "its layers or their width vary")
        require(all(np.isfinite(one).all() for one in made), "it gives NaN or infinity")

    def repeats(self) -> None:
        """A document's vectors depend on neither what was encoded before, nor its annotation."""
        first, second = sample_documents([0, 1])
        encoder = self._build()
        encoder.encode(second)
        again = encoder.encode(evolve(first, vectors=None))
        require(np.array_equal(self._encoded(first), again), "they differ between two runs")

    def _encoded(self, document: Document) -> Array:
        bare = evolve(document, chains=(), syntax=None, vectors=None)
        return np.asarray(stages.encode(self._build(), bare))


class ParserChecks(Checks):
    MEMBERS = ("fit, load",)

    def trees(self) -> None:
        """It gives each sentence one tree."""
        words = Words(self._whole)
        sentence, is_root = words.sentence, words.is_root
        require((sentence[words.parent] == sentence).all(), "an arc leaves its sentence")
        require((np.bincount(sentence, is_root) == 1).all(), "a sentence has not one root")
        require(is_root[words.ancestor(is_root)].all(), "its arcs form a cycle")

    def saving(self) -> None:
        """Fitted again with one seed, and loaded from a model file, it gives the same syntax."""
        again = stages.parse(self._train(saved=True), _unparsed())
        require(again == self._whole, f"its trees {SAVED}")

    def batch(self) -> None:
        """A document's syntax is the same alone as among others, and an empty one has none."""
        alone = [stages.parse(self._trained, [one])[0] for one in [*_unparsed(), Document("")]]
        require(alone[:-1] == self._whole, f"its trees {BATCH}")

    def _training_data(self) -> tuple[Any, ...]:
        return (_words(),)

    @cached_property
    def _whole(self) -> list[Document]:
        return stages.parse(self._trained, _unparsed())


class DetectorChecks(Checks):
    MEMBERS = ("detect", "fit, load")

    def spans(self) -> None:
        """Its spans are in the table's order, each within one document and around its head."""
        found = self._whole
        require(len(found), "it finds no mention in the sample")
        first, stop, head = found.first, found.stop, found.head
        require(((first <= head) & (head < stop)).all(), "a head lies outside its span")
        inside = found.words.document[stop - 1] == found.document
        require(inside.all(), "a span leaves its document")
        later, shorter = np.diff(first), -np.diff(stop)
        ordered = (later > 0) | ((later == 0) & (shorter > 0))
        require(ordered.all(), "spans must come once each, by their start and the longer first")
        require(((found.score >= 0) & (found.score <= 1)).all(), "a score is not between 0 and 1")

    def saving(self) -> None:
        """Fitted again with one seed, and loaded from a model file, it finds the same spans."""
        again = self._train(saved=True).detect(_words())
        require_same(_spans(self._whole), _spans(again), SAVED)

    def batch(self) -> None:
        """A document's spans are the same alone as among others, and an empty one has none."""
        whole, detect = self._whole, self._trained.detect
        for number in range(DOCUMENTS):
            alone = _spans(detect(_words([number])))
            require_same(_spans(whole), alone, BATCH, whole.document == number)
        require(not len(detect(Words([Document("")]))), "it finds a span in an empty text")

    def _training_data(self) -> tuple[Any, ...]:
        words = _words()
        return words, Key.of(words, sample_documents())

    @cached_property
    def _whole(self) -> Mentions:
        return stages.detect(self._trained, _words())


class DescriberChecks(Checks):
    MEMBERS = ("describe",)

    def rows(self) -> None:
        """It keeps the spans, even of an empty table, and gives each a value of the right kind."""
        for given in (_bare(range(DOCUMENTS)), _bare([0]).take(np.arange(0))):
            done = stages.describe(self._build(), given)
            kept = np.array_equal((done.first, done.stop), (given.first, given.stop))
            require(kept, "it changes the spans")
            for name, known in _VALUES.items():
                require(np.isin(getattr(done, name), known).all(), f"a {name} is none of the known")
            named = isinstance(done.type, Categories) and isinstance(done.identity, Categories)
            require(named, "its types and identities must be Categories")

    def batch(self) -> None:
        """A document's mentions are described the same alone as among other documents."""
        whole = self._build().describe(_bare(range(DOCUMENTS)))
        for number in range(DOCUMENTS):
            alone = _description(self._build().describe(_bare([number])))
            require_same(_description(whole), alone, BATCH, whole.document == number)


class RewriterChecks(Checks):
    MEMBERS = ("edits",)

    def edits(self) -> None:
        """Its edits lie within the text, in order, and none overlaps another."""
        for number, document in enumerate(sample_documents()):
            mentions = evolve(sample_mentions([number])[0], words=Words([document]))
            made = self._build().edits(document, mentions)
            edges = [edge for edit in made for edge in (edit.start, edit.end)]
            ordered = all(a <= b for a, b in pairwise([0, *edges, len(document.text)]))
            fault = f"its edits of {document.id!r} overlap, or leave the text or its order"
            require(ordered, fault)
            require(all(isinstance(e.replacement, str) for e in made), "an edit has no string")


def _raw() -> list[Document]:
    return [*(Document(document.text) for document in sample_documents([0, 1])), Document(_ODD)]


def _unparsed() -> list[Document]:
    return [evolve(document, chains=(), syntax=None) for document in sample_documents()]


def _words(numbers: Iterable[int] = range(DOCUMENTS)) -> Words:
    return sample_mentions(numbers)[0].words


def _bare(numbers: Iterable[int]) -> Mentions:
    mentions = sample_mentions(numbers)[0]
    return Mentions.at(mentions.words, mentions.first, mentions.stop)


def _spans(found: Mentions) -> Columns:
    return copied({"start": found.start, "end": found.end, "score": found.score})


def _description(mentions: Mentions) -> Columns:
    columns = {name: getattr(mentions, name) for name in (*_VALUES, "type")}
    return copied({**columns, "head": mentions.head - mentions.first})
