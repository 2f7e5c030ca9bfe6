"""brat's standoff format: a text in `NAME.txt`, and its annotation in `NAME.ann`.

    T1  Person 0 5;12 17  Maria Lopez     a mention: its type, its fragments and their words
    R1  Coreference Arg1:T2 Arg2:T1       a link
    *   Coreference T1 T2 T3              a chain

No fragment may hold a line break, so fragments with only that between them are one. LitBank
has no links: it marks each mention twice, with a type (`PROP_PER`) and with a chain (`Emma-3`).
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, count
from pathlib import Path
from typing import ClassVar, NamedTuple

from attrs import frozen

from corefkit.document import Document, Mention, Origin, Span
from corefkit.errors import InputError
from corefkit.source import Source
from corefkit_formats.chains import (
    UNTYPED,
    Faults,
    is_coreference,
    linked_chains,
    mention_of,
    relations_option,
    skip_broken_option,
    warn_of_relations,
)
from corefkit_formats.losses import DETAILS, EMPTY_NODES, WORDLESS, Losses
from corefkit_formats.offsets import Shift, best_counting, countings, trimmed

_SPANS = r"[0-9]{1,12} +[0-9]{1,12}"
_MENTION = re.compile(rf"(T\S*)\s+(\S+)\s+({_SPANS}(?: *; *{_SPANS})*)(?:\s+(.*))?")
_LINK = re.compile(r"(?:R\S*|\*)\s+(\S+)((?:\s+\S+){2,})")
_OTHER = re.compile(r"[EAMN#]\S*\s")
_CHAIN_LABEL = re.compile(r".*-[0-9]+")
_KIND_OF_MENTION = re.compile("^(?:PROP|NOM|PRON)_")
_LINE = re.compile("[^\n-\r\x1c-\x1e\x85\u2028\u2029]+")
"""A stretch with none of the line breaks of `str.splitlines`, by which brat reads its files."""
_SETTINGS = ("annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf")
_CONFIGURATION = """\
[entities]
{types}

[relations]
Coreference\tArg1:<ENTITY>, Arg2:<ENTITY>, <REL-TYPE>:symmetric-transitive
<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>

[events]

[attributes]
"""


class _Entry(NamedTuple):
    label: str
    fragments: list[Span]
    words: str | None
    line: int


@frozen
class BratReader:
    """brat standoff: a .txt text with its .ann."""

    relations: str | None = relations_option()
    skip_broken: bool = skip_broken_option()

    @staticmethod
    def companions(path: Path) -> list[Path]:
        """The files that an annotation file stands for."""
        stem, dot, extension = path.name.removesuffix(".gz").rpartition(".")
        names = (f"{stem}.txt", f"{stem}.txt.gz", *_SETTINGS) if dot and extension == "ann" else ()
        return [path.with_name(name) for name in names]

    def recognises(self, source: Source) -> float:
        """By the extension, or by a first line that is a mention."""
        first = source.head.lstrip().partition("\n")[0]
        is_mention = re.match(rf"T[0-9]+\t\S+ {_SPANS}[;\t]", first)
        return 0.9 if source.suffix == ".ann" or is_mention else 0

    def read(self, source: Source) -> Iterator[Document]:
        """The one document of either file."""
        is_text = source.suffix == ".txt"
        wanted = Path(source.filename).stem + (".ann" if is_text else ".txt")
        if (other := source.sibling(wanted)) is None:
            raise InputError(f"brat needs {wanted} beside this file", source.name)
        text, annotation = (source.text(), other) if is_text else (other.text(), source)
        faults = Faults(annotation.name, self.skip_broken)
        entries, links, ignored = self._parse(annotation, faults)
        if not links and _has_chain_labels(entries):
            entries, links = _joined_by_labels(entries)
        elif not links:
            warn_of_relations(ignored, annotation.name)
        each = [entry.fragments for entry in entries.values()]
        wholes = ((min(fragments)[0], max(end for _, end in fragments)) for fragments in each)
        for spans in (wholes, chain.from_iterable(each)):
            source.limits.check_mentions(spans, annotation.name)
        shifts = countings(text, stray=True)  # brat counts a byte-order mark
        shift = best_counting(
            shifts, lambda s: sum(not _parts(text, e, s) for e in entries.values())
        )
        mentions = {}
        for id, entry in entries.items():
            if parts := _parts(text, entry, shift):
                mentions[id] = mention_of(text, parts)
            else:
                found = " ".join(text[shift(start) : shift(end)] for start, end in entry.fragments)
                quoted = (entry.words or "a mention")[:60]
                fault = f"at {id}'s offsets the text has {found[:60]!r}, not {quoted!r}"
                faults.report(fault, entry.line)
        types = {id: entry.label for id, entry in entries.items() if entry.label != UNTYPED}
        chains = linked_chains(mentions, links, types.get)
        yield Document(text, source.id, chains, origin=Origin(source.name))

    def _parse(
        self, source: Source, faults: Faults
    ) -> tuple[dict[str, _Entry], list[tuple[str, str]], set[str]]:
        """The mentions, the links between them, and the types of the other relations."""
        entries: dict[str, _Entry] = {}
        groups, ignored = [], set()
        for number, line in enumerate(map(str.strip, source.lines()), 1):
            if (mention := _MENTION.fullmatch(line)) and mention[1] in entries:
                faults.report(f"{mention[1]} is defined twice", number)
            elif mention:
                offsets = [int(offset) for offset in re.findall("[0-9]+", mention[3])]
                fragments = list(zip(offsets[::2], offsets[1::2], strict=True))
                entries[mention[1]] = _Entry(mention[2], fragments, mention[4], number)
            elif (link := _LINK.fullmatch(line)) and is_coreference([link[1]], self.relations):
                groups.append((number, [word.rpartition(":")[2] for word in link[2].split()]))
            elif link:
                ignored.add(link[1])
            elif line and not _OTHER.match(line):
                faults.report(f"not a line of brat standoff: {line[:60]!r}", number)
        links = []
        for number, ids in groups:
            for id in ids:
                if id not in entries and not id.startswith("E"):  # events are no mentions
                    faults.report(f"the link names {id}, which is not defined", number)
            links += [(ids[0], id) for id in ids[1:]]
        return entries, links, ignored


def _has_chain_labels(entries: dict[str, _Entry]) -> bool:
    """Whether numbered labels name chains. One such among plain types is a type: `COVID-19`."""
    spans: dict[bool, set[tuple[Span, ...]]] = {True: set(), False: set()}
    for entry in entries.values():
        spans[bool(_CHAIN_LABEL.fullmatch(entry.label))].add(tuple(entry.fragments))
    numbered, plain = spans[True], spans[False]
    return bool(numbered) and (not plain or len(numbered & plain) > len(numbered) / 2)


def _joined_by_labels(
    entries: dict[str, _Entry],
) -> tuple[dict[str, _Entry], list[tuple[str, str]]]:
    """One entry for each mention, with its type as its label, and a link to its chain's label."""
    chained = {id: entry for id, entry in entries.items() if _CHAIN_LABEL.fullmatch(entry.label)}
    types = {tuple(e.fragments): e.label for id, e in entries.items() if id not in chained}
    taken = {tuple(entry.fragments) for entry in chained.values()}
    mentions = {
        id: e._replace(label=_KIND_OF_MENTION.sub("", types.get(tuple(e.fragments), UNTYPED)))
        for id, e in entries.items()
        if id in chained or tuple(e.fragments) not in taken
    }
    return mentions, [(id, f"chain {entry.label}") for id, entry in chained.items()]


def _parts(text: str, entry: _Entry, shift: Shift) -> list[Span]:
    """The mention's stretches, or none if the text does not have its words there."""
    fragments = [(shift(start), shift(end)) for start, end in entry.fragments]
    if not all(0 <= start < end <= len(text) for start, end in fragments):
        return []
    found = " ".join(text[start:end] for start, end in fragments)
    if entry.words is None or "".join(found.split()) != "".join(entry.words.split()):
        return []
    parts: list[Span] = []
    for start, end in sorted(trimmed(text, *fragment) for fragment in fragments):
        gap = text[parts[-1][1] : start] if parts else "-"
        if not gap or (gap.isspace() and not _LINE.fullmatch(gap)):
            parts[-1] = parts[-1][0], max(end, parts[-1][1])
        elif start < end:
            parts.append((start, end))
    return parts


@frozen
class BratWriter:
    """brat standoff: a .txt and a .ann for each document, and annotation.conf."""

    extensions: ClassVar = (".ann",)
    keeps: ClassVar = ("annotation.conf",)
    lacks: ClassVar = ("tokens", "syntax", "speakers", *DETAILS)

    def files(self, documents: Iterable[Document]) -> Iterator[tuple[Path, str]]:
        """Each document's two files, then the configuration that declares their types."""
        losses = Losses("brat")
        labels = {UNTYPED}
        taken: dict[str, int] = {}
        for document in losses.over(documents):
            name = file_name(document, taken)
            annotation = "".join(_lines(document, labels, losses))
            yield Path(f"{name}.txt"), "\ufeff" * document.text.startswith("\ufeff") + document.text
            yield Path(f"{name}.ann"), annotation
        yield Path("annotation.conf"), _CONFIGURATION.format(types="\n".join(sorted(labels)))


def file_name(document: Document, taken: dict[str, int]) -> str:
    """A path that mirrors the input's folder, made of the id, and not yet taken.

    `taken` has the last number that was put after each name.
    """
    folder = (document.origin and document.origin.relative) or Path("-")
    own = document.id.removeprefix(f"{folder.parent.as_posix()}/")
    own = re.sub(r"[^\w.-]+", "_", own).lstrip(".").encode()[:200].decode(errors="ignore")
    name = first = (folder.parent / (own or "document")).as_posix()
    while name.casefold() in taken:
        taken[first.casefold()] += 1
        name = f"{first}-{taken[first.casefold()]}"
    taken[name.casefold()] = 1
    return name


def _lines(document: Document, labels: set[str], losses: Losses) -> Iterator[str]:
    numbers = count(1)
    for entity in document.chains:
        label = re.sub(r"[^\w-]+", "_", entity.type or "").lstrip("-") or UNTYPED
        label = re.sub(r"-(?=[0-9]+$)", "_", label)  # `Emma-3` would be read as a chain
        labels.add(label)
        ids = []
        for mention in entity.mentions:
            if not (fragments := _fragments(document.text, mention)):
                losses.add(WORDLESS)
                continue
            if mention.empty_nodes:
                losses.add(EMPTY_NODES)
            ids.append(f"T{next(numbers)}")
            offsets = ";".join(f"{start} {end}" for start, end in fragments)
            words = " ".join(document.text[start:end] for start, end in fragments)
            yield f"{ids[-1]}\t{label} {offsets}\t{words}\n"
        if len(ids) > 1:
            yield f"*\tCoreference {' '.join(ids)}\n"


def _fragments(text: str, mention: Mention) -> list[Span]:
    parts = mention.parts or [(mention.start, mention.end)]
    spans = [
        trimmed(text, *piece.span()) for part in parts for piece in _LINE.finditer(text, *part)
    ]
    return [(start, end) for start, end in spans if start < end]
