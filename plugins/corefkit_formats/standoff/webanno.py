"""Reading WebAnno TSV 3, the format of INCEpTION.

    #FORMAT=WebAnno TSV 3.3
    #T_SP=webanno.custom.Referent|entity                 a layer, with a column for each feature

    #Text=Ann Reed waved.                                a sentence
    1-1    0-3    Ann    person[1]                       a token: its id, offsets and form
    1-1.1  0-2    An     _                               a part of it

Offsets count UTF-16 units, and the text between sentences is not kept. A cell has `|` between the
annotations that share a token, and `_` if there are none. Coreference takes one of two forms.

    a chain layer      *->3-1  person[3]               the first mention of chain 3
    spans and links    person[7]  coref  5-6[9_7]      span 9, at token 5-6, is linked to span 7
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from attrs import frozen

from corefkit.document import Document, Origin, Span, Tokens
from corefkit.errors import InputError, warn
from corefkit.source import Source
from corefkit_formats.chains import (
    Faults,
    is_coreference,
    linked_chains,
    mention_of,
    relations_option,
    skip_broken_option,
    warn_of_relations,
)
from corefkit_formats.tokens import edges_of

_ITEM = re.compile(r"(?:\\.|[^|\\])+")
_VALUE = re.compile(r"(.*?)(?:\[([0-9]+)\])?")
_CHAIN_LINK = re.compile(r".*->([0-9]+)-([0-9]+)")
_SOURCE = re.compile(r"([0-9.-]+)(?:\[([0-9]+)_([0-9]+)\])?")
_TYPE_FEATURE = re.compile(r"entity|value|label|(?:entity|reference|e|)_?type", re.IGNORECASE)

Key = tuple[str, ...]
"""Names a mention or a chain. It begins with the name of the layer."""
_FORMAT = re.compile(r"\s*\"?#FORMAT=WebAnno TSV 3", re.IGNORECASE)
_LAYER = re.compile(r"#T_(SP|CH|RL)=([^|]*)\|?(.*)")
_ROW = re.compile(r"([0-9]+-[0-9]+(\.[0-9]+)?)\t([0-9]{1,12})-([0-9]{1,12})\t([^\t]*)\t?(.*)")
_ESCAPED = re.compile(r"\\(->|[][\\|_;*tnrfb])")
_CONTROLS = dict(zip("tnrfb", "\t\n\r\f\b", strict=True))


class _Layer(NamedTuple):
    """A kind of annotation: spans (`SP`), chains (`CH`) or relations (`RL`)."""

    kind: str
    name: str
    columns: dict[str, int]
    """The position among a row's cells of each feature."""


class _Row(NamedTuple):
    """A token, or a part of one."""

    id: str
    span: Span
    cells: list[str]
    line: int


class _Markable(NamedTuple):
    span: Span
    type: str | None


@frozen
class WebAnnoReader:
    """WebAnno TSV 3, as INCEpTION exports it."""

    relations: str | None = relations_option()
    skip_broken: bool = skip_broken_option()

    def recognises(self, source: Source) -> float:
        """By its first line."""
        return 0.99 if _FORMAT.match(source.head) else 0

    def read(self, source: Source) -> Iterator[Document]:
        layers, text, tokens, rows = _table_of(source)
        found = _Annotation(rows, Faults(source.name, self.skip_broken), self.relations)
        chain_layers = [layer for layer in layers if layer.kind == "CH"]
        named = [layer for layer in chain_layers if is_coreference([_short(layer)], None)]
        for layer in named or chain_layers:
            found.add_chains(layer)
        spans = {f"BT_{layer.name}": layer for layer in layers if layer.kind == "SP"}
        for layer in layers:
            if layer.kind == "RL" and (base := spans.get([*layer.columns][-1])):
                found.add_relations(layer, base)
        if not found.links:
            warn_of_relations(found.ignored, source.name)
        if spans and not (found.markables or found.ignored or chain_layers):
            warn("no layer holds chains or coreference links, so none are read", source.name)
        markables = found.markables
        source.limits.check_mentions((m.span for m in markables.values()), source.name)
        mentions = {key: mention_of(text, [span]) for key, (span, _) in markables.items()}
        chains = linked_chains(mentions, found.links, lambda key: markables[key].type)
        name = source.id.removesuffix(".webanno")
        yield Document(text, name, chains, tokens, origin=Origin(source.name))


class _Annotation:
    """The mentions and links of the layers that were added so far."""

    def __init__(self, rows: list[_Row], faults: Faults, relations: str | None) -> None:
        self._rows, self._faults, self._relations = rows, faults, relations
        self.markables: dict[Key, _Markable] = {}
        self.links: list[tuple[Key, Key]] = []
        self.ignored: set[str] = set()

    def add_chains(self, layer: _Layer) -> None:
        """Take the mentions of a chain layer."""
        for row in self._rows:
            types = _items(row, layer.columns.get("referenceType"))
            for place, item in enumerate(_items(row, layer.columns.get("referenceRelation"))):
                if not (link := _CHAIN_LINK.fullmatch(item)):
                    self._faults.report(f"{item[:60]!r} is no place in a chain", row.line)
                    continue
                key = (layer.name, *link.groups())
                type = _value(types[place])[0] if types[place:] else None
                _extend(self.markables, key, row, type)
                self.links.append((key, key[:2]))

    def add_relations(self, layer: _Layer, base: _Layer) -> None:
        """Take a layer's links, and the spans of its base layer if it holds coreference."""
        spans, at = self._spans(base)
        *features, sources = layer.columns.values()
        is_own = is_coreference([_short(layer)], self._relations)
        for row in self._rows:
            values = [_items(row, column) for column in features]
            for place, item in enumerate(_items(row, sources)):
                names = [name for own in values if own[place:] and (name := _value(own[place])[0])]
                if not is_coreference([_short(layer), *names], self._relations):
                    self.ignored.add(names[0] if names else _short(layer))
                    continue
                is_own, source = True, _SOURCE.fullmatch(item)
                first = source and at.get((source[1], source[2] or "0"))
                if source and first and (second := at.get((row.id, source[3] or "0"))):
                    self.links.append((first, second))
                else:
                    self._faults.report(f"the link {item[:60]} joins no two mentions", row.line)
        if is_own:
            self.markables |= spans

    def _spans(self, layer: _Layer) -> tuple[dict[Key, _Markable], dict[tuple[str, str], Key]]:
        """A layer's spans, and their keys by token and number. 0 is a span that has no number."""
        spans: dict[Key, _Markable] = {}
        at: dict[tuple[str, str], Key] = {}
        typed = next((name for name in layer.columns if _TYPE_FEATURE.fullmatch(name)), None)
        column = layer.columns[typed] if typed else min(layer.columns.values())
        for row in self._rows:
            for value, number in map(_value, _items(row, column)):
                key = layer.name, number or row.id
                _extend(spans, key, row, value if typed else None)
                at[row.id, number or "0"] = key
                at.setdefault((row.id, "0"), key)
        return spans, at


def _short(layer: _Layer) -> str:
    return layer.name.rpartition(".")[2]


def _items(row: _Row, column: int | None) -> list[str]:
    return [] if column is None or row.cells[column] == "_" else _ITEM.findall(row.cells[column])


def _value(item: str) -> tuple[str | None, str | None]:
    """An annotation's value, which is None for `*`, and its number."""
    value, number = match.groups() if (match := _VALUE.fullmatch(item)) else (item, None)
    return None if value == "*" else _unescaped(value), number


def _extend(markables: dict[Key, _Markable], key: Key, row: _Row, type: str | None) -> None:
    (start, end), type = markables.get(key, (row.span, type))
    markables[key] = _Markable((min(start, row.span[0]), max(end, row.span[1])), type)


def _unescaped(text: str) -> str:
    """A form or a value as it was before it was written."""
    return _ESCAPED.sub(lambda match: _CONTROLS.get(match[1], match[1]), text)


def _table_of(source: Source) -> tuple[list[_Layer], str, Tokens, list[_Row]]:
    """The file, with its sentences put together and every offset in code points."""
    if not _FORMAT.match(source.head):
        raise InputError("the file does not begin with #FORMAT=WebAnno TSV 3", source.name, 1)
    lines = re.split(r"\r\n?|\n", source.record())
    layers, width = [], 0
    for kind, name, listed in (m.groups() for line in lines if (m := _LAYER.match(line.strip()))):
        features = listed.split("|")
        layers.append(_Layer(kind, name, {f: width + n for n, f in enumerate(features)}))
        width += len(features)
    pieces: list[str] = []
    rows: list[_Row] = []
    tokens: list[Span] = []
    firsts = []
    length, reached, rest = 0, 0, ""  # `reached` is in the file's own offsets
    for sentence, matches in _sentences(lines, source.name):
        gap = int(matches[0][1][3]) - reached
        gap = gap if gap >= 0 else 1
        source.limits.check_characters(length + gap + len(sentence), source.name, matches[0][0])
        pieces += "\n" * gap if gap > 1 else " " * gap, sentence
        length += gap
        firsts.append(len(tokens))
        start = end = 0
        for line, match in matches:
            id, is_part, first, last, form, cells = match.groups()
            form, cells = _unescaped(form), cells.rstrip("\t").split("\t")
            if len(cells) < width or (width and not cells[-1]):
                message = f"the row has fewer than the {width} annotation columns of the header"
                raise InputError(message, source.name, line)
            if is_part:  # it lies as far before the token's end as its offsets say
                tail = sentence[start:end].encode("utf-16-le", "surrogatepass")
                before = tail[: max(0, len(tail) - 2 * (reached - int(first)))]
                at = sentence.find(form, start + len(before.decode("utf-16-le", "ignore")), end)
            else:
                at = start = sentence.find(form, end)
                end, reached = start + len(form), int(last)
                tokens.append((length + start, length + end))
            if at < 0 or not form:
                message = f"{form[:40]!r} is not at this place in the sentence's #Text"
                raise InputError(message, source.name, line)
            rows.append(_Row(id, (length + at, length + at + len(form)), cells, line))
        length, rest = length + len(sentence), sentence[end:]
    if rest:
        message = "the last sentence is not complete; is the file truncated?"
        raise InputError(message, source.name, rows[-1].line)
    return layers, "".join(pieces), Tokens(*edges_of(tokens), tuple(firsts)), rows


def _sentences(
    lines: list[str], path: str
) -> Iterator[tuple[str, list[tuple[int, re.Match[str]]]]]:
    """Each sentence's text, and its rows with their line numbers."""
    text: list[str] = []
    rows: list[tuple[int, re.Match[str]]] = []
    for number, line in enumerate(lines, 1):
        if line.startswith("#Text="):
            if rows:
                yield "\n".join(text).strip(), rows
                text, rows = [], []
            text.append(_unescaped(line.removeprefix("#Text=")))
        elif row := _ROW.fullmatch(line):
            rows.append((number, row))
        elif line.strip() and not line.lstrip('" ').startswith("#"):
            raise InputError(f"not a row of WebAnno TSV: {line[:60]!r}", path, number)
    if rows:
        yield "\n".join(text).strip(), rows
    elif "".join(text).strip():
        raise InputError("the last sentence has no rows; is the file truncated?", path, len(lines))
