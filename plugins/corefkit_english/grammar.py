"""The form, number and person of English mentions, where UD's features fall short."""

import numpy as np
from attrs import evolve, frozen

from corefkit.arrays import Bools, Ints
from corefkit.mentions import Form, Gender, Mentions, Number
from corefkit.words import Words
from corefkit_english.names import coordinated
from corefkit_english.pronouns import HOMOGRAPHS, PRONOUNS
from corefkit_english.titles import HONORIFICS, TITLES
from corefkit_english.wordnet import noun_entries, wordnet

_PRONOUN_ROWS = {form: row for row, form in enumerate(PRONOUNS)}
_PRONOUN_TABLE = np.array([*PRONOUNS.values(), (3, 0, 0)], dtype=np.int8)


@frozen(eq=False)
class PronounFeatures:
    """[tokens] each. Any other word is of the third person, and of unknown number and gender."""

    is_pronoun: Bools
    person: Ints
    number: Ints
    gender: Ints


def pronoun_features(words: Words) -> PronounFeatures:
    """What the personal pronouns say of their referents. Ask through `Words.derive`."""
    row = words.lower.apply(lambda word: _PRONOUN_ROWS.get(word.strip("_*"), -1), np.int32, -1)
    plain = ~words.lower.isin(*HOMOGRAPHS) & ~words.relation.isin("flat", "compound")
    row = np.where(words.upos.isin("PRON") | words.xpos.isin("PRP", "PRP$") | plain, row, -1)
    return PronounFeatures(row >= 0, *_PRONOUN_TABLE[row].T)


def proper_nouns(words: Words) -> Bools:
    """[tokens]: the tagger's proper nouns, and the occurrences of them that it missed."""
    tagged = words.upos.isin("PROPN")
    capitals = np.flatnonzero(words.form.apply(lambda form: form.lstrip("_")[:1].isupper(), bool))
    bare = words.lower.map(lambda word: word.strip("_."))
    keys = words.document[capitals] * len(bare.values) + bare.codes[capitals]
    word = np.unique(keys, return_inverse=True)[1]
    usually = (2 * np.bincount(word, tagged[capitals]) > np.bincount(word))[word]
    # A title is part of a name when a capitalised word follows, whatever the tags say.
    following = np.append(capitals[1:], -1)
    step = 1 + words.near(bare, capitals, 1).isin("")
    adjacent = following == capitals + step
    adjacent &= words.document[following] == words.document[capitals]
    titles = adjacent & bare[capitals].isin(*(t for t in TITLES if TITLES[t] in HONORIFICS))
    tagged[capitals[usually | titles | np.roll(titles, 1)]] = True
    return tagged


def refine_grammar(mentions: Mentions) -> Mentions:
    """The same table with English forms, numbers and persons, and the genders of pronouns."""
    words, head = mentions.words, mentions.head
    pronouns = words.derive(pronoun_features)
    several = coordinated(mentions)
    is_pronoun = pronouns.is_pronoun[head]
    form = np.where(words.derive(proper_nouns)[head], Form.NAME, mentions.form)
    form = np.where(is_pronoun & ~several, Form.PRONOUN, np.where(is_pronoun, mentions.form, form))

    xpos = words.xpos[head]
    number = np.select(
        [several, is_pronoun, xpos.isin("NNS", "NNPS"), xpos.isin("NN", "NNP")],
        [Number.PLURAL, pronouns.number[head], Number.PLURAL, Number.SINGULAR],
        mentions.number,
    )
    senses = wordnet().first[words.derive(noun_entries)[head]]
    nouns = np.flatnonzero((number == Number.SINGULAR) & (form > Form.NAME))
    collectives = nouns[wordnet().is_collective(senses[nouns])]
    number[collectives] = Number.UNKNOWN
    return evolve(
        mentions,
        form=form.astype(np.int8),
        number=number.astype(np.int8),
        person=np.where(is_pronoun, pronouns.person[head], mentions.person),
        gender=np.where(several, Gender.UNKNOWN, pronouns.gender[head]).astype(np.int8),
    )
