"""What the large model teaches the default one: its trees, its chains and its word states.

Each corpus gives two files in `build/lessons`. A corpus that has them already is skipped.
"""

import pickle
import re
from pathlib import Path
from typing import Any

import numpy as np
from attrs import evolve

import corefkit
from corefkit._pipeline.batches import batch_slices
from corefkit._pipeline.pipeline import Pipeline
from corefkit._pipeline.training import fitting
from corefkit._runtime.models.lookup import find_model
from corefkit.arrays import Array
from corefkit.document import Document
from corefkit.words import Words
from corefkit_neural.networks.passages import passages, read

BUILD = Path(__file__).parents[2] / "build"
ANNOTATED = ("ontogum:train:permissive", "craft:train:openings")
"""These follow the guidelines that the model is to follow, and keep their own chains."""
MORE_NEWS = "tne:train"
"""Of this, only the articles that are about people and that the teacher did not learn from."""
MODEL_LABELLED = (
    *("gap:development", "litbank:train:bundled", "tne:train:bundled", "ewt:train"),
    MORE_NEWS,
)
_HE_OR_SHE = re.compile(r"\b(?:he|him|his|she|her)\b", re.IGNORECASE)


def files_of(corpus: str) -> tuple[Path, Path]:
    """Where the documents of a corpus are kept, and the teacher's states of their words."""
    stem = BUILD / "lessons" / corpus.replace(":", "-")
    return stem.with_suffix(".pickle"), stem.with_suffix(".npy")


def documents_of(corpus: str) -> list[Document]:
    """The labelled documents. Each has tokens, trees and chains."""
    documents: list[Document] = pickle.loads(files_of(corpus)[0].read_bytes())
    return documents


def label(corpus: str) -> None:
    documents_file, states_file = files_of(corpus)
    if documents_file.exists():
        return
    registry = corefkit.load_registry()
    teacher = Pipeline.load(find_model("large", None, registry), registry)
    originals = list(corefkit.read_corpus(corpus))
    if corpus == MORE_NEWS:
        unseen = originals[len(list(corefkit.read_corpus(f"{corpus}:bundled"))) :]
        originals = [article for article in unseen if len(_HE_OR_SHE.findall(article.text)) > 1]
    encoded = fitting.annotate(originals, teacher.recipe, registry, 1, BUILD / "large").documents
    encoded = [evolve(document, guidelines=teacher.recipe.guidelines) for document in encoded]
    labelled, states = [], []
    for batch in batch_slices(encoded):
        words = teacher.finder.parsed(encoded[batch])
        states += _states(teacher, words)
        keys = originals[batch]
        if corpus in MODEL_LABELLED:
            keys = teacher.link(encoded[batch], teacher.finder.mentions(words, keys)).results()
        for original, parsed, key in zip(originals[batch], words.documents, keys, strict=True):
            syntax = original.syntax or parsed.syntax
            labelled.append(
                evolve(parsed, id=original.id, vectors=None, syntax=syntax, chains=key.chains)
            )
    states_file.parent.mkdir(parents=True, exist_ok=True)
    np.save(states_file, np.concatenate(states))
    documents_file.write_bytes(pickle.dumps(labelled))
    print(f"{corpus}: {len(labelled)} documents, {sum(map(len, states))} words", flush=True)


def _states(teacher: Pipeline, words: Words) -> list[Array]:
    """[words, 3 widths] for each passage: what the parser, detector and selector make of a word."""
    stages: Any = (teacher.finder.parser, teacher.finder.detector, teacher.linker.selector)
    return [
        np.hstack([read(s.layers, passage, s.state["inputs"], s.options) for s in stages]).astype(
            np.float16
        )
        for passage in passages(words)
    ]
