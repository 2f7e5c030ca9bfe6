"""XML with line numbers, and the loose SGML of MUC and ACE, in which `&` and `<` stand bare."""

import html
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from corefkit.errors import InputError
from corefkit.source import Source

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#[0-9]{1,7}|#x[0-9a-f]{1,6});", re.IGNORECASE)
"""The only references that are expanded."""

IDENTIFIERS = ("DOCNO", "DOCID", "STORYID")
FILING = (*IDENTIFIERS, "DOCTYPE")
"""Elements that file a document, and are no part of its text."""

_LINE = " line"  # no attribute in a file can have this name
_INLINE = ("COREF", "ENAMEX", "TIMEX", "TIMEX2", "NUMEX", "B", "I", "EM", "W")
_TAG = re.compile(
    r"""<!--[^<]*?--> | <[!?][^<>]*+>
    | <(/?)([A-Za-z][\w.:-]*+)
      ( (?:\s(?:"[^"<]*+"|[^<>"])*+)?/?(?=>) | \s[^<>]*+ )>  # the second: with a stray quote
    """,
    re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*+=\s*+(?:"([^"]*)"|'([^']*)'|"?([^\s"]*))""")


class Tag(NamedTuple):
    """A tag. A comment or a declaration has no name."""

    name: str
    closes: bool
    rest: str
    line: int

    @property
    def attributes(self) -> dict[str, str]:
        """By their names in capitals."""
        found = _ATTRIBUTE.findall(self.rest)
        return {name.upper(): unescape("".join(values)).strip() for name, *values in found}

    @property
    def is_break(self) -> bool:
        """Whether it parts blocks of text, so that no sentence crosses it."""
        return bool(self.name) and self.name not in _INLINE


def scan(markup: str, line: int = 1) -> Iterator[str | Tag]:
    """The tags, and the text between them as it stands."""
    position = 0
    for match in _TAG.finditer(markup):
        if text := markup[position : match.start()]:
            yield text
        line += text.count("\n")
        yield Tag((match[2] or "").upper(), bool(match[1]), match[3] or "", line)
        line += match[0].count("\n")
        position = match.end()
    if position < len(markup):
        yield markup[position:]


def unescape(text: str) -> str:
    """The text with its references expanded."""
    return ENTITY.sub(lambda match: html.unescape(match[0].lower()) or "\ufffd", text)


def parse_xml(markup: str, source: Source) -> "Element":
    """The root of a file's markup, within its limit on nesting. No entity is expanded."""
    from xml.etree.ElementTree import ParseError, TreeBuilder

    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import DefusedXMLParser

    skipped = markup.count("\n", 0, len(markup) - len(markup.lstrip()))

    class Builder(TreeBuilder):
        depth = 0

        def start(self, tag: Any, attrs: Any) -> Any:
            self.depth += 1
            line = expat.CurrentLineNumber + skipped
            source.limits.check_nesting(self.depth, source.name, line)
            return super().start(tag, {**attrs, _LINE: str(line)})

        def end(self, tag: Any) -> Any:
            self.depth -= 1
            return super().end(tag)

    parser = DefusedXMLParser(target=Builder(), encoding="utf-8")
    expat = parser.parser
    try:
        parser.feed(markup.lstrip())
        root: Element = parser.close()
    except DefusedXmlException:
        line = expat.CurrentLineNumber + skipped
        raise InputError("declares an XML entity; none is expanded", source.name, line) from None
    except ParseError as error:
        cause = str(error).partition(": line")[0]
        cut = "; is the file truncated?" if cause.startswith(("no element", "unclosed")) else ""
        line = error.position[0] + skipped
        raise InputError(f"not well-formed XML: {cause}{cut}", source.name, line) from None
    return root


def line_of(element: "Element") -> int:
    """The line on which an element from `parse_xml` begins."""
    return int(element.attrib[_LINE])
