"""The two tasks that ask about pronouns alone."""

import re

import numpy as np

from corefkit.arrays import Bools
from corefkit.document import Document, Judgement, Mention, Span
from corefkit.pronouns import PRONOUNS
from corefkit.scoring._alignment import Alignment
from corefkit.scoring._comparison import Comparison, neighbours
from corefkit.scoring._metrics import Counts, chain_counts

_KIND = {form: kind for kind, forms in PRONOUNS.items() for form in forms}
_ACRONYMS = ("US", "IT")
_GENDERS = {"masculine": PRONOUNS["he"], "feminine": PRONOUNS["she"]}
_LINKING = (
    "of|in|on|at|by|to|for|from|with|as|about|against|like|than|after|before|who|whom|whose|that"
)
_EMBEDS = re.compile(rf"\b(?:{_LINKING}|which|and|or)\s")
"""Before the name, these words make it a part of something else: "the mother of Tom"."""
_CONTINUES = re.compile(
    rf"\s*(?:['’]s?|[.\"”])?\s*$|\s*[,(]|\s+(?:{_LINKING}|himself|herself|the)\b"
)
"""What may follow the name in a phrase that is still about its bearer."""
_NEXT_WORD = re.compile(r"(?:\.?\s+|-)(\w+)")


def answer_judgements(key: Document, response: Document) -> list[bool]:
    """For each pair that the key judges, whether the response says that the two corefer."""
    alignment = Alignment(key, response)
    return [is_predicted(alignment, judgement) for judgement in key.judgements]


def gap_counts(alignment: Alignment) -> dict[str, Counts]:
    """GAP (Webster et al. 2018): does the pronoun corefer with each of two names?

    The chain metrics see only the judged spans. As in GAP's own scorer, each pair of a passage
    that has no answer is a false negative.
    """
    key = alignment.key.document
    gold = np.array([judgement.coreferent for judgement in key.judgements])
    said = np.array([is_predicted(alignment, judgement) for judgement in key.judgements])
    pronouns = np.array([key.text[slice(*j.anaphor)].lower() for j in key.judgements])
    expected = gold | (alignment.response.document.error is not None)

    def counts(wanted: Bools | bool) -> Counts:
        right = (gold & said & wanted).sum()
        return right, (expected & wanted).sum(), right, (said & wanted).sum()

    by_gender = {f"gap:{name}": counts(np.isin(pronouns, _GENDERS[name])) for name in _GENDERS}
    return (
        _judged_chain_counts(key, gold.tolist(), said.tolist()) | {"gap": counts(True)} | by_gender
    )


def _judged_chain_counts(key: Document, gold: list[bool], said: list[bool]) -> dict[str, Counts]:
    def chains(answers: list[bool]) -> dict[Span, int]:
        chain: dict[Span, int] = {}
        for judgement, linked in zip(key.judgements, answers, strict=True):
            if linked:
                chain[judgement.candidate] = chain.setdefault(judgement.anaphor, len(chain))
        return chain

    ours, theirs = chains(gold), chains(said)
    position = {span: number for number, span in enumerate(theirs)}
    columns = ours.values(), theirs.values(), [position.get(span, -1) for span in ours]
    return chain_counts(*(np.fromiter(column, dtype=np.int64) for column in columns))


def is_predicted(alignment: Alignment, judgement: Judgement) -> bool:
    """Whether the response says that the pronoun refers to this occurrence of the name."""
    key, response = alignment.key, alignment.response
    pronoun, name = key.span(*judgement.anaphor), key.span(*judgement.candidate)
    for answer in response.document.judgements:
        if (response.span(*answer.anaphor), response.span(*answer.candidate)) == (pronoun, name):
            return answer.coreferent
    for chain in response.document.chains:
        if any(response.span(mention.start, mention.end) == pronoun for mention in chain.mentions):
            return any(stands_for(name, alignment, mention) for mention in chain.mentions)
    return False


def stands_for(name: Span, alignment: Alignment, mention: Mention) -> bool:
    """Whether a response mention is the name, a piece of it, or a phrase built around it."""
    span = alignment.response.span(mention.start, mention.end)
    if span[1] <= name[0] or name[1] <= span[0]:
        return False
    text = alignment.key.document.text[slice(*alignment.key.offsets((span,)))]
    offsets = [offset for offset, character in enumerate(text) if not character.isspace()]
    before = text[: offsets[name[0] - span[0]]] if span[0] < name[0] else ""
    after = text[offsets[name[1] - span[1] - 1] + 1 :] if name[1] < span[1] else ""
    while (word := _NEXT_WORD.match(after)) and word[1][0].isupper():  # the rest of the name
        after = after[word.end() :]
    return not _EMBEDS.search(before) and bool(_CONTINUES.match(after))


def pronoun_kind(text: str) -> str | None:
    """The nominative of a personal, possessive or reflexive pronoun; None for any other text."""
    return None if text in _ACRONYMS else _KIND.get(text.lower())


def pronoun_counts(comparison: Comparison) -> dict[str, Counts]:
    """Denis and Baldridge (2007): the key's anaphoric pronouns that are linked rightly, by kind."""
    solved = comparison.solved
    outcomes: dict[str, list[bool]] = {kind: [] for kind in PRONOUNS}
    for _, anaphor in neighbours(comparison.key):
        if kind := pronoun_kind(anaphor.mention.text):
            outcomes[kind].append(anaphor in solved)
    groups = {"pronouns": [right for some in outcomes.values() for right in some]}
    groups |= {f"pronouns:{kind}": some for kind, some in outcomes.items()}
    return {name: (sum(some), len(some), sum(some), len(some)) for name, some in groups.items()}
