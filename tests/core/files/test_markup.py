"""Finding the prose in Markdown, HTML, subtitles and Project Gutenberg's files."""

import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import corefkit
from corefkit._io.markup import guess, with_prose
from corefkit.document import Document
from corefkit.errors import CorefkitWarning, InputError

PLAIN = """The map

Maria Alvarez found a map in her attic. She showed it to Tom & Paul.

Tom has a blog, and he wrote about his trip there.

He thanked her"""

MARKDOWN = """---
title: She and he
---
# The map

**Maria Alvarez** found a [map](https://example.org/her "her map") in _her_ attic.
She showed it to Tom &amp; Paul. ![her photo](her.png)

```python
she = "Anna"  # he said
```

> Tom has a blog, and he wrote about [his trip][his] there. <!-- he lied -->

- He thanked her `he.thank(her)`

[his]: https://example.org/his
"""

HTML = """<!DOCTYPE html>
<html><head><title>She and he</title><style>.her { color: red }</style>
<script>if (he < she) { it("</p>") }</script></head>
<body><h1 class="her">The map</h1>
<p><b>Maria Alvarez</b> found a <a href="/her" title="her map">map</a> in <i>her</i> attic.
   She showed it to Tom &amp; Paul. <img alt="her photo" src="her.png">
<pre>she = "Anna"</pre>
<blockquote>Tom has a blog, and he wrote about <a href="/his">his trip</a> there.</blockquote>
<ul><li>He thanked her <code>he.thank(her)</code></ul><!-- he lied --></body></html>
"""

BOOK = """The Project Gutenberg eBook of The Map, by Anna. She wrote it.\r
\r
*** START OF THE PROJECT GUTENBERG EBOOK THE MAP ***\r
\r
Produced by Paul and his\r
friends\r
\r
Maria found _her_ map.\r
[Illustration: Anna]\r
\r
*** END OF THE PROJECT GUTENBERG EBOOK THE MAP ***\r
You may copy it.\r
"""


def prose(text, kind):
    return with_prose(Document(text), kind).prose.text


@pytest.mark.parametrize(("name", "text"), [("map.md", MARKDOWN), ("map.html", HTML)])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_marked_up_file_has_the_chains_of_its_plain_text(tmp_path, name, text, line_end):
    (tmp_path / name).write_text(text, newline=line_end)
    resolver = corefkit.load()
    found, plain = resolver(next(corefkit.read(tmp_path / name))), resolver(PLAIN)
    assert found.text == text.replace("\n", line_end)
    assert found.as_read().text == PLAIN
    assert plain.chains and found.as_read().chains == plain.chains
    mentions = [mention for chain in found.chains for mention in chain.mentions]
    assert all(found.text[m.start : m.end] == m.text for m in mentions)


@pytest.mark.parametrize(("kind", "text"), [("markdown", MARKDOWN), ("html", HTML)])
def test_rewriting_leaves_code_tags_and_links_alone(toy, kind, text):
    expected = text
    for old, new in [
        ("_her_", "_Maria's_"),
        (">her<", ">Maria's<"),
        ("She showed", "Maria showed"),
        ("and he wrote", "and Tom wrote"),
        ("He thanked her", "Tom thanked Maria"),
    ]:
        expected = expected.replace(old, new)
    resolver = corefkit.load(toy.model, registry=toy.registry)
    document = resolver(text.replace("Paul", "Pail"), markup=kind)  # the toy knows Paul as a man
    document = Document(document.text, chains=document.chains, prose=document.prose)
    assert corefkit.rewrite(document, options={"confidence": 0}).replace("Pail", "Paul") == expected


@pytest.mark.parametrize(
    ("kind", "name"),
    [("html", "AT&amp;T"), ("markdown", r"AT\&T"), ("vtt", "AT&amp;T"), ("srt", "AT&T")],
)
def test_a_replacement_is_escaped_for_its_markup(kind, name):
    text = f"{name} grew. It hired us."
    start = text.index("It")
    mentions = (corefkit.Mention(0, len(name), name), corefkit.Mention(start, start + 2, "It"))
    document = Document(text, chains=(corefkit.Chain(mentions),))
    assert corefkit.rewrite(document, markup=kind) == f"{name} grew. {name} hired us."


def test_a_block_ends_a_sentence():
    document = corefkit.load()("<h1>Maria saw</h1><p>the sea</p><td>was calm", markup="html")
    starts = [document.tokens.starts[token] for token in document.tokens.sentences]
    assert {document.text[start : start + 3] for start in starts} >= {"Mar", "the", "was"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a ***b*** ~~c~~ 2 * 3 \\* snake_case", "a b c 2 * 3 * snake_case"),
        ("see <https://a.org/x> or www.a.org/x, then", "see or , then"),
        ("| a | b \\| c |\n|---|---|\n| a | d |", "a\n\nb | c\n\na\n\nd"),
        ("1. 1\n\n\t- two\n\tlines  \n\tbroken", "1\n\ntwo lines\nbroken"),
        ("a <kbd>he</kbd> b[^1]\n\n- [x] done", "a b\n\ndone"),
        ("an open <code> tag\n\nends with its block", "an open tag\n\nends with its block"),
        ("<div>\nin &lt;html&gt;\n</div>\n\n    code", "in <html>"),
        ("---\n\nnot front matter\n\n---", "not front matter"),
        ("---\n\n# One\nHere: Ann\n\nShe left.\n\n---", "One\n\nHere: Ann\n\nShe left."),
        ("---\n# a\n\nog.title: x\ntags:\n- a\nb: |\n  She left.\n---\na", "a"),
        ("+++\ntitle = 'x'\n[extra]\nb = [\n  1,\n]\n+++\na", "a"),
        ("Curie<sup>1</sup> left", "Curie left"),
        ("---\r\n\r\n# draft\r\ntitle: her dog\r\n---\r\na", "a"),
        ("---\nlast edited: today\n---\na", "a"),
        ("a List<Object> b <var>c</var>", "a List b"),
        ("a\n\n<div hidden>\n\nb *c*\n\n</div>\n\nd", "a\n\nd"),
    ],
)
def test_markdown(text, expected):
    assert prose(text, "markdown") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a<br>b<br><br>c", "a\nb\n\nc"),
        ("<b>Ma</b>ri&#97; &bogus; R&D &#x; 1 < 2", "Maria &bogus; R&D &#x; 1 < 2"),
        ("a<div hidden><div>b</div>c</div>d<svg/>e", "a\n\nde"),
        ("<![if x]>a<![endif]><![bogus[ b ]]>", "a"),
        ("a<sup>1</sup> b<sup><a href=n>&#91;2&#93;</a></sup> 3<sup>rd</sup> 4", "a b 3rd 4"),
        ("a<sup><i>[</i>note a<i>]</i></sup> b<sup>1 </sup>c 10<sup>3</sup>", "a b c 103"),
        ("<ruby>a<rt>b</ruby> c", "a c"),
        pytest.param("<div>" * 5000 + "deep", "deep", id="deep"),
        ("<p>a<p hidden>b<p>c<ul><li hidden>d<li>e</ul>f", "a\n\nc\n\ne\n\nf"),
        ("<table><tr hidden><td>a<tr><td>b<td hidden>c</table><dl><dt hidden>d<dd>e", "b\n\ne"),
        ("<p>a<span hidden>b<p>c<div><p hidden>d</div>e", "a\n\nc\n\ne"),
        ("a <img hidden>b <i style='color:red; DISPLAY : none'>c</i>d", "a b d"),
        ("<p style=visibility:hidden>a<p hidden=until-found>b<dialog>c</dialog>", "b"),
        ("<style>.x, .y { display: none }</style><p>one <b class='k y'>no</b>two", "one two"),
        ("<p class=x>no<p>one two<style>.x{color:red;visibility:hidden}</style>", "one two"),
        ("<style>.x{display:none}.on{display:block}</style><p class='x on'>a<p>bcd", "a\n\nbcd"),
        ("<style>@media print{.x{display:none}}</style><b class=x>a</b> bcd", "a bcd"),
        ("<style media=print>.x{display:none}</style><b class=x>a</b> bcd", "a bcd"),
        ("<style>.x{display:none}@media all{.x{display:flex}}</style><b class=x>a</b>bc", "abc"),
        (
            "<style>.x{display:none}</style>a <span class=x>the whole page</span>",
            "a the whole page",
        ),
        ("<body style='display:none'>a<template><p>b</template><nav>c</nav>", "a"),
        ("<html><noframes><body><p>Ann <b>ran</b>.</p></body></noframes></html>", "Ann ran."),
        ("<frameset><frame src=a><NOFRAMES>a<script>b</script></NOFRAMES></frameset>", "a"),
        ("<title/><script src='a'/><p>a</>b<title>c <b></title><![CDATA[d]]>", "ab"),
        ("<p>Type <code>a<p>She did.", "Type a\n\nShe did."),
        ("<pre>Ann ran.\n\nShe fell\ndown.</pre><pre>f(x); // Run.", "Ann ran.\n\nShe fell\ndown."),
    ],
)
def test_html(text, expected):
    assert prose(text, "html") == expected


@pytest.mark.parametrize("rest", ["<script>b", "<title>b", "<!-- b", "<a href='b"])
def test_html_that_hides_the_rest_of_a_file_is_reported(tmp_path, rest):
    (tmp_path / "a.html").write_text(f"<p>a\n{rest}")
    with pytest.warns(CorefkitWarning, match=r"a\.html:2: .* is not read"):
        assert next(corefkit.read(tmp_path / "a.html")).prose.text == "a"


def test_a_block_of_markdown_that_stays_hidden_is_reported():
    with pytest.warns(CorefkitWarning, match="<script> is never closed"):
        assert prose("a\n\n<script>\n\nb", "markdown") == "a"


@pytest.mark.parametrize("later", ["```\n</video>\n```", "<video>\n</video>"])
def test_another_elements_end_tag_does_not_hide_the_blocks_before_it(later):
    assert prose(f"a\n\n<video controls>\n\nb\n\n{later}", "markdown") == "a\n\nb"


SCENE = """1
00:00:01,000 --> 00:00:03,000
Maria found

2
00:00:03,500 --> 00:00:05,000 X1:10
{\\an8}the key. <i>She</i> hid
it.
3
00:00:06,000 --> 00:00:07,000
<font color="red">- Where?</font>
-In room

12
"""

MEETING = """WEBVTT - He spoke
Kind: captions

NOTE She was late,
and so was he.

STYLE
::cue { color: red }

her/first-cue
00:01.000 --> 00:03.000 align:start
<v Ann Reed>I sent <c.loud>Tom</c>

00:03.000 --> 00:03.500
<v.first Ann Reed>the Q&amp;A <00:03.200>contract.</v> <v Ben>Did he
sign it?

00:05.000 --> 00:06.000
Nobody knew.
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("named", [True, False])
def test_subtitles_give_what_is_said_and_who_says_it(tmp_path, line_end, named):
    (tmp_path / ("a.srt" if named else "a.txt")).write_text(SCENE, newline=line_end)
    (tmp_path / ("b.VTT" if named else "b")).write_text(MEETING, newline=line_end)
    scene, meeting = (document.as_read() for document in corefkit.read(tmp_path))
    assert scene.text == "Maria found the key. She hid it.\n\nWhere?\n\nIn room 12"
    assert meeting.text == "I sent Tom the Q&A contract.\n\nDid he sign it?\n\nNobody knew."
    assert [(turn.speaker, meeting.text[turn.start : turn.end]) for turn in meeting.turns] == [
        ("Ann Reed", "I sent Tom the Q&A contract."),
        ("Ben", "Did he sign it?"),
    ]


def test_automatic_captions_are_read_once():
    cues = [
        " \nshe<00:00:01.200><c> left</c>",
        "she left\n ",
        "she left\nat<00:00:02.1><c> six</c>",
    ]
    text = "WEBVTT\n" + "".join(f"\n00:01.000 --> 00:02.000\n{cue}\n" for cue in cues)
    assert prose(text, "vtt") == "she left at six"
    assert prose(re.sub("<.*?>", "", text), "vtt") == "she left she left she left at six"


def test_subtitles_are_resolved_and_rewritten_in_place():
    resolver = corefkit.load()
    meeting = resolver(MEETING.replace("Q&amp;A ", ""), markup="vtt").as_read()
    chains = [[mention.text for mention in chain.mentions] for chain in meeting.chains]
    assert chains == [["Tom", "he"], ["the contract", "it"]]
    rewritten = corefkit.rewrite(resolver(SCENE, markup="srt"))
    assert rewritten.replace("\nthe key.", "\nit.") == SCENE.replace("She", "Maria")


def test_a_book_loses_its_licence_and_its_emphasis():
    assert prose(BOOK, "gutenberg").strip() == "Maria found her map."
    assert prose(BOOK.replace("\n", ""), "gutenberg").strip() == "Maria found her map."
    page = "".join(f"<p>{paragraph}</p>" for paragraph in BOOK.split("\r\n\r\n"))
    assert prose(page, "html") == "Maria found _her_ map. [Illustration: Anna]"


def test_markup_is_guessed_only_for_text_files(tmp_path):
    assert [guess(BOOK, ".txt"), guess(HTML), guess(MARKDOWN)] == ["gutenberg", "html", "none"]
    (tmp_path / "a.md").write_text("*a*")
    (tmp_path / "b.jsonl").write_text('{"text": "<html><b>b</b>"}')

    def read(**options):
        return [document.as_read().text for document in corefkit.read(tmp_path, **options)]

    assert read() == ["a", "<html><b>b</b>"]
    assert read(markup="none") == ["*a*", "<html><b>b</b>"]
    assert read(markup="html") == ["*a*", "b"]


def test_markdown_that_nests_past_the_limit_is_refused(tmp_path):
    (tmp_path / "a.md").write_text(">" * 230 + " deep")
    with pytest.raises(InputError, match=r"a\.md: past the limit of 200 levels"):
        list(corefkit.read(tmp_path / "a.md"))
    (document,) = corefkit.read(tmp_path / "a.md", options={"max_nesting": 250})
    assert document.prose.text == "deep"


PARTS = [*"*_`[]()!<>\\|#&~\t\0 -", "\n", "\n\n", "\r\n", "a", "he", "é", "1. ", "> ", "    "]
PARTS += ["~~", "](x)", "<b>", "</b>", "<!--", "&amp;", "&#65;", "|---|\n", "http://x", "```\n"]
PARTS += ["<v a>", "<pre>", "<sup>1", "<p hidden>", "<title>", "</>", "0:01 --> 0:02\n"]
SOURCES = st.lists(st.sampled_from(PARTS), max_size=25).map("".join)


@pytest.mark.filterwarnings("ignore::corefkit.CorefkitWarning")
@settings(max_examples=400)
@given(SOURCES, st.sampled_from(["markdown", "html", "gutenberg", "srt"]))
def test_every_character_of_the_prose_points_at_its_source(text, kind):
    found = with_prose(Document(text), kind).prose
    assert list(found.starts) == sorted(found.starts) and list(found.ends) == sorted(found.ends)
    for character, start, end in zip(found.text, found.starts, found.ends, strict=True):
        spelt = text[start:end]
        assert character.isspace() or spelt == character or spelt[0] in "&\\\0"


@settings(max_examples=300)
@given(SOURCES.filter(lambda text: not {"<", "\0"} & set(text) and "http" not in text))
def test_markdown_has_the_words_of_its_rendering(text):
    assume(not re.search(r"\[\s*\]", prose(MarkdownIt().render(text), "html")))  # a task's mark
    page = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
    ours, rendered = (
        prose(*pair).replace("~", "") for pair in ((text, "markdown"), (page, "html"))
    )
    assert ours.split() == rendered.split()
