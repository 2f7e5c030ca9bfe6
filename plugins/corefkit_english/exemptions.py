"""The pronouns that are left alone, whatever they were linked to."""

from corefkit.mentions import Gender, Number
from corefkit_english.designations import Designation
from corefkit_english.parsed_text import ParsedText
from corefkit_english.pronouns import PRONOUNS

_STYLES = frozenset(
    str.split("excellency grace highness holiness honor honour ladyship lordship majesty")
)
_SINGULAR = frozenset(str.split("he she him her his hers"))
_WEATHER = ("rain", "snow", "drizzl", "sleet", "thunder")


def is_idiom(text: ParsedText, token: int) -> bool:
    """As in "Her Majesty", "he or she", and the tag of "It is late, isn't it?"."""
    two_before, before, after, two_after = (text.beside(token, step) for step in (-2, -1, 1, 2))
    is_paired = text.lower[token] in _SINGULAR and (
        (after in ("or", "/") and two_after in _SINGULAR)
        or (before in ("or", "/") and two_before in _SINGULAR)
    )
    verb = -2 if before == "n't" else -1
    is_tag = after == "?" and text.beside(token, verb - 1) == ","
    return after in _STYLES or is_paired or (is_tag and text.upos[token + verb] == "AUX")


def is_empty(text: ParsedText, token: int) -> bool:
    """As in "it is clear that", "it was Ann who" and "it was raining"."""
    verb = text.parent[token]
    is_weather = text.upos[verb] == "VERB" and text.lower[verb].startswith(_WEATHER)
    is_cleft = text.upos[verb] in ("NOUN", "PROPN", "PRON") and any(text.children(verb, "cop"))
    is_cleft = is_cleft and any(text.children(verb, "acl", "advcl", "csubj", "ccomp"))
    return text.relation[token] == "expl" or (
        text.lower[token] == "it" and (is_weather or is_cleft)
    )


def mismatches(pronoun: str, gender: int, kind: str | None, short: Designation) -> bool:
    """Whether a pronoun cannot stand for a phrase of this gender and entity type."""
    own = PRONOUNS[pronoun]
    if own.person < 3:
        return False
    if own.number == Number.PLURAL:  # also a body of people, or someone who is not named
        is_someone = kind == "person" and not short.is_name
        is_body = kind == "organization" or (kind == "place" and short.is_name)
        return not (short.is_plural or is_someone or is_body)
    if pronoun in _SINGULAR:
        return gender not in (Gender.UNKNOWN, own.gender)
    return kind == "person" or (short.is_plural and not short.is_name)


def co_arguments(text: ParsedText, token: int) -> list[int]:
    """The words that a pronoun would have to be a reflexive to mean, or to be meant by."""
    verb = text.parent[token]
    if text.relation[token] == "nsubj":
        is_predicate = any(text.children(verb, "cop")) and any(text.children(verb, "case"))
        return [*text.children(verb, "obj", "iobj"), *[verb] * is_predicate]
    if text.relation[token] not in ("obj", "iobj"):
        return []
    while text.relation[verb] in ("xcomp", "conj") and not any(text.children(verb, "nsubj")):
        is_complement, verb = text.relation[verb] == "xcomp", text.parent[verb]
        if is_complement and (objects := list(text.children(verb, "obj", "iobj"))):
            return objects  # "Ann told Bo to help her"
    return list(text.children(verb, "nsubj"))
