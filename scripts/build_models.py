"""Rebuild the bundled model of each strategy from its recipe: python scripts/build_models.py

This does what four runs of `corefkit train` would, but the recipes agree up to the learner, so the
detector and the selector are fitted once.
"""

from pathlib import Path

from corefkit._files.corpora import credit, read_corpus
from corefkit._models.recipe import read_recipe
from corefkit._plugins.registry import load_registry
from corefkit._training import fitting

ROOT = Path(__file__).parent.parent
STRATEGIES = ("ranking", "round-robin", "best-first", "closest-first")
CORPORA = ("ontogum:train:permissive", "litbank:train:bundled", "gap:development")
DEV = "ontogum:dev"
SHARED = ("annotator", "detector", "describer", "selector", "mentions", "syntax", "folds", "seed")


def main() -> None:
    registry = load_registry()
    documents = [document for corpus in CORPORA for document in read_corpus(corpus)]
    credits, dev = [credit(corpus, registry) for corpus in CORPORA], list(read_corpus(DEV))
    paths = [ROOT / "examples" / "recipes" / f"{name}.toml" for name in STRATEGIES]
    recipes = [fitting.with_guidelines(read_recipe(path, registry), documents) for path in paths]
    first = recipes[0]
    if any(getattr(recipe, key) != getattr(first, key) for recipe in recipes for key in SHARED):
        raise SystemExit(f"the recipes must agree in {', '.join(SHARED)}")

    words = fitting.annotate(documents, first, registry)
    prepared = fitting.fit_mentions(documents, words, first, registry)
    prepared = fitting.fit_selector(prepared, first, registry)
    for name, recipe in zip(STRATEGIES, recipes, strict=True):
        model = fitting.fit_learner(prepared, recipe, registry, credits)
        model = fitting.with_dev(model, dev, registry)
        model.save(ROOT / "plugins" / "corefkit_english" / "models" / f"{name}.corefkit")
        print(f"{name}: CoNLL F1 {model.manifest['dev']['conll']['f1']:.1f} on {DEV}", flush=True)


if __name__ == "__main__":
    main()
