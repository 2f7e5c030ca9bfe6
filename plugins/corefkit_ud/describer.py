"""The `ud` describer."""

import numpy as np
from attrs import evolve, frozen

from corefkit.arrays import Ints
from corefkit.columns import Categories
from corefkit.mentions import Form, Gender, Mentions, Number
from corefkit_ud.grammar import grammar_of, holds, value_at

_NUMBERS = {"Sing": Number.SINGULAR, "Plur": Number.PLURAL, "Ptan": Number.PLURAL}
_GENDERS = {"Masc": Gender.MASCULINE, "Fem": Gender.FEMININE, "Neut": Gender.NEUTER}
_PERSONS = {"1": 1, "2": 2}


@frozen
class UdDescriber:
    """Form, number, gender and person from UD tags and features, in any language."""

    def describe(self, mentions: Mentions) -> Mentions:
        words, head = mentions.words, mentions.head
        coordination = mentions.is_coordination

        def feature(name: str, values: dict[str, int], default: int) -> Ints:
            return words.feature(name)[head].apply(
                lambda v: values.get(v, default), np.int8, default
            )

        return evolve(
            mentions,
            form=_forms(mentions),
            number=np.where(coordination, Number.PLURAL, feature("Number", {**_NUMBERS}, 0)),
            gender=np.where(coordination, Gender.UNKNOWN, feature("Gender", {**_GENDERS}, 0)),
            person=feature("Person", _PERSONS, 3),
        )


def _forms(mentions: Mentions) -> Ints:
    words, head = mentions.words, mentions.head
    grammar = words.derive(grammar_of)
    upos = words.upos[head]
    determiner = np.where(holds(mentions, grammar.determiner[head]), grammar.determiner[head], -1)

    def of_determiner(name: str) -> Categories:
        return value_at(words.feature(name), determiner)

    kind, definiteness = of_determiner("PronType"), of_determiner("Definite")
    counted = holds(mentions, words.child(words.relation.isin("nummod"))[head])
    nominal = upos.isin("NOUN", "PRON", "DET") | (determiner >= 0)
    tests = {
        Form.PRONOUN: upos.isin("PRON", "DET") & ~mentions.is_coordination,
        Form.NAME: upos.isin("PROPN"),
        Form.OTHER: ~nominal,
        Form.DEMONSTRATIVE: kind.isin("Dem"),
        Form.DEFINITE: definiteness.isin("Def") | holds(mentions, grammar.possessor[head]),
        Form.INDEFINITE: definiteness.isin("Ind"),
        Form.QUANTIFIED: (determiner >= 0) | counted,
    }
    return np.select(list(tests.values()), list(tests), Form.BARE).astype(np.int8)
