from collections import Counter, defaultdict

import pytest

from corefkit.mentions import Gender
from corefkit_english.names.individuals import individuals
from corefkit_english.names.parts import parse_name


@pytest.mark.parametrize(
    ("text", "title", "first", "last"),
    [
        ("Dr. Helen M. Brandt", "dr", "helen", "brandt"),
        ("Mr .\n_Ward_’s", "mr", "", "ward"),
        ("Sir Walter", "sir", "walter", ""),
        ("Ohio Senator Ann Lee Jr.", "senator", "ann", "lee"),
        ("Actor Tom Reyes", "", "tom", "reyes"),
        ("Miss de Vries", "miss", "", "vries"),
        ("Martin Luther King", "", "martin", "king"),
        ("Joan of Arc", "", "joan", "joan"),
        ("...", "", "", ""),
    ],
)
def test_a_name_is_split_into_its_parts(text, title, first, last):
    name = parse_name(text)
    assert (name.title, name.first, name.last) == (title, first, last)


def test_a_company_has_a_suffix_and_an_acronym():
    name = parse_name("International Business Machines Corp.")
    assert (name.company, name.acronym) == ("corp", "ibm")
    assert parse_name("I.B.M.").is_acronym


def sort_out(*texts):
    """Each name has a sentence of its own. One in quotation marks is spoken."""
    places = defaultdict(set)
    for sentence, text in enumerate(texts):
        places[parse_name(text)].add((sentence, text.startswith("“")))
    found = individuals(Counter(map(parse_name, texts)), places)
    return {text: found[parse_name(text)] for text in texts}


def people(*texts):
    """The sets of names that surely name one individual."""
    groups = {}
    for text, (number, _) in sort_out(*texts).items():
        groups.setdefault(number, set()).add(text)
    groups.pop(None, None)
    return sorted(map(sorted, groups.values()))


def test_the_forms_of_a_name_with_no_rival_are_one_person():
    names = ["Brandt", "Helen", "Helen Brandt", "Ms. Brandt"]
    assert people(*names) == [names]


def test_titles_tell_a_family_apart():
    assert people("Mr. Ward", "Mrs. Ward", "Miss Ward", "Ward") == [
        ["Miss Ward"],
        ["Mr. Ward"],
        ["Mrs. Ward"],
    ]


def test_a_title_picks_the_bearer_of_its_gender():
    assert people("Tom Ward", "Ann Ward", "Mr. Ward", "Ms. Ward", "Ward") == [
        ["Ann Ward", "Ms. Ward"],
        ["Mr. Ward", "Tom Ward"],
    ]


def test_a_name_that_two_sisters_share_has_no_identity():
    assert people("Ann Ward", "Ruth Ward", *["Miss Ward"] * 30) == [["Ann Ward"], ["Ruth Ward"]]


def test_a_mother_is_not_the_only_daughter_named_in_full():
    assert people("Ann Ward", *["Ann", "Mrs. Ward"] * 20) == [["Ann", "Ann Ward"], ["Mrs. Ward"]]


def test_a_wife_is_not_the_husband_whose_name_she_bears():
    assert people("John Ward", "Mrs. John Ward", "John") == [
        ["John", "John Ward"],
        ["Mrs. John Ward"],
    ]


def test_a_son_is_not_his_father():
    assert people("John Ward Jr.", "John Ward Sr.", "John Ward") == [
        ["John Ward Jr."],
        ["John Ward Sr."],
    ]


@pytest.mark.parametrize(
    ("usual", "rare"),
    [
        ("Margaret", "Peggy"),
        ("Samuel Ward", "Sam Ward"),
        ("John Ward", "J. Ward"),
        ("Dr. Ward", "Mr. Ward"),
    ],
)
def test_names_that_may_be_one_persons_are_neither_joined_nor_parted(usual, rare):
    assert people(*[usual] * 5, *[rare] * 2) == [[usual]]


def test_a_lone_word_must_recur():
    assert people("Ann", "Ann", "Ruth") == [["Ann"]]


def test_a_surname_takes_the_gender_of_its_bearer_and_not_that_of_the_first_name():
    assert sort_out("Ann Douglas", "Douglas")["Douglas"][1] == Gender.FEMININE
    assert sort_out("Mr. Joyce", "Miss Joyce", "Joyce")["Joyce"][1] == Gender.MASCULINE
    assert sort_out("Tom Ward", "Ann Ward", "Ward")["Ward"][1] == Gender.UNKNOWN


def test_a_miss_may_be_a_woman_whose_surname_is_never_given():
    assert people(*["Ann", "Miss Ward"] * 3) == [["Ann"]]
    assert people(*["Ann", "Ann Lee", "Miss Ward"] * 3) == [["Ann", "Ann Lee"], ["Miss Ward"]]


def test_a_title_before_a_first_name_picks_its_bearer():
    names = ["Sir John", "Sir John Ward"]
    assert people(*names, "John Lee") == [["John Lee"], names]


def test_a_bare_surname_is_the_one_prominent_mans():
    family = ["Mr. Ward", "Miss Ward", "Ward"]
    assert ["Mr. Ward", "Ward"] in people(*family * 6)
    assert ["Bill Ward"] in people(*["Bill Ward", "Ann Ward", "Ward"] * 6)
    assert ["Tom Ward"] in people(*["Tom Ward", "John Ward", "Ward"] * 6)


def test_a_short_form_that_only_speakers_use_is_the_narrators_name():
    assert people(*["Margaret", "“Peggy”"] * 6) == [["Margaret", "“Peggy”"]]
    assert people(*["Lady Margaret", "“Peggy”"] * 6) != [["Lady Margaret", "“Peggy”"]]


def test_two_forms_that_share_sentences_are_two_people():
    names = [parse_name("Margaret"), parse_name("Peggy")]
    places = {name: {(sentence, False) for sentence in range(12)} for name in names}
    found = individuals(dict.fromkeys(names, 12), places)
    assert found[names[0]][0] != found[names[1]][0]
    assert people(*["Margaret", "Peggy"] * 12) == [["Margaret", "Peggy"]]


ELSEWHERE = ["Tom"] * 30


def test_a_miss_is_the_sister_who_is_in_her_scenes():
    texts = [*["Ann Ward", "Miss Ward"] * 10, *ELSEWHERE, *["Ruth Ward"] * 10]
    assert ["Ann Ward", "Miss Ward"] in people(*texts)
    assert ["Ann Ward"] in people(*["Ann Ward", "Ruth Ward", "Miss Ward"] * 10)


def test_a_miss_is_not_the_sister_who_is_called_by_her_first_name():
    texts = ["Ann Ward", "Ruth Ward", "Miss Ann Ward", "Miss Ward"] * 10
    assert ["Miss Ward", "Ruth Ward"] in people(*texts)


def test_a_recurring_miss_is_not_the_mrs_of_her_family():
    assert ["Miss Ward"] in people(*["Ann", "Miss Ward", "Mrs. Ward"] * 6)


def test_a_first_name_is_not_that_of_a_minor_person_in_other_scenes():
    ann, lee = ["Ann"] * 20, ["Ann Lee", "Miss Lee"] * 3
    assert ["Ann"] in people(*ann, *ELSEWHERE, *lee)
    assert ["Ann", "Ann Lee", "Miss Lee"] in people(*ann, *lee)
    assert ["Ann"] in people(*ann, *ELSEWHERE, *["Anna"] * 19, "Anna Lee")


def test_a_stray_full_name_is_no_rival_for_a_frequent_first_name():
    assert people(*["Ann", "Ann", "Ann Ward"] * 6, "Ann Lee") == [["Ann", "Ann Ward"]]


def test_a_first_name_alone_is_not_for_one_who_nearly_always_has_a_rank():
    assert ["Ann"] in people(*["Lady Ann Ward", "Ann"] * 20, "Ann Ward")
