"""Reading CoNLL-U, the format under CorefUD.

A row has ten columns. Its ID is a word's number, a range (`1-2`, a multiword token) or a decimal
(`3.1`, an empty node). `# newdoc` begins a document. Of the comments and the MISC column, only
ids, `speaker`, `addressee`, `newpar` and `SpaceAfter` are read: the rest may give answers away.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import define, field

from corefkit.document import Span, Syntax, Tokens, Turn
from corefkit.errors import InputError, warn
from corefkit.source import Source
from corefkit_formats.tokens import Voice, spell, turns_of

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)

ROW_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
NEWDOC = re.compile(r"#\s*newdoc\b(?:\s+id\s*=(.*))?")
_COMMENT = re.compile(r"#\s*(newpar|speaker|addressee)(?:\s+id)?\s*(?:=(.*))?$")


class Node(NamedTuple):
    """A word or an empty node."""

    line: int
    """Its position among the document's lines."""
    word: int
    """Its position among the words; for an empty node, that of the next word."""
    empty: str | None = None
    """An empty node's name, `SENTENCE:ID`."""


@define
class Sentence:
    """The rows of a sentence, each with its position among the document's lines."""

    comments: dict[str, str]
    rows: list[tuple[int, list[str]]] = field(factory=list)
    words: list[list[str]] = field(factory=list)


def split_row(line: str) -> list[str]:
    """A row's cells. Spaces stand for tabs in a row that has none."""
    return line.split("\t") if "\t" in line else line.split(None, MISC)


def blocks(source: Source) -> Iterator[tuple[int, list[str]]]:
    """Each document's lines, with the number of the first."""
    lines: list[str] = []
    start, size, is_stanza = 1, 0, False
    own = 0  # the lines up to the last row or `newdoc`; later comments go with what follows
    for line in source.lines():
        line = line.removeprefix("\ufeff").strip()
        newdoc = line.startswith("#") and NEWDOC.match(line)
        # Stanza writes no `newdoc`, but numbers each document's sentences and chains from 0.
        if own and (newdoc or (is_stanza and line == "# sent_id = 0")):
            blank = max((i + 1 for i in range(own, len(lines)) if not lines[i]), default=own)
            yield start, lines[:blank]
            lines, start, size, own, is_stanza = lines[blank:], start + blank, 0, 0, False
        is_stanza = is_stanza or "coref_chains=" in line
        lines.append(line)
        if newdoc or (line and not line.startswith("#")):
            own = len(lines)
        size += len(line) + 1
        source.limits.check_record(size, source.name, start)
        source.limits.check_characters(len(lines) // 4, source.name, start)  # with comments
    if own:
        yield start, lines


def sentences_of(lines: Sequence[str], path: str, start: int) -> list[Sentence]:
    """The sentences. One ends where the numbering starts again, so blank lines do not matter."""
    sentences: list[Sentence] = []
    comments: dict[str, str] = {}
    for index, line in enumerate(lines):
        if not line or line.startswith("#"):
            if comment := _COMMENT.match(line):
                comments[comment[1]] = (comment[2] or "").strip()
            continue
        cells = split_row(line)
        if len(cells) != 10:
            message = f"a CoNLL-U row has 10 columns, and this has {len(cells)}"
            cut = "; is the file truncated?" if index == len(lines) - 1 else ""
            raise InputError(message + cut, path, start + index)
        if not (match := ROW_ID.fullmatch(cells[ID])):
            raise InputError(f"{cells[ID][:40]!r} is not the ID of a word", path, start + index)
        before = int(match[1]) - (match[2] != ".")  # the words that come before this row
        if not sentences or (before == 0 and sentences[-1].words):
            sentences.append(Sentence(comments))
            comments = {}
        sentence = sentences[-1]
        if before != len(sentence.words) and not (match[2] == "." and before < len(sentence.words)):
            message = f"the row has the ID {cells[ID]}, but follows word {len(sentence.words)}"
            raise InputError(message, path, start + index)
        sentence.rows.append((index, cells))
        if not match[2]:
            sentence.words.append(cells)
    _check_ending(lines, sentences, path, start)
    return [sentence for sentence in sentences if sentence.words]


def _check_ending(lines: Sequence[str], sentences: list[Sentence], path: str, start: int) -> None:
    last = sentences[-1].words if sentences else []
    beyond = any(_head(word) > len(last) for word in last)
    if lines[-1] and (beyond or lines[-1].startswith(("# text ", "# sent_id "))):
        message = "the last sentence is not complete; is the file truncated?"
        raise InputError(message, path, start + len(lines) - 1)


def nodes_of(sentences: Sequence[Sentence]) -> list[tuple[Node, str]]:
    """The words and empty nodes in order, each with its MISC column."""
    nodes, word = [], 0
    for number, sentence in enumerate(sentences):
        for line, cells in sentence.rows:
            if "." in cells[ID]:
                nodes.append((Node(line, word, f"{number}:{cells[ID]}"), cells[MISC]))
            elif "-" not in cells[ID]:
                nodes.append((Node(line, word), cells[MISC]))
                word += 1
    return nodes


def items_of(misc: str) -> dict[str, str]:
    """The values of a MISC column by their names."""
    return dict(item.partition("=")[::2] for item in misc.split("|"))


def span_of(tokens: Tokens, node: Node) -> Span:
    """A word's span. An empty node lies at the end of the word before it in its sentence."""
    if not node.empty:
        return tokens.starts[node.word], tokens.ends[node.word]
    place = tokens.starts[node.word] if ":0." in node.empty else tokens.ends[node.word - 1]
    return place, place


def text_of(sentences: Sequence[Sentence]) -> tuple[str, Tokens, tuple[Turn, ...]]:
    """The text that the forms spell, with its tokens and turns."""
    forms: list[str] = []
    gaps: list[str] = []
    voices: list[Voice] = []
    firsts = []
    for sentence in sentences:
        firsts.append(len(forms))
        forms += [word[FORM] for word in sentence.words]
        gaps += ["\n\n" if "newpar" in sentence.comments else " ", *_gaps_after(sentence)[:-1]]
        voice = sentence.comments.get("speaker"), sentence.comments.get("addressee") or None
        voices += [voice] * len(sentence.words)
    text, tokens = spell(forms, firsts, gaps)
    return text, tokens, turns_of(tokens, voices)


def _gaps_after(sentence: Sentence) -> list[str]:
    def gap(cells: list[str]) -> str:
        return "" if "SpaceAfter=No" in cells[MISC].split("|") else " "

    gaps = [gap(word) for word in sentence.words]
    for _, cells in sentence.rows:
        if "-" in cells[ID]:
            first, last = map(int, cells[ID].split("-"))
            if first < last <= len(gaps):
                spelt = "".join(word[FORM] for word in sentence.words[first - 1 : last])
                gaps[first - 1 : last - 1] = ["" if spelt == cells[FORM] else " "] * (last - first)
                gaps[last - 1] = gap(cells) and gaps[last - 1]
    return gaps


def syntax_of(sentences: Sequence[Sentence], path: str, start: int) -> Syntax | None:
    """The trees, if every sentence has one."""
    words = [word for sentence in sentences for word in sentence.words]
    if all(word[DEPREL] == "_" for word in words):
        return None
    if all(word[UPOS] == "X" and word[DEPREL] in ("root", "dep") for word in words):
        return None  # what stands in for trees, since the format demands some
    heads: list[int] = []
    for sentence in sentences:
        own = [_head(word) for word in sentence.words]
        fault = "" if _is_tree(own) else "the sentence's heads do not form a tree"
        if any(word[DEPREL] == "_" for word in sentence.words):
            fault = "a word of this sentence has no DEPREL"
        if fault:
            warn(f"{fault}; the document's syntax is not used", path, start + sentence.rows[0][0])
            return None
        first = len(heads)
        heads += [first + head - 1 if head else -1 for head in own]

    def column(index: int) -> tuple[str, ...]:
        return tuple("" if word[index] == "_" else word[index] for word in words)

    lemmas, upos, xpos, feats = map(column, (LEMMA, UPOS, XPOS, FEATS))
    return Syntax(lemmas, upos, xpos, feats, tuple(heads), column(DEPREL))


def _head(word: list[str]) -> int:
    return int(word[HEAD]) if word[HEAD].isdecimal() and len(word[HEAD]) < 10 else -1


def _is_tree(heads: list[int]) -> bool:
    """Whether every word can be reached from the root, 0. Words count from 1."""
    children: dict[int, list[int]] = {}
    for word, head in enumerate(heads, 1):
        children.setdefault(head, []).append(word)
    reached = [0]
    for word in reached:
        reached += children.get(word, ())
    return len(reached) == len(heads) + 1
