"""Score the bundled models on `ontogum:test`, and plot that against their speed.

    OMP_NUM_THREADS=1 python scripts/plot_models.py

It prints the figures of docs/results.md, and writes its picture.
"""

import time
from pathlib import Path

from matplotlib.figure import Figure

import corefkit

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "models.png"
LABELS = {
    "large": (8, 2),
    "large-round-robin": (8, -4),
    "ranking": (-8, 6),
    "round-robin": (-1, -16),
}
"""How far each model's name stands from its point, in points."""


def main() -> None:
    documents = list(corefkit.read_corpus("ontogum:test"))
    tokens = sum(len(document.tokens or ()) for document in documents)
    figure = Figure(figsize=(6.4, 3.4), layout="constrained")
    axes = figure.subplots()
    for name, shift in LABELS.items():
        resolver = corefkit.load(name)
        resolver("The first text loads the model.")
        start = time.process_time()
        found = list(resolver.pipe(documents))
        speed = tokens / (time.process_time() - start)
        score = corefkit.score(documents, found).asdict()["conll"]["f1"]
        print(f"{name}: CoNLL F1 {score:.1f}, {speed:,.0f} tokens a second", flush=True)
        axes.plot(speed, score, "o", color="tab:blue")
        side = "left" if shift[0] > 0 else "right"
        axes.annotate(name, (speed, score), shift, textcoords="offset points", ha=side)
    axes.set(xlabel="Tokens a second, on one core", ylabel="CoNLL F1 on OntoGUM test")
    axes.set_xlim(left=0)
    axes.margins(y=0.2)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(PICTURE, dpi=120)


if __name__ == "__main__":
    main()
