import pytest

from corefkit._runtime.plugins.registry import load_registry
from corefkit.hookspecs import HOOKS
from corefkit.testing import _CHECKS, check

pytestmark = pytest.mark.filterwarnings("error:.*not fully checked")

OURS = [(e.kind, e.name) for e in load_registry().entries if e.distribution == "corefkit"]


@pytest.mark.parametrize(("kind", "name"), OURS)
def test_a_first_party_component_keeps_its_contract(kind, name, registry, request):
    options = {"width": 16, "least_steps": 20} if name == "neural" else {}
    if (kind, name) == ("encoder", "huggingface"):
        options = {"path": str(request.getfixturevalue("tiny_encoder")), "layers": [1, 2]}
    if kind == "model" and name.startswith("large"):
        request.getfixturevalue("real_encoder")
    check(kind, name, options=options, registry=registry)


@pytest.mark.parametrize(
    ("kind", "name", "options"),
    [
        ("strategy", "round-robin", {"pairing": "all", "step": "expected"}),
        ("strategy", "round-robin", {"class_00": False}),
        ("strategy", "round-robin", {"anaphoricity": "maxent", "anaphoricity_features": ["ud"]}),
        ("strategy", "ranking", {"new": False, "latent": False}),
        ("selector", "pruned", {"learner": "maxent", "learner.variance": 2.0}),
    ],
)
def test_it_does_so_with_other_options(kind, name, options, registry):
    check(kind, name, options=options, registry=registry)


@pytest.mark.parametrize(
    ("name", "file"),
    [("ace", "story.apf.xml"), ("brat", "story.ann"), ("muc", "story.muc.sgml")],
)
def test_a_reader_does_so_on_a_richer_sample(name, file, examples, registry):
    check("reader", name, samples=[examples / "formats" / file], registry=registry)


def test_every_kind_has_checks():
    assert _CHECKS.keys() == HOOKS.keys()
