"""Explaining: resolving a document as usual, and watching one of its mentions."""

from collections.abc import Iterable, Mapping

import numpy as np
from attrs import evolve

from corefkit._pipeline.analysis import Analysis
from corefkit._pipeline.conversations import history_length
from corefkit._pipeline.explaining.mention_lookup import find_row, find_words
from corefkit._pipeline.explaining.reasons import matches_of, reasons_of
from corefkit._pipeline.offsets import outward_span
from corefkit._pipeline.pipeline import Linker
from corefkit._pipeline.python_input import History, document_of
from corefkit._pipeline.resolver import ResolverOrModel, resolver_of
from corefkit.arrays import Array
from corefkit.document import Document
from corefkit.errors import UsageError
from corefkit.explanation import Candidate, Explanation
from corefkit.mentions import Form, Gender, Mentions, Number

_NO_MENTION = "Unresolved: these words are not among the mentions that were found or given."
_KEPT_APART = "kept apart from it by names, gender, number, grammar or distance"


def explain(
    text: str | Document | Iterable[Document],
    mention: str,
    resolver: ResolverOrModel | None = None,
    *,
    top: int = 8,
    history: History | None = None,
) -> Explanation:
    """Why a mention got its antecedent, or none. `mention` is its words: `her`, or `her:2`.

    The head is enough, and case matters unless the words never occur as they were given.

    Every candidate is listed with the scores that resolving gives it. The `top` best also get the
    learner's reasons, and their matches in a tournament. `history` is the conversation before the
    text, as a resolver takes it. A candidate in it has negative offsets.
    """
    if top < 1:
        raise UsageError(f"top must be at least 1, not {top}")
    resolver = resolver_of(resolver)
    if isinstance(text, str):
        resolver._limits.check_characters(len(text), None)
    given = Document(text) if isinstance(text, str) else text
    document, span = find_words([given] if isinstance(given, Document) else given, mention)
    document = document_of(document, history=history)
    shift, pipeline = history_length(document), resolver._pipeline
    span = span[0] + shift, span[1] + shift
    mentions = pipeline.mentions([document])
    names = (pipeline.recipe.strategy["name"], pipeline.recipe.learner["name"])
    if (row := find_row(mentions, span)) is None:
        return Explanation(document.id, *_placed(document, mentions, *span), *names, _NO_MENTION)
    analysis = pipeline.link([document], mentions, watch=row)
    found = Explanation(document.id, *_mention(analysis, row), *names, "")
    found = evolve(found, description=_description(analysis.mentions, row))
    with pipeline.blaming():
        found = _with_candidates(found, pipeline.linker, analysis, row, top)
    if (antecedent := analysis.links.antecedent[row]) < 0:
        return evolve(found, outcome=f"Unresolved: {_why_not(found)}.")
    chance, words = analysis.confidence[row], _mention(analysis, antecedent)[2]
    outcome = f'Linked to "{words}" with confidence {chance:.2f}{_detour(found, analysis, row)}.'
    return evolve(found, outcome=outcome, confidence=float(chance.round(4)))


def _with_candidates(
    found: Explanation, linker: Linker, analysis: Analysis, row: int, top: int
) -> Explanation:
    if (decision := analysis.watched) is None:
        return found
    candidates, verdict = decision.candidates, decision.verdict
    # As the linker ranks them: those that may be chosen by merit, the rest by support.
    refused = np.isnan(verdict.merit)
    score = np.where(refused, verdict.support, verdict.merit)
    order = np.lexsort((-candidates.candidate, -score, refused))
    reasons, sentence = reasons_of(linker, decision, order[:top]), analysis.mentions.sentence
    listed = tuple(
        Candidate(
            *_mention(analysis, other),
            sentences_back=int(sentence[row] - sentence[other]),
            chosen=other == int(analysis.links.antecedent[row]),
            merit=None if refused[pair] else float(verdict.merit[pair]),
            support=float(verdict.support[pair]),
            trace=_at(verdict.trace, pair),
            evidence=_at(candidates.evidence, pair),
            reasons=reasons.get(pair, ()),
        )
        for pair, other in zip(order.tolist(), candidates.candidate[order].tolist(), strict=True)
    )
    matches = matches_of(linker, decision, order[:top])
    return evolve(found, candidates=listed, matches=matches, reasons_for_none=reasons.get(-1, ()))


def _mention(analysis: Analysis, row: int) -> tuple[int, int, str]:
    mentions = analysis.mentions
    span = int(mentions.start[row]), int(mentions.end[row])
    return _placed(analysis.documents[0], mentions, *span)


def _placed(document: Document, mentions: Mentions, start: int, end: int) -> tuple[int, int, str]:
    """A span of what the stages saw: its offsets in the document, and its words on one line."""
    words = mentions.words.documents[0].text[start:end].split()
    start, end = (at - history_length(document) for at in (start, end))
    return *(outward_span(document, start, end) if start >= 0 else (start, end)), " ".join(words)


def _description(mentions: Mentions, row: int) -> dict[str, str]:
    return {
        "form": Form(mentions.form[row]).name.lower(),
        "number": Number(mentions.number[row]).name.lower(),
        "gender": Gender(mentions.gender[row]).name.lower(),
        "type": mentions.type[row : row + 1].tolist()[0] or "unknown",
    }


def _at(columns: Mapping[str, Array], pair: int) -> dict[str, float]:
    return {
        name: column[pair].item()
        for name, column in columns.items()
        if isinstance(column, np.ndarray) and column.ndim == 1 and column[pair] == column[pair]
    }


def _why_not(found: Explanation) -> str:
    if not found.candidates:
        return "the selector gave it no candidates"
    best = found.candidates[0]
    if best.merit is not None:
        return f"each acceptable candidate's chain is {_KEPT_APART}"
    if "anaphor" in best.trace and not found.matches:
        chance = best.trace["anaphor"]
        return f"the anaphoricity classifier kept it out, with P(anaphor) = {chance:.2f}"
    if "record" in best.trace:
        record = max(candidate.trace["record"] for candidate in found.candidates)
        return f"no candidate's record is above 0; the best is {record:.3g}"
    if "no antecedent" in best.trace:
        return '"no antecedent" outscores every candidate'
    if "probability" in best.trace:
        return f"no probability is above the threshold; the best is {best.trace['probability']:.2f}"
    return "the strategy accepted no candidate"


def _detour(found: Explanation, analysis: Analysis, row: int) -> str:
    """Why the antecedent is not simply the best candidate, if it is not."""
    chosen = next((candidate for candidate in found.candidates if candidate.chosen), None)
    if chosen and chosen.merit is not None and chosen is found.candidates[0]:
        return ""
    if row in analysis.links.to_topic:
        return ", as the topic of the conversation"
    if chosen is None or chosen.merit is None:
        if analysis.links.antecedent[row] == analysis.links.namesake[row]:
            return ", as the previous mention of the same named person"
        return ", as the best that fits, although the strategy did not accept it"
    return f"; the better candidates' chains are {_KEPT_APART}"
