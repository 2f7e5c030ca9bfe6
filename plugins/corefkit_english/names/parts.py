"""The parts of proper names, and the name in each mention."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from attrs import frozen

from corefkit.arrays import Bools, Ints
from corefkit.columns import Categories
from corefkit.mentions import Form, Gender, Mentions
from corefkit.words import Words
from corefkit_english.lexicons.first_names import first_names
from corefkit_english.lexicons.titles import BEFORE_FIRST_NAMES, TITLE_GENDERS, TITLES
from corefkit_english.lexicons.wordnet import noun_entries, wordnet

_WORD = re.compile(r"[^\W_]+(?:[-'][^\W_]+)*|&")
_DOTTED = re.compile(r"\b(?:[^\W\d_]\.){2,}$")
_COMPANY = frozenset(
    str.split(
        "inc incorporated corp corporation co company ltd limited llc llp lp plc gmbh ag sa "
        "nv group holdings"
    )
)
TRADES = frozenset(
    str.split(
        "aerospace airlines airways analytics biosciences brewing capital chemicals communications "
        "construction consulting dynamics electric electronics energy engineering enterprises "
        "entertainment financial foods industries insurance laboratories labs logistics "
        "manufacturing media mining motors networks partners petroleum pharma pharmaceuticals "
        "publishing robotics semiconductor services shipping software solutions systems "
        "technologies technology telecom therapeutics tools ventures"
    )
)
"""Words that end the names of businesses, and are not surnames."""
_GENERATIONS = frozenset(str.split("jr sr ii iii iv vi vii viii"))
_GENERATION_SPELLINGS = {"jnr": "jr", "junior": "jr", "snr": "sr", "senior": "sr"}
_LETTERS = frozenset(
    str.split(
        "AC AO BA BEM BEng BSc CB CBE CEng CFA CH CMG CPA CVO DBE DD DDS DFC DL DMD DO DPhil DSc "
        "DSO DVM EdD Esq FAAN FACC FACP FACS FBA FMedSci FRAS FRCP FRCPath FRCS FREng FRGS FRHistS "
        "FRIBA FRS FRSA FRSC FRSE FRSL FSA GBE GCB GCMG GCVO JD JP KBE KC KCB KCMG KCVO KG KT LLB "
        "LLD LLM MA MBA MBE MC MD MEng MEP MLA MP MPH MPhil MRCP MS MSc MSP MVO NP OBE OC OM PC "
        "PharmD PhD PsyD QC RA RN SJ TD VC"
    )
)
"""Honours, degrees and offices that are written after a person's name."""
_LEFT_OUT = re.compile("[\u00ad\u0300-\u036f\u200c-\u200f\u202a-\u202e\u2060-\u2069]")
"""Invisible characters, and accents, which English texts write or drop at will."""
_PARTICLES = frozenset(
    str.split("de da di del della du van von der den la le al el bin ibn st saint")
)
_EPITHETS = frozenset(str.split("dear dearest poor old young little good oh"))
_BEFORE_EITHER = frozenset(["miss", "lady", "lord", "master", "sister", "brother"])
_LINKS = frozenset(["of", "for", "and", "&", "the", "on"])


@frozen
class Name:
    """A name in parts, each in lower case, and empty where the name lacks it."""

    words: tuple[str, ...] = ()
    """All but the title and the suffixes."""
    title: str = ""
    first: str = ""
    """Were it a person's. A lone word is both `first` and `last`, unless its title tells."""
    middle: tuple[str, ...] = ()
    last: str = ""
    generation: str = ""
    """Such as `jr` or `iii`."""
    company: str = ""
    """Such as `inc` or `ltd`."""
    acronym: str = ""
    """The initials of a name of several words."""
    is_acronym: bool = False

    @property
    def gender(self) -> Gender:
        """What the title or the first name says, were it a person's name."""
        if gender := TITLE_GENDERS.get(self.title):
            return gender
        known = first_names().get(self.first.partition("-")[0])
        alone = self.first == self.last
        if known is None or (alone and (self.title or not known.usual)):
            return Gender.UNKNOWN
        return known.gender


def parse_name(text: str) -> Name:
    """The parts of a name such as "Dr. Helen Brandt" or "Acme Tools Inc."."""
    text = _LEFT_OUT.sub("", unicodedata.normalize("NFD", text))
    text = _without_letters(text.replace("’", "'").removesuffix("'s"))
    if "." in text:
        text = _DOTTED.sub(lambda letters: letters[0].replace(".", ""), text)
    words = _WORD.findall(text.lower())
    if words[:1] == ["the"]:
        del words[0]
    initials = "".join(word[0] for word in words if word not in _LINKS)
    company = generation = title = ""
    while len(words) > 1 and (words[-1] in _COMPANY or words[-1] in _LINKS):
        company = company or words[-1]
        del words[-1]
    if len(words) > 1 and (words[-1] in _GENERATIONS or words[-1] in _GENERATION_SPELLINGS):
        generation = _GENERATION_SPELLINGS.get(words[-1], words[-1])
        del words[-1]
    if company and company not in ("corporation", "company", "group"):
        initials = "".join(word[0] for word in words if word not in _LINKS)
    end = next((i for i, word in enumerate(words) if i and word in _LINKS), len(words))
    titled = [i for i in range(end - 1) if words[i] in TITLES and not company]
    if titled:
        title = TITLES[words[titled[-1]]]
        words, end = words[titled[-1] + 1 :], end - titled[-1] - 1
    if not words:
        return Name()
    start = 0
    while end - start > 1 and _describes(words[start], words[start + 1 : end]):
        start += 1
    first, last, middle = words[start], words[end - 1], tuple(words[start + 1 : end - 1])
    end -= start
    if end > 1 and first in _PARTICLES and (title or first not in first_names()):
        first = ""
    elif end == 1 and title in BEFORE_FIRST_NAMES:
        last = last if title in ("aunt", "uncle") and not _is_usual(last) else ""
    elif end == 1 and title and not (title in _BEFORE_EITHER and _is_usual(first)):
        first = ""
    is_acronym = len(words) == 1 and len(first) > 1 and first.upper() in text
    acronym = initials if len(words) > 1 else ""
    return Name(tuple(words), title, first, middle, last, generation, company, acronym, is_acronym)


def _without_letters(text: str) -> str:
    """ "Ann Ward" for "Ann Ward, PhD, FRS". "Boston MA" and "Labour Party MP" stay whole."""
    parts = text.replace(",", " ").split()
    stop = len(parts)
    while stop > 2 and parts[stop - 1].replace(".", "") in _LETTERS:
        stop -= 1
    if stop == len(parts) or text.isupper():
        return text
    opening = parts[0].lower().rstrip(".")
    is_personal = opening in first_names() or opening in TITLES or opening not in wordnet().entries
    return " ".join(parts[:stop]) if is_personal else text


def _describes(word: str, rest: Sequence[str]) -> bool:
    """Whether a capitalised word is no part of the name after it, as in "Actor Tom Hanks"."""
    if word in _EPITHETS:
        return _is_usual(rest[0])
    is_noun = len(word) > 2 and word not in first_names() and word in wordnet().entries
    return is_noun and any(map(_is_usual, rest[:-1]))


def _is_usual(word: str) -> bool:
    return word in first_names() and first_names()[word].usual


@frozen(eq=False)
class Names:
    """The name that each mention's head is part of."""

    text: Categories
    """[mentions]: as written; missing for a mention that is no name, or names several."""
    parsed: Sequence[Name]
    """One for each of `text.values`."""
    last_token: Ints
    """[mentions]: where the name ends; the head where there is none."""

    def part(self, name: str) -> Categories:
        """[mentions]: one of the string fields of `Name`, missing where it is empty."""
        parts = Categories.of([*(getattr(parsed, name) or None for parsed in self.parsed), None])
        return parts[self.text.codes]

    def numbers(self, values: Sequence[int]) -> Ints:
        """[mentions]: the value that stands for each one's `parsed` name, or 0."""
        return np.array([*values, 0], dtype=np.int32)[self.text.codes]


def name_runs(words: Words) -> tuple[Ints, Ints]:
    """Each token's run, outside which no name extends, and the tokens that may be in a name."""
    position = np.arange(len(words))
    bare = words.lower.map(lambda word: word.strip("_*."))
    capital = words.form.apply(lambda form: form.lstrip("_*")[:1].isupper(), bool)
    opens = words.near(words.form, position, -1).apply(lambda f: not f[-1:].isalnum(), bool, True)
    titled = capital & bare.isin(*TITLES)
    nominal = words.upos.isin("NOUN", "ADJ", "X", "NUM", "VERB")
    after_title = np.roll(titled, 1) & (position > words.document_offsets[words.document])
    named = words.upos.isin("PROPN") & ~bare.isin("")
    named |= titled | (capital & (after_title | (nominal & ~opens)))
    # The first word of a sentence may be a first name that the tagger took for an adjective.
    is_unknown = words.derive(noun_entries) < 0
    named |= capital & is_unknown & words.relation.isin("compound") & np.roll(named, -1)
    glue = bare.isin("", "-", *_LINKS, *_PARTICLES) & ~named
    before_generation = words.near(bare, position, 1).isin("jr", "sr", "jnr", "snr")
    glue |= words.lower.isin(",") & before_generation
    # A run holds only named tokens and glue. It may cross a sentence that was wrongly ended.
    opening = ~(named | glue) | np.roll(~(named | glue), 1)
    return np.cumsum(opening), np.flatnonzero(named)


def name_suffixes(words: Words) -> Bools:
    """[tokens]: what follows the surname in "Ann Ward OBE" and "Tom Ward, Jr."."""
    return words.form.map(lambda form: form.replace(".", "")).isin(
        *_LETTERS, "Jr", "Sr", "Jnr", "Snr", ","
    )


def coordinated(mentions: Mentions) -> Bools:
    """[mentions]: whether the head is the first of several that "and" joins within the span."""
    words = mentions.words
    has_and = words.child(words.lower.isin("and") & words.relation.isin("cc")) >= 0
    conjunct = words.child(words.relation.isin("conj") & has_and)[mentions.head]
    inside: Bools = (conjunct > mentions.head) & (conjunct < mentions.stop)
    return inside


def names_of(mentions: Mentions) -> Names:
    """The names of a table whose heads and forms are known. Ask through `Mentions.derive`."""
    words = mentions.words
    rows = np.flatnonzero((mentions.form == Form.NAME) & ~coordinated(mentions))
    run, named = words.derive(name_runs)
    head = mentions.head[rows]
    low = np.maximum(np.searchsorted(run, run[head]), mentions.first[rows])
    high = np.minimum(np.searchsorted(run, run[head], "right"), mentions.stop[rows])
    edges = np.concatenate([[-1], named, [len(words)]])
    first = np.minimum(edges[np.searchsorted(edges, low)], head)
    last = np.maximum(edges[np.searchsorted(edges, high) - 1], head)
    starts = np.maximum(words.start[first], mentions.start[rows]).tolist()
    ends = np.minimum(words.end[last], mentions.end[rows]).tolist()
    spans = zip(mentions.document[rows].tolist(), starts, ends, strict=True)
    found = Categories.of(words.documents[number].text[start:end] for number, start, end in spans)
    codes = np.full(len(mentions), -1)
    codes[rows] = found.codes
    last_token = mentions.head.copy()
    parsed = [*map(parse_name, found.values)]
    is_suffix = words.derive(name_suffixes)
    is_whole = [name.words[-1].upper() in _LETTERS if name.words else True for name in parsed]
    has_suffixes = ~np.array(is_whole, dtype=bool)[found.codes]
    while (shorter := has_suffixes & is_suffix[last] & (last > first + 1)).any():
        last -= shorter
    last_token[rows] = last
    return Names(Categories(codes, found.values), parsed, last_token)
