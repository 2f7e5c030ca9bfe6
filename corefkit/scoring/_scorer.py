"""Scoring a response against a key."""

from collections.abc import Iterator, Sequence

import numpy as np
from attrs import evolve, frozen

from corefkit.document import Document, Mention
from corefkit.errors import InputError, warn
from corefkit.scoring._comparison import Comparison, Rules
from corefkit.scoring._metrics import Counts, chain_counts
from corefkit.scoring._pairing import Documents, pair_documents, place_of
from corefkit.scoring._pronouns import gap_counts, pronoun_counts
from corefkit.scoring._scores import Scores

_THRESHOLDS = (0.0, 0.5, 0.7, 0.9)


def score(
    key: Documents,
    response: Documents,
    *,
    singletons: str = "drop",
    match: str = "exact",
    task: str = "coreference",
) -> Scores:
    """Score a response against a key. Each is a file, a folder, a corpus name or documents.

    `singletons` is `drop`, `keep`, or `both`, which drops them and fills `with_singletons` if the
    key has any. `match` is `exact`, `head` or `partial`, and `task` is `coreference` or `pronouns`.
    """
    rules = Rules(singletons, match, task)
    return scores_of(compare_documents(key, response, rules), rules)


def compare_documents(key: Documents, response: Documents, rules: Rules) -> list[Comparison]:
    """Each document of the key beside its response."""
    pairs = pair_documents(key, response)
    keys, responses = zip(*pairs, strict=True)
    _warn_of_traps(keys, responses, rules)
    return [Comparison.of(*pair, rules) for pair in pairs]


def scores_of(comparisons: Sequence[Comparison], rules: Rules, *settings: str) -> Scores:
    """The scores of compared documents. `settings` join the rules in the signature."""
    rows = [(c.alignment.key.document.id, _counts(c, rules)) for c in comparisons]
    scores = Scores.of(rows, rules.signature(*_head_sources(comparisons, rules), *settings))
    if rules.singletons != "both" or scores.headline != "conll":
        return scores
    chains = (chain for c in comparisons for chain in c.alignment.key.document.chains)
    if all(len(chain.mentions) != 1 for chain in chains):
        return scores
    keeping = evolve(rules, singletons="keep")
    kept = scores_of([c.under(keeping) for c in comparisons], keeping, *settings)
    return evolve(scores, with_singletons=kept)


def _head_sources(comparisons: Sequence[Comparison], rules: Rules) -> list[str]:
    """The signature's entries for the heads that the kind of match looks at."""
    entries = []
    for side in {"head": ("key", "response"), "partial": ("key",)}.get(rules.match, ()):
        sources = {
            c.alignment.head_source(item.mention) for c in comparisons for item in getattr(c, side)
        }
        entries.append(f"{side}-heads:{'+'.join(sorted(sources)) or 'none'}")
    return entries


def _counts(comparison: Comparison, rules: Rules) -> dict[str, Counts]:
    document = comparison.alignment.key.document
    if rules.task == "pronouns":
        if document.judgements:
            message = "the pronoun task needs whole chains, and this key judges only some pairs"
            raise InputError(message, *place_of(document))
        return pronoun_counts(comparison)
    if document.judgements:
        return gap_counts(comparison.alignment)
    key, response = (
        np.array([item.chain for item in side], dtype=np.int64)
        for side in (comparison.key, comparison.response)
    )
    return chain_counts(key, response, comparison.partner)


def _warn_of_traps(keys: Sequence[Document], responses: Sequence[Document], rules: Rules) -> None:
    """Name what would lower the scores through no fault of the system."""
    for side, documents in (("key", keys), ("response", responses)):
        if not any(document.chains or document.judgements for document in documents):
            is_own = side == "key" or place_of(documents[0]) != place_of(keys[0])
            path = place_of(documents[0])[0] if is_own else None  # a model's response has the key's
            warn(f"the {side} has no chains, so every score is 0", path)
    if empty := sum(bool(mention.empty_nodes) for mention in _mentions(keys)):
        warn(
            f"the key has mentions with empty nodes ({empty}); they are matched by position, "
            "and corefkit's models do not predict them"
        )
    if rules.match == "head" and not any(document.syntax for document in (*keys, *responses)):
        ours, theirs = (any(m.head for m in _mentions(side)) for side in (keys, responses))
        if ours != theirs:
            side = "response" if ours else "key"
            warn(f"the {side} has neither heads nor trees, so its first words count as its heads")


def _mentions(documents: Sequence[Document]) -> Iterator[Mention]:
    return (m for document in documents for chain in document.chains for m in chain.mentions)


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
