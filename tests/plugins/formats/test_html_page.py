"""The `html` writer, and its page at work in a browser."""

import io
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corefkit
from corefkit_formats.display.html import Mark, is_hard_wrapped, paragraphs
from marked_texts import marked

STORY = "[1 Laura] met [2 [1 her] father]. [2 He] hugged [1 her]."


def page_of(documents, **options):
    corefkit.write(documents, stream := io.StringIO(), format="html", options=options)
    return stream.getvalue()


class Spans(HTMLParser):
    """Each character that is no space, with the marks around it."""

    def __init__(self):
        super().__init__()
        self.opened, self.characters, self.firsts = [], [], []

    def handle_starttag(self, tag, attrs):
        self.opened.append(int(dict(attrs)["n"]))
        self.firsts += self.opened[-1:] * ("rest" not in dict(attrs)["class"])

    def handle_endtag(self, tag):
        self.opened.pop()

    def handle_data(self, data):
        self.characters += [(c, sorted(self.opened)) for c in data if not c.isspace()]


@settings(max_examples=300)
@given(
    st.text("ab<& \n\r", max_size=20),
    st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20)), max_size=6),
)
def test_spans_cover_their_marks_however_they_nest_or_cross(text, pairs):
    spans = [sorted(min(offset, len(text)) for offset in pair) for pair in pairs]
    parser = Spans()
    for paragraph in paragraphs(
        text, [Mark(*span, "m", f'n="{n}"') for n, span in enumerate(spans)]
    ):
        parser.feed(paragraph + " ")
        assert not parser.opened
    assert sorted(parser.firsts) == list(range(len(spans)))
    assert parser.characters == [
        (character, [n for n, (start, end) in enumerate(spans) if start <= at < end])
        for at, character in enumerate(text)
        if not character.isspace()
    ]


def test_a_text_with_no_paragraphs_is_cut_at_its_sentences():
    cut = list(paragraphs("It rained all day. " * 2000, []))
    assert len(cut) == 10 and all(paragraph.endswith(".") for paragraph in cut)


def test_only_hard_wrapped_lines_are_joined():
    assert is_hard_wrapped("It is a truth universally acknowledged, that a single man\nin want")
    assert not is_hard_wrapped("Alice: I booked the room for the whole of the week.\nBob: Did you?")


@pytest.fixture
def show(browser, tmp_path):
    """Opens some HTML. Any error, dialog or further request fails the test."""
    page, faults = browser.new_page(), []
    for event in ("pageerror", "dialog", "console"):
        page.on(event, lambda fault: faults.append(fault))
    page.on("request", lambda request: request.url.endswith("page.html") or faults.append(request))

    def opened(html):
        (tmp_path / "page.html").write_text(html, "utf-8")
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield opened
    page.close()
    assert not faults


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_a_click_highlights_a_chain_and_more_than_colour_shows_it(show):
    page = show(page_of([marked(STORY), marked("[1 Tom] saw [1 himself].")]))
    page.get_by_text("He", exact=True).click()
    assert texts(page, ".mention.selected") == ["her father", "He"]
    assert texts(page, "[aria-pressed=true] .name") == ["her father"]
    assert texts(page, "#status") == ["her father: mention 2 of 2"]
    lines = "spans => spans.map(span => getComputedStyle(span).textDecorationLine)"
    assert page.locator(".mention").evaluate_all(lines)[:2] == ["none", "underline"]
    number = "span => getComputedStyle(span, '::after').content"
    assert page.locator(".current").evaluate(number) == '"2"'
    page.locator(".mention .mention").hover()
    assert texts(page, ".mention.hovered") == ["Laura", "her", "her"]


def test_the_keyboard_alone_walks_a_chain(show):
    page = show(page_of(marked(STORY)))
    for key in ("Tab", "ArrowDown", "Enter", "n"):
        page.keyboard.press(key)
    assert texts(page, ".current") == ["He"]
    page.keyboard.press("Escape")
    assert not texts(page, ".selected")


def test_markup_in_a_text_stays_text(show):
    script = "<script>alert(1)</script><img src=x onerror=alert(2)>"
    document = marked(f"[1 {script}] and [1 \"'>{{{{ 7 }}}}] &amp;", id=f"</title>{script}")
    page = show(page_of(document))
    assert texts(page, ".text p") == [document.text]
    assert texts(page, ".name") == [script] and texts(page, "h1") == [document.id]
    assert page.locator("script").count() == 1 and not page.locator("img").count()


def test_a_long_list_is_searched_and_a_far_mention_is_brought_into_view(show):
    page = show(page_of(marked("\n\n".join(f"[{n} Name{n}] saw [{n} it]." for n in range(300)))))
    page.get_by_role("searchbox").fill("name299")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    assert texts(page, ".current") == ["Name299"]
    assert 0 < page.locator(".current").bounding_box()["y"] < page.viewport_size["height"]


def test_a_key_shows_the_errors_in_place(show, tmp_path):
    corefkit.write(marked(STORY.replace("] ", "]  ")), tmp_path / "key.jsonl")  # spaced otherwise
    response = marked("[1 Laura] met [1 her] father. [1 He] hugged [1 her].")
    page = show(page_of(response, key=str(tmp_path / "key.jsonl")))
    assert texts(page, "span.precision") == ["He", "her"]
    page.locator("button.precision").first.click()
    assert texts(page, ".current") == ["He"]
    assert texts(page, "#status") == ["He: wrong link; linked to “her”; the key has “her  father”"]


def test_a_notebook_shows_the_same_page(show):
    frame = show(marked(STORY)._repr_html_()).frame_locator("iframe")
    frame.get_by_text("Laura", exact=True).last.click()
    assert texts(frame, ".mention.selected") == ["Laura", "her", "her"]
