"""Gathering quotations into utterances, and finding the words that name their speakers."""

from bisect import bisect_left

import numpy as np

from corefkit.arrays import Bools, Ints
from corefkit.words import Words
from corefkit_english.speakers.quotations import Quotation, last_sign
from corefkit_english.speakers.utterances import Source, Utterance

_REGULAR = (
    "add admit agree announce answer argue ask assert assure bark beg bellow call chuckle claim "
    "command comment complain conclude confess confirm continue counter cry declare demand drawl "
    "echo ejaculate enquire exclaim explain falter gasp groan growl grumble grunt hiss inquire "
    "insist interject interpose interrupt joke laugh moan mumble murmur muse mutter note object "
    "observe offer order persist plead post promise protest pursue recall reflect rejoin remark "
    "repeat reply report respond resume retort return roar scream shout shriek sigh snap sneer sob "
    "stammer state suggest testify tweet urge venture warn whisper wonder yell"
)
_IRREGULAR = (
    "say says said saying tell tells told telling write writes wrote think thought began "
    "spoke quoth went according admitted snapped begged sobbed"
)
_SPEECH_VERBS = frozenset(_IRREGULAR.split()) | {
    form
    for verb in _REGULAR.split()
    for stem in [verb[:-1] + "ie" if verb.endswith("y") else verb]
    for form in (verb, stem + "s", stem.removesuffix("e") + "ed", verb.removesuffix("e") + "ing")
}
_SPEECH_NOUNS = str.split(
    "answer comment cry exclamation greeting observation question rejoinder remark reply response "
    "retort thought words"
)
_TAG_LENGTH = 12
"""The most tokens between a quotation and the verb that follows it."""
_LONGEST_PARAGRAPH = 500
"""A longer one is likely many, in a text that has lost its layout."""
_REPLY_DISTANCE = 80
"""The most tokens of narration between two turns of one dialogue."""


class _Clauses:
    """The verbs of the narration that have subjects."""

    def __init__(self, words: Words, quoted: Bools) -> None:
        self.words = words
        relation, position = words.relation, np.arange(len(words))
        nominal = words.upos.isin("NOUN", "PROPN", "PRON") & ~quoted
        subject = words.child(relation.isin("nsubj") & nominal)
        shares = (subject < 0) & relation.isin("conj", "xcomp", "advcl", "parataxis")
        subject = subject[words.ancestor(~shares)]
        relative = (subject >= 0) & words.lower[subject].isin("who")
        subject = np.where(relative & relation.isin("acl"), words.parent, subject)
        speech = words.lower.isin(*_SPEECH_VERBS) & ~quoted

        # The parser often misreads "said Anna", so an inverted subject is found by position.
        since = position - np.maximum.accumulate(np.where(quoted, position, -_TAG_LENGTH))
        since[position - since < words.document_offsets[words.document]] = _TAG_LENGTH
        after_quotation = (since == 1) | ((since == 2) & np.roll(relation.isin("punct"), 1))
        speech |= _other_tags(words, since)
        inverted = np.flatnonzero(speech & (after_quotation | words.lower.isin("according")))
        heads = np.flatnonzero(nominal & ~words.deprel.isin("nmod:poss"))
        following = np.append(heads, len(words))[np.searchsorted(heads, inverted)]
        near = following < np.minimum(
            inverted + 6, words.document_offsets[words.document[inverted] + 1]
        )
        stops = np.cumsum(np.append(words.lower.isin(".", ";"), False))
        near &= stops[following] == stops[inverted]
        whole = words.ancestor(
            ~(relation.isin("flat", "compound") | words.deprel.isin("nmod:desc"))
        )
        named = whole[following[near]]
        subject[inverted[near]] = np.where(nominal[named], named, following[near])
        # In `"No," was Anna's reply` the speaker is the possessor, if there is one.
        owner = words.child(words.deprel.isin("nmod:poss"))[subject[inverted]]
        is_owned = words.lower.isin(*_SPEECH_NOUNS)[subject[inverted]]
        is_copula = words.lower.isin("was", "were", "came")[inverted]
        subject[inverted] = np.select([is_owned, is_copula], [owner, -1], subject[inverted])
        speech &= words.upos.isin("VERB") | np.isin(position, inverted)
        animate = words.upos.isin("PROPN") | words.lower.isin("he", "she", "i")
        self.subject: Ints = subject
        self._reports = words.near(words.lower, position, 1).isin("that")
        self.speech: list[int] = np.flatnonzero(speech & (subject >= 0)).tolist()
        main = words.is_root | quoted[words.parent]
        self.action: list[int] = np.flatnonzero(
            main & ~quoted & (subject >= 0) & animate[subject]
        ).tolist()
        case = words.child(relation.isin("case"))
        told = relation.isin("obl") & words.lower[case].isin("to") & (case >= 0)
        told |= relation.isin("iobj", "obj") & words.lower[words.parent].isin(
            "told", "tells", "asked", "asks", "assured"
        )
        self.hearer = words.child(told & nominal & (subject[words.parent] != position))

    def tag_after(self, quotation: Quotation, limit: int) -> int:
        """The verb of speech in `"...," said Anna`, or -1."""
        verbs = _within(self.speech, quotation.stop, min(limit, quotation.stop + _TAG_LENGTH))
        if not verbs or not quotation.is_closed:
            return -1
        if verbs[0] == quotation.stop:
            return verbs[0]
        sentence = self.words.sentence
        if sentence[verbs[0]] == sentence[quotation.stop - 1]:
            runs_on = last_sign(self.words, quotation) != "." or verbs[0] - quotation.stop < 3
            return verbs[0] if runs_on else -1
        is_next = sentence[verbs[0]] == sentence[quotation.stop] and verbs[0] - quotation.stop < 5
        reports = self._reports[verbs[0]]
        return (
            verbs[0] if is_next and not reports and last_sign(self.words, quotation) != "." else -1
        )

    def tag_before(self, quotation: Quotation, limit: int) -> int:
        """The verb of speech in `Anna said, "..."`, or -1."""
        words, before = self.words, quotation.first - 1
        if before < limit or words.form.values[words.form.codes[before]] in (".", "?", "!"):
            return -1
        opening = max(limit, int(words.sentence_offsets[words.sentence[before]]))
        verbs = _within(self.speech, opening, before + 1) or _within(
            self.action, opening, before + 1
        )
        return verbs[-1] if verbs else -1


def _other_tags(words: Words, since: Ints) -> Bools:
    """[tokens]: any past tense in `"No," puffed Anna` and `"No," the old man broke in`.

    `since` counts the tokens since the last quoted one.
    """
    is_past = words.xpos.isin("VBD") | words.lower.isin("put")
    is_past &= (since > 0) & (since < _TAG_LENGTH // 2)
    mark = np.where(is_past, np.arange(len(words)) - since, 0)
    goes_on = words.form.apply(str.islower, bool)[mark + is_past]
    is_open = words.lower.isin(",")[mark - 1] | (goes_on & words.lower.isin("?", "!")[mark - 1])
    is_nominal = words.upos.isin("DET", "ADJ", "NOUN", "PROPN", "PRON")
    others = np.cumsum(~is_nominal | words.xpos.isin("WDT", "WP"))
    found: Bools = is_past & is_open & (others - others[mark] == 1)
    return found


def _within(tokens: list[int], low: int, high: int) -> list[int]:
    return tokens[bisect_left(tokens, low) : bisect_left(tokens, high)]


def attribute(words: Words, quotations: list[Quotation], quoted: Bools) -> list[Utterance]:
    """The utterances that the quotations make, with the speakers that the narration names."""
    if not quotations:
        return []
    clauses, paragraph = _Clauses(words, quoted), words.paragraph
    firsts = np.array([quotation.first for quotation in quotations])
    openings = np.searchsorted(paragraph, paragraph[firsts]).tolist()
    closings = np.searchsorted(paragraph, paragraph[firsts], "right").tolist()
    documents = words.document_offsets[words.document[firsts]].tolist()
    utterances: list[Utterance] = []
    spent = -1
    for i, quotation in enumerate(quotations):
        previous = quotations[i - 1] if i and quotations[i - 1].first >= documents[i] else None
        low = previous.stop if previous else documents[i]
        high = min(closings[i], quotations[i + 1].first if i + 1 < len(quotations) else len(words))
        verb = clauses.tag_before(quotation, low)
        if verb >= 0 and verb < openings[i] and not _introduces(words, quotation):
            verb = -1
        after = clauses.tag_after(quotation, high)
        if verb >= 0 and spent < low and after > quotation.stop + _TAG_LENGTH // 2:
            after = -1  # `Anna said, "No," and went out while Tom laughed`
        # In `"Well," she said, "go"` the verb is spent on the first part, and the second runs on.
        is_split = verb >= 0 and spent >= low and words.sentence[spent] == words.sentence[verb]
        verb = after if after >= 0 else -1 if is_split else verb
        runs_on = previous is not None and not previous.is_closed and quotation.first == low
        if previous is not None and not runs_on and low > openings[i]:
            length = closings[i] - openings[i]
            runs_on = is_split or (verb < 0 and _goes_on(words, previous, quotation, length))
        if not runs_on:
            replies = previous is not None and quotation.first - low <= _REPLY_DISTANCE
            utterances.append(Utterance(replies=replies))
        utterance = utterances[-1]
        utterance.spans.append((quotation.first, quotation.stop))
        if verb >= 0 and utterance.source < Source.VERB:
            utterance.source, utterance.speaker = Source.VERB, int(clauses.subject[verb])
            utterance.addressee = int(clauses.hearer[verb])
        elif not runs_on:
            _by_action(clauses, utterance, max(low, openings[i]), quotation)
        spent = after
    cues = np.flatnonzero(words.lower.isin("you", "your", "?", "!", "yes", "no", "oh")).tolist()
    for utterance in utterances:
        utterance.is_addressed = any(_within(cues, *span) for span in utterance.spans)
    return utterances


def _introduces(words: Words, quotation: Quotation) -> bool:
    return words.form.values[int(words.form.codes[quotation.first - 1])][-1:] in ":,-—"


def _goes_on(words: Words, previous: Quotation, quotation: Quotation, length: int) -> bool:
    """Whether one speaker says two quotations of a paragraph, which has `length` tokens."""
    if length > _LONGEST_PARAGRAPH and last_sign(words, previous) == "?":
        return False
    low = previous.stop
    text = words.documents[int(words.document[low])].text
    is_short = words.sentence[quotation.first] - words.sentence[low - 1] <= 2
    if quotation.first == low or not is_short:
        return False
    # Some texts give each paragraph a line, with no blank line between.
    start = int(words.start[quotation.first])
    return (
        text[start - 1 : start] != "\n"
        or start - text.rfind("\n", max(start - 99, 0), start - 1) > 50
    )


def _by_action(clauses: _Clauses, utterance: Utterance, low: int, quotation: Quotation) -> None:
    """Who acts just before a quotation, in its paragraph, most likely speaks it."""
    words = clauses.words
    verbs = _within(clauses.action, low, quotation.first)
    if verbs and words.sentence[quotation.first] - words.sentence[verbs[-1]] <= 2:
        utterance.source, utterance.speaker = Source.ACTION, int(clauses.subject[verbs[-1]])
