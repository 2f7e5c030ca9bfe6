"""The findings of an error analysis."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from attrs import asdict, field, frozen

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
