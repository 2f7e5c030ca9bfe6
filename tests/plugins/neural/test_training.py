import subprocess
import sys

import pytest
from attrs import evolve

import corefkit
from corefkit import checkpoints
from corefkit._pipeline.training.vector_store import with_vectors
from corefkit._runtime.models.model_file import Model
from corefkit.errors import ModelError, UsageError
from corefkit_neural.encoder import HuggingFace
from tiny_encoder import write_encoder

pytestmark = pytest.mark.filterwarnings("error::corefkit.CorefkitWarning")


@pytest.fixture
def texts(examples):
    return [document.text for document in corefkit.read(examples / "tiny" / "dev.conllu")]


def test_the_stages_learn_their_corpus(model, corpus):
    scores = corefkit.evaluate(corpus, model).scores.asdict()
    assert scores["conll"]["f1"] > 35


def test_chains_depend_on_neither_the_batch_nor_the_workers(model, texts):
    resolver = corefkit.load(model)
    alone = [resolver(text) for text in ["", *texts, " "]]
    assert any(document.chains for document in alone)
    assert all(document.vectors is None for document in alone)
    assert list(resolver.pipe(["", *texts, " "])) == alone
    assert list(resolver.pipe(["", *texts, " "], jobs=2)) == alone


def test_a_sentence_of_any_length_has_one_tree(model):
    document = corefkit.load(model)([["Tom", "and", "Maria", "saw", "it"] * 80])
    assert document.syntax.heads.count(-1) == document.syntax.deprels.count("root") == 1


def test_resolving_needs_no_pytorch(model, texts):
    code = "import sys; sys.modules['torch'] = None; import corefkit\n"
    code += "print(len(corefkit.load(sys.argv[1])(sys.argv[2]).chains))"
    done = subprocess.run(
        [sys.executable, "-c", code, model, texts[0]], capture_output=True, check=True
    )
    assert int(done.stdout) == len(corefkit.load(model)(texts[0]).chains)


def test_training_without_pytorch_is_refused_before_the_work(recipe, corpus, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setattr(HuggingFace, "encode", None)
    with pytest.raises(corefkit.CorefkitError, match=r'needs torch; run pip install "\.\[train\]"'):
        corefkit.train(corpus, recipe)


def test_an_interrupted_run_goes_on_and_gives_the_same_model(
    cli, model, recipe, corpus, tmp_path, monkeypatch
):
    saves, save, output = [], checkpoints.save, tmp_path / "model.corefkit"

    def interrupting(state):
        save(state)
        saves.append(state["passes"])
        if len(saves) == 70:
            raise KeyboardInterrupt

    monkeypatch.setattr(checkpoints, "save", interrupting)
    command = ("train", corpus, "--recipe", recipe, "-o", output)
    assert cli(*command).exit_code == 130
    assert [path.name for path in tmp_path.iterdir()] == ["model.corefkit.checkpoints"]
    monkeypatch.setattr(HuggingFace, "encode", None)
    assert cli(*command).exit_code == 0
    assert saves[70] == saves[69] + 1 > 2
    assert output.read_bytes() == model.read_bytes()
    assert list(tmp_path.iterdir()) == [output]


def test_a_corpus_without_trees_keeps_the_parser_of_the_model_that_it_follows(
    model, recipe, corpus
):
    bare = [evolve(document, syntax=None) for document in corefkit.read(corpus)]
    quick = {"detector.least_steps": 20, "selector.least_steps": 4, "strategy": "round-robin"}
    with pytest.warns(corefkit.CorefkitWarning, match=r"with --init .*tiny\.corefkit, would serve"):
        trained = corefkit.train(bare, model, settings=quick)
    kept, own = (m.states["parser"]["weights"]["tags"] for m in (trained._model, Model.open(model)))
    assert (kept == own).all()
    with pytest.raises(ModelError, match="no UD trees to learn from; add a treebank"):
        corefkit.train(bare, recipe)


def test_a_treebank_teaches_only_the_parser(recipe, corpus, examples):
    treebank = [evolve(d, chains=()) for d in corefkit.read(examples / "tiny" / "dev.conllu")]
    chains = [evolve(document, syntax=None) for document in corefkit.read(corpus)]
    quick = {"parser.least_steps": 4, "detector.least_steps": 20, "selector.least_steps": 4}
    trained = corefkit.train([*treebank, *chains], recipe, settings=quick)
    assert trained.manifest["documents"] == len(chains)


def test_a_model_refuses_another_encoder(model, examples, tmp_path):
    other = write_encoder(tmp_path, examples / "texts" / "story.txt", seed=1)
    with pytest.raises(ModelError, match="was trained with the encoder"):
        corefkit.load(model, settings={"encoder.path": str(other)})


def test_a_stage_that_lacks_its_layer_is_refused_with_both_names(recipe, corpus):
    with pytest.raises(
        UsageError, match="detector neural needs vectors, but the recipe has no encoder"
    ):
        corefkit.train(corpus, recipe, settings={"encoder": "none"})


@pytest.mark.parametrize("name", ["vectors.bin", "vectors.jsonl"])
def test_vectors_that_a_crash_cut_short_are_made_again(
    tiny_encoder, corpus, registry, tmp_path, name
):
    encoder = HuggingFace(path=str(tiny_encoder), layers=(1,))
    documents = list(corefkit.read(corpus))
    with_vectors(documents, encoder, tmp_path, registry, 1)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-9])
    for _ in range(2):
        stored = with_vectors(documents, encoder, tmp_path, registry, 1)
        assert all((one.vectors == encoder.encode(one)).all() for one in stored)
