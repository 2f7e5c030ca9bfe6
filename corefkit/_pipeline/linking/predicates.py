"""Under the OntoNotes guidelines, "a doctor" in "Ann is a doctor" is not a mention of Ann."""

import numpy as np

from corefkit.arrays import Ints
from corefkit.mentions import Mentions


def without_predicates(mentions: Mentions, antecedent: Ints, chain: Ints) -> Ints:
    """The antecedents, with each predicate out of its subject's chain. Links pass over it."""
    words, head = mentions.words, mentions.head
    is_ontonotes = np.array([d.guidelines == "ontonotes" for d in words.documents], dtype=bool)
    copula, case, subject = (words.child(words.relation.isin(r)) for r in ("cop", "case", "nsubj"))
    is_predicate = (copula >= 0) & (case < 0) & (subject >= 0) & words.upos.isin("NOUN")
    chain_at = np.full(len(words), -1)
    chain_at[head[::-1]] = chain[::-1]
    dropped = is_predicate[head] & (chain_at[subject[head]] == chain) & (antecedent >= 0)
    dropped &= is_ontonotes[mentions.document] & (mentions.identity.codes < 0)
    antecedent = antecedent.copy()
    while (passing := (antecedent >= 0) & dropped[antecedent]).any():
        antecedent[passing] = antecedent[antecedent[passing]]
    return np.where(dropped, -1, antecedent)
