"""The JSON that Label Studio exports and imports: an array of tasks.

A task has its text in `data`, and `annotations` or `predictions`. The `result` of each lists
regions (`"type": "labels"`, with `start`, `end`, `text` and `labels` in their `value`) and the
relations between them (`"type": "relation"`, with `from_id`, `to_id` and perhaps `labels`).
"""

import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from html import escape
from pathlib import Path
from typing import Any, ClassVar, TextIO

from attrs import frozen

from corefkit.document import Chain, Document, Origin, Span
from corefkit.errors import InputError, warn
from corefkit.source import Limits, Source
from corefkit_formats.chains import (
    UNTYPED,
    Faults,
    is_coreference,
    linked_chains,
    mention_of,
    relations_option,
    skip_broken_option,
    warn_of_relations,
)
from corefkit_formats.losses import DETAILS, EMPTY_NODES, GAPS_FILLED, WORDLESS, Losses
from corefkit_formats.offsets import Shift, best_counting, countings, trimmed
from corefkit_formats.records import record_fields
from corefkit_formats.records.json_values import dump, json_documents, looks_like_json

_CONFIGURATION_FILE = "labeling_config.xml"
_RESULTS = re.compile(r'"(?:annotations|predictions|completions)"\s*:\s*\[')
_REGION = re.compile(r'"from_name"\s*:')
_CONFIGURATION = """\
<View>
  <Relations>
    <Relation value="Coreference"/>
  </Relations>
  <Labels name="label" toName="text">
{labels}
  </Labels>
  <Text name="text" value="$text"/>
</View>
"""


@frozen
class LabelStudioReader:
    """Label Studio's JSON: labelled regions of a text, with relations between them."""

    text_field: str = record_fields.text_field_option()
    relations: str | None = relations_option()
    skip_broken: bool = skip_broken_option()

    @staticmethod
    def companions(path: Path) -> list[Path]:
        """The labelling configuration beside a file of tasks is no document."""
        return [path.with_name(_CONFIGURATION_FILE)] if path.suffix == ".json" else []

    def recognises(self, source: Source) -> float:
        """By a list of annotations, with regions in it or after a text that lies in `data`."""
        head = source.head
        if not looks_like_json(head):
            return 0
        if _RESULTS.search(head) and _REGION.search(head):
            return 0.9
        text = re.search(r'("data"\s*:\s*\{[^{}]{0,2000}?)?"text"\s*:', head)
        return 0.85 if text and text[1] and head.lstrip().startswith("[") else 0

    def read(self, source: Source) -> Iterator[Document]:
        return json_documents(source, partial(self._document, source.limits))

    def _document(
        self, limits: Limits, task: dict[str, Any], unnamed: str, origin: Origin
    ) -> Document:
        data = task.get("data") if self.text_field not in task else task
        if not isinstance(data, dict):
            raise InputError("the task is not a JSON object with an object as its data")
        texts = [name for name, value in data.items() if isinstance(value, str) and name != "id"]
        field = record_fields.find_field(self.text_field, texts)
        if field is None and len(texts) != 1:
            raise InputError(record_fields.no_such_field(self.text_field, "--text-field", texts))
        field = field or texts[0]
        text = record_fields.whole_characters(data[field], origin)
        own = {field, "id", "annotations", "predictions", "completions"}
        id = str(data.get("id", task.get("id", unnamed)))
        chains = self._chains(text, _result(task, origin), origin, limits)
        fields = {name: value for name, value in data.items() if name not in own}
        return Document(text, id, chains, fields=fields, origin=origin)

    def _chains(
        self, text: str, result: list[dict[str, Any]], origin: Origin, limits: Limits
    ) -> tuple[Chain, ...]:
        faults = Faults(origin.name, self.skip_broken)
        regions: dict[str, dict[str, Any]] = {}  # several items may describe one region
        for number, item in enumerate(result):
            if isinstance(value := item.get("value"), dict) and "start" in value:
                id = str(item.get("id", number))
                regions[id] = {**value, **regions.get(id, {})} if "labels" not in value else value
        shift = best_counting(
            countings(text), lambda s: sum(not _span(text, r, s) for r in regions.values())
        )
        spans = {id: span for id, region in regions.items() if (span := _span(text, region, shift))}
        for id in (id for id in regions if id not in spans):
            words = repr(regions[id].get("text", "a mention"))[:60]
            faults.report(f"the text does not have {words} at the offsets of {id}", origin.line)
        limits.check_mentions(spans.values(), origin.name, origin.line)
        links, ignored = [], set()
        for item in (item for item in result if item.get("type") == "relation"):
            ends = str(item.get("from_id")), str(item.get("to_id"))
            if (names := _labels(item)) and not is_coreference(names, self.relations):
                ignored.update(names)
            elif missing := [id for id in ends if id not in regions]:
                faults.report(f"a relation names {missing[0]}, which is no region", origin.line)
            else:
                links.append(ends)
        if not links:
            warn_of_relations(ignored, origin.name)
        mentions = {id: mention_of(text, [span]) for id, span in spans.items()}
        types = {id: next((x for x in _labels(regions[id]) if x != UNTYPED), None) for id in spans}
        return linked_chains(mentions, links, types.get)


def _result(task: dict[str, Any], origin: Origin) -> list[dict[str, Any]]:
    """That of the ground truth, or else of the last annotation, or else of the last prediction."""
    for name in ("annotations", "completions", "predictions"):
        listed = task.get(name)
        given = [x for x in (listed if isinstance(listed, list) else ()) if isinstance(x, dict)]
        given = [one for one in given if not one.get("was_cancelled")]
        if given := [one for one in given if one.get("ground_truth")] or given:
            if len(given) > 1:
                message = f"the task has {len(given)} {name}; the last is read"
                warn(message, origin.name, origin.line)
            result = given[-1].get("result", [])
            if not isinstance(result, list) or not all(isinstance(x, dict) for x in result):
                raise InputError(f"the result of the task's {name} is not a list of objects")
            return result
    return []


def _labels(item: dict[str, Any]) -> list[str]:
    return list(map(str, labels)) if isinstance(labels := item.get("labels"), list) else []


def _span(text: str, region: dict[str, Any], shift: Shift) -> Span | None:
    """Where a region lies, if the text has its words there."""
    if not all(isinstance(region.get(edge), int) for edge in ("start", "end")):
        return None
    start, end = shift(region["start"]), shift(region["end"])
    if not 0 <= start < end <= len(text) or text[start:end].isspace():
        return None
    found = text[start:end]  # Label Studio quotes a line break as a backslash and an n
    words = {re.sub(r"\s|\\n", "", str(one)) for one in (found, region.get("text") or found)}
    return trimmed(text, start, end) if len(words) == 1 else None


@frozen
class LabelStudioWriter:
    """Label Studio's JSON, and in a folder also its labelling configuration."""

    extensions: ClassVar = (".label-studio.json",)
    keeps: ClassVar = (_CONFIGURATION_FILE,)
    lacks: ClassVar = ("tokens", "syntax", "speakers", *DETAILS)

    def write(self, documents: Iterable[Document], stream: TextIO) -> None:
        """Write one array, with a task on each line."""
        _write(documents, stream, set())

    def files(self, documents: Iterable[Document]) -> Iterator[tuple[Path, str]]:
        """The tasks, then the configuration that declares their labels."""
        _write(documents, tasks := io.StringIO(), labels := {UNTYPED})
        yield Path("tasks.json"), tasks.getvalue()
        lines = (f'    <Label value="{escape(label)}"/>' for label in sorted(labels))
        yield Path(_CONFIGURATION_FILE), _CONFIGURATION.format(labels="\n".join(lines))


def _write(documents: Iterable[Document], stream: TextIO, labels: set[str]) -> None:
    losses = Losses("label-studio")
    renamed: set[str] = set()
    stream.write("[")
    for number, document in enumerate(losses.over(documents, fields=True)):
        labels.update(chain.type for chain in document.chains if chain.type)
        data = record_fields.with_fields(
            {"text": document.text, "id": document.id}, document.fields, renamed
        )
        prediction = {"model_version": "corefkit", "result": list(_prediction(document, losses))}
        stream.write("," * bool(number) + "\n" + dump({"data": data, "predictions": [prediction]}))
    stream.write("\n]\n")


def _prediction(document: Document, losses: Losses) -> Iterator[dict[str, Any]]:
    """Each mention as a region, and its link to the one before it."""
    for number, chain in enumerate(document.chains, 1):
        previous = None
        for position, mention in enumerate(chain.mentions, 1):
            if not mention.text.strip():
                losses.add(WORDLESS)
                continue
            if mention.parts:
                losses.add(GAPS_FILLED)
            if mention.empty_nodes:
                losses.add(EMPTY_NODES)
            id = f"e{number}m{position}"
            value = {"start": mention.start, "end": mention.end, "text": mention.text}
            value["labels"] = [chain.type or UNTYPED]
            yield {
                "id": id,
                "type": "labels",
                "from_name": "label",
                "to_name": "text",
                "value": value,
            }
            if previous:
                link = {"from_id": id, "to_id": previous, "direction": "right"}
                yield {"type": "relation", **link, "labels": ["Coreference"]}
            previous = id
