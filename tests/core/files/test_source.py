import gzip
import io
import os
import sys
import zlib

import pytest

from corefkit.errors import CorefkitWarning, InputError
from corefkit.source import Limits, Source

TEXT = "Zoë said “no”.\r\nShe left.\rFine\u2028too\n"


@pytest.fixture
def source(tmp_path):
    def call(content, name="a.txt", **options):
        (tmp_path / name).write_bytes(content)
        return Source(tmp_path / name, **options)

    return call


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_text_is_decoded_and_never_normalised(source, encoding, pack):
    opened = source(pack((TEXT * 3000).encode(encoding)))
    assert opened.head.startswith(TEXT)
    assert opened.text() == TEXT * 3000
    assert list(opened.lines()) == ["Zoë said “no”.\r\n", "She left.\r", "Fine\u2028too\n"] * 3000


def test_a_line_ending_is_not_split_between_blocks(source):
    line = "a" * 65_535 + "\r\n"
    assert list(source(f"{line}b".encode()).lines()) == [line, "b"]


@pytest.mark.parametrize("text", ["café", "“Zoë”", "a" * 70_000 + " é."], ids=len)
def test_windows_1252_is_found_however_late(source, text):
    with pytest.warns(CorefkitWarning, match="Windows-1252"):
        assert source(text.encode("cp1252")).text() == text


def test_windows_1252_is_warned_of_once(source):
    file = source("café au lait".encode("cp1252"))
    with pytest.warns(CorefkitWarning) as warnings:
        assert file.head == file.text()
    assert len(warnings) == 1


@pytest.mark.parametrize(
    "text", ["Maria è qui, à la", "“JOSÉ”", "é\x1b[1m", "Müller…”—“grüßt", "It’s £5", "é"]
)
def test_a_short_western_text_is_taken_for_no_other(source, text):
    with pytest.warns(CorefkitWarning, match=r"read as Windows-1252.*reader\.encoding"):
        assert source(text.encode("cp1252")).text() == text


@pytest.mark.parametrize("before", ["", "a " * 50_000], ids=len)
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Мария помахала рукой. Том поблагодарил её.", "cp1251"),
        ("Мария помахала рукой. Том поблагодарил ее.", "koi8-r"),
        ("Η Μαρία χαιρέτησε. Ο Τομ την ευχαρίστησε.", "cp1253"),
        ("山田さんは手を振った。トムは彼女に感謝した。", "shift_jis"),
    ],
    ids=["Windows", "KOI8", "Greek", "Japanese"],
)
def test_another_script_is_recognised(source, before, text, encoding):
    with pytest.warns(CorefkitWarning, match=r"read as .*reader\.encoding"):
        assert source((before + text).encode(encoding)).text() == before + text


def test_an_encoding_that_cannot_be_told_is_named(source):
    content = "Lech Wałęsa urodził się w Popowie.".encode("cp1250")
    with pytest.warns(CorefkitWarning, match=r"read as Windows-1252.*reader\.encoding"):
        source(content).text()
    assert "Wałęsa" in source(content, encoding="cp1250").text()


def test_a_character_may_lie_across_two_blocks(source):
    assert source(("a" * 65_535 + "é").encode()).text().endswith("aé")


def test_a_stray_nul_is_read_and_its_line_is_named(source):
    with pytest.warns(CorefkitWarning, match=r"a\.txt:2: holds a NUL"):
        assert source(b"Ann left.\nShe\0 ran.").text() == "Ann left.\nShe\0 ran."


@pytest.mark.parametrize("count", [30, 30_000])
def test_a_cut_gzip_file_gives_the_lines_before_the_cut(source, count):
    packed = gzip.compress("".join(f"line {n}\n" for n in range(count)).encode())[:-20]
    whole = zlib.decompressobj(31).decompress(packed).decode().splitlines(True)[:-1]
    lines = []
    with pytest.raises(InputError, match="truncated gzip") as caught:
        lines.extend(source(packed).lines())
    assert lines[: len(whole)] == whole != []
    assert caught.value.line == len(lines) + 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("é\n".encode() + "é\n".encode("cp1252"), "a.txt:2: not valid UTF-8"),
        ("é\n".encode("cp1252") + "é\n".encode(), "a.txt:1: not valid UTF-8"),
        (bytes(range(256)), "binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (b"%PDF-1.7\n", "binary"),
        (gzip.compress(b"text " * 100)[:-9], "truncated gzip"),
    ],
    ids=["mixed", "bad first", "bytes", "PNG", "PDF", "gzip"],
)
def test_what_is_not_text_is_refused(source, content, message):
    with pytest.raises(InputError, match=message):
        source(content).text()


def test_limits_name_their_option(source):
    assert source(b"a" * 10, limits=Limits(max_characters=10)).text() == "a" * 10
    with pytest.raises(InputError, match=r"10 characters.*reader\.max_characters"):
        source(b"a" * 11, limits=Limits(max_characters=10)).text()
    with pytest.raises(InputError, match="max_characters"):
        list(source(b"a" * 200_000, limits=Limits(max_characters=10)).lines())
    with pytest.raises(InputError, match="max_unpacked"):
        list(source(gzip.compress(b"a\n" * 100), limits=Limits(max_unpacked=100)).lines())


def test_json_lines_in_a_pipe_are_read_as_they_arrive(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading) as stdin, os.fdopen(writing, "wb", buffering=0) as producer:
        monkeypatch.setattr(sys, "stdin", stdin)
        producer.write(b"{1}\n")
        source = Source("-")
        assert source.head == "{1}\n"
        lines = source.lines()
        assert next(lines) == "{1}\n"
        producer.write(b"{2}\n")
        assert next(lines) == "{2}\n"


@pytest.mark.filterwarnings("error::corefkit.CorefkitWarning")
@pytest.mark.parametrize(
    ("opening", "name", "encoding"),
    [
        ('<html><meta charset="iso-8859-2">', "Łukasz Wałęsa", "iso-8859-2"),
        ('<?xml version="1.0" encoding="Shift_JIS"?>' + " " * 70_000, "山田" * 40_000, "shift_jis"),
        ('<meta charset="iso-8859-2">', "Łukasz", "utf-8"),
        ('<meta charset="windows-874">', "สมชาย", "cp874"),
        ('<meta charset="iso-8859-9">', "Ayşe’s", "cp1254"),
    ],
    ids=["page", "late", "saved-again", "label", "superset"],
)
def test_markup_that_is_not_utf_8_is_read_as_it_declares(source, opening, name, encoding):
    assert source((opening + name).encode(encoding)).text() == opening + name


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("text", ["Hi", "Zoë", "Hi.\n", "Да!\n"])
def test_a_few_wide_characters_need_no_mark(source, text, encoding):
    assert source(text.encode(encoding)).text() == text


@pytest.mark.parametrize("content", [bytes(4), b"\0\1\0\2\0\3", b"\0\0\1"])
def test_a_few_bytes_that_are_no_text_are_refused(source, content):
    with pytest.raises(InputError):
        source(content).text()


@pytest.mark.parametrize("named", ["utf-8", "utf-16", "latin1", "iso-8859-15", "base64", "no"])
def test_a_declaration_that_cannot_hold_or_adds_nothing_is_passed_over(source, named):
    page = f'<meta charset="{named}">“Zoë”'
    with pytest.warns(CorefkitWarning, match="Windows-1252"):
        assert source(page.encode("cp1252")).text() == page


def test_bytes_that_belie_a_declaration_are_refused(source):
    with pytest.raises(InputError, match=r"a\.txt:1: not valid EUC_JP"):
        source(b'<meta charset="euc-jp">\xff\xff').text()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("piped", [False, True])
def test_a_binary_file_gives_its_bytes_though_it_has_no_head(source, monkeypatch, pack, piped):
    content = b"PK\3\4" + bytes(range(256)) * 1000
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(pack(content))))
    opened = Source("-") if piped else source(pack(content))
    with pytest.raises(InputError, match="binary"):
        _ = opened.head
    assert opened.magic.startswith(b"PK\3\4")
    assert opened.bytes() == content
    with pytest.raises(InputError, match="max_characters"):
        source(pack(content), limits=Limits(max_characters=10)).bytes()
