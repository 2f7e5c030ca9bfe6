"""What the stages may see of a document, and carrying their results back to it."""

from bisect import bisect_left, bisect_right

from attrs import evolve

from corefkit._models.recipe import Recipe
from corefkit.document import Chain, Document, Mention, Prose, Span, Tokens, Turn
from corefkit.errors import InputError


def fair_input(document: Document, recipe: Recipe, guidelines: str | None) -> Document:
    """The document's text, tokens and speakers, and its syntax if the recipe takes that as given.

    This is a new document, so that no answer can reach a stage by an overlooked field.
    """
    if recipe.syntax == "given" and document.syntax is None and document.text.strip():
        raise lacking(document, "UD trees", "--syntax")
    if prose := document.prose:
        turns = [
            Turn(*_inward(prose, turn.start, turn.end), turn.speaker, turn.addressee)
            for turn in document.turns
        ]
        return Document(prose.text, turns=tuple(turns), guidelines=guidelines)
    return Document(
        document.text,
        tokens=document.tokens,
        syntax=document.syntax if recipe.syntax == "given" else None,
        breaks=document.breaks,
        turns=document.turns,
        guidelines=guidelines,
    )


def answers(document: Document) -> Document:
    """The document's chains and judgements, at the offsets of its fair input."""
    if not (prose := document.prose):
        return document

    def moved(mention: Mention) -> Mention:
        return Mention(*_inward(prose, mention.start, mention.end), mention.text)

    chains = [Chain(tuple(map(moved, chain.mentions))) for chain in document.chains]
    return Document(prose.text, chains=tuple(chains))


def resolved(document: Document, seen: Document, chains: list[Chain], given: bool) -> Document:
    """The document with the chains found in `seen`, and with the layers that it lacked."""
    tokens = seen.tokens
    if prose := document.prose:
        chains = [_outward_chain(prose, chain, document.text) for chain in chains]
        if tokens:
            starts = tuple(prose.starts[start] for start in tokens.starts)
            ends = tuple(prose.ends[end - 1] for end in tokens.ends)
            tokens = Tokens(starts, ends, tokens.sentences)
    if given:
        chains = _as_given(chains, document)
    if document.syntax is None:
        document = evolve(document, tokens=tokens, syntax=seen.syntax)
    return evolve(document, chains=tuple(chains), judgements=(), guidelines=seen.guidelines)


def lacking(document: Document, layer: str, flag: str) -> InputError:
    """The error for a layer that is taken as given, and is not there."""
    origin = document.origin
    name = f"document {document.id!r}" if document.id else "the document"
    message = f"{name} has no {layer}, which {flag} given needs; try {flag} predicted"
    return InputError(message, origin.name, origin.line) if origin else InputError(message)


def _inward(prose: Prose, start: int, end: int) -> Span:
    return bisect_right(prose.ends, start), bisect_left(prose.starts, end)


def _outward_chain(prose: Prose, chain: Chain, text: str) -> Chain:
    def outward(start: int, end: int) -> Span:
        return prose.starts[start], prose.ends[end - 1]

    def moved(mention: Mention) -> Mention:
        start, end = outward(mention.start, mention.end)
        head = mention.head and outward(*mention.head)
        return evolve(mention, start=start, end=end, text=text[start:end], head=head)

    return evolve(chain, mentions=tuple(map(moved, chain.mentions)))


def _as_given(chains: list[Chain], document: Document) -> list[Chain]:
    """The chains with each mention's own parts, head and empty nodes restored."""
    own = {(m.start, m.end): m for chain in document.chains[::-1] for m in chain.mentions}

    def restored(found: Mention) -> Mention:
        mention = own.get((found.start, found.end), found)
        return evolve(mention, antecedent=found.antecedent, confidence=found.confidence)

    return [evolve(chain, mentions=tuple(map(restored, chain.mentions))) for chain in chains]
