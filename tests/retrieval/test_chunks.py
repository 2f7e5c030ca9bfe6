"""`corefkit.chunks`, `--to chunks`, and the adapters for other frameworks' splitters."""

import json
from itertools import pairwise
from pathlib import Path

import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

import corefkit
from corefkit._pipeline.rewriting.chunks import split
from corefkit.adapters._pieces import Piece, _documents
from corefkit.document import Document, Origin, Tokens
from corefkit.errors import UsageError
from marked_texts import marked

FIRST = "Maria Lopez opened a bakery in Leeds."
SECOND = "She bakes all night. She sleeps by day."
STORY, NAMED = f"{FIRST}\n\n{SECOND}", "Maria Lopez bakes all night. She sleeps by day."


def by_paragraph(source, **keywords):
    document = marked(source)
    cut = document.text.index("\n\n")
    return corefkit.chunks(document, [(0, cut), (cut + 2, len(document.text))], **keywords)[1]


@pytest.mark.parametrize(
    ("second", "text", "entities"),
    [
        ("[1 It] grew. [1 It] hired.", "Acme grew. It hired.", ["Acme"]),
        ("[1 The firm] grew. [1 It] hired.", "Acme grew. It hired.", ["Acme"]),
        ("[1 Acme] grew. [1 It] hired.", "Acme grew. It hired.", ["Acme"]),
        ("[2 His] plan saved [1 it].", "Tom's plan saved Acme.", ["Tom", "Acme"]),
        ("[2 I] quit. [2 I] am tired.", "I (Tom) quit. I am tired.", ["Tom"]),
        ("[3 They] left, as [3 they] must.", "They left, as they must.", []),
    ],
)
def test_an_entity_is_named_where_the_chunk_first_refers_to_it(second, text, entities):
    chunk = by_paragraph(f"[2 Tom] founded [1 Acme].\n\n{second}")
    assert (chunk["text"], chunk["entities"]) == (text, entities)


def test_a_chunk_gets_the_full_name():
    source = "[1 Ada Finn] came." + " [1 Finn] sang." * 4 + "\n\n[1 She] left."
    assert by_paragraph(source)["text"] == "Ada Finn left."


def test_a_verb_changes_only_with_its_pronoun():
    source = "[1 Ann] wrote.\n\n[1 I] like tea. [1 I] hate milk."
    chunk = by_paragraph(source, options={"first_and_second": True})
    assert chunk["text"] == "Ann likes tea. I hate milk."


def test_a_doubtful_name_is_neither_put_in_nor_listed():
    _, chunk = corefkit.chunks(STORY, size=50, options={"confidence": 1})
    assert (chunk["text"], chunk["entities"]) == (SECOND, [])


def test_spans_may_overlap_and_cut_a_pronoun():
    document = marked("[1 Ann] left. [1 She] ran. [1 She] fell.")
    made = corefkit.chunks(document, [(10, 28), (19, 28), (11, 21)])
    assert [chunk["text"] for chunk in made] == ["Ann ran. She fell.", "Ann fell.", "he ran. Sh"]
    with pytest.raises(UsageError, match="outside the text"):
        corefkit.chunks(document, [(0, 99)])


def test_a_chunk_has_the_page_on_which_it_begins():
    document = evolve(marked("[1 Ann] left. [1 She] ran."), origin=Origin("a.pdf", pages=(0, 10)))
    assert [chunk["page"] for chunk in corefkit.chunks(document, [(0, 12), (10, 18)])] == [1, 2]
    pdf = Path(__file__).parents[1] / "plugins" / "formats" / "saved" / "groff.pdf"
    assert corefkit.chunks(next(corefkit.read(pdf)))[0]["page"] == 1


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_wrapped_text_is_cut_at_sentences_and_not_at_lines(newline):
    sentences = ["We met Mr. Ward at the old\nmill by the river.", "The 🎉 sign had\nfallen down."]
    text = " ".join(sentences).replace("\n", newline)
    made = corefkit.chunks(text, size=70)
    assert [text[c["start"] : c["end"]].replace(newline, "\n") for c in made] == sentences


@given(st.text("ab. \n\r🎉\xa0\ud800", max_size=40), st.integers(1, 12), st.integers(0, 11))
def test_chunks_cover_every_word_and_keep_to_their_sizes(text, size, overlap):
    starts = tuple(at for at, sign in enumerate(text) if not sign.isspace())
    tokens = Tokens(starts, tuple(at + 1 for at in starts), tuple(range(0, len(starts), 3)))
    spans = split(Document(text, tokens=tokens), size, overlap := overlap % size)
    assert set(starts) <= {at for span in spans for at in range(*span)}
    assert all(0 < end - start <= size for start, end in spans)
    assert all(a[1] - b[0] <= overlap for a, b in pairwise(spans))


def test_the_command_writes_one_chunk_a_line(cli):
    given = "\n".join(map(json.dumps, [{"id": 7, "text": STORY}, {"text": 3}, {"text": ""}]))
    result = cli("resolve", "--to", "chunks", "--set", "writer.size=50", input=given)
    first, second, failed = map(json.loads, result.stdout.splitlines())
    assert second == {
        "id": 7,
        "chunk": 1,
        "start": len(FIRST) + 2,
        "end": len(STORY),
        "text": NAMED,
        "entities": ["Maria Lopez"],
    }
    assert (first["text"], set(failed), result.exit_code) == (FIRST, {"id", "error"}, 1)
    chains = cli("resolve", "--text", STORY).stdout
    again = cli("convert", "--to", "chunks", "--set", "writer.size=50", input=chains).stdout
    assert json.loads(again.splitlines()[1]) == second | {"id": "text"}


def test_an_overlap_must_be_less_than_the_size(cli, toy):
    result = cli("resolve", "--to", "chunks", "--set", "writer.overlap=1000", *toy.flags, input="A")
    assert (result.exit_code, "less than size" in result.stderr) == (2, True)


def test_pieces_are_put_together_by_their_offsets():
    pieces = [(0, "ab cd"), (3, "cd ef"), (12, "gh"), (None, "ij"), (0, "kl"), (1, "mn")]
    assert list(_documents(Piece("same", *piece) for piece in pieces)) == [
        ("ab cd ef\n\ngh\nij", [(0, 5), (3, 8), (10, 12), (13, 15)]),
        ("kl", [(0, 2)]),
        ("mn", [(0, 2)]),
    ]


def test_langchains_chunks_stand_alone_and_documents_stay_apart():
    splitters = pytest.importorskip("langchain_text_splitters")
    from corefkit.adapters.langchain import NameEntities

    sizes = {"chunk_size": 50, "chunk_overlap": 0}
    splitter = splitters.RecursiveCharacterTextSplitter(**sizes, add_start_index=True)
    chunks = splitter.create_documents([STORY, SECOND], [{"source": "wiki"}] * 2)
    made = NameEntities().transform_documents(chunks)
    assert [chunk.page_content for chunk in made] == [FIRST, NAMED, SECOND]
    assert made[1].metadata == {"source": "wiki", "start_index": 39, "entities": "Maria Lopez"}
    assert chunks[1].page_content == SECOND
    unplaced = splitters.RecursiveCharacterTextSplitter(**sizes).create_documents([STORY])
    with pytest.raises(UsageError, match="add_start_index=True"):
        NameEntities().transform_documents(unplaced)


def test_llama_indexs_nodes_stand_alone_in_a_pipeline():
    core = pytest.importorskip("llama_index.core")
    from llama_index.core.ingestion import IngestionPipeline
    from llama_index.core.node_parser import SentenceSplitter

    from corefkit.adapters.llama_index import NameEntities

    splitter = SentenceSplitter(
        chunk_size=10, chunk_overlap=0, tokenizer=str.split, paragraph_separator="\n\n"
    )
    documents = [core.Document(text=STORY), core.Document(text=SECOND)]
    nodes = IngestionPipeline(transformations=[splitter, NameEntities()]).run(documents=documents)
    assert [node.text for node in nodes] == [FIRST, NAMED, SECOND]
    assert (nodes[1].metadata["entities"], nodes[1].ref_doc_id) == ("Maria Lopez", documents[0].id_)
    assert nodes[0].next_node.node_id == nodes[1].node_id
