"""For each mention, the names and descriptions that could stand for it."""

from collections import defaultdict
from collections.abc import Sequence

from corefkit.document import Chain, Document
from corefkit.mentions import Form, Mentions
from corefkit_english.rewriting.link_paths import LinkPaths, Path
from corefkit_english.rewriting.parsed_text import ParsedText
from corefkit_english.rewriting.short_phrases import ShortPhrase, short_phrase

_USUAL_SHARE, _RARE_SHARE = 0.25, 0.1
"""A form that makes up less of a chain's names comes last. The second holds for `full_names`."""
_SAME_IDENTITY = 0.98
"""About how often a mention corefers with the previous one of its identity, on `ontogum:dev`."""
_GAIN, _GAIN_IN_FOCUS = 1.5, 2.5
"""The odds that a replacement is right, over those of its weakest link. Set on `ontogum:dev`.

They are above 1 because a link also counts as wrong when only the span of a mention is.
"""
_WORDINGS = 3
"""How many of a chain's best wordings are tried, before the one that is linked most closely."""


class Referents:
    """The mentions of one document, by their rows in the table."""

    def __init__(self, document: Document, mentions: Mentions, full_names: bool) -> None:
        self._least_share = _RARE_SHARE if full_names or document.history else _USUAL_SHARE
        self._text = text = mentions.words.derive(ParsedText)
        self._identity = mentions.identity.codes.tolist()
        self._form = mentions.form.tolist()
        columns = (mentions.first, mentions.stop, mentions.head, mentions.type.isin("person"))
        spans = zip(mentions.start.tolist(), mentions.end.tolist(), strict=True)
        rows_by_span = {span: row for row, span in enumerate(spans)}
        rows = dict(rows_by_span)
        chains = [[rows.pop((m.start, m.end), -1) for m in c.mentions] for c in document.chains]
        with_clitic = _rows_with_a_clitic(text, mentions, chains)
        self.own: dict[int, ShortPhrase] = {}
        """The short form of each mention that has one."""
        table = zip(*(column.tolist() for column in columns), strict=True)
        for row, (first, stop, head, is_person) in enumerate(table):
            keeps_clitic = row in with_clitic
            is_noun = self._form[row] != Form.PRONOUN
            if is_noun and (
                short := short_phrase(text, first, stop, head, is_person, keeps_clitic)
            ):
                self.own[row] = short
        last = document.text.rfind("\n\n") if document.history else len(document.text)
        self._in_the_question = mentions.start > last
        opening = document.text.partition("\n\n")[0] if document.history else ""
        self.title = rows_by_span.get((0, len(opening.partition("(")[0].rstrip())), -1)
        """The mention that is the whole of the first message. It is a name, whatever its words."""
        if (row := self.title) >= 0:
            first, stop, head = (int(column[row]) for column in columns[:3])
            is_plural = text.xpos[head] in ("NNS", "NNPS") or bool(mentions.is_coordination[row])
            self.own[row] = ShortPhrase(first, stop, head, True, is_plural)
        self.paths: dict[int, list[Path]] = defaultdict(list)
        """The ways from each mention to those whose short form could stand for it, best first."""
        self.chain: dict[int, int] = {}
        """The number of each mention's chain."""
        self.given: set[int] = set()
        """The mentions that no model put in their chains."""
        self.listed_name: dict[int, str | None] = {}
        """For the mentions of a known entity, the name that its table gives."""
        self._in_focus: set[int] = set()
        """The mentions whose chain's last noun was a subject. A chat asks about objects as well."""

        for number, (chain, members) in enumerate(zip(document.chains, chains, strict=True)):
            if len(members) == 1:
                continue
            self.chain.update((row, number) for row in members if row >= 0)
            self.listed_name.update((row, chain.name) for row in members if chain.is_listed)
            links, nouns = self._links(chain, members), [row for row in members if row in self.own]
            ranked = self._ranked(nouns)
            for sources in ranked[:_WORDINGS] + [nouns] * (len(ranked) > _WORDINGS):
                for row, path in links.to(sources).items():
                    self.paths[row].append(path)
            is_subject = False
            for row in members:
                if is_subject or document.history:
                    self._in_focus.add(row)
                if row in self.own:
                    is_subject = text.relation[mentions.head[row]] == "nsubj"

    def chance(self, row: int, path: Path) -> float:
        """That a mention means what a path leads to, however many sure links lie between."""
        gain = _GAIN_IN_FOCUS if row in self._in_focus else _GAIN
        backing = gain * (1 - path.doubt)
        return backing / (backing + path.doubt)

    def _links(self, chain: Chain, rows: Sequence[int]) -> LinkPaths:
        """What no model linked is taken as right, and a shared identity as nearly so."""
        links, linked_to = LinkPaths(), {mention.antecedent for mention in chain.mentions}
        latest: dict[int, int] = {}
        added = []
        for position, (mention, row) in enumerate(zip(chain.mentions, rows, strict=True)):
            if row < 0:
                continue
            confidence = 1.0 if mention.confidence is None else mention.confidence
            if mention.antecedent is mention.confidence is None and position not in linked_to:
                self.given.add(row)
                added.append(row)
            elif mention.antecedent is not None and (other := rows[mention.antecedent]) >= 0:
                links.link(row, other, confidence)
            if (person := self._identity[row]) >= 0:
                is_sure = self._form[row] in (Form.NAME, Form.PRONOUN)
                links.link(row, latest.get(person, row), _SAME_IDENTITY if is_sure else confidence)
                latest[person] = row if is_sure else latest.get(person, row)
        nouns = [row for row in rows if row in self.own]
        anchor = next((row for row in nouns if row not in added), next(iter(nouns), -1))
        for row in added if nouns else ():
            links.link(row, anchor, 1.0)
        return links

    def _ranked(self, rows: Sequence[int]) -> list[list[int]]:
        """The mentions by their wording: names, the fullest usual one first; then descriptions."""
        wordings: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for row in rows:
            short = self.own[row]
            wordings[short.article, *self._text.lower[short.first : short.stop]].append(row)
        names = sum(self.own[row].is_name for row in rows)

        def rank(alike: list[int]) -> tuple[float, ...]:
            short = self.own[alike[0]]
            if not short.is_name:
                return 1, self._form[alike[0]] == Form.DEMONSTRATIVE, alike[0]
            fullness = sum(self._text.proper[short.first : short.stop])
            is_heading = all(self._is_a_line(self.own[row]) for row in alike)
            return (
                0,
                not self._in_the_question[alike].any(),
                self.title not in alike,
                is_heading,
                len(alike) < self._least_share * names,
                -fullness,
                -len(alike),
                alike[0],
            )

        return sorted(wordings.values(), key=rank)

    def _is_a_line(self, short: ShortPhrase) -> bool:
        """A heading has capitals on all its words, so "Tom Baker Resigns" may pass for a name."""
        return all("\n" in self._text.gap(token) for token in (short.first, short.stop))


def _rows_with_a_clitic(text: ParsedText, mentions: Mentions, chains: list[list[int]]) -> set[int]:
    """Names like "Macy's": of an "it", never without their `'s`, and not always possessors."""
    head, stop, form = mentions.head.tolist(), mentions.stop.tolist(), mentions.form.tolist()
    found: set[int] = set()
    for rows in ([row for row in chain if row >= 0] for chain in chains):
        names = [row for row in rows if form[row] == Form.NAME]
        pronouns = {text.lower[head[row]] for row in rows if form[row] == Form.PRONOUN}
        is_constant = all(text.lower[stop[row] - 1] == "'s" for row in names)
        is_subject = any(text.relation[head[row]] == "nsubj" for row in names)
        if is_constant and is_subject and pronouns and pronouns <= {"it", "its", "itself"}:
            found.update(names)
    return found
