"""What holds for a rewriter."""

from itertools import pairwise

from attrs import evolve

from corefkit.testing._samples import DOCUMENTS, sample_documents, sample_mentions
from corefkit.testing._subject import Subject, require
from corefkit.words import Words


def edits(subject: Subject) -> None:
    """Its edits lie within the text, in order, and none overlaps another."""
    for number, document in zip(range(DOCUMENTS), sample_documents(), strict=True):
        mentions = evolve(sample_mentions([number])[0], words=Words([document]))
        made = subject.build().edits(document, mentions)
        edges = [0, *(edge for edit in made for edge in (edit.start, edit.end)), len(document.text)]
        ordered = all(a <= b for a, b in pairwise(edges))
        require(ordered, f"its edits of {document.id!r} overlap, or leave the text or its order")
        require(all(isinstance(edit.replacement, str) for edit in made), "an edit has no string")


CHECKS = (edits,)
