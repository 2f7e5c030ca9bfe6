"""The metrics of one document, as counts that can be summed over documents.

All of them follow from how many mentions each key chain shares with each response chain
(Pradhan et al. 2014), so none needs a matrix of mentions.
"""

import numpy as np
from attrs import frozen

from corefkit.arrays import Array, Floats, Ints
from corefkit.scoring._assignment import best_assignment

Counts = tuple[float, float, float, float]
"""The numerator and denominator of recall, then those of precision."""


def chain_counts(key: Ints, response: Ints, partner: Ints) -> dict[str, Counts]:
    """Every metric's counts.

    `key` and `response` give the chain of each mention of that side, and `partner` gives the
    response mention that matches each key mention, or -1.
    """
    overlap = _Overlap.of(key, response, partner)
    return {name: metric(overlap) for name, metric in _METRICS.items()}


@frozen(eq=False)
class _Overlap:
    key_sizes: Ints
    response_sizes: Ints
    key: Ints
    """[cells]: one cell for each key chain and response chain that share a mention."""
    response: Ints
    shared: Ints

    @classmethod
    def of(cls, key: Ints, response: Ints, partner: Ints) -> "_Overlap":
        _, key, key_sizes = np.unique(key, return_inverse=True, return_counts=True)
        _, response, response_sizes = np.unique(response, return_inverse=True, return_counts=True)
        found, width = partner >= 0, max(len(response_sizes), 1)
        cells, shared = np.unique(key[found] * width + response[partner[found]], return_counts=True)
        return cls(key_sizes, response_sizes, cells // width, cells % width, shared)

    @property
    def sizes(self) -> tuple[Ints, Ints]:
        """[cells]: the sizes of each cell's two chains."""
        return self.key_sizes[self.key], self.response_sizes[self.response]

    def per_mention(self, recall: float, precision: float) -> Counts:
        return recall, self.key_sizes.sum(), precision, self.response_sizes.sum()

    def aligned(self, similarity: Array) -> float:
        """The total similarity of the best one-to-one alignment of chains."""
        weights = np.rint(similarity / similarity.max(initial=1) * 2**36).astype(np.int64)
        return float(similarity[best_assignment(self.key, self.response, weights)].sum())


def _links(sizes: Array) -> Floats:
    links: Floats = sizes * (sizes - 1) / 2
    return links


def _muc(overlap: _Overlap) -> Counts:
    """Vilain et al. (1995)."""
    common = (overlap.shared - 1).sum()
    return common, (overlap.key_sizes - 1).sum(), common, (overlap.response_sizes - 1).sum()


def _bcub(overlap: _Overlap) -> Counts:
    """Bagga and Baldwin (1998)."""
    return overlap.per_mention(*((overlap.shared**2 / size).sum() for size in overlap.sizes))


def _ceafm(overlap: _Overlap) -> Counts:
    """Luo (2005), with the similarity φ3."""
    total = overlap.aligned(overlap.shared)
    return overlap.per_mention(total, total)


def _ceafe(overlap: _Overlap) -> Counts:
    """Luo (2005), with the similarity φ4."""
    total = overlap.aligned(2 * overlap.shared / np.add(*overlap.sizes))
    return total, len(overlap.key_sizes), total, len(overlap.response_sizes)


def _coreference_links(overlap: _Overlap) -> Counts:
    """One half of BLANC, as Luo et al. (2014) extend it to predicted mentions."""
    common = _links(overlap.shared).sum()
    return common, _links(overlap.key_sizes).sum(), common, _links(overlap.response_sizes).sum()


def _non_coreference_links(overlap: _Overlap) -> Counts:
    """The other half: pairs of mentions in different chains."""

    def apart(sizes: Array) -> float:
        return float(_links(sizes.sum()) - _links(sizes).sum())

    by_key, by_response = (
        np.bincount(side, overlap.shared) for side in (overlap.key, overlap.response)
    )
    common = apart(by_key) + apart(by_response) - apart(overlap.shared)
    return common, apart(overlap.key_sizes), common, apart(overlap.response_sizes)


def _lea(overlap: _Overlap) -> Counts:
    """Moosavi and Strube (2016). A singleton's one link is to itself."""
    resolved = _links(overlap.shared) + (np.add(*overlap.sizes) == 2)
    return overlap.per_mention(
        *((size * resolved / np.maximum(_links(size), 1)).sum() for size in overlap.sizes)
    )


def _mentions(overlap: _Overlap) -> Counts:
    return overlap.per_mention(overlap.shared.sum(), overlap.shared.sum())


_METRICS = {
    "muc": _muc,
    "bcub": _bcub,
    "ceafm": _ceafm,
    "ceafe": _ceafe,
    "blanc:coreference": _coreference_links,
    "blanc:non-coreference": _non_coreference_links,
    "lea": _lea,
    "mentions": _mentions,
}
