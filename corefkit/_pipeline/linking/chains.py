"""From links between rows of the mention table to the named chains of each document."""

from collections.abc import Mapping

import numpy as np

from corefkit._pipeline.known.table import Entry
from corefkit._pipeline.linking.naming import Namer
from corefkit.arrays import Bools, Floats, Ints, count_earlier, runs
from corefkit.document import Chain, Mention
from corefkit.mentions import Mentions


def chains_of(
    mentions: Mentions,
    chain: Ints,
    wanted: Bools,
    antecedent: Ints,
    confidence: Floats,
    entries: Mapping[int, Entry],
) -> dict[int, Chain]:
    """The chains of the batch, by their first rows and in that order.

    `entries` has the listed entity of each row that is one's name.
    """
    words = mentions.words
    order = np.argsort(chain, kind="stable")
    offsets = runs(chain[order])

    start, end = mentions.start.tolist(), mentions.end.tolist()
    head_start = np.maximum(words.start[mentions.head], mentions.start).tolist()
    head_end = np.minimum(words.end[mentions.head], mentions.end).tolist()
    linked_to = np.where(antecedent >= 0, count_earlier(chain)[antecedent], -1).tolist()
    chance = confidence.round(4).tolist()
    namer = Namer(mentions)
    listed = {int(chain[row]): entry for row, entry in entries.items()}

    def mention(row: int, text: str) -> Mention:
        earlier, trust = (linked_to[row], chance[row]) if linked_to[row] >= 0 else (None, None)
        head = (head_start[row], head_end[row])
        return Mention(start[row], end[row], text[start[row] : end[row]], earlier, trust, head)

    found = {}
    for low, high in zip(offsets.tolist(), offsets[1:].tolist(), strict=False):
        if wanted[order[low]]:
            rows = order[low:high].tolist()
            text = words.documents[mentions.document[rows[0]]].text
            entry = listed.get(rows[0]) or Entry((namer.name(rows, text),))
            members = tuple(mention(row, text) for row in rows)
            type = entry.type or namer.type(rows)
            found[rows[0]] = Chain(members, entry.names[0], type, rows[0] in listed)
    return found
