"""Writing CorefUD that passes the coreference checks of the UD validator.

A document that was read from CoNLL-U changes only in its coreference. If its chains are still
those that it was read with, each mention keeps its other fields and its links to other chains.

Brackets are written as `eid-etype-head-other`, and the validator's rules are met in these ways:

- A head that is not annotated comes from the tree, and without a tree it is the first word.
- A type that CorefUD does not allow is replaced, and is kept in `other` as `given_type`.
- A new chain id ends in a checksum of its document, so ids stay unique when files are joined.
- A document without syntax gets a placeholder tree of `X` and `dep`, which is not read as syntax.
- Sentences that share a mention are joined, and a second mention of the same words is left out.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import ClassVar, TextIO
from urllib.parse import quote
from zlib import crc32

from attrs import evolve, frozen

from corefkit.document import Chain, Document, Tokens
from corefkit_formats.conll import conllu
from corefkit_formats.conll.brackets import cells_of
from corefkit_formats.conll.conllu import Node
from corefkit_formats.conll.corefud import DECLARATION, GIVEN_TYPE, STANDARD_FIELDS, CorefudLayout
from corefkit_formats.conll.corefud_nodes import Placer
from corefkit_formats.losses import Losses
from corefkit_formats.tokens import (
    BLANK_LINE,
    forms_of,
    one_line,
    outside_mentions,
    sentence_ranges,
    tokens_of,
    turn_of_each,
)

_TYPES = {  # those that the validator allows, each with its names in ACE, OntoNotes and LitBank
    "person": ("per", "pers"),
    "place": ("loc", "location", "gpe", "fac", "facility"),
    "organization": ("org", "organisation"),
    "object": ("veh", "vehicle", "wea", "weapon", "product"),
    "time": ("date",),
    "number": ("quantity", "cardinal", "money", "percent"),
    **dict.fromkeys(("animal", "plant", "substance", "abstract", "event", "other", ""), ()),
}
_TYPE_OF = {name: etype for etype, names in _TYPES.items() for name in (etype, *names)}
_MENTIONS = re.compile(r"(Entity|coref_chains|Cluster(Id|Type)|Mention(Span|Misc))(\[\d+\])?=")
_RELATIONS = re.compile(r"(Bridge|Bridging|SplitAnte|Split)(\[\d+\])?=")
_RELATION = re.compile(r"([^<]+)<([^:]+)(.*)")


@frozen
class CorefudWriter:
    """CorefUD, as its scorer reads it."""

    extensions: ClassVar = (".conllu",)
    lacks: ClassVar = ("judgements", "entity names", "alternative heads", "optional marks", "links")

    def write(self, documents: Iterable[Document], stream: TextIO) -> None:
        losses = Losses("corefud")
        taken: set[str] = set()
        fields = ""  # a file has one declaration
        for position, document in enumerate(losses.over(documents)):
            tokens = tokens_of(document)
            layout = document.origin and document.origin.layout
            if not isinstance(layout, CorefudLayout) or _word_count(layout) != len(tokens):
                layout = _new_layout(document, tokens, losses)
            if document.chains != layout.chains:
                layout = evolve(layout, marks=())
            is_first = not fields and bool(document.chains or layout.declaration)
            if is_first:
                own = (layout.declaration or "") if layout.marks else ""
                fields = own if own.startswith(STANDARD_FIELDS) else STANDARD_FIELDS
            placer = Placer(document, tokens, layout.nodes, losses)
            ids = _ids(document, layout, taken)
            lines = _annotated(document, layout, placer, ids, fields.split("-"), losses)
            if position and not any(map(conllu.NEWDOC.match, lines)):
                lines.insert(0, _newdoc(document))
            _declare(lines, fields, required=is_first)
            stream.write("\n".join(lines).strip("\n") + "\n\n")


def _word_count(layout: CorefudLayout) -> int:
    return sum(not node.empty for node in layout.nodes)


def _declare(lines: list[str], fields: str, required: bool) -> None:
    declaration = f"# global.Entity = {fields}"
    own = [index for index, line in enumerate(lines) if DECLARATION.match(line)]
    for index in own:
        lines[index] = declaration
    if required and not own:
        after = (index + 1 for index, line in enumerate(lines) if conllu.NEWDOC.match(line))
        lines.insert(next(after, 0), declaration)


def _ids(document: Document, layout: CorefudLayout, taken: set[str]) -> list[str]:
    """The chains' ids, which are unique in the file: their own if they are free, or else new ones.

    A new one ends in a checksum of the document, so that it stays unique when files are joined.
    """
    marks = [next(iter(given.values())) for given in layout.marks]
    ids = [mark.key for mark in marks if "eid" in mark.values]
    checksums = count(crc32(f"{document.id} {document.text}".encode(errors="replace")))
    while len(ids) < len(document.chains) or not taken.isdisjoint(ids):
        ending = next(ending for n in checksums if (ending := f"_{n:08x}") not in taken)
        taken.add(ending)
        ids = [f"e{number}{ending}" for number in range(1, len(document.chains) + 1)]
    taken.update(ids)
    return ids


def _annotated(
    document: Document,
    layout: CorefudLayout,
    placer: Placer,
    ids: Sequence[str],
    fields: list[str],
    losses: Losses,
) -> list[str]:
    """The lines, with the document's chains in the place of the old coreference."""
    brackets = []
    renamed: dict[str, str] = {}
    for number, (chain, id) in enumerate(zip(document.chains, ids, strict=True)):
        for mention, parts in placer.place(chain):
            given: Mapping[str, str] = {}
            if layout.marks:
                key, _, given = layout.marks[number][mention]
                renamed[key] = id
            rest = _label(chain, placer.head(mention, parts), given, fields)
            for index, (first, last) in enumerate(parts, 1):
                key = id + f"[{index}/{len(parts)}]" * (len(parts) > 1)
                brackets.append((first, last, f"{key}-{rest}", key))
    lines = list(layout.lines)
    cells = {layout.nodes[node].line: cell for node, cell in cells_of(brackets, "").items()}
    for index, line in enumerate(lines):
        if line and not line.startswith("#"):
            *row, misc = conllu.split_row(line)
            lines[index] = "\t".join([*row, _misc(misc, cells.get(index), renamed, losses)])
    return lines


def _label(chain: Chain, head: int, given: Mapping[str, str], fields: list[str]) -> str:
    """An opening bracket's fields after the id. Given ones that are not declared go in `other`."""
    own = (chain.type or "").lower()
    etype = _TYPE_OF.get(own, "other")
    known = {*fields, "GRP", "entity"}
    other = [item for item in given.get("other", "").split(",") if not item.startswith(GIVEN_TYPE)]
    other += [
        f"{name}:{v.replace(',', '%2C')}" for name, v in given.items() if v and name not in known
    ]
    if etype != own:
        other.append(f"{GIVEN_TYPE}:{quote(own, safe='', errors='replace').replace('-', '%2D')}")
    values = {**given, "etype": etype, "head": str(head), "other": ",".join(filter(None, other))}
    return "-".join(values.get(name, "") for name in fields[1:]).rstrip("-")


def _misc(old: str, cell: str | None, renamed: Mapping[str, str], losses: Losses) -> str:
    """A MISC column with new brackets. A link between chains stays if both of them do."""
    if old == "_" and not cell:
        return old
    items = []
    for item in old.split("|"):
        if _RELATIONS.match(item):
            name, _, value = item.partition("=")
            links = [_RELATION.fullmatch(link) for link in value.split(",")]
            kept = [
                f"{renamed[link[1]]}<{renamed[link[2]]}{link[3]}"
                for link in links
                if cell and link and link[1] in renamed and link[2] in renamed
            ]
            if len(kept) == len(links):
                items.append(f"{name}={','.join(kept)}")
            else:
                losses.add("Bridge and SplitAnte links between the old chains are left out")
        elif item != "_" and not _MENTIONS.match(item):
            items.append(item)
    if cell:
        later = (n for n, item in enumerate(items) if item.lower() > "entity=")
        items.insert(next(later, len(items)), f"Entity={cell}")
    return "|".join(items) or "_"


def _newdoc(document: Document) -> str:
    """The comment that begins a document."""
    return f"# newdoc id = {one_line(document.id) or 'document'}"


def _new_layout(document: Document, tokens: Tokens, losses: Losses) -> CorefudLayout:
    """The lines of a document that was not read from CoNLL-U, as yet without its chains."""
    lines = [_newdoc(document), f"# global.Entity = {STANDARD_FIELDS}"]
    nodes = []
    forms = forms_of(document, tokens)
    turns = turn_of_each(document, tokens)
    gaps = [document.text[a:b] for a, b in zip(tokens.ends, tokens.starts[1:], strict=False)]
    gaps.append(" ")
    name = re.sub(r"[\s/]+", "_", document.id) or "document"
    firsts = outside_mentions(document, tokens.starts, tokens.sentences or ())
    # CorefUD demands that a mention lie in one sentence.
    losses.add(
        "sentences that share a mention are joined", len(tokens.sentences or ()) - len(firsts)
    )
    sentences = sentence_ranges(evolve(tokens, sentences=firsts))
    for number, sentence in enumerate(sentences, 1):
        if number == 1 or BLANK_LINE.search(gaps[sentence.start - 1]):
            lines.append("# newpar")
        lines.append(f"# sent_id = {name}-{number}")
        if turn := turns[sentence.start]:
            lines.append(f"# speaker = {one_line(turn.speaker)}")
        if turn and turn.addressee:
            lines.append(f"# addressee = {one_line(turn.addressee)}")
        if any(turns[word] is not turn for word in sentence):
            losses.add("a sentence with several speakers is given to the first")
        spelt = "".join(forms[word] + " " * bool(gaps[word]) for word in sentence)
        lines.append(f"# text = {spelt.rstrip()}")
        for word, syntax in zip(sentence, _syntax(document, sentence), strict=True):
            nodes.append(Node(len(lines), word))
            known = str(word - sentence.start + 1), forms[word], *syntax
            lines.append("\t".join((*known, "_", "_" if gaps[word] else "SpaceAfter=No")))
        lines.append("")
    return CorefudLayout(tuple(lines), tuple(nodes), STANDARD_FIELDS)


def _syntax(document: Document, sentence: range) -> Iterator[list[str]]:
    """Each word's columns from LEMMA to DEPREL.

    A sentence must be one tree, so any root after the first hangs from it as `dep`. Without
    syntax that is every word, and its part of speech is `X`.
    """
    syntax, root = document.syntax, 0
    for id, word in enumerate(sentence, 1):
        if syntax and syntax.heads[word] in sentence:
            head, deprel = syntax.heads[word] - sentence.start + 1, syntax.deprels[word]
        else:
            head, deprel, root = root, "dep" if root else "root", root or id
        tags = ["", "X", "", ""]
        if syntax:
            tags = [tag[word] for tag in (syntax.lemmas, syntax.upos, syntax.xpos, syntax.feats)]
        yield [one_line(cell) or "_" for cell in (*tags, str(head), deprel)]
