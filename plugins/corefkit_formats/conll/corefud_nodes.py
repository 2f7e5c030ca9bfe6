"""Finding the nodes of CoNLL-U that a mention covers, and the one that is its head."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from corefkit.document import Chain, Document, Mention, Tokens
from corefkit_formats.conll import conllu
from corefkit_formats.conll.brackets import without_crossing
from corefkit_formats.conll.conllu import Node
from corefkit_formats.losses import CROSSING, Losses
from corefkit_formats.tokens import Range, word_ranges, words_under


class Placer:
    """Places the mentions of one document, chain by chain."""

    def __init__(
        self, document: Document, tokens: Tokens, nodes: Sequence[Node], losses: Losses
    ) -> None:
        self._document, self._tokens, self._nodes, self._losses = document, tokens, nodes, losses
        self._of_word = [index for index, node in enumerate(nodes) if not node.empty]
        self._of_empty = {node.empty: index for index, node in enumerate(nodes) if node.empty}
        self._taken: set[tuple[Range, ...]] = set()

    def place(self, chain: Chain) -> Iterator[tuple[Mention, list[Range]]]:
        """The mentions that CorefUD allows, with the first and last node of each part."""
        placed, reach = [], -1
        for mention in chain.mentions:
            parts = self._parts(mention)
            if len(parts) > 1 and parts[0][0] <= reach:
                self._losses.add("interleaved discontinuous mentions have their gaps filled")
                parts = [(parts[0][0], parts[-1][1])]
            reach = parts[-1][1] if len(parts) > 1 else reach
            placed.append((mention, parts))
        kept = set(without_crossing(parts[0] for _, parts in placed if len(parts) == 1))
        for mention, parts in placed:
            if not parts:
                self._losses.add("mentions that have no words or nodes are left out")
            elif tuple(parts) in self._taken:
                self._losses.add("mentions with the same words as an earlier one are left out")
            elif len(parts) == 1 and parts[0] not in kept:
                self._losses.add(CROSSING)
            else:
                self._taken.add(tuple(parts))
                yield mention, parts

    def head(self, mention: Mention, parts: list[Range]) -> int:
        """Counted from 1: the annotation's head, or else the tree's, or else the first node.

        The tree's is the one that corefkit's scorer takes: the highest word but punctuation.
        """
        nodes = [self._nodes[index] for first, last in parts for index in range(first, last + 1)]
        places = {node.word: place for place, node in enumerate(nodes, 1) if not node.empty}
        head = mention.head
        if head is not None and head[0] == head[1]:
            empty = [(place, node) for place, node in enumerate(nodes, 1) if node.empty]
            return next((p for p, n in empty if conllu.span_of(self._tokens, n) == head), 1)
        given = words_under(self._tokens, head) if head else None
        words = [word for word in places if given is None or given[0] <= word <= given[1]]
        if not words:
            return 1
        if len(words) == 1 or (syntax := self._document.syntax) is None:
            return places[words[-1] if given else words[0]]
        return places[min(words, key=lambda w: (syntax.deprels[w] == "punct", self._depths[w]))]

    @cached_property
    def _depths(self) -> list[int]:
        from corefkit.words import Words  # NumPy is slow to import

        return [int(depth) for depth in Words([self._document]).depth]

    def _parts(self, mention: Mention) -> list[Range]:
        words = word_ranges(mention, self._tokens, self._losses)
        empty = [self._of_empty[name] for name in mention.empty_nodes if name in self._of_empty]
        if words and len(empty) < len(mention.empty_nodes):
            self._losses.add("empty nodes that the file does not have are left out")
        ranges = [(self._of_word[first], self._of_word[last]) for first, last in words]
        parts: list[Range] = []
        for first, last in sorted([*ranges, *((node, node) for node in empty)]):
            if parts and first <= parts[-1][1] + 1 and (first in empty or parts[-1][1] in empty):
                parts[-1] = parts[-1][0], max(last, parts[-1][1])
            else:
                parts.append((first, last))
        return parts
