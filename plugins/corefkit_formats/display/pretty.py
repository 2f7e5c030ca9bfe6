"""Documents for people to read: the text with its mentions marked, then the chains.

[Maria]1 waved. Tom thanked [her]1.

  1  Maria (person): Maria, her
"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import ClassVar, TextIO

from attrs import frozen

from corefkit.document import Chain, Document
from corefkit.escaping import inert

_COLOURS = (36, 33, 35, 32, 34, 31, 96, 93, 95, 92, 94, 91)
_BOLD, _DIM = 1, 2
_MOST_FORMS = 12


@frozen
class PrettyWriter:
    """The text with its mentions bracketed and numbered, then the chains."""

    extensions: ClassVar = (".txt",)
    styled: ClassVar = True

    def write(self, documents: Iterable[Document], stream: TextIO) -> None:
        """Write each document as it arrives, in colour on a terminal."""
        plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
        page = _Page(coloured=stream.isatty() and not plain)
        for count, document in enumerate(documents):
            stream.write("\n" * bool(count) + "\n".join(page.lines(document)) + "\n")


@frozen
class _Page:
    coloured: bool

    def lines(self, document: Document) -> Iterator[str]:
        if document.id and document.origin is not None and document.id != "stdin":
            yield self._styled(f"── {_one_line(document.id)} ──", _BOLD)
        if document.error is not None:
            yield f"error: {_one_line(document.error)}"
            return
        if text := self._marked(document).strip():
            yield text
            yield ""
        width = len(str(len(document.chains))) + 2
        for number, chain in enumerate(document.chains, 1):
            yield f"{self._of_chain(f'{number:{width}}', number)}  {self._summary(chain)}"
        if not document.chains:
            yield self._styled("  no chains", _DIM)

    def _marked(self, document: Document) -> str:
        marks = []  # at one offset: closing brackets, inner first; empty mentions; opening ones
        for number, chain in enumerate(document.chains, 1):
            for mention in chain.mentions:
                for start, end in mention.parts or [(mention.start, mention.end)]:
                    if start == end:
                        marks.append(((start, 1, 0, number), f"[∅]{number}", number))
                    else:
                        marks.append(((start, 2, -end, number), "[", number))
                        marks.append(((end, 0, -start, -number), f"]{number}", number))
        pieces: list[str] = []
        position = 0
        for (offset, *_), mark, number in sorted(marks):
            pieces += _inert(document.text[position:offset]), self._of_chain(mark, number)
            position = offset
        return "".join(pieces) + _inert(document.text[position:])

    def _summary(self, chain: Chain) -> str:
        counts = Counter(_one_line(mention.text) or "∅" for mention in chain.mentions)
        forms = [form + f" ×{count}" * (count > 1) for form, count in counts.items()]
        if len(forms) > _MOST_FORMS:
            forms[_MOST_FORMS:] = [f"and {len(forms) - _MOST_FORMS} more"]
        name = self._styled(_one_line(chain.name), _BOLD) if chain.name else ""
        title = f"{name} ({_one_line(chain.type)})".lstrip() if chain.type else name
        return f"{title}: " * bool(title) + ", ".join(forms)

    def _of_chain(self, text: str, number: int) -> str:
        return self._styled(text, _COLOURS[(number - 1) % len(_COLOURS)])

    def _styled(self, text: str, code: int) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self.coloured else text


def _inert(text: str) -> str:
    """The text with every character that a terminal would act on spelt out."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n")
    return inert(lines, keep="\t\n\u2028\u2029")


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    return _inert(line if len(line) <= 200 else f"{line[:199]}…")
