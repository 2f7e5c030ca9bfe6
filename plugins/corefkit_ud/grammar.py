"""What the tree says of each token, and of each mention's head."""

import numpy as np
from attrs import frozen

from corefkit.arrays import Bools, Ints
from corefkit.columns import Categories
from corefkit.mentions import Mentions
from corefkit.words import Words


@frozen(eq=False)
class Grammar:
    """[tokens] each. A token of -1 is none."""

    first_conjunct: Ints
    """The token itself, unless it is a later conjunct."""
    role: Categories
    """The relation, which a later conjunct takes from the first."""
    governor: Ints
    """The word that the phrase depends on; for the subject of a copula, the predicate."""
    clause: Ints
    """The head of the smallest clause that holds the token."""
    subject: Ints
    """For the head of a clause, its subject, or the one that it shares with the clause above."""
    determiner: Ints
    possessor: Ints
    preposition: Ints


def grammar_of(words: Words) -> Grammar:
    """The grammar of a batch. Ask for it through `words.derive`."""
    relation, position = words.relation, np.arange(len(words))
    own_subject = words.child(relation.isin("nsubj", "csubj", "expl"))
    predicate = words.upos.isin("VERB", "AUX") | (words.child(relation.isin("cop")) >= 0)
    predicate &= ~relation.isin("aux", "cop", "amod", "case", "compound")
    first_conjunct = words.ancestor(~relation.isin("conj") | predicate)
    shares = (own_subject < 0) & relation.isin("conj", "xcomp", "advcl")
    possessor = words.deprel.isin("nmod:poss", "det:poss")
    return Grammar(
        first_conjunct=first_conjunct,
        role=words.deprel[first_conjunct],
        governor=words.parent[first_conjunct],
        clause=words.ancestor(predicate | (own_subject >= 0)),
        subject=own_subject[words.ancestor(~shares)],
        determiner=words.child(relation.isin("det") & ~possessor),
        possessor=words.child(possessor),
        preposition=words.child(relation.isin("case") & (position < words.parent)),
    )


def has_child(words: Words, *relations: str) -> Bools:
    """[tokens]: whether each has a dependent in one of these relations."""
    found = np.zeros(len(words), dtype=bool)
    found[words.parent[words.relation.isin(*relations)]] = True
    return found


def holds(mentions: Mentions, tokens: Ints) -> Bools:
    """Whether each mention holds the token given for it."""
    return (tokens >= mentions.first) & (tokens < mentions.stop)


def count_within(mentions: Mentions, wanted: Bools) -> Ints:
    """How many of the wanted tokens each mention holds."""
    before = np.concatenate([[0], np.cumsum(wanted)])
    counts: Ints = before[mentions.stop] - before[mentions.first]
    return counts


def value_at(column: Categories, tokens: Ints) -> Categories:
    """The column at these tokens, missing for -1."""
    return column[tokens].where(tokens >= 0)
