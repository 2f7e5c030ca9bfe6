import numpy as np
import pytest
from attrs import evolve

from corefkit._pipeline.analysis import Analysis
from corefkit._pipeline.linking.links import components, link
from corefkit._runtime.plugins.components import build
from corefkit.candidates import Verdict
from corefkit.columns import Categories
from corefkit.mentions import Gender, Mentions
from corefkit.words import Words
from parsed import parsed
from sketches import all_earlier, sketch

M, F = Gender.MASCULINE, Gender.FEMININE


def linked(text, merits, consistent, genders=None):
    """Capitals name a person each. `merits` maps (anaphor, candidate) to a merit."""
    mentions, _ = sketch(text)
    mentions = evolve(
        mentions,
        identity=Categories.of(letter if letter.isupper() else None for letter in text),
        gender=np.array(genders or [0] * len(text)),
    )
    return mentions, links_of(mentions, merits, consistent)


def links_of(mentions, merits, consistent):
    candidates = all_earlier(mentions)
    pairs = zip(candidates.anaphor.tolist(), candidates.candidate.tolist(), strict=True)
    merit = np.array([merits.get(pair, np.nan) for pair in pairs], dtype=float)
    return link(mentions, [(candidates, Verdict(merit, np.nan_to_num(merit)))], consistent)


def test_the_highest_merit_wins_and_a_tie_goes_to_the_closest():
    _, links = linked("ABxy", {(2, 0): 0.9, (2, 1): 0.5, (3, 0): 0.4, (3, 1): 0.4}, False)
    assert links.antecedent.tolist() == [-1, -1, 0, 1]


def test_consistency_keeps_two_named_people_apart_even_through_a_pronoun():
    merits = {(1, 0): 0.9, (2, 1): 0.8}
    assert linked("AxB", merits, False)[1].antecedent.tolist() == [-1, 0, 1]
    assert linked("AxB", merits, True)[1].antecedent.tolist() == [-1, 0, -1]


def test_of_two_links_that_conflict_the_weaker_gives_way():
    _, links = linked("AxBy", {(1, 0): 0.3, (2, 1): 0.9}, True)
    assert links.antecedent.tolist() == [-1, -1, 1, -1]


def test_a_verbs_subject_and_object_do_not_meet_through_a_third_mention(registry):
    story = parsed("cook/NOUN/0/root | she/PRON/2/nsubj saw/VERB/0/root her/PRON/2/obj")
    heads = np.array([0, 1, 3])
    mentions = build(registry, "describer", "ud").describe(
        Mentions.at(Words([story]), heads, heads + 1)
    )
    assert links_of(mentions, {(1, 0): 0.6, (2, 0): 0.9}, True).antecedent.tolist() == [-1, -1, 0]


@pytest.mark.parametrize(
    ("rest", "antecedent"),
    [
        ("asked/VERB/2/conj her/PRON/3/obj", -1),
        ("fired/VERB/2/conj her/PRON/3/obl:agent", -1),
        ("ask/VERB/2/xcomp her/PRON/3/obj", -1),
        ("asked/VERB/2/conj her/PRON/3/obj/Reflex=Yes", 0),
        ("asked/VERB/2/conj her/PRON/3/obl", 0),
        ("asked/VERB/2/conj her/PRON/3/obj Bo/PROPN/3/nsubj", 0),
        ("ask/VERB/2/xcomp her/PRON/3/obj Bo/PROPN/2/obj", 0),
    ],
)
def test_a_subject_that_two_verbs_share_is_not_the_second_ones_object(registry, rest, antecedent):
    words, heads = Words([parsed(f"cook/NOUN/2/nsubj began/VERB/0/root {rest}")]), np.array([0, 3])
    mentions = build(registry, "describer", "ud").describe(Mentions.at(words, heads, heads + 1))
    assert links_of(mentions, {(1, 0): 0.9}, True).antecedent.tolist() == [-1, antecedent]


@pytest.mark.parametrize(("other", "antecedent"), [("Bo", -1), ("Ann", 0)])
def test_they_is_not_one_of_two_people_who_share_a_sentence(registry, other, antecedent):
    they = "they/PRON/0/root/Number=Plur|Person=3|PronType=Prs"
    words = Words([parsed(f"Ann/PROPN/0/root {other}/PROPN/1/dep | {they}")])
    found = Mentions.at(words, np.arange(3), np.arange(3) + 1)
    mentions = evolve(
        build(registry, "describer", "ud").describe(found),
        type=Categories.of(["person"] * 3),
        identity=Categories.of(["Ann", other, None]),
    )
    assert links_of(mentions, {(2, 0): 0.9}, True).antecedent[2] == antecedent


def test_consistency_falls_back_on_a_chain_of_the_right_gender():
    _, links = linked("ABx", {(2, 1): 0.6, (2, 0): 0.3}, True, genders=[F, M, F])
    assert links.antecedent.tolist() == [-1, -1, 0]


def test_one_named_person_has_one_chain_which_takes_in_a_nameless_one():
    _, links = linked("AxAA", {(2, 1): 0.9}, True)
    assert components(links.antecedent, links.namesake).tolist() == [0, 0, 0, 0]
    assert links.antecedent.tolist() == [-1, -1, 1, 2]


def test_support_is_summed_over_the_chosen_chain_and_set_against_its_best_rival():
    _, links = linked("AxBy", {(1, 0): 1, (3, 1): 0.5, (3, 0): 0.25, (3, 2): 0.125}, False)
    assert links.support[3].tolist() == [0.5, 0.75, 0.125]


def test_the_support_of_an_impossible_candidate_is_shared_among_the_rest():
    _, links = linked("ABx", {(2, 1): 0.5, (2, 0): 0.25}, True, genders=[F, M, F])
    assert links.support[2].tolist() == [0.5, 0.5, 0]


def test_a_chain_is_named_by_its_name_and_counts_antecedents_within_itself():
    mentions, links = linked("xBAy", {(2, 0): 0.5, (3, 2): 0.75}, False)
    analysis = Analysis(mentions.words.documents, mentions, False, links, links.support[:, 0])
    [[chain]] = analysis.chains
    assert chain.name == "A"
    assert [(m.text, m.antecedent, m.confidence) for m in chain.mentions] == [
        ("x", None, None),
        ("A", 0, 0.5),
        ("y", 1, 0.75),
    ]
    assert [chain.name for chain in evolve(analysis, singletons=True).chains[0]] == ["A", "B"]


@pytest.mark.parametrize(
    ("line", "spans", "best", "expected"),
    [
        (  # Bo, [[his] brother]: each would rather be Bo than nothing
            "Bo/PROPN/0/root his/PRON/3/nmod:poss brother/NOUN/1/appos",
            [(0, 1), (1, 3), (1, 2)],
            {(1, 0): 0.6, (2, 1): 0.9, (2, 0): 0.8},
            [-1, -1, 0],
        ),
        (  # [[Ann] and Bo], she
            "Ann/PROPN/0/root and/CCONJ/3/cc Bo/PROPN/1/conj she/PRON/1/dep/Gender=Fem",
            [(0, 3), (0, 1), (3, 4)],
            {(1, 0): 0.9, (2, 0): 0.9, (2, 1): 0.5},
            [-1, -1, 1],
        ),
    ],
)
def test_a_phrase_is_not_its_possessor_or_its_conjunct(registry, line, spans, best, expected):
    found = Mentions.at(Words([parsed(line)]), *np.array(spans).T)
    mentions = build(registry, "describer", "ud").describe(found)
    assert links_of(mentions, best, True).antecedent.tolist() == expected


@pytest.mark.parametrize("thing", ["this/PRON/0/root/PronType=Dem", "1917/NUM/0/root"])
def test_she_is_not_a_demonstrative_or_a_figure(registry, thing):
    story = parsed(f"{thing} | she/PRON/0/root/Gender=Fem|Number=Sing|PronType=Prs")
    table = Mentions.at(Words([story]), np.arange(2), np.arange(2) + 1)
    mentions = build(registry, "describer", "ud").describe(table)
    assert links_of(mentions, {(1, 0): 0.9}, False).antecedent.tolist() == [-1, 0]
    assert links_of(mentions, {(1, 0): 0.9}, True).antecedent.tolist() == [-1, -1]


@pytest.mark.parametrize(
    ("pronoun", "support", "consistent", "antecedent"),
    [
        ("him/PRON/0/root/Gender=Masc|Person=3", 0.05, True, 0),
        ("him/PRON/0/root/Gender=Masc|Person=3", 0.01, True, -1),
        ("him/PRON/0/root/Gender=Masc|Person=3", 0.05, False, -1),
        ("it/PRON/0/root/Gender=Neut|Person=3", 0.4, True, -1),
        ("them/PRON/0/root/Number=Plur|Person=3", 0.05, True, -1),
        ("them/PRON/0/root/Number=Plur|Person=3", 0.4, True, 0),
    ],
)
def test_some_pronouns_take_a_weak_candidate(registry, pronoun, support, consistent, antecedent):
    number = "Plur" if "Plur" in pronoun else "Sing"
    words, heads = Words([parsed(f"cook/NOUN/0/root/Number={number} | {pronoun}")]), np.arange(2)
    mentions = build(registry, "describer", "ud").describe(Mentions.at(words, heads, heads + 1))
    refused = Verdict(np.array([np.nan]), np.array([support]))
    assert (
        link(mentions, [(all_earlier(mentions), refused)], consistent).antecedent[1] == antecedent
    )


@pytest.mark.parametrize(
    ("guidelines", "antecedents"), [("ontonotes", [-1, -1, 0]), ("gum", [-1, 0, 1])]
)
def test_links_pass_over_a_predicate_where_it_is_no_mention(registry, guidelines, antecedents):
    story = parsed("Ann/PROPN/3/nsubj is/AUX/3/cop chair/NOUN/0/root | she/PRON/0/root")
    words, heads = Words([evolve(story, guidelines=guidelines)]), np.array([0, 2, 3])
    mentions = build(registry, "describer", "ud").describe(Mentions.at(words, heads, heads + 1))
    assert links_of(mentions, {(1, 0): 0.9, (2, 1): 0.9}, True).antecedent.tolist() == antecedents
