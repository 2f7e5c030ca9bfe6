"""A pretrained encoder, the components that read its vectors, and the large models."""

import corefkit
from corefkit_neural.bundled import Large, LargeRoundRobin
from corefkit_neural.detector import NeuralDetector
from corefkit_neural.encoder import HuggingFace
from corefkit_neural.encoder.minilm import MiniLm
from corefkit_neural.features import EncoderFeatures
from corefkit_neural.parser import NeuralParser
from corefkit_neural.selector import NeuralSelector


@corefkit.hookimpl
def corefkit_encoders() -> dict[str, type]:
    """The encoders."""
    return {"huggingface": HuggingFace, "minilm": MiniLm}


@corefkit.hookimpl
def corefkit_parsers() -> dict[str, type]:
    """The parsers."""
    return {"neural": NeuralParser}


@corefkit.hookimpl
def corefkit_detectors() -> dict[str, type]:
    """The detectors."""
    return {"neural": NeuralDetector}


@corefkit.hookimpl
def corefkit_selectors() -> dict[str, type]:
    """The selectors."""
    return {"neural": NeuralSelector}


@corefkit.hookimpl
def corefkit_featurizers() -> dict[str, type]:
    """The featurizers."""
    return {"encoder": EncoderFeatures}


@corefkit.hookimpl
def corefkit_models() -> dict[str, type]:
    """The ready models."""
    return {"large": Large, "large-round-robin": LargeRoundRobin}
