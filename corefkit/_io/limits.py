"""How much input is taken before it is refused."""

from collections.abc import Iterable
from typing import Any, Self

from attrs import fields_dict, frozen

from corefkit.errors import InputError, UsageError
from corefkit.options import option

_ANNOTATION_ALLOWANCE = 40  # a CoNLL-U file of GUM is some 30 times as long as its text


@frozen
class Limits:
    """The limits on input. Each is raised like an option of the reader."""

    max_characters: int = option(6_000_000, "Characters in a document.", low=1)
    max_nesting: int = option(200, "Depth of nesting in JSON, markup and mentions.", low=1)
    max_unpacked: int = option(8 * 2**30, "Bytes that a compressed file unpacks to.", low=1)

    @classmethod
    def taken_from(cls, settings: dict[str, Any], prefix: str = "") -> Self:
        """The limits that some settings name. Those settings are removed."""
        from corefkit._runtime.plugins.components import checked

        names = [name for name in fields_dict(cls) if prefix + name in settings]
        try:
            return cls(**{name: checked(settings.pop(prefix + name), int, name) for name in names})
        except ValueError as error:
            raise UsageError(str(error)) from error

    def check_characters(self, count: int, path: str | None, line: int | None = None) -> None:
        """Refuse a text that is too long."""
        if count > self.max_characters:
            raise self._past("max_characters", "characters in a document", path, line)

    def check_record(self, count: int, path: str | None, line: int | None = None) -> None:
        """Refuse a text with its annotation that is too long for the text to be within limits."""
        if count > self.max_characters * _ANNOTATION_ALLOWANCE:
            what = f"characters in a document, or {_ANNOTATION_ALLOWANCE} times that in its record"
            raise self._past("max_characters", what, path, line)

    def check_nesting(self, depth: int, path: str | None, line: int | None = None) -> None:
        """Refuse JSON or markup that nests too deeply."""
        if depth > self.max_nesting:
            raise self._past("max_nesting", "levels of nesting", path, line)

    def check_mentions(
        self, spans: Iterable[tuple[int, int]], path: str | None, line: int | None = None
    ) -> None:
        """Refuse spans of which too many cover one place. Ask before each gets its own text."""
        spans = [(start, end) for start, end in spans if start < end]
        starts, ends = sorted(start for start, _ in spans), sorted(end for _, end in spans)
        if any(start < end for start, end in zip(starts[self.max_nesting :], ends, strict=False)):
            raise self._past("max_nesting", "levels of nesting in mentions", path, line)

    def check_unpacked(self, size: int, path: str | None) -> None:
        """Refuse a compressed file that unpacks to too much."""
        if size > self.max_unpacked:
            raise self._past("max_unpacked", "unpacked bytes", path, None)

    def _past(self, name: str, what: str, path: str | None, line: int | None) -> InputError:
        limit = f"{getattr(self, name):,} {what}"
        return InputError(f"past the limit of {limit}; --set reader.{name}=N raises it", path, line)
