"""The JSON Lines of the neural resolvers.

A record has a `doc_key` and `sentences`, lists of words. It may have `speakers`, in the same shape,
and `clusters`, whose mentions are `[first, last]` words of the document, counted from 0.
AllenNLP's `document` and Maverick's `tokens` are one list of words, with no sentences.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any, ClassVar, TextIO

from attrs import frozen

from corefkit.document import Chain, Document, Origin, Tokens
from corefkit.errors import InputError, warn
from corefkit.options import option
from corefkit.source import Limits, Source
from corefkit_formats.chains import Faults, chain_of, mention_of, skip_broken_option
from corefkit_formats.conll.conll2012 import ConllLayout
from corefkit_formats.losses import DETAILS, Losses
from corefkit_formats.records import record_fields
from corefkit_formats.records.clusters import is_pair
from corefkit_formats.records.json_values import dump, json_documents, looks_like_json
from corefkit_formats.tokens import (
    forms_of,
    plain_ranges,
    sentence_ranges,
    spell,
    tokens_of,
    turn_of_each,
    turns_of,
)

_SENTENCES = re.compile(r'"sentences"\s*:\s*\[\s*[\[\]]')
_FLAT = re.compile(r'"(?:document|tokens)"\s*:\s*\[\s*["\[]')
_WORDS = ("sentences", "document", "tokens")
_MAVERICK = "clusters_token_offsets"
_PREDICTED = (
    "the chains are read from 'clusters'; --set reader.clusters_field=predicted_clusters reads "
    "those instead, and in score, --set response.clusters_field=predicted_clusters"
)
_TEXT = re.compile(r'"text"\s*:')
_KEY = re.compile(r'"doc_key"\s*:')


@frozen
class E2eReader:
    """The JSON Lines of the neural resolvers: doc_key, sentences, speakers and clusters."""

    clusters_field: str = option("clusters", "The field that holds the chains.")
    skip_broken: bool = skip_broken_option()

    def recognises(self, source: Source) -> float:
        """By lists of words, with a `doc_key` or without a `text`."""
        head = source.head
        if not looks_like_json(head):
            return 0.55 if source.suffix == ".jsonlines" else 0
        if f'"{_MAVERICK}"' in head and _FLAT.search(head):
            return 0.9
        keyed, plain = _KEY.search(head), _TEXT.search(head)
        if _SENTENCES.search(head):
            return 0.9 if keyed or not plain else 0.5
        is_cut = len(head) > 10_000 and "}" not in head  # its clusters may lie past the head
        if _FLAT.search(head) and not plain and ('"clusters"' in head or is_cut):
            return 0.85
        return 0.85 if keyed and not plain and head.count("\n") == 0 else 0

    def read(self, source: Source) -> Iterator[Document]:
        warned = self.clusters_field != "clusters"

        def document(record: dict[str, Any], id: str, origin: Origin) -> Document:
            nonlocal warned
            if "predicted_clusters" in record and not warned:
                warn(_PREDICTED, source.name, origin.line)
                warned = True
            return self._document(record, id, origin, source.limits)

        return json_documents(source, document, "doc_key")

    def _document(
        self, record: dict[str, Any], id: str, origin: Origin, limits: Limits
    ) -> Document:
        listed = (name for name in _WORDS if isinstance(record.get(name), list))
        words_field, clusters_field = next(listed, "sentences"), self.clusters_field
        if clusters_field == "clusters" and "clusters" not in record and _MAVERICK in record:
            clusters_field = _MAVERICK
        for name in sorted({words_field, clusters_field} - {"clusters"} - record.keys()):
            raise InputError(f"no field {name!r} (fields present: {', '.join(record)[:400]})")
        sentences, speakers = record[words_field], record.get("speakers") or []
        if is_flat := words_field != "sentences" and not _is_nested(sentences):
            sentences, speakers = [sentences], speakers and [speakers]
        if not _is_nested(sentences) or not all(isinstance(w, str) for s in sentences for w in s):
            raise InputError(f"{words_field!r} is not a list of {'lists of ' * (not is_flat)}words")
        firsts = list(accumulate((len(words) for words in sentences if words), initial=0))
        forms = [word for words in sentences for word in words]
        text, tokens = spell(forms, None if is_flat else firsts[:-1])
        text = record_fields.whole_characters(text, origin)
        if speakers and (
            not _is_nested(speakers) or list(map(len, speakers)) != list(map(len, sentences))
        ):
            raise InputError(f"'speakers' does not have one entry for each word of {words_field!r}")
        voices = ((None if name is None else str(name), None) for s in speakers for name in s)
        own = ("doc_key", words_field, "speakers", "clusters", clusters_field)
        chains = self._chains(record.get(clusters_field) or [], text, tokens, origin, limits)
        fields = {key: value for key, value in record.items() if key not in own}
        turns = turns_of(tokens, voices)
        return Document(text, id, chains, tokens, turns=turns, fields=fields, origin=origin)

    def _chains(
        self, clusters: Any, text: str, tokens: Tokens, origin: Origin, limits: Limits
    ) -> tuple[Chain, ...]:
        if not _is_nested(clusters):
            raise InputError(f"{self.clusters_field!r} is not a list of lists of mentions")
        pairs = filter(is_pair, (pair for cluster in clusters for pair in cluster))
        limits.check_mentions(((first, last + 1) for first, last in pairs), None)
        faults = Faults(origin.name, self.skip_broken)
        chains = []
        for cluster in clusters:
            spans = []
            for pair in cluster:
                if is_pair(pair) and 0 <= pair[0] <= pair[1] < len(tokens):
                    spans.append((tokens.starts[pair[0]], tokens.ends[pair[1]]))
                else:
                    fault = f"is no range of the {len(tokens)} words"
                    faults.report(f"the mention {dump(pair)[:40]} {fault}", origin.line)
            chains.append(chain_of(mention_of(text, [span]) for span in spans))
        return tuple(chain for chain in chains if chain.mentions)


@frozen
class E2eWriter:
    """The JSON Lines of the neural resolvers."""

    extensions: ClassVar = (".jsonlines",)
    lacks: ClassVar = ("syntax", "addressees", "entity types", *DETAILS)

    def write(self, documents: Iterable[Document], stream: TextIO) -> None:
        losses = Losses("e2e")
        renamed: set[str] = set()
        for document in losses.over(documents, records=True):
            tokens = tokens_of(document)
            forms, sentences = forms_of(document, tokens), sentence_ranges(tokens)
            names = [turn.speaker if turn else "-" for turn in turn_of_each(document, tokens)]
            clusters = [plain_ranges(chain, tokens, losses) for chain in document.chains]
            own: dict[str, Any] = {
                "doc_key": _key(document),
                "sentences": [forms[words.start : words.stop] for words in sentences],
                "speakers": [names[words.start : words.stop] for words in sentences],
                "clusters": [cluster for cluster in clusters if cluster],
            }
            if document.error is not None:
                own["error"] = document.error
            stream.write(dump(record_fields.with_fields(own, document.fields, renamed)) + "\n")


def _key(document: Document) -> str:
    """The neural resolvers call each part of a CoNLL document `NAME_PART`, the first one too."""
    layout = document.origin and document.origin.layout
    return document.id + "_0" * (isinstance(layout, ConllLayout) and layout.part == 0)


def _is_nested(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, list) for item in value)
