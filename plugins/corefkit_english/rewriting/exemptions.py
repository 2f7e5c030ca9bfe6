"""The pronouns that are left alone, whatever they were linked to."""

from corefkit.mentions import Gender, Number
from corefkit_english.lexicons.pronouns import PRONOUNS, REPLACEABLE
from corefkit_english.rewriting.parsed_text import ParsedText
from corefkit_english.rewriting.short_phrases import ShortPhrase

_STYLES = frozenset(
    str.split("excellency grace highness holiness honor honour ladyship lordship majesty")
)
HE_OR_SHE = frozenset(
    f for f in REPLACEABLE if PRONOUNS[f].gender in (Gender.MASCULINE, Gender.FEMININE)
)
_NO_ONE = ("place", "time")
"""A name of another type may be a person's after all, as "Vanilla Ice" is."""
_IMPERSONAL = ("appear", "happen", "seem", "turn")
_NAMING = ("call", "dub", "know", "nam", "nicknam", "renam")
_WEATHER = ("rain", "snow", "drizzl", "sleet", "thunder")


def is_idiom(text: ParsedText, token: int) -> bool:
    """As in "Her Majesty", "he or she", "on his own", "them all", "thank you" and "isn't it?"."""
    two_before, before, after, two_after = (text.beside(token, step) for step in (-2, -1, 1, 2))
    is_paired = text.lower[token] in HE_OR_SHE and (
        (after in ("or", "/") and two_after in HE_OR_SHE)
        or (before in ("or", "/") and two_before in HE_OR_SHE)
    )
    verb = -2 if before == "n't" else -1
    is_tag = after == "?" and text.beside(token, verb - 1) == ","
    is_set = (before, after) == ("on", "own") and text.relation[token + 1] != "amod"
    is_set |= (before, after) == ("in", "entirety")
    is_set |= text.lower[token] in ("them", "us") and after in ("all", "both")
    is_set |= (before, text.lower[token]) == ("thank", "you") and text.opens(token - 1)
    return after in _STYLES or is_paired or is_set or (is_tag and text.upos[token + verb] == "AUX")


def is_lookalike(text: ParsedText, token: int) -> bool:
    """As in "docs/her/notes", "s/he", "he-man", ":her:" and "the IT budget"."""
    before = "" if text.gap(token) else text.form[token - 1]
    after = "" if text.gap(token + 1) else text.form[token + 1]
    is_hyphenated = (before == "-" and not text.gap(token - 1)) or (
        after == "-" and not text.gap(token + 2)
    )
    is_acronym = text.form[token] in ("IT", "US") and any(
        text.beside(token, step) and not text.form[token + step].isupper()
        for step in (-1, 1)
        if text.beside(token, step).isalpha()
    )
    is_in_a_path = bool({before, after} & {"/", "\\"}) or before == after == ":"
    return is_hyphenated or is_acronym or is_in_a_path


def is_given_its_name(text: ParsedText, token: int, short: ShortPhrase) -> bool:
    """As in "he is Tom", "they call him Tom" and "his name is Tom", which would say nothing."""
    clause = text.parent[token]
    if text.lower[clause] in ("name", "nickname") and text.relation[token] == "nmod":
        clause = text.parent[clause]
    elif text.deprel[token] == "nmod:poss" or text.relation[token] == "obl":
        return False
    said = [clause] if any(text.children(clause, "cop")) else []
    if text.lower[clause].startswith(_NAMING):
        said += text.children(clause, "xcomp", "obj", "obl")
        said += [token + 1] if text.beside(token, 1) else []
    own = {text.lower[word] for word in range(short.first, short.stop) if text.proper[word]}
    return any(text.lower[word] in own for word in said if short.is_name)


def is_empty(text: ParsedText, token: int) -> bool:
    """As in "it is clear that", "it was Ann who", "it seems that" and "it was raining"."""
    verb = text.parent[token]
    is_weather = text.upos[verb] == "VERB" and text.lower[verb].startswith(_WEATHER)
    is_cleft = text.upos[verb] in ("NOUN", "PROPN", "PRON") and any(text.children(verb, "cop"))
    is_cleft = is_cleft and any(text.children(verb, "acl", "advcl", "csubj", "ccomp"))
    is_impersonal = text.lower[verb].startswith(_IMPERSONAL) and text.relation[token] == "nsubj"
    is_impersonal = is_impersonal and any(text.children(verb, "ccomp", "csubj"))
    return text.relation[token] == "expl" or (
        text.lower[token] == "it" and (is_weather or is_cleft or is_impersonal)
    )


def mismatches(
    text: ParsedText, pronoun: str, gender: int, kind: str | None, short: ShortPhrase
) -> bool:
    """Whether a pronoun cannot stand for a phrase of this gender and entity type."""
    own = PRONOUNS[pronoun]
    if own.person < 3:
        return False
    if own.number == Number.PLURAL:  # also a body of people, or someone who is not named
        is_someone = kind == "person" and not short.is_name
        is_body = kind == "organization" or (kind == "place" and short.is_name)
        return not (short.is_plural or is_someone or is_body)
    if pronoun in HE_OR_SHE:
        is_guess = short.is_name and gender == Gender.NEUTER and kind not in _NO_ONE
        return gender not in (Gender.UNKNOWN, own.gender) and not is_guess
    is_unknown = not text.is_common[short.head] and short.stop == short.first + 1  # "kubernetes"
    may_be_a_thing = gender == Gender.UNKNOWN if short.is_name else text.may_be_a_thing[short.head]
    return (kind == "person" and not may_be_a_thing) or (
        short.is_plural and not short.is_name and not is_unknown
    )


def co_arguments(text: ParsedText, token: int) -> list[int]:
    """The words that a pronoun can mean, or be meant by, only as a reflexive or with "own"."""
    verb = text.parent[token]
    if text.deprel[token] == "nmod:poss" and text.beside(token, 1) != "own":
        if text.relation[verb] == "appos":  # "Tom, his brother"
            return [text.parent[verb]]
        is_predicate = any(text.children(verb, "cop")) and not any(text.children(verb, "case"))
        return list(text.children(verb, "nsubj")) if is_predicate else []  # "Tom is his brother"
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
