"""Scores that can be published, tests of their differences, and the errors behind them."""

from corefkit.scoring._mistakes import Excerpt, Mistake, Mistakes, find_mistakes
from corefkit.scoring._pronouns import answer_judgements
from corefkit.scoring._scorer import ConfidentLinks, score
from corefkit.scoring._scores import Difference, Score, Scores, compare

__all__ = [
    "ConfidentLinks",
    "Difference",
    "Excerpt",
    "Mistake",
    "Mistakes",
    "Score",
    "Scores",
    "answer_judgements",
    "compare",
    "find_mistakes",
    "score",
]
