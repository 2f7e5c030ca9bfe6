"""From a strategy's verdicts to links, one anaphor after another."""

from collections.abc import Iterable

import numpy as np
from attrs import frozen

from corefkit._resolving.consistency import GrowingChains, root_of
from corefkit.arrays import Floats, Ints, row_ranks
from corefkit.candidates import Candidates, Verdict
from corefkit.mentions import Mentions

_CONTENDERS = 8
"""How many of an anaphor's candidates are remembered, to fall back on and to gauge confidence."""

_Contender = tuple[int, bool, float]  # candidate, whether it may be chosen, support


@frozen(eq=False)
class Links:
    """[mentions] each. A row of -1 is no mention."""

    antecedent: Ints
    namesake: Ints
    """The previous mention of the same named person, where the recipe is `consistent`."""
    support: Floats
    """[mentions, 3]: for the antecedent, for its whole chain, and for the best other chain."""


def link(
    mentions: Mentions, verdicts: Iterable[tuple[Candidates, Verdict]], consistent: bool
) -> Links:
    """Link each anaphor to its candidate of highest merit.

    With `consistent`, a candidate is passed over if its chain cannot be the anaphor's entity,
    and the mentions of one named individual end up in one chain.
    """
    contenders = _contenders(len(mentions), verdicts)
    chains = GrowingChains(mentions, consistent)
    antecedent, namesake = np.full(len(mentions), -1), np.full(len(mentions), -1)
    support = np.zeros((len(mentions), 3))
    # In the order of the heads, so that "his" has its chain before "his brother" chooses one.
    for anaphor in np.lexsort((mentions.stop, mentions.head)).tolist():
        namesake[anaphor] = chains.meet(anaphor)
        ranked, same = contenders[anaphor], int(namesake[anaphor])
        chosen = next((c for c, allowed, _ in ranked if allowed and chains.fit(anaphor, c)), same)
        if not 0 <= chosen < anaphor:
            continue
        own = mine = rival = 0.0
        home = {chains.root(chosen), chains.root(anaphor)}
        for candidate, _, backing in ranked:
            own = backing if candidate == chosen else own
            if chains.root(candidate) in home:
                mine += backing
            else:
                rival = max(rival, backing)
        chains.join(anaphor, chosen)
        antecedent[anaphor], support[anaphor] = chosen, (own, mine, rival)
    return Links(antecedent, namesake, support)


def components(*columns: Ints) -> Ints:
    """The first mention of each mention's chain, given columns of links to other rows or -1."""
    roots = list(range(len(columns[0])))
    for column in columns:
        for anaphor in np.flatnonzero(column >= 0).tolist():
            low, high = sorted((root_of(roots, anaphor), root_of(roots, int(column[anaphor]))))
            roots[high] = low
    return np.array([root_of(roots, mention) for mention in range(len(roots))], dtype=np.int64)


def _contenders(
    count: int, verdicts: Iterable[tuple[Candidates, Verdict]]
) -> list[list[_Contender]]:
    """Each mention's best candidates: those that may be chosen by merit, the rest by support."""
    contenders: list[list[_Contender]] = [[] for _ in range(count)]
    for candidates, verdict in verdicts:
        allowed = ~np.isnan(verdict.merit)
        floor = verdict.merit[allowed].min(initial=0.0) - 2
        order = np.where(allowed, verdict.merit, floor + verdict.support)
        ranks = row_ranks(order, candidates.offsets)
        kept = np.flatnonzero(ranks < _CONTENDERS)
        kept = kept[np.argsort(ranks[kept], kind="stable")]
        columns = (candidates.candidate[kept], allowed[kept], verdict.support[kept])
        rows = zip(*(column.tolist() for column in columns), strict=True)
        for anaphor, row in zip(candidates.anaphor[kept].tolist(), rows, strict=True):
            contenders[anaphor].append(row)
    return contenders
