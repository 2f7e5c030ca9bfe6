"""The spans that might be mentions: several for each nominal, since the parser errs."""

import numpy as np

from corefkit.arrays import Bools, Ints, joint_key, ranges, row_of
from corefkit.mentions import Mentions
from corefkit.words import Words
from corefkit_ud.grammar import has_child

_ARGUMENTS = ("nsubj", "obj", "iobj", "obl", "nmod", "appos", "vocative", "expl")
_NAME_PARTS = ("flat", "fixed", "goeswith")
_PREMODIFIERS = ("det", "amod", "compound", "nummod", "nmod", "clf", "acl", *_NAME_PARTS)
_CLAUSAL = ("case", "mark", "cc", "cop", "aux", "nsubj", "csubj", "expl", "reparandum")
_CLOSERS = (")", "]", '"', "”", "»", "'")
_LONGEST = 80
_NEAR = 12
"""How many tokens after a head a later nominal may end the span, though the tree says otherwise."""


def propose(words: Words) -> Mentions:
    """The table of proposed spans, each with the head that it was built on."""
    heads = np.flatnonzero(_is_head(words))
    starts, (shortest, longest), (owner, ends) = _starts(words), *_ends(words, heads)
    spans = [(owner, starts[0][owner], ends)]
    spans += [(heads, start[heads], end[heads]) for start in starts for end in (shortest, longest)]
    head, first, stop = map(np.concatenate, zip(*spans, strict=True))
    sound = (first <= head) & (head < stop) & (stop - first <= _LONGEST)
    head, first, stop = head[sound], first[sound], stop[sound]
    order = np.lexsort((words.depth[head], -stop, first))
    head, first, stop = head[order], first[order], stop[order]
    _, distinct = np.unique(joint_key(first, -stop), return_index=True)
    return Mentions.at(words, first[distinct], stop[distinct], head[distinct])


def _is_head(words: Words) -> Bools:
    nominal = words.upos.isin("NOUN", "PROPN", "PRON") | words.relation.isin(*_ARGUMENTS)
    nominal |= has_child(words, "det") | words.deprel.isin("det:poss")
    nominal |= words.upos.isin("NUM", "SYM", "X") & ~words.relation.isin("nummod", "punct", "cc")
    return nominal & ~words.relation.isin(*_NAME_PARTS) & ~words.upos.isin("PUNCT")


def _starts(words: Words) -> list[Ints]:
    """[tokens] each: the usual start of the phrase that it heads, then other likely ones."""
    position, parent = np.arange(len(words)), words.parent
    left = position < parent
    barrier = np.full(len(words), -1)
    preconjunct = words.deprel.isin("cc:preconj")  # the "both" of "both Ann and Bo"
    clausal = left & words.relation.isin(*_CLAUSAL) & ~preconjunct
    np.maximum.at(barrier, parent[clausal], position[clausal])
    inner = left & (position > barrier[parent])

    def leftmost(wanted: Bools) -> Ints:
        start = position.copy()
        np.minimum.at(start, parent[inner & wanted], words.subtree[0][inner & wanted])
        return start

    modifier = words.relation.isin(*_PREMODIFIERS)
    usual = _next(~words.upos.isin("PUNCT", "ADP", "CCONJ"))[leftmost(modifier)]
    usual = np.minimum(usual, position)
    with_adverb = np.minimum(usual, leftmost(words.relation.isin("advmod") | preconjunct))
    quoted = usual - words.near(words.lower, usual, -1).isin('"', "“", "'", "‘")

    # By tags alone: back over a run of nouns and adjectives, to just before its determiner.
    in_run = words.upos.isin("NOUN", "PROPN", "ADJ", "NUM") | words.lower.isin("-")
    in_run |= words.relation.isin("case") & words.upos.isin("PART")
    opens = ~_follows(words, in_run)
    run = np.maximum.accumulate(np.where(opens, position, 0))
    determiner = words.upos.isin("DET") | words.deprel.isin("nmod:poss")
    run -= _follows(words, determiner)[run]
    by_tags = np.where(words.upos.isin("PRON"), usual, run)
    return [usual, with_adverb, quoted, by_tags]


def _ends(words: Words, heads: Ints) -> tuple[tuple[Ints, Ints], tuple[Ints, Ints]]:
    """[tokens] the shortest and longest end of each phrase, and every likely (head, end) pair."""
    position, parent = np.arange(len(words)), words.parent
    right = position > parent
    shortest = words.extent(right & words.relation.isin(*_NAME_PARTS, "compound"))[1]
    closer = words.lower.isin(*_CLOSERS)
    last_word = np.maximum.accumulate(np.where(words.upos.isin("PUNCT"), 0, position))
    trimmed = np.maximum(last_word[words.subtree[1] - 1] + 1, position + 1)

    children = np.flatnonzero(right & ~words.relation.isin("punct", *_NAME_PARTS))
    longest = shortest.copy()
    modifiers = children[~words.relation.isin("parataxis", "advcl", "discourse")[children]]
    np.maximum.at(longest, parent[modifiers], trimmed[modifiers])
    pairs = [(parent[children], trimmed[children])]

    # A later nominal that the parser attached too low, or an adjunct that it attached too high.
    later, offsets = ranges(shortest[heads], np.minimum(longest[heads], heads + _NEAR))
    noun = words.upos.isin("NOUN", "PROPN", "PRON") & ~words.relation.isin("compound", *_NAME_PARTS)
    noun &= ~words.deprel.isin("nmod:poss")
    pairs.append((heads[row_of(offsets)][noun[later]], shortest[later][noun[later]]))
    adjunct = np.flatnonzero(right & words.relation.isin("obl", "nmod", "acl", "conj", "appos"))
    reach = np.zeros(len(words) + 1, dtype=np.int64)
    np.maximum.at(reach, words.subtree[0][adjunct], trimmed[adjunct])
    nouns = heads[~words.upos.isin("PRON")[heads]]
    pairs.append((nouns, reach[longest[nouns]]))

    owner, end = map(np.concatenate, zip(*pairs, (heads, shortest[heads]), strict=True))
    is_head = np.zeros(len(words), dtype=bool)
    is_head[heads] = True
    owner, end = owner[is_head[owner]], end[is_head[owner]]
    following = np.minimum(end, len(words) - 1)
    closed = (closer[following] & (words.sentence[following] == words.sentence[owner])) & (
        following == end
    )
    owner, end = np.append(owner, owner[closed]), np.append(end, end[closed] + 1)
    return (shortest, longest), (owner, end)


def _next(wanted: Bools) -> Ints:
    """The first wanted token at or after each token."""
    positions = np.where(wanted, np.arange(len(wanted)), len(wanted))
    return np.minimum.accumulate(positions[::-1])[::-1]


def _follows(words: Words, wanted: Bools) -> Bools:
    """Whether each token comes straight after a wanted one of its sentence."""
    follows: Bools = np.roll(wanted, 1) & (np.diff(words.sentence, prepend=-1) == 0)
    return follows
