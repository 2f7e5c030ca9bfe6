"""Identities beyond personal names: short forms, numbered labels, "the company", a speaker's "I".

Corpora hold too few of these for a learner to trust them as far as they deserve.
"""

from collections.abc import Iterable

import numpy as np
from attrs import evolve

from corefkit.arrays import Ints
from corefkit.columns import Categories
from corefkit.mentions import Mentions
from corefkit_english.describing.descriptions import businesses, countries
from corefkit_english.describing.speaker_identities import with_speakers
from corefkit_english.names.labels import numbered_labels
from corefkit_english.names.short_forms import acronyms, business_names, defined_terms


def with_other_identities(mentions: Mentions) -> Mentions:
    """The described table, with identities for these mentions and for the names behind them."""
    identity = mentions.identity
    known = len(identity.values)  # a new identity's code is this plus the row that gives it
    codes = identity.codes
    for find in (numbered_labels, acronyms, business_names, defined_terms):
        codes = _joined(codes, find(mentions), known)
    for describe in (businesses, countries):
        codes = _joined(codes, describe(mentions, codes < 0), known)
    distinct, codes = np.unique(with_speakers(mentions, codes, known), return_inverse=True)

    def label(code: int) -> str | None:
        if code < known:
            return identity.values[code] if code >= 0 else None
        text, row = mentions.text, code - known
        return f"{text.values[text.codes[row]]} at {mentions.start[row]}"

    return evolve(mentions, identity=Categories.of(map(label, distinct.tolist()))[codes])


def _joined(codes: Ints, groups: Iterable[list[int]], unused: int) -> Ints:
    """The codes, with one for each group of rows and for all that shared a code with them."""
    size = unused + len(codes)
    own = np.where(codes >= 0, codes, unused + np.arange(len(codes)))
    pairs = np.array([(own[rows[0]], own[row]) for rows in groups for row in rows]).reshape(-1, 2)
    if not len(pairs):
        return codes
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    graph = coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(size, size))
    component = connected_components(graph, directed=False)[1]
    least = np.unique(component, return_index=True)[1][component]
    return np.where((codes >= 0) | np.isin(own, pairs), least[own], -1)
