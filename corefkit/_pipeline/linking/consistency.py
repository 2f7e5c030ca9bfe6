"""The chains as they grow, and which of them cannot be one entity."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from corefkit._pipeline.linking.long_texts import (
    REACH,
    is_passing,
    is_settled_place,
    possible_bearers,
)
from corefkit.arrays import Bools, Ints, joint_key, previous_equal
from corefkit.mentions import Form, Gender, Mentions, Number
from corefkit.words import Words

_NO_ONE_PERSON = Gender.NEUTER
"""Beside the two genders of a person: a thing, or several."""
_NEAR_ROWS = 8
_LEAST_FOR_HE_OR_SHE, _LEAST_FOR_OTHERS = 0.02, 0.2


class GrowingChains:
    """With `consistent`, each chain is committed to one named individual and one gender.

    `listed` gives rows the identities of known entities, which hold under any recipe.
    """

    def __init__(self, mentions: Mentions, consistent: bool, listed: Mapping[int, int]) -> None:
        individual = np.where(consistent, mentions.identity.codes, -1)
        rows = list(listed)
        individual[rows] = list(listed.values())
        pronoun = mentions.form == Form.PRONOUN
        gendered = (mentions.gender == Gender.MASCULINE) | (mentions.gender == Gender.FEMININE)
        gendered &= pronoun | (individual >= 0)
        other = (_is_no_one_person(mentions) | is_settled_place(mentions)) & (individual < 0)
        # Where there are known entities, a thing is never "she" and a person never "it".
        has_list = np.isin(mentions.document, mentions.document[rows])
        is_neuter = mentions.gender == Gender.NEUTER
        other |= is_neuter & pronoun & has_list
        other[rows] = is_neuter[rows]
        kind = np.select([gendered, other], [mentions.gender, _NO_ONE_PERSON])
        kind *= consistent | has_list
        self._roots = list(range(len(mentions)))
        self._individual: list[int] = individual.tolist()
        self._kind: list[int] = kind.tolist()
        self._apart = _never_one(mentions) if consistent else {}
        self._bearers = possible_bearers(mentions, individual) if consistent else {}
        is_they = pronoun & (mentions.number == Number.PLURAL) & (mentions.person == 3)
        self._is_they: list[bool] = (is_they & consistent).tolist()
        self._is_he_or_she: list[bool] = (gendered & pronoun & consistent).tolist()
        self._is_it: list[bool] = (is_neuter & pronoun).tolist()
        self._is_plural: list[bool] = (mentions.number == Number.PLURAL).tolist()
        self._listed = listed
        self._has_company: list[bool] = _has_company(mentions).tolist()
        self._position: list[int] = mentions.first.tolist()
        self._reach: list[float] = np.where(
            is_passing(mentions) & consistent, REACH, np.inf
        ).tolist()
        previous = previous_equal(joint_key(mentions.document, individual))
        self.namesake: Ints = np.where(individual >= 0, previous, -1)
        """The previous mention of each one's individual, or -1. These start out joined."""
        for row in np.flatnonzero(self.namesake >= 0).tolist():
            self.join(row, int(self.namesake[row]))

    def root(self, mention: int) -> int:
        """The first mention of its chain."""
        return root_of(self._roots, mention)

    def individual(self, mention: int) -> int:
        """The identity that its chain is committed to, or -1."""
        return self._individual[self.root(mention)]

    def gender(self, mention: int) -> int:
        """The gender that its chain is committed to. Neuter stands for no one person."""
        return self._kind[self.root(mention)]

    def will_do(self, anaphor: int, candidate: int, support: float) -> bool:
        """Whether a pronoun takes a candidate that fits, though the strategy did not accept it.

        "He" and "she" nearly always have an antecedent, and "they" mostly. A listed thing may look
        like a person to the model, as "Alexa" does.
        """
        if self._is_he_or_she[anaphor]:
            return support >= _LEAST_FOR_HE_OR_SHE
        is_likely = self._is_they[anaphor] and self._is_plural[candidate]
        is_likely |= self._is_it[anaphor] and candidate in self._listed
        return is_likely and support >= _LEAST_FOR_OTHERS

    def fit(self, anaphor: int, candidate: int) -> bool:
        """Whether the two chains may become one."""
        if self._position[anaphor] - self._position[candidate] > self._reach[anaphor]:
            return False
        if self._is_they[anaphor] and self._has_company[candidate]:
            return False
        a, b = self.root(anaphor), self.root(candidate)
        if a == b:
            return True
        few, many = sorted((a, b), key=lambda root: len(self._apart.get(root, ())))
        if any(self.root(other) == many for other in self._apart.get(few, ())):
            return False
        individual, kind = self._individual, self._kind
        if individual[a] >= 0 and individual[b] >= 0:
            return False
        one, other = self._possible(a), self._possible(b)
        if one and other and one.isdisjoint(other):
            return False
        return not kind[a] or not kind[b] or kind[a] == kind[b]

    def join(self, one: int, other: int) -> None:
        """Make the two chains one."""
        first, second = sorted((self.root(one), self.root(other)))
        if first == second:
            return
        self._roots[second] = first
        if possible := [self._bearers.pop(r) for r in (first, second) if r in self._bearers]:
            self._bearers[first] = frozenset.intersection(*possible)
        few, many = sorted((self._apart.pop(root, []) for root in (first, second)), key=len)
        many += few
        if many:
            self._apart[first] = many
        self._individual[first] = max(self._individual[first], self._individual[second])
        self._kind[first] = self._kind[first] or self._kind[second]

    def _possible(self, root: int) -> frozenset[int] | None:
        """The individuals that a chain can be, where its names allow only some."""
        individual = self._individual[root]
        return frozenset([individual]) if individual >= 0 else self._bearers.get(root)


def root_of(roots: list[int], item: int) -> int:
    """Follow a union-find forest to its root, shortening the way."""
    while roots[item] != item:
        roots[item] = roots[roots[item]]
        item = roots[item]
    return item


def _is_no_one_person(mentions: Mentions) -> Bools:
    """Things, plurals, coordinations, "this" and "1917". A capitalised head may be a name."""
    words, head = mentions.words, mentions.head
    common = words.form.apply(str.islower, bool)[head] & (mentions.form != Form.PRONOUN)
    plural = mentions.number == Number.PLURAL
    has_article = words.upos.isin("DET")[mentions.first]  # as "the Wards" has
    several = plural & (common | has_article | mentions.is_coordination)
    pointed_at = words.upos.isin("PRON")[head] & words.feature("PronType").isin("Dem")[head]
    figure = words.form.apply(str.isdigit, bool)[head] & (mentions.stop - mentions.first == 1)
    found: Bools = several | pointed_at | figure | (common & (mentions.gender == Gender.NEUTER))
    return found


def _has_company(mentions: Mentions) -> Bools:
    """Named people who share a sentence. After "Ann met Bo", "they" is both, and so is neither."""
    is_one = mentions.type.isin("person") & (mentions.number != Number.PLURAL)
    rows = np.flatnonzero(is_one & (mentions.form == Form.NAME) & (mentions.identity.codes >= 0))
    sentence = mentions.sentence[rows]
    distinct = np.unique(joint_key(sentence, mentions.identity.codes[rows]), return_index=True)[1]
    found = np.zeros(len(mentions), dtype=bool)
    found[rows] = np.bincount(sentence[distinct])[sentence] > 1
    return found


def _never_one(mentions: Mentions) -> dict[int, list[int]]:
    """The rows that grammar keeps apart from each: "his brother", "Ann and Bo", "Ann saw her"."""
    words, head = mentions.words, mentions.head
    governor, plural = words.parent[head], mentions.number == Number.PLURAL
    dependent = (words.deprel.isin("nmod:poss", "det:poss") | words.relation.isin("conj"))[head]
    is_subject = words.relation.isin("nsubj")[head]
    is_argument = words.relation.isin("obj", "iobj") | words.deprel.isin("obl:agent")
    is_object = (is_argument & ~words.feature("Reflex").isin("Yes"))[head]
    clause = _subjects_verb(words)[governor]
    apart = defaultdict(list)
    for step in range(1, _NEAR_ROWS + 1):
        left, right = np.arange(len(head) - step), np.arange(step, len(head))
        governed = dependent[right] & (governor[right] == head[left])
        first_conjunct = (head[right] == head[left]) & plural[left]
        found = (governed | first_conjunct) & (mentions.stop[right] <= mentions.stop[left])
        found |= is_subject[left] & is_object[right] & (governor[left] == clause[right])
        for one, other in zip(left[found].tolist(), right[found].tolist(), strict=True):
            apart[one].append(other)
            apart[other].append(one)
    return apart


def _subjects_verb(words: Words) -> Ints:
    """For each verb, the one that has its subject: "called" for "asked" in "Ann called and asked".

    So does "tried" for "ask" in "Ann tried to ask", unless it has an object that might be asking.
    """
    has_subject = words.child(words.relation.isin("nsubj", "csubj", "expl")) >= 0
    has_object = words.child(words.relation.isin("obj", "iobj", "obl")) >= 0
    controlled = words.relation.isin("xcomp") & ~has_object[words.parent]
    shares = (words.relation.isin("conj") | controlled) & words.upos.isin("VERB") & ~has_subject
    return words.ancestor(~shares)
