import pytest
from attrs import evolve

from corefkit.scoring import score
from corefkit.scoring._comparison import Rules
from corefkit.scoring._scorer import compare_documents, confident_links
from marked_texts import marked


def linked(source, *links):
    """One chain, whose mentions after the first have these antecedents and confidences."""
    document = marked(source)
    first, *rest = document.chains[0].mentions
    rest = [evolve(m, antecedent=a, confidence=c) for m, (a, c) in zip(rest, links, strict=True)]
    return evolve(document, chains=(evolve(document.chains[0], mentions=(first, *rest)),))


KEY = marked("[1 Ann] [2 Sue] [1 she] [1 her] [3 I] [3 my] [4 US] [4 US]")
RESPONSE = linked("[1 Ann] [1 Sue] [1 she] [1 her] I my US US", (0, 0.4), (0, 0.95), (1, 0.7))


def test_a_pronoun_is_right_by_its_own_link_and_wrong_if_unresolved():
    figures = score(KEY, RESPONSE, task="pronouns").asdict()
    assert "task:pronouns" in figures["signature"]
    pronouns = figures["pronouns"]
    assert (pronouns["right"], pronouns["total"]) == (1, 3)  # "I" has no antecedent; "US" is a name
    assert pronouns["kinds"]["she"] == {"accuracy": 50, "right": 1, "total": 2}
    assert pronouns["kinds"]["I"] == {"accuracy": 0, "right": 0, "total": 1}


def test_a_chain_without_links_links_each_mention_to_the_previous():
    response = marked("[1 Ann] [1 Sue] [1 she] [1 her] [2 I] [2 my] US US")
    assert score(KEY, response, task="pronouns")["pronouns"].f1 == pytest.approx(200 / 3)


def test_the_precision_of_links_is_given_for_each_least_confidence():
    levels = confident_links(compare_documents(KEY, RESPONSE, Rules()))
    assert [(x.confidence, x.links, round(x.share), round(x.precision)) for x in levels] == [
        (0, 3, 100, 33),
        (0.5, 2, 67, 50),
        (0.7, 2, 67, 50),
        (0.9, 1, 33, 100),
    ]
