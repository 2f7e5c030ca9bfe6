"""What a conversation is about. The models learned from prose, where no topic stays so long."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from attrs import evolve

from corefkit._pipeline.conversations import BETWEEN, history_length
from corefkit._pipeline.linking.links import Links, components
from corefkit.arrays import Floats, Ints
from corefkit.document import Document
from corefkit.mentions import Form, Gender, Mentions, Number
from corefkit.words import Words

_TITLE = re.compile(r"[^\n(?]*[^\s(?](?=\s*(\([^()\n]*\))?\Z)")
"""One line, less what follows it in brackets: "Mercury (planet)"."""
_LONGEST_TITLE = 10
_MOST_PRONOUNS = 20
"""Further into a text, it has its own topics."""
_SEXES = (Gender.MASCULINE, Gender.FEMININE)
_SURE = 0.6
_CONFIDENCE = 0.9
"""How often a pronoun that is left to the topic means it, on CANARD's dev conversations."""


def with_titles(mentions: Mentions, documents: Sequence[Document]) -> Mentions:
    """The detector's mentions, and each title as a sure one in place of the parts of it."""
    if not (titles := dict(_titles(mentions.words, documents))):
        return mentions
    first, stop = np.array(list(titles.values())).T
    added = Mentions.at(mentions.words, first, stop)
    owner = np.searchsorted(first, mentions.first, side="right") - 1
    kept = mentions.take((owner < 0) | (mentions.first >= stop[owner]))
    names = ("first", "stop", "head", "score")
    columns = [np.concatenate([getattr(part, name) for part in (added, kept)]) for name in names]
    order = np.argsort(columns[0], kind="stable")
    return Mentions.at(mentions.words, *(column[order] for column in columns))


def linked_to_topics(
    documents: Sequence[Document], mentions: Mentions, links: Links, confidence: Floats
) -> tuple[Links, Floats]:
    """Link a text's pronouns straight to the topic, unless the model has a better answer."""
    if not any(document.history for document in documents):
        return links, confidence
    chain = components(links.antecedent, links.namesake)
    antecedent, confidence = links.antecedent.copy(), confidence.copy()
    is_pronoun = mentions.is_personal_pronoun & (mentions.person == 3)
    for topic, is_title, rows in _topics(mentions, documents, chain):
        shift = history_length(documents[mentions.document[topic]])
        earlier, asked = np.split(rows, [np.searchsorted(mentions.start[rows], shift)])
        said = earlier[chain[earlier] == chain[topic]]
        for row in asked[is_pronoun[asked]][:_MOST_PRONOUNS].tolist():
            nouns = rows[(chain[rows] == chain[row]) & (mentions.form[rows] != Form.PRONOUN)]
            if topic in nouns or (
                _may_mean(mentions, row, topic, is_title, said, nouns)
                and not (confidence[row] > _SURE and _has_its_own(mentions, row, nouns))
            ):
                antecedent[row] = topic
                confidence[row] = max(confidence[row] * (topic in nouns), _CONFIDENCE)
    moved = np.flatnonzero(antecedent != links.antecedent).tolist()
    return evolve(links, antecedent=antecedent, to_topic=moved), confidence


def _may_mean(
    mentions: Mentions, row: int, topic: int, is_title: bool, said: Ints, nouns: Ints
) -> bool:
    """`said` are the topic's mentions in the history, and `nouns` those in the pronoun's chain."""
    gender, is_person = mentions.gender[row], mentions.type.isin("person")
    pronouns = said[mentions.form[said] == Form.PRONOUN]
    genders = {*mentions.gender[pronouns].tolist(), mentions.gender[topic]}
    if gender in _SEXES:  # the type and gender of a name that stands alone are only guesses
        is_guessed = is_title and not len(pronouns)
        if is_guessed and not is_person[nouns].any():
            return True
        is_someone = is_person[topic] or gender in genders or is_guessed
        return is_someone and genders.isdisjoint(set(_SEXES) - {gender})
    if mentions.number[row] == Number.PLURAL:
        return is_title and genders.isdisjoint(_SEXES)
    is_fresh = mentions.sentence[row] <= mentions.sentence[said[-1]] + 1
    words, head = mentions.words, mentions.head[row : row + 1]
    acts = words.deprel[head].isin("nsubj") & words.upos[words.parent[head]].isin("VERB")
    may_be_empty = acts | words.relation[head].isin("expl") | (mentions.score[row] < _SURE)
    return bool(is_fresh and not is_person[topic] and not may_be_empty[0])  # as in "Is it raining?"


def _has_its_own(mentions: Mentions, row: int, nouns: Ints) -> bool:
    """Whether a pronoun's chain has a name or a description that suits it."""
    if mentions.gender[row] in _SEXES:
        is_named = mentions.form[nouns] == Form.NAME
        return bool((is_named & mentions.type.isin("person")[nouns]).any())
    if mentions.number[row] != Number.PLURAL:
        return bool(len(nouns))
    return bool(((mentions.form == Form.NAME) | (mentions.number == Number.PLURAL))[nouns].any())


def _topics(
    mentions: Mentions, documents: Sequence[Document], chain: Ints
) -> Iterator[tuple[int, bool, Ints]]:
    """Each conversation's topic, whether that is a title with capitals, and all its rows."""
    titles = dict(_titles(mentions.words, documents))
    for number, document in enumerate(documents):
        rows = np.arange(*np.searchsorted(mentions.document, [number, number + 1]))
        if number in titles and len(rows) and mentions.first[rows[0]] == titles[number][0]:
            last = _forms(mentions.words, *titles[number])[-1]  # "Quick question" is no name
            yield int(rows[0]), not last.islower(), rows
        elif document.history and (topic := _subject(mentions, rows, chain, document)) >= 0:
            yield topic, False, rows


def _subject(mentions: Mentions, rows: Ints, chain: Ints, document: Document) -> int:
    """The one thing that the first message speaks of, unless the last has turned to another."""
    if not len(rows):
        return -1
    history = mentions.words.documents[mentions.document[rows[0]]].text[: history_length(document)]
    rows = rows[(mentions.end[rows] <= len(history)) & (mentions.person[rows] == 3)]
    nouns = rows[~np.isin(mentions.form[rows], (Form.PRONOUN, Form.OTHER))]
    opening = nouns[mentions.end[nouns] <= history.find(BETWEEN)]
    names = opening[mentions.form[opening] == Form.NAME]
    found = names if len(names) else opening
    if not len(found) or mentions.first[found].max() >= mentions.stop[found].min():
        return -1  # several that do not overlap
    topic = int(found[mentions.score[found].argmax()])
    latest = rows[mentions.start[rows] > history.rstrip().rfind(BETWEEN)]
    latest = latest[(mentions.form[latest] == Form.NAME) | (chain[latest] == chain[topic])]
    has_turned = len(latest) and latest[0] not in found and chain[latest[0]] != chain[topic]
    return -1 if has_turned else topic


def _titles(words: Words, documents: Sequence[Document]) -> Iterator[tuple[int, tuple[int, int]]]:
    """The tokens of each first message that is a name or a noun phrase, and no sentence."""
    for number, document in enumerate(documents):
        opening = words.documents[number].text.partition(BETWEEN)[0]
        if not (history_length(document) and (title := _TITLE.match(opening))):
            continue
        first, last = words.document_offsets[number : number + 2].tolist()
        stop = first + int(np.searchsorted(words.start[first:last], title.end()))
        tags, later = words.upos[first:stop], _forms(words, first + 1, stop)
        is_verbal = tags.isin("VERB", "AUX", "PRON", "INTJ")
        for at, form in enumerate(later, 1):  # "Portrait of My Father" is no sentence
            is_verbal[at] &= form == "I" or not form.istitle()
        is_sentence = is_verbal.any() or tags.isin("PUNCT")[-1]
        if tags.isin("NOUN", "PROPN").any() and not is_sentence and len(tags) <= _LONGEST_TITLE:
            yield number, (first, stop)


def _forms(words: Words, first: int, stop: int) -> list[str]:
    """A few words. A method of the column would go through the whole batch's vocabulary."""
    return [words.form.values[code] for code in words.form.codes[first:stop].tolist()]
