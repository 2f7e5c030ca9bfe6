"""E-mail: one message (`.eml`), or an mbox file, in which a `From ` line opens each message.

A document's text is the message's body. Its sender speaks it, but for what is quoted from others.
The plain version of a body is preferred, and forwarded messages follow it. A single recipient is
the addressee. A quoted message belongs to the person in "On …, Ben wrote:" or in its `From:` line.
"""

import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from email import message_from_bytes, policy
from email.headerregistry import Address
from email.message import EmailMessage
from typing import ClassVar, cast

from attrs import evolve, frozen

from corefkit.document import Document, Origin, Turn
from corefkit.errors import InputError
from corefkit.markup import prose
from corefkit.source import Source
from corefkit_formats.documents.extracted import reading

_EXTENSIONS = (".eml", ".mbox", ".mbx")
_SEPARATOR = re.compile(rb"^From \S+ [^\n]{0,80}?\d\d?:\d\d[^\n]{0,80}\n", re.M)
_HEADERS = re.compile(rb"(?:[!-9;-~]+:[^\n]*\n(?:[ \t][^\n]*\n)*)+")
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.M)
_FIELDS = ("subject", "from", "to", "cc", "date")
_USUAL = (*map(str.encode, _FIELDS), b"received", b"content-type")
_LINE = re.compile(r"^([> \t]*)(.*)", re.M)
_WROTE = re.compile(
    r"(?P<who>On [^\d\n]{0,30}\d.{0,150}?(?:\n.{0,100}?)??|[^@\n]{0,80}@[^@\n]{1,80}?)"
    r"\s(?:wrote|writes):(?:[> \t]*\n){1,5}(?P<marks>[> \t]*)"
)
_WHEN = re.compile(r"^On .*\b(?:\d{1,2}:\d\d|\d{4})\b(?:\s?(?i:[ap]\.?m\b\.?))?(?: UTC| GMT)?,?")
_FORWARDED = re.compile(r"From: *(?P<name>[^\n<\[]{1,100}+).*\n[>\s]*(?:Sent|Date|To|Subject):")


@frozen
class MailReader:
    """E-mail (.eml and mbox), one document a message."""

    examples: ClassVar = {
        "a.eml": "From: Ann <a@example.org>\nTo: Ben <b@example.org>\n\nI saw Tom. He waved.\n"
    }

    def recognises(self, source: Source) -> float:
        """By headers that only a mail program writes, or by the usual ones and the extension."""
        head = source.magic.removeprefix(BOM_UTF8).lstrip()
        opening = _SEPARATOR.match(head)
        headers = _HEADERS.match(head, opening.end() if opening else 0)
        names = set(re.findall(rb"(?m)^([\w-]+):", headers[0].lower())) if headers else set()
        is_sent = source.suffix != ".txt" and names & {b"message-id", b"received"}
        is_mail = b"from" in names and (opening or is_sent or b"mime-version" in names)
        is_named = source.suffix in _EXTENSIONS and not names.isdisjoint(_USUAL)
        return 0.97 if is_mail or is_named else 0

    def read(self, source: Source) -> Iterator[Document]:
        for count, (line, content) in enumerate(_messages(source), 1):
            id = f"{source.id}-{count}" if line else source.id
            origin = Origin(source.name, line, extracted=True)
            try:
                with reading("e-mail", source):
                    document = _document(message_from_bytes(content, policy=policy.default), source)
            except InputError as error:
                document = Document("", error=str(InputError(error.message, source.name, line)))
            yield evolve(document, id=id, origin=origin)


def _messages(source: Source) -> Iterator[tuple[int | None, bytes]]:
    """Each message with its line in an mbox. `mailbox` cannot read a pipe or a packed file."""
    if not _SEPARATOR.match(source.magic.removeprefix(BOM_UTF8).lstrip()):
        yield None, source.bytes().removeprefix(BOM_UTF8).lstrip()
        return
    held, line = bytearray(), 1
    for block in source.blocks():
        position = max(len(held) - 400, 1)
        held += block if held else block.removeprefix(BOM_UTF8).lstrip()
        while following := _SEPARATOR.search(held, position):
            yield line, _ESCAPED_FROM.sub(rb"\1", held[: following.start()])
            line += held.count(b"\n", 0, following.start())
            del held[: following.start()]
            position = 1
        source.limits.check_record(len(held), source.name, line)
    yield line, _ESCAPED_FROM.sub(rb"\1", held)


def _document(message: EmailMessage, source: Source) -> Document:
    attached: list[str] = []
    text, turns = io.StringIO(), list[Turn]()
    for sent, body in _bodies(message, message, attached, source):
        if body := body.replace("\r\n", "\n").strip("\n").rstrip():
            text.write("\n\n" if text.tell() else "")
            turns += _turns(body, text.tell(), _person(sent, "from"), _person(sent, "to"))
            text.write(body)
    fields: dict[str, object] = {key: _whole(message[key]) for key in _FIELDS if key in message}
    fields |= {"attachments": attached} if attached else {}
    return Document(text.getvalue(), turns=tuple(turns), fields=fields)


def _bodies(
    part: EmailMessage, message: EmailMessage, attached: list[str], source: Source
) -> Iterator[tuple[EmailMessage, str]]:
    """The texts of a part, each with the message that it belongs to, which may be forwarded."""
    kind = part.get_content_type()
    inside = cast(list[EmailMessage], part.get_payload()) if part.is_multipart() else []
    if kind in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
        raise InputError("the message is encrypted, or wrapped in a signature")
    if kind == "multipart/alternative" and inside:  # the plainest comes first, but may be empty
        choices = (list(_bodies(one, message, attached, source)) for one in inside)
        yield from next((texts for texts in choices if any(t.strip() for _, t in texts)), ())
    elif inside:
        for one in inside:
            yield from _bodies(one, one if kind == "message/rfc822" else message, attached, source)
    elif kind.startswith("multipart/"):
        raise ValueError("its parts cannot be told apart")
    elif kind in ("text/plain", "text/html") and (part is message or not part.is_attachment()):
        text = _text(part, source)
        source.limits.check_characters(len(text), source.name)
        yield message, prose(text, "html", source) if kind == "text/html" else text
    else:
        attached.append(_whole(part.get_filename() or kind))


def _text(part: EmailMessage, source: Source) -> str:
    """As a mail program does, this goes by the bytes where they belie the declared encoding."""
    content, label = cast(bytes, part.get_payload(decode=True)), part.get_content_charset("ascii")
    try:
        return content.decode("cp1252" if label == "iso-8859-1" else label)
    except (LookupError, ValueError):
        return source.decoded(content)


def _whole(header: object) -> str:
    return str(header).encode(errors="surrogateescape").decode(errors="replace")


def _person(message: EmailMessage, header: str) -> str | None:
    """The name, or else the address, of the one person in a header."""
    people: Sequence[Address] = getattr(message[header], "addresses", ())
    names = [_whole(person.display_name or person.addr_spec) for person in people]
    return _name(names[0]) if len(names) == 1 else None


def _name(written: str) -> str:
    """A name in its spoken order: "Reed, Ann" is "Ann Reed"."""
    name = written.strip(" \t\"'>")
    return re.sub(r"^([^\s,]+), (?![JS]r\b|Inc\b|Ph\.?D|M\.?D)([^,]+)$", r"\2 \1", name)


def _turns(text: str, offset: int, sender: str | None, reader: str | None) -> list[Turn]:
    """Who wrote each line, by its `>` marks and by "Ann wrote:" or a quoted `From:` before it."""
    turns, read = list[Turn](), 0
    voices, last = {0: (sender, reader)}, None  # the speaker and addressee at each depth of quoting
    for line in (line for line in _LINE.finditer(text) if line[2].strip()):
        depth, start, end = line[1].count(">"), offset + line.start(2), offset + line.end(2)
        speaker, addressee = voice = voices.get(depth, (None, None))
        if found := _FORWARDED.match(text, line.start(2)):
            speaker, addressee = voice = voices[depth] = _name(found["name"]), None
        elif line.start() >= read and (found := _WROTE.match(text, line.start(2))):
            read = found.start("marks")  # it may be wrapped
            name, _, address = _WHEN.sub("", " ".join(found["who"].split())).partition("<")
            voices[found["marks"].count(">")] = _name(name.strip() or address), None
        if speaker:
            start = turns.pop().start if voice == last else start
            turns.append(Turn(start, end, speaker, addressee))
        last = voice
    return turns
