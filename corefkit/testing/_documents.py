"""What holds for any document, whichever component made it."""

from itertools import pairwise

from attrs import astuple

from corefkit.document import Document, Span
from corefkit.testing._subject import require


def require_sound(document: Document, name: str) -> None:
    """Fail unless every layer of the document points into its text as it should."""
    require(isinstance(document, Document), f"{name} gives a {type(document).__name__}")
    require(isinstance(document.text, str), f"{name} gives a text that is not a string")
    text = document.text
    for mention in (mention for chain in document.chains for mention in chain.mentions):
        _require_inside((mention.start, mention.end), text, f"in {name}, a mention")
        found = text[mention.start : mention.end]
        require(
            mention.text == found or mention.parts or mention.empty_nodes,
            f"in {name}, the mention {mention.text!r} has the offsets of {found!r}",
        )
    for judgement in document.judgements:
        for span in (judgement.anaphor, judgement.candidate):
            _require_inside(span, text, f"in {name}, a judged span")
    for turn in document.turns:
        _require_inside((turn.start, turn.end), text, f"in {name}, a turn")
    _require_words(document, name)


def _require_words(document: Document, name: str) -> None:
    tokens, syntax, text = document.tokens, document.syntax, document.text
    if tokens is None:
        require(syntax is None, f"{name} has syntax without tokens")
        return
    require(len(tokens.starts) == len(tokens.ends), f"{name} has tokens without an end")
    spans = list(zip(tokens.starts, tokens.ends, strict=True))
    for start, end in spans:
        _require_inside((start, end), text, f"in {name}, a token")
        word = text[start:end]
        require(word == word.strip(), f"in {name}, the token {word!r} has a space at its edge")
    ordered = all(end <= start for (_, end), (start, _) in pairwise(spans))
    require(ordered, f"in {name}, tokens overlap or are out of order")
    if tokens.sentences is not None and spans:
        edges = (*tokens.sentences, len(tokens))
        sound = edges[0] == 0 and all(a < b for a, b in pairwise(edges))
        require(sound, f"in {name}, sentences must be their first tokens, in order from 0")
    if syntax is not None:
        lengths = {len(layer) for layer in astuple(syntax)}
        require(lengths == {len(tokens)}, f"in {name}, syntax must have one entry for each token")
        sound = all(-1 <= head < len(tokens) and head != n for n, head in enumerate(syntax.heads))
        require(sound, f"in {name}, a head must be another token's position, or -1")


def _require_inside(span: Span, text: str, what: str) -> None:
    require(0 <= span[0] <= span[1] <= len(text), f"{what} at {span} lies outside the text")
