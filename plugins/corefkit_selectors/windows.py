"""Selectors that take every mention in a window before the anaphor."""

from typing import Any, Literal

import numpy as np
from attrs import frozen

from corefkit.arrays import Ints
from corefkit.candidates import Candidates
from corefkit.gold import Gold
from corefkit.mentions import Form, Mentions
from corefkit.options import option

Anaphors = Literal["all", "pronouns"]

_ANAPHORS = "Resolve all mentions, or only personal and possessive pronouns."
_FARTHEST = 10**9
"""The largest window, which keeps row arithmetic from overflowing."""


def _sentences(default: int | None, summary: str, retrain: bool = True) -> Any:
    return option(default, summary, retrain=retrain, low=0, high=_FARTHEST)


@frozen
class All:
    """Every earlier mention of the document."""

    anaphors: Anaphors = option("all", _ANAPHORS)

    def select(self, mentions: Mentions, anaphors: Ints, gold: Gold | None) -> Candidates:
        return _back_to(mentions.earliest[anaphors], mentions, anaphors, self.anaphors)


@frozen
class Window:
    """The earlier mentions within a number of sentences, of mentions, or both."""

    sentences: int | None = _sentences(
        4, "How many sentences before the anaphor's own.", retrain=False
    )
    mentions: int | None = option(
        None, "At most this many candidates, the closest.", retrain=False, low=1, high=_FARTHEST
    )
    anaphors: Anaphors = option("all", _ANAPHORS)

    def select(self, mentions: Mentions, anaphors: Ints, gold: Gold | None) -> Candidates:
        first = _window_start(mentions, anaphors, self.sentences)
        if self.mentions is not None:
            first = np.maximum(first, anaphors - self.mentions)
        return _back_to(first, mentions, anaphors, self.anaphors)


@frozen
class Yang2005:
    """Four sentences back; in resolution, everything earlier for a non-pronoun.

    These are the candidates of Yang, Su and Tan (2005), section 4.1.
    """

    sentences: int = _sentences(
        4, "Sentences before the anaphor's own: in training, and for pronouns."
    )
    reach: int | None = _sentences(
        None,
        "Sentences before a non-pronoun's own in resolution; the paper sets no limit.",
        retrain=False,
    )

    def select(self, mentions: Mentions, anaphors: Ints, gold: Gold | None) -> Candidates:
        first = _window_start(mentions, anaphors, self.sentences)
        if gold is None:
            pronoun = mentions.form[anaphors] == Form.PRONOUN
            first = np.where(pronoun, first, _window_start(mentions, anaphors, self.reach))
        return Candidates.between(mentions, anaphors, first, anaphors)


@frozen
class Denis2007:
    """For pronouns, three sentences back; in training, a window around the closest antecedent.

    These are the candidates of Denis and Baldridge's (2007) ranker, sections 3.3 and 5.3.
    """

    sentences: int = _sentences(
        3, "Sentences before the anaphor's own in resolution.", retrain=False
    )
    before: int = _sentences(1, "Sentences before the closest antecedent's in training.")
    after: int | None = _sentences(
        2, "Sentences after it in training; none goes up to the anaphor."
    )
    anaphors: Anaphors = option("pronouns", _ANAPHORS)

    def select(self, mentions: Mentions, anaphors: Ints, gold: Gold | None) -> Candidates:
        """An anaphor with no antecedent trains as it is resolved."""
        first, stop = _window_start(mentions, anaphors, self.sentences), anaphors
        if gold is not None:
            antecedent = gold.closest[anaphors]
            anaphoric = antecedent >= 0
            first = np.where(anaphoric, _window_start(mentions, antecedent, self.before), first)
            if self.after is not None:
                last = mentions.sentence[antecedent] + self.after
                beyond = np.searchsorted(mentions.sentence, last, "right")
                stop = np.where(anaphoric, np.minimum(beyond, anaphors), anaphors)
        if self.anaphors == "pronouns":
            stop = np.where(mentions.is_personal_pronoun[anaphors], stop, first)
        return Candidates.between(mentions, anaphors, first, stop)


def _window_start(mentions: Mentions, rows: Ints, sentences: int | None) -> Ints:
    """The first row within so many sentences before each row's own; None sets no limit."""
    if sentences is None:
        return mentions.earliest[rows]
    first = np.searchsorted(mentions.sentence, mentions.sentence[rows] - sentences)
    return np.maximum(first, mentions.earliest[rows])


def _back_to(first: Ints, mentions: Mentions, anaphors: Ints, which: Anaphors) -> Candidates:
    """The mentions from row `first` up to each anaphor of the wanted kind."""
    if which == "pronouns":
        first = np.where(mentions.is_personal_pronoun[anaphors], first, anaphors)
    return Candidates.between(mentions, anaphors, first, anaphors)
