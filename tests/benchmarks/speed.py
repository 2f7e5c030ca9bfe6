"""Time and memory, as ratios within one run: python tests/benchmarks/speed.py [PART ...]

It needs the corpora, and the novel in `books/`, under COREFKIT_DATA. Times are CPU time on one
thread with start-up left out, except where a row says otherwise.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import corefkit
from corefkit._io.corpora import read_corpus
from corefkit.arrays import blocks

ROOT = Path(__file__).parents[2]
COMMAND = (sys.executable, "-m", "corefkit")
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20)
"""
MODELS = ("ranking", "round-robin")
REPEATS = 3
FIRST_RELEASE = "7d1c9d7"


def row(what, value, limit, unit="×"):
    verdict = "" if value <= limit else "  OVER"
    print(f"{what:66}{value:6.2f} {unit:2} (at most {limit:.3g}){verdict}", flush=True)


def seconds(work, repeats=1):
    """The least CPU time of some runs."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def process(*command):
    """The CPU seconds and the peak gigabytes of a command.

    A child inherits its parent's peak, so a small process in between starts it.
    """
    measured = subprocess.check_output([sys.executable, "-c", MEASURE, *map(str, command)])
    return tuple(map(float, measured.split()))


@cache
def texts(corpus):
    return [document.text for document in read_corpus(corpus)]


@cache
def warm(model):
    resolver = corefkit.load(model)
    resolver(texts("ontogum:dev")[0])
    return resolver


@contextmanager
def timing(spent, stage):
    start = time.process_time()
    yield
    spent[stage] += time.process_time() - start


def by_stage(model, inputs):
    """The CPU seconds of each stage, and the number of tokens."""
    pipeline, spent, tokens = warm(model)._pipeline, Counter(), 0
    for batch in blocks(np.array([len(text) for text in inputs]), 100_000):
        documents = [corefkit.Document(text) for text in inputs[batch]]
        with timing(spent, "annotate"):
            annotated = pipeline.finder.annotator.annotate(documents, training=False)
        with timing(spent, "encode"):
            encoded = [pipeline.finder._encoded(document) for document in annotated]
        with timing(spent, "parse"):
            words = pipeline.finder.parsed(encoded)
        with timing(spent, "detect"):
            found = pipeline.finder.detector.detect(words)
        with timing(spent, "describe"):
            mentions = pipeline.finder.describer.describe(found)
        with timing(spent, "select"):
            list(pipeline.linker.candidates(mentions))  # the selector keeps them for the next step
        with timing(spent, "score"):
            decisions = list(pipeline.linker.decisions(mentions))
        with timing(spent, "link"):
            pipeline.linker.link(documents, mentions, decisions).results()
        tokens += len(mentions.words)
    return spent, tokens


def stages():
    inputs = texts("ontogum:test")
    for model in MODELS:
        runs = [by_stage(model, inputs) for _ in range(REPEATS)]
        spent, tokens = min(runs, key=lambda run: run[0].total())
        shares = ", ".join(f"{stage} {1e6 * s / tokens:.1f}" for stage, s in spent.items())
        print(f"{model}: {tokens / spent.total():,.0f} tokens a second; µs a token: {shares}")


def novel_path():
    return Path(os.environ["COREFKIT_DATA"], "books", "pride_and_prejudice.txt")


def novel():
    path = novel_path()
    text = path.read_text(encoding="utf-8")
    for model in MODELS:
        tenth = seconds(partial(warm(model), text[: len(text) // 10]), 2)
        whole = seconds(partial(warm(model), text))
        row(f"The novel ({whole:.0f} s) / its first tenth, {model}", whole / tenth, 12)
        peak = process(*COMMAND, "resolve", path, "--model", model)[1]
        row(f"The novel's peak memory, {model}", peak, 1, "GB")


def passages():
    def a_token(inputs):
        done = []
        spent = seconds(lambda: done.extend(warm("ranking").pipe(inputs)))
        return spent / sum(len(document.tokens) for document in done)

    ratio = a_token(texts("gap:validation")) / a_token(texts("ontogum:test"))
    row("Time a token, GAP's passages / long documents", ratio, 1.3)


def records():
    def peak(count):
        with tempfile.TemporaryDirectory() as folder:
            lines = (json.dumps({"text": f"Maria sold X{n} and kept it."}) for n in range(count))
            (path := Path(folder, "records.jsonl")).write_text("\n".join(lines))
            return process(*COMMAND, "resolve", path)[1]

    many = peak(50_000)
    row(f"Peak memory, 50,000 records ({many:.2f} GB) / 5,000", many / peak(5_000), 1.2)


def workers():
    """Start-up is left out by taking off the time of a run with one batch for each worker."""
    inputs, resolver = texts("gap:development") * 2, warm("ranking")

    def timed(jobs, some):
        start = time.perf_counter()
        chains = [document.chains for document in resolver.pipe(some, jobs=jobs)]
        return time.perf_counter() - start, chains

    def run(jobs):
        whole, chains = timed(jobs, inputs)
        return whole - timed(jobs, inputs[:450])[0], chains

    (one, expected), (two, found) = run(1), run(2)
    assert found == expected
    row("Wall-clock time, two workers / one, with identical output", two / one, 0.62)


def tournament():
    pipeline, spent = warm("yang2005")._pipeline, Counter()
    mentions = pipeline.mentions([corefkit.Document(t) for t in texts("ontogum:test")[::3]])
    classifier = type(pipeline.linker.fitted.model)
    predict = classifier.predict

    def timed(self, table):
        with timing(spent, "learner"):
            return predict(self, table)

    classifier.predict = timed
    try:
        whole = seconds(lambda: pipeline.link(mentions.words.documents, mentions))
    finally:
        classifier.predict = predict
    row("The full tournament of yang2005 / its learner's predictions", whole / spent["learner"], 3)


def training():
    def run(jobs):
        with tempfile.TemporaryDirectory() as folder:
            model, start = Path(folder, "m"), time.perf_counter()
            options = ("--recipe", ROOT / "examples/recipes/ranking.toml", "-o", model, "-j", jobs)
            spent, peak = process(*COMMAND, "train", "ontogum:train", *options)
            return spent, peak, time.perf_counter() - start, model.read_bytes()

    (spent, peak, one, expected), (*_, two, found) = run(1), run(2)
    assert found == expected
    row(f"Training on ontogum:train ({spent / 60:.1f} CPU-minutes), peak memory", peak, 4, "GB")
    row("Its wall-clock time, two workers / one, with an identical model", two / one, 1)


def start():
    def least(*command):
        return min(process(*command)[0] for _ in range(REPEATS))

    imports, small = (
        least(sys.executable, "-c", "import spacy, lightgbm"),
        "examples/tiny/dev.conllu",
    )
    row(
        "corefkit --help / importing spaCy and LightGBM", least(*COMMAND, "--help") / imports, 1 / 3
    )
    scoring = least(*COMMAND, "score", ROOT / small, ROOT / small)
    row("corefkit score on a small file / the same", scoring / imports, 0.5)


def release():
    """Whole commands, with start-up, in this tree and in the first release's."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", FIRST_RELEASE])
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        trees, passages = (Path(folder), ROOT), Path(folder, "gap.jsonl")
        passages.write_text("\n".join(json.dumps({"text": t}) for t in texts("gap:development")))
        # As a plain install of that release has them: without PyTorch, and without later plugins.
        Path(folder, "torch.py").write_text("raise ImportError")
        Path(folder, "corefkit_neural.py").touch()
        sources = [tree / part for tree in trees for part in ("corefkit", "plugins")]
        subprocess.run([sys.executable, "-m", "compileall", "-q", *sources])

        def compare(what, limit, repeats, *arguments):
            runs = [[resolving(tree, *arguments) for tree in trees] for _ in range(repeats)]
            then, now = np.min(runs, axis=0)
            row(f"{what} ({now:.1f} s) / the same in 0.1.0", now / then, limit)

        compare("Two sentences", 0.6, REPEATS, "--text", "Maria waved. Tom thanked her.")
        for model in MODELS:
            compare(f"The novel, {model}", 1.5, 1, novel_path(), "--model", model)
            compare(f"GAP's passages, {model}", 1.5, 1, passages, "--model", model)


def resolving(tree, *arguments):
    path = f"PYTHONPATH={tree}{os.pathsep}{tree / 'plugins'}"
    return process("env", path, sys.executable, "-P", "-m", "corefkit", "resolve", *arguments)[0]


PARTS = (stages, novel, passages, records, workers, tournament, training, start, release)

if __name__ == "__main__":
    parts = {part.__name__: part for part in PARTS}
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with threadpool_limits(1):
        for name in sys.argv[1:] or parts:
            parts[name]()
