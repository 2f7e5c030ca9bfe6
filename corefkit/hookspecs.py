"""Every hook. Each returns the components of one kind, by names of letters, digits, - and _."""

# mypy: disable-error-code="empty-body"

from collections.abc import Mapping

import pluggy

__all__ = [
    "Components",
    "corefkit_annotators",
    "corefkit_corpora",
    "corefkit_describers",
    "corefkit_detectors",
    "corefkit_encoders",
    "corefkit_featurizers",
    "corefkit_learners",
    "corefkit_models",
    "corefkit_parsers",
    "corefkit_readers",
    "corefkit_rewriters",
    "corefkit_selectors",
    "corefkit_strategies",
    "corefkit_writers",
]

hookspec = pluggy.HookspecMarker("corefkit")
hookimpl = pluggy.HookimplMarker("corefkit")

Components = Mapping[str, type]

HOOKS = {
    "reader": "corefkit_readers",
    "writer": "corefkit_writers",
    "corpus": "corefkit_corpora",
    "annotator": "corefkit_annotators",
    "encoder": "corefkit_encoders",
    "parser": "corefkit_parsers",
    "detector": "corefkit_detectors",
    "describer": "corefkit_describers",
    "selector": "corefkit_selectors",
    "featurizer": "corefkit_featurizers",
    "learner": "corefkit_learners",
    "strategy": "corefkit_strategies",
    "rewriter": "corefkit_rewriters",
    "model": "corefkit_models",
}


@hookspec
def corefkit_readers() -> Components:
    """`Reader`: a file to documents."""


@hookspec
def corefkit_writers() -> Components:
    """`Writer`: documents to a file."""


@hookspec
def corefkit_corpora() -> Components:
    """`Corpus`: a named data set."""


@hookspec
def corefkit_annotators() -> Components:
    """`Annotator`: tokens, sentences and syntax."""


@hookspec
def corefkit_encoders() -> Components:
    """`Encoder`: vectors for the words."""


@hookspec
def corefkit_parsers() -> Components:
    """`LearningParser`: tags and trees, learned along with the model."""


@hookspec
def corefkit_detectors() -> Components:
    """`Detector`: the spans worth resolving."""


@hookspec
def corefkit_describers() -> Components:
    """`Describer`: what each mention is like."""


@hookspec
def corefkit_selectors() -> Components:
    """`Selector`: the candidates of anaphors."""


@hookspec
def corefkit_featurizers() -> Components:
    """`Featurizer`: named columns."""


@hookspec
def corefkit_learners() -> Components:
    """`Learner`: classifiers and rankers."""


@hookspec
def corefkit_strategies() -> Components:
    """`Strategy`: chains to instances, and scores to links."""


@hookspec
def corefkit_rewriters() -> Components:
    """`Rewriter`: chains to edits."""


@hookspec
def corefkit_models() -> Components:
    """`NamedModel`: a ready model."""
