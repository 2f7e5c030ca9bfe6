import json

import numpy as np
import pytest

from corefkit.document import Mention
from corefkit.scoring import find_mistakes
from corefkit.scoring._comparison import Comparison, Rules
from corefkit.scoring._mistakes import Search, mistakes_of
from marked_texts import marked

KEY = marked("[1 the old *man] met Sue and [1 he] left")


def causes(mistakes):
    return [(item.side, item.cause, item.anaphor.text) for item in mistakes.items]


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("[1 the old man] met Sue and [1 he] left", []),
        ("[1 the old man] met Sue and he left", [("recall", "mention missed", "he")]),
        ("the old man met Sue and [1 he] left", [("recall", "mention missed", "he")]),
        ("[1 the old man] met Sue and [2 he] left", [("recall", "false new", "he")]),
        (
            "the [1 old *man] met Sue and [1 he] left",
            [("recall", "wrong boundary", "he"), ("precision", "wrong boundary", "he")],
        ),
        (
            "[1 the old man] met [2 Sue] and [2 he] left",
            [("recall", "wrong link", "he"), ("precision", "wrong link", "he")],
        ),
        (
            "[1 the old man] met Sue and [1 he] [1 left]",
            [("precision", "false link", "left")],
        ),
    ],
)
def test_each_mistake_gets_its_cause(response, expected):
    assert causes(find_mistakes(KEY, marked(response))) == expected


@pytest.mark.parametrize(
    ("candidate", "cause"), [(0, "false new"), (1, "antecedent not among the candidates")]
)
def test_the_search_tells_a_selectors_fault_from_a_strategys(candidate, cause):
    detected = [Mention(0, 11, "the old man"), Mention(16, 19, "Sue"), Mention(24, 26, "he")]
    search = Search(detected, [(np.array([2]), np.array([candidate]))])
    comparison = Comparison.of(KEY, marked(KEY.text), Rules())
    assert causes(mistakes_of([comparison], Rules(), [search])) == [("recall", cause, "he")]


def test_mistakes_point_into_the_keys_text_whatever_the_responses_spacing():
    mistakes = find_mistakes(KEY, marked("  [1 the  old man]\n\nmet [2 Sue] and [2 he] left"))
    for item in mistakes.items:
        excerpts = item.anaphor, item.expected, item.linked
        assert [KEY.text[x.start : x.end] for x in excerpts] == ["he", "the old man", "Sue"]
        assert item.anaphor.before + item.anaphor.text + item.anaphor.after == KEY.text
    figures = json.loads(json.dumps(mistakes.asdict()))
    assert figures["recall"] == {"totals": {"he/she": 1}, "causes": {"wrong link": {"he/she": 1}}}
    assert len(figures["mistakes"]) == 2


def test_a_boundary_that_the_match_forgives_is_no_mistake():
    response = marked("the [1 old *man] met Sue and [1 he] left")
    assert find_mistakes(KEY, response).items[0].found.text == "old man"
    assert not find_mistakes(KEY, response, match="head").items
