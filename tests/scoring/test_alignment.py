import pytest
from attrs import evolve

import corefkit
from corefkit.document import Chain, Mention, Origin
from corefkit.errors import CorefkitWarning, InputError
from corefkit.scoring import score
from marked_texts import marked

pytestmark = pytest.mark.filterwarnings("error::corefkit.CorefkitWarning")


def test_tokenisation_and_white_space_do_not_matter():
    key = marked("[1 Ann 's] dog ca n't see\n[1 her] .", tokens=True)
    response = marked("  [1 Ann's] dog\u00a0can't\r\nsee[1  her].")
    assert score(key, response)["conll"].f1 == 100


def test_a_mention_inside_a_token_is_not_the_token():
    key = marked("[1 Leeds]-based in [1 Leeds]", tokens=True)
    assert score(key, marked("[1 Leeds] - based in [1 Leeds]", tokens=True))["conll"].f1 == 100
    assert score(key, marked("[1 Leeds-based] in [1 Leeds]"))["muc"].f1 == 0


def test_equally_many_tokens_align_by_position_with_a_warning():
    key = marked("-LRB- [1 Ann Lee] -RRB-\n[1 she] left", tokens=True)
    response = marked("( [1 _ _] )\n[1 she] left", tokens=True)
    with pytest.warns(CorefkitWarning, match=r"4 of 6 words; the first is '\(' .* '-LRB-'"):
        assert score(key, response)["conll"].f1 == 100


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[1 Ann] saw\n[1 his] cat", "response reads 'Ann saw his cat' where the key reads"),
        ("[1 Ann] saw [1 her]", "response ends after 'Ann saw her' where the key reads"),
        ("[1 Ann] saw [1 her] cat go", "where the key ends after"),
    ],
)
def test_another_text_is_an_error_with_both_places(text, message):
    key = evolve(marked("[1 Ann] saw [1 her] cat", tokens=True), origin=Origin("key.conll", 3))
    response = evolve(marked(text, tokens=True), origin=Origin("out.conll", 7))
    with pytest.raises(InputError, match=rf"^out.conll:7: .*key \(key.conll:3\).*{message}"):
        score(key, response)


def test_a_mention_outside_the_text_is_an_error():
    key = marked("[1 a] [1 b]")
    with pytest.raises(InputError, match="2 to 9, outside its text"):
        score(key, evolve(key, chains=(Chain((Mention(2, 9, "b"),)),)))


ONE, TWO = marked("[1 a] [1 b]", "one"), marked("[1 c] [1 d]", "two")


@pytest.mark.parametrize("ids", [("two", "one"), ("x", "y"), ("one", "two"), ("", "")])
def test_documents_pair_by_id_or_text_in_any_order(ids):
    response = [evolve(TWO, id=ids[0]), evolve(ONE, id=ids[1])]
    assert score([ONE, TWO], response)["conll"].f1 == 100


def test_a_missing_document_counts_as_empty_and_is_named():
    with pytest.warns(CorefkitWarning, match="'two' is missing from the response"):
        muc = score([ONE, TWO], [ONE])["muc"]
    assert (muc.recall, muc.precision) == (50, 100)


def test_an_extra_document_is_ignored_and_named():
    with pytest.warns(CorefkitWarning, match="'two' is not in the key"):
        assert score([ONE], [TWO, ONE])["conll"].f1 == 100


def test_a_response_to_another_corpus_is_an_error():
    with pytest.raises(InputError, match="no document has the id or the text"):
        score([ONE, TWO], [marked("[1 e] [1 f]", "three")])


def test_a_failed_record_is_empty_in_the_response_and_an_error_in_the_key():
    failed = evolve(TWO, text="", chains=(), error="not JSON")
    with pytest.warns(CorefkitWarning, match="'two' is marked with an error"):
        assert score([ONE, TWO], [ONE, failed])["muc"].recall == 50
    with pytest.raises(InputError, match="not JSON"):
        score([ONE, failed], [ONE, TWO])


def test_a_key_without_documents_or_chains_is_reported():
    with pytest.raises(InputError, match="no documents"):
        score([], [ONE])
    with pytest.warns(CorefkitWarning, match="the key has no chains"):
        score(marked("a b"), ONE)


def test_the_keys_file_is_not_blamed_for_a_response_without_chains(examples):
    key = list(corefkit.read(examples / "tiny" / "dev.conllu"))
    with pytest.warns(CorefkitWarning, match="^the response has no chains"):
        score(key, [evolve(document, chains=()) for document in key])
