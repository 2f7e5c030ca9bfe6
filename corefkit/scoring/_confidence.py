"""How far the confidence of links can be trusted."""

from collections.abc import Sequence

from attrs import frozen

from corefkit.scoring._comparison import Comparison

_THRESHOLDS = (0.0, 0.5, 0.7, 0.9)


@frozen
class ConfidentLinks:
    """The links with at least some confidence. Both figures are in percent."""

    confidence: float
    links: int
    share: float
    """Of all links."""
    precision: float | None
    """The links that join two mentions of one key chain; None if there are no links."""


def confident_links(comparisons: Sequence[Comparison]) -> tuple[ConfidentLinks, ...]:
    """The precision of links at each threshold. Partly annotated documents cannot tell."""
    links = [
        (anaphor.mention.confidence, anaphor in comparison.right)
        for comparison in comparisons
        if not comparison.alignment.key.document.judgements
        for anaphor in comparison.antecedents
        if anaphor.mention.confidence is not None
    ]

    def at_least(threshold: float) -> ConfidentLinks:
        kept = [right for confidence, right in links if confidence >= threshold]
        precision = 100 * sum(kept) / len(kept) if kept else None
        return ConfidentLinks(threshold, len(kept), 100 * len(kept) / len(links), precision)

    return tuple(map(at_least, _THRESHOLDS)) if links else ()
