"""The short form of a mention: the words that can stand where a pronoun stood."""

import unicodedata

from attrs import frozen

from corefkit_english.lexicons.titles import TITLES
from corefkit_english.rewriting.parsed_text import ParsedText

_MOST_WORDS = 10
_MOST_WITH_OF = 7
"""A description keeps its `of` phrase if it is then no longer than this."""
_ASIDES = frozenset([",", "(", "[", ":", ";", "—", "–", "--"])
_QUOTES = frozenset(['"', "“", "”", "'", "‘", "``", "''"])
_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM")
_INTRODUCING = frozenset(["a", "an", "some", "another", "one"])
_QUANTIFYING = frozenset(
    str.split("any each either every few many most much neither no such what whatever which whose")
)
"""What "every student" binds is no one thing, so "his" cannot be spelt out."""
_OF_NATIONS = tuple(str.split("ian can ean ese ish li ni qi french dutch greek man"))
_NOT_OF_NATIONS = frozenset(str.split("civilian clean foolish human lean mean median selfish"))


@frozen
class ShortPhrase:
    """Tokens `first` to `stop` of a mention."""

    first: int
    stop: int
    head: int
    is_name: bool
    is_plural: bool
    article: str = ""
    """Put before them: what was "an old map" is "the old map" when it comes up again."""


def short_phrase(
    text: ParsedText, first: int, stop: int, head: int, is_person: bool, keeps_clitic: bool = False
) -> ShortPhrase | None:
    """A mention without its clauses, appositions and `'s`; None if it could not stand alone."""
    stop -= stop - 1 > head and text.lower[stop - 1] in ("'s", "'") and not keeps_clitic
    while first < stop and _is_pictograph(text.form[stop - 1]):  # a parser may take one for a name
        stop -= 1
    while first < stop and _is_pictograph(text.form[first]):
        first += 1
    if first == stop:
        return None
    head = min(max(head, first), stop - 1)
    conjuncts = [token for token in text.children(head, "conj") if head < token < stop]
    conjuncts = [token for token in conjuncts if text.upos[token] in _NOMINAL]
    is_noun = text.upos[head] == "NOUN" and text.lower[head] not in ("one", "ones")
    if not (is_noun or text.proper[head] or (conjuncts and text.upos[head] == "PRON")):
        return None
    set_off = not text.proper[head] and text.beside(head, 1) == "," and head + 2 < stop
    if set_off and all(text.proper[head + 2 : stop]):  # "the director, Paul Dent"
        return ShortPhrase(head + 2, stop, head + 2, is_name=True, is_plural=False)
    if not text.proper[head] and not conjuncts:
        naming = head + (text.beside(head, 1) in ("called", "named"))
        relations = ("appos", "flat") if naming == head else ("obj", "xcomp")
        for name in text.children(naming, *relations):
            if text.proper[name] and naming < name < stop:  # "my friend Tom", "a man named Tom"
                start = max(text.leftmost[name], naming + 1)
                return short_phrase(text, start, stop, name, is_person)
    stop = _short_end(text, first, stop, head, conjuncts, is_person)
    while first < head and text.relation[first] in ("punct", "case", "cc", "mark", "advmod"):
        if text.upos[first] == "ADV" and text.parent[first] != head:
            break
        first += 1
    if (conjuncts and conjuncts[-1] >= stop) or stop - first > _MOST_WORDS:
        return None
    is_name = all(text.proper[token] for token in (head, *conjuncts))
    is_plural = bool(conjuncts) or text.xpos[head] in ("NNS", "NNPS")
    if text.lower[first] in _QUANTIFYING and not text.proper[first]:
        return None
    if _is_garbled(text, first, stop) or any(_is_alternative(text, one) for one in conjuncts):
        return None
    if is_name and not conjuncts:
        first = _name_start(text, first, head)
    if conjuncts or text.proper[first]:
        return ShortPhrase(first, stop, head, is_name, is_plural)
    introduces = first < head and text.lower[first] in _INTRODUCING
    counts = text.relation[first] == "nummod" or text.lower[first] == "several"
    article = "the " if introduces or (counts and is_plural) else ""
    return ShortPhrase(first + introduces, stop, head, is_name, is_plural, article)


def within_a_sentence(text: ParsedText, token: int) -> str:
    """A short phrase's first word, without a capital that it owes to its place."""
    form, lower = text.form[token], text.lower[token]
    if text.proper[token] or not text.opens(token) or form[1:] != form[1:].lower() or form == "I":
        return form
    if not form.replace("-", "").isalpha() or (
        text.upos[token] == "NOUN" and not text.is_common[token] and "-" not in form
    ):
        return form  # a name that the tagger did not know, such as a gene's
    if (
        text.beside(token, 1) in TITLES
        and text.form[token + 1].istitle()
        and text.upos[token] == "ADJ"
    ):
        return form  # "Chief Justice"
    national = lower.endswith(_OF_NATIONS) and lower not in _NOT_OF_NATIONS
    return form if national and text.upos[token] == "ADJ" else form.lower()


def is_left_out(text: ParsedText, token: int) -> bool:
    """Quotation marks, of which a replacement might hold only one, and the `>` of a quoted line."""
    is_quoting = not text.form[token].strip(">")
    return is_quoting or (text.lower[token] in _QUOTES and text.upos[token] == "PUNCT")


def _is_garbled(text: ParsedText, first: int, stop: int) -> bool:
    """With half of a pair of brackets, or a heading that runs into the same name below it."""
    words, spelt = text.lower[first:stop], "".join(text.form[first:stop])
    is_odd = any(spelt.count(left) != spelt.count(right) for left, right in ("()", "[]"))
    return is_odd or any(
        "\n" in text.gap(token) and text.proper[token] and text.lower[token] in words[:position]
        for position, token in enumerate(range(first, stop))
    )


def _is_alternative(text: ParsedText, conjunct: int) -> bool:
    return any(text.lower[word] == "nor" for word in text.children(conjunct, "cc"))


def _is_pictograph(form: str) -> bool:
    """Emoji, the joiners and modifiers between them, and raised numbers."""
    return all(unicodedata.category(sign) in ("So", "Sk", "Cf", "Mn", "No") for sign in form)


def _short_end(
    text: ParsedText, first: int, stop: int, head: int, conjuncts: list[int], is_person: bool
) -> int:
    last_head = max([head, *conjuncts])
    end = stop
    for token in range(head + 1, stop):
        relation, phrase = text.relation[token], max(text.leftmost[token], head + 1)
        is_cut_short = relation == "case" and text.parent[token] >= stop
        if is_cut_short or (text.lower[token] in _ASIDES and token > last_head):
            end = min(end, token)
        elif relation in ("acl", "advcl", "appos", "parataxis", "ccomp", "xcomp"):
            end = min(end, phrase)
        elif relation in ("nmod", "obl", "amod", "advmod") and phrase > text.parent[token]:
            in_a_name = text.proper[token] and text.proper[text.parent[token]]
            joined = text.lower[phrase] == "of" or (in_a_name and text.lower[phrase] == "for")
            fits = in_a_name or token - first < _MOST_WITH_OF
            # "Joan of Arc" is a name, and "Isabel Ruiz of Acme" is a name and an employer.
            is_full = is_person and in_a_name and sum(text.proper[first:phrase]) > 1
            if is_full or not (joined and fits and text.upos[token] != "PRON"):
                end = min(end, phrase)
    while end - 1 > head and text.upos[end - 1] in ("PUNCT", "CCONJ", "ADP", "SCONJ", "DET"):
        end -= 1
    return end


def _name_start(text: ParsedText, first: int, head: int) -> int:
    """Where the name begins in "my dear Jane" and "the actor Tom Hanks"; an article stays."""
    for token in range(head - 1, first - 1, -1):
        word = text.lower[token]
        is_part = text.proper[token] or text.xpos[token] == "NNP" or word.strip(".") in TITLES
        if is_part or word in ("the", "-", ".", "&"):
            continue
        if text.form[token][0].islower() or text.opens(token):
            is_epithet = word.isalpha() and text.upos[token] in ("NOUN", "ADJ", "PRON")
            is_own = text.form[token][0].isupper() and word in ("new", "united", "great", "north")
            return token + 1 if is_epithet and not is_own else first
    return first
