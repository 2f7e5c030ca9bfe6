"""What `explain` finds: why one mention was resolved as it was."""

from collections.abc import Mapping

from attrs import frozen

__all__ = ["Candidate", "Explanation", "Match", "Reasons"]

Reasons = tuple[tuple[str, float | None], ...]
"""What the learner says decided a row, in reading order, each with its weight if it has one."""


@frozen
class Candidate:
    """A mention that was considered as the antecedent."""

    start: int
    end: int
    text: str
    sentences_back: int
    chosen: bool
    merit: float | None
    """The strategy's score, of which the highest wins. None for an unacceptable candidate."""
    support: float
    """From 0 to 1, how strongly the learner backs it."""
    trace: Mapping[str, float]
    """The strategy's own figures, such as wins and losses."""
    evidence: Mapping[str, float]
    """What the selector found out."""
    reasons: Reasons


@frozen
class Match:
    """Two candidates that were compared, as positions among the explanation's."""

    first: int
    second: int
    """The closer of the two. A lone candidate plays itself."""
    probabilities: Mapping[str, float]
    """The learner's, for each class."""
    result: str
    """`first` or `second` for the winner, `neither` for 00, or `void` if it did not count."""
    reasons: Reasons
    """They speak for the likeliest class."""


@frozen
class Explanation:
    """One mention, its candidates, the best first, and what became of it."""

    document: str
    start: int
    end: int
    text: str
    strategy: str
    learner: str
    outcome: str
    """In a sentence: the antecedent, or why there is none."""
    confidence: float | None = None
    """That of the link, if there is one."""
    description: Mapping[str, str] | None = None
    """The mention's form, number, gender and type; None if the words were not taken for one."""
    candidates: tuple[Candidate, ...] = ()
    matches: tuple[Match, ...] = ()
    """Those among the leading candidates."""
    reasons_for_none: Reasons = ()
    """A ranker's reasons for its score of "no antecedent"."""
