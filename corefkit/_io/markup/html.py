"""HTML: the text that a browser shows, less code, with a break at the edge of every block.

turbohtml's tokens have offsets, and its tree knows where elements end, but the texts in the tree
have no offsets. So all text goes into the draft, and the tree is built from an outline: the tags,
with a number in place of each stretch of text. The numbers in hidden elements say what to take out.
"""

import html
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING

from corefkit._io.markup import gutenberg
from corefkit._io.markup.draft import Draft
from corefkit.document import Span

if TYPE_CHECKING:
    from turbohtml import Element, Token

_RAW = ("iframe", "noembed", "script", "style", "textarea", "title", "xmp")
"""The hidden elements in which a tag is no tag."""
_HIDDEN = frozenset(_RAW).union(
    str.split(
        "audio canvas code datalist kbd math nav noscript object samp select svg template tt var "
        "video"
    )
)
_READINGS = ("rp", "rt")
"""Hidden too, and they need no end tag."""
_BLOCKS = frozenset(
    str.split(
        "address article aside blockquote body button caption center dd details dialog div dl dt "
        "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main "
        "menu nav ol p pre section summary table td th tr ul"
    )
)
_INVISIBLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.I)
_SHOWN = re.compile(r"(?<![\w-])(?:display\s*:\s*+(?!none)|visibility\s*:\s*visible)", re.I)
_CLASS = re.compile(r"\.([\w-]+)")
_OPENING = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|html)[\s>]", re.I)
_NOTE_MARK = re.compile(r"\[.*\]|(?<!\d)[\d*†‡][\s\d,*†‡–-]*")
"""What a `sup` may hold to mark a footnote. After a digit, a number is a power."""
_SIGN_OF_CODE = re.compile(r"[={}<\\$#|_]|\w[(\[]|[)\w];$", re.M)
_SENTENCE_END = re.compile(r"\w[.!?][\"'’”)]?(?:\s|$)")
_NOT_RAW = re.compile(rf"(</?)n(?=oframes)|(<)(?=(?:{'|'.join(_RAW)})\b[^<>]*/>).", re.I)
"""The first letter of a tag that would hide too much: a page's text, or XHTML's `<title/>`."""
_NUMBER = re.compile("\ue000([0-9]+)\ue001")
_FOR_THE_TOKENIZER = str.maketrans("\r\n\ue000", "  ?")


def is_page(text: str) -> bool:
    """Whether the text opens as a whole page does."""
    return _OPENING.match(text) is not None


def escaped(text: str) -> str:
    """Plain text, as HTML."""
    return html.escape(text, quote=False)


def read(draft: Draft) -> None:
    """A page or a fragment."""
    page = Page(draft)
    page.feed(draft.source, range(len(draft.source)))
    page.finish()
    draft.collapse()
    if gutenberg.has_header(draft.text):
        gutenberg.hide_boilerplate(draft)
    draft.hide_addresses()
    draft.collapse()


class Page:
    """Pieces of HTML, between which Markdown adds text of its own to the draft."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._outline: list[str] = []
        self._stretches: list[Span] = []
        self._open: defaultdict[str, list[int]] = defaultdict(list)
        """For some elements, where their unmatched start tags are in the outline."""
        self._link: int | None = None
        self._sheets: list[str] = []
        self._classes: dict[int, list[str]] = {}
        """The classes of start tags, by their places in the outline."""

    def feed(self, content: str, places: Sequence[int]) -> None:
        """Read some HTML, whose characters stand at these offsets of the source."""
        from turbohtml import TokenType, tokenize

        # On one line, and with nothing that the tokenizer drops, a token's column is its offset.
        line = _NOT_RAW.sub(r"\1\2x", content.translate(_FOR_THE_TOKENIZER).replace("</>", "<!>"))
        draft, end, raw = self._draft, 0, None
        for token in tokenize(line, resolve_references=False, capture_source=True):
            spelling = token.source or token.data or ""
            start, end = token.col, token.col + len(spelling)
            if token.tag:
                opens = token.type == TokenType.START_TAG
                raw = token if opens and token.tag in _RAW else None
                self._element(token, token.tag, opens, places[start])
            elif token.type == TokenType.TEXT and not raw:
                draft.copy(content[start:end], places[start:end], flowing=not self._open["pre"])
            elif raw and raw.tag == "style" and "print" not in (raw.attr("media") or ""):
                self._sheets.append(spelling)
            elif token.type == TokenType.CHARACTER_REFERENCE and not raw:
                draft.put(str(token.data).replace("\xad", ""), places[start], places[end - 1] + 1)
            elif token.type == TokenType.COMMENT and not spelling.endswith(">"):
                end = start
        if raw and line[raw.col + len(raw.source or "") :].strip():
            doubt = f"<{raw.tag}> is never closed, so what follows it is not read"
            draft.doubts.append((places[raw.col], doubt))
        elif line[end:].strip():
            doubt = "a tag or comment is never finished, so what follows it is not read"
            draft.doubts.append((places[end], doubt))

    def tag(self, spelling: str) -> None:
        """Add a tag to the outline, after the number of the text that came since the last one."""
        start = self._stretches[-1][1] if self._stretches else 0
        if start < len(self._draft):
            self._outline.append(f"\ue000{len(self._stretches)}\ue001")
            self._stretches.append((start, len(self._draft)))
        self._outline.append(spelling)

    def link(self, opens: bool, offset: int) -> None:
        """Enter or leave a link, whose text is never rewritten."""
        if opens and self._link is None:
            self._link = offset
        elif not opens and self._link is not None:
            self._draft.fixed.append((self._link, offset))
            self._link = None

    def finish(self) -> None:
        """Take out the text of the hidden elements. This comes before any other hiding."""
        from turbohtml import parse

        self.tag("")
        self.link(False, len(self._draft.source))
        hiding, showing = _styled_classes(" ".join(self._sheets))
        for position, classes in self._classes.items():
            if not hiding.isdisjoint(classes) and showing.isdisjoint(classes):
                self._outline[position] = self._outline[position].replace(">", " styled>")
        for tag in _HIDDEN:  # never closed, as in "a List<Object>", it hides nothing
            for position in self._open[tag]:
                self._outline[position] = ""
        select = parse("".join(self._outline)).select
        whole = select("[hidden]:not([hidden] *)")
        whole += filter(self._is_code, select("pre:not(pre *)"))
        whole += filter(self._is_minor, select("[styled]:not([styled] *)"))
        marks = map(self._note_mark, select("sup:not(sup *)"))
        self._draft.hide(sorted(chain(*map(self._within, whole), *marks)))

    def _element(self, token: "Token", tag: str, opens: bool, offset: int) -> None:
        if not token.self_closing:  # which is empty, as in XHTML
            self.tag(_plain(token, tag) if opens else f"</{tag}>")
            if opens and tag not in ("html", "body") and (classes := token.attr("class")):
                self._classes[len(self._outline) - 1] = classes.split()
            if opens and (tag in _HIDDEN or tag == "pre"):
                self._open[tag].append(len(self._outline) - 1)
            elif not opens and self._open.get(tag):
                self._open[tag].pop()
            if tag == "a" and (not opens or token.attr("href") is not None):
                self.link(opens, offset)
        if tag in _BLOCKS or tag == "br":
            self._draft.gap("\n" if tag == "br" else "\n\n")

    def _within(self, element: "Element") -> list[Span]:
        """The stretches of the draft that lie in an element, in order."""
        numbers = sorted(map(int, _NUMBER.findall(element.inner_html)))
        return [self._stretches[number] for number in numbers]

    def _note_mark(self, element: "Element") -> list[Span]:
        """What a `sup` hides: a footnote's mark, without the spaces around it."""
        if not (inside := self._within(element)):
            return []
        text, start, end = self._draft.text, inside[0][0], inside[-1][1]
        first, stop = end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip())
        return [(first, stop)] if first < stop and _NOTE_MARK.fullmatch(text, first, stop) else []

    def _is_minor(self, element: "Element") -> bool:
        """A class that hides most of a page does so only until a script has run."""
        return sum(end - start for start, end in self._within(element)) < len(self._draft) / 2

    def _is_code(self, element: "Element") -> bool:
        """Old pages and archives of mail keep their prose in a `pre`."""
        whole = self._draft.text
        text = "".join(whole[start:end] for start, end in self._within(element))
        signs = len(_SIGN_OF_CODE.findall(text))
        return signs > len(text.split()) / 10 or not _SENTENCE_END.search(text)


def _styled_classes(sheet: str) -> tuple[set[str], set[str]]:
    """The classes that a rule of their own hides, and those that any rule may show again.

    turbohtml's cascade passes over `@media`, and would hide what only a wide screen shows.
    """
    from turbohtml.cssom import StyleSheet

    hiders = (rule for rule in StyleSheet(sheet).rules if _INVISIBLE.search(rule.style.text))
    selectors = (one.strip() for rule in hiders for one in rule.selector_text.split(","))
    blocks = (block.rpartition("{") for block in sheet.split("}"))
    return (
        {found[1] for found in map(_CLASS.fullmatch, selectors) if found},
        {name for head, _, body in blocks if _SHOWN.search(body) for name in _CLASS.findall(head)},
    )


def _plain(token: "Token", tag: str) -> str:
    """A start tag with no attribute but `hidden`, which it has if it is hidden in any way."""
    is_hidden = (
        tag in _HIDDEN
        or tag in _READINGS
        or (tag == "dialog" and token.attr("open") is None)
        or token.attr("hidden") not in (None, "until-found")
        or _INVISIBLE.search(token.attr("style") or "")
    )
    return f"<{tag} hidden>" if is_hidden and tag != "body" else f"<{tag}>"  # a script shows a body
