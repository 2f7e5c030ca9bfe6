"""One protocol for each kind of plugin.

A component is an attrs class whose fields are its options. One that learns has a `fit` that
returns plain data, a `State`, and a `load` that makes something usable of it. The core stores the
state, so a component never saves itself, and a loaded model is the trained one exactly.

A parser, detector, describer, selector or featurizer may have `needs`, the layers of `Words` that
it reads: "trees", "vectors", both or neither. Without it, it needs trees. A stage that
learns may have `check_training()`, which raises before any work if it lacks a library for that.

An annotator, describer or rewriter that works in one language names it: `only_language = "en"`.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TextIO, runtime_checkable

import numpy as np
from attrs import frozen

from corefkit.arrays import Array, Floats, Ints
from corefkit.candidates import Candidates, Examples, Instances, Verdict
from corefkit.columns import Columns
from corefkit.document import Document, Syntax
from corefkit.gold import Gold, Key
from corefkit.mentions import Mentions
from corefkit.table import Groups, Table
from corefkit.words import Words

if TYPE_CHECKING:
    from corefkit.source import Source

__all__ = [
    "Annotator",
    "Attribution",
    "Classifier",
    "Corpus",
    "Describer",
    "Detector",
    "Download",
    "Edit",
    "Encoder",
    "Explaining",
    "Featurizer",
    "FolderWriter",
    "Learner",
    "Learning",
    "LearningDetector",
    "LearningParser",
    "NamedModel",
    "Parser",
    "Predict",
    "Ranker",
    "RankingLearner",
    "Reader",
    "Refitting",
    "Rewriter",
    "Selection",
    "Selector",
    "State",
    "Strategy",
    "Writer",
]

State = Mapping[str, Any]
"""What was learned: JSON values, NumPy arrays of numbers, and mappings and lists of these.

Tuples come back from a model file as lists.
"""


class Reader(Protocol):
    """Turns a file into documents.

    It may have a static method `companions(path)`, for the files that are read along with one,
    and `examples`, file names with their texts or bytes, for the contract checks to read.
    """

    def recognises(self, source: "Source") -> float:
        """How sure it is, from 0 to 1, that the file is its own.

        The surest reader is used, and that of plain text says 0.01.
        """

    def read(self, source: "Source") -> Iterator[Document]:
        """The file's documents, lazily."""


class Writer(Protocol):
    """Turns documents into a file.

    It may have `styled`, true if it sends escape codes to a terminal, and `lacks`, the layers of a
    document that it cannot hold, such as "tokens" or "chains". It may have `examples`, documents
    for the contract checks, if it cannot write the usual ones.
    """

    @property
    def extensions(self) -> tuple[str, ...]:
        """The endings of file names that ask for this format, the usual one first."""

    def write(self, documents: Iterable[Document], stream: TextIO) -> None:
        """Write each document as it arrives."""


@runtime_checkable
class FolderWriter(Protocol):
    """A writer whose format needs several files. If it has `write` too, that serves one file.

    It may have `keeps`, the names of files that are never replaced, such as a tool's settings.
    """

    def files(self, documents: Iterable[Document]) -> Iterator[tuple[Path, str]]:
        """Each file's path below the output folder, and its text."""


@frozen
class Download:
    """One file of a corpus."""

    url: str
    path: str
    """Where it belongs, below the data folder."""
    sha256: str
    size: int
    git_blob: str | None = None
    """Git's id of the file, in place of an empty `sha256`. `size` is then the most that it has."""


@frozen
class Selection:
    """A part of a corpus: `litbank.3:train:bundled` has a variant, a split and a subset."""

    split: str
    subset: str | None = None
    variant: str | None = None


class Corpus(Protocol):
    """A named data set. It may also have `subsets` and `variants`, as tuples of names."""

    @property
    def credit(self) -> str:
        """Who made it."""

    @property
    def splits(self) -> tuple[str, ...]:
        """The names of its splits."""

    def licence(self, selection: Selection) -> str:
        """The terms of that part."""

    def downloads(self) -> Sequence[Download]:
        """Every file that it needs."""

    def documents(
        self, root: Path, selection: Selection, read: Callable[[Path, str], Iterator[Document]]
    ) -> Iterator[Document]:
        """That part's documents, with their guidelines. `read` takes a file and its format."""


class Annotator(Protocol):
    """Adds the layers that documents lack.

    It may have `identity()`, a few words that change whenever its trained data does. A model
    records them, and warns when they are no longer the same. One that makes no trees has an empty
    tuple as `gives`.

    If it has an option `language`, that follows the recipe's. Texts are checked for their language
    only if it has an option `check_language` that is true.
    """

    def annotate(self, documents: Sequence[Document], training: bool) -> list[Document]:
        """The documents with tokens, sentences and syntax. Layers that they have are kept.

        With `training`, the syntax should be no better than it would be on unseen text.
        """


class Encoder(Protocol):
    """Gives each word its vectors, which every later stage shares.

    It may have `identity()`, a few words that change whenever its vectors would, which a model
    records and insists on. That is asked for when a model is loaded, so it is also the place to
    download what the encoder needs.
    """

    def encode(self, document: Document) -> Array:
        """[tokens, layers, width], for a document that has tokens and sentences."""


class Parser(Protocol):
    """Makes the tags and trees that take the place of the annotator's."""

    def parse(self, words: Words) -> list[Syntax]:
        """The syntax of each document, with one tree for each sentence."""


class LearningParser(Protocol):
    """A parser that learns from those training documents that have trees."""

    def fit(self, words: Words, seed: int) -> State:
        """Learn from words whose tags and trees are the annotated ones."""

    def load(self, state: State) -> Parser:
        """The parser that `fit` described."""


@runtime_checkable
class Refitting(Protocol):
    """A parser, detector or selector that can go on from what it has learned.

    In a recipe with `held_out`, that saves a second full fit. `train --init` needs it too, and
    uses two more methods if the stage has them. `adapting(to_another_language)` gives the stage
    with options that suit a few documents, and `known_guidelines(state)` lists those it learned.
    """

    def refit(self, state: State, *arguments: Any) -> State:
        """Learn more, from the arguments that its `fit` takes."""


class Detector(Protocol):
    """Finds the spans worth resolving."""

    def detect(self, words: Words) -> Mentions:
        """The mentions of a batch."""


@runtime_checkable
class LearningDetector(Protocol):
    """A detector that follows the guidelines of its training data."""

    def fit(self, words: Words, key: Key, seed: int) -> State:
        """Learn from the annotated mentions."""

    def load(self, state: State) -> Detector:
        """The detector that `fit` described."""


@frozen(eq=False)
class Attribution:
    """The quotations of a batch, in order. A chain is given as its first row, and none as -1."""

    first: Ints
    """[quotations]: the first token, which is the opening mark."""
    stop: Ints
    speaker: Ints
    confidence: Floats
    referent: Ints
    """[mentions]: the chain that an "I" or "you" in a quotation surely belongs to."""
    sureness: Floats
    """[mentions]: how likely that is."""


class Describer(Protocol):
    """Fills the mention table.

    It may have `attribute(mentions, chain, listed)`, which returns an `Attribution` once the
    mentions are linked. `chain` has the first row of each mention's chain, and `listed` says which
    mentions are the names of known entities.
    """

    def describe(self, mentions: Mentions) -> Mentions:
        """The same rows, each with its head, form, number, gender, person, type and identity."""


class Selector(Protocol):
    """Chooses the candidates of anaphors."""

    def select(self, mentions: Mentions, anaphors: Ints, gold: Gold | None) -> Candidates:
        """Earlier mentions of each anaphor's document. `gold` is there only in training."""


@runtime_checkable
class Learning(Protocol):
    """A selector or strategy that learns something of its own, before the learner is fitted."""

    def fit(self, mentions: Mentions, gold: Gold, seed: int) -> State:
        """Learn from the annotated chains."""

    def load(self, state: State) -> Any:
        """The selector or strategy that `fit` described."""


class Featurizer(Protocol):
    """Computes named columns. It needs only the methods of the scopes that it has columns for.

    No two columns of a recipe may share a name, and no value may depend on another document.
    """

    def anaphor(self, mentions: Mentions) -> Columns:
        """[mentions]: columns that describe each mention as the one being resolved."""

    def candidate(self, mentions: Mentions) -> Columns:
        """[mentions]: columns that describe each mention as a candidate."""

    def pair(self, candidates: Candidates) -> Columns:
        """[pairs]: columns that relate an anaphor to a candidate."""

    def twin(self, candidates: Candidates, pairs: Columns, first: Ints, second: Ints) -> Columns:
        """[twins]: columns that compare two pairs, given as positions in the `pairs` columns."""


class Classifier(Protocol):
    """A fitted classifier."""

    def predict(self, table: Table) -> Floats:
        """[rows, classes]: probabilities."""


class Ranker(Protocol):
    """A fitted ranker."""

    def score(self, table: Table) -> Floats:
        """[rows]: scores whose softmax within a group gives the probabilities."""


@runtime_checkable
class Explaining(Protocol):
    """A classifier or ranker that can give its reasons."""

    def explain(self, table: Table) -> list[list[tuple[str, float | None]]]:
        """For each row, what decided it, in reading order, each with its weight if it has one."""


class Learner(Protocol):
    """Fits classifiers.

    A classifier or ranker may have `describe()`, which gives what it learned as text for
    `corefkit model info --learned`, and may be `Explaining`.
    """

    def fit(self, table: Table, labels: Ints, seed: int) -> State:
        """Learn labels that run from 0 up. There are at least two, and each of them occurs."""

    def load(self, state: State) -> Classifier:
        """The classifier that `fit` described."""


@runtime_checkable
class RankingLearner(Protocol):
    """A learner that fits rankers too. For any other, the core ranks by a classifier's odds."""

    def fit_ranker(self, table: Table, groups: Groups, seed: int) -> State:
        """Learn to give each group's probability to its correct rows."""

    def load_ranker(self, state: State) -> Ranker:
        """The ranker that `fit_ranker` described."""


Predict = Callable[[Instances], Floats]
"""[instances, classes] probabilities for `Pairs` and `Twins`; [instances] scores for `Sets`."""


class Strategy(Protocol):
    """Casts resolution as a learning problem.

    It may have `work(sizes)`, the instances that it would score for candidate sets of these sizes,
    so that the core can warn of a run of hours.
    """

    def examples(self, candidates: Candidates, gold: Gold, rng: np.random.Generator) -> Examples:
        """The training instances. Every pair that it is given was judged."""

    def decide(self, candidates: Candidates, predict: Predict) -> Verdict:
        """Judge every pair, asking `predict` about instances of the kind that it trained on."""


@frozen
class Edit:
    """Replace `text[start:end]`."""

    start: int
    end: int
    replacement: str


class Rewriter(Protocol):
    """Turns chains into edits to the text.

    If a document has a `history`, its text begins with those messages, each followed by a blank
    line. Edits to them are dropped.
    """

    def edits(self, document: Document, mentions: Mentions) -> Sequence[Edit]:
        """Edits in order, none overlapping. `mentions` describes the spans of the chains."""


class NamedModel(Protocol):
    """A ready model. One named for a strategy is what `--strategy` alone picks.

    With `--model NAME --strategy S`, a model named `NAME-S` is taken if there is one.
    """

    @property
    def path(self) -> Path:
        """Its model file."""

    @property
    def priority(self) -> float:
        """With no model or strategy named, the highest is used. The default model has 4."""
