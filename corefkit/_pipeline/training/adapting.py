"""Going on from a trained model, with a few documents and without those that it learned from.

The parser, the detector and the selector learn more. The learner and the calibration stay as they
are: they weigh the earlier stages' scores on unseen text, of which a few documents have too little.
"""

import hashlib
import io
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from attrs import evolve, frozen

from corefkit import progress
from corefkit._pipeline import stages
from corefkit._pipeline.pipeline import MentionFinder, Pipeline
from corefkit._pipeline.training import fitting
from corefkit._pipeline.training.excerpts import Texts
from corefkit._pipeline.training.folds import trees_of
from corefkit._runtime import checkpoints
from corefkit._runtime.models.archive import as_stored
from corefkit._runtime.models.model_file import Model
from corefkit._runtime.models.needs import recipe_of
from corefkit._runtime.models.recipe import Recipe
from corefkit._runtime.plugins.blame import blaming, learned, running
from corefkit._runtime.plugins.components import build
from corefkit._runtime.plugins.registry import Registry
from corefkit.contracts import Refitting, State
from corefkit.document import Document
from corefkit.errors import UsageError, unknown, warn
from corefkit.gold import Key
from corefkit.scoring import score
from corefkit.words import Words

_TRAINING_KEYS = ("language", "seed", "excerpts", "links_only")
"""What may change besides the settings that need no retraining."""
_FEWEST_TREE_WORDS = 20_000
"""With less, a parser of the same language is kept."""
_COMPARED = 20
"""So many documents show which of a model's guidelines are the closest to theirs."""


def stages_that_go_on(model: Model, recipe: Recipe, registry: Registry) -> list[str]:
    """Which of the detector and the selector can learn more."""
    kinds = ("detector", "selector") if recipe.mentions == "predicted" else ("selector",)
    built = {kind: build(registry, kind, getattr(recipe, kind)) for kind in kinds}
    return [kind for kind in kinds if kind in model.states and isinstance(built[kind], Refitting)]


@frozen(eq=False)
class Start:
    """A trained model, and the recipe by which it goes on."""

    unchanged: Pipeline
    name: str
    recipe: Recipe
    guidelines: list[str | None]
    """Those that the result may follow. If the user chose some, they are the only ones."""

    @classmethod
    def of(
        cls, model: Model, name: str, settings: Mapping[str, Any], registry: Registry
    ) -> "Start":
        """It is an error if the model cannot go on, or not with these settings."""
        free = {key: value for key, value in settings.items() if key in _TRAINING_KEYS}
        rest = {key: value for key, value in settings.items() if key not in free}
        try:
            recipe = recipe_of(model, registry).changed(rest, registry, trained=True)
        except UsageError as error:
            if "needs retraining" not in error.message:
                raise
            raise UsageError(f"{error.message} from nothing; use --recipe, not --init") from error
        recipe = recipe.changed(free, registry)
        if not (kinds := stages_that_go_on(model, recipe, registry)):
            raise UsageError(
                f"--init cannot go on from {name}: its detector ({recipe.detector['name']}) and "
                f"its selector ({recipe.selector['name']}) cannot learn more once trained; start "
                "from a neural model such as ranking or large, or train from nothing with --recipe"
            )
        fitting.check_recipe(recipe, registry)
        rest.pop("guidelines", None)
        unchanged = Pipeline.load(model, registry, rest)
        stage = build(registry, kinds[0], getattr(recipe, kinds[0]))
        told: list[str | None] = getattr(stage, "known_guidelines", lambda _: [])(
            model.states[kinds[0]]
        )
        known = list(dict.fromkeys([model.recipe.get("guidelines"), *told]))
        if "guidelines" not in settings:
            return cls(unchanged, name, recipe, known)
        if recipe.guidelines not in known:
            raise unknown("guidelines of this model:", str(recipe.guidelines), map(str, known))
        return cls(unchanged, name, recipe, [recipe.guidelines])

    @property
    def model(self) -> Model:
        """As it was trained."""
        return self.unchanged.model

    @property
    def registry(self) -> Registry:
        """Where its components come from."""
        return self.unchanged.registry

    def adapted(
        self,
        documents: Sequence[Document],
        dev: Sequence[Document],
        credits: Sequence[Mapping[str, Any]],
        jobs: int,
        folder: Path | None,
    ) -> Model:
        """The model after it has learned from the documents. `dev` is scored before and after."""
        fitting.require_chains(documents)
        self.model.write(stored := io.BytesIO())
        origin = hashlib.sha256(stored.getvalue()).hexdigest(), self.recipe.asdict()
        with (
            blaming(self.registry, self.recipe.asdict()),
            fitting.kept_work(documents, self.recipe, folder, *origin) as kept,
        ):
            words = fitting.annotate(documents, self.recipe, self.registry, jobs, kept)
            seen, recipe = self._under_known_guidelines(documents, words.documents)
            states = evolve(self, recipe=recipe)._states(documents, seen)
        before = self._scores(dev) if dev else None
        earlier = self.model.manifest
        count = sum(not fitting.only_teaches_parser(one, recipe) for one in documents)
        manifest = {
            **earlier,
            **fitting.provenance(recipe, self.registry),
            "corpora": [*earlier["corpora"], *(c for c in credits if c not in earlier["corpora"])],
            "documents": earlier["documents"] + count,
            "init": {"name": self.name, "documents": count, "dev": before},
        }
        model = Model(manifest, as_stored(states))
        if before is None:
            return model
        model = fitting.with_dev(model, dev, self.registry)
        then, now = (s.get("conll", {}).get("f1", 0) for s in (before, model.manifest["dev"]))
        if now < then:
            warn(
                f"the new model scores {then - now:.2f} less on the dev documents than {self.name}"
            )
        return model

    @property
    def _is_new_language(self) -> bool:
        return self.model.recipe.get("language") not in (None, self.recipe.language)

    def _under_known_guidelines(
        self, documents: Sequence[Document], seen: Sequence[Document]
    ) -> tuple[list[Document], Recipe]:
        """Documents whose guidelines the model does not know count as the closest that it does."""
        recipe, closest, named = self.recipe, self.guidelines[0], set(self.guidelines) - {None}
        full = {
            number: one.guidelines
            for number, one in enumerate(documents)
            if not (fitting.only_teaches_parser(one, recipe) or fitting.is_partial(one, recipe))
        }
        strange = [number for number, name in full.items() if name not in named]
        if strange and len(self.guidelines) > 1 and recipe.mentions == "predicted":
            pairs = [(documents[number], seen[number]) for number in strange[:_COMPARED]]
            with progress.step("Comparing guidelines"):
                closest = max(
                    self.guidelines, key=partial(_agreement, self.unchanged.finder, pairs)
                )
        full |= dict.fromkeys(strange, closest)
        followed = next(iter(full.values()), closest)
        seen = [evolve(one, guidelines=full.get(n, followed)) for n, one in enumerate(seen)]
        return seen, evolve(recipe, guidelines=followed)

    def _states(self, documents: Sequence[Document], seen: Sequence[Document]) -> dict[str, State]:
        """Each stage learns from what the stages before it find, once those have learned."""
        recipe, states = self.recipe, dict(self.model.states)
        kinds = stages_that_go_on(self.model, recipe, self.registry)

        def finder() -> MentionFinder:
            return MentionFinder.load(Model(self.model.manifest, states), recipe, self.registry)

        trees = trees_of(seen, documents)
        enough = 1 if self._is_new_language else _FEWEST_TREE_WORDS
        if recipe.parser and sum(len(tree.tokens or ()) for tree in trees) >= enough:
            states["parser"] = self._refit("parser", Words(trees))
        kept = [n for n, d in enumerate(documents) if not fitting.only_teaches_parser(d, recipe)]
        documents = [documents[n] for n in kept]
        with progress.step("Parsing"):
            words = finder().parsed([seen[n] for n in kept])
        complete = np.array([not fitting.is_partial(document, recipe) for document in documents])
        if "detector" in kinds and complete.any():
            key = Key.of(words, [document.as_read() for document in documents])
            states["detector"] = self._refit("detector", words, evolve(key, complete=complete))
        if "selector" in kinds:
            texts = Texts.of(documents, words, recipe.excerpts)
            key = evolve(Key.of(texts.words, texts.answers), complete=complete[texts.source])
            with progress.step("Running the detector"):
                mentions = finder().mentions(texts.words, texts.answers)
            states["selector"] = self._refit("selector", mentions, key.judge(mentions))
        return states

    def _refit(self, kind: str, *data: Any) -> State:
        stage = build(self.registry, kind, getattr(self.recipe, kind))
        if not isinstance(stage, Refitting):
            return self.model.states[kind]
        with running(kind, stage):
            tuned = getattr(stage, "adapting", lambda _: stage)(self._is_new_language)
        refit = partial(tuned.refit, self.model.states[kind], *data, self.recipe.seed)
        return checkpoints.once(lambda: learned(kind, stage, refit), kind, self.guidelines)

    def _scores(self, dev: Sequence[Document]) -> dict[str, Any]:
        pipeline, answers = self.unchanged, [document.as_read() for document in dev]
        with progress.step(f"Scoring {self.name}"), pipeline.blaming():
            mentions = pipeline.finder.mentions(pipeline.finder.words(dev), answers)
            return score(answers, pipeline.link(answers, mentions).results()).asdict()


def _agreement(
    finder: MentionFinder, pairs: Sequence[tuple[Document, Document]], guidelines: str | None
) -> float:
    """The F1 of the spans that the detector expects under these guidelines."""
    words = finder.parsed([evolve(seen, guidelines=guidelines) for _, seen in pairs])
    key = Key.of(words, [own.as_read() for own, _ in pairs])
    found = stages.detect(finder.detector, words)
    spans, marked = (m.first * (len(words) + 1) + m.stop for m in (found, key.mentions))
    right = found.score[np.isin(spans, marked)].sum()
    return float(2 * right / max(found.score.sum() + len(marked), 1))
