import corefkit


def test_a_page_is_written_in_the_encoding_that_it_declares(tmp_path):
    page = '<html><meta charset="iso-8859-2"><p>Łukasz waved.</p></html>'
    (tmp_path / "in.html").write_bytes(page.encode("iso-8859-2"))
    corefkit.write(corefkit.read(tmp_path / "in.html"), tmp_path / "out.html", format="text")
    assert (tmp_path / "out.html").read_text("utf-8") == page.replace("iso-8859-2", "utf-8")
