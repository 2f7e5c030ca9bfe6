"""The columns that describe a span by its words and its place in the tree."""

import numpy as np

from corefkit.columns import Categories, Column
from corefkit.mentions import Mentions
from corefkit_ud.grammar import (
    count_within,
    grammar_of,
    has_child,
    holds,
    value_at,
)
from corefkit_ud.strings import scaled


def context_columns(mentions: Mentions) -> dict[str, Column]:
    """What a proposed span and a described mention both have."""
    words, head, first, last = mentions.words, mentions.head, mentions.first, mentions.stop - 1
    grammar = words.derive(grammar_of)
    governor, sentence = grammar.governor[head], mentions.sentence
    opening, closing = words.sentence_offsets[sentence], words.sentence_offsets[sentence + 1]
    tag = words.upos.cross(words.xpos)
    capital = words.form.apply(lambda form: form[:1].isupper() + form.isupper(), np.int8)
    guidelines = Categories.of(document.guidelines for document in words.documents)
    determiner = np.where(grammar.determiner >= 0, grammar.determiner, grammar.possessor)[head]
    complement = has_child(words, "ccomp", "csubj")
    return {
        "guidelines": guidelines[mentions.document],
        "head": words.lower[head],
        "first": words.lower[first],
        "last": words.lower[last].where(last != head),
        "before": words.near(words.lower, first, -1),
        "after": words.near(words.lower, last, 1),
        "governor": words.lower[governor].where(~words.is_root[head]),
        "determiner": value_at(words.lower, determiner).where(holds(mentions, determiner)),
        "preposition": value_at(words.lower, grammar.preposition[grammar.first_conjunct[head]]),
        "head_tag": tag[head],
        "first_tag": tag[first],
        "last_tag": tag[last],
        "before_tag": words.near(tag, first, -1),
        "after_tag": words.near(tag, last, 1),
        "governor_tag": tag[governor],
        "relation": words.deprel[head],
        "role": grammar.role[head],
        "governor_relation": words.deprel[governor],
        "clause_relation": words.deprel[grammar.clause[head]],
        "length": scaled(last - first),
        "after_head": scaled(last - head),
        "depth": scaled(words.depth[head], 12),
        "tokens_before": scaled(first - opening),
        "tokens_after": scaled(closing - last - 1),
        "sentence": scaled(
            sentence - words.sentence[words.document_offsets[mentions.document]], 30
        ),
        "in_heading": ~words.upos.isin("PUNCT")[closing - 1],
        "in_question": words.lower.isin("?")[closing - 1],
        "capital": capital[head],
        "has_speaker": words.turn[0].codes[head] >= 0,
        "is_coordination": mentions.is_coordination,
        "is_predicate": has_child(words, "cop")[head],
        "has_apposition": has_child(words, "appos")[head],
        "governor_has_clause": complement[governor] + 2 * has_child(words, "xcomp")[governor],
        "names": count_within(mentions, words.upos.isin("PROPN")).clip(max=5),
        "verbs": count_within(mentions, words.upos.isin("VERB", "AUX")).clip(max=3),
        "adjectives": count_within(mentions, words.upos.isin("ADJ")).clip(max=3),
        "numerals": count_within(mentions, words.upos.isin("NUM")).clip(max=2),
    }
