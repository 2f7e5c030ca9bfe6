"""What keeps the people of a long text apart, where a model that learned on short ones does not."""

from collections import defaultdict

import numpy as np

from corefkit._pipeline.linking.naming import titles
from corefkit.arrays import Bools, Ints, joint_key
from corefkit.mentions import Form, Gender, Mentions, Number

REACH = 500
"""The most tokens between a passing mention and its antecedent."""
_HABITUAL = 3
"""How often a name must occur for the rest of the text to show whose it can be."""
_MOST_BEARERS = 40


def is_passing(mentions: Mentions) -> Bools:
    """The mentions that mean another person in each scene: "her sister", "Sir", "the ladies"."""
    words, head = mentions.words, mentions.head
    possessor = words.child(words.deprel.isin("nmod:poss", "det:poss"))[head]
    is_owned = (mentions.form > Form.NAME) & (possessor >= mentions.first)
    is_called = words.relation.isin("vocative")[head] & (mentions.form > Form.NAME)
    is_group = (mentions.number == Number.PLURAL) & (mentions.form > Form.NAME)
    is_person = mentions.type.isin("person") & (mentions.identity.codes < 0)
    passing: Bools = is_person & (is_owned | is_called | is_group | _is_title(mentions))
    return passing


def _is_title(mentions: Mentions) -> Bools:
    words, last = mentions.words, mentions.stop - 1
    word = joint_key(words.document, words.lower.codes)
    known = np.isin(word[last], word[words.derive(titles)])
    found: Bools = known & (mentions.head == last) & (mentions.form == Form.NAME)
    return found & (mentions.identity.codes < 0) & mentions.type.isin("person")


def possible_bearers(mentions: Mentions, individual: Ints) -> dict[int, frozenset[int]]:
    """For a recurring name of no sure individual, the only ones that it can mean.

    "Miss Ward" can be those whose names have "Ward" in them.
    """
    words, last = mentions.words, mentions.stop - 1
    last = last - ((last > mentions.first) & words.upos.isin("PART")[last])
    word = joint_key(words.document, words.lower.codes)
    is_name = (mentions.form == Form.NAME) & ~mentions.is_coordination
    is_name &= words.upos.isin("PROPN")[last] & ~_is_title(mentions)
    is_human = mentions.type.isin("person") & (mentions.gender != Gender.NEUTER)
    bearers = defaultdict(set)
    for row in np.flatnonzero(is_name & is_human & (individual >= 0)).tolist():
        for token in range(max(mentions.first[row], last[row] - 3), last[row] + 1):
            bearers[int(word[token])].add(int(individual[row]))
    shared = {key: frozenset(them) for key, them in bearers.items() if len(them) <= _MOST_BEARERS}
    rows = np.flatnonzero(is_name & is_human & (individual < 0))
    key = joint_key(word[mentions.first[rows]], word[last[rows]])
    rows = rows[np.bincount(key)[key] >= _HABITUAL]
    ends = zip(rows.tolist(), word[last[rows]].tolist(), strict=True)
    return {row: shared[end] for row, end in ends if end in shared}


def is_settled_place(mentions: Mentions) -> Bools:
    """The recurring names of places, which are nobody's other name."""
    is_place = mentions.type.isin("place") & (mentions.form == Form.NAME)
    is_place &= mentions.gender == Gender.NEUTER
    key = joint_key(mentions.document, mentions.text.codes)
    settled: Bools = is_place & (np.bincount(key, is_place)[key] >= _HABITUAL**2)
    return settled
