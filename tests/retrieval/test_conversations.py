"""`history=` and `--history-field`."""

import csv
import io
import json

import pytest

import corefkit
from corefkit._pipeline.conversations import with_history
from corefkit.document import Document, Message, Turn
from corefkit.errors import UsageError

TOWER = ["Tell me about the Eiffel Tower.", "It stands in Paris."]


@pytest.fixture(scope="module")
def resolver():
    return corefkit.load()


@pytest.mark.parametrize(
    ("history", "question", "expected"),
    [
        (TOWER, "How tall is it?", "How tall is the Eiffel Tower?"),
        (["who is barack obama"], "how old is he", "how old is barack obama"),
        (["i have a subscription"], "how do i cancel it", "how do i cancel the subscription"),
        (["Ada Lovelace", "Early life"], "Who taught her?", "Who taught Ada Lovelace?"),
        (["Muse (band)", "Early years"], "Where do they live?", "Where does Muse live?"),
        (["Ada Lovelace"], "Did Lovelace like her work?", "Did Lovelace like Lovelace's work?"),
        (["Ashley Moor", "Early life"], "Who taught him?", "Who taught Ashley Moor?"),
        (["Songs for My Sister (band)"], "Who hired them?", "Who hired Songs for My Sister?"),
        (["Tell me about Paris."], "Is it raining?", "Is it raining?"),
        (["Tell me about Paris."], "What time is it?", "What time is it?"),
        (["Quick question"], "Is he in today?", "Is he in today?"),
        (["Hello"], "Is he in today?", "Is he in today?"),
        (["Marie Curie", "She worked in Paris."], "Where was he born?", "Where was he born?"),
        ([], "Maria waved. Tom thanked her.", "Maria waved. Tom thanked Maria."),
        (["Ada Lovelace"], "", ""),
    ],
)
def test_a_question_is_rewritten_from_its_history(resolver, history, question, expected):
    assert corefkit.rewrite(question, resolver, history=history) == expected
    assert corefkit.rewrite(resolver(question, history=history), resolver) == expected


def test_the_result_holds_only_the_text(resolver):
    document = resolver("How tall is it? Is it old?", history=TOWER)
    (chain,) = document.chains
    assert (document.text, chain.name) == ("How tall is it? Is it old?", "the Eiffel Tower")
    assert [(m.start, m.end, m.head) for m in chain.mentions] == [
        (12, 14, (12, 14)),
        (19, 21, (19, 21)),
    ]
    assert chain.mentions[0].antecedent is None and chain.mentions[0].confidence > 0.5
    assert (document.tokens.starts[0], document.tokens.sentences) == (0, (0, 5))
    assert len(document.syntax.heads) == len(document.tokens) > max(document.syntax.heads)


def test_an_empty_it_is_not_linked_to_the_topic(resolver):
    assert resolver("Is it raining?", history=["Tell me about Paris."]).chains == ()


def test_only_the_texts_quotations_are_given():
    history = ["Ann met Tom. “Hello,” Ann said. She smiled."]
    document = corefkit.load(quotations=True)("“Go,” Tom said. He left.", history=history)
    (said,) = document.quotations
    assert (said.start, said.end, document.chains[said.entity].name) == (0, 5, "Tom")


def test_markup_in_the_text_stays(resolver):
    made = corefkit.rewrite("How **tall** is it? `it`", resolver, history=TOWER, markup="markdown")
    assert made == "How **tall** is the Eiffel Tower? `it`"


def test_roles_are_speakers_and_what_they_do_not_see_is_left_out():
    roles = ("system", "user", "tool", "assistant")
    joined = with_history(Document("Why?", history=tuple(Message(r[0], r) for r in roles)))
    assert joined.text == "u\n\na\n\nWhy?"
    assert joined.turns == (Turn(0, 1, "user"), Turn(3, 4, "assistant"), Turn(6, 10, "user"))


@pytest.mark.parametrize("messages", [["It rained. " * 10**5], ["It rained all day."] * 10**4])
def test_a_long_history_is_cut_but_keeps_its_title_and_its_end(messages):
    history = tuple(map(Message, ["Ada Lovelace", *messages, "She wrote."]))
    text = with_history(Document("Why?", history=history)).text
    assert len(text) < 4300
    assert text.startswith("Ada Lovelace\n\n") and text.endswith("She wrote.\n\nWhy?")


@pytest.mark.parametrize("history", ["one string", [3], [{"text": "no content"}]])
def test_a_bad_history_is_explained(resolver, history):
    with pytest.raises(UsageError, match="history"):
        resolver("Why?", history=history)


def test_records_keep_their_history_and_a_bad_one_keeps_its_place(cli, tmp_path):
    parts = [{"role": "user", "content": [{"type": "text", "text": TOWER[0]}]}]
    records = [{"text": "How tall is it?", "past": past} for past in (TOWER, 7, parts, None)]
    given = "\n".join(map(json.dumps, [*records, {"text": "How tall is it?"}]))
    output = tmp_path / "out.jsonl"
    result = cli("resolve", "--rewrite", "--history-field", "past", "-o", output, input=given)
    written = [json.loads(line) for line in output.read_text().splitlines()]
    named, same = "How tall is the Eiffel Tower?", "How tall is it?"
    assert [record.get("rewritten") for record in written] == [named, None, named, same, same]
    assert [record["past"] for record in written[:4]] == [TOWER, 7, parts, None]
    assert (result.exit_code, "<stdin>:2: a history is a list" in result.stderr) == (1, True)


def test_a_tables_cell_holds_a_history_as_json(cli):
    rows = [("text", "History"), ("How tall is it?", json.dumps(TOWER)), ("Why?", "")]
    csv.writer(table := io.StringIO()).writerows(rows)
    result = cli("resolve", "--rewrite", "--history-field", "history", input=table.getvalue())
    rewritten = [json.loads(line)["rewritten"] for line in result.stdout.splitlines()]
    assert rewritten == ["How tall is the Eiffel Tower?", "Why?"]


def test_a_misspelt_field_is_warned_of(cli, toy):
    result = cli("resolve", "--history-field", "histroy", *toy.flags, input='{"text": "Why?"}')
    assert "no record has the field 'histroy'" in result.stderr
