"""`known=`: a table of entities whose names join their chains."""

import json
import pickle

import pytest
from attrs import evolve

import corefkit
from corefkit._pipeline.known.matching import Known
from corefkit._pipeline.known.table import Entry, read_entries
from corefkit.errors import InputError
from corefkit.mentions import Gender

CAST = "name,other_names,gender\nRuth Ward,Ruthie; the Duchess,f\nTom Ward,Captain,m\n"


@pytest.fixture(scope="module")
def default():
    return corefkit.load()


@pytest.fixture
def table(tmp_path):
    def write(content):
        path = tmp_path / "known.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def chains(default, table, registry):
    """The mentions of each chain, by its name. The model is loaded only once."""

    def resolve(text, content, **choices):
        known = Known(read_entries(table(content), registry))
        pipeline = evolve(default._pipeline, known=known, **choices)
        (found,) = pipeline.resolve([corefkit.Document(text)])
        return {chain.name: [m.text for m in chain.mentions] for chain in found.chains}

    return resolve


@pytest.mark.parametrize(
    "content",
    [
        "name,other_names,type,gender\nZoë Lee,Zoë; Dr. Lee,person,female\n",
        'My cast\n\nGender;Name;Type;Other names\n;;;\nF;Zoë Lee;person;"Zoë;Dr. Lee;"\n'.encode(
            "cp1252"
        ),
        "NAME\tother_names\ttype\tgender\r\n Zoë  Lee\tZoë; her; Dr. Lee\tperson\tshe".encode(
            "utf-16"
        ),
    ],
)
def test_the_table_is_read_as_people_save_it(table, registry, content):
    assert list(read_entries(table(content), registry)) == [
        Entry(("Zoë Lee", "Zoë", "Dr. Lee"), "person", Gender.FEMININE)
    ]


def test_a_pronoun_or_a_phrase_that_starts_with_one_is_no_name(table, registry):
    content = "name,other_names\nIt,\nher father,Mr. Ward\nI,\nUS,\nIT Services,\nMy Dear Ann,\n"
    entries = read_entries(table(content), registry)
    assert [entry.names for entry in entries] == [("Mr. Ward",), ("US",), ("IT Services",)]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("name,gender\nAnn,f\nBo,tall\n", "known.csv:3: the gender 'tall'"),
        ("who,gender\nAnn,f\n", "known.csv:1: no field 'name'; the header must have one"),
        ("name,type\nAcme, Inc.,company\n", "known.csv:2: the row has 3 cells"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(table, content, fault):
    with pytest.raises(InputError, match=fault):
        corefkit.load(known=table(content))


def test_every_use_joins_the_chain_which_takes_the_listed_name(chains):
    found = chains("Ruthie came in. Tom Ward bowed to the Duchess. RUTH\nWARD smiled.", CAST)
    assert found["Ruth Ward"] == ["Ruthie", "the Duchess", "RUTH\nWARD"]
    assert found["Tom Ward"] == ["Tom Ward"]


def test_the_least_confidence_does_not_part_a_listed_entity(chains):
    text = "Ruthie came in. She sat down. Later the Duchess left, and Ruth Ward never came back."
    found = chains(text, CAST, min_confidence=1.0)
    assert found["Ruth Ward"] == ["Ruthie", "the Duchess", "Ruth Ward"]


@pytest.mark.parametrize(
    ("text", "name", "uses"),
    [
        ("Elizabeth Bennet met Mr. Bennet, and Bennet's dog barked.", "Bennet", ["Bennet"]),
        ("Hopeful people hope, but _Hope_ walked home.", "Hope", ["Hope"]),
        ("Don't go, said Don to O'Don and Don-Lee.", "Don", ["Don"]),
        ("Will you come? I asked Will.", "Will", ["Will"]),
        ("She saw Ann\n\nLee went home.", "Ann Lee", None),
        ("We met D’Arcy and Zoe\u0308.", "D'Arcy,Zoë", ["D’Arcy", "Zoe\u0308"]),
        ("The p53-dependent path needs p53, not p530.", "p53", ["p53", "p53"]),
        (
            "New York Life left New York.",
            "N,New York; New York Life",
            ["New York Life", "New York"],
        ),
    ],
)
def test_a_name_is_matched_whole_and_never_inside_a_longer_one(chains, text, name, uses):
    found = chains(text, f"name,other_names\n{name}\n").get(name.split(",")[0])
    assert found == uses


def test_two_listed_entities_never_share_a_chain(chains, default):
    text = "Helen Brandt spoke first. Then Brandt sat down."
    assert len(default(text).chains) == 1
    assert chains(text, "name\nHelen Brandt\nBrandt\n") == {
        "Helen Brandt": ["Helen Brandt"],
        "Brandt": ["Brandt"],
    }


def test_the_type_and_the_gender_steer_the_pronouns(chains):
    text = "Kim met Robin at noon. She was late."
    for woman, man in (("Kim", "Robin"), ("Robin", "Kim")):
        assert chains(text, f"name,gender\n{woman},f\n{man},m\n")[woman] == [woman, "She"]
    text = "Maria bought Alexa last year. It broke, and she was upset."
    found = chains(text, "name,type\nAlexa,product\n")
    assert (found["Alexa"], found["Maria"]) == (["Alexa", "It"], ["Maria", "she"])


def test_the_model_chooses_the_bearer_of_a_name_that_is_listed_twice(chains):
    content = "name,other_names\nAnn Ward,Ward\nTom Ward,Ward\n"
    for first, second in (("Ann", "Tom"), ("Tom", "Ann")):
        found = chains(f"{first} Ward opened the shop. Ward sold bread.", content)
        assert found[f"{first} Ward"] == [f"{first} Ward", "Ward"]
        assert f"{second} Ward" not in found


def test_given_mentions_are_joined_but_not_added_to(table):
    resolver = pickle.loads(pickle.dumps(corefkit.load(known=table(CAST))))
    found = resolver(
        "Poor Ruthie saw Tom Ward. Then the Duchess left.", mentions=[(0, 11), (31, 42)]
    )
    assert [(c.name, [m.text for m in c.mentions]) for c in found.chains] == [
        ("Ruth Ward", ["Poor Ruthie", "the Duchess"])
    ]


def test_it_serves_a_model_that_is_not_consistent(cli, toy, table):
    text = "Ruthie waved. Tom Ward thanked Ruth Ward."
    record = json.loads(cli("resolve", "--text", text, "--known", table(CAST), *toy.flags).stdout)
    assert [entity["name"] for entity in record["entities"]] == ["Ruth Ward", "Tom Ward"]
    assert [mention["text"] for mention in record["clusters"][0]] == ["Ruthie", "Ruth Ward"]


def test_a_table_of_entities_can_be_given_back(cli, toy, tmp_path):
    path, text = tmp_path / "cast.csv", "Maria waved. Tom thanked her."
    cli("resolve", "--text", text, *toy.flags, "--to", "entities", "-o", path)
    path.write_text(path.read_text().replace("Maria,", "Maria Lopez,").replace(",,2,", ",Maria,2,"))
    record = json.loads(cli("resolve", "--text", text, "--known", path, *toy.flags).stdout)
    assert record["entities"][0]["name"] == "Maria Lopez"
    assert cli("resolve", "--text", text, "--known", path, "-o", path, *toy.flags).exit_code


def test_rewriting_uses_the_listed_name(default, table):
    resolver, text = corefkit.load(default, known=table(CAST)), "Ruthie sat down. She lost her key."
    for given in (text, resolver(text)):
        rewritten = corefkit.rewrite(given, resolver, options={"confidence": 0})
        assert rewritten == "Ruthie sat down. Ruth Ward lost Ruth Ward's key."
