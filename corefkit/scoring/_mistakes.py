"""Error analysis: the first stage that failed, for each anaphor that went wrong."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from attrs import asdict, field, frozen

from corefkit.arrays import Ints
from corefkit.document import Judgement, Mention, Span
from corefkit.scoring._alignment import Extent
from corefkit.scoring._comparison import Comparison, Placed, Rules, match_mentions, neighbours
from corefkit.scoring._pairing import Documents
from corefkit.scoring._pronouns import is_predicted, pronoun_kind, stands_for
from corefkit.scoring._scorer import compare_documents

CAUSES = (
    MISSED := "mention missed",
    BOUNDARY := "wrong boundary",
    OUT_OF_REACH := "antecedent not among the candidates",
    FALSE_NEW := "false new",
    FALSE_LINK := "false link",
    WRONG_LINK := "wrong link",
)
SIDES = ("recall", "precision")
_CONTEXT = 50
_PRONOUNS = {"I": "I/we/you", "we": "I/we/you", "you": "I/we/you", "he": "he/she", "she": "he/she"}
_TAGS = {"PROPN": "name", "NOUN": "noun"}
_KINDS = ("I/we/you", "he/she", "it", "they", "name", "noun", "other")


@frozen
class Excerpt:
    """A mention in its context. The offsets are those of the key's text."""

    start: int
    end: int
    before: str
    text: str
    after: str

    @classmethod
    def of(cls, text: str, start: int, end: int) -> "Excerpt":
        """A stretch of a document's text, with a few whole words on either side."""
        before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
        if start > _CONTEXT:
            before = before[before.find(" ") + 1 :]
        if end + _CONTEXT < len(text) and " " in after:
            after = after[: after.rfind(" ")]
        return cls(start, end, before, text[start:end], after)


@frozen
class Mistake:
    """An anaphor of the key that was not resolved, or a link of the response that is wrong."""

    document: str
    side: str
    """`recall` for the first, `precision` for the second."""
    cause: str
    kind: str
    """The kind of anaphor, such as `he/she` or `name`."""
    anaphor: Excerpt
    expected: Excerpt | None
    """Its closest antecedent in the key."""
    linked: Excerpt | None
    """Its antecedent in the response."""
    found: Excerpt | None = None
    """For a wrong boundary: the span that the other side has for the mention at fault."""


@frozen
class Mistakes:
    """Every mistake of a response, in the order of the documents."""

    items: tuple[Mistake, ...] = field(repr=False)
    totals: Mapping[str, Mapping[str, int]]
    """By kind of anaphor: the key's anaphors under `recall`, the links under `precision`."""

    def table(self, side: str) -> dict[str, dict[str, int]]:
        """The number of one side's mistakes, by cause and then by kind of anaphor."""
        counts = Counter((item.cause, item.kind) for item in self.items if item.side == side)
        rows = {
            cause: {kind: counts[cause, kind] for kind in self.totals[side]} for cause in CAUSES
        }
        return {cause: row for cause, row in rows.items() if any(row.values())}

    def examples(self, side: str, cause: str, count: int) -> list[Mistake]:
        """Some mistakes of one cause, spread evenly over the corpus."""
        items = [item for item in self.items if (item.side, item.cause) == (side, cause)]
        count = min(count, len(items))
        return [items[(2 * n + 1) * len(items) // (2 * count)] for n in range(count)]

    def asdict(self) -> dict[str, Any]:
        """Each side's totals and table, and every mistake."""
        sides = {
            side: {"totals": dict(self.totals[side]), "causes": self.table(side)} for side in SIDES
        }
        return {**sides, "mistakes": [asdict(item) for item in self.items]}


@frozen(eq=False)
class Search:
    """What a resolver considered in one document, which its chains do not show."""

    mentions: Sequence[Mention]
    """All that it detected."""
    pairs: Iterable[tuple[Ints, Ints]]
    """Blocks of anaphors and their candidates, as positions in `mentions`."""


def find_mistakes(
    key: Documents, response: Documents, *, match: str = "exact", task: str = "coreference"
) -> Mistakes:
    """The mistakes of any system, as far as its chains show them.

    A mention in no chain passes for missed. `corefkit.evaluate` sees inside a model, and can tell.
    """
    rules = Rules(match=match, task=task)
    comparisons = compare_documents(key, response, rules)
    return mistakes_of(comparisons, rules, [None] * len(comparisons))


def mistakes_of(
    comparisons: Sequence[Comparison], rules: Rules, searches: Iterable[Search | None]
) -> Mistakes:
    """The mistakes in compared documents, each with its resolver's search if that is known."""
    items: list[Mistake] = []
    totals: Counter[tuple[str, str]] = Counter()
    for comparison, search in zip(comparisons, searches, strict=True):
        analysis = _Analysis(comparison, rules, search)
        for side, kind, mistake in analysis.outcomes():
            if rules.task == "coreference" or kind in _KINDS[:4]:
                totals[side, kind] += 1
                items += [mistake] if mistake else []
    by_side = {
        side: {kind: totals[side, kind] for kind in _KINDS if totals[side, kind]} for side in SIDES
    }
    return Mistakes(tuple(items), by_side)


_Outcome = tuple[str, str, Mistake | None]  # side, kind of anaphor, and what went wrong


class _Analysis:
    """One document. A response mention is known by its offsets, whether detected or in a chain."""

    def __init__(self, comparison: Comparison, rules: Rules, search: Search | None) -> None:
        self._comparison = comparison
        self._alignment = alignment = comparison.alignment
        self._links = {_at(a.mention): b for a, b in comparison.antecedents.items()}
        self._closest = {anaphor: closest for closest, anaphor in neighbours(comparison.key)}

        chained = [m for chain in alignment.response.document.chains for m in chain.mentions]
        detected = {_at(m): m for m in (*(search.mentions if search else ()), *chained)}
        self._detected = [Placed(m, 0, 0, alignment.response.extent(m)) for m in detected.values()]
        self._exact = {item: found for found, item in comparison.in_key.items()}
        self._exact |= self._matched_among_the_rest(rules.match)
        self._near = self._exact | self._matched_among_the_rest("head")
        self._meant = {_at(found.mention): item for item, found in self._near.items()}
        self._reached = None if search is None else self._within_reach(search)

    def outcomes(self) -> Iterator[_Outcome]:
        """One for each anaphor of the key, and one for each link of the response."""
        if judgements := self._alignment.key.document.judgements:
            for judgement in judgements:
                yield from self._judged(judgement, judgements)
        else:
            yield from self._recall()
            yield from self._precision()

    def _matched_among_the_rest(self, match: str) -> dict[Placed, Placed]:
        taken = {_at(found.mention) for found in self._exact.values()}
        key = [item for item in self._comparison.key if item not in self._exact]
        rest = [found for found in self._detected if _at(found.mention) not in taken]
        rows = match_mentions(self._alignment, key, rest, match).tolist()
        return {item: rest[row] for item, row in zip(key, rows, strict=True) if row >= 0}

    def _within_reach(self, search: Search) -> set[Span]:
        """The detected mentions that have an antecedent among their candidates."""
        chains = {_at(found.mention): item.chain for item, found in self._exact.items()}
        spans = [_at(mention) for mention in search.mentions]
        chain = np.array([chains.get(span, -1 - row) for row, span in enumerate(spans)])
        return {
            spans[row]
            for anaphor, candidate in search.pairs
            for row in np.unique(anaphor[chain[anaphor] == chain[candidate]]).tolist()
        }

    def _recall(self) -> Iterator[_Outcome]:
        # So far: the chains with a detected mention, and the last span that nearly is one.
        exact: set[int] = set()
        near: dict[int, Placed] = {}
        for item in self._comparison.key:
            if item in self._comparison.solved:
                yield "recall", self._kind(item.extent), None
            elif item in self._closest:
                linked = (
                    self._links.get(_at(self._near[item].mention)) if item in self._near else None
                )
                cause, found = self._cause(item, linked, item.chain in exact, near.get(item.chain))
                spans = map(_extent, (self._closest[item], linked, found))
                yield self._mistake("recall", cause, item.extent, *spans)
            if item in self._near:
                near[item.chain] = self._near[item]
            if item in self._exact:
                exact.add(item.chain)

    def _cause(
        self, item: Placed, linked: Placed | None, has_antecedent: bool, nearly: Placed | None
    ) -> tuple[str, Placed | None]:
        """Why a key anaphor is not resolved, and the detected span with a wrong boundary."""
        if item not in self._exact or not has_antecedent:
            found = nearly if item in self._exact else self._near.get(item)
            return (BOUNDARY if found else MISSED), found
        meant = linked and self._meant.get(_at(linked.mention))
        if meant and meant.chain == item.chain:
            return BOUNDARY, linked
        if self._reached is not None and _at(self._exact[item].mention) not in self._reached:
            return OUT_OF_REACH, None
        return (WRONG_LINK if linked else FALSE_NEW), None

    def _precision(self) -> Iterator[_Outcome]:
        for anaphor in self._comparison.response:
            if anaphor in self._comparison.right:
                yield "precision", self._kind(anaphor.extent), None
            elif linked := self._comparison.antecedents.get(anaphor):
                one, other = (self._meant.get(_at(item.mention)) for item in (anaphor, linked))
                expected, found = one and self._closest.get(one), None
                cause = WRONG_LINK if expected else FALSE_LINK
                if one and other and one.chain == other.chain:
                    cause, found = BOUNDARY, other if one in self._exact else one
                spans = map(_extent, (expected, linked, found))
                yield self._mistake("precision", cause, anaphor.extent, *spans)

    def _judged(self, judgement: Judgement, others: Sequence[Judgement]) -> Iterator[_Outcome]:
        """A pronoun and a name, as GAP scores them."""
        side, said = self._alignment.key, is_predicted(self._alignment, judgement)
        pronoun, name = (side.span(*judgement.anaphor),), (side.span(*judgement.candidate),)
        if said and judgement.coreferent:
            yield from ((each, self._kind(pronoun), None) for each in SIDES)
        elif said:
            right = [j for j in others if j.coreferent and j.anaphor == judgement.anaphor]
            expected = (side.span(*right[0].candidate),) if right else None
            cause = WRONG_LINK if right else FALSE_LINK
            yield self._mistake("precision", cause, pronoun, expected, name)
        elif judgement.coreferent:
            found = next((item for item in self._detected if item.extent == pronoun), None)
            linked = found and self._links.get(_at(found.mention))
            cause = WRONG_LINK if linked else FALSE_NEW
            named = (stands_for(name[0], self._alignment, m.mention) for m in self._detected)
            cause = cause if found and any(named) else MISSED
            yield self._mistake("recall", cause, pronoun, name, _extent(linked))

    def _mistake(self, side: str, cause: str, anaphor: Extent, *others: Extent | None) -> _Outcome:
        kind, document = self._kind(anaphor), self._alignment.key.document.id
        expected, linked, *found = (self._excerpt(other) if other else None for other in others)
        excerpt = self._excerpt(anaphor)
        return side, kind, Mistake(document, side, cause, kind, excerpt, expected, linked, *found)

    def _excerpt(self, extent: Extent) -> Excerpt:
        key = self._alignment.key
        return Excerpt.of(key.document.text, *key.offsets(extent))

    def _kind(self, extent: Extent) -> str:
        key = self._alignment.key
        text = key.document.text[slice(*key.offsets(extent))]
        if pronoun := pronoun_kind(text):
            return _PRONOUNS.get(pronoun, pronoun)
        if tag := self._alignment.head_tag(extent):
            return _TAGS.get(tag, "other")
        return "name" if text.istitle() else "other"


def _at(mention: Mention) -> Span:
    return mention.start, mention.end


def _extent(item: Placed | None) -> Extent | None:
    return None if item is None else item.extent
