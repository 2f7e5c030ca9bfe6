"""With `consistent`, equal identities are always joined, and different ones never are."""

import pytest
from attrs import evolve

from corefkit.document import Turn
from corefkit.mentions import Gender


def pattern(mentions):
    """A letter for each identity, in order, and a dash for none."""
    identities = mentions.identity.tolist()
    order = [*dict.fromkeys(filter(None, identities))]
    return "".join("abcdef"[order.index(one)] if one else "-" for one in identities)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Irene Calloway OBE] is famous. We met [Calloway] in May.", "aa"),
        ("[Nora Quill, PhD], teaches. We asked [Dr. Quill].", "aa"),
        ("[Sir Hugh Fane KCB FRS] came. We thanked [Fane].", "aa"),
        ("[Paul Ames, Jr.] met [Paul Ames, Sr.] at noon.", "ab"),
        ("[Paul Ames Jr.] came. We thanked [Paul Ames Junior].", "aa"),
        ("[Miss Alder] shut the gate. [Miss Crane] fed the hens. [Miss Alder] left.", "aba"),
        ("[Capt. Marsh] stayed. We saluted [Captain Marsh].", "aa"),
        ("[Dr. Lena Moss] met [Karl Moss]. We paid [Mr. Moss]. We paid [Dr. Moss].", "abba"),
        ("[Hel\u00aden Brandt] came. We thanked [Helen Brandt].", "aa"),
        ("[Inés Gómez] came. We thanked [Gomez]. We paid [Go\u0301mez].", "aaa"),
        ("[David Hume] wrote much. We cite [Hume (1998)] here.", "a-"),
    ],
)
def test_personal_names(described, text, expected):
    assert pattern(described(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Table 1] lists the sites. [Table 2] lists the dates. We made [Table 1].", "aba"),
        ("We drew [Fig. 3] and printed [Figure 3]. We lost [Table 3].", "aab"),
        ("[Room 12] is locked. We opened [room 14]. We cleaned [room 12].", "aba"),
        ("We read [Chapter IV] and enjoyed [Chapter Four]. We skipped [Chapter 4.1].", "aab"),
        ("[Model A] is cheap. We tried [Model B]. We chose [Model A].", "aba"),
        ("[Gemini 4] flew first. We watched [Gemini 7].", "ab"),
        ("[Patient 1] slept. We woke [Patient 2]. We fed [Patient 1].", "aba"),
        ("We read [Section 4] of the Act and then read [Section 4] of the Code.", "--"),
        ("We left on [May 3] and came back on [May 9].", "--"),
    ],
)
def test_numbered_labels(described, text, expected):
    assert pattern(described(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[The European Union] met. We wrote to [the EU].", "aa"),
        ("[The United States] won. We saw [the U.S.] there. We like [the USA].", "aaa"),
        ("[The Soviet Union] fell. We had seen [the USSR].", "aa"),
        ("[The Department of Justice] sued. We wrote to [the DOJ].", "aa"),
        ("We wrote to [Abbey Insurance]. We never use [AI].", "--"),
        (
            "We used [magnetic resonance imaging] (MRI) today. [MRI] is slow. We own [an MRI].",
            "aa-",
        ),
        ("[The World Health Organization] (WHO) met. [WHO] said so.", "aa"),
        ('[Brightway Ltd] (the "Carrier") owns ships. [The Carrier] insures them.', "aa"),
        ('[Ana Ruiz] ("Buyer") met [Kestrel GmbH] ("Seller"). [Buyer] paid [Seller].', "abab"),
        ('Ana met [Kestrel GmbH] (together, the "Parties"). [The Parties] agreed.', "--"),
        ("[Halcyra Energy] grew. We bought shares of [Halcyra].", "aa"),
        ("[Halcyra Energy] sued [Halcyra Mining]. We wrote to [Halcyra].", "---"),
        ("[The Labour Party] (LP) met. We wrote to [the Labour Party MP]. [The LP] won.", "a-a"),
        ("[Boston Logistics] grew. We visited [Boston].", "--"),
    ],
)
def test_short_forms(described, text, expected):
    assert pattern(described(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Ravi]: [I] will call.\n[Tunde]: [I] was away.\nLiz: Thanks, [Tunde].", "aabbb"),
        ("From: [Ada Finn] <ada@example.com>\nTo: [Joel Marr]\n\n[I] need the keys.", "aba"),
        ("From: [Ada Finn]\nTo: [Joel Marr]\n\n[I] agree.\n\n> [I] want to go.", "aba-"),
        ('[Harlow Ltd] shut a shop. "[We] are sorry," [the company] said.', "aaa"),
        ("From: [Ada Finn]\nTo: [Joel Marr]\n\n[I] sent [you] the keys.", "abab"),
        ("Dear [Joel],\n\n[I] sent [you] the keys.\n\nBest wishes,\n[Ada Finn]", "abab"),
        ("Hello,\n\n[I] lost the keys.\n\nYours sincerely, [Ada Finn]", "aa"),
        ("Dear all,\n\n[I] thank [you].\n\nRegards,\nThe Management", "--"),
    ],
)
def test_speakers(described, text, expected):
    assert pattern(described(text)) == expected


@pytest.mark.parametrize(
    ("text", "speaker", "expected"),
    [
        ("We welcome [Ruth Ward]. [I] am glad.", "RuthWard", "aa"),
        ("We welcome [Ruth Ward]. [I] am glad.", "ruth", "aa"),
        ("We welcome [Ann Ward]. [I] am glad.", "Ruth Ward", "a-"),
        ("We welcome [Ruth Ward] and thank [Ann Ward]. [I] am glad.", "Ward", "ab-"),
    ],
)
def test_a_turn_gives_its_i_the_one_name_that_fits(described, text, speaker, expected):
    def with_turn(document):
        turn = Turn(document.text.index("I am"), len(document.text), speaker)
        return evolve(document, turns=(turn,))

    assert pattern(described(text, change=with_turn)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Peru] voted in May. Turnout was high. [The country] is calm.", "aa"),
        ("We flew to [Kenya]. We toured [Kenya]. We liked [the country's] parks.", "aaa"),
        ("We buy coffee from [Brazil]. [Our country] has strict rules.", "--"),
        ("[Peru] met [Chile] in May. [The country] is calm.", "---"),
        ("[France] is lovely. We bought a house in [the country].", "--"),
        ("[Kenya] was hot. It rained. Then we saw [Zorvia]. [The country] is small.", "---"),
        ("[Peru] voted in May. [A country] needs laws.", "--"),
    ],
)
def test_the_country_is_the_one_that_the_text_is_about(described, text, expected):
    assert pattern(described(text)) == expected


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("[Joy] said that she was ill.", "person"),
        ("[Will] forgot his hat.", "person"),
        ("[Prof. Lindt] left early.", "person"),
        ("[Oyelaran Pepper] teaches music. She lives in Cork.", "person"),
        ("In 2004 a nurse founded [Zelko].", "organization"),
    ],
)
def test_the_text_shows_what_a_name_is(described, text, kind):
    mentions = described(text)
    assert mentions.type.tolist() == [kind]
    assert (mentions.gender[0] == Gender.NEUTER) == (kind != "person")
