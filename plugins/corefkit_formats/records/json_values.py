"""Reading and writing JSON values: one a line, or else indented, or the items of one array."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from typing import Any

from corefkit.document import Document, Origin
from corefkit.errors import InputError
from corefkit.escaping import inert
from corefkit.source import Limits, Source
from corefkit_formats.records.clusters import SURROGATE
from corefkit_formats.records.record_fields import failed

NO_OBJECT = "the record is not a JSON object"
_OPENING = re.compile(r'\s*(?:\[\s*)?\{\s*(?:"[^"\n]*"\s*:|\}\s*$)', re.MULTILINE)
_NEXT = re.compile(r"[^\s,]")
_DECODER = json.JSONDecoder(strict=False)
_LONGEST_TOKEN = 16  # but for strings: what is wrong this near the end may only be cut off


class BadRecordError(InputError):
    """A record that is refused, with as much of it as could be read."""

    record: Any = None


def looks_like_json(head: str) -> bool:
    """Whether a file begins with an object, or with an array of objects."""
    return bool(_OPENING.match(head))


def json_documents(
    source: Source, make: Callable[[dict[str, Any], str, Origin], Document], id_key: str = ""
) -> Iterator[Document]:
    """What `make` gives for each record, with its id and origin. A bad record keeps its place."""
    for count, (line, record) in enumerate(json_values(source), 1):
        origin, id = Origin(source.name, line), f"{source.id}-{count}"
        try:
            if not isinstance(record, dict):
                raise record if isinstance(record, InputError) else InputError(NO_OBJECT)
            id = str(record.get(id_key) or id)
            yield make(record, id, origin)
        except InputError as error:
            yield failed(error.message, id, origin)


def json_values(source: Source) -> Iterator[tuple[int, Any]]:
    """Each record with its line. A bad one is given as its `InputError`."""
    if _is_spread(source.head):
        yield from _spread(source)
        return
    for number, line in enumerate(source.lines(lenient=True), 1):
        if text := line.removeprefix("\ufeff").strip():  # joined files keep their marks
            try:
                yield number, _bad_bytes(text, source) or parse(text, source.limits)
            except InputError as error:
                yield number, InputError(error.message, source.name, number)


def parse(text: str, limits: Limits) -> Any:
    """The one value that a text holds."""
    try:
        with _within(limits):
            return _shallow(_DECODER.decode(text), limits)
    except json.JSONDecodeError as error:
        raise InputError(_not_json(error, error.colno)) from None


def dump(value: Any) -> str:
    """A value on one line."""
    return inert(json.dumps(value, ensure_ascii=False, default=str), "\\u{:04x}")


def _is_spread(head: str) -> bool:
    """Whether records are not one a line. A first line that is merely bad does not make it so."""
    lines = map(str.rstrip, re.split(r"[\r\n]", head.lstrip()))
    first, *rest = list(filter(None, lines)) or [""]
    if rest and re.match(r'\{\s*"', rest[0]):
        return first.startswith("[") and first.endswith(("[", ","))
    is_open = bool(rest) and first.startswith("{") and first.endswith(("{", "[", ","))
    return is_open or first.startswith("[")


def _spread(source: Source) -> Iterator[tuple[int, Any]]:
    """The records of an array, or indented ones, with few in memory at a time.

    ijson would stop at one bad byte or at the NaN that Python writes, and gives no lines.
    """
    limits, in_array = source.limits, source.head.lstrip().startswith("[")
    held: list[str] = []
    size = tried = column = 0
    line = 1
    try:
        for count, piece in enumerate(chain(source.pieces(lenient=True), [None])):
            held.append((piece or "").replace("[", " ", in_array and count == 0))
            limits.check_record(size := size + len(held[-1]), None)
            if piece is not None and size < 2 * tried:  # so all tries cost twice the last
                continue
            text, done = "".join(held), 0
            while found := _NEXT.search(text, done):
                start = found.start()
                line, done = line + text.count("\n", done, start), start
                if in_array and text[start] == "]" and not text[start + 1 :].strip():
                    break
                try:
                    with _within(limits):
                        value, end = _DECODER.raw_decode(text, start)
                except json.JSONDecodeError as error:
                    is_cut = error.pos > len(text) - _LONGEST_TOKEN or "Unterminated" in error.msg
                    if is_cut and piece is not None:
                        break
                    line += text.count("\n", start, error.pos)
                    place = error.colno + column * (error.lineno == 1)
                    raise InputError(_not_json(error, place)) from None
                if end == len(text) and piece is not None and not isinstance(value, dict):
                    break  # a number may go on
                yield line, _bad_bytes(text[start:end], source) or _shallow(value, limits)
                line, done = line + text.count("\n", start, end), end
            ending = text.rfind("\n", 0, done)
            column = done - ending - 1 if ending >= 0 else column + done
            held = [text[done:]]
            size = tried = len(held[0])
        if in_array and held[0].strip() != "]":
            raise InputError("the file does not end with the end of its array; is it truncated?")
    except InputError as error:
        raise InputError(error.message, source.name, error.line or line) from None


def _bad_bytes(text: str, source: Source) -> BadRecordError | None:
    if (fault := source.fault_in(text)) is None:
        return None
    error = BadRecordError(fault)
    with suppress(InputError):
        error.record = parse(SURROGATE.sub("\ufffd", text), source.limits)
    return error


def _not_json(error: json.JSONDecodeError, column: int) -> str:
    return f"not JSON: {error.msg.removesuffix(' at')} at column {column}"


@contextmanager
def _within(limits: Limits) -> Iterator[None]:
    """Python's own limits, as errors of the input."""
    try:
        yield
    except json.JSONDecodeError:
        raise
    except ValueError:
        raise InputError("not JSON: a number has too many digits") from None
    except RecursionError:
        limits.check_nesting(sys.getrecursionlimit() // 2, None)
        raise InputError("nested more deeply than Python can read") from None


def _shallow(value: Any, limits: Limits) -> Any:
    level, depth = [value], 0
    while level := [item for item in level if isinstance(item, dict | list)]:
        limits.check_nesting(depth := depth + 1, None)
        level = [x for item in level for x in (item.values() if isinstance(item, dict) else item)]
    return value
