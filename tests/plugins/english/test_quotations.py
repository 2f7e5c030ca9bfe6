"""Quotations, their speakers, and the formats that show them."""

import csv
import io
import json
from itertools import product

import numpy as np
import pytest

import corefkit
from corefkit_english.speakers.cast import Cast
from corefkit_english.speakers.turn_taking import Dialogue, roles

DIALOGUE = """Ruth found Tom in the garden.

“I have lost my key,” said Ruth.

“Where did you see it last?” asked Tom.

“In the kitchen.”

“Then I shall look there for you.”

“I have looked there twice.”
"""


@pytest.fixture(scope="module")
def resolver():
    return corefkit.load(quotations=True)


def said(document):
    return [(document.text[q.start : q.end], q.speaker) for q in document.quotations]


def written(document, format):
    corefkit.write(document, stream := io.StringIO(), format=format)
    return stream.getvalue()


@pytest.mark.parametrize("marks", ["“”", '""', "‘’", "''"])
def test_turns_alternate_with_no_verb_of_speech(resolver, marks):
    document = resolver(DIALOGUE.translate(str.maketrans("“”", marks)))
    assert [speaker for _, speaker in said(document)] == ["Ruth", "Tom", "Ruth", "Tom", "Ruth"]
    assert said(document)[2][0] == f"{marks[0]}In the kitchen.{marks[1]}"
    assert all(document.chains[q.entity].name == q.speaker for q in document.quotations)


def test_the_speaker_settles_i_and_you(resolver):
    document = resolver(DIALOGUE)
    assert {
        c.name: [m.text for m in c.mentions] for c in document.chains if c.type == "person"
    } == {
        "Ruth": ["Ruth", "I", "my", "Ruth", "you", "you", "I"],
        "Tom": ["Tom", "Tom", "I"],
    }
    for chain in document.chains:
        assert all(m.antecedent is None or m.antecedent < n for n, m in enumerate(chain.mentions))


def test_a_speech_of_several_paragraphs_has_one_speaker(resolver):
    text = 'Tom looked at Ruth.\n\n"I went to sea," said Ruth. "It was cold.\n\n"Then I came home."'
    assert said(resolver(text)) == [
        ('"I went to sea,"', "Ruth"),
        ('"It was cold.', "Ruth"),
        ('"Then I came home."', "Ruth"),
    ]


def test_a_speaker_may_have_no_chain_or_no_name(resolver):
    (once,) = resolver('"The train is late again," said Ruth.').quotations
    assert (once.speaker, once.entity) == ("Ruth", None)
    (unnamed,) = resolver('She sighed. "The train is late again," she said.').quotations
    assert (unnamed.speaker, unnamed.entity) == (None, 0)
    (nobody,) = resolver('"The train is late again."').quotations
    assert (nobody.speaker, nobody.entity, nobody.confidence) == (None, None, None)


def test_a_document_gets_the_same_speakers_in_any_batch(resolver):
    texts = [DIALOGUE, "", "No one spoke.", '"It is I who must go."', DIALOGUE]
    assert [d.quotations for d in resolver.pipe(texts)] == [resolver(t).quotations for t in texts]


def test_offsets_count_in_the_marked_up_text(resolver):
    document = resolver("<p><b>Ruth</b> said, “I am <i>very</i> cold.”</p>", markup="html")
    assert said(document) == [("“I am <i>very</i> cold.”", "Ruth")]
    assert written(document, "quotations").endswith(",“I am very cold.”\r\n")


def test_the_records_hold_them_and_give_them_back(resolver, tmp_path):
    document = resolver(DIALOGUE)
    (path := tmp_path / "said.jsonl").write_text(written(document, "json"), "utf-8")
    first = json.loads(path.read_text("utf-8"))["quotations"][0]
    assert list(first) == ["start", "end", "speaker", "entity", "confidence"]
    assert next(corefkit.read(path)).quotations == document.quotations
    path.write_text('{"text": "Hi.", "clusters": [], "quotations": ["mine"]}')
    assert json.loads(written(next(corefkit.read(path)), "json"))["quotations"] == ["mine"]


def test_the_page_shows_each_speaker_as_text():
    quotation = corefkit.Quotation(0, 5, '"><script>', None, 0.5)
    page = written(corefkit.Document("“Hi.”", quotations=(quotation,)), "html")
    assert 'class="quotation" data-speaker="&quot;&gt;&lt;script&gt;"' in page


def test_the_table_needs_no_other_flag_and_uses_the_listed_names(cli, tmp_path):
    (cast := tmp_path / "cast.csv").write_text("name,other_names\n=Ruth Ward,Ruth\n")
    result = cli("resolve", "--text", DIALOGUE, "--to", "quotations", "--known", cast)
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert [(row["speaker"], row["text"]) for row in rows[:2]] == [
        ("'=Ruth Ward", "“I have lost my key,”"),
        ("Tom", "“Where did you see it last?”"),
    ]


def test_a_describer_that_cannot_attribute_is_named(cli, toy):
    result = cli("resolve", "--text", DIALOGUE, "--quotations", *toy.flags)
    assert result.exit_code == 2
    assert "does not attribute quotations" in result.stderr


def test_the_beliefs_are_those_of_counting_every_sequence():
    rng = np.random.default_rng(0)
    who = np.array([[-1, *rng.permutation(3)[:2]] for _ in range(3)])
    dialogue = Dialogue.of(who, *rng.normal(size=(2, 3, 3, 2)), rng.normal(size=(3, 7)))
    expected = np.zeros((3, 3, 2))
    for pairs in product(product(range(3), repeat=2), repeat=3):
        weight = 1
        for turn, (speaker, hearer) in enumerate(pairs):
            speaks, hears = dialogue.entering[turn, [speaker, hearer], [0, 1]]
            (a, b), (c, d) = who[turn - 1, list(pairs[turn - 1])], who[turn, [speaker, hearer]]
            fits = [speaks * hears, (a, b) == (c, d), (a, b) == (d, c), (a == c) * hears]
            fits += [(b == d) * speaks, (a == d) * speaks, (b == c) * hears]
            weight *= dialogue.moves[turn] @ fits if turn else speaks * hears
            weight *= dialogue.evidence[turn, speaker, hearer]
        for turn, pair in enumerate(pairs):
            expected[turn, pair, [0, 1]] += weight
    found = roles(np.multiply(*dialogue.messages()))
    assert found / found.sum(1, keepdims=True) == pytest.approx(expected / expected[0, :, 0].sum())


@pytest.mark.parametrize("tag", ["put in Ruth", "Ruth broke in", "was Ruth's reply"])
def test_any_verb_may_tag_a_quotation(resolver, tag):
    text = f"Tom looked at the clock.\n\n“We are late again,” {tag}."
    assert said(resolver(text))[0][1] == "Ruth"


def test_a_wife_is_the_mrs_of_her_husbands_surname(resolver):
    text = (
        "Mrs. Ward came in with Miss Lee. Miss Lee sat down. Mr. Ward was reading.\n\n"
        "“It is late,” said Mr. Ward.\n\n“It is not late at all,” said his wife."
    )
    assert [speaker for _, speaker in said(resolver(text))] == ["Mr. Ward", "Mrs. Ward"]


def test_whoever_is_called_by_name_answers(resolver):
    text = (
        "Ann, Ruth and Tom sat down.\n\n“Where is the key, Ruth?” asked Tom.\n\n“In the kitchen.”"
    )
    assert [speaker for _, speaker in said(resolver(text))] == ["Tom", "Ruth"]


def test_a_letter_does_not_make_its_writer_the_narrator(resolver):
    mentions = resolver._pipeline.mentions([corefkit.Document("Ann wrote. I came. I saw. " * 2)])
    is_ann = np.array(mentions.text.tolist()) == "Ann"
    for own, kind in ((4, "narrator"), (2, "named")):
        chain = np.where(is_ann | (np.cumsum(~is_ann) <= own), 0, np.arange(len(mentions)))
        assert Cast(mentions, chain, np.zeros_like(is_ann)).kind[0] == kind
