import pytest
from attrs import evolve

from corefkit.document import Chain, Document, Mention, Syntax
from corefkit.errors import CorefkitWarning
from corefkit.scoring import score
from marked_texts import lettered, marked


def found(key, response, match):
    """How many key mentions are matched."""
    sides = [marked(side) if isinstance(side, str) else side for side in (key, response)]
    return score(*sides, singletons="keep", match=match).counts["mentions"][0, 0]


@pytest.mark.parametrize(
    ("response", "exact", "head", "partial"),
    [
        ("see [1 the old *dog here] now", 1, 1, 1),
        ("see [1 the *old dog here] now", 1, 0, 1),
        ("see the [1 old *dog] here now", 0, 1, 1),
        ("see the [1 *old dog] here now", 0, 0, 1),
        ("see [1 the *old] dog here now", 0, 0, 0),
        ("see the old [1 *dog here now]", 0, 1, 0),
    ],
)
def test_the_three_kinds_of_match(response, exact, head, partial):
    key = "see [1 the old *dog here] now"
    matches = [found(key, response, match) for match in ("exact", "head", "partial")]
    assert matches == [exact, head, partial]


def test_without_a_head_or_a_tree_the_head_is_the_first_word():
    assert found("[1 the old dog]", "[1 the] old dog", "head") == 1
    assert found("[1 the old dog]", "the old [1 dog]", "head") == 0


def test_a_side_without_heads_is_named_in_a_warning():
    with pytest.warns(CorefkitWarning, match="the response has neither heads nor trees"):
        assert found("[1 the old *dog]", "the [1 old dog]", "head") == 0


@pytest.mark.filterwarnings("ignore:.*neither heads nor trees")
def test_a_guessed_head_does_not_part_identical_mentions():
    assert found("[1 the old *dog]", "[1 the old dog]", "head") == 1
    assert found("[1 the old dog]", "[1 the old *dog]", "head") == 1
    assert found("[1 the *old dog]", "[1 the old *dog]", "head") == 0


@pytest.mark.parametrize("parsed", [0, 1])
def test_either_sides_tree_gives_the_heads_of_both(parsed):
    sides = [marked(text, tokens=True) for text in ("[1 the old dog] ran", "the [1 old dog] ran")]
    blank = ("",) * 4
    sides[parsed] = evolve(sides[parsed], syntax=Syntax(*[blank] * 4, (2, 2, 3, -1), blank))
    assert found(*sides, "head") == found(*sides, "partial") == 1


def test_pairing_is_not_greedy():
    # The short key mention fits "b c" best, but only "b" leaves a partner for the long one.
    key = marked("[1 [2 a *b c] d *e]")
    key = evolve(key, chains=(Chain((Mention(0, 9, "", head=(4, 5)),)), key.chains[1]))
    assert found(key, "a [1 [2 b] c] d e", "partial") == 2


def test_the_larger_overlap_wins_and_a_tie_goes_to_the_earlier_start():
    key = marked("[1 a b *c d e] [1 x]")

    def linked(response):
        return score(key, marked(response), singletons="keep", match="partial")["muc"].recall

    assert linked("a [1 b [2 c] d] e [1 x]") == 100
    assert linked("a [2 b [1 c] d] e [1 x]") == 0
    for chain_of_earlier, recall in ((0, 100), (1, 0)):
        chains = [[Mention(10, 11, "x")], []]
        chains[chain_of_earlier].insert(0, Mention(2, 5, "b c"))
        chains[1 - chain_of_earlier].insert(0, Mention(4, 7, "c d"))
        response = evolve(key, chains=tuple(Chain(tuple(chain)) for chain in chains))
        assert score(key, response, singletons="keep", match="partial")["muc"].recall == recall


def alone(**mention):
    return Document("a b c d", "d", (Chain((Mention(text="", **mention),)),))


def test_a_mention_is_a_set_of_words():
    gapped = alone(start=0, end=7, parts=((0, 1), (4, 7)))
    assert found(gapped, alone(start=0, end=7, parts=((0, 1), (4, 5), (6, 7))), "exact") == 1
    assert found(gapped, alone(start=0, end=7), "exact") == 0
    assert found(gapped, alone(start=0, end=3), "partial") == 0
    assert found(gapped, alone(start=0, end=1), "partial") == 1


def test_a_minimal_string_of_several_words_must_be_held_whole():
    key = alone(start=0, end=7, head=(2, 5))
    assert found(key, "a [1 b c] d", "partial") == 1
    assert found(key, "a b [1 c d]", "partial") == 0
    assert found(key, "a b [1 *c d]", "head") == 1


@pytest.mark.parametrize("match", ["exact", "head", "partial"])
def test_empty_nodes_match_by_position_with_a_warning(match):
    key = alone(start=3, end=3, empty_nodes=("0:2.1",))
    with pytest.warns(CorefkitWarning, match="empty nodes"):
        assert found(key, key, match) == 1
        assert found(key, alone(start=3, end=3, empty_nodes=("0:2.2",)), match) == 0


def test_an_optional_mention_counts_only_if_the_response_has_it():
    key = marked("[1 a] [1? b] [1 c] [2 d] [2? e]")
    assert score(key, marked("[1 a] b [1 c] d e"))["conll"].f1 == 100
    assert score(key, marked("[1 a] [1 b] [1 c] [2 d] [2 e]"))["conll"].f1 == 100
    assert score(key, marked("[1 a] [2 b] [1 c] [2 d] [2 e]"))["muc"].recall == pytest.approx(
        200 / 3
    )


def test_a_repeated_span_stays_in_its_first_chain_before_singletons_are_dropped():
    with pytest.warns(CorefkitWarning, match="'b' is listed more than once"):
        assert score(lettered("ab"), lettered("ab", "bc"))["conll"].f1 == 100
