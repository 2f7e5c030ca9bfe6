"""Which of the personal names in one document belong to one individual.

Names are taken from the fullest to the barest. One that fits a single individual beyond doubt
joins it; one that fits none is a new individual. Any other is *doubtful*, and its *rivals* are
the individuals that it may be. Since different identities are taken to be different people, a
doubtful name and a rival do not both keep theirs, unless the text uses both again and again.

A long text removes some doubts, by how it uses a name: see `_usual_bearer`.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from collections.abc import Set as AbstractSet

from attrs import Factory, define

from corefkit.mentions import Gender
from corefkit_english.lexicons.first_names import first_names
from corefkit_english.lexicons.nicknames import kinship_keys, may_be_one
from corefkit_english.lexicons.titles import BEFORE_FIRST_NAMES, TITLE_GENDERS
from corefkit_english.names.parts import Name

_FREQUENT = 10
"""A writer who uses two names this often has settled on them, for two people."""
_HABITUAL = 5
"""How often a name must occur for its use to show whose it is."""
_STRAY = 2
"""A name that occurs no more often may be a slip, or a rare form of another."""
_MOST_RIVALS = 40
_SCENE = 10
"""Two names are used side by side if at most this many sentences apart."""
_MARRIED = frozenset(["mrs", "lady", "madam", "frau", "signora", "señora", "widow"])
_UNMARRIED = frozenset(["miss", "mademoiselle", "fräulein"])
_WOMENS = _MARRIED | _UNMARRIED
_RANKS = BEFORE_FIRST_NAMES | {"lady"}

Place = tuple[int, bool]
"""Where a name occurs: the sentence, and whether it is inside a quotation."""


@define(eq=False)
class _Individual:
    name: Name
    """The fullest."""
    gender: Gender
    titles: Counter[str]
    as_younger: int = 0
    """How often she is "Miss Ann" or "Miss Ann Ward", as a younger daughter is."""
    rivals: list["_Individual"] = Factory(list)
    is_sure: bool = True
    places: set[Place] = Factory(set)

    @property
    def count(self) -> int:
        return self.titles.total()

    @property
    def has_rank(self) -> bool:
        """Whether the first name hardly ever goes without a title, as Lady Catherine's."""
        return self.is_called(_RANKS) and self.titles[""] <= self.count / 10

    def is_called(self, titles: AbstractSet[str]) -> bool:
        return not titles.isdisjoint(self.titles)

    def absorb(self, other: "_Individual") -> None:
        self.as_younger += other.as_younger
        self.places |= other.places
        self.titles.update(other.titles)


def individuals(
    counts: Mapping[Name, int], places: Mapping[Name, AbstractSet[Place]]
) -> dict[Name, tuple[int | None, Gender]]:
    """For each name, the number of the individual whom it surely names, and its gender."""
    bearer = _bearers(counts, places)
    joined: dict[_Individual, _Individual] = {}
    for person in dict.fromkeys(bearer.values()):
        rivals = dict.fromkeys(joined.get(rival, rival) for rival in person.rivals)
        person.rivals = [rival for rival in rivals if not _is_namesake(person, rival)]
        if usual := _usual_bearer(person):
            joined[person] = usual
            usual.absorb(person)
            usual.gender = usual.gender or person.gender
            if person.name.first == usual.name.first:
                for stray in person.rivals:  # it may be one more of this person's names
                    stray.is_sure &= stray is usual or stray.count > _STRAY
    bearer = {name: joined.get(person, person) for name, person in bearer.items()}
    people = list(dict.fromkeys(bearer.values()))

    # "Miss Ward" may be any woman whose surname is never given, if she is about as prominent.
    # In a long text that has other Wards, the surname would have been given.
    women = (p for p in people if p.gender == Gender.FEMININE and not p.rivals)
    most = max((p.count for p in women if p.name.last in ("", p.name.first)), default=0)
    families = Counter(person.name.last for person in people)
    for person in people:
        _settle(person)
        if _is_miss(person.name) and (person.count < _HABITUAL or families[person.name.last] < 2):
            person.is_sure &= person.count > 2 * most
    numbers = {person: number for number, person in enumerate(people) if person.is_sure}
    return {name: (numbers.get(person), person.gender) for name, person in bearer.items()}


def _bearers(
    counts: Mapping[Name, int], places: Mapping[Name, AbstractSet[Place]]
) -> dict[Name, _Individual]:
    """Each name's individual, from the fullest name on. A doubtful name has one of its own."""
    index: dict[str | int, list[_Individual]] = defaultdict(list)
    lone = {name.first: count for name, count in counts.items() if _is_lone(name)}
    titled = {(name.last, TITLE_GENDERS.get(name.title)) for name in counts}
    bearer = {}
    for name in sorted(counts, key=lambda name: (_bareness(name), -counts[name])):
        own = _Individual(name, name.gender, Counter({name.title: counts[name]}))
        own.places.update(places[name])
        own.as_younger = own.count * (name.title in _UNMARRIED and bool(name.first))
        keys = [*kinship_keys(name.first), name.first] if name.first else []
        keys += [*name.middle, name.last] if name.last else []
        near = dict.fromkeys(p for key in keys for p in index[key][:_MOST_RIVALS])
        fitting = [p for p in near if _may_name(name, p) and not _is_namesake(own, p)]
        same = [person for person in fitting if _has_same_words(name, person.name)]
        chosen = same or [p for p in fitting if _shares_word(name, p.name)] or fitting
        if name.title and (name.first or not TITLE_GENDERS[name.title]):
            chosen = [person for person in chosen if name.title in person.titles] or chosen
        couple = {(name.last, Gender.MASCULINE), (name.last, Gender.FEMININE)} <= titled
        if len(chosen) == 1 and _surely_names(name, chosen[0], lone, couple):
            bearer[name] = person = chosen[0]
            person.absorb(own)
            person.gender = TITLE_GENDERS.get(name.title) or person.gender
        else:
            bearer[name], own.gender, own.rivals = own, _gender(name, chosen), chosen
            for key in dict.fromkeys(keys):
                index[key].append(own)
    return bearer


def _is_full(name: Name) -> bool:
    return bool(name.first and name.last and name.first != name.last)


def _is_lone(name: Name) -> bool:
    return name.first == name.last and not name.title


def _is_miss(name: Name) -> bool:
    """As in "Miss Ward"."""
    return name.title in _UNMARRIED and not name.first


def _is_wifes(name: Name) -> bool:
    """As in "Mrs. John Dashwood"."""
    known = first_names().get(name.first)
    return name.title in _MARRIED and known is not None and known.gender == Gender.MASCULINE


def _bareness(name: Name) -> tuple[int, int]:
    if _is_full(name):
        return 0, -len(name.middle) - (len(name.first) > 1) * 9 - bool(name.generation)
    return (3 if not name.title else 1 if name.first else 2), not TITLE_GENDERS.get(name.title)


def _has_same_words(name: Name, other: Name) -> bool:
    parts = [(n.first, n.middle, n.last, n.generation) for n in (name, other)]
    return _is_full(name) and parts[0] == parts[1]


def _shares_word(name: Name, other: Name) -> bool:
    return not {other.first, *other.middle, other.last}.isdisjoint({name.first, name.last} - {""})


def _is_title_and_first(name: Name, person: _Individual) -> bool:
    """As "Mrs. Ann" is for "Mrs. Ann Ward"."""
    return not name.first and name.last == person.name.first and name.title in person.titles


def _may_name(name: Name, person: _Individual) -> bool:
    other = person.name
    gender = TITLE_GENDERS.get(name.title)
    if gender and person.gender and gender != person.gender:
        return _has_same_words(name, other) and not (_is_wifes(name) or person.titles.keys() - {""})
    if _is_wifes(other) and name.first and name.first != name.last and not _is_wifes(name):
        return False
    for these, those in ((_MARRIED, _UNMARRIED), (_UNMARRIED, _MARRIED)):
        if name.title in these and person.is_called(those):
            return False
    if name.generation and other.generation and name.generation != other.generation:
        return False
    by_last = bool(name.last) and (name.last == other.last or name.last in other.middle)
    if not _is_full(name):
        by_first = len(other.first) != 1 and _may_be_given(name.first, other)
        return by_last or by_first or _is_title_and_first(name, person)
    if name.middle and other.middle and not may_be_one(name.middle[0], other.middle[0]):
        return name.first in other.middle
    return by_last and (name.first == other.first or _may_be_given(name.first, other))


def _may_be_given(first: str, name: Name) -> bool:
    """Whether a first name may be one of the given names in another."""
    if not first or not name.first or _is_wifes(name):
        return False
    return any(may_be_one(first, word) for word in (name.first, *name.middle))


def _surely_names(name: Name, person: _Individual, lone: Mapping[str, int], couple: bool) -> bool:
    other = person.name
    if _is_full(name):
        return all(getattr(name, p) == getattr(other, p) for p in ("first", "last", "generation"))
    if name.generation not in ("", other.generation):
        return False
    if _is_title_and_first(name, person):
        return True
    if name.first and name.first == other.first:
        return not person.has_rank or name.title in person.titles.keys() - {""}
    if not name.last or name.last != other.last:
        return False
    if not name.title:
        return _is_full(other) or not person.is_called(_WOMENS)
    if not _is_full(other):
        return name.title in person.titles
    if name.title in _UNMARRIED or name.title in person.titles:
        return True
    # Where the text calls him Tom, "Mr. Sawyer" may well be his father.
    if name.title in _MARRIED and (couple or not person.gender):
        return False
    is_familiar = lone.get(other.first, 0) > (name.title not in ("mr", *_MARRIED))
    return not is_familiar and not (couple and not person.gender)


def _gender(name: Name, rivals: list[_Individual]) -> Gender:
    """A bare surname has the gender of those who bear it, if they agree."""
    family = [person for person in rivals if person.name.last == name.last != person.name.first]
    if _is_full(name) or TITLE_GENDERS.get(name.title) or not family:
        return name.gender
    # Where women are "Mrs." and "Miss", a bare surname is a man's.
    weights: Counter[Gender] = Counter()
    for person in family:
        weights[person.gender] += person.count * (not person.is_called(_WOMENS))
    gender, weight = weights.most_common(1)[0]
    return gender if weight > 0.8 * weights.total() else Gender.UNKNOWN


def _closeness(person: _Individual, other: _Individual) -> float:
    """The share of one's uses that lie beside a use of the other."""
    sentences = {sentence for sentence, _ in other.places - person.places}
    scenes = (range(sentence - _SCENE, sentence + _SCENE + 1) for sentence, _ in person.places)
    return sum(not sentences.isdisjoint(scene) for scene in scenes) / max(len(person.places), 1)


def _is_namesake(person: _Individual, other: _Individual) -> bool:
    """Whether a frequent "Ann" is not "Anna" or a rare "Ann Lee", who is in other scenes."""
    name = person.name
    if not _is_lone(name) or other.rivals or not _may_be_given(name.first, other.name):
        return False
    if name.first == other.name.first:
        can_tell = _HABITUAL <= other.count <= person.count / 2
    else:
        can_tell = min(person.count, other.count) >= _FREQUENT
    return can_tell and max(_closeness(person, other), _closeness(other, person)) < 0.15


def _eldest(person: _Individual, family: list[_Individual]) -> _Individual | None:
    """Whom "Miss Ward" means: the one who is there each time, unless she is "Miss Ann"."""
    elder = {
        sister: _closeness(person, sister)
        for sister in family
        if sister.as_younger <= person.count / 5
        and len(person.places & sister.places) <= len(person.places) / 10  # sentences name both
    }
    first, second, *_ = *sorted(elder.values(), reverse=True), 0, 0
    return max(elder, key=elder.__getitem__) if first >= max(2 * second, 1 / 3) else None


def _usual_bearer(person: _Individual) -> _Individual | None:
    """The rival whom a doubtful name means, where the text uses it often enough to tell."""
    name, rivals = person.name, person.rivals
    if _is_lone(name) and person.count >= _FREQUENT:  # a stray "Ann Lee" is no rival of "Ann Ward"
        most = max((rival.count for rival in rivals), default=0)
        rivals = [rival for rival in rivals if rival.count > min(_STRAY, most / 2)]
    family = [rival for rival in rivals if rival.name.last == name.last != rival.name.first]
    if _is_miss(name) and person.count >= _FREQUENT:
        return _eldest(person, family)
    if family and _is_lone(name):
        # Where the women are "Mrs." and "Miss", a bare surname is that of the one prominent man.
        others = [rival for rival in rivals if not rival.is_called(_WOMENS)]
        man = max(others, key=lambda rival: rival.count, default=None)
        if man is None or man.gender != Gender.MASCULINE or man not in family:
            return None
        is_alone = man.count > 0.8 * sum(rival.count for rival in others)
        return man if is_alone and min(man.count, person.count) >= _HABITUAL else None
    rivals = [rival for rival in rivals if not rival.has_rank]
    if len(rivals) != 1 or not name.first:
        return None
    (rival,) = rivals
    if name.first == rival.name.first:
        return rival if _is_lone(name) and person.count >= _FREQUENT else None
    if len(person.places & rival.places) > len(person.places) // 20:  # sentences name both
        return None
    if _is_full(name):
        return rival if person.count + rival.count >= _FREQUENT else None
    is_spoken = sum(quoted for _, quoted in person.places) >= 0.8 * len(person.places)
    return (
        rival if min(person.count, rival.count) >= (_HABITUAL if is_spoken else _FREQUENT) else None
    )


def _settle(person: _Individual) -> None:
    """Take the identity from a doubtful name, or from its rivals."""
    name = person.name
    rivals = [rival for rival in person.rivals if rival.is_sure]
    if not person.rivals:
        person.is_sure &= person.count > 1 or not _is_lone(name)
        return
    is_surname = _is_lone(name) and any(
        rival.name.last == name.last != rival.name.first for rival in person.rivals
    )
    is_shared = len(person.rivals) > 1 and person.count < _FREQUENT
    is_nickname = bool(name.first) and all(name.first != r.name.first for r in person.rivals)
    weaker = [
        r
        for r in rivals
        if r.count < (person.count if is_nickname else min(person.count, _FREQUENT))
    ]
    outnumbered = len(weaker) < len(rivals) and (is_nickname or person.count < _FREQUENT)
    if is_surname or is_shared or outnumbered or _is_miss(name):
        person.is_sure = False
        return
    for rival in weaker:
        rival.is_sure = False
