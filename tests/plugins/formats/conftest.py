import pytest

from corefkit._files.reading import read


@pytest.fixture
def load(tmp_path, registry):
    """Reads a file that has the given content. Keywords are the reader's options."""

    def call(content, name="input", format=None, keep_going=False, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(
            read(path, format=format, options=options, keep_going=keep_going, registry=registry)
        )

    return call


@pytest.fixture(scope="session")
def words():
    """The words of a document's mentions, chain by chain, with single spaces."""
    return lambda document: [
        [" ".join(mention.text.split()) for mention in chain.mentions] for chain in document.chains
    ]
