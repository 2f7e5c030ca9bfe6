"""The `english` rewriter."""

from collections.abc import Callable, Iterator, Sequence

from attrs import frozen

from corefkit.contracts import Edit
from corefkit.document import Document
from corefkit.mentions import Form, Gender, Mentions, Number
from corefkit.options import option
from corefkit_english.lexicons.pronouns import PRONOUNS, REPLACEABLE
from corefkit_english.rewriting import exemptions, inflection
from corefkit_english.rewriting.parsed_text import ParsedText
from corefkit_english.rewriting.referents import Referents
from corefkit_english.rewriting.short_phrases import ShortPhrase, is_left_out, within_a_sentence
from corefkit_english.speakers.mention_speakers import speakers_of
from corefkit_english.speakers.utterances import Source

_DEEPEST = 2
"""How many pronouns may be spelt out one inside another: "Laura's father's friend"."""


@frozen
class EnglishRewriter:
    """Replaces pronouns with the name or description of what they refer to."""

    only_language = "en"

    confidence: float = option(0.8, "The least chance that a replacement is right.", low=0, high=1)
    first_and_second: bool = option(False, 'Replace "I", "we" and "you" too.')
    descriptions: bool = option(False, 'Replace descriptions such as "the company" with names.')
    full_names: bool = option(False, "Use a full name even if the text mostly has a shorter one.")
    glosses: bool = option(False, 'Put the name in brackets after an "I" or "you" that stays.')

    def edits(self, document: Document, mentions: Mentions) -> Sequence[Edit]:
        """Edits in order, none overlapping."""
        if not len(mentions):
            return []
        kept: list[Edit] = []
        for edit in sorted(Rewriting(self, document, mentions), key=lambda e: (e.start, -e.end)):
            if not kept or kept[-1].end <= edit.start:
                kept.append(edit)
        return kept


class Rewriting:
    """The edits to one document, which may overlap."""

    def __init__(self, options: EnglishRewriter, document: Document, mentions: Mentions) -> None:
        self._options, self._mentions = options, mentions
        self._text = text = mentions.words.derive(ParsedText)
        self._referents = Referents(document, mentions, options.full_names)
        self._types = mentions.type.tolist()
        self._apostrophe = max("'’", key=document.text.count)
        self._heads = {head: row for row, head in enumerate(mentions.head.tolist())}
        spans = zip(mentions.first.tolist(), mentions.stop.tolist(), strict=True)
        self._pronouns = {
            first: row
            for row, (first, stop) in enumerate(spans)
            if stop == first + 1 and text.lower[first] in REPLACEABLE
            if mentions.form[row] == Form.PRONOUN
            if not (exemptions.is_idiom(text, first) or exemptions.is_lookalike(text, first))
        }
        """The row of each token that is a pronoun, and could be replaced."""

    def __iter__(self) -> Iterator[Edit]:
        for row, edits in self._anaphors():
            made = (list(edits(row, source)) for source in self._trusted(row))
            yield from next(filter(None, made), ())

    def _anaphors(self) -> Iterator[tuple[int, Callable[[int, int], Iterator[Edit]]]]:
        """The mentions that the options ask for, each with what fits a source into its place."""
        options = self._options
        for token, row in self._pronouns.items():
            if PRONOUNS[self._text.lower[token]].person == 3 or options.first_and_second:
                yield row, self._of_pronoun
            elif options.glosses:
                yield row, self._gloss
        for row, short in self._referents.own.items() if options.descriptions else ():
            if not short.is_name:
                yield row, self._of_description

    def _trusted(self, row: int) -> Iterator[int]:
        """The mentions whose short form could stand for this one, the best wording first."""
        referents, least = self._referents, self._options.confidence
        return (p.source for p in referents.paths.get(row, ()) if referents.chance(row, p) >= least)

    def _of_pronoun(self, row: int, source: int) -> Iterator[Edit]:
        token = int(self._mentions.first[row])
        text, pronoun = self._text, PRONOUNS[self._text.lower[token]]
        if (phrase := self._phrase(source, row)) is None:
            return
        short = self._referents.own[source]
        if short.first <= token < short.stop or self._is_implausible(token, row, source):
            return
        if exemptions.is_given_its_name(text, token, short):
            return
        start, end = text.start[token], text.end[token]
        if inflection.is_possessive(text, token):
            phrase = self._possessive(phrase, short)
        elif verb := inflection.uncontracted(text, token, phrase, short.is_plural):
            phrase, end = f"{phrase} {verb}", text.end[token + 1]
        elif text.beside(token, 1) == ".":  # one full stop serves "Jr." and its sentence
            phrase = phrase.removesuffix(".")
        verbs = [] if short.is_plural else inflection.plain_verbs(text, token)
        if pronoun.person < 3 or (
            source == self._referents.title and pronoun.number == Number.PLURAL
        ):
            for word in verbs:
                form = inflection.agreeing(text.lower[word], is_plural=False)
                yield Edit(
                    text.start[word], text.end[word], inflection.cased_like(form, text, word)
                )
        elif verbs and pronoun.number == Number.PLURAL:
            return  # "they are" would become "Alex are"
        yield Edit(start, end, inflection.cased_like(phrase, text, token))

    def _gloss(self, row: int, source: int) -> Iterator[Edit]:
        """ "I (Ann) agree". To replace one "I" of several would make two people of the speaker."""
        text, token, name = self._text, int(self._mentions.first[row]), self._referents.own[source]
        is_we = PRONOUNS[text.lower[token]].number == Number.PLURAL  # seldom just who was named
        if is_we or not name.is_name or exemptions.is_given_its_name(text, token, name):
            return
        if (phrase := self._phrase(source, row)) is None:
            return
        if inflection.is_possessive(text, token):
            phrase = self._possessive(phrase, name)
        glossed = f"{text.form[token]} ({phrase})"
        if not text.beside(token, 1).startswith("'"):
            yield Edit(text.start[token], text.end[token], glossed)
        elif verb := inflection.full_form(text, token):
            yield Edit(text.start[token], text.end[token + 1], f"{glossed} {verb}")

    def _of_description(self, row: int, source: int) -> Iterator[Edit]:
        text, mentions = self._text, self._mentions
        own, name = self._referents.own[row], self._referents.own[source]
        first, stop = int(mentions.first[row]), int(mentions.stop[row])
        is_definite = mentions.form[row] in (Form.DEFINITE, Form.DEMONSTRATIVE)
        has_clitic = text.lower[stop - 1] in ("'s", "'")
        is_whole = (own.first, own.stop) == (first, stop - has_clitic)
        says_who = text.relation[own.head] in ("appos", "xcomp") or any(
            text.children(own.head, "cop", "appos")
        )
        if not (name.is_name and is_definite and is_whole) or says_who:
            return
        if (phrase := self._phrase(source, row)) is not None:
            phrase = self._possessive(phrase, name) if has_clitic else phrase
            phrase = inflection.cased_like(phrase, text, first)
            yield Edit(text.start[first], text.end[stop - 1], phrase)

    def _phrase(self, source: int, place: int, outer: tuple[int, ...] = ()) -> str | None:
        """A mention's short form as it reads at another, with its own pronouns spelt out."""
        text, short = self._text, self._referents.own[source]
        if name := self._referents.listed_name.get(source):
            return name
        phrase = short.article
        for token in range(short.first, short.stop):
            word = "" if is_left_out(text, token) else text.form[token]
            if token == short.first:
                is_title = source == self._referents.title and text.upos[token] != "DET"
                has_capitals = token < short.stop - 1 and text.form[short.stop - 1].istitle()
                word = word if is_title and has_capitals else within_a_sentence(text, token)
            elif (gap := text.gap(token)) and not ("\n" in gap and phrase.endswith("-")):
                phrase += " "
            if text.lower[token] in REPLACEABLE and text.upos[token] == "PRON":
                meant = next(self._trusted(self._pronouns.get(token, -1)), None)
                if meant in (*outer, source):
                    return None  # it would hold itself
                inner = (
                    None if meant is None else self._inner(token, meant, place, (*outer, source))
                )
                is_relative = PRONOUNS[text.lower[token]].person < 3
                if inner is None and is_relative and not self._same_speaker(source, place):
                    return None  # "my father" is someone else in another mouth
                word = inner or word
            phrase += word
        return " ".join(phrase.split()) or None

    def _inner(self, token: int, source: int, place: int, outer: tuple[int, ...]) -> str | None:
        """What replaces a pronoun inside a replacement."""
        if len(outer) > _DEEPEST:
            return None
        is_relative = PRONOUNS[self._text.lower[token]].person < 3
        if (
            is_relative
            and not self._options.first_and_second
            and self._same_speaker(outer[-1], place)
        ):
            return None
        short, around = self._referents.own[source], self._referents.own[outer[-1]]
        if around.first <= short.first < around.stop:  # "Laura and her father"
            return None
        phrase = self._phrase(source, place, outer)
        if phrase is not None and inflection.is_possessive(self._text, token):
            return self._possessive(phrase, short)
        return phrase

    def _possessive(self, phrase: str, short: ShortPhrase) -> str:
        ends_in_plural = self._text.xpos[short.stop - 1] in ("NNS", "NNPS")
        return inflection.possessive(phrase, ends_in_plural, self._apostrophe)

    def _is_implausible(self, token: int, row: int, source: int) -> bool:
        """Whether grammar speaks against links that a model made."""
        text, referents = self._text, self._referents
        if row in referents.given:
            return False
        rows = (self._heads.get(other, -1) for other in exemptions.co_arguments(text, token))
        needs_reflexive = any(
            referents.chain.get(other) == referents.chain[row] and not self._is_reflexive(other)
            for other in rows
        )
        gender, kind = self._mentions.gender[source], self._types[source]
        if gender == Gender.NEUTER and source in referents.listed_name:
            gender = Gender.UNKNOWN  # a guess, where the chains come without their table
        return (
            needs_reflexive
            or self._is_its_own_speaker(token, row)
            or exemptions.is_empty(text, token)
            or (
                source != referents.title  # which stands alone, so its type is a guess
                and exemptions.mismatches(
                    text, text.lower[token], gender, kind, referents.own[source]
                )
            )
        )

    def _is_its_own_speaker(self, token: int, row: int) -> bool:
        """In `Tom wrote, "He is kind"`, Tom would have called himself "I"."""
        if self._text.lower[token] not in exemptions.HE_OR_SHE:
            return False
        spoken, chain = self._mentions.derive(speakers_of), self._referents.chain
        speaker = self._heads.get(int(spoken.speaker_token[row]), -1)
        return spoken.source[row] == Source.VERB and chain.get(speaker) == chain[row]

    def _same_speaker(self, one: int, other: int) -> bool:
        speaker = self._mentions.derive(speakers_of).speaker
        return bool(speaker[one] == speaker[other])

    def _is_reflexive(self, row: int) -> bool:
        return self._text.lower[int(self._mentions.head[row])].endswith(("self", "selves"))
