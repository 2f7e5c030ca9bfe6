"""The 20 features of Yang, Su and Tan (2005), Table 2. M is the anaphor.

    1, 5    DefNP           a definite or demonstrative noun phrase
    2, 6    IndefNP         an indefinite one; bare and quantified nouns are neither
    3, 7    ProperNP        a name
    4, 8    Pronoun         a pronoun of any kind
    9       Appositive      one head is an `appos` dependent of the other
    10      NameAlias       names alike in surname, first name, title, acronym or company suffix
    11, 12  GenderAgree, NumAgree       1, 0, or -1 if either is unknown
    13      SentDist        sentences between the two, 0 within one
    14, 15  HeadStrMatch, NPStrMatch    equal heads; equal strings, with determiners; in any case
    16      StrSim          the share of the candidate's tokens that M has too
    17      SemSim          Wu-Palmer similarity of the heads' first WordNet senses, where a name or
                            a pronoun stands for its entity type
    18      inter_SentDist  sentences between C1 and C2
    19, 20  inter_StrSim, inter_SemSim  0 if equal, 1 if C1's is larger, 2 if it is smaller

A twin instance has the columns of each candidate and pair twice, ending in `_1` and `_2`. A single
candidate has one set, and no `inter_` columns.
"""

from typing import cast

import numpy as np
from attrs import frozen

from corefkit.arrays import Array, Bools, Ints
from corefkit.candidates import Candidates
from corefkit.columns import Categories, Column, Columns
from corefkit.mentions import Form, Mentions
from corefkit_english.features.similarity import (
    agreement,
    full_strings,
    head_strings,
    shared_tokens,
)
from corefkit_english.lexicons.wordnet import head_similarity
from corefkit_english.names.aliases import alias

# These values are codes, not amounts: as numbers, "unknown" would lie beyond "disagree".
_AGREEMENT = ("0", "1", "-1")
_COMPARISON = ("0", "1", "2")


@frozen
class Yang2005:
    """The 20 features of Yang, Su and Tan (2005)."""

    def anaphor(self, mentions: Mentions) -> Columns:
        """Features 1 to 4."""
        return _forms(mentions, "M_DefNP", "M_IndefNP", "M_ProperNP", "M_Pronoun")

    def candidate(self, mentions: Mentions) -> Columns:
        """Features 5 to 8."""
        return _forms(mentions, "candi_DefNp", "candi_IndefNp", "candi_ProperNp", "candi_Pronoun")

    def pair(self, candidates: Candidates) -> Columns:
        """Features 9 to 17."""
        mentions, m, c = candidates.mentions, candidates.anaphor, candidates.candidate
        head, string = mentions.derive(head_strings), mentions.derive(full_strings)
        return {
            "Appositive": _apposed(mentions, m, c) | _apposed(mentions, c, m),
            "NameAlias": alias(mentions, m, c),
            "GenderAgree": agreement(mentions.gender[m], mentions.gender[c], _AGREEMENT),
            "NumAgree": agreement(mentions.number[m], mentions.number[c], _AGREEMENT),
            "SentDist": mentions.sentence[m] - mentions.sentence[c],
            "HeadStrMatch": head[m] == head[c],
            "NPStrMatch": string[m] == string[c],
            "StrSim": shared_tokens(mentions, c, m),
            "SemSim": head_similarity(mentions, m, c),
        }

    def twin(self, candidates: Candidates, pairs: Columns, first: Ints, second: Ints) -> Columns:
        """Features 18 to 20."""
        distance = cast(Array, pairs["SentDist"])
        return {
            "inter_SentDist": distance[first] - distance[second],
            "inter_StrSim": _compared(pairs["StrSim"], first, second),
            "inter_SemSim": _compared(pairs["SemSim"], first, second),
        }


def _forms(
    mentions: Mentions, definite: str, indefinite: str, proper: str, pronoun: str
) -> Columns:
    form = mentions.form
    return {
        definite: (form == Form.DEFINITE) | (form == Form.DEMONSTRATIVE),
        indefinite: form == Form.INDEFINITE,
        proper: form == Form.NAME,
        pronoun: form == Form.PRONOUN,
    }


def _apposed(mentions: Mentions, rows: Ints, others: Ints) -> Bools:
    """[pairs]: whether a row stands in apposition to the other."""
    apposed: Bools = mentions.derive(_apposed_to)[rows] == mentions.head[others]
    return apposed


def _apposed_to(mentions: Mentions) -> Ints:
    words, head = mentions.words, mentions.head
    return np.where(words.relation[head].isin("appos"), words.parent[head], -1)


def _compared(similarity: Column, first: Ints, second: Ints) -> Categories:
    one, two = cast(Array, similarity)[first], cast(Array, similarity)[second]
    return Categories((one > two) + np.int8(2) * (one < two), _COMPARISON)
