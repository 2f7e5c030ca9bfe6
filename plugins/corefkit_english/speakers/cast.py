"""The people of a batch as chains: what each is like, and where the text has them."""

from collections import Counter, defaultdict

import numpy as np

from corefkit.arrays import Bools, Ints
from corefkit.mentions import Form, Gender, Mentions, Number
from corefkit_english.names.parts import Name, names_of
from corefkit_english.speakers.speech import speech_of
from corefkit_english.speakers.turn_taking import NOBODY
from corefkit_english.speakers.utterances import Source

SEXES = (Gender.MASCULINE, Gender.FEMININE)
_MOST_RELATIVES = 40
_MARRIED = dict.fromkeys(["wife", "lady", "mother", "husband", "father"], ("mr", "mrs", "lady"))
_UNMARRIED = dict.fromkeys(["sister", "daughter", "brother", "son"], ("", "miss", "master"))
_KIN = _MARRIED | _UNMARRIED
"""The titles that go with each relative who shares one's surname."""


class Cast:
    """A chain is known by its first row. Of the spans that share a head, one stands for it."""

    def __init__(self, mentions: Mentions, chain: Ints, listed: Bools) -> None:
        words, head = mentions.words, mentions.head
        speech = words.derive(speech_of)
        self.mentions, self.chain = mentions, chain

        def count(rows: Bools) -> Ints:
            return np.bincount(chain[rows], minlength=len(chain))

        self.size = size = np.bincount(chain, minlength=len(chain))
        order = np.lexsort((-mentions.score, -size[chain], mentions.is_coordination, head))
        rows = order[np.unique(head[order], return_index=True)[1]]
        self.row_at = dict(zip(head[rows].tolist(), rows.tolist(), strict=True))

        is_one = mentions.number != Number.PLURAL
        is_pronoun = mentions.form == Form.PRONOUN
        is_pronoun |= words.lower.isin("sir", "madam")[mentions.stop - 1]  # these name nobody
        is_name = (mentions.form == Form.NAME) & ~is_pronoun
        is_tag = np.isin(head, [u.speaker for u in speech.quotations if u.source >= Source.VERB])
        is_i, quoted = is_one & (mentions.person == 1), speech.quoted[head]
        self.tags = count(is_tag)
        men, women = (count(mentions.gender == sex) for sex in SEXES)
        self.gender = np.select([men > women, women > men], list(SEXES), Gender.UNKNOWN)
        self._possessor = words.child(words.deprel.isin("nmod:poss"))
        is_telling = ~is_pronoun & (self._possessor[head] < 0)  # unlike "she" and "her aunt"
        # The "I" of a letter that has no quotation marks does not make its writer the narrator.
        is_narrator = count(is_i & ~quoted) > np.maximum(count(~quoted) / 2, 1)
        self.kind = np.select(
            [is_narrator, count(is_name) > 0, count(is_telling) > 0],
            ["narrator", "named", "described"],
            "nameless",
        )
        self.is_person = 2 * count(mentions.type.isin("person") & is_one) > size
        self.is_person |= count(is_tag & is_name) + count(is_tag & listed) > 1
        has_cast = np.isin(mentions.document, mentions.document[listed & self.is_person[chain]])
        self.is_unlisted = has_cast & np.isin(self.kind, ("described", "nameless"))

        self.rows = rows[self.is_person[chain[rows]]]
        """The mentions of people, in the order of their heads."""
        is_subject = ~quoted & (words.relation.isin("nsubj")[head] | is_tag)
        is_called = quoted & speech.vocative[head] & ~is_pronoun
        kinds = {
            "narrated": ~quoted,
            "narrated by name": ~quoted & (is_name | is_i),
            "subject": is_subject,
            "subject by name": is_subject & (is_name | is_i),
            "tagged": is_tag,
            "tagged by name": is_tag & (is_name | is_i),
            "called": is_called,
            "named": quoted & ~is_called & is_name,
        }
        self.kinds = {kind: wanted[self.rows] for kind, wanted in kinds.items()}
        """[rows] each."""
        self._index_families(self.rows[is_name[self.rows]])

    def chain_at(self, token: int) -> int:
        """The chain of the mention that a token heads."""
        return int(self.chain[self.row_at[token]]) if token in self.row_at else NOBODY

    def owner(self, token: int) -> int:
        """The chain of "her" in "her mother"."""
        return self.chain_at(int(self._possessor[token]))

    def relatives(self, token: int, owner: int) -> list[int]:
        """Who "her mother" may be: a "Mrs." with the surname of the one whose mother she is."""
        words = self.mentions.words
        titles = _KIN.get(words.lower.values[words.lower.codes[token]], ())
        family = self._families.get((words.document[token], self._surname.get(owner)), ())
        return [chain for chain, title in family if title in titles and chain != owner]

    def _index_families(self, rows: Ints) -> None:
        names = self.mentions.derive(names_of)
        used: dict[int, Counter[Name]] = defaultdict(Counter)
        for chain, code in np.array([self.chain[rows], names.text.codes[rows]]).T.tolist():
            if code >= 0:
                used[chain][names.parsed[code]] += 1
        self._surname: dict[int, str] = {}
        self._families: dict[tuple[int, str | None], list[tuple[int, str]]] = defaultdict(list)
        for chain, counts in sorted(used.items(), key=lambda item: -item[1].total()):
            forms = [name for name, _ in counts.most_common()]
            if surname := next((n.last for n in forms if n.last not in ("", n.first)), None):
                self._surname[chain] = surname
                family = self._families[self.mentions.document[chain], surname]
                if len(family) < _MOST_RELATIVES:
                    family.append((chain, forms[0].title))
