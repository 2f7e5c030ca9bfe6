"""From a strategy's verdicts to links, the surest first."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

import numpy as np
from attrs import frozen

from corefkit._pipeline.known.marking import Listed
from corefkit._pipeline.known.table import Entry
from corefkit._pipeline.linking.consistency import GrowingChains, root_of
from corefkit._pipeline.linking.predicates import without_predicates
from corefkit.arrays import Floats, Ints, previous_equal, row_ranks
from corefkit.candidates import Candidates, Verdict
from corefkit.mentions import Gender, Mentions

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
    entries: Mapping[int, Entry]
    """The known entity of each row that is a listed name."""
    previous_use: Ints
    """For such a row, the previous one of its entity."""
    to_topic: Sequence[int] = ()
    """The rows whose link was moved to the topic of a conversation."""


def link(
    mentions: Mentions,
    verdicts: Iterable[tuple[Candidates, Verdict]],
    consistent: bool,
    listed: Listed | None = None,
) -> Links:
    """Link each anaphor to its candidate of highest merit.

    With `consistent`, a candidate is passed over if its chain cannot be the anaphor's entity,
    and the mentions of one named individual end up in one chain. The surest links are made first,
    so where two conflict it is the weaker that gives way.
    """
    contenders = _contenders(len(mentions), verdicts)
    listed = listed or Listed({}, {})
    identities = {row: codes[0] for row, codes in listed.options.items() if len(codes) == 1}
    if len(identities) < len(listed.options):
        trial = GrowingChains(mentions, consistent, identities)
        _grow(trial, list(contenders))
        identities = dict(_chosen(listed, trial, contenders))
    chains = GrowingChains(mentions, consistent, identities)
    antecedent, support = _grow(chains, contenders), np.zeros((len(mentions), 3))
    for anaphor in np.flatnonzero(antecedent >= 0).tolist():
        own = mine = rival = 0.0
        for candidate, _, backing in contenders[anaphor]:
            own = backing if candidate == antecedent[anaphor] else own
            if chains.root(candidate) == chains.root(anaphor):
                mine += backing
            else:
                rival = max(rival, backing)
        support[anaphor] = own, mine, rival
    if consistent:
        roots = components(antecedent, chains.namesake)
        antecedent = without_predicates(mentions, antecedent, roots)
    codes = -1 - np.arange(len(mentions))
    codes[list(identities)] = list(identities.values())
    entries = {row: listed.entries[code] for row, code in identities.items()}
    return Links(antecedent, chains.namesake, support, entries, previous_equal(codes))


def _grow(chains: GrowingChains, contenders: list[list[_Contender]]) -> Ints:
    """Make the links, and return the antecedents. Only the contenders that fit are left."""
    antecedent = np.full(len(contenders), -1)
    surest = np.array([ranked[0][2] if ranked else 0.0 for ranked in contenders])
    for anaphor in np.argsort(-surest, kind="stable").tolist():
        contenders[anaphor] = _fitting(contenders[anaphor], partial(chains.fit, anaphor))
        acceptable = (
            candidate
            for candidate, allowed, support in contenders[anaphor]
            if allowed or chains.will_do(anaphor, candidate, support)
        )
        if (chosen := next(acceptable, int(chains.namesake[anaphor]))) >= 0:
            chains.join(anaphor, chosen)
            antecedent[anaphor] = chosen
    return antecedent


def _chosen(
    listed: Listed, trial: GrowingChains, contenders: list[list[_Contender]]
) -> Iterator[tuple[int, int]]:
    """Each listed row's identity. A shared name takes the one that a trial linking speaks for.

    That is the bearer whose chain it joined, or else one of its chain's gender, with the most
    support, and then the one who was named last.
    """
    last: dict[int, int] = {}
    for row, codes in listed.options.items():
        backing: defaultdict[int, float] = defaultdict(float)
        for candidate, _, support in contenders[row]:
            backing[trial.individual(candidate)] += support
        claims = {
            code: (
                code == trial.individual(row),
                len({listed.entries[code].gender, trial.gender(row)} - {Gender.UNKNOWN}) < 2,
                backing[code],
                last.get(code, -1),
            )
            for code in codes
        }
        best = max(claims, key=claims.__getitem__)
        last[best] = row
        yield row, best


def components(*columns: Ints) -> Ints:
    """The first mention of each mention's chain, given columns of links to other rows or -1.

    SciPy could do this, but importing its graph routines would slow every start.
    """
    roots = list(range(len(columns[0])))
    for column in columns:
        for anaphor in np.flatnonzero(column >= 0).tolist():
            low, high = sorted((root_of(roots, anaphor), root_of(roots, int(column[anaphor]))))
            roots[high] = low
    return np.array([root_of(roots, mention) for mention in range(len(roots))], dtype=np.int64)


def _fitting(ranked: list[_Contender], fits: Callable[[int], bool]) -> list[_Contender]:
    """The contenders that are still possible, with their share of the others' support."""
    kept = [contender for contender in ranked if fits(contender[0])]
    if len(kept) == len(ranked):
        return ranked
    total, rest = (sum(backing for *_, backing in some) for some in (ranked, kept))
    left = rest + max(1 - total, 0.01)  # the second term is for "no antecedent"
    return [(candidate, allowed, backing / min(left, 1)) for candidate, allowed, backing in kept]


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
