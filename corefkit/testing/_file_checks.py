"""What holds for the components that stand for files: readers, writers, corpora and models."""

import re
import tempfile
import warnings
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath

from corefkit._io.reading import read
from corefkit._io.writing import write
from corefkit._pipeline.resolver import load
from corefkit.contracts import Selection
from corefkit.document import Document
from corefkit.errors import CorefkitError, CorefkitWarning, InputError
from corefkit.source import Source
from corefkit.testing._checks import (
    BreachError,
    Checks,
    NoSampleError,
    NotApplicableError,
    require,
    require_sound,
)
from corefkit.testing._samples import sample_documents

_PROSE = {"prose.txt": "  Zoë met Tom at the 🏛 café.\n\nShe thanked him.\n"}
_FOREIGN = {"empty": "", **_PROSE, "record.json": '{"a": [1, ', "page.xml": "<a>\t#\n"}
_DAMAGE: dict[str, Callable[[bytes], bytes]] = {
    "a stray line": lambda text: text.replace(b"\n", b"\n?\n", 2) + b"\n?",
    "nothing in it": lambda text: b"",
    "its first third only": lambda text: text[: len(text) // 3],
    "its second half only": lambda text: text[len(text) // 2 :],
}


class ReaderChecks(Checks):
    """It is tried on the samples given and on its own `examples`.

    With neither, it gets whichever it recognises of a plain text and of the writers' files.
    """

    MEMBERS = ("recognises, read",)

    def recognises(self) -> None:
        """It is between 0 and 1 sure of any file, and more than 0 sure of one of its samples."""
        own = list(map(self._sureness, self._given))
        for sureness in (*own, *map(self._sureness, self._saved("foreign", _FOREIGN))):
            require(0 <= sureness <= 1, f"it is {sureness} sure of a file")
        require(not own or max(own) > 0, "it recognises none of its samples")

    def offsets(self) -> None:
        """Its mentions, tokens and turns lie where their offsets say."""
        for path in self._files:
            documents = self._read(path, path.name)
            require(documents, f"it finds no document in {path.name}")
            for document in documents:
                require(document.error is None, document.error or "")

    def repeats(self) -> None:
        """One reader gives the same documents each time that it reads a file."""
        reader = self._build()
        for path in self._files:
            first, second = (list(reader.read(Source(path))) for _ in range(2))
            require(first == second, f"{path.name} gives other documents the second time")

    def line_endings(self) -> None:
        """CRLF and a byte-order mark in a text file change no word or mention, or give an error."""
        for path in filter(_is_text, self._files):
            copy = self._altered(path, lambda text: BOM_UTF8 + re.sub(b"\r*\n", b"\r\n", text))
            with suppress(CorefkitError):
                documents = self._read(copy, f"{path.name} with CRLF")
                alike = _gist(documents) == _gist(self._read(path, path.name))
                refused = any(document.error for document in documents)
                require(alike or refused, f"{path.name} is misread with CRLF")

    def damage(self) -> None:
        """A file that is cut short, or has a stray line, gives sound documents or an InputError."""
        for path in self._files:
            for what, change in _DAMAGE.items():
                try:
                    with suppress(CorefkitError):
                        self._read(self._altered(path, change), f"{path.name} with {what}")
                except BreachError:
                    raise
                except Exception as error:
                    fault = f"{path.name} with {what} raises {error!r}, not an InputError"
                    raise BreachError(fault) from error

    @cached_property
    def _given(self) -> list[Path]:
        return [*self.samples, *self._saved("examples", getattr(self._build(), "examples", {}))]

    @cached_property
    def _files(self) -> list[Path]:
        offered = self._given or [*self._saved("prose", _PROSE), *self._written()]
        if files := [path for path in offered if self._sureness(path) > 0] or self._given:
            return files
        raise NoSampleError("no file of its format: give it `examples`, or a sample")

    def _written(self) -> Iterator[Path]:
        """The sample, as the writer of the reader's name writes it, or else as each writer does."""
        names = self.registry.names("writer")
        for name in [self.entry.name] if self.entry.name in names else names:
            folder = self.folder / "written" / name
            # A writer's faults are not at issue.
            with suppress(Exception), warnings.catch_warnings(action="ignore"):
                write(sample_documents([0, 1]), f"{folder}/", format=name, registry=self.registry)
                yield from sorted(folder.iterdir())

    def _saved(self, folder: str, texts: Mapping[str, str | bytes]) -> list[Path]:
        (place := self.folder / folder).mkdir(exist_ok=True)
        for name, text in texts.items():
            (place / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return [place / name for name in texts]

    def _altered(self, path: Path, change: Callable[[bytes], bytes]) -> Path:
        """A changed copy of a file, beside copies of the files that are read along with it."""
        along = getattr(self._build(), "companions", lambda _: ())(path)
        self._saved("altered", {Source(p).filename: _content(p) for p in along if p.is_file()})
        return self._saved("altered", {Source(path).filename: change(_content(path))})[0]

    def _sureness(self, path: Path) -> float:
        return float(self._build().recognises(Source(path)))

    def _read(self, path: Path, name: str) -> list[Document]:
        """The file's documents, which must be sound."""
        with warnings.catch_warnings(action="ignore", category=CorefkitWarning):
            documents = list(self._build().read(Source(path)))
        for document in documents:
            require_sound(document, name)
        return documents


class WriterChecks(Checks):
    """It writes its own `examples`, or else the sample."""

    MEMBERS = ("extensions, write", "files")

    def extensions(self) -> None:
        """Its extensions are a tuple of lower-case endings of file names."""
        endings = getattr(self._build(), "extensions", ())
        sound = isinstance(endings, tuple) and all(e and e == e.lower() for e in endings)
        require(sound, f"they are {endings!r}")

    def repeats(self) -> None:
        """It writes something of documents that come one by one, and the same each time."""
        first, second = (
            {path.name: path.read_bytes() for path in self._written().rglob("*") if path.is_file()}
            for _ in range(2)
        )
        require(any(first.values()), "it writes nothing")
        require(first == second, "it writes the same documents differently the second time")

    def round_trip(self) -> None:
        """The reader of the same name finds the chains that it wrote, unless it `lacks` them."""
        name, lacks = self.entry.name, getattr(self._build(), "lacks", ())
        if name not in self.registry.names("reader") or "chains" in lacks:
            raise NotApplicableError
        with warnings.catch_warnings(action="ignore", category=CorefkitWarning):
            back = list(read(self._written(), format=name, registry=self.registry))
        lost = _chains(self._documents()) ^ _chains(back)
        require(not lost, f"the chain {min(lost, default='')} is lost or changed")

    def _documents(self) -> list[Document]:
        return list(getattr(self._build(), "examples", None) or sample_documents())

    def _written(self) -> Path:
        folder, documents = Path(tempfile.mkdtemp(dir=self.folder)), iter(self._documents())
        options = {key: value for key, value in self.spec.items() if key != "name"}
        with warnings.catch_warnings(action="ignore", category=CorefkitWarning):
            write(
                documents, folder, format=self.entry.name, options=options, registry=self.registry
            )
        return folder


class CorpusChecks(Checks):
    """Nothing is downloaded."""

    MEMBERS = ("credit, splits, licence, downloads, documents",)

    def terms(self) -> None:
        """It has a credit, and splits that each have a licence."""
        corpus = self._build()
        require(corpus.credit, "it credits nobody")
        require(isinstance(corpus.splits, tuple) and corpus.splits, "its splits must be a tuple")
        for split in corpus.splits:
            require(corpus.licence(Selection(split)), f"its split {split} has no licence")

    def downloads(self) -> None:
        """Each file has a SHA-256, and a place of its own below the data folder."""
        files = self._build().downloads()
        require(len({file.path for file in files}) == len(files), "two files have one path")
        for file in files:
            path = PurePosixPath(file.path)
            require(not path.is_absolute() and ".." not in path.parts, f"{path} leaves the folder")
            summed = file.git_blob or re.fullmatch("[0-9a-f]{64}", file.sha256)
            require(summed, f"{path} has no SHA-256")


class ModelChecks(Checks):
    """A named model."""

    MEMBERS = ("path, priority",)

    def resolves(self) -> None:
        """Its file loads and resolves a document, with any strategy that it is named after."""
        named, name = self._build(), self.entry.name
        require(isinstance(named.priority, int | float), "its priority is not a number")
        strategy = name if name in self.registry.names("strategy") else None
        resolver = load(named.path, strategy=strategy, registry=self.registry)
        recipe, document = resolver._pipeline.recipe, sample_documents([0])[0]
        given = "given" in (recipe.mentions, recipe.syntax)
        require_sound(resolver(document if given else Document(document.text)), "its result")


def _is_text(path: Path) -> bool:
    with suppress(InputError):
        return Source(path).record() is not None
    return False


def _content(path: Path) -> bytes:
    """A text file as UTF-8, and any other as it is."""
    return Source(path).record().encode() if _is_text(path) else Source(path).bytes()


def _gist(documents: list[Document]) -> list[object]:
    return [
        (one.text.split(), [[m.text.split() for m in chain.mentions] for chain in one.chains])
        for one in documents
    ]


def _chains(documents: list[Document]) -> set[tuple[str, ...]]:
    """The chains of two mentions or more. A format of tokens may not keep the spaces."""
    return {
        tuple(sorted("".join(mention.text.split()) for mention in chain.mentions))
        for document in documents
        for chain in document.chains
        if len(chain.mentions) > 1
    }
