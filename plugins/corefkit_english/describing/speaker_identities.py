"""The identity of an "I" or a "we" whose speaker is named, and of the "you" in a letter."""

from collections import Counter, defaultdict

import numpy as np

from corefkit.arrays import Ints, joint_key
from corefkit.mentions import Form, Gender, Mentions, Number
from corefkit_english.describing.person_identities import is_role
from corefkit_english.names.parts import Name, names_of
from corefkit_english.speakers.mention_speakers import speakers_of
from corefkit_english.speakers.speaker_ids import parse_label
from corefkit_english.speakers.speech import speech_of
from corefkit_english.speakers.utterances import Source


def with_speakers(mentions: Mentions, codes: Ints, unused: int) -> Ints:
    """The codes, with "I" as whom a verb of speech, a label or a turn names as its speaker."""
    words, spoken = mentions.words, speakers_of(mentions)
    is_i = (mentions.person == 1) & (mentions.number == Number.SINGULAR)
    told = np.isin(spoken.source, (Source.VERB, Source.LABEL)) & (spoken.speaker_token >= 0)
    is_given = spoken.source == Source.GIVEN
    readers = [turn.addressee for turn in words.derive(speech_of).turns if turn.addressee_name]
    is_reader = np.isin(spoken.addressee_token, readers) & (spoken.addressee_token >= 0)
    is_you = (mentions.person == 2) & is_reader & (spoken.source == Source.LABEL)
    is_meant = (is_i & (told | is_given)) | is_you
    pronouns = np.flatnonzero(is_meant & (mentions.form == Form.PRONOUN))
    single = np.flatnonzero((mentions.form == Form.NAME) & (mentions.number != Number.PLURAL))
    name_at = np.full(len(words), -1)
    np.maximum.at(name_at, mentions.head[single], single)
    bearers = name_at[np.where(is_you, spoken.addressee_token, spoken.speaker_token)[pronouns]]
    given = is_given[pronouns]
    bearers[given] = _given_speakers(mentions, codes, single, pronouns[given])
    pronouns, bearers = pronouns[bearers >= 0], bearers[bearers >= 0]

    # A name that speaks is a person's, and one that occurs once cannot be taken for another.
    word = joint_key(words.document, words.lower.codes)
    once = np.bincount(word)[word[mentions.head[bearers]]] == 1
    newcomers = bearers[once & (codes[bearers] < 0)]
    codes = codes.copy()
    codes[newcomers] = unused + newcomers
    codes[pronouns] = codes[bearers]

    # An organisation that speaks calls itself "we".
    bodies = np.flatnonzero(mentions.type.isin("organization"))
    code_at = np.full(len(words), -1)
    np.maximum.at(code_at, mentions.head[bodies], codes[bodies])
    is_we = (mentions.person == 1) & (mentions.number == Number.PLURAL) & ~mentions.is_coordination
    we = np.flatnonzero(is_we & told & (spoken.source == Source.VERB))
    codes[we] = code_at[spoken.speaker_token[we]]
    return codes


def _given_speakers(mentions: Mentions, codes: Ints, single: Ints, pronouns: Ints) -> list[int]:
    """For each pronoun, a row with the name of its turn's speaker, or -1 if that is in doubt."""
    if not len(pronouns):
        return []
    names, documents = mentions.derive(names_of), mentions.document.tolist()
    is_named = mentions.type.isin("person") & (names.text.codes >= 0) & ~is_role(names)
    people: dict[tuple[int, str], dict[tuple[Name, int], int]] = defaultdict(dict)
    for row in single[is_named[single]].tolist():
        name = names.parsed[names.text.codes[row]]
        for word in name.words:
            people[documents[row], word].setdefault((name, int(codes[row])), row)
    labels = mentions.words.turn[0][mentions.head[pronouns]].tolist()
    turns = list(zip(mentions.document[pronouns].tolist(), labels, strict=True))
    bearer = {}
    for document, label in set(turns):
        own = parse_label(label or "")
        rows = {
            code: row
            for word in own.words
            for (name, code), row in people[document, word].items()
            if _is_same(own, name)
        }
        if len(rows) > 1:
            rows.pop(-1, None)  # the spellings that have no identity
        if len(rows) == 1:
            bearer[document, label] = rows.popitem()[1]
    person = {turn: codes[row] if codes[row] >= 0 else ~row for turn, row in bearer.items()}
    claims = Counter(person.values())
    return [bearer[turn] if turn in bearer and claims[person[turn]] == 1 else -1 for turn in turns]


def _is_same(label: Name, name: Name) -> bool:
    """As "Ruth Ward" and "Ruth" are, and "Ruth Ward" and "Ann Ward" are not."""
    shorter, longer = sorted((set(label.words), set(name.words)), key=len)
    agrees = len({label.gender, name.gender} - {Gender.UNKNOWN}) < 2
    return (
        agrees and shorter <= longer and bool({label.first, label.last} & {name.first, name.last})
    )
