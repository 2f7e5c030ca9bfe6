"""The bundled encoder, and the parser of the default model that reads it."""

import numpy as np
import pytest

import corefkit
from corefkit.document import Document
from corefkit.words import Words
from corefkit_neural.encoder.minilm import WINDOW, MiniLm, _loaded
from corefkit_neural.encoder.pieces import Pieces
from corefkit_spacy.blank import BlankAnnotator


def tokenised(text):
    return BlankAnnotator(language="en").annotate([Document(text)], training=False)[0]


def vectors_of(text):
    return MiniLm().encode(tokenised(text))


def test_a_piece_is_told_its_capitals_its_space_and_whether_it_opens_a_sentence():
    pieces = Pieces.of(tokenised("Ann left NATO. Go"), _loaded()[0])
    assert pieces.shapes.tolist() == [6 + 3 + 1, 3, 3 + 2, 0, 6 + 3 + 1]


def test_letter_case_changes_the_vectors_though_the_vocabulary_has_none():
    assert not np.array_equal(vectors_of("We saw Bill."), vectors_of("We saw bill."))


@pytest.mark.parametrize(
    ("odd", "familiar"),
    [("We met her😀", "We met her!"), ("Run `go()`.", "Run Linux."), ("The WHO", "The NASA")],
)
def test_a_word_of_a_kind_that_the_corpora_lack_is_read_as_a_familiar_one(odd, familiar):
    assert np.array_equal(vectors_of(odd), vectors_of(familiar))


@pytest.mark.parametrize("text", ["word " * (3 * WINDOW), "\u2603 \ud800 [SEP] " + "x" * 900])
def test_every_word_gets_a_vector(text):
    vectors = vectors_of(text)
    assert len(vectors) == len(tokenised(text).tokens)
    assert np.abs(vectors).sum(axis=(1, 2)).all()


def test_the_default_model_parses_better_than_the_parser_without_an_encoder(data):
    documents = list(corefkit.read_corpus("gum:dev"))[::3]
    right, found = Words(documents), corefkit.load()._pipeline.finder.words(documents)
    same_relation = np.equal(found.deprel.tolist(), right.deprel.tolist())
    assert np.mean((found.parent == right.parent) & same_relation) > 0.865
