"""What known entities and quotations cost: python tests/benchmarks/known_names.py [MODEL]

It needs the novel under COREFKIT_DATA. Times are CPU time.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import corefkit

CAST = (
    "Elizabeth,Lizzy; Eliza\nJane,\nLydia,\nMr. Darcy,Darcy\nMr. Bingley,Bingley\nMr. Bennet,\n"
    "Mrs. Bennet,\nMr. Collins,\nMr. Wickham,Wickham\nCharlotte,Miss Lucas; Mrs. Collins\n"
)


def resolver_with(entities):
    """The ten of the cast, and made-up people whose names begin as theirs do."""
    rows = (f"Elizabeth Ward{n},Mr. Ward{n}\n" for n in range(entities - 10))
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "known.csv")).write_text("name,other_names\n" + CAST + "".join(rows))
        resolver = corefkit.load(*sys.argv[1:], known=path, quotations=True)
    resolver('"It is late," said Jane.')
    return resolver


def seconds(resolver, text):
    start = time.process_time()
    resolver(text)
    return time.process_time() - start


def row(name, ratio, most):
    print(f"{name:52}{ratio:6.2f} ×  (at most {most})", flush=True)
    return ratio <= most


if __name__ == "__main__":
    novel = Path(os.environ["COREFKIT_DATA"], "books", "pride_and_prejudice.txt").read_text("utf-8")
    opening, resolver = novel[: len(novel) // 10], resolver_with(10)
    tenth, whole = seconds(resolver, opening), seconds(resolver, novel)
    is_linear = row(f"The novel ({whole:.0f} s) / its first tenth", whole / tenth, 12)
    is_flat = row("100,000 entities / ten", seconds(resolver_with(100_000), opening) / tenth, 1.25)
    sys.exit(not (is_linear and is_flat))
