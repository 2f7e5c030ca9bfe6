"""The `blank` annotator: tokens and sentences in any language, and no trees."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING
from unicodedata import category

from attrs import evolve, frozen

from corefkit.document import Document, Tokens
from corefkit.lines import QUOTED_LINE
from corefkit.options import option
from corefkit_spacy.annotator import language_check
from corefkit_spacy.boundaries import english_openings, layout_breaks
from corefkit_spacy.tokenizer import INVISIBLE, storable, tokenize

if TYPE_CHECKING:
    from spacy.language import Language

_ANY_LANGUAGE = "xx"
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
    "，！？：；（）"
)
"""Thai, Lao, Burmese, Khmer, kana and Chinese characters, with their punctuation."""
_COMBINING = "\u0e31\u0e34-\u0e3a\u0e47-\u0e4e\u0eb1\u0eb4-\u0ebc\u102b-\u103e\u17b6-\u17d3"
_STRETCH = re.compile(rf"[{_UNSPACED}][{_COMBINING}]{{0,9}}|[^\s\u200b\ufeff{_UNSPACED}]{{1,200}}")
"""What spaCy splits further. Its affix rules take quadratic time, so the length is bounded."""
_FOOTNOTE = re.compile(r"\[\d{1,3}]")
_OPENING = frozenset("([¿¡„“「『（《")


@frozen
class BlankAnnotator:
    """Tokens and sentences from spaCy's rules for a language, with no trained pipeline."""

    gives = ()

    language: str | None = option(None, "The language of its rules. [default: the recipe's]")
    check_language: bool = language_check()

    def annotate(self, documents: Sequence[Document], training: bool) -> list[Document]:
        return [evolve(document, tokens=self._tokens(document)) for document in documents]

    def _tokens(self, document: Document) -> Tokens | None:
        tokens, text = document.tokens, document.text
        if tokens and tokens.sentences:
            return tokens
        from corefkit_spacy.pipelines import LOCK

        breaks = sorted({*document.breaks, *(turn.start for turn in document.turns)})
        with LOCK:
            nlp = _pipeline(self.language or _ANY_LANGUAGE)
            with nlp.memory_zone():  # or the vocabulary would grow with every new word of a stream
                is_english = self.language == "en"
                tokens = tokens or (tokenize if is_english else _tokenize)(
                    nlp, _unquoted(text), breaks
                )
        if not tokens:
            return None
        opens = set(_openings(text, tokens))
        if is_english:
            opens.update(english_openings(text, tokens))
        opens |= {bisect_left(tokens.starts, at) for at in (0, *breaks, *layout_breaks(text))}
        return evolve(tokens, sentences=tuple(sorted(opens - {len(tokens)})))


@cache
def _pipeline(language: str) -> "Language":
    """Where spaCy has no rules, or they need another library, its rules for any language serve."""
    import spacy

    code = {"no": "nb", "nn": "nb"}.get(language, language)
    try:  # those of Japanese, Korean, Thai and Vietnamese would change with what is installed
        nlp = spacy.blank(_ANY_LANGUAGE if code in ("ja", "ko", "th", "vi", "zh") else code)
    except ImportError:
        nlp = spacy.blank(_ANY_LANGUAGE)
    # A word's shape and the like take most of the time, and nothing reads them.
    nlp.vocab.lex_attr_getters = {}  # type: ignore[attr-defined]
    return nlp


def _unquoted(text: str) -> str:
    """The `>` before a quoted line is layout, like its indentation, and may stand inside a name."""
    return QUOTED_LINE.sub(lambda marks: " " * len(marks[0]), text)


def _tokenize(nlp: "Language", text: str, breaks: Sequence[int]) -> Tokens:
    """In a script without spaces, each character is a word, so that no mention ends inside one."""
    starts, ends = [], []
    for low, high in pairwise([0, *breaks, len(text)]):
        for stretch in _STRETCH.finditer(text, low, high):
            for token in nlp.tokenizer(storable(stretch.group())):
                if token.text.strip(INVISIBLE):
                    starts.append(stretch.start() + token.idx)
                    ends.append(starts[-1] + len(token))
    return Tokens(tuple(starts), tuple(ends))


def _openings(text: str, tokens: Tokens) -> Iterator[int]:
    """The first word after a mark that ends a sentence, or the marks that open that word."""
    from spacy.pipeline import Sentencizer

    starts, ends, stops = tokens.starts, tokens.ends, frozenset(Sentencizer.default_punct_chars)
    forms = [text[start:end] or "_" for start, end in zip(starts, ends, strict=True)]
    marks = {form for form in set(forms) if all(category(c)[0] == "P" for c in form)} | stops
    words = (number for number, form in enumerate(forms) if form not in marks)
    for last, token in pairwise(words):
        if token - last == 1 or stops.isdisjoint(forms[last + 1 : token]):
            continue
        if forms[token][0].islower() and forms[token - 1] != ".":  # "Waarom?" vroeg hij.
            continue
        if forms[token - 1] in (",", ";"):  # Biggs et al., 2011
            continue
        while _FOOTNOTE.fullmatch("".join(forms[token - 1 : token + 2])):  # it ends the sentence
            token += 2 + (forms[token + 2 : token + 3] == ["["])
        if token == len(forms):
            continue
        first = token
        while first > 1 and not forms[first - 1][0].isalnum() and starts[first] == ends[first - 1]:
            first -= 1
        if starts[first] == ends[first - 1]:  # no space tells whose the marks are
            first = token
            while forms[first - 1] in _OPENING:
                first -= 1
        yield first
