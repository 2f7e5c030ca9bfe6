from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefkit.document import Document, Tokens
from corefkit_spacy.blank import BlankAnnotator


def tokens_of(document, language):
    return BlankAnnotator(language=language).annotate([document], training=False)[0].tokens


def shown(text, language):
    tokens = tokens_of(Document(text), language)
    words = [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]
    return " | ".join(" ".join(words[a:b]) for a, b in pairwise([*tokens.sentences, None]))


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("nl", "Dhr. Smit kwam 's avonds. Hij at.", "Dhr. Smit kwam 's avonds . | Hij at ."),
        ("nl", 'Ja. "Waarom?" vroeg hij. "Zo."', 'Ja . | " Waarom ? " vroeg hij . | " Zo . "'),
        ("nl", "Een kop\n\nDe tekst", "Een kop | De tekst"),
        ("de", "Er rief: „Komm.“ Sie kam.", "Er rief : „ Komm . “ | Sie kam ."),
        ("es", "Vino. ¿Quién es?", "Vino . | ¿ Quién es ?"),
        ("zh", "“他来了。”「好！」她用iPhone。", "“ 他 来 了 。 ” | 「 好 ！ 」 | 她 用 iPhone 。"),
        ("ja", "彼は来た。", "彼 は 来 た 。"),
        ("ko", "그는 왔다. 좋다.", "그는 왔다 . | 좋다 ."),
        ("th", "ที่นั่น", "ที่ นั่ น"),
        ("fj", "Sa yaco mai. Sa kana.", "Sa yaco mai . | Sa kana ."),
        ("en", "He joined Acme Inc. She left.", "He joined Acme Inc. | She left ."),
        ("en", "Capt. Hale saw Fig. 2. Go on!", "Capt. Hale saw Fig. 2 . | Go on !"),
        ("en", "Roe et al., 2011, agree.", "Roe et al . , 2011 , agree ."),
        ("en", "He died. [3][4] She won.", "He died . [ 3 ] [ 4 ] | She won ."),
        ("en", "We won🎉 They didn't.", "We won 🎉 | They did n't ."),
        ("en", "> We met Ann\n> Roe. She left.", "We met Ann Roe . | She left ."),
        (None, "Anna kwam. Ze at.", "Anna kwam . | Ze at ."),
    ],
)
def test_words_and_sentences(language, text, expected):
    assert shown(text, language) == expected


def test_given_tokens_get_the_sentences_that_they_lack():
    tokens = Tokens((0, 3, 5), (2, 4, 8))
    assert tokens_of(Document("Ja . Nee", tokens=tokens), "nl") == Tokens(
        tokens.starts, tokens.ends, (0, 2)
    )


@given(st.text(st.sampled_from("aZ.?\"“(' \n\r\t他。「ั\ud800"), max_size=30))
def test_the_tokens_hold_all_but_the_white_space(text):
    tokens = tokens_of(Document(text), "nl") or Tokens((), (), ())
    held = "".join(text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True))
    assert held == "".join(text.split())
    assert tokens.sentences[:1] == ((0,) if held else ())
