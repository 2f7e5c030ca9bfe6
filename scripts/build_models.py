"""Rebuild the papers' models or the large ones. `scripts/distil` builds the others.

python scripts/build_models.py [papers|large]
"""

import argparse
from pathlib import Path

import corefkit
from corefkit import progress

ROOT = Path(__file__).parent.parent
RECIPES, MODELS = ROOT / "examples" / "recipes", ROOT / "plugins" / "corefkit_english" / "models"
DEV = "ontogum:dev"
PAPERS = {"yang2005": "tc_new.toml", "denis2007": "rk.toml"}
LARGE_MODELS = ROOT / "plugins" / "corefkit_neural" / "models"
LARGE_CORPORA = (
    *("ontogum:train:permissive", "gum:train:permissive", "litbank:train:bundled"),
    *("gap:development", "tne:train:bundled", "craft:train:openings", "ewt:train"),
)


def build_papers() -> None:
    for name, recipe in PAPERS.items():
        corefkit.train(
            "gum:train:permissive",
            RECIPES / recipe,
            dev="gum:dev:permissive",
            settings={"mentions": "predicted"},
        ).save(MODELS / f"{name}.corefkit")


def build_large() -> None:
    """The second model finds the vectors and the neural stages in the first's checkpoints."""
    for name in ("large", "large-round-robin"):
        with progress.shown():
            model = corefkit.train(
                LARGE_CORPORA,
                RECIPES / f"{name}.toml",
                dev=DEV,
                checkpoints=ROOT / "build" / "large",
            )
        model.save(LARGE_MODELS / f"{name}.corefkit")


if __name__ == "__main__":
    builders = {"papers": build_papers, "large": build_large}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", choices=builders)
    only = parser.parse_args().only
    for build in [builders[only]] if only else builders.values():
        build()
