"""One story in every format: saved in every way."""

import gzip

import pytest

CHAINS = [
    ["Harlow&Finch", "Harlow&Finch", "it", "TheLeeds-basedcompany"],
    ["NadiaOkafor", "her", "She"],
    ["Leeds", "Leeds"],
]
GIVEN = {
    "story.ann": "brat",
    "story.apf.xml": "ace",
    "story.muc.sgml": "muc",
    "story.jsonlines": "e2e",
}
MADE = {
    "a.conll": "conll2012",
    "a.conllu": "corefud",
    "a.jsonl": "json",
    "a.csv": "csv",
    "a.tsv": "csv",
}
FILES = {**GIVEN, **MADE, "gap.tsv": "gap"}
SAVINGS = {
    "clean": str.encode,
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without BOM": lambda text: text.encode("utf-16-be"),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.usefixtures("beside")
@pytest.mark.parametrize("name", FILES)
def test_every_saving_gives_the_same_chains(load, stories, name):
    for saving, save in SAVINGS.items():
        [document] = load(save((stories / name).read_text()), name)
        found = [["".join(m.text.split()) for m in chain.mentions] for chain in document.chains]
        expected = [["Eva", "She"]] if name == "gap.tsv" else CHAINS
        assert [chain for chain in found if chain != ["herrecord"]] == expected, saving
        assert document.origin.format == FILES[name], saving


@pytest.mark.parametrize("name", [name for name in FILES if FILES[name] not in ("brat", "ace")])
def test_the_content_tells_the_format_without_a_name(load, stories, name):
    assert load((stories / name).read_bytes())[0].origin.format == FILES[name]
