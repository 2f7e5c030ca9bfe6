import csv
import io
import json

import pytest

import corefkit
from corefkit.errors import CorefkitWarning, InputError
from corefkit_formats.records.csv_reader import rows_of

GAP_HEADER = "ID Text Pronoun Pronoun-offset A A-offset A-coref B B-offset B-coref URL"
GAP = (
    GAP_HEADER.replace(" ", "\t")
    + '\nd-1\t"Ana met Eva. She left.\tShe\t14\tAna\t1\tFALSE\tEva\t9\tTRUE\tu\n'
)


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def table(text, delimiter=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


def test_other_fields_come_back_unchanged(cli):
    record = {"id": 7, "text": "Hi\u2028", "tags": [1.5, None, {"a": "é"}]}
    output = cli("convert", input=lines(record)).stdout
    assert len(output.splitlines()) == 1
    assert json.loads(output) == {**record, "clusters": [], "entities": []}


def test_a_field_whose_name_is_taken_is_kept_under_another(cli):
    record = {"key": "k", "body": "Hi", "text": "mine", "entities": {"tags": []}}
    result = cli("convert", "--text-field", "body", "--id-field", "key", input=lines(record))
    assert json.loads(result.stdout) == {
        "id": "k",
        "text": "Hi",
        "clusters": [],
        "entities": [],
        "key": "k",
        "body": "Hi",
        "input_text": "mine",
        "input_entities": {"tags": []},
    }
    assert "input_text" in result.stderr


@pytest.mark.parametrize("indent", [None, 2])
def test_an_array_or_an_indented_record(load, indent):
    records = [{"text": "a"}, {"text": "b"}]
    assert [d.text for d in load(json.dumps(records, indent=indent))] == ["a", "b"]
    assert [d.text for d in load(json.dumps(records[0], indent=indent))] == ["a"]
    with pytest.raises(InputError, match="truncated"):
        load(json.dumps(records, indent=indent)[:-1])


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"body": "x", "n": 1}', "no field 'text'.*'body', 'n'"),
        ('{"text": "x",', "not JSON"),
        ("oops", "not JSON"),
        ('{"text": 5}', "not a string"),
        ('{"text": "ab", "clusters": [[{"start": 0, "end": 3}]]}', "do not fit"),
        ('{"text": "ab", "clusters": [[{"start": 0, "end": 1, "text": "b"}]]}', "is 'a', not 'b'"),
        pytest.param('{"text": "", "x": ' + "[" * 300 + "]" * 300 + "}", "max_nesting", id="deep"),
        pytest.param('{"text": "", "x": ' + "[" * 100_000, "max_nesting", id="deeper"),
    ],
)
@pytest.mark.parametrize("place", [0, 1])
def test_a_bad_record_stops_the_reading_or_keeps_its_place(load, bad, cause, place):
    content = ['{"text": "good"}', '{"text": null}']
    content.insert(place, bad)
    with pytest.raises(InputError, match=f"input:{place + 1}: .*{cause}"):
        load("\n".join(content))
    documents = load("\n".join(content), keep_going=True)
    assert f"input:{place + 1}: " in documents.pop(place).error
    assert [(d.text, d.error) for d in documents] == [("good", None), ("", None)]


def test_half_a_character_keeps_its_place(load):
    with pytest.warns(CorefkitWarning, match="surrogate"):
        assert load('{"text": "a\\ud83db"}')[0].text == "a\ufffdb"


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("title", ["", "Reviews, spring\n\n", "Reviews{0}\n{0}\n", "sep={0}\n"])
@pytest.mark.parametrize("name", ["input", "input.csv"])
def test_tables_as_spreadsheets_save_them(load, delimiter, title, name):
    content = title + 'ID{0}Text\n1{0}"a, b;\n""c"""\n\n2{0}\n'
    documents = load(content.format(delimiter), name)
    assert [(d.id, d.text) for d in documents] == [("1", 'a, b;\n"c"'), ("2", "")]


def test_spaces_after_the_commas(load):
    assert [d.text for d in load('id, text\n1, "a, b"\n2, c\n')] == ["a, b", "c"]


def test_headings_in_capitals_still_give_the_chains(load, words):
    assert words(*load('TEXT,CLUSTERS,ENTITIES\nAna,"[[[0, 3]]]",[{}]\n')) == [["Ana"]]


def test_quotes_in_an_unquoted_tsv_are_text(load):
    documents = load('id\ttext\n1\t"Go," she said.\n2\t"Why\n3\tNo.\n', "a.tsv")
    assert [d.text for d in documents] == ['"Go," she said.', '"Why', "No."]


def test_a_cell_may_be_longer_than_the_head_of_the_file(load):
    text = "Word, word.\n" * 20_000
    assert [d.text for d in load(f'id,text\n1,"{text}"\n2,b\n')] == [text, "b"]


@pytest.mark.parametrize("name", ["input", "input.csv"])
def test_a_missing_column_is_answered_with_those_present(load, name):
    with pytest.raises(InputError, match=r":1: no field 'text'.*'id', 'body'"):
        load("id,body\n1,Hello\n", name)
    assert load("id,body\n1,Hello\n", name, text_field="body")[0].text == "Hello"


@pytest.mark.parametrize(
    ("row", "cause"), [("2,a,b", "3 cells"), ('2,"a', "not closed"), ("2", "1 c")]
)
def test_a_bad_row_keeps_its_place(load, row, cause):
    first, bad, last = load(f"id,text\n1,x\n{row}\n3,y\n", "a.csv", keep_going=True)
    assert (first.text, bad.id, last.text) == ("x", "2", "y")
    assert "a.csv:3: " in bad.error
    assert cause in bad.error


def test_columns_are_kept_and_none_becomes_a_formula(cli):
    rows = [["n", "body", "n", ""], ["-5", "=1+1", "@x", "'+y"]]
    content = "".join(";".join(row) + "\n" for row in rows)
    once = cli("convert", "--text-field", "body", "--to", "csv", input=content).stdout
    assert table(once, ";") == [
        [*rows[0], "clusters", "entities", "error"],
        ["-5", "'=1+1", "'@x", "''+y", "[]", "[]", ""],
    ]
    assert cli("convert", "--text-field", "body", "--to", "csv", input=once).stdout == once
    assert json.loads(cli("convert", "--text-field", "body", input=once).stdout)["text"] == "=1+1"


def test_a_tsv_name_asks_for_tabs_and_a_late_field_gets_its_column(cli, tmp_path):
    content = lines({"id": "a", "text": "x", "n": [1]}, {"id": "b", "text": "y", "late": 1})
    cli("convert", "-o", tmp_path / "out.tsv", input=content)
    rows = table((tmp_path / "out.tsv").read_text(), "\t")
    assert [row[:4] for row in rows] == [
        ["id", "text", "n", "late"],
        ["a", "x", "[1]", ""],
        ["b", "y", "", "1"],
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Yes, she said\nNo, he said\nWell, they said\n",
        "Image, text, sound\nAll three, he said, matter\n",
        "text\nis all that we have\n",
        "| id | text |\n| -- | ---- |\n| 1 | a |\n",
        "# Title\n\n1 egg -\n2 cups of flour (sifted)\n3 spoons (2)\nMix.\n",
        "1 of the men had come to see her at home\n",
        "[1] She left.\n[2] He stayed.\n",
        "{She} left.",
        "<p>She left.</p>",
        "name\tage\nAna\t7\n",
        "Maria listed the columns.\n\nid, text, date\n",
        "Columns\n\nid, text, date\n\nTom left early, and he came back\n",
        "",
    ],
)
def test_prose_is_never_taken_for_another_format(load, text):
    assert [(d.origin.format, d.text) for d in load(text)] == [("text", text)]


@pytest.mark.parametrize(
    "text",
    [
        "Hi Tom,\nMaria left. She sent this table:\n\nid,text\n1,hello\n2,world\n",
        "She wants these:\nField\tText\nName\tAna\n",
    ],
)
def test_prose_that_ends_in_a_table_stays_prose_with_a_warning(load, text):
    with pytest.warns(CorefkitWarning, match="--from csv"):
        assert [document.text for document in load(text)] == [text]


def test_e2e_speakers_and_bad_spans(load, words):
    record = {"doc_key": "d", "sentences": [["I", "go"], ["Go"]], "speakers": [["A", "A"], ["-"]]}
    content = lines({**record, "clusters": [[[0, 0], [2, 3]]]})
    with pytest.raises(InputError, match=r"input:1: .*\[2, 3\].*skip_broken"):
        load(content)
    with pytest.warns(CorefkitWarning, match="skipped"):
        [document] = load(content, skip_broken=True)
    assert (words(document), [(t.speaker, t.end) for t in document.turns]) == ([["I"]], [("A", 4)])


def test_e2e_predictions_are_not_passed_over_in_silence(load, words):
    content = lines({"sentences": [["I"]], "clusters": [], "predicted_clusters": [[[0, 0]]]})
    with pytest.warns(CorefkitWarning, match="clusters_field"):
        assert words(load(content)[0]) == []
    assert words(load(content, clusters_field="predicted_clusters")[0]) == [["I"]]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_gap_saved_by_a_spreadsheet(load, delimiter):
    header, row = (line.split("\t") for line in GAP.splitlines())
    stream = io.StringIO()
    rows = [["Title"], [], [name.upper() for name in header], row]
    csv.writer(stream, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows(rows)
    assert load(stream.getvalue()) == load(GAP)


def test_gap_judges_a_pronoun_against_two_names(load, words):
    [document] = load(GAP)
    judged = [(j.anaphor, j.candidate, j.coreferent) for j in document.judgements]
    assert judged == [((14, 17), (1, 4), False), ((14, 17), (9, 12), True)]
    assert (words(document), document.guidelines) == ([["Eva", "She"]], "gap")
    with pytest.raises(InputError, match=r"input:2: .*'She' at Pronoun-offset 13"):
        load(GAP.replace("14", "13"))


def test_a_resolved_table_has_its_columns_and_its_chains(cli, toy, load, words):
    content = "n;body\n1;Maria waved. Tom thanked her.\n2;\n"
    result = cli("resolve", *toy.flags, "--text-field", "body", "--to", "csv", input=content)
    first, empty = load(result.stdout, text_field="body")
    assert (first.fields["n"], words(first), empty.chains) == ("1", [["Maria", "her"]], ())


@pytest.mark.parametrize("indent", [None, 1])
def test_an_array_is_read_a_record_at_a_time(load, indent):
    """Its records fall across the pieces in every way, and it is longer than one may be."""
    records = [{"text": "é\n" * (n % 7), "n": [n / 7, -(10**n), None]} for n in range(90)] * 60
    documents = load(json.dumps(records, indent=indent), max_characters=2000)
    assert [{"text": d.text, **d.fields} for d in documents] == records


@pytest.mark.parametrize("indent", [None, 1])
def test_a_fault_late_in_an_array_is_placed_as_pythons_parser_does(load, indent):
    content = json.dumps([{"text": "a" * 99}] * 2000 + [{"text": "?"}], indent=indent)
    content = content.replace('"?"', "?")
    with pytest.raises(json.JSONDecodeError) as expected:
        json.loads(content)
    with pytest.raises(InputError, match=f"column {expected.value.colno}$") as found:
        load(content)
    assert found.value.line == expected.value.lineno


def test_rows_that_each_leave_a_quote_open_are_read_at_most_twice(monkeypatch):
    seen, reader = [], csv.reader
    monkeypatch.setattr(
        csv, "reader", lambda lines, **how: reader((seen.append(s) or s for s in lines), **how)
    )
    rows = list(rows_of(['a","b\n'] * 100, ",", 10**6))
    assert [row.line for row in rows if row.fault] == list(range(1, 101))
    assert len("".join(seen)) <= 4 * 600  # strictly, and leniently


@pytest.mark.parametrize("text", ["So Maria waved. She left.", "Ann waved. She left."])
@pytest.mark.parametrize("mention", [[0, 5], {"start": 0, "end": 5}])
def test_a_text_that_was_edited_under_bare_offsets_is_warned_of(load, text, mention):
    with pytest.warns(CorefkitWarning, match=r"input:1: .* at 0-5 is not whole words"):
        load(lines({"text": text, "clusters": [[mention, [13, 16]]]}))


@pytest.mark.filterwarnings("error::corefkit.CorefkitWarning")
@pytest.mark.parametrize(
    ("text", "mention"),
    [("Maria's", [0, 5]), ("玛丽来了", [0, 2]), ("Im here", {"start": 0, "end": 1, "text": "I"})],
)
def test_offsets_that_may_be_right_are_not_warned_of(load, text, mention):
    assert load(lines({"text": text, "clusters": [[mention]]}))[0].chains


@pytest.mark.parametrize("start", ["0", None, 0.0, 9])
def test_a_phrase_of_tne_with_bad_offsets_is_named(tmp_path, start):
    phrases = [{"id": "np0", "first_char": start, "last_char": 3}]
    (path := tmp_path / "a.jsonl").write_text(json.dumps({"text": "Zoë left.", "nps": phrases}))
    with pytest.raises(InputError, match=r"a\.jsonl:1: .* the phrase 'np0' do not fit"):
        list(corefkit.read(path))


def test_tne_saved_as_an_array_keeps_its_chains(tmp_path):
    phrases = [{"id": n, "first_char": n, "last_char": n + 3} for n in (0, 10)]
    record = {"text": "Zoë left. She ran.", "nps": phrases, "coref": [{"members": [0, 10]}]}
    (path := tmp_path / "a.json").write_text(json.dumps([record], indent=2))
    [document] = corefkit.read(path)
    assert [mention.text for mention in document.chains[0].mentions] == ["Zoë", "She"]
