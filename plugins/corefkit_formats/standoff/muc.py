"""Reading the coreference keys of MUC-6 and MUC-7.

Each `<DOC>` is a document, and `<COREF ID="2" REF="1" MIN="head" STATUS="OPT">` marks a mention.
`REF` may point forward, or at an ID that is missing. `MIN` is the least that a response must
cover, with `|` between alternatives; without it, that is the whole mention.
"""

import re
from collections.abc import Iterator
from typing import ClassVar

from attrs import define, frozen

from corefkit.document import Chain, Document, Mention, Origin, Span
from corefkit.errors import InputError, warn
from corefkit.source import Source
from corefkit_formats.chains import Faults, linked_chains, mention_of, skip_broken_option
from corefkit_formats.offsets import trimmed
from corefkit_formats.standoff import sgml

_DOC = re.compile(r"(<DOC(?:\s[^<>]*)?>|</DOC\s*>)", re.IGNORECASE)
_COREF = re.compile(r"<COREF\s", re.IGNORECASE)


@define
class _Markable:
    attributes: dict[str, str]
    line: int
    start: int
    end: int | None = None


@frozen
class MucReader:
    """MUC-6 and MUC-7 SGML."""

    skip_broken: bool = skip_broken_option()

    examples: ClassVar = {
        "example.sgml": '<DOC>\n<TXT>\n<s> <COREF ID="1">Zoë</COREF> &amp; Tom met. </s>\n'
        '<s> <COREF ID="2" TYPE="IDENT" REF="1">She</COREF> waved. </s>\n</TXT>\n</DOC>\n'
    }

    def recognises(self, source: Source) -> float:
        """By a file of tags, among them `<COREF>`, or `<DOC>` near its start."""
        head = source.head.lstrip()
        if not head.startswith("<"):
            return 0
        if _COREF.search(head):
            return 0.9
        return 0.6 if re.search(r"<DOC[\s>]", head[:1000]) else 0

    def read(self, source: Source) -> Iterator[Document]:
        """Each `<DOC>`; a file without any is one document."""
        annotated = False
        for count, (line, markup) in enumerate(_documents(source), 1):
            unnamed = source.id if count == 1 else f"{source.id}-{count}"
            annotated = annotated or bool(_COREF.search(markup))
            yield self._document(markup, unnamed, source, line)
        if not annotated and source.suffix == ".sgm":
            warn("has no <COREF> tags, and no .apf.xml beside it: there are no chains", source.name)

    def _document(self, markup: str, unnamed: str, source: Source, line: int) -> Document:
        faults = Faults(source.name, self.skip_broken)
        pieces: list[str] = []
        markables: list[_Markable] = []
        stack: list[_Markable] = []
        names: dict[str, str] = {}
        breaks, length, filing = [], 0, None
        for item in sgml.scan(markup, line):
            text = ""
            if isinstance(item, str) and filing and not stack:
                names.setdefault(filing, item.strip())
            elif isinstance(item, str):
                text = sgml.unescape(item if length else item.lstrip())
            elif item.name == "COREF" and not item.closes:
                stack.append(_Markable(item.attributes, item.line, length))
                markables.append(stack[-1])
                source.limits.check_nesting(len(stack), source.name, item.line)
            elif item.name == "COREF" and stack:
                stack.pop().end = length
            elif item.name == "COREF":
                faults.report("</COREF> closes a mention that was never opened", item.line)
            elif item.is_break:
                filing = item.name if item.name in sgml.FILING and not item.closes else None
                breaks.append(length)
                text = "\n" if pieces and not pieces[-1][-1].isspace() else ""
            if text:
                pieces.append(text)
                length += len(text)
        text = "".join(pieces)
        return Document(
            text,
            next(filter(None, map(names.get, sgml.IDENTIFIERS)), unnamed),
            _chains(text, markables, faults),
            breaks=tuple(sorted({offset for offset in breaks if 0 < offset < length})),
            guidelines="muc",
            origin=Origin(source.name, line),
        )


def _documents(source: Source) -> Iterator[tuple[int, str]]:
    """The markup inside each `<DOC>`, with the line that it begins on."""
    held: list[str] = []
    start, size, inside, found = 1, 0, False, False
    for number, line in enumerate(source.lines(), 1):
        for index, piece in enumerate(_DOC.split(line)):
            if index % 2 == 0:
                held.append(piece)
                size += len(piece)
                source.limits.check_record(size, source.name, start)
                continue
            if inside != piece.startswith("</"):
                message = "<DOC> opens here and never closes" if inside else "</DOC> has no <DOC>"
                raise InputError(message, source.name, start if inside else number)
            if inside:
                yield start, "".join(held)
            else:
                _check_outside("".join(held), source, start)
            held, start, size, inside, found = [], number, 0, not inside, True
    if inside:
        message = "<DOC> opens here and never closes; is the file truncated?"
        raise InputError(message, source.name, start)
    if found:
        _check_outside("".join(held), source, start)
    elif "".join(held).strip():
        yield 1, "".join(held)


def _check_outside(markup: str, source: Source, line: int) -> None:
    if stray := _COREF.search(markup):
        line += markup.count("\n", 0, stray.start())
        raise InputError("a mention outside any <DOC>", source.name, line)


def _chains(text: str, markables: list[_Markable], faults: Faults) -> tuple[Chain, ...]:
    """The mentions that REF joins. Two that point at the same missing ID are joined too."""
    mentions: dict[int | str, Mention] = {}  # by position, which links join to the IDs
    links: list[tuple[int | str, int | str]] = []
    ids = {markable.attributes.get("ID") for markable in markables}
    seen = set()
    for index, markable in enumerate(markables):
        attributes, line = markable.attributes, markable.line
        span = trimmed(text, markable.start, markable.end or markable.start)
        if markable.end is None:
            faults.report("<COREF> opens here and never closes", line)
        elif span[0] == span[1]:
            faults.report("<COREF> holds no text", line)
        else:
            optional = attributes.get("STATUS", "").upper() == "OPT"
            heads = _minima(text, span, attributes.get("MIN", ""))
            if not heads:
                warn(f"MIN={attributes['MIN']!r} is not in its mention; ignored", faults.path, line)
            head, *others = heads or [span]
            known = {"head": head, "other_heads": tuple(others), "optional": optional}
            mentions[index] = mention_of(text, [span], **known)
        if id := attributes.get("ID"):
            if id in seen:
                warn(f"ID={id} is used twice; the two mentions are joined", faults.path, line)
            seen.add(id)
            links.append((index, id))
        if attributes.get("TYPE", "IDENT").upper() == "IDENT":
            for target in attributes.get("REF", "").split():
                if target not in ids:
                    warn(f"REF={target} points at an ID that is missing", faults.path, line)
                links.append((index, target))
    return linked_chains(mentions, links)


def _minima(text: str, span: Span, alternatives: str) -> list[Span]:
    """Where MIN lies in its mention: as whole words if it can, and in any case if it must."""
    if not alternatives:
        return [span]
    words = text[span[0] : span[1]]
    patterns = [r"\s+".join(map(re.escape, one.split())) for one in alternatives.split("|")]
    for shape in (r"(?<!\w){}(?!\w)", "{}", "(?i){}"):
        found = [re.search(shape.format(pattern), words) for pattern in patterns if pattern]
        if any(found):
            return [(span[0] + one.start(), span[0] + one.end()) for one in found if one]
    return []
