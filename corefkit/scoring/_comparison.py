"""A key document and its response, mention by mention. Every score and analysis starts here."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.metadata import version

import numpy as np
from attrs import frozen

from corefkit.arrays import Ints, count_earlier
from corefkit.document import Document, Mention, Span
from corefkit.errors import unknown, warn
from corefkit.scoring._alignment import Alignment, Extent, Side
from corefkit.scoring._assignment import best_assignment
from corefkit.scoring._pairing import place_of

_SHARE = 720720  # every share of up to 16 words is a whole number of these, so ties are exact
_TIE = 2**16


@frozen(eq=False)
class Placed:
    """A mention on the common scale."""

    mention: Mention
    chain: int
    position: int
    """Its place in its chain."""
    extent: Extent


@frozen
class Rules:
    """The settings of the scorer."""

    singletons: str = "drop"
    """`both` drops them, and adds the scores with them if the key has any."""
    match: str = "exact"
    task: str = "coreference"

    def __attrs_post_init__(self) -> None:
        if self.singletons not in (valid := ("keep", "drop", "both")):
            raise unknown("treatment of singletons", str(self.singletons), valid)
        if self.match not in (valid := ("exact", "head", "partial")):
            raise unknown("kind of match", self.match, valid)
        if self.task not in (tasks := ("coreference", "pronouns")):
            raise unknown("task", self.task, tasks)

    def signature(self, *more: str) -> str:
        """The settings as a line to publish beside the figures."""
        task = [] if self.task == "coreference" else [f"task:{self.task}"]
        singletons = "keep" if self.singletons == "keep" else "drop"
        settings = f"match:{self.match}", f"singletons:{singletons}", *task, *more
        return "|".join([*settings, f"corefkit:{version('corefkit')}"])


@frozen(eq=False, slots=False)
class Comparison:
    """The mentions that count on each side, in the order of the text, and which of them match."""

    alignment: Alignment
    key: list[Placed]
    response: list[Placed]
    partner: Ints
    """[key]: positions in `response`, or -1."""
    placed: tuple[list[Placed], list[Placed]]
    """All the mentions of the key and of the response, whether they count or not."""

    @classmethod
    def of(cls, key: Document, response: Document, rules: Rules) -> "Comparison":
        """Align two documents, and match their mentions."""
        alignment = Alignment(key, response)
        return cls._matched(alignment, (_place(alignment.key), _place(alignment.response)), rules)

    def under(self, rules: Rules) -> "Comparison":
        """The same two documents, compared by other rules."""
        return self._matched(self.alignment, self.placed, rules)

    @classmethod
    def _matched(
        cls, alignment: Alignment, placed: tuple[list[Placed], list[Placed]], rules: Rules
    ) -> "Comparison":
        counted = list if rules.singletons == "keep" else _without_singletons
        ours, theirs = counted(placed[0]), counted(placed[1])
        partner = match_mentions(alignment, ours, theirs, rules.match)
        if any(item.mention.optional for item in ours):
            row = {item: number for number, item in enumerate(ours)}
            ours = counted([k for k in ours if partner[row[k]] >= 0 or not k.mention.optional])
            partner = partner[[row[item] for item in ours]]
        return cls(alignment, ours, theirs, partner, placed)

    @cached_property
    def in_key(self) -> dict[Placed, Placed]:
        """The key mention that each matched response mention stands for."""
        pairs = zip(self.key, self.partner.tolist(), strict=True)
        return {self.response[row]: item for item, row in pairs if row >= 0}

    @cached_property
    def antecedents(self) -> dict[Placed, Placed]:
        """The response's links. In a chain that names none, each mention links to the previous."""
        chains = self.alignment.response.document.chains
        explicit = [any(m.antecedent is not None for m in chain.mentions) for chain in chains]
        links = {b: a for a, b in neighbours(self.response) if not explicit[b.chain]}
        placed = {(item.chain, item.position): item for item in self.response}
        for item in self.response:
            position = item.mention.antecedent
            if position is not None and (item.chain, position) in placed:
                links[item] = placed[item.chain, position]
        return links

    @cached_property
    def right(self) -> set[Placed]:
        """The response's anaphors whose link joins two mentions of one key chain."""
        chain = {item: partner.chain for item, partner in self.in_key.items()}
        return {a for a, b in self.antecedents.items() if a in chain and chain[a] == chain.get(b)}

    @cached_property
    def solved(self) -> set[Placed]:
        """The same anaphors, as mentions of the key."""
        return {self.in_key[anaphor] for anaphor in self.right}


def neighbours(mentions: list[Placed]) -> Iterator[tuple[Placed, Placed]]:
    """Each anaphor, after its closest antecedent."""
    last: dict[int, Placed] = {}
    for item in mentions:
        if item.chain in last:
            yield last[item.chain], item
        last[item.chain] = item


def _place(side: Side) -> list[Placed]:
    """A side's mentions in the order of the text. A span in two chains stays in the first."""
    placed: dict[Extent, Placed] = {}
    repeated = []
    for number, chain in enumerate(side.document.chains):
        for position, mention in enumerate(chain.mentions):
            extent = side.extent(mention)
            if extent in placed:
                repeated.append(mention.text)
            else:
                placed[extent] = Placed(mention, number, position, extent)
    if repeated:
        others = f", as are {len(repeated) - 1} more spans" if len(repeated) > 1 else ""
        warn(
            f"in document {side.document.id!r}, {repeated[0][:40]!r} is listed more than once"
            f"{others}; only the first listing counts",
            *place_of(side.document),
        )
    return sorted(placed.values(), key=lambda item: (item.extent[0][0], -item.extent[-1][1]))


def _without_singletons(mentions: Sequence[Placed]) -> list[Placed]:
    """The mentions that share their chain."""
    sizes = Counter(item.chain for item in mentions)
    return [item for item in mentions if sizes[item.chain] > 1]


def match_mentions(
    alignment: Alignment, key: Sequence[Placed], response: Sequence[Placed], match: str
) -> Ints:
    """[key]: the position in `response` of each key mention's partner, or -1.

    Identical mentions are paired first, unless a match by heads finds that their heads differ. The
    rest are paired one to one, so as to cover the largest share of each key mention, and ties go
    to the earlier one.
    """
    position = {item.extent: number for number, item in enumerate(response)}
    partner = np.array([position.get(item.extent, -1) for item in key], dtype=np.int64)
    if match == "exact":
        return partner

    key_heads = [alignment.heads(item.mention) for item in key]
    if match == "head":
        targets: list[Extent] = [(alignment.head(alignment.response, r.mention),) for r in response]
    else:
        targets = [item.extent for item in response]

    def fits(k: int, r: int) -> bool:
        if match == "head":
            return any(_nested(head, targets[r][0]) for head in key_heads[k])
        has_head = any(_holds(targets[r], [head]) for head in key_heads[k])
        return has_head and _holds(key[k].extent, targets[r])

    for k in np.flatnonzero(partner >= 0).tolist() if match == "head" else ():
        sources = [alignment.head_source(one.mention) for one in (key[k], response[partner[k]])]
        if "first-word" not in sources and not fits(k, partner[k]):  # a guess separates no pair
            partner[k] = -1
    taken = set(partner.tolist())
    heads = [(head, k) for k in np.flatnonzero(partner < 0).tolist() for head in key_heads[k]]
    spans = [(span, r) for r, extent in enumerate(targets) if r not in taken for span in extent]
    near = {*_starting_in(heads, spans), *((k, r) for r, k in _starting_in(spans, heads))}
    edges = sorted(
        (edge for edge in near if fits(*edge)),
        key=lambda edge: (_bounds(key[edge[0]]), _bounds(response[edge[1]]), edge),
    )
    if edges:
        rows, columns = np.array(edges).T
        shares = [_share(alignment, key[k].extent, response[r].extent) for k, r in edges]
        # Too small to outweigh a share: it favours the earlier mention, and keeps pairs in order.
        earliness = _TIE // ((1 + count_earlier(rows)) * (1 + count_earlier(columns)))
        weights = np.rint(np.array(shares) * _SHARE).astype(np.int64) * 16 * _TIE + earliness + 1
        chosen = best_assignment(rows, columns, weights)
        partner[rows[chosen]] = columns[chosen]
    return partner


def _bounds(item: Placed) -> Span:
    return item.extent[0][0], item.extent[-1][1]


def _holds(outer: Sequence[Span], inner: Sequence[Span]) -> bool:
    return all(any(a <= start and end <= b for a, b in outer) for start, end in inner)


def _nested(one: Span, other: Span) -> bool:
    """Equality for heads of one word; MUC's and ACE's heads may have several."""
    return _holds([one], [other]) or _holds([other], [one])


def _starting_in(
    inner: list[tuple[Span, int]], outer: list[tuple[Span, int]]
) -> Iterator[tuple[int, int]]:
    """The numbers of every inner and outer span of which the inner starts within the outer."""
    inner = sorted(inner)
    starts = [span[0] for span, _ in inner]
    for (start, end), number in outer:
        for _, found in inner[bisect_left(starts, start) : bisect_left(starts, end)]:
            yield found, number


def _share(alignment: Alignment, key: Extent, response: Extent) -> float:
    common = [(max(a, c), min(b, d)) for a, b in key for c, d in response if a < d and c < b]
    return alignment.size(common) / alignment.size(key)
