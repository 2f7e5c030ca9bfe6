"""The turns of a conversation: given ones, letters, or those of a `Name:` transcript."""

import re
from collections import Counter
from itertools import groupby

import numpy as np

from corefkit.arrays import Bools
from corefkit.words import Words
from corefkit_english.grammar import pronoun_features
from corefkit_english.lexicons.first_names import first_names
from corefkit_english.lexicons.wordnet import wordnet
from corefkit_english.names.parts import parse_name
from corefkit_english.speakers.letters import emails, letters
from corefkit_english.speakers.utterances import Source, Utterance

_LONGEST_LABEL = 60
_NEAR = 20
"""How many tokens after a label a pronoun shows that someone is speaking."""
_LABEL = re.compile(
    r"""(?: ^ | \n | [.?!…\])"”]\s ) [ \t*_>-]* (?: [\[(]? \d[\d:.]* [\])]? \s+ )?
    ( [^\W\d_] [\w'’-]*\.? (?: [ ] (?![a-z]) [\w'’-]+\.? ){0,3} )
    (?: \s? [(\[] [^()\[\]\n]* [)\]] )? [*_ ]* \Z""",
    re.VERBOSE,
)
_ROLES = frozenset(
    str.split(
        "q a question answer interviewer interviewee host guest moderator agent customer "
        "caller user assistant doctor patient nurse teacher student speaker witness operator "
        "client"
    )
)


def find_turns(words: Words) -> list[Utterance]:
    """The turns of each document, in order."""
    colons = np.flatnonzero(words.form.apply(lambda form: form.rstrip("*_").endswith(":"), bool))
    by_document = {
        number: [token for token, _ in group]
        for number, group in groupby(
            zip(colons.tolist(), words.document[colons].tolist(), strict=True), lambda pair: pair[1]
        )
    }
    turns = []
    for number, document in enumerate(words.documents):
        if document.turns:
            turns += _given(words, number)
            continue
        own = by_document.get(number, [])
        marked = len(own) > 1 and (emails(words, number) or _labelled(words, number, own))
        turns += marked or letters(words, number)
    return turns


def _given(words: Words, number: int) -> list[Utterance]:
    given = sorted(words.documents[number].turns, key=lambda turn: turn.start)
    starts, ends = np.array([(turn.start, turn.end) for turn in given]).T
    firsts, stops = (edge.tolist() for edge in words.covering(number, starts, ends))
    turns: list[Utterance] = []
    for turn, first, stop in zip(given, firsts, stops, strict=True):
        last = turns[-1] if turns else None
        if first >= stop:
            continue
        if last and (last.speaker_name, last.addressee_name, last.spans[0][1]) == (
            turn.speaker,
            turn.addressee,
            first,
        ):
            last.spans[0] = (last.spans[0][0], stop)
        else:
            turns.append(
                Utterance(
                    [(first, stop)],
                    Source.GIVEN,
                    speaker_name=turn.speaker,
                    addressee_name=turn.addressee,
                    replies=last is not None,
                )
            )
    return turns


def _labelled(words: Words, number: int, colons: list[int]) -> list[Utterance]:
    text = words.documents[number].text
    labels = []
    for colon, end in zip(colons, words.end[colons].tolist(), strict=True):
        end = text.rfind(":", 0, end)
        found = _LABEL.search(text, max(end - _LONGEST_LABEL, 0), end)
        if found and found[1][0].isupper() and not text[end + 1 : end + 2].isdigit():
            labels.append((colon, found[1], found.span(1)))
    counts = Counter(label for _, label, _ in labels)
    speakers = {label for label in counts if _names_a_person(label)}
    ends = [*(colon for colon, _, _ in labels[1:]), words.document_offsets[number + 1]]
    is_i = words.derive(_first_person_subjects)
    speakers |= {
        label
        for (colon, label, _), end in zip(labels, ends, strict=False)
        if _is_unknown_word(label) and any(is_i[colon : min(colon + _NEAR, end)])
    }
    repeated = {label for label, count in counts.items() if count > 1}
    # Two speakers must take turns: one comes back after the other, or one says "I" or "you".
    order = [
        label
        for label, _ in groupby(label for _, label, _ in labels if label in speakers | repeated)
    ]
    returns = len(order) > len(set(order)) and len(order) > (2 if len(speakers) > 1 else 3)
    if not returns and not (
        len(speakers) > 1
        and _is_personal(words, [c for c, label, _ in labels if label in speakers])
    ):
        return []
    spans = np.array([span for _, _, span in labels])
    firsts, stops = (edge.tolist() for edge in words.covering(number, spans[:, 0], spans[:, 1]))
    # A label that comes once and looks like nobody, such as "Note", is part of a turn.
    kept = [
        i
        for i, (_, label, _) in enumerate(labels)
        if label in speakers or label in repeated or len(labels) < 2 * len(speakers | repeated)
    ]
    limits = [*(firsts[i] for i in kept[1:]), int(words.document_offsets[number + 1])]
    turns: list[Utterance] = []
    for i, limit in zip(kept, limits, strict=True):
        colon, label, _ = labels[i]
        head = firsts[i] + int(words.depth[firsts[i] : stops[i]].argmin())
        if colon + 1 < limit:
            span = colon + 1, limit
            turns.append(
                Utterance([span], Source.LABEL, head, speaker_name=label, replies=bool(turns))
            )
    return turns


def _first_person_subjects(words: Words) -> Bools:
    return words.lower.isin("i") & words.derive(pronoun_features).is_pronoun


def _is_personal(words: Words, colons: list[int]) -> bool:
    """Whether "I" or "you" comes soon after one of the colons."""
    person = words.derive(pronoun_features).person
    end = words.document_offsets[words.document[colons[0]] + 1]
    return any((person[colon : min(colon + _NEAR, end)] < 3).any() for colon in colons)


def _is_unknown_word(label: str) -> bool:
    """As a name that no list holds is, unlike "Update", "Pros" or "Edited"."""
    is_plain = label.isalpha() and label.istitle() and not label.endswith(("ed", "ly", "ing"))
    return is_plain and not wordnet().is_common[wordnet().entry(label.lower())]


def _names_a_person(label: str) -> bool:
    name = parse_name(label)
    return bool(name.title) or name.first in first_names() or name.first in _ROLES
