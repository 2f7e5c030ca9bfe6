"""The identity of "the company" and "the country", where only one name can be meant.

Each function gives groups of rows that mean one thing. `is_free` are those with no identity yet.
"""

from collections import Counter, defaultdict

import numpy as np

from corefkit.arrays import Bools, Ints, joint_key
from corefkit.mentions import Form, Mentions
from corefkit_english.lexicons.wordnet import wordnet
from corefkit_english.names.parts import names_of
from corefkit_english.names.short_forms import referring

_BUSINESSES = tuple(
    str.split("airline automaker carmaker company corporation firm manufacturer retailer startup")
)
_SMALLER = ("city.15", "seat.15", "state.15", "town.15")
"""WordNet's classes of places that are surely no country."""


def businesses(mentions: Mentions, is_free: Bools) -> list[list[int]]:
    """A text's first "the company", with the organisation that was just named.

    That is the only one in this sentence and the last, or else the only one that is a subject.
    """
    words, head, names = mentions.words, mentions.head, mentions.derive(names_of).text.codes
    nouns = np.flatnonzero(words.lower.isin(*_BUSINESSES))
    first_of_text = nouns[np.unique(words.document[nouns], return_index=True)[1]]
    is_subject, pairs = words.relation.isin("nsubj")[head], []
    named = mentions.type.isin("organization")
    named |= is_subject & mentions.type.isin("abstract", "object")  # a brand, taken for its goods
    named &= (names >= 0) & ~mentions.is_coordination
    named &= ~words.relation.isin("appos", "compound", "flat")[head]
    is_asked = is_free & _is_bare(mentions, "the") & np.isin(head, first_of_text)
    for row in np.flatnonzero(is_asked).tolist():
        near = _just_before(mentions, row)
        near = near[named[near]]
        near = near if len(set(names[near])) == 1 else near[is_subject[near]]
        if len(set(names[near])) == 1:
            pairs.append([int(near[-1]), row])
    return pairs


def countries(mentions: Mentions, is_free: Bools) -> list[list[int]]:
    """Each "the country" or "our nation", with the names of the country that its text is about.

    That is the last one named, if no other region has half as many mentions or was just named.
    One mention is too few, unless it is a subject, which counts twice.
    """
    words, head = mentions.words, mentions.head
    is_asked = is_free & words.lower.isin("country", "nation")[head]
    if not is_asked.any():
        return []
    is_asked &= _is_bare(mentions, "the", "this", "our")
    is_rural = words.near(words.lower, mentions.first, -1).isin("in", "into", "to", "from")
    is_rural &= words.lower.isin("the")[mentions.first] & words.lower.isin("country")[head]
    is_asked &= ~is_rural | (mentions.stop > head + 1)  # "a house in the country"
    senses = wordnet().proper[mentions.text.apply(_entry, np.int32, -1)]
    kinds = wordnet().hypernym_class(senses)
    is_name = (mentions.form == Form.NAME) & ~mentions.is_coordination & mentions.derive(referring)
    is_country = is_name & kinds.isin("country.15") & ~mentions.type.isin("person")
    is_region = is_country | (is_name & mentions.type.isin("place") & ~kinds.isin(*_SMALLER))
    region = np.where(is_country, ~senses, words.lower.codes[head])
    place = joint_key(mentions.document, region - region.min())
    rows: dict[int, list[int]] = defaultdict(list)
    counts: dict[int, Counter[int]] = defaultdict(Counter)
    is_subject, last, meant = words.relation.isin("nsubj")[head], -1, set()
    for row in np.flatnonzero(is_region | is_asked).tolist():
        named = counts[int(mentions.document[row])]
        if is_region[row]:
            rows[place[row]].append(row)
            named[place[row]] += 1 + int(is_subject[row])
            last = row if is_country[row] else last
        elif last >= mentions.earliest[row]:
            near = _just_before(mentions, row)
            rivals = [count for other, count in named.most_common(2) if other != place[last]]
            is_clear = named[place[last]] >= 2 * max(rivals, default=1)
            if is_clear and not is_region[near[near > last]].any():
                rows[place[last]].append(row)
                meant.add(place[last])
    return [rows[country] for country in meant]


def _entry(name: str) -> int:
    bare = name.lower().replace("’", "'").removeprefix("the ").removesuffix("'s").rstrip(" '")
    return wordnet().entries.get(bare.replace(".", ""), -1)


def _is_bare(mentions: Mentions, *determiners: str) -> Bools:
    """Whether each mention is one of these and a noun."""
    words, head = mentions.words, mentions.head
    is_bare: Bools = (mentions.stop - words.lower.isin("'s")[mentions.stop - 1]) == head + 1
    is_based = words.near(words.lower, head, -1).isin("based")  # "the Leeds-based firm"
    is_bare &= words.lower.isin(*determiners)[mentions.first]
    is_bare &= (mentions.first == head - 1) | is_based
    return is_bare & ~words.near(words.upos, head, 1).isin("PROPN")  # "the company Acme"


def _just_before(mentions: Mentions, row: int) -> Ints:
    """The rows that end before a mention, in its sentence and the last."""
    low = np.searchsorted(mentions.sentence, mentions.sentence[row] - 1)
    low = max(low, mentions.earliest[row])
    return np.flatnonzero(mentions.stop[low:row] <= mentions.first[row]) + int(low)
