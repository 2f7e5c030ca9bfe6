"""The `ud` featurizer: everything about mentions and pairs that holds in any language."""

import numpy as np
from attrs import frozen

from corefkit.arrays import Bools, count_earlier, joint_key
from corefkit.candidates import Candidates
from corefkit.columns import Categories, Columns, prefixed
from corefkit.mentions import Form, Gender, Mentions, Number
from corefkit_ud.context import context_columns
from corefkit_ud.grammar import grammar_of
from corefkit_ud.pairs import pair_columns, profile_of
from corefkit_ud.strings import repeats, scaled


@frozen
class UdFeatures:
    """Words, roles, distances, string matches, agreement and binding, from UD trees alone."""

    def anaphor(self, mentions: Mentions) -> Columns:
        return prefixed("m_", mentions.derive(_mention_columns))

    def candidate(self, mentions: Mentions) -> Columns:
        columns = mentions.derive(_mention_columns)
        return prefixed("c_", {k: v for k, v in columns.items() if k != "guidelines"})

    def pair(self, candidates: Candidates) -> Columns:
        return pair_columns(candidates)


def _mention_columns(mentions: Mentions) -> Columns:
    words, profile = mentions.words, mentions.derive(profile_of)
    pronoun = mentions.form == Form.PRONOUN
    odds = mentions.score.clip(0.01, 0.99)
    reach = np.maximum.accumulate(np.concatenate([[0], mentions.stop]))[:-1]
    grammar = words.derive(grammar_of)
    subject = grammar.subject[grammar.clause[mentions.head]]
    opens_sentence = np.searchsorted(mentions.sentence, mentions.sentence)
    return {
        **context_columns(mentions),
        "form": Categories(mentions.form, [form.name for form in Form]),
        "number": Categories(mentions.number, [number.name for number in Number]),
        "gender": Categories(mentions.gender, [gender.name for gender in Gender]),
        "person": mentions.person,
        "type": mentions.type,
        "pronoun": words.lower[mentions.head].where(pronoun),
        "score": np.log(odds / (1 - odds)),
        "is_embedded": reach >= mentions.stop,
        "is_named_person": mentions.identity.codes >= 0,
        "place_in_sentence": scaled(np.arange(len(mentions)) - opens_sentence, 10),
        "clause_subject": words.upos[subject].where((subject >= 0) & (subject != mentions.head)),
        "precedes_subject": words.upos[subject].where(subject > mentions.head),
        "in_brackets": _in_brackets(mentions),
        **repeats("head", joint_key(mentions.document, profile.head), mentions.sentence),
        **_prominence(mentions),
        **repeats("string", profile.string, mentions.sentence),
    }


def _in_brackets(mentions: Mentions) -> Bools:
    words = mentions.words
    step = words.lower.isin("(", "[").astype(np.int64) - words.lower.isin(")", "]")
    depth = np.cumsum(step) - step
    inside: Bools = depth[mentions.head] > depth[words.sentence_offsets[mentions.sentence]]
    return inside


def _prominence(mentions: Mentions) -> Columns:
    """Signs that a name is what the text is about."""
    words, name = mentions.words, mentions.form == Form.NAME
    identity = mentions.identity.codes
    who = joint_key(
        mentions.document, np.where(identity < 0, -1 - words.lower.codes[mentions.head], identity)
    )
    subject = words.relation.isin("nsubj")[mentions.head]
    person = name & mentions.type.isin("person")
    return {
        "name_count": name * scaled(np.bincount(who)[who], 20),
        "name_as_subject": name * scaled(np.bincount(who, subject)[who].astype(np.int64), 10),
        "people_before_in_sentence": person
        * scaled(count_earlier(joint_key(mentions.sentence, person)), 5),
        "is_surname": person & (mentions.stop - mentions.first == 1) & (mentions.gender == 0),
    }
