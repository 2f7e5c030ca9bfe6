"""Reading CorefUD: CoNLL-U with mentions in the MISC column, in any of three ways.

    Entity=(e7-person-2 ... Entity=e7)           CorefUD 1: brackets, whose fields are declared
    ClusterId=c7|MentionSpan=1-2,5               CorefUD 0.1 and 0.2: at the mention's head
    coref_chains=start-id7 ... end-id7           Stanza

`# global.Entity = eid-etype-head-other` names the fields of an opening bracket. The parts of a
discontinuous mention are `e7[1/2]` and `e7[2/2]`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from attrs import frozen

from corefkit.document import Chain, Document, Mention, Origin, Span, Tokens
from corefkit.errors import warn
from corefkit.source import Source
from corefkit_formats.chains import Faults, chain_of, mention_of, skip_broken_option
from corefkit_formats.conll import conllu
from corefkit_formats.conll.brackets import Bracket, Matcher, Stretch, parse_cell
from corefkit_formats.conll.conllu import Node

DECLARATION = re.compile(r"#\s*global\.Entity\s*=\s*(\S+)")
STANDARD_FIELDS = "eid-etype-head-other"
GIVEN_TYPE = "given_type"
"""The key in the `other` field that keeps a type which CorefUD does not allow."""
_GIVEN_TYPE = re.compile(rf"(?:^|,){GIVEN_TYPE}:([^,]*)")
_OPENING_COMMENT = re.compile(r"#\s*(newdoc\b|global\.\w+\s*=|sent_id\s*=)")
_PART = re.compile(r"(.*)\[([0-9]{1,6})/([0-9]{1,6})\]")
_STANZA = re.compile(r"(start|middle|end|unit)-(?:repr-)?(id[0-9]+)")
_CLUSTER = re.compile(r"ClusterId(\[[0-9]+\]|)")
_UNKNOWN = re.compile(r"(?:^|\|)([^|=]*coref[^|=]*)=", re.IGNORECASE)

Marked = Sequence[tuple[Node, str]]
"""The nodes, each with its MISC column."""


class Mark(NamedTuple):
    """A mention as the file gives it."""

    key: str
    """The id of its chain."""
    parts: list[Stretch]
    values: dict[str, str]
    """Its fields. `head` counts its nodes from 1."""


@frozen
class CorefudLayout:
    """A document's lines as they were read."""

    lines: tuple[str, ...]
    nodes: tuple[Node, ...]
    declaration: str | None
    """The `global.Entity` in force, which an earlier document may have declared."""
    chains: tuple[Chain, ...] | None = None
    """The chains that the lines hold."""
    marks: tuple[Mapping[Mention, Mark], ...] = ()
    """For each of those chains, how the lines give its mentions."""


@frozen
class CorefudReader:
    """CorefUD, and plain CoNLL-U."""

    skip_broken: bool = skip_broken_option()

    def recognises(self, source: Source) -> float:
        """By a first row of ten columns, or by the comments that open such a file."""
        sureness = 0.5 if source.suffix == ".conllu" else 0.0
        for line in map(str.strip, source.head.splitlines()):
            if _OPENING_COMMENT.match(line):
                sureness = 0.9
            elif line and not line.startswith("#"):
                cells = conllu.split_row(line)
                if len(cells) != 10 or not re.fullmatch(r"1|1-[0-9]+|0\.1", cells[conllu.ID]):
                    break
                feats, head = cells[conllu.FEATS], cells[conllu.HEAD]
                shaped = (feats == "_" or "=" in feats) and (head == "_" or head.isdecimal())
                return 0.9 if shaped else sureness
        return sureness

    def read(self, source: Source) -> Iterator[Document]:
        """Each document: a file without `# newdoc` is one."""
        declaration = None
        for start, lines in conllu.blocks(source):
            comments = [line for line in lines if line.startswith("#")]
            if declared := next(filter(None, map(DECLARATION.match, comments)), None):
                declaration = declared[1]
            newdoc = next(filter(None, map(conllu.NEWDOC.match, comments)), None)
            unnamed = source.id if start == 1 else f"{source.id}-{start}"
            id = (newdoc and (newdoc[1] or "").strip()) or unnamed
            sentences = conllu.sentences_of(lines, source.name, start)
            text, tokens, turns = conllu.text_of(sentences)
            source.limits.check_characters(len(text), source.name, start)
            marked = conllu.nodes_of(sentences)
            nodes = tuple(node for node, _ in marked)
            faults = Faults(source.name, self.skip_broken)
            for sentence in sentences:
                for index, cells in sentence.rows:
                    if "-" in cells[conllu.ID] and _entity_cell(cells[conllu.MISC]):
                        faults.report("a mention on a multiword token, not a word", start + index)
            fields = (declaration or STANDARD_FIELDS).split("-")
            marks = _marks(marked, lines, fields, start, faults)
            spans = ((m.parts[0].first, max(p.last for p in m.parts) + 1) for m in marks)
            source.limits.check_mentions(spans, source.name, start)
            chains, given = _chains(text, tokens, nodes, marks, source.name)
            layout = CorefudLayout(tuple(lines), nodes, declaration, chains, given)
            syntax = conllu.syntax_of(sentences, source.name, start)
            origin = Origin(source.name, start, layout=layout)
            yield Document(text, id, chains, tokens, syntax, turns=turns, origin=origin)


def _chains(
    text: str, tokens: Tokens, nodes: Sequence[Node], marks: list[Mark], path: str
) -> tuple[tuple[Chain, ...], tuple[dict[Mention, Mark], ...]]:
    """The chains, and for each the marks of its mentions."""
    found: dict[str, list[tuple[Mention, Mark]]] = {}
    types: dict[str, str] = {}
    for mark in marks:
        key, parts, values = mark
        given = _GIVEN_TYPE.search(values.get("other", ""))
        if etype := (given and given[1]) or values.get("etype") or values.get("entity"):
            types.setdefault(key, unquote(etype))
        head = _head(parts, values.get("head", ""), path)
        pieces, empty = _pieces(tokens, nodes, parts)
        pieces = pieces or [conllu.span_of(tokens, nodes[parts[0].first])]
        of_head = None if head is None else conllu.span_of(tokens, nodes[head])
        mention = mention_of(text, pieces, head=of_head, empty_nodes=empty)
        found.setdefault(key, []).append((mention, mark))
    chains = (chain_of((m for m, _ in pairs), types.get(key)) for key, pairs in found.items())
    return tuple(chains), tuple(map(dict, found.values()))


def _head(parts: list[Stretch], value: str, path: str) -> int | None:
    """The node that a `head` field points at."""
    if not value:
        return None
    ahead = int(value) - 1 if value.isdecimal() and len(value) < 10 else -1
    for part in parts:
        if 0 <= ahead <= part.last - part.first:
            return part.first + ahead
        ahead -= part.last - part.first + 1
    warn(f"the head {value[:20]!r} is no word of its mention, and is ignored", path, parts[0].line)
    return None


def _pieces(
    tokens: Tokens, nodes: Sequence[Node], parts: list[Stretch]
) -> tuple[list[Span], tuple[str, ...]]:
    """A mention's stretches of text, and the empty nodes at their edges.

    Those between two of its words go without saying, so a predicted span can equal the mention.
    """
    pieces: list[Span] = []
    empty = []
    for part in parts:
        first, last = part.first, part.last
        while first <= last and nodes[first].empty:
            first += 1
        while first <= last and nodes[last].empty:
            last -= 1
        empty += [*nodes[part.first : first], *nodes[last + 1 : part.last + 1]]
        if first <= last:
            pieces.append((tokens.starts[nodes[first].word], tokens.ends[nodes[last].word]))
    return pieces, tuple(node.empty for node in empty if node.empty)


def _marks(
    marked: Marked, lines: Sequence[str], fields: list[str], start: int, faults: Faults
) -> list[Mark]:
    """The mentions, in whichever way the document marks them. Brackets come before the others."""
    if marks := _joined(_brackets(marked, fields, start, faults), fields, faults):
        return marks
    if any("ClusterId" in misc for _, misc in marked):
        return list(_clusters(marked, lines, start, faults))
    if any("coref_chains=" in misc for _, misc in marked):
        return [Mark(stretch.key, [stretch], {}) for stretch in _stanza(marked, start, faults)]
    for node, misc in marked:
        if other := _UNKNOWN.search(misc):
            message = f"{other[1][:40]} in the MISC column is no known way to mark chains"
            warn(f"{message}, and is not read", faults.path, start + node.line)
            break
    return []


def _entity_cell(misc: str) -> str:
    """The brackets of a MISC column."""
    if "Entity=" not in misc:
        return ""
    return "".join(item[7:] for item in misc.split("|") if item.startswith("Entity="))


def _brackets(marked: Marked, fields: list[str], start: int, faults: Faults) -> list[Stretch]:
    position = next((fields.index(name) for name in ("eid", "GRP") if name in fields), 0)
    matcher = Matcher(faults)
    for index, (node, misc) in enumerate(marked):
        brackets = parse_cell(cell := _entity_cell(misc))
        if brackets is None:
            faults.report(f"Entity={cell[:60]} is not a list of brackets", start + node.line)
        for bracket in brackets or ():
            values = bracket.label.split("-")
            key = values[position] if position < len(values) else values[0]
            matcher.add(key, bracket, index, start + node.line)
    return matcher.finish()


def _joined(stretches: list[Stretch], fields: list[str], faults: Faults) -> list[Mark]:
    """The mentions that the stretches are parts of."""
    mentions: list[tuple[str, list[Stretch], int]] = []
    waiting: dict[tuple[str, int, int], list[list[Stretch]]] = {}  # by the part that they lack
    for stretch in stretches:
        part = _PART.fullmatch(stretch.key)
        key, number, total = (part[1], int(part[2]), int(part[3])) if part else (stretch.key, 1, 1)
        if number == 1:
            mentions.append((key, parts := [], total))
        elif waiting.get((key, number, total)):
            parts = waiting[key, number, total].pop()
        else:
            faults.report(f"{stretch.key} does not follow an earlier part", stretch.line)
            continue
        parts.append(stretch)
        if number < total:
            waiting.setdefault((key, number + 1, total), []).append(parts)
    for key, parts, total in mentions:
        if len(parts) != total:
            message = f"mention of chain {key} has {len(parts)} of its {total} parts"
            faults.report(message, parts[0].line)
    return [
        Mark(key, parts, dict(zip(fields, parts[0].label.split("-"), strict=False)))
        for key, parts, total in mentions
        if len(parts) == total
    ]


def _stanza(marked: Marked, start: int, faults: Faults) -> list[Stretch]:
    matcher = Matcher(faults)
    for index, (node, misc) in enumerate(marked):
        items = conllu.items_of(misc).get("coref_chains", "").split(",")
        for item in sorted(filter(None, items), key=lambda item: not item.startswith("end")):
            if not (match := _STANZA.fullmatch(item)):
                faults.report(f"{item[:60]!r} is no place in a chain", start + node.line)
                continue
            place, key = match.groups()
            bracket = Bracket(key, place in ("start", "unit"), place in ("end", "unit"))
            matcher.add(key, bracket, index, start + node.line)
    return matcher.finish()


def _clusters(marked: Marked, lines: Sequence[str], start: int, faults: Faults) -> Iterator[Mark]:
    sentences: list[dict[str, int]] = []  # the position of each node, by its ID
    for index, (node, _) in enumerate(marked):
        id = conllu.split_row(lines[node.line])[conllu.ID]
        if not sentences or (id in ("1", "0.1") and "1" in sentences[-1]):
            sentences.append({})
        sentences[-1][id] = index
    for sentence in sentences:
        for id, head in sentence.items():
            items, line = conllu.items_of(marked[head][1]), start + marked[head][0].line
            for match in filter(None, map(_CLUSTER.fullmatch, items)):
                key, span = items[match[0]], items.get(f"MentionSpan{match[1]}") or id
                ends = [(piece.split("-")[0], piece.split("-")[-1]) for piece in span.split(",")]
                ranges = sorted((sentence.get(a, -1), sentence.get(b, -1)) for a, b in ends)
                if not all(0 <= first <= last for first, last in ranges):
                    faults.report(f"MentionSpan={span[:60]} is no span of its sentence", line)
                    continue
                parts: list[Stretch] = []
                for first, last in ranges:  # `1-2,2.1,3` is one stretch
                    if parts and first <= parts[-1].last + 1:
                        parts[-1] = parts[-1]._replace(last=max(last, parts[-1].last))
                    else:
                        parts.append(Stretch(key, key, first, last, line))
                place = sum(max(0, min(part.last, head) + 1 - part.first) for part in parts)
                etype = items.get(f"ClusterType{match[1]}", "")
                yield Mark(key, parts, {"etype": etype, "head": str(place)})
