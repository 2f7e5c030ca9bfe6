"""The 26 features of Denis and Baldridge (2007), Table 1, and the composites of section 4.

    PERS_PRO, POSS_PRO, REFL_PRO  the pronoun's kind; exactly one holds
    THIRD_PERS_PRO, SPEECH_PRO    third person; first or second
    PRO_FORM                      the lower-cased form, as a category
    *_LCONX, *_RCONX, *_SCONX     the Penn tag to the left, to the right, and both; START or END at
                                  the edge of a sentence
    ANTE_WD_LEN                   the candidate's number of tokens
    PRON_ANTE ... QUANT_ANTE      its form; at most one holds
    ANTE_M_CT                     how many earlier mentions have its string, whatever the case
    NEAREST_ANTE                  it is the nearest mention that may agree in gender, number and
                                  person, and does not enclose the pronoun
    EMBED_ANTE                    it lies inside another mention
    S_DIST, NP_DIST               sentences and mentions apart, in bins
    NUM_AGR, GEN_AGR              T, F or UNK

In the composites, PRO_TYPE is the pronoun's kind and whether it is third person, ANTE_NE is the
candidate's predicted entity type, and ANTE_SUFFIX is the last three characters of its head. In a
linear ranker, the features of the pronoun alone cancel, and act only through the composites.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from attrs import frozen

from corefkit.arrays import Bools, Ints, count_earlier, joint_key
from corefkit.candidates import Candidates
from corefkit.columns import Categories, Columns
from corefkit.mentions import Form, Gender, Mentions
from corefkit.words import Words
from corefkit_english.features.similarity import agreement, full_strings

_AGREEMENT = ("F", "T", "UNK")
_SENTENCE_BINS = (0, 1, 2, 3, 4, 5, 8, 16)
_MENTION_BINS = (1, 2, 3, 4, 5, 6, 8, 11, 16, 32)
_POSSESSIVES = "my mine your yours thy thine his hers its our ours their theirs"
_PERSONAL, _POSSESSIVE, _REFLEXIVE = range(3)


@frozen
class Denis2007:
    """The 26 features of Denis and Baldridge (2007), with their composites."""

    def anaphor(self, mentions: Mentions) -> Columns:
        """Features of the pronoun."""
        kind, pronoun = mentions.derive(_kinds), mentions.is_personal_pronoun
        return {
            "PERS_PRO": kind == _PERSONAL,
            "POSS_PRO": kind == _POSSESSIVE,
            "THIRD_PERS_PRO": pronoun & (mentions.person == 3),
            "SPEECH_PRO": pronoun & (mentions.person < 3),
            "REFL_PRO": kind == _REFLEXIVE,
            "PRO_FORM": mentions.derive(_Factors.of).form,
            **_context(mentions, "PRO"),
        }

    def candidate(self, mentions: Mentions) -> Columns:
        """Features of the antecedent candidate."""
        string = joint_key(mentions.document, mentions.derive(full_strings))
        reached = np.maximum.accumulate(np.append(0, mentions.stop))[:-1]
        return {
            "ANTE_WD_LEN": mentions.stop - mentions.first,
            "PRON_ANTE": mentions.form == Form.PRONOUN,
            "PN_ANTE": mentions.form == Form.NAME,
            "INDEF_ANTE": mentions.form == Form.INDEFINITE,
            "DEF_ANTE": mentions.form == Form.DEFINITE,
            "DEM_ANTE": mentions.form == Form.DEMONSTRATIVE,
            "QUANT_ANTE": mentions.form == Form.QUANTIFIED,
            **_context(mentions, "ANTE"),
            "ANTE_M_CT": count_earlier(string),
            "EMBED_ANTE": mentions.stop <= reached,
        }

    def pair(self, candidates: Candidates) -> Columns:
        """Relational features, NEAREST_ANTE (which depends on the pronoun), and the composites."""
        mentions, pronoun, ante = candidates.mentions, candidates.anaphor, candidates.candidate
        factors = mentions.derive(_Factors.of)
        kind, form, gender = factors.type[pronoun], factors.form[pronoun], factors.gender[pronoun]
        entity, ending = mentions.type[ante], factors.ending[ante]
        s_dist = _binned(mentions.sentence[pronoun] - mentions.sentence[ante], _SENTENCE_BINS)
        np_dist = _binned(pronoun - ante, _MENTION_BINS)
        return {
            "NEAREST_ANTE": mentions.derive(_nearest_compatible)[pronoun] == ante,
            "S_DIST": s_dist,
            "NP_DIST": np_dist,
            "NUM_AGR": agreement(mentions.number[pronoun], mentions.number[ante], _AGREEMENT),
            "GEN_AGR": agreement(mentions.gender[pronoun], mentions.gender[ante], _AGREEMENT),
            "S_DIST+PRO_TYPE": s_dist.cross(kind),
            "NP_DIST+PRO_TYPE": np_dist.cross(kind),
            "ANTE_NE+PRO_FORM": entity.cross(form),
            "ANTE_NE+PRO_GENDER": entity.cross(gender),
            "ANTE_SUFFIX+PRO_FORM": ending.cross(form),
            "ANTE_SUFFIX+PRO_GENDER": ending.cross(gender),
        }


@frozen(eq=False)
class _Factors:
    """[mentions] each: what the composites are made of."""

    type: Categories
    form: Categories
    gender: Categories
    ending: Categories

    @classmethod
    def of(cls, mentions: Mentions) -> "_Factors":
        head, kind = mentions.words.lower[mentions.head], mentions.derive(_kinds)
        kinds = ("personal", "possessive", "reflexive")
        types = [f"{person} {name}" for name in kinds for person in ("speech", "third-person")]
        return cls(
            type=Categories(2 * kind + (mentions.person == 3), types).where(kind >= 0),
            form=head.where(mentions.form == Form.PRONOUN),
            gender=Categories(mentions.gender, [gender.name.lower() for gender in Gender]),
            ending=head.map(lambda word: word[-3:]),
        )


def _kinds(mentions: Mentions) -> Ints:
    """[mentions]: personal, possessive or reflexive, and -1 for any other mention."""
    words, head = mentions.words, mentions.head
    reflexive = words.lower[head].apply(lambda word: word.endswith(("self", "selves")), bool)
    possessive = words.lower[head].isin(*_POSSESSIVES.split())
    possessive |= words.xpos[head].isin("PRP$") | words.feature("Poss")[head].isin("Yes")
    cases = [~mentions.is_personal_pronoun, reflexive, possessive]
    return np.select(cases, [-1, _REFLEXIVE, _POSSESSIVE], _PERSONAL)


def _context(mentions: Mentions, prefix: str) -> Columns:
    words, tags = mentions.words, mentions.words.derive(_tags)

    def beside(tokens: Ints, step: int, edge: str) -> Categories:
        codes = words.near(tags, tokens, step).codes
        return Categories(np.where(codes < 0, len(tags.values), codes), [*tags.values, edge])

    left, right = beside(mentions.first, -1, "START"), beside(mentions.stop - 1, 1, "END")
    return {f"{prefix}_LCONX": left, f"{prefix}_RCONX": right, f"{prefix}_SCONX": left.cross(right)}


def _tags(words: Words) -> Categories:
    """[tokens]: the treebank's own tag, or the universal one where there is none."""
    fine, coarse = words.xpos, words.upos
    codes = np.where(fine.isin("", "_"), len(fine.values) + coarse.codes, fine.codes)
    return Categories.of([*fine.values, *coarse.values])[codes]


def _binned(distances: Ints, lowest: Sequence[int]) -> Categories:
    names = [str(a) if b == a + 1 else f"{a}-{b - 1}" for a, b in pairwise(lowest)]
    return Categories(np.searchsorted(lowest, distances, "right") - 1, [*names, f"{lowest[-1]}+"])


def _nearest_compatible(mentions: Mentions) -> Ints:
    """[mentions]: the last row before each that may agree with it and does not hold it, or -1."""
    rows, nearest = np.arange(len(mentions)), np.full(len(mentions), -1)
    profile = joint_key(mentions.gender, mentions.number, mentions.person)
    for example in np.unique(profile, return_index=True)[1]:  # a few dozen at most
        fits = _allows(mentions.gender, example) & _allows(mentions.number, example)
        fits &= mentions.person == mentions.person[example]
        previous = np.append(-1, np.maximum.accumulate(np.where(fits, rows, -1)))
        seeking = rows[profile == profile[example]]
        nearest[seeking] = seeking
        while len(seeking):
            found = nearest[seeking] = previous[nearest[seeking]]
            seeking = seeking[(found >= 0) & (mentions.stop[found] >= mentions.stop[seeking])]
    return nearest


def _allows(values: Ints, row: int) -> Bools:
    allows: Bools = (values == values[row]) | (values == 0) | (values[row] == 0)
    return allows
