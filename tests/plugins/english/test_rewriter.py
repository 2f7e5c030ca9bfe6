"""The `english` rewriter, from the right chains."""

import pytest
from attrs import evolve

import corefkit
from corefkit.document import Chain
from corefkit_english.rewriting.link_paths import LinkPaths
from marked_texts import marked


def rewritten(source, **options):
    return corefkit.rewrite(marked(source), options=options)


def ending(source, **options):
    """What follows the first sentence, which no case of this file changes."""
    return rewritten(source, **options).partition(". ")[2]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[1 Maria] won. The prize is [1 hers].", "The prize is Maria's."),
        ("[1 James] won. We admired [1 his] speed.", "We admired James's speed."),
        ("[1 The children] left. We kept [1 their] toys.", "We kept the children's toys."),
        ("[1 The boys] left. The toys are [1 theirs].", "The toys are the boys'."),
        ("[1 The firm] grew. [1 Its] shares rose.", "The firm's shares rose."),
        ("[1 Maria] left. We gave [1 her] the key.", "We gave Maria the key."),
        ("[1 Maria] left. We missed [1 her].", "We missed Maria."),
        ("[1 Ann and Tom] left. We sold [1 their] car.", "We sold Ann and Tom's car."),
        ("[1 Maria’s] bus is late. We hold [1 her] seat.", "We hold Maria’s seat."),
    ],
)
def test_a_possessive_stays_possessive(source, expected):
    assert ending(source) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("We saw [1 the mayor]. [1 She] waved.", "The mayor waved."),
        ("[1 Wild horses] ran by. We fed [1 them].", "We fed wild horses."),
        ("[1 Italian troops] came. We fed [1 them].", "We fed Italian troops."),
        ("[1 The WHO] warned us. We heard [1 it].", "We heard the WHO."),
        ("We sold [1 the iPhone]. [1 It] broke.", "The iPhone broke."),
        ("We met [1 Maria]. [1 SHE] won.", "MARIA won."),
    ],
)
def test_capitals_follow_the_new_place(source, expected):
    assert ending(source) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[1 The students] left. [1 They]'re at home.", "The students are at home."),
        ("[1 The students] left. [1 They]’ve gone home.", "The students have gone home."),
        ("[1 Maria] left. [1 She]'ll call.", "Maria will call."),
        ("[1 Maria] left. [1 She]'d seen enough.", "Maria had seen enough."),
        ("[1 Maria] left. [1 She]'d like a rest.", "Maria would like a rest."),
        ("[1 Maria] left. [1 She]'s at home.", "Maria's at home."),
        ("[1 James] left. [1 He]'s at home.", "James is at home."),
        ("[1 Tom] stopped. [1 He]'d hit a deer.", "Tom'd hit a deer."),
    ],
)
def test_a_contraction_is_spelt_out_where_a_noun_cannot_bear_it(source, expected):
    assert ending(source) == expected


@pytest.mark.parametrize(
    ("mention", "short"),
    [
        ("the man who sold the car", "The man"),
        ("the man in the red coat", "The man"),
        ("Paul Dent, a chemist from Leeds", "Paul Dent"),
        ("the new director, Paul Dent", "Paul Dent"),
        ("the mayor of Leeds", "The mayor of Leeds"),
        ("Paul Dent of Acme", "Paul Dent"),
        ("the Duke of York", "The Duke of York"),
        ("an old sailor", "The old sailor"),
        ("poor Tom", "Tom"),
        ("Tom 🎉", "Tom"),
        ("Tom 👩\u200d👩\u200d👧", "Tom"),
        ("Tom¹", "Tom"),
        ("the sous-\nchef", "The sous-chef"),
        ("Mr. Ward", "Mr. Ward"),
        ("Paul\r\nDent", "Paul Dent"),
    ],
)
def test_the_replacement_is_short(mention, short):
    assert rewritten(f"We met [1 {mention}]! [1 He] smiled.").endswith(f"! {short} smiled.")


def test_a_name_is_preferred_even_when_it_comes_later():
    source = "When [1 she] woke, [1 the pilot] was alone. [1 Nora] sighed."
    assert rewritten(source) == "When Nora woke, the pilot was alone. Nora sighed."


@pytest.mark.parametrize(
    "source",
    [
        "[1 Such a club] is allowed. [1 It] does harm.",
        "[1 Every student] lost [1 his] way.",
        "Prices [1 rose] again. [1 It] worried us.",
        "[1 The queen] came. [1 Her] Majesty smiled.",
        "[1 The buyer] signs, and then [1 he] or [1 she] pays.",
        "[1 The boat] is slow, isn't [1 it]?",
        "[1 Alex] called. [1 They] are late.",
        "[1 The firm] called. [1 They] have a plan.",
        "[1 Tom] left. [1 Tom] lives on [1 his] own.",
        "[1 The boys] came. We greeted [1 them] all.",
        "[1 Neither Tom nor Bill] came. [1 They] will call.",
        "[1 Tom] came. We call [1 him] Tom. [1 He] is called Tom. [1 His] name is Tom.",
        "[1 Maria] wrote docs/[1 her]/notes.md and typed :[1 her]: twice.",
        "[1 Tom] is a [1 he]-man. S/[1 he] must sign.",
        "[1 Acme] says [1 IT] is hard.",
        "[1 Section 3(a]) applies. [1 It] is short.",
        "[1 Maria Lopez\nMaria] is a chef. [1 She] cooks.",
        "[1 [1 His] friend] came.",
        "[1 Tom] said: “[1 I] am late.”",
        "“[1 [2 My] father] is ill,” said someone. [1 He] was eighty.",
    ],
)
def test_what_cannot_be_spelt_out_stays(source):
    assert rewritten(source) == marked(source).text


@pytest.mark.parametrize(
    ("source", "end"),
    [
        ("> We met [1 Paul\n> Dent]. [1 He] left.", ". Paul Dent left."),
        ("[1 Acme Inc.] grew. We joined [1 it].", "We joined Acme Inc."),
        ("[1 Tom] left. We sat on [1 his] own chair.", "We sat on Tom's own chair."),
        ("[1 Tom] left. Ann called [1 him] twice.", "Ann called Tom twice."),
        ("[1 Tom Baker Resigns]\n\n[1 Tom] resigned. [1 He] left.", ". Tom left."),
        ("[1 Bo] won. [2 Ann's] was better. [2 She] left.", ". Ann left."),
        ("[1 Maria's] running late. [1 She] wants a taxi.", ". Maria wants a taxi."),
        ("[1 Macy's] is old. [1 It] shut [1 its] shops.", "Macy's shut Macy's shops."),
        ("> [1 Ann] called. [1 Her]\n> assistant will reply.", "Ann's\n> assistant will reply."),
    ],
)
def test_a_replacement_fits_what_is_around_it(source, end):
    assert rewritten(source).endswith(end)


def test_thanks_stay_thanks():
    assert ending("[1 Tom] helped. Thank [1 you].", first_and_second=True) == "Thank you."


def test_a_first_person_in_a_replacement_is_named_outside_its_quotation():
    source = "“[1 [2 My] father] is ill,” said [2 Ann]. [1 He] was eighty."
    assert ending(source) == "Ann's father was eighty."


def test_descriptions_that_hold_each_other_come_to_an_end():
    source = "[1 [2 Her] husband] met [2 [1 his] wife]."
    assert rewritten(source) == "His wife's husband met her husband's wife."


def test_first_and_second_person_take_their_verbs_along():
    source = "[1 Ann] wrote to [2 Tom]. [1 I] am glad that [2 you] like [1 my] book. [1 I]'ve won."
    expected = "Ann is glad that Tom likes Ann's book. Ann has won."
    assert ending(source, first_and_second=True) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[1 Ann] wrote. [1 I] agree.", "I (Ann) agree."),
        ("[1 Ann] wrote. [1 I]'m late.", "I (Ann) am late."),
        ("[1 Ann] wrote. [1 My] bus is late.", "My (Ann's) bus is late."),
        ("[1 Tom] came. We thank [1 you].", "We thank you (Tom)."),
        ("[1 The driver] wrote. [1 I] agree.", "I agree."),
        ("[1 Acme] wrote. [1 We] agree.", "We agree."),
        ("[1 Ann] wrote. [1 My] name is Ann.", "My name is Ann."),
    ],
)
def test_a_gloss_names_a_speaker_or_a_listener(source, expected):
    assert ending(source, glosses=True) == expected


def test_the_usual_name_goes_in_unless_the_full_one_is_asked_for():
    source = "[1 Ada Finn] came." + " [1 Finn] sang." * 4 + " We thanked [1 her]."
    assert rewritten(source).endswith("We thanked Finn.")
    assert rewritten(source, full_names=True).endswith("We thanked Ada Finn.")


def test_descriptions_give_way_to_names_on_request():
    source = "[1 Acme] grew. [1 The company] hired us, and [1 the company's] shares rose."
    assert ending(source, descriptions=True) == "Acme hired us, and Acme's shares rose."
    assert rewritten(source) == marked(source).text


def linked(source, *confidences):
    """One chain, each of whose mentions is linked to the one before."""
    document = marked(source)
    first, *rest = document.chains[0].mentions
    links = zip(rest, confidences, strict=True)
    rest = [evolve(m, antecedent=n, confidence=p) for n, (m, p) in enumerate(links)]
    return evolve(document, chains=(Chain((first, *rest)),))


def test_a_doubtful_link_holds_back_the_sure_ones_after_it():
    document = linked("[1 Tom] left. [1 He] ran. [1 He] fell.", 0.2, 0.99)
    assert corefkit.rewrite(document) == document.text
    assert corefkit.rewrite(document, options={"confidence": 0.3}) == "Tom left. Tom ran. Tom fell."


def test_a_link_to_a_subject_is_trusted_sooner():
    after_a_subject = linked("[1 Tom] met us. [1 He] ran.", 0.65)
    after_an_object = linked("We met [1 Tom]. [1 He] ran.", 0.65)
    assert corefkit.rewrite(after_a_subject).endswith("Tom ran.")
    assert corefkit.rewrite(after_an_object).endswith("He ran.")


def test_a_sure_description_stands_in_for_a_doubtful_name():
    document = linked("[1 Tom] left. [1 The driver] ran. [1 He] fell.", 0.2, 0.9)
    assert corefkit.rewrite(document).endswith("The driver fell.")


@pytest.mark.parametrize(
    "source",
    [
        "[1 The council] met. [1 It] was raining.",
        "[1 The council] met. [1 It] is clear that few people came.",
        "[1 The machine] broke. [1 It] was the managers who complained.",
        "[1 The flight] was late. [1 He] missed the meeting.",
        "[1 Mr. Ward] wrote a book. [1 It] sold well.",
        "[1 The council] met. [1 It] turned out that few people came.",
        "We met [1 Tom], [1 his] brother.",
        "[1 Tom] is [1 his] brother.",
        "[1 Tom] thanked [1 him].",
        '[1 Tom] said, "[1 He] is my friend."',
        "[1 The law] failed. We repealed the act in [1 its] entirety.",
        "[1 Tom] wanted to thank [1 him].",
        "[1 Mrs. Ward] came in. [1 He] sat down.",
        "[1 The referee] came in. [1 It] was a small ball.",
        "[1 The apples] fell. We ate [1 it].",
        "[1 The coin] fell. We found [1 them].",
        "We searched [1 the lift], and [1 it] was in [1 the lift].",
    ],
)
def test_a_link_that_grammar_speaks_against_is_not_acted_on(source):
    document = linked(source, *[0.99] * (source.count("[") - 1))
    assert corefkit.rewrite(document) == document.text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[1 Ann] told Tom to help [1 her].", "Ann told Tom to help Ann."),
        ("[1 Tom] is [1 his] own boss.", "Tom is Tom's own boss."),
        ("[1 Tom] is in [1 his] room.", "Tom is in Tom's room."),
        ("[1 The committee] met. We thanked [1 them].", "We thanked the committee."),
        ("[1 Tom] fell. [1 He] hurt [1 himself].", "Tom hurt himself."),
    ],
)
def test_a_link_that_grammar_allows_is_acted_on(source, expected):
    document = linked(source, *[0.99] * (source.count("[") - 1))
    assert corefkit.rewrite(document).endswith(expected)


def test_a_path_knows_its_weakest_link():
    paths = LinkPaths()
    for row, confidence in enumerate([0.9, 0.5, 0.8, 0.95]):
        paths.link(row, row + 1, confidence)
    far = paths.to([0])[3]
    assert (far.source, far.steps, far.doubt) == (0, 3, 0.5)
    assert [paths.to([0, 4])[row].source for row in range(5)] == [0, 0, 4, 4, 4]


def test_a_long_run_of_pronouns_is_replaced_to_its_end():
    document = linked("[1 Nora] came in." + " [1 She] sang." * 30, *[0.9] * 30)
    assert corefkit.rewrite(document) == "Nora came in." + " Nora sang." * 30


def test_a_description_obeys_the_confidence_too():
    document = linked("[1 Acme Inc.] grew. [1 The company] hired us.", 0.8)
    options = {"descriptions": True, "confidence": 0.95}
    assert corefkit.rewrite(document, options=options) == document.text
    assert "The company" not in corefkit.rewrite(document, options=options | {"confidence": 0.5})


def test_a_mention_added_to_a_models_chain_is_taken_as_right():
    document = linked("[1 Tom] left. [1 He] ran. [1 He] fell.", 0.2, 0.2)
    *found, last = document.chains[0].mentions
    added = evolve(last, antecedent=None, confidence=None)
    corrected = evolve(document, chains=(Chain((*found, added)),))
    assert corefkit.rewrite(corrected) == "Tom left. He ran. Tom fell."


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[1 Cdk5] is a kinase. We blocked [1 it].", "We blocked Cdk5."),
        ("We met [1 a man named Omar]. We liked [1 him].", "We liked Omar."),
        ("[1 Miss Webb] sat down. We thanked [1 her].", "We thanked Miss Webb."),
        ("[1 Chief Justice Bo Lind] spoke. We heard [1 him].", "We heard Chief Justice Bo Lind."),
        ("[1 Ann] is ill. We will see [1 her] tomorrow.", "We will see Ann tomorrow."),
    ],
)
def test_a_name_keeps_its_case_and_its_words(source, expected):
    assert ending(source) == expected
