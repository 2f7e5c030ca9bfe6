"""One story in every format: saved in every way, and damaged at random."""

import gzip
import io
import random
import shutil
import warnings

import pytest

from corefkit._files.reading import read
from corefkit._files.writing import write
from corefkit.errors import CorefkitWarning, InputError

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
GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    "1\tAna met Eva. She left.\tShe\t13\tAna\t0\tFALSE\tEva\t8\tTRUE\tu\n"
)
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


@pytest.fixture(scope="module")
def stories(tmp_path_factory, examples, registry):
    folder = tmp_path_factory.mktemp("stories")
    shutil.copytree(examples / "formats", folder, dirs_exist_ok=True)
    for name in MADE:
        write(read(folder / "story.jsonlines", registry=registry), folder / name, registry=registry)
    (folder / "gap.tsv").write_text(GAP)
    return folder


@pytest.fixture
def beside(stories, tmp_path):
    for name in ("story.txt", "story.sgm"):
        shutil.copy(stories / name, tmp_path)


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


def damaged(content, rng):
    for _ in range(rng.choice([1, 1, 2, 5])):
        start = rng.randrange(len(content) + 1)
        end = start + rng.choice([0, 1, 1, 3, 40, 10_000])
        other = rng.randrange(len(content) + 1)
        mark = rng.choice(
            [*'()[]{}<>|-_"&#=,;.:/ \t\r\n019²\0', "null", "-1", "99999", "1.1", "[]"]
        )
        patch = rng.choice(
            [b"", mark.encode(), mark.encode(), content[other : other + 30], b"\xff"]
        )
        content = content[:start] + patch + content[end:]
    return content


@pytest.mark.usefixtures("beside")
@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_gives_sound_documents_or_an_input_error(load, stories, registry, name):
    rng = random.Random(name)
    for _ in range(60):
        content = damaged((stories / name).read_bytes(), rng)
        lenient = FILES[name] not in ("json", "csv", "gap") and rng.random() < 0.5
        with warnings.catch_warnings(action="ignore", category=CorefkitWarning):
            try:
                documents = load(
                    content, name, FILES[name], **{"skip_broken": True} if lenient else {}
                )
            except InputError:
                continue
            for format in ("conll2012", "corefud", "e2e", "csv", "json", "pretty"):
                write(documents, io.StringIO(), format=format, registry=registry)
        for document in documents:
            for mention in (mention for chain in document.chains for mention in chain.mentions):
                assert 0 <= mention.start <= mention.end <= len(document.text)
                assert mention.text == document.text[mention.start : mention.end]
