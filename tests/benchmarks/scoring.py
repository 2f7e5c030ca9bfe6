"""How the CPU time and memory of `corefkit score` grow: python tests/benchmarks/scoring.py"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

SIZES = (2_000, 20_000)


def write(path, chains, words):
    """One document with a mention of one or two words in each sentence."""
    cells = "a\t({0}\nb\t{0})\n" if words == 2 else "a\t({0})\nb\t-\n"
    sentences = "\n".join(cells.format(chain) for chain in chains)
    path.write_text(f"#begin document (d)\n{sentences}#end document\n")
    return path


def measure(*args):
    """CPU seconds, and peak resident megabytes."""
    command = [sys.executable, "-m", "corefkit", "score", *args]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        for match, words in (("exact", 2), ("partial", 1)):
            for size in SIZES:
                # Random chains are the hard case: all of them join one assignment problem.
                key = write(Path(folder, "key"), (n // 4 for n in range(size)), 2)
                chains = (rng.randrange(size // 4) for _ in range(size))
                response = write(Path(folder, "response"), chains, words)
                seconds, megabytes = measure(key, response, "--match", match)
                print(f"{match:8}{size:8,} mentions {seconds:6.1f} s {megabytes:6.0f} MB")


if __name__ == "__main__":
    main()
