"""Measure how many pronouns `--rewrite` replaces, and how many of the replacements are right.

    python scripts/measure_rewriting.py ontogum:dev --confidence 0 0.5 0.8 --chunks 720

The corpus must have UD trees, which only the judging reads. A replacement is right if it holds the
head of a name or description in the pronoun's annotated chain, and no word that this chain lacks,
apart from those that spell out a pronoun inside it. Replacing a pronoun in no chain is wrong.
"""

import argparse
import re
from collections import Counter, defaultdict
from itertools import compress

from attrs import evolve

from corefkit import Document, load
from corefkit._io.corpora import read_corpus
from corefkit._pipeline.analysis import Analysis
from corefkit._pipeline.batches import batches_of
from corefkit._pipeline.resolver import Resolved
from corefkit._pipeline.rewriting.chunks import Naming, chunk_rewriter, split
from corefkit._pipeline.rewriting.rewrite import edits_of, rewriter_for
from corefkit.contracts import Edit, Rewriter
from corefkit.gold import Key
from corefkit.words import Words
from corefkit_english.lexicons.pronouns import PRONOUNS, REPLACEABLE

THIRD_PERSON = [form for form in REPLACEABLE if PRONOUNS[form].person == 3]
ADDED = frozenset(str.split("the am is are has have had will would"))
"""What the rewriter may add: an article, and the full form of a contracted verb."""
POSSESSOR = re.compile(r"^.*\w['’]s? (?=\w)")


def words_of(text: str) -> set[str]:
    return set(re.findall(r"\w+", re.sub(r"['’]s\b", "", text.lower())))


class AnswerKey:
    """What the annotation of one document allows in each pronoun's place."""

    def __init__(self, document: Document) -> None:
        words = Words([document])
        key = Key.of(words, [document])
        mentions, chains = key.mentions, key.gold.chain.tolist()
        forms = [form or "" for form in words.lower.tolist()]
        is_any_pronoun = words.upos.isin("PRON")
        is_pronoun = is_any_pronoun & words.lower.isin(*THIRD_PERSON)
        is_noun = words.upos.isin("NOUN", "PROPN", "NUM", "X", "ADJ", "SYM")
        shares_head = words.relation.isin("flat", "appos")
        self.pronouns = set(words.start[is_pronoun].tolist())
        self.speakers = set(words.start[words.feature("Person").isin("1", "2")].tolist())
        self.heads: dict[int, set[str]] = defaultdict(set)
        own: dict[int, set[str]] = defaultdict(set)
        nested: dict[int, set[int]] = defaultdict(set)
        spans = list(zip(mentions.first.tolist(), mentions.stop.tolist(), strict=True))
        self.spans = list(zip(mentions.start.tolist(), mentions.end.tolist(), chains, strict=True))
        is_proper = words.upos.isin("PROPN")
        self.text = document.text
        self.name_heads: dict[int, set[str]] = defaultdict(set)
        self.proper = words_of(" ".join(compress(forms, is_proper)))
        lone = {a: chain for (a, b), chain in zip(spans, chains, strict=True) if b == a + 1}
        self.chain = {int(words.start[token]): chain for token, chain in lone.items()}
        for (first, stop), head, chain in zip(spans, mentions.head.tolist(), chains, strict=True):
            tokens = range(first, stop)
            own[chain] |= words_of(document.text[words.start[first] : words.end[stop - 1]])
            nested[chain] |= {lone[t] for t in tokens if t in lone and is_any_pronoun[t]}
            heads = [head, *(t for t in tokens if words.parent[t] == head and shares_head[t])]
            self.heads[chain] |= words_of(" ".join(forms[t] for t in heads if is_noun[t]))
            if is_proper[head]:
                self.name_heads[chain] |= words_of(" ".join(forms[t] for t in heads))
        self.allowed = {}
        for chain, inner in nested.items():
            deeper = inner.union(*(nested[other] for other in inner))
            self.allowed[chain] = own[chain].union(ADDED, *(own[other] for other in deeper))

    def chain_at(self, edit: Edit) -> int | None:
        """The chain of the pronoun or the description that an edit replaces."""
        if edit.start in self.pronouns:
            return self.chain.get(edit.start)
        alike = [
            (abs(end - edit.end), chain) for start, end, chain in self.spans if start == edit.start
        ]
        return min(alike)[1] if alike else None

    def is_nameable(self, start: int) -> bool:
        return start in self.chain and bool(self.heads[self.chain[start]])

    def is_right(self, edit: Edit) -> bool:
        if (chain := self.chain_at(edit)) is None:
            return False
        has_head = self.heads[chain] & words_of(POSSESSOR.sub("", edit.replacement))
        return bool(has_head) and words_of(edit.replacement) <= self.allowed[chain]

    def unnamed(self, start: int, end: int, with_speakers: bool = True) -> set[int]:
        """The entities with a name that a stretch refers to, in no mention with a name's head.

        Speakers are those who are only "I", "we" or "you" in it.
        """
        inside = [span for span in self.spans if start <= span[0] and span[1] <= end]
        named = {c for a, b, c in inside if words_of(self.text[a:b]) & self.name_heads[c]}
        meant = {chain for at, _, chain in inside if with_speakers or at not in self.speakers}
        return {chain for chain in meant - named if self.name_heads[chain]}


def chunk_figures(keys: list[AnswerKey], results: list[Resolved], size: int) -> str:
    """How many of the unnamed entities get their name, and how many of those put in are right."""
    counts: Counter[str] = Counter()
    for key, (document, edits) in zip(keys, results, strict=True):
        naming = Naming(document, edits)
        for start, end in split(document, size, 0):
            kept, unnamed = naming.within(start, end)[0], key.unnamed(start, end)
            names = [e for e in kept if words_of(POSSESSOR.sub("", e.replacement)) & key.proper]
            right = [edit for edit in names if key.is_right(edit)]
            named, others = set(map(key.chain_at, right)), key.unnamed(start, end, False)
            counts.update(unnamed=len(unnamed), named=len(unnamed & named))
            counts.update(others=len(others), others_named=len(others & named))
            counts.update(names=len(names), right=len(right), chunks=1)
            counts.update(words=len(document.text[start:end].split()))
    return (
        f"{counts['words'] // counts['chunks']} words a chunk; "
        f"{counts['named']} of {counts['unnamed']} entities named, "
        f"or {counts['others_named']} of {counts['others']} without the speakers; "
        f"{counts['right']} of {counts['names']} names right"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpus")
    parser.add_argument("--without", metavar="CORPUS", help="leave out these documents")
    parser.add_argument("--model")
    parser.add_argument("--confidence", type=float, nargs="+", default=[None])
    parser.add_argument("--chunks", type=int, metavar="SIZE", help="measure such chunks too")
    arguments = parser.parse_args()
    resolver = load(arguments.model)
    seen = {key.id for key in read_corpus(arguments.without)} if arguments.without else set()
    keys = [key for key in read_corpus(arguments.corpus) if key.id not in seen]
    judges = list(map(AnswerKey, keys))
    batches = batches_of(evolve(key, syntax=None) for key in keys)
    analyses = [resolver._pipeline.analyse(batch) for batch in batches]
    pronouns = sum(len(judge.pronouns) for judge in judges)
    nameable = sum(sum(map(judge.is_nameable, judge.pronouns)) for judge in judges)
    print(f"{pronouns} pronouns, of which {nameable} have a name or a description in their chain")
    print("confidence  replacements  right  of pronouns")
    for least in arguments.confidence:
        options = {} if least is None else {"confidence": least}
        results = zip(judges, resolved(analyses, rewriter_for(resolver, options)), strict=True)
        verdicts = Counter(judge.is_right(edit) for judge, (_, edits) in results for edit in edits)
        made = verdicts.total()
        shares = f"{verdicts[True] / max(made, 1):5.1%}  {made / max(pronouns, 1):11.1%}"
        print(f"{'default' if least is None else least:>10}  {made:12}  {shares}")
        if arguments.chunks:
            for_chunks = resolved(analyses, chunk_rewriter(resolver, options))
            print(f"{'':12}{chunk_figures(judges, for_chunks, arguments.chunks)}")


def resolved(analyses: list[Analysis], rewriter: Rewriter) -> list[Resolved]:
    return [r for a in analyses for r in zip(a.results(), edits_of(rewriter, a), strict=True)]


if __name__ == "__main__":
    main()
