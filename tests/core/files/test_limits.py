"""Each limit: what is past it is refused by name, and its option raises it."""

import gzip
import json

import pytest

import corefkit
from corefkit.errors import InputError, UsageError

WORDS = "a " * 210


def brackets(row):
    return "".join(row.format(n + 1, "(1" if n < 205 else "1)") for n in range(410))


def entities():
    mention = '<entity_mention><extent><charseq START="0" END="{}"/></extent></entity_mention>'
    mentions = "".join(mention.format(2 * n) for n in range(205))
    return f"<source_file><document><entity>{mentions}</entity></document></source_file>"


def knowtator():
    mention = (
        '<annotation id="{0}"><span start="0" end="{0}"/></annotation>'
        '<vertex id="{0}" annotation="{0}"/>'
        '<triple subject="1" object="{0}" property="Coreferring strings"/>'
    )
    document = f'<document text-file="mentions.txt">{"".join(map(mention.format, range(1, 206)))}'
    return f"<knowtator-project>{document}</document></knowtator-project>"


TOO_DEEP = {
    "fields.jsonl": '{"text": "a", "x": ' + "[" * 205 + "]" * 205 + "}",
    "array.json": '[{"text": "a", "x": ' + "[" * 205 + "]" * 205 + "}]",
    "quotes.md": ">" * 205 + " a",
    "tags.apf.xml": f"<source_file><document/>{'<a>' * 205}{'</a>' * 205}</source_file>",
    "mentions.jsonl": json.dumps({"text": WORDS, "clusters": [[[0, 9]] * 205]}),
    "mentions.csv": f'text,clusters\n{WORDS},"{[[[0, 9]] * 205]}"\n',
    "mentions.jsonlines": json.dumps({"sentences": [["a"]], "clusters": [[[0, 0]] * 205]}),
    "mentions.conll": brackets("{}\ta\t{}\n"),
    "mentions.conllu": brackets("{}\ta\t_\t_\t_\t_\t0\t_\t_\tEntity={}\n"),
    "mentions.sgml": "".join(f'<COREF ID="{n}">a ' for n in range(205)) + "</COREF>" * 205,
    "mentions.ann": "".join(f"T{n}\tThing 0 1\ta\n" for n in range(205)),
    "mentions.apf.xml": entities(),
    "knowtator.xml": knowtator(),
    "tags.xml": f"<knowtator-project>{'<a>' * 205}{'</a>' * 205}</knowtator-project>",
    "tne.jsonl": json.dumps(
        {
            "text": WORDS,
            "nps": [{"id": "a", "first_char": 0, "last_char": 1}],
            "coref": [{"members": ["a"] * 205}],
        }
    ),
}


@pytest.mark.parametrize("name", TOO_DEEP)
def test_nesting(cli, tmp_path, name):
    for text in ("mentions.txt", "mentions.sgm", "tags.sgm"):
        (tmp_path / text).write_text(WORDS)
    (path := tmp_path / name).write_text(TOO_DEEP[name])
    refused = cli("convert", path)
    assert refused.exit_code == 1
    assert f"{name}:" in refused.stderr
    assert "200 levels of nesting" in refused.stderr
    assert "--set reader.max_nesting=N" in refused.stderr
    assert cli("convert", path, "--set", "reader.max_nesting=210").exit_code == 0


@pytest.mark.filterwarnings("ignore:.*were the offsets counted")
@pytest.mark.parametrize(("count", "error"), [(200, False), (201, True)])
def test_mentions_that_only_touch_do_not_nest(tmp_path, count, error):
    spans = [[0, 1]] * 200 + [[1, 2]] * count
    (path := tmp_path / "a.jsonl").write_text(json.dumps({"text": "ab", "clusters": [spans]}))
    [document] = corefkit.read(path, keep_going=True)
    assert bool(document.error) == error


@pytest.mark.parametrize(
    ("name", "content"), [("a.json", '{"a":' + "[" * 10**5), ("a.md", ">" * 10**5)], ids=[1, 2]
)
def test_nesting_past_pythons_own_limit_is_an_error_too(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match="deeply"):
        list(corefkit.read(tmp_path / name, options={"max_nesting": 10**6}))


def test_a_text_past_the_default_limit_is_read_once_that_is_raised(tmp_path):
    (path := tmp_path / "a.txt").write_text("a" * 6_000_001)
    with pytest.raises(InputError, match="past the limit of 6,000,000 characters"):
        list(corefkit.read(path))
    [document] = corefkit.read(path, options={"max_characters": 6_000_001})
    assert len(document.text) == 6_000_001


@pytest.mark.parametrize(
    ("name", "opening", "piece"),
    [
        ("a.txt", "", "word "),
        ("a.jsonl", '{"text": "', "word "),
        ("a.json", '[{"text": "', "word "),
        ("a.csv", 'text\n"', "word "),
        ("a.conll", "#begin document\n", "\n"),
        ("a.conllu", "# newdoc\n", "\n"),
        ("a.sgml", "<DOC>", "word\n"),
    ],
)
def test_a_long_document_is_refused_before_its_end(tmp_path, name, opening, piece):
    packed = gzip.compress((opening + piece * (10**6 // len(piece))).encode())
    (path := tmp_path / f"{name}.gz").write_bytes(packed[:-8])  # to reach the end is another error
    with pytest.raises(InputError, match="past the limit of 1,000 characters"):
        list(corefkit.read(path, options={"max_characters": 1000}))


def test_a_packed_file(cli, tmp_path):
    (path := tmp_path / "a.gz").write_bytes(gzip.compress(b"a" * 100))
    assert "99 unpacked bytes" in cli("convert", path, "--set", "reader.max_unpacked=99").stderr
    assert cli("convert", path, "--set", "reader.max_unpacked=100").exit_code == 0


def test_texts_from_python_have_the_limits_of_their_resolver(toy):
    def limited(**limits):
        settings = {f"reader.{name}": value for name, value in limits.items()}
        return corefkit.load(toy.model, settings=settings, registry=toy.registry)

    small, text = limited(max_characters=9), "Maria, she"
    for call in (
        lambda: small(text),
        lambda: small([text.split()]),
        lambda: corefkit.rewrite(text, small),
        lambda: corefkit.explain(text, "she", small),
    ):
        with pytest.raises(InputError, match="limit of 9 characters"):
            call()
    assert [bool(d.error) for d in small.pipe(["Tom", text, "Tom"])] == [False, True, False]
    assert limited(max_characters=10)(text).chains
    assert small(corefkit.Document(text)).chains
    with pytest.raises(InputError, match="limit of 200 levels"):
        small(corefkit.Document(TOO_DEEP["quotes.md"]), markup="markdown")
    assert limited(max_nesting=210)(TOO_DEEP["quotes.md"], markup="markdown").prose.text == "a"
    with pytest.raises(UsageError, match="max_nesting"):
        limited(max_nesting=0)


def test_a_text_on_the_command_line_has_them_too(cli, toy):
    call = ("resolve", *toy.flags, "--markup", "markdown", "--text", TOO_DEEP["quotes.md"])
    assert "max_nesting" in cli(*call).stderr
    assert cli(*call, "--set", "reader.max_nesting=210").exit_code == 0
