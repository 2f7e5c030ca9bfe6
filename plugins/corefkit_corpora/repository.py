"""Where the corpora come from: GitHub repositories, each at one commit."""

from pathlib import Path
from urllib.parse import quote

from attrs import frozen

from corefkit.contracts import Download

CHECKSUMS = Path(__file__).with_name("checksums.tsv")
"""Each file's path below the data folder, its size and its SHA-256."""


@frozen
class Repository:
    """A repository whose folder `below` is laid out as `folder` of the data folder."""

    name: str
    commit: str
    folder: str
    below: str = ""

    def url(self, path: str) -> str:
        """The address of a file, from its path in `folder`."""
        root = f"https://raw.githubusercontent.com/{self.name}/{self.commit}"
        return f"{root}/{self.below}{quote(path)}"

    def downloads(self, *prefixes: str) -> list[Download]:
        """The files whose paths in `folder` start with one of the prefixes."""
        wanted = tuple(f"{self.folder}/{prefix}" for prefix in prefixes)
        rows = (line.split("\t") for line in CHECKSUMS.read_text("utf-8").splitlines())
        return [
            Download(self.url(path.removeprefix(f"{self.folder}/")), path, sha256, int(size))
            for path, size, sha256 in rows
            if path.startswith(wanted)
        ]
