"""The individuals whom a mention table's names refer to, and their genders."""

from collections import Counter
from itertools import groupby

import numpy as np

from corefkit.arrays import Bools, Ints, joint_key, runs
from corefkit.columns import Categories
from corefkit.mentions import Form, Gender, Mentions, Number
from corefkit_english.first_names import first_names
from corefkit_english.grammar import pronoun_features
from corefkit_english.individuals import individuals
from corefkit_english.names import Name, Names
from corefkit_english.titles import OFFICES, TITLE_GENDERS, TITLES
from corefkit_english.wordnet import wordnet

_PRONOUN_DISTANCE = 20
_LEAST_VOTES = 3
_MAJORITY = 0.85


def is_role(names: Names) -> Bools:
    """Capitalised nouns that name nobody in particular, such as "Mother" and "Prime Minister"."""
    lexicon, person = wordnet(), np.array(wordnet().sense("person"))
    entries = names.numbers([lexicon.entries.get(name.last, -1) + 1 for name in names.parsed]) - 1

    def kind(name: Name) -> int:
        if not name.words or "&" in name.words or (name.title and name.words[0] in OFFICES):
            return 2
        if not name.title and name.first == name.last and name.last in TITLES:
            return 2
        if name.title or name.gender or (name.first != name.last and name.first in first_names()):
            return 0
        if name.first != name.last:
            return name.first in lexicon.entries
        return 2 * bool(lexicon.gender[lexicon.entries.get(name.last, -1)])

    kinds = names.numbers([*map(kind, names.parsed)])
    roles: Bools = kinds == 2
    doubtful = np.flatnonzero((kinds == 1) & lexicon.is_common[entries])
    roles[doubtful] = lexicon.is_a(lexicon.first[entries[doubtful]], person)
    return roles


def acts_as_person(mentions: Mentions, names: Names, repeats: Ints) -> Bools:
    """Names such as Florence, where "she" follows more often than "in" precedes.

    `repeats` is equal for the repeats of a name, and -1 for no name.
    """
    words, head = mentions.words, mentions.head
    gender = names.numbers([name.gender * (len(name.words) == 1) for name in names.parsed])
    pronoun_gender = words.derive(pronoun_features).gender
    limit = np.minimum(head + _PRONOUN_DISTANCE, words.document_offsets[mentions.document + 1])
    followed = np.zeros(len(mentions), dtype=bool)
    for sex in (Gender.MASCULINE, Gender.FEMININE):
        pronouns = np.append(np.flatnonzero(pronoun_gender == sex), len(words))
        followed |= (gender == sex) & (pronouns[np.searchsorted(pronouns, head)] < limit)
    acts = followed & words.relation[head].isin("nsubj", "vocative")
    located = words.near(words.lower, head, -1).isin("in", "into", "near", "throughout")
    balance = np.bincount(repeats + 1, acts * 1.0 - located)
    is_person: Bools = (repeats >= 0) & (balance[repeats + 1] > 0)
    return is_person


def identify(mentions: Mentions, names: Names, is_person: Bools) -> tuple[Categories, Ints]:
    """The individual whom each mention surely names, and the gender of each name."""
    words = mentions.words
    article = words.child(words.relation.isin("det"))[mentions.head]
    is_kind = (mentions.number == Number.PLURAL) | (article >= mentions.first)
    likeliest = _is_likeliest(mentions)
    rows = np.flatnonzero(is_person & (names.text.codes >= 0) & ~is_role(names) & ~is_kind)
    width = len(names.parsed)
    distinct, first, inverse = np.unique(
        mentions.document[rows] * width + names.text.codes[rows],
        return_index=True,
        return_inverse=True,
    )
    keys, counts = distinct.tolist(), np.bincount(inverse, likeliest[rows]).astype(int).tolist()
    labels: list[str | None] = [None] * len(keys)
    genders = np.zeros(len(keys), dtype=np.int8)
    for document, group in groupby(np.argsort(first).tolist(), lambda i: keys[i] // width):
        spellings = {i: names.parsed[keys[i] % width] for i in group}
        totals: Counter[Name] = Counter()
        for i, name in spellings.items():
            totals[name] += counts[i]
        found = individuals(totals)
        for i, name in spellings.items():
            number, genders[i] = found[name]
            labels[i] = None if number is None else f"{document}:{number}"
    column = Categories.of(labels)
    codes = np.full(len(mentions), -1)
    codes[rows] = column.codes[inverse]
    gender = names.numbers([name.gender for name in names.parsed])
    gender[mentions.number == Number.PLURAL] = Gender.UNKNOWN
    bearer = joint_key(codes[rows], np.where(codes[rows] < 0, inverse, 0))
    titled = names.numbers([TITLE_GENDERS.get(name.title, 0) for name in names.parsed])[rows]
    voted = _by_pronouns(mentions, is_person, rows, bearer, genders[inverse])
    gender[rows] = np.where(np.bincount(bearer, titled)[bearer] > 0, genders[inverse], voted)
    return Categories(codes, column.values).where(likeliest & _is_referring(mentions)), gender


def _by_pronouns(
    mentions: Mentions, is_person: Bools, rows: Ints, bearer: Ints, listed: Ints
) -> Ints:
    """[rows]: the listed genders, corrected by the "he" or "she" that tends to follow a subject."""
    words = mentions.words
    genders = words.derive(pronoun_features).gender
    pronouns = np.flatnonzero((genders == Gender.MASCULINE) | (genders == Gender.FEMININE))
    pronouns = pronouns[~words.relation[pronouns].isin("obj", "iobj", "obl")]
    is_other = is_person & (mentions.form != Form.PRONOUN) & (mentions.number != Number.PLURAL)
    heads = mentions.head[rows]
    people = np.append(np.unique(mentions.head[is_other]), len(words))
    rival = people[np.searchsorted(people, heads, "right")]
    following = np.append(pronouns, len(words))[np.searchsorted(pronouns, heads)]
    voters = np.flatnonzero((following < rival) & words.relation[heads].isin("nsubj"))
    voters = voters[np.unique(heads[voters], return_index=True)[1]]
    pronoun, head = following[voters], heads[voters]
    near = (words.sentence[pronoun] - words.sentence[head] <= 1) & (
        words.paragraph[pronoun] == words.paragraph[head]
    )
    votes = np.zeros((len(rows), 3), dtype=np.int64)
    np.add.at(votes, (bearer[voters[near]], genders[pronoun[near]]), 1)
    votes = votes[bearer]
    total, winner = votes.sum(axis=1), votes.argmax(axis=1)
    clear = votes.max(axis=1, initial=0) >= _MAJORITY * total
    doubted = clear & (total == _LEAST_VOTES - 1) & (winner != listed)
    return np.select([clear & (total >= _LEAST_VOTES), doubted], [winner, Gender.UNKNOWN], listed)


def _is_likeliest(mentions: Mentions) -> Bools:
    """Of the spans that share a head, the one that the detector likes best."""
    order = np.lexsort((-mentions.score, mentions.head))
    likeliest = np.zeros(len(mentions), dtype=bool)
    likeliest[order[runs(mentions.head[order])[:-1]]] = True
    return likeliest


def _is_referring(mentions: Mentions) -> Bools:
    """Guidelines differ on modifiers, appositions and predicates, so the model decides those."""
    words, head = mentions.words, mentions.head
    referring: Bools = words.child(words.relation.isin("cop"))[head] < 0
    in_phrase = words.relation[head].isin("appos", "compound", "flat")
    in_phrase &= words.upos[words.parent[head]].isin("NOUN", "PROPN", "PRON")
    return referring & ~in_phrase & ~words.relation[head].isin("xcomp")
