"""How much input is taken before it is refused."""

from attrs import frozen

from corefkit.errors import InputError
from corefkit.options import option

_ANNOTATION_ALLOWANCE = 40  # a CoNLL-U file of GUM is some 30 times as long as its text


@frozen
class Limits:
    """The limits on input. Each is raised like an option of the reader."""

    max_characters: int = option(6_000_000, "Characters in a document.", low=1)
    max_nesting: int = option(200, "Depth of nesting in JSON and markup.", low=1)
    max_unpacked: int = option(8 * 2**30, "Bytes that a compressed file unpacks to.", low=1)

    def check_characters(self, count: int, path: str | None, line: int | None = None) -> None:
        """Refuse a text that is too long."""
        if count > self.max_characters:
            raise self._past("max_characters", "characters in a document", path, line)

    def check_record(self, count: int, path: str | None, line: int | None = None) -> None:
        """Refuse a text with its annotation that is too long for the text to be within limits."""
        self.check_characters(count // _ANNOTATION_ALLOWANCE, path, line)

    def check_nesting(self, depth: int, path: str | None, line: int | None = None) -> None:
        """Refuse JSON or markup that nests too deeply."""
        if depth > self.max_nesting:
            raise self._past("max_nesting", "levels of nesting", path, line)

    def check_unpacked(self, size: int, path: str | None) -> None:
        """Refuse a compressed file that unpacks to too much."""
        if size > self.max_unpacked:
            raise self._past("max_unpacked", "unpacked bytes", path, None)

    def _past(self, name: str, what: str, path: str | None, line: int | None) -> InputError:
        limit = f"{getattr(self, name):,} {what}"
        return InputError(f"past the limit of {limit}; --set reader.{name}=N raises it", path, line)
