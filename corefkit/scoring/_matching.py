"""Deciding which response mention stands for which key mention.

Identical mentions are paired first, unless a match by heads finds that their heads differ. The rest
are paired one to one, so as to cover the largest share of each key mention, and ties go to the
earlier one.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from attrs import frozen

from corefkit.arrays import Ints, count_earlier
from corefkit.document import Mention, Span
from corefkit.errors import warn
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


def place(side: Side) -> list[Placed]:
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


def without_singletons(mentions: Sequence[Placed]) -> list[Placed]:
    """The mentions that share their chain."""
    sizes = Counter(item.chain for item in mentions)
    return [item for item in mentions if sizes[item.chain] > 1]


def match_mentions(
    alignment: Alignment, key: Sequence[Placed], response: Sequence[Placed], match: str
) -> Ints:
    """[key]: the position in `response` of each key mention's partner, or -1."""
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

    for k, r in enumerate(partner.tolist() if match == "head" else ()):
        is_known = r >= 0 and all(alignment.knows_head(m.mention) for m in (key[k], response[r]))
        if is_known and not fits(k, r):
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
