"""A key's verdict on resolved documents, one at a time, for a writer that shows errors in place."""

from attrs import frozen

from corefkit.document import Document, Span
from corefkit.errors import warn
from corefkit.scoring._comparison import Comparison, Rules
from corefkit.scoring._mistakes import Mistake, mistakes_of
from corefkit.scoring._pairing import Documents, key_of
from corefkit.scoring._scorer import scores_of

__all__ = ["Review", "Reviewer"]


@frozen
class Review:
    """How one document fares against its key."""

    metric: str
    f1: float
    mistakes: tuple[tuple[Span, Mistake], ...]
    """In the order of the text, each with its anaphor's offsets in the reviewed document."""


class Reviewer:
    """Holds a key, and finds each document's counterpart in it by its text, else by its id."""

    def __init__(self, key: Documents) -> None:
        self._keys = {label: document for document in key_of(key) for label in _labels(document)}

    def review(self, document: Document) -> Review | None:
        """The document's score and mistakes; None, with a warning, if the key lacks it."""
        key = next((self._keys[label] for label in _labels(document) if label in self._keys), None)
        if key is None:
            warn(f"document {document.id!r} is not in the key, so no errors are shown for it")
            return None
        rules = Rules()
        comparison = Comparison.of(key, document, rules)
        ours, theirs = comparison.alignment.key, comparison.alignment.response
        placed = [
            (theirs.offsets((ours.span(mistake.anaphor.start, mistake.anaphor.end),)), mistake)
            for mistake in mistakes_of([comparison], rules, [None]).items
        ]
        scores = scores_of([comparison], rules)
        placed.sort(key=lambda item: item[0])
        return Review(scores.headline, scores[scores.headline].f1, tuple(placed))


def _labels(document: Document) -> list[tuple[str | None, str | None]]:
    text = "".join(document.text.split())
    return [(document.id, text), (None, text), (document.id.removesuffix("_0"), None)]
