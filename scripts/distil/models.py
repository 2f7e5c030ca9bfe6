"""Train the default model and the three that differ from it only in learner and strategy.

Their parser, detector and selector are fitted once. Vectors and checkpoints go to `build/default`.
"""

from pathlib import Path

import numpy as np
from attrs import evolve

import corefkit
from corefkit._io.corpora import credit
from corefkit._pipeline.training import fitting
from corefkit._runtime.models.recipe import read_recipe
from corefkit.document import Document
from scripts.distil import lessons
from scripts.distil.renaming import Renamer, respelt

ROOT = Path(__file__).parents[2]
RECIPE, MODELS = ROOT / "examples/recipes/default.toml", ROOT / "plugins/corefkit_english/models"
DEV = "ontogum:dev"
CREDITED = (
    *lessons.ANNOTATED,
    *(corpus for corpus in lessons.MODEL_LABELLED if corpus != "tne:train:bundled"),
)
STRATEGIES = (
    {"name": "round-robin", "pairing": "all", "step": "expected", "odds_00": 0.5},
    {"name": "best-first", "sample": "all", "threshold": 0.3},
    {"name": "closest-first", "sample": "all", "threshold": 0.35},
)


def training_documents() -> list[Document]:
    """The lessons with new names, since the encoder remembers the old ones, and GAP's own pairs.

    OntoGUM also comes as it is, and so counts twice.
    """
    random, documents = np.random.default_rng(1), lessons.documents_of(lessons.ANNOTATED[0])
    for corpus in (*lessons.ANNOTATED, *lessons.MODEL_LABELLED):
        labelled = lessons.documents_of(corpus)
        renamer = Renamer(labelled)
        documents += [respelt(d, renamer.new_names(n, random)) for n, d in enumerate(labelled)]
        if corpus == "gap:development":
            for number, judged in enumerate(corefkit.read_corpus(corpus)):
                judged = evolve(judged, tokens=labelled[number].tokens)
                documents.append(respelt(judged, renamer.new_names(number, random)))
    return documents


def main() -> None:
    registry, documents = corefkit.load_registry(), training_documents()
    credits, dev = [credit(c, registry) for c in CREDITED], list(corefkit.read_corpus(DEV))
    recipe = fitting.with_guidelines(read_recipe(RECIPE, registry), documents)
    with fitting.kept_work(documents, recipe, lessons.BUILD / "default") as folder:
        words = fitting.annotate(documents, recipe, registry, 1, folder)
        prepared = fitting.fit_mentions(documents, words, recipe, registry)
        prepared = fitting.fit_selector(prepared, recipe, registry)
    for strategy in (recipe.strategy, *STRATEGIES):
        own = recipe.changed({"strategy": strategy}, registry)
        model = fitting.with_dev(
            fitting.fit_learner(prepared, own, registry, credits), dev, registry
        )
        model.save(MODELS / f"{strategy['name']}.corefkit")
        print(f"{strategy['name']}: CoNLL F1 {model.manifest['dev']['conll']['f1']:.1f} on {DEV}")
