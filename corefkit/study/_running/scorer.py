"""Scoring a response, and writing it out for the official scorers."""

import io
from collections.abc import Iterable, Sequence

from attrs import evolve, frozen

from corefkit._io.writing import write
from corefkit._runtime.plugins.registry import Registry
from corefkit.document import Document
from corefkit.scoring._alignment import tokens_of
from corefkit.scoring._comparison import Rules
from corefkit.scoring._mistakes import SIDES, Search, mistakes_of
from corefkit.scoring._scorer import compare_documents, scores_of
from corefkit.study._running.attempts import noted
from corefkit.study._running.outcomes import Outcome


@frozen
class Scorer:
    """Scores responses, all in one way."""

    rules: Rules
    format: str
    """That of the predictions."""
    registry: Registry

    def scored(
        self,
        key: Sequence[Document],
        response: Sequence[Document],
        searches: Iterable[Search | None] | None,
        *settings: str,
    ) -> Outcome:
        """The outcome of a response. Without `searches`, it has only the scores."""
        with noted() as warnings:
            comparisons = compare_documents(key, response, self.rules)
            outcome = Outcome(scores=scores_of(comparisons, self.rules, *settings))
            if searches is not None:
                found = mistakes_of(comparisons, self.rules, searches)
                mistakes = {
                    side: {cause: sum(row.values()) for cause, row in found.table(side).items()}
                    for side in SIDES
                }
                outcome = evolve(outcome, mistakes=mistakes)
        return evolve(outcome, warnings=warnings)

    def written(
        self, key: Sequence[Document], response: Sequence[Document]
    ) -> tuple[str, list[str]]:
        """A file of the response's chains on the key's words, and what it could not hold."""
        # The official scorers align files by position, so words must not depend on the chains.
        pairs = zip(key, response, strict=True)
        documents = (
            evolve(ours, tokens=tokens_of(ours), chains=theirs.chains, judgements=theirs.judgements)
            for ours, theirs in pairs
        )
        stream = io.StringIO()
        with noted() as warnings:
            write(documents, stream, format=self.format, registry=self.registry)
        return stream.getvalue(), warnings
