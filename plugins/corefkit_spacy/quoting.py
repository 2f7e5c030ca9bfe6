"""The `>` before each line of a quoted message: a token that the parser must not see."""

import re

import numpy as np
from attrs import evolve

from corefkit.document import Document, Syntax, Tokens

_MARKS = re.compile(r"(?<![^\r\n])[ \t]*>[> \t]*")


def without_marks(document: Document) -> Document:
    """The document without these tokens, unless it has given sentences or no other tokens."""
    tokens = document.tokens
    if not tokens or tokens.sentences is not None or ">" not in document.text:
        return document
    bounds = [offset for marks in _MARKS.finditer(document.text) for offset in marks.span()]
    starts, ends = np.array(tokens.starts), np.array(tokens.ends)
    stretch = np.searchsorted(bounds, starts, "right")
    kept = (stretch % 2 == 0) | (stretch != np.searchsorted(bounds, ends, "left"))
    if kept.all() or not kept.any():
        return document
    return evolve(document, tokens=Tokens(tuple(starts[kept].tolist()), tuple(ends[kept].tolist())))


def with_marks(parsed: Document, tokens: Tokens | None) -> Document:
    """The document with all its tokens again. A mark is punctuation of the sentence before it."""
    if not (tokens and parsed.tokens and parsed.syntax) or len(tokens) == len(parsed.tokens):
        return parsed
    tree, place = parsed.syntax, np.searchsorted(tokens.starts, parsed.tokens.starts).tolist()
    sentences = (0, *(place[token] for token in (parsed.tokens.sentences or ())[1:]))
    roots = np.array([place[token] for token, head in enumerate(tree.heads) if head < 0])
    heads = np.repeat(roots, np.diff([*sentences, len(tokens)]))
    heads[place] = [place[head] if head >= 0 else -1 for head in tree.heads]

    def filled(column: tuple[str, ...], value: str) -> tuple[str, ...]:
        own = dict(zip(place, column, strict=True))
        return tuple(own.get(token, value) for token in range(len(tokens)))

    tags = filled(tree.upos, "PUNCT"), filled(tree.xpos, "NFP"), filled(tree.feats, "")
    syntax = Syntax(
        filled(tree.lemmas, ""), *tags, tuple(heads.tolist()), filled(tree.deprels, "punct")
    )
    return evolve(parsed, tokens=evolve(tokens, sentences=sentences), syntax=syntax)
