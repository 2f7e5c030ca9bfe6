"""Documents and their layers. Every offset counts code points of `Document.text`."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import evolve, field, frozen

if TYPE_CHECKING:
    from corefkit.arrays import Array

__all__ = [
    "Chain",
    "Document",
    "Judgement",
    "Mention",
    "Message",
    "Origin",
    "Prose",
    "Quotation",
    "Span",
    "Syntax",
    "Tokens",
    "Turn",
]

Span = tuple[int, int]


@frozen
class Mention:
    """A stretch of text that refers to something."""

    start: int
    end: int
    text: str
    antecedent: int | None = None
    """The position, in its chain, of the mention that this one was linked to."""
    confidence: float | None = None
    """How likely that link is to be right."""
    head: Span | None = None
    """The head, where the annotation gives one: CorefUD's `head`, MUC's `MIN`, ACE's `head`."""
    parts: tuple[Span, ...] = ()
    """The pieces of a discontinuous mention; `start` and `end` then enclose them all."""
    empty_nodes: tuple[str, ...] = ()
    """Its empty nodes, each as `SENTENCE:ID` (`0:3.1`). With no other word, `start == end`."""
    optional: bool = False
    """MUC's `STATUS="OPT"`: a response is free to leave it out."""
    other_heads: tuple[Span, ...] = ()
    """The further alternatives of MUC's `MIN`, any of which will do in place of `head`."""


@frozen
class Chain:
    """The mentions of one entity, in the order of the text."""

    mentions: tuple[Mention, ...]
    name: str | None = None
    type: str | None = None
    is_listed: bool = field(default=False, eq=False, repr=False)
    """Whether the name comes from a table of known entities."""


@frozen
class Quotation:
    """A stretch of quoted speech, with its marks. A speech has one for each of its paragraphs."""

    start: int
    end: int
    speaker: str | None = None
    entity: int | None = None
    """The position of the speaker's chain among the document's."""
    confidence: float | None = None


@frozen
class Tokens:
    """The words of a text: word `i` is `text[starts[i]:ends[i]]`."""

    starts: tuple[int, ...]
    ends: tuple[int, ...]
    sentences: tuple[int, ...] | None = None
    """The first token of each sentence, or None where sentences are not marked."""

    def __len__(self) -> int:
        return len(self.starts)


@frozen
class Syntax:
    """Universal Dependencies, one entry for each token. A value that is not known is empty."""

    lemmas: tuple[str, ...]
    upos: tuple[str, ...]
    xpos: tuple[str, ...]
    feats: tuple[str, ...]
    heads: tuple[int, ...]
    """The position of each token's head among the document's tokens; -1 for a root."""
    deprels: tuple[str, ...]


@frozen
class Turn:
    """A stretch of text with its speaker."""

    start: int
    end: int
    speaker: str
    addressee: str | None = None


@frozen
class Message:
    """Something that was said before a text."""

    content: str
    role: str | None = None


@frozen
class Judgement:
    """One question that a partial annotation answers: do these two spans corefer?"""

    anaphor: Span
    candidate: Span
    coreferent: bool


@frozen
class Prose:
    """A marked-up text as its reader sees it. Blank lines part its blocks.

    Character `i` of `text` stands for `Document.text[starts[i]:ends[i]]`.
    """

    text: str
    starts: Sequence[int] = field(hash=False)
    ends: Sequence[int] = field(hash=False)
    markup: str = "none"
    """The kind of markup that was hidden."""
    fixed: tuple[Span, ...] = ()
    """Stretches of `Document.text`, in order, that are read but never rewritten: links."""

    def inward(self, start: int, end: int) -> Span:
        """Where a stretch of the document's text lies in the prose."""
        first = bisect_right(self.ends, start)
        return first, max(first, bisect_left(self.starts, end))

    def outward(self, start: int, end: int) -> Span:
        """Where a stretch of the prose, which is not empty, lies in the document's text."""
        return self.starts[start], self.ends[end - 1]


@frozen
class Origin:
    """Where a document was read."""

    name: str
    """The file as the user named it, for messages."""
    line: int | None = None
    format: str | None = None
    relative: Path | None = None
    """Its path below the folder that was read, which `-o FOLDER/` mirrors."""
    layout: object = field(default=None, repr=False)
    """Whatever the format's writer needs to write the file back whole."""
    has_bom: bool = field(default=False, repr=False)
    """Whether the file began with a byte order mark."""
    extracted: bool = False
    """Whether the text is prose that was taken out of the file, as it is out of a PDF."""
    pages: tuple[int, ...] = field(default=(), repr=False)
    """The offset in the text at which each of a PDF's pages begins."""


@frozen
class Document:
    """A text as it was decoded, never normalised, with whatever is known about it."""

    text: str
    id: str = ""
    chains: tuple[Chain, ...] = ()
    tokens: Tokens | None = field(default=None, repr=False)
    syntax: Syntax | None = field(default=None, repr=False)
    breaks: tuple[int, ...] = field(default=(), repr=False)
    """Offsets that no sentence crosses, from a format that marks sentences but not tokens."""
    turns: tuple[Turn, ...] = field(default=(), repr=False)
    prose: Prose | None = field(default=None, repr=False)
    guidelines: str | None = None
    """The annotation scheme that `chains` follows, such as `ontonotes`."""
    judgements: tuple[Judgement, ...] = field(default=(), repr=False)
    """If there are any, they are all that was annotated."""
    fields: Mapping[str, Any] = field(factory=dict, repr=False, hash=False)
    """The other fields of a record, which are written back unchanged."""
    origin: Origin | None = field(default=None, repr=False, eq=False)
    error: str | None = None
    """Why the record could not be read or resolved. It keeps its place in a stream."""
    vectors: "Array | None" = field(default=None, repr=False, eq=False)
    """[tokens, layers, width], from an encoder. Only the stages see them; no result holds any."""
    quotations: tuple[Quotation, ...] | None = field(default=None, repr=False)
    """None unless they were asked for."""
    history: tuple[Message, ...] = field(default=(), repr=False)
    """The conversation so far, oldest first. Mentions in the text may refer to what it names."""

    def as_read(self) -> "Document":
        """The document without its markup: the prose, with the layers moved onto it."""
        if (prose := self.prose) is None:
            return self

        def moved(mention: Mention) -> Mention:
            start, end = prose.inward(mention.start, mention.end)
            head = mention.head and prose.inward(*mention.head)
            parts = tuple(prose.inward(*part) for part in mention.parts)
            others = tuple(prose.inward(*other) for other in mention.other_heads)
            text = prose.text[start:end]
            return evolve(
                mention, start=start, end=end, text=text, head=head, parts=parts, other_heads=others
            )

        def quoted(said: Quotation) -> Quotation:
            start, end = prose.inward(said.start, said.end)
            return evolve(said, start=start, end=end)

        quotations = self.quotations and tuple(map(quoted, self.quotations))
        if tokens := self.tokens:
            starts, ends = zip(*map(prose.inward, tokens.starts, tokens.ends), strict=True)
            tokens = Tokens(starts, ends, tokens.sentences)
        chains = tuple(evolve(c, mentions=tuple(map(moved, c.mentions))) for c in self.chains)
        turns = tuple(
            Turn(*prose.inward(t.start, t.end), t.speaker, t.addressee) for t in self.turns
        )
        judgements = tuple(
            Judgement(prose.inward(*j.anaphor), prose.inward(*j.candidate), j.coreferent)
            for j in self.judgements
        )
        read = evolve(self, text=prose.text, prose=None, breaks=(), tokens=tokens, turns=turns)
        return evolve(read, chains=chains, judgements=judgements, quotations=quotations)
