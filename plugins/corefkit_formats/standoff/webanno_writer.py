"""Writing WebAnno TSV 3.3, with the chains in the Coreference layer that INCEpTION has built in."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import ClassVar, TextIO

from attrs import frozen

from corefkit.document import Document, Tokens
from corefkit.errors import UsageError
from corefkit_formats.losses import DETAILS, Losses
from corefkit_formats.offsets import trimmed
from corefkit_formats.standoff.brat import file_name
from corefkit_formats.tokens import cut_at, edges_of, plain_ranges, sentence_ranges, tokens_of

_HEADER = """\
#FORMAT=WebAnno TSV 3.3
#T_CH=de.tudarmstadt.ukp.dkpro.core.api.coref.type.CoreferenceLink|referenceRelation|referenceType

"""


@frozen
class WebAnnoWriter:
    """WebAnno TSV 3.3, for INCEpTION: a file for each document."""

    extensions: ClassVar = (".webanno.tsv",)
    lacks: ClassVar = ("syntax", "speakers", "addressees", *DETAILS)

    def files(self, documents: Iterable[Document]) -> Iterator[tuple[Path, str]]:
        losses = Losses("webanno")
        taken: dict[str, int] = {}
        for document in losses.over(documents):
            yield Path(f"{file_name(document, taken)}.tsv"), "".join(_lines(document, losses))

    def write(self, documents: Iterable[Document], stream: TextIO) -> None:
        """Write the only document."""
        for number, (_, content) in enumerate(self.files(documents)):
            if number:
                raise UsageError("a webanno file holds one document; name a folder with -o FOLDER/")
            stream.write(content)


def _lines(document: Document, losses: Losses) -> Iterator[str]:
    document = document.as_read()
    text, tokens = document.text, _cut_at_mentions(document)
    cells: dict[int, list[tuple[str, str]]] = defaultdict(list)
    for number, chain in enumerate(document.chains, 1):
        label = f"{_escaped(chain.type) if chain.type else '*'}[{number}]"
        for link, (first, last) in enumerate(plain_ranges(chain, tokens, losses), 1):
            for word in range(first, last + 1):
                cells[word].append((f"*->{number}-{link}", label))
    yield _HEADER
    position = offset = 0  # one place, in code points and in UTF-16 units
    for number, sentence in enumerate(sentence_ranges(tokens), 1):
        yield "\n"
        for line in text[tokens.starts[sentence[0]] : tokens.ends[sentence[-1]]].split("\n"):
            yield f"#Text={_escaped(line)}\n"
        for index, word in enumerate(sentence, 1):
            form = text[tokens.starts[word] : tokens.ends[word]]
            start = offset + _units(text[position : tokens.starts[word]])
            position, offset = tokens.ends[word], start + _units(form)
            links, labels = map("|".join, zip(*cells.get(word, [("_", "_")]), strict=True))
            yield f"{number}-{index}\t{start}-{offset}\t{_escaped(form)}\t{links}\t{labels}\t\n"


def _cut_at_mentions(document: Document) -> Tokens:
    """The tokens, cut so that every mention is whole tokens, and without white space."""
    tokens = tokens_of(document)
    cuts = {edge for c in document.chains for m in c.mentions for edge in (m.start, m.end)}
    pieces = cut_at(cuts, zip(tokens.starts, tokens.ends, strict=True))
    spans = (trimmed(document.text, *piece) for piece in pieces)
    starts, ends = edges_of([(start, end) for start, end in spans if start < end])
    firsts = (bisect_left(starts, tokens.starts[word]) for word in tokens.sentences or ())
    return Tokens(starts, ends, tuple(firsts))


def _escaped(text: str) -> str:
    """A form or a value with a backslash before each character that the format reserves."""
    text = re.sub(r"->|[][\\|_;*]", r"\\\g<0>", text)
    return text.replace("\t", r"\t").replace("\n", r"\n").replace("\r", r"\r")


def _units(text: str) -> int:
    """The length of a text in UTF-16."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
