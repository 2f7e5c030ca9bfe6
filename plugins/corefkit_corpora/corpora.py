"""The corpora: their GitHub repositories, splits and licences, and the order of their documents."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import ClassVar
from urllib.parse import quote

from attrs import evolve, frozen

from corefkit.contracts import Download, Selection
from corefkit.document import Chain, Document
from corefkit.errors import UsageError

Read = Callable[[Path, str], Iterator[Document]]
CHECKSUMS = Path(__file__).with_name("checksums.tsv")
"""Each file's path below the data folder, its size and its SHA-256."""


@frozen
class Repository:
    """A repository whose folder `below` is laid out as `folder` of the data folder."""

    name: str
    commit: str
    folder: str
    below: str = ""

    def url(self, path: str) -> str:
        """The address of a file, from its path in `folder`."""
        root = f"https://raw.githubusercontent.com/{self.name}/{self.commit}"
        return f"{root}/{self.below}{quote(path)}"

    def downloads(self, *prefixes: str) -> list[Download]:
        """The files whose paths in `folder` start with one of the prefixes."""
        wanted = tuple(f"{self.folder}/{prefix}" for prefix in prefixes)
        rows = (line.split("\t") for line in CHECKSUMS.read_text("utf-8").splitlines())
        return [
            Download(self.url(path.removeprefix(f"{self.folder}/")), path, sha256, int(size))
            for path, size, sha256 in rows
            if path.startswith(wanted)
        ]


_GUM = Repository("amir-zeldes/gum", "72ce5ac14978a324c2fd18d49484e65292cbe316", "gum")
_SPOKEN = {"conversation", "court", "interview", "podcast", "speech", "vlog"}
_WRITTEN = {"academic", "bio", "essay", "fiction", "letter", "news", "textbook", "voyage", "whow"}
_NON_COMMERCIAL = {"essay", "fiction", "letter", "podcast", "whow"}
_GENRES = {
    None: _SPOKEN | _WRITTEN,
    "permissive": (_SPOKEN | _WRITTEN) - _NON_COMMERCIAL,
    "spoken": _SPOKEN,
    "written": _WRITTEN,
}
_LITBANK = Repository("dbamman/litbank", "3e50db0ffc033d7ccbb94f4d88f6b99210328ed8", "litbank")
_LITBANK_FOLDS = Repository(
    "dbamman/lrec2020-coref", "e30de53743d36d1ea2c9e7292c69477fa332713c", "litbank", "data/"
)
_BENCHMARK_NOVEL = "1342_pride_and_prejudice_brat"
_GAP = Repository(
    "google-research-datasets/gap-coreference", "83135f26025cdd705c04f77e940d0c9201116b80", "gap"
)
_GAP_ROWS = {None: (0, None), "fit": (0, 1600), "tune": (1600, None)}
_EWT = Repository(
    "UniversalDependencies/UD_English-EWT", "15d613d8447b3478787d4c278730a1e48a945efb", "ewt"
)
_TNE = Repository("yanaiela/TNE", "cf4a605366c29c39270b972c90421e3aeecf425e", "tne")
_TNE_TRAIN = "data/train-v1.1.jsonl.gz"
_TNE_BLOB = "5b647cdd9735cd77b2642a9eb744d57733edf426"
_TNE_MOST_BYTES = 25_000_000
_TNE_BUNDLED = 1500
_CRAFT = Repository("UCDenver-ccp/CRAFT", "2abe82b8bb8089448b84937d5f61d8c218011322", "craft")
_CRAFT_OPENING = 10_000


@frozen
class Gum:
    """Fifteen genres with UD trees, entity types, and coreference with singletons.

    The reddit documents are published without their text, and GENTLE is a corpus of its own. Both
    are left out.
    """

    credit: ClassVar[str] = "GUM (Zeldes 2017), by the annotators listed in its LICENSE.txt"
    splits: ClassVar = ("train", "dev", "test")
    subsets: ClassVar = ("permissive", "spoken", "written")
    _folder: ClassVar[str] = "dep"
    _guidelines: ClassVar[str] = "gum"

    def licence(self, selection: Selection) -> str:
        """The texts' terms go by genre."""
        if _GENRES[selection.subset] & _NON_COMMERCIAL:
            return "annotations CC BY 4.0; texts by genre, some for non-commercial use only"
        return "annotations CC BY 4.0; texts by genre, none restricted to non-commercial use"

    def downloads(self) -> list[Download]:
        return _GUM.downloads(f"{self._folder}/", "splits.md", "LICENSE.txt")

    def documents(self, root: Path, selection: Selection, read: Read) -> Iterator[Document]:
        """In the order of their names, each with its `genre` among its fields."""
        for name in sorted(_listed(root / "gum" / "splits.md", selection.split)):
            genre = name.split("_")[1]
            if genre in _GENRES[selection.subset]:
                for document in read(root / "gum" / self._folder / f"{name}.conllu", "corefud"):
                    fields = {**document.fields, "genre": genre}
                    yield evolve(document, guidelines=self._guidelines, fields=fields)


@frozen
class OntoGum(Gum):
    """GUM's texts under the OntoNotes guidelines: no singletons and no entity types."""

    credit: ClassVar[str] = f"OntoGUM (Zhu, Pradhan and Zeldes 2021), derived from {Gum.credit}"
    _folder: ClassVar[str] = "coref/ontogum/conllu"
    _guidelines: ClassVar[str] = "ontonotes"


def _listed(splits: Path, split: str) -> Iterator[str]:
    """The documents that `splits.md` lists under a heading."""
    heading = None
    for words in map(str.split, splits.read_text("utf-8").splitlines()):
        match words:
            case ["##", title]:
                heading = title
            case ["*", name] if heading == split and name.startswith("GUM_"):
                yield name


@frozen
class LitBank:
    """The openings of 100 novels: people, places, organisations and vehicles, with singletons."""

    credit: ClassVar[str] = "LitBank (Bamman, Lewke and Mansoor 2020)"
    splits: ClassVar = ("train", "dev", "test")
    subsets: ClassVar = ("bundled",)
    variants: ClassVar = tuple("0123456789")

    def licence(self, selection: Selection) -> str:
        return "CC BY 4.0"

    def downloads(self) -> list[Download]:
        return _LITBANK.downloads("coref/conll/") + _LITBANK_FOLDS.downloads(
            "litbank_tenfold_splits/"
        )

    def documents(self, root: Path, selection: Selection, read: Read) -> Iterator[Document]:
        """In the order of their names. `bundled` lacks the novel that the benchmarks resolve."""
        fold = root / "litbank" / "litbank_tenfold_splits" / (selection.variant or "0")
        listed = (fold / f"{selection.split}.ids").read_text("utf-8").split()
        for name in sorted(Path(file).stem for file in listed):
            if selection.subset != "bundled" or name != _BENCHMARK_NOVEL:
                path = root / "litbank" / "coref" / "conll" / f"{name}.conll"
                for document in read(path, "conll2012"):
                    yield evolve(document, guidelines="litbank")


@frozen
class Gap:
    """Wikipedia passages that each judge one pronoun against two names, balanced by gender."""

    credit: ClassVar[str] = "GAP (Webster, Recasens, Axelrod and Baldridge 2018)"
    splits: ClassVar = ("development", "validation")
    subsets: ClassVar = ("fit", "tune")

    def licence(self, selection: Selection) -> str:
        return "Apache-2.0"

    def downloads(self) -> list[Download]:
        return _GAP.downloads("")

    def documents(self, root: Path, selection: Selection, read: Read) -> Iterator[Document]:
        """In the order of the table. `fit` is the first 1,600 passages and `tune` the last 400."""
        if selection.subset and selection.split != "development":
            raise UsageError(f"only gap:development has the subset {selection.subset!r}")
        passages = read(root / "gap" / f"gap-{selection.split}.tsv", "gap")
        yield from islice(passages, *_GAP_ROWS[selection.subset])


@frozen
class Ewt:
    """Blogs, mail, reviews and forums with UD trees. It has no coreference."""

    credit: ClassVar[str] = "UD English EWT (Silveira et al. 2014)"
    splits: ClassVar = ("train", "dev", "test")

    def licence(self, selection: Selection) -> str:
        return "CC BY-SA 4.0"

    def downloads(self) -> list[Download]:
        return _EWT.downloads("")

    def documents(self, root: Path, selection: Selection, read: Read) -> Iterator[Document]:
        return read(root / "ewt" / f"en_ewt-ud-{selection.split}.conllu", "corefud")


@frozen
class Tne:
    """News articles with chains of base noun phrases, and no possessive pronouns or "it"."""

    credit: ClassVar[str] = "TNE (Elazar, Basmov, Goldberg and Tsarfaty 2022)"
    splits: ClassVar = ("train", "dev")
    subsets: ClassVar = ("bundled",)

    def licence(self, selection: Selection) -> str:
        return "annotations MIT; texts CC BY"

    def downloads(self) -> list[Download]:
        train = Download(_TNE.url(_TNE_TRAIN), f"tne/{_TNE_TRAIN}", "", _TNE_MOST_BYTES, _TNE_BLOB)
        return [train, *_TNE.downloads("")]

    def documents(self, root: Path, selection: Selection, read: Read) -> Iterator[Document]:
        """In the order of the file. `bundled` is the first 1,500 articles."""
        articles = read(root / "tne" / "data" / f"{selection.split}-v1.1.jsonl.gz", "tne")
        yield from islice(articles, _TNE_BUNDLED if selection.subset else None)


@frozen
class Craft:
    """Biomedical articles, annotated under an adaptation of the OntoNotes guidelines."""

    credit: ClassVar[str] = "CRAFT (Cohen et al. 2017)"
    splits: ClassVar = ("train", "dev")
    subsets: ClassVar = ("openings",)

    def licence(self, selection: Selection) -> str:
        return "CC BY 3.0; each text's authors are in its .copyright file"

    def downloads(self) -> list[Download]:
        return _CRAFT.downloads("")

    def documents(self, root: Path, selection: Selection, read: Read) -> Iterator[Document]:
        """In the order of their names. `openings` has the paragraphs of 10,000 characters."""
        listed = root / "craft" / "articles" / "ids" / f"craft-ids-{selection.split}.txt"
        folder = root / "craft" / "coreference-annotation" / "knowtator-2"
        for name in sorted(listed.read_text("utf-8").split()):
            for article in read(folder / f"{name}.xml", "knowtator"):
                article = _opening(article) if selection.subset else article
                yield evolve(article, guidelines="ontonotes")


def _opening(article: Document) -> Document:
    text = article.text[: article.text.rfind("\n", 0, _CRAFT_OPENING)]
    inside = (tuple(m for m in chain.mentions if m.end <= len(text)) for chain in article.chains)
    return evolve(article, text=text, chains=tuple(Chain(some) for some in inside if len(some) > 1))
