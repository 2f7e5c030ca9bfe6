"""From bytes to text, piece by piece, whatever encoding the file was saved in."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from corefkit.errors import InputError, UsageError, warn

MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
"""What the byte order marks begin with."""
UNDECODED = re.compile("[\ud800-\udfff]")
"""What stands in a text for a byte that is not valid in its encoding."""

_WESTERN = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be", "cp1252")
_OTHER_SCRIPT = re.compile(rb"[^\x00-\x7f\x85\x91-\x97\xa0\xab\xaf\xb7\xbb]{4}")
"""A run of bytes outside ASCII that are not Western punctuation either."""
_ASCII = bytes(range(0x80)).decode()
_NEVER_IN_TEXT = _ASCII[:0x07] + _ASCII[0x0E:0x1A] + _ASCII[0x1C:0x20]
_CHARSET = re.compile(
    r"""<(?:meta\s[^<>]*charset|\?xml\s[^<>]*encoding)\s*=\s*["']?([\w-]+)""", re.I
)
_HINT = "name its encoding with --set reader.encoding=NAME"


class Decoder:
    """The decoder of one file, which may be read more than once."""

    def __init__(self, name: str, encoding: str | None) -> None:
        self._name, self._encoding = name, encoding
        self._is_guess = False

    @property
    def fault(self) -> str:
        """The message for a byte that is not valid."""
        return f"not valid {(self._encoding or 'utf-8').upper()}; repair the file, or {_HINT}"

    def decode(self, blocks: Iterable[bytes], quiet: bool = False) -> Iterator[str]:
        """The text without its byte order mark. The first block that is not ASCII tells how.

        A `quiet` look leaves the warning of a guess for later: the file may not be read as text.
        """
        decoder, opening = _decoder(self._encoding or "utf-8"), b""
        for block in chain(blocks, [b""]):
            is_first, opening = not opening, opening or block
            whole = decoder.getstate()[0] + block
            try:
                text = decoder.decode(block, not block)
                is_wide = is_first and (block.startswith(MARKS[1:]) or _has_many_nuls(text))
                if self._encoding is None and (is_wide or not text.isascii()):
                    if is_wide or not _is_utf8(text):
                        declared = _declared(opening, whole)
                        self._encoding = declared or _guessed(whole, self._name)
                        self._is_guess = not declared and not self._encoding.startswith("utf")
                        decoder = _decoder(self._encoding)
                        text = decoder.decode(whole, not block)
                    else:
                        self._encoding = "utf-8"
            except UnicodeError:
                raise InputError(self.fault, self._name) from None
            if is_first:
                text = text.removeprefix("\ufeff")
                _refuse_binary(text, self._name)
            if self._is_guess and not quiet:
                self._is_guess, taken = False, str(self._encoding).replace("cp125", "Windows-125")
                warn(f"not UTF-8; read as {taken}; if that is wrong, {_HINT}", self._name)
            if text:
                yield text


def declared_encoding(text: str) -> str | None:
    """The encoding that a page names near its beginning, where browsers look for it."""
    found = _CHARSET.search(text, 0, 4096)
    return found[1] if found else None


def declaring_utf8(page: str) -> str:
    """A page with UTF-8 in place of any other encoding that it names, unless it is all ASCII."""

    def corrected(found: re.Match[str]) -> str:
        is_right = found[1].lower() in ("utf-8", "utf8")
        return found[0] if is_right else found[0].removesuffix(found[1]) + "utf-8"

    return page if page.isascii() else _CHARSET.sub(corrected, page)


def _is_utf8(text: str) -> bool:
    """Whether the bytes that are not valid UTF-8, if any, are damage and not another encoding."""
    damaged = [bool(UNDECODED.search(line)) for line in text.split("\n") if not line.isascii()]
    begins_well = not UNDECODED.match(text.lstrip(_ASCII))
    is_mostly_bad = len(UNDECODED.findall(text)) > len(text) / 4
    return 2 * sum(damaged) <= len(damaged) or (begins_well and not is_mostly_bad)


def _guessed(block: bytes, name: str) -> str:
    import chardet

    plain = len(block) - len(block.lstrip(_ASCII[1:].encode()))
    sample = block[plain // 4 * 4 :]  # it scores only the beginning of what it is given
    if len(block) < 16 and b"\0" in block:  # too short for it to see a pattern of NULs
        sample = block * 8
    found = chardet.detect(
        sample,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(sample),
        # Given even one more code page, it misreads short Western texts: "Maria è qui, à la".
        include_encodings=None if _OTHER_SCRIPT.search(block) else _WESTERN,
        prefer_superset=True,
        compat_names=False,
    )
    encoding = found["encoding"] or "cp1252"  # it takes a text with escape codes for binary
    if not encoding.startswith("utf"):
        _refuse_binary(block.decode("latin-1"), name)
    return encoding


def _declared(opening: bytes, block: bytes) -> str | None:
    """What a page or an XML file declares, as browsers take it, unless this block belies that."""
    import webencodings

    label = opening.lstrip().startswith(b"<") and declared_encoding(opening.decode("latin-1"))
    found = webencodings.lookup(label) if label else None
    if found is None or found.name.startswith(("utf-", "x-user", "replacement", "windows-1252")):
        return None
    encoding = "cp932" if found.name == "shift_jis" else str(found.codec_info.name)
    return None if re.search(r"[\x80-\x9f]", block.decode(encoding, "ignore")) else encoding


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        b"    ".decode(encoding, "ignore")  # refuses codecs that are not for text: base64, idna
        return codecs.getincrementaldecoder(encoding)("surrogateescape")
    except (LookupError, ValueError):
        raise UsageError(f"unknown encoding {encoding!r}") from None


def _has_many_nuls(text: str) -> bool:
    return text.count("\0") > max(1, len(text) / 100)


def _refuse_binary(text: str, name: str) -> None:
    controls = sum(map(text.count, _NEVER_IN_TEXT))
    if _has_many_nuls(text) or controls > max(2, len(text) / 20) or text.startswith("%PDF-"):
        raise InputError("is a binary file, not text", name)
