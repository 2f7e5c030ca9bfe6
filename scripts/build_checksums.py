"""List the size and SHA-256 of every corpus file, for `corefkit data fetch` to check.

    python scripts/build_checksums.py FOLDER

FOLDER holds the files of the pinned commits, laid out as `corefkit data fetch` does it.
"""

import hashlib
import sys
from pathlib import Path

from corefkit_corpora.corpora import CHECKSUMS

_FILES = (
    *("craft/**/*", "ewt/*", "gap/*", "gum/**/*"),
    *("litbank/coref/conll/*", "litbank/litbank_tenfold_splits/**/*"),
    *("tne/LICENSE", "tne/data/dev-*"),  # its training file is known by its Git id
)


def main(root: Path) -> None:
    """Rewrite the list."""
    rows = []
    for pattern in _FILES:
        for path in sorted(filter(Path.is_file, root.glob(pattern))):
            content = path.read_bytes()
            name = path.relative_to(root).as_posix()
            rows.append(f"{name}\t{len(content)}\t{hashlib.sha256(content).hexdigest()}\n")
    CHECKSUMS.write_text("".join(rows), "utf-8", newline="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
