"""Fitting a noun phrase into a pronoun's place: case, capitals, contractions and agreement."""

from corefkit_english.rewriting.parsed_text import ParsedText

POSSESSIVES = frozenset(str.split("his hers its their theirs my mine our ours your yours"))
_NOT_POSSESSED = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")
_STOPS = ("", ".", ",", ";", ":", "!", "?", ")")
_FULL_FORMS = {"'re": "are", "'m": "am", "'ve": "have", "'ll": "will"}
_OWN_PARTICIPLES = frozenset(
    str.split(
        "become bet broadcast burst cast come cost cut hit hurt let overcome put quit read run set "
        "shed shut split spread upset"
    )
)
"""After one of these, nothing shows whether "'d" is "had" or "would"."""
_THIRD_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has"}


def is_possessive(text: ParsedText, token: int) -> bool:
    """Whether a pronoun is possessive. For "her", that depends on what follows."""
    if text.lower[token] != "her":
        return text.lower[token] in POSSESSIVES
    if text.beside(token, 1) in _STOPS:
        return False
    if text.beside(token, 1) == "own":
        return True
    if text.relation[token] in ("obj", "iobj") and text.relation[token + 1] == "obl":
        return False  # "visit her tomorrow"
    signs = (text.xpos[token] == "PRP$") + (text.deprel[token] == "nmod:poss")
    return signs == 2 or (signs == 1 and text.upos[token + 1] not in _NOT_POSSESSED)


def possessive(phrase: str, is_plural: bool, apostrophe: str) -> str:
    """ "Maria's", "James's", "the students'"."""
    if phrase.endswith(("'s", "’s")):  # "Macy's"
        return phrase
    return phrase + apostrophe + ("" if is_plural and phrase.endswith("s") else "s")


def cased_like(phrase: str, text: ParsedText, token: int) -> str:
    """The phrase, with the capitals of the word that it replaces."""
    form = text.form[token]
    if len(form) > 1 and form.isupper():
        return phrase.upper()
    capital = text.opens(token) if form == "I" else form[0].isupper()
    if capital and not phrase[1:2].isupper():  # but "eBay" stays
        return phrase[0].upper() + phrase[1:]
    return phrase


def full_form(text: ParsedText, token: int) -> str | None:
    """The verb that leans on a pronoun, spelt out; None if there is none, or it is in doubt."""
    clitic, verb = text.beside(token, 1), token + 1
    if clitic not in ("'d", "'s"):
        return _FULL_FORMS.get(clitic)
    main = text.parent[verb] if text.relation[verb] in ("aux", "cop") else verb
    rest = [later for later in range(verb + 1, main + 1) if text.upos[later] in ("AUX", "VERB")]
    perfect = bool(rest) and text.xpos[rest[0]] in ("VBN", "VBD")
    if clitic == "'s":
        return "has" if perfect and text.deprel[verb] != "aux:pass" else "is"
    if rest and text.lower[rest[0]] in _OWN_PARTICIPLES:
        return None
    return "had" if perfect or text.beside(verb, 1) == "better" else "would"


def uncontracted(text: ParsedText, token: int, phrase: str, is_plural: bool) -> str | None:
    """The full form of the verb that leans on a pronoun, if it cannot lean on the phrase."""
    clitic, verb = text.beside(token, 1), full_form(text, token)
    if verb is None or (clitic == "'s" and not phrase.endswith("s")):
        return None
    return agreeing(verb, is_plural) if clitic in _FULL_FORMS else verb


def agreeing(verb: str, is_plural: bool) -> str:
    """A verb that went with "I", "you" or "they", as it goes with a noun."""
    if is_plural or verb == "will":
        return "are" if verb == "am" else verb
    if verb in _THIRD_SINGULAR:
        return _THIRD_SINGULAR[verb]
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "x", "z", "ch", "sh", "o")) else "s")


def plain_verbs(text: ParsedText, subject: int) -> list[int]:
    """The finite verbs of a subject that would change with the third person singular."""
    if text.relation[subject] != "nsubj":
        return []
    predicate = text.parent[subject]
    sharing = [c for c in text.children(predicate, "conj") if not any(text.children(c, "nsubj"))]
    verbs = [min([p, *text.children(p, "aux", "cop")]) for p in (predicate, *sharing)]
    return [
        verb
        for verb in verbs
        if (text.xpos[verb] == "VBP" or text.lower[verb] in ("am", "are", "were"))
        and text.lower[verb].isalpha()
        and text.lower[verb] != "ai"
    ]
