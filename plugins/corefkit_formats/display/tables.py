"""CSV tables of each document's entities, the most mentioned first, and of who says what.

document,entity,name,type,other_names,mentions,pronouns
story,1,Maria Alvarez,person,Maria,6,3

<<<<<<< HEAD:plugins/corefkit_formats/records/entities.py
Chains of pronouns alone come last. `other_names` has a chain's other names, or its descriptions if
it has no name, the commonest first and separated by `; `.
=======
document,start,end,speaker,entity,confidence,text
story,0,12,Ruth,0,0.98,"“I am cold,”"
>>>>>>> 8ade9e6 (wip):plugins/corefkit_formats/display/tables.py
"""

import csv
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import ClassVar, NamedTuple, TextIO

from attrs import astuple, fields_dict, frozen

from corefkit.document import Chain, Document, Mention, Quotation
from corefkit.errors import warn
from corefkit.escaping import defused
from corefkit.lines import on_one_line
from corefkit.options import option

_Rows = Callable[[Document], Iterable[tuple[object, ...]]]

_PRONOUNS = frozenset(
    str.split(
        "i me my mine myself we us our ours ourselves you your yours yourself yourselves he him "
        "his himself she her hers herself it its itself they them their theirs themselves "
        "this that these those"
    )
)
"""For chains that come without syntax."""
_CLITIC = re.compile(r" ?['’]s?$")
_MOST_WORDS = 8
_OUTNUMBERED = 5
"""A name that another chain has so many times as often is that one's, and is here by mistake."""
_STRAY_SHARE, _STRAY_COUNT = 0.05, 3
"""A person's name that is rarer than both of these may be there by a wrong link."""
_TITLES = frozenset(
    str.split(
        "mr mr. mrs mrs. ms ms. miss dr dr. sir madam ma'am lady lord captain colonel aunt uncle "
        "mama mamma papa mother father"
    )
)
_NOT_OF_A_NAME = frozenset(str.split("and & dear dearest poor oh"))
_JOINING = frozenset(str.split("the of for and & da de del der di du la le van von"))


class Entity(NamedTuple):
    """What a chain's mentions come to."""

    number: int
    """The chain's place in the document, from 1."""
    name: str
    type: str
    other_names: list[str]
    """The commonest first. For an entity that has no proper name, its other descriptions."""
    mentions: int
    pronouns: int


@frozen
class EntitiesWriter:
    """A CSV table of entities: name, type, other names, and counts of mentions and pronouns."""

    extensions: ClassVar = (".csv",)

    other_names: int = option(10, "The most other names that are listed for an entity.", low=0)

    def write(self, documents: Iterable[Document], stream: TextIO) -> None:
        _write(["entity", *Entity._fields[1:]], self._rows, documents, stream)

    def _rows(self, document: Document) -> Iterator[tuple[object, ...]]:
        for entity in entities_of(document.as_read()):
            yield *entity[:3], "; ".join(entity.other_names[: self.other_names]), *entity[4:]


@frozen
class QuotationsWriter:
    """A CSV table of quotations, each with its speaker and its text."""

    extensions: ClassVar = (".csv",)

    def write(self, documents: Iterable[Document], stream: TextIO) -> None:
        _write([*fields_dict(Quotation), "text"], self._rows, documents, stream)

    def _rows(self, document: Document) -> Iterator[tuple[object, ...]]:
        if document.quotations is None and document.error is None:
            warn(f"document {document.id!r} was not resolved with --quotations, and has no rows")
        read = document.as_read()
        for said, seen in zip(document.quotations or (), read.quotations or (), strict=True):
            yield *astuple(said), on_one_line(read.text[seen.start : seen.end])


def _write(header: list[str], rows: _Rows, documents: Iterable[Document], stream: TextIO) -> None:
    table = csv.writer(stream)
    table.writerow(["document", *header])
    for document in documents:
        if document.error is not None:
            warn(f"document {document.id!r} failed, and has no rows")
        for row in rows(document):
            table.writerow(
                "" if cell is None else defused(str(cell)) for cell in (document.id, *row)
            )


def entities_of(document: Document) -> list[Entity]:
    """The most mentioned first, but those that only pronouns mention last."""
    wordings = [_wordings(document, chain) for chain in document.chains]
    most: dict[str, int] = {}
    for own in wordings:
        for name, count in Counter(w.casefold() for w in own if _is_name(w)).items():
            most[name] = max(most.get(name, 0), count)
    chains = enumerate(zip(document.chains, wordings, strict=True), 1)
    found = [_entity(number, chain, own, most) for number, (chain, own) in chains]
    return sorted(found, key=lambda entity: (entity.pronouns == entity.mentions, -entity.mentions))


def _wordings(document: Document, chain: Chain) -> list[str]:
    nouns = [mention for mention in chain.mentions if not _is_pronoun(document, mention)]
    return [_CLITIC.sub("", on_one_line(noun.text)) for noun in nouns]


def _entity(number: int, chain: Chain, nouns: list[str], most: Mapping[str, int]) -> Entity:
    """`most` is the most often that any one chain of the document has each name."""
    first = next((m.text for m in chain.mentions if m.text), "∅")
    name = chain.name or next(filter(None, nouns), first)
    names = list(filter(_is_name, nouns))
    wordings = names or nouns
    counts = Counter(wording.casefold() for wording in wordings)
    spelt = {wording.casefold(): wording for wording in reversed(wordings)}
    others = [
        spelt[wording]
        for wording, count in counts.most_common()
        if wording not in ("", _CLITIC.sub("", name.casefold()))
        and wording.count(" ") < _MOST_WORDS
        if most.get(wording, 0) < _OUTNUMBERED * count
    ]
    if names and chain.type == "person":
        others = _personal(name, others, counts, most)
    size = len(chain.mentions)
    return Entity(number, name, chain.type or "", others, size, size - len(nouns))


def _personal(
    name: str, others: list[str], counts: Counter[str], most: Mapping[str, int]
) -> list[str]:
    """Those of a person's other names that are names alone, and are not here by a stray link.

    A usual name is mostly this chain's. Any other must begin, after its title, with a word of one.
    """

    def words(wording: str) -> list[str]:
        return [word for word in wording.casefold().split() if word not in _TITLES]

    least = min(_STRAY_SHARE * counts.total(), _STRAY_COUNT)
    names = [other for other in others if words(other) and _NOT_OF_A_NAME.isdisjoint(words(other))]
    usual = [n for n in names if counts[n.casefold()] >= max(least, most[n.casefold()])]
    own = {word for one in (name, *usual) for word in words(one)}
    return [other for other in names if words(other)[0] in own]


def _is_name(wording: str) -> bool:
    words = [word for word in wording.split() if word.lower() not in _JOINING]
    is_plain = bool(words) and words[0].lower() not in _PRONOUNS and "," not in wording
    return is_plain and all(word[0].isupper() or word[0].isdigit() for word in words)


def _is_pronoun(document: Document, mention: Mention) -> bool:
    tokens, syntax = document.tokens, document.syntax
    if tokens and syntax:
        token = bisect_right(tokens.starts, mention.start) - 1
        is_token = (tokens.starts[token], tokens.ends[token]) == (mention.start, mention.end)
        if is_token and syntax.upos[token] in ("PRON", "PROPN"):
            return syntax.upos[token] == "PRON"
    return mention.text.strip("_*").lower() in _PRONOUNS and mention.text != "US"
