"""Resolving an annotated corpus, and scoring the result against it."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from itertools import chain
from typing import Any

import numpy as np
from attrs import asdict, evolve, field, frozen

from corefkit import progress
from corefkit._pipeline.analysis import Analysis, rows_by_document
from corefkit._pipeline.batches import batches_of
from corefkit._pipeline.offsets import outward_mention
from corefkit._pipeline.resolver import Resolver, ResolverOrModel, resolver_of
from corefkit.document import Document, Mention
from corefkit.errors import InputError, UsageError
from corefkit.scoring._comparison import Rules
from corefkit.scoring._mistakes import Mistakes, Search, mistakes_of
from corefkit.scoring._pairing import Documents, key_of, place_of
from corefkit.scoring._scorer import ConfidentLinks, compare_documents, confident_links, scores_of
from corefkit.scoring._scores import Scores


@frozen(eq=False)
class Evaluation:
    """How a model did on a corpus."""

    scores: Scores
    genres: Mapping[str, Scores] = field(repr=False)
    """The scores of the documents with each value of the field `genre`, if any has one."""
    confidence: tuple[ConfidentLinks, ...] = field(repr=False)
    mistakes: Mistakes | None = field(repr=False)
    """None unless `errors` asked for them."""
    responses: tuple[Document, ...] = field(repr=False)

    def asdict(self, *, per_document: bool = False, by_genre: bool = False) -> dict[str, Any]:
        """What `--json` prints: the fields of `Scores.asdict`, and three more.

        `confidence` is a list of `confidence`, `links`, `share` and `precision`, and `genres` has
        the figures of each genre. `errors` has `totals` and `causes` under `recall` and
        `precision`, and all the `mistakes`.
        """
        result = self.scores.asdict(per_document=per_document)
        if self.confidence:
            result["confidence"] = [asdict(links) for links in self.confidence]
        if by_genre:
            result["genres"] = {genre: scores.asdict() for genre, scores in self.genres.items()}
        if self.mistakes is not None:
            result["errors"] = self.mistakes.asdict()
        return result


def evaluate(
    corpus: Documents,
    resolver: ResolverOrModel | None = None,
    *,
    singletons: str = "drop",
    match: str = "exact",
    task: str = "coreference",
    raw: bool = False,
    errors: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Evaluation:
    """Resolve a corpus with a resolver or a model, and score the result as `score` does.

    With `raw`, the model gets no tokens, sentences or speakers. `errors` adds the mistakes.
    """
    rules = Rules(singletons, match, task)
    resolver = _suited(resolver_of(resolver), rules, raw)
    key = key_of(corpus, resolver._registry)
    if not any(document.chains or document.judgements for document in key):
        raise InputError("the corpus has no chains to score against", place_of(key[0])[0])
    inputs = [_raw(document) for document in key] if raw else key
    recipe, responses = resolver._pipeline.recipe, list(inputs)
    # Where mentions are given, a document that has none is its own response.
    waiting = [
        n for n, d in enumerate(inputs) if recipe.mentions != "given" or d.chains or d.judgements
    ]
    searches: list[Search | None] = [Search((), ()) for _ in inputs]
    batches, read = batches_of(inputs[n] for n in waiting), searches_of if errors else None
    done = resolver._map_batches(batches, jobs, scheduler, read, keep_pairs=errors)
    with progress.step("Resolving", len(waiting)) as advance, closing(done):
        for number, (response, search) in zip(waiting, chain.from_iterable(done), strict=True):
            if response.error is not None:  # a score of the rest would pass for the corpus's
                raise InputError(response.error)
            responses[number], searches[number] = response, search
            advance(1)

    comparisons = compare_documents(key, responses, rules)
    shown = [f"mentions:{recipe.mentions}", f"syntax:{recipe.syntax}"]
    shown += ["input:raw"] if raw else []
    shown += [f"min-confidence:{resolver._min_confidence}"] if resolver._min_confidence else []
    scores = scores_of(comparisons, rules, *shown)
    return Evaluation(
        scores,
        _by_genre(key, scores),
        confident_links(comparisons) if task == "coreference" else (),
        mistakes_of(comparisons, rules, searches) if errors else None,
        tuple(responses),
    )


def searches_of(analysis: Analysis) -> list[Search]:
    """What was considered in each document, by an analysis that has kept its pairs."""
    table, words = analysis.mentions, analysis.words
    head_start = np.maximum(words.start[table.head], table.start)
    head_end = np.minimum(words.end[table.head], table.end)
    spans = np.column_stack([table.start, table.end, head_start, head_end])
    searches = []
    each = zip(analysis.documents, words.documents, rows_by_document(table), strict=True)
    for document, seen, rows in each:
        found = [Mention(a, b, seen.text[a:b], head=(c, d)) for a, b, c, d in spans[rows].tolist()]
        first = int(rows[0]) if len(rows) else 0
        pairs = [
            (anaphor[own] - first, candidate[own] - first)
            for anaphor, candidate in analysis.pairs
            if (own := (first <= anaphor) & (anaphor < first + len(rows))).any()
        ]
        searches.append(Search([outward_mention(document, one) for one in found], pairs))
    return searches


def _suited(resolver: Resolver, rules: Rules, raw: bool) -> Resolver:
    """The resolver with the settings that this kind of evaluation needs."""
    settings = {k: v for k, v in resolver._settings.items() if k in ("mentions", "syntax")}
    if rules.task == "pronouns" and settings.setdefault("mentions", "given") != "given":
        raise UsageError("--task pronouns works on given mentions; leave out --mentions predicted")
    if raw and settings.setdefault("syntax", "predicted") != "predicted":
        raise UsageError("--raw starts from the text alone; leave out --syntax given")
    return resolver._changed(settings, rules.singletons != "drop")


def _raw(document: Document) -> Document:
    """The document as plain text. Its chains stay, for `--mentions given`."""
    return evolve(document, tokens=None, syntax=None, breaks=(), turns=())


def _by_genre(key: Sequence[Document], scores: Scores) -> dict[str, Scores]:
    positions: dict[str, list[int]] = {}
    if any(document.fields.get("genre") for document in key):
        for position, document in enumerate(key):
            positions.setdefault(str(document.fields.get("genre") or "(none)"), []).append(position)
    return {genre: scores.take(positions[genre]) for genre in sorted(positions)}
