import errno
import hashlib
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer

from corefkit._pipeline.python_input import document_of
from corefkit.errors import ModelError, PluginError
from corefkit_neural.encoder import HuggingFace, files
from corefkit_neural.encoder.pieces import Pieces

FETCH = """
import sys
from corefkit.errors import CorefkitError
from corefkit_neural.encoder import HuggingFace
try:
    print(HuggingFace(repository="corefkit/tiny").identity())
except CorefkitError as error:
    sys.exit(str(error))
"""


def pieces_of(folder, sentences, speakers=None):
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    return Pieces.of(document_of(sentences, speakers), tokenizer), tokenizer


def float_states(folder, ids):
    """The last layer, by PyTorch's own transformer."""
    stored = {k.removeprefix("roberta."): v for k, v in load_file(folder / files.WEIGHTS).items()}
    x = sum(
        stored[f"embeddings.{name}_embeddings.weight"][rows]
        for name, rows in (("word", ids), ("position", slice(2, 2 + len(ids))), ("token_type", 0))
    )
    norm = [stored[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias")]
    x = torch.nn.functional.layer_norm(x, (32,), *norm)
    names = {"self_attn.out_proj": "attention.output.dense", "norm1": "attention.output.LayerNorm"}
    names |= {
        "linear1": "intermediate.dense",
        "linear2": "output.dense",
        "norm2": "output.LayerNorm",
    }
    for own in ("encoder.layer.0", "encoder.layer.1"):
        weights = {}
        for part in ("weight", "bias"):
            weights |= {f"{a}.{part}": stored[f"{own}.{b}.{part}"] for a, b in names.items()}
            three = [stored[f"{own}.attention.self.{n}.{part}"] for n in ("query", "key", "value")]
            weights[f"self_attn.in_proj_{part}"] = torch.cat(three)
        layer = torch.nn.TransformerEncoderLayer(32, 2, 64, 0.0, "gelu")
        layer.load_state_dict(weights)
        x = layer(x)
    return x.detach().numpy()[1:-1]


def test_the_vectors_are_the_transformers_own_but_for_rounding(tiny_encoder):
    sentences = [["Maria", "thanked", "Zoë", "."], ["She", "left", "."]]
    pieces, _ = pieces_of(tiny_encoder, sentences)
    states = float_states(tiny_encoder, [0, *pieces.ids.tolist(), 2])
    wanted = np.array([states[a:b].mean(0) for a, b in zip(pieces.first, pieces.stop, strict=True)])
    found = HuggingFace(path=str(tiny_encoder), layers=(2,)).encode(document_of(sentences))[:, 0]
    sizes = np.linalg.norm(wanted, axis=1) * np.linalg.norm(found.astype(float), axis=1)
    assert ((wanted * found).sum(axis=1) / sizes).min() > 0.998


def test_tokenised_text_is_read_as_prose_with_its_speakers(tiny_encoder):
    sentences = [["Maps"], ["It", "is", "n't", "Tom", "'s", ",", "“", "no"], ["Yes", "."]]
    pieces, tokenizer = pieces_of(tiny_encoder, sentences, ["Ann", "Ann", "Bo"])
    assert tokenizer.decode(pieces.ids.tolist()) == """Ann: Maps. It isn't Tom's, " no. Bo: Yes."""
    assert (
        tokenizer.decode(pieces.ids[pieces.first[-2] : pieces.stop[-2]].tolist()).strip() == "Yes"
    )


def test_windows_end_with_sentences_and_none_is_a_scrap(tiny_encoder):
    pieces, _ = pieces_of(tiny_encoder, [["Tom", "rented", "a", "boat", "."]] * 27)
    windows = list(pieces.windows(66))
    assert {window.start for window in windows} <= set(pieces.sentences)
    assert [w.stop for w in windows] == [*(w.start for w in windows[1:]), len(pieces.ids)]
    assert all(33 < window.stop - window.start <= 66 for window in windows)


@pytest.mark.parametrize("words", [["🙂" * 500], ["x"] * 300, ["\ud800", "\u200b", "<s>", "中文"]])
def test_every_word_gets_a_vector(tiny_encoder, words):
    vectors = HuggingFace(path=str(tiny_encoder), layers=(1, 2)).encode(document_of([words]))
    assert vectors.shape == (len(words), 2, 32)
    assert np.abs(vectors).max(axis=2).min() > 0


def test_other_weights_are_refused(tiny_encoder):
    with pytest.raises(ModelError, match=r"model\.safetensors: has the SHA-256 .* needs 0{64}"):
        HuggingFace(path=str(tiny_encoder), sha256="0" * 64).identity()


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_missing_or_damaged_file_is_an_error(tiny_encoder, tmp_path, name):
    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    encoder = HuggingFace(path=str(folder), layers=(1,))
    (folder / name).write_bytes((folder / name).read_bytes()[:40])
    with pytest.raises(ModelError, match="encoder's files are damaged"):
        encoder.encode(document_of([["Hi"]]))
    (folder / name).unlink()
    with pytest.raises(ModelError, match=f"lacks {name}"):
        encoder.identity()


def test_a_missing_extra_is_answered_with_its_command(tiny_encoder, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    with pytest.raises(PluginError, match=r'needs onnx; run pip install "\.\[large\]"'):
        HuggingFace(path=str(tiny_encoder)).identity()


def test_a_full_disk_is_named(monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(files, "hf_hub_download", full)
    with pytest.raises(
        ModelError, match=r"No space left on device; make room there, or set HF_HOME"
    ):
        HuggingFace(repository="corefkit/tiny").identity()


@pytest.fixture
def hub(tiny_encoder):
    """A stand-in for the hub, on loopback."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.asked.append((self.command, self.path.rpartition("/")[2]))
            file = tiny_encoder / server.asked[-1][1]
            if not file.is_file():
                return self.send_error(404)
            self.send_response(200)
            self.send_header("X-Repo-Commit", "1" * 40)
            self.send_header("ETag", hashlib.sha256(file.read_bytes()).hexdigest())
            self.send_header("Content-Length", str(file.stat().st_size))
            self.end_headers()
            return self.wfile.write(file.read_bytes() if self.command == "GET" else b"")

        do_GET = do_HEAD  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def fetching(hub, cache, **more):
    own = {k: v for k, v in os.environ.items() if not k.startswith("HF_")}
    own |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(cache), **more}
    own |= {"no_proxy": "127.0.0.1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", FETCH], env=own, text=True, **pipes)


def test_two_processes_download_once_and_a_third_asks_nothing(hub, tiny_encoder, tmp_path):
    right = hashlib.sha256((tiny_encoder / files.WEIGHTS).read_bytes()).hexdigest()
    outputs = [one.communicate() for one in [fetching(hub, tmp_path), fetching(hub, tmp_path)]]
    assert all(right in out for out, _ in outputs), outputs
    assert any("Downloading the encoder corefkit/tiny (0 MB)" in err for _, err in outputs)
    assert hub.asked.count(("GET", files.WEIGHTS)) == 1
    hub.asked.clear()
    assert fetching(hub, tmp_path).communicate() == (outputs[0][0], "")
    assert hub.asked == []


def test_with_no_network_one_line_says_what_to_do(hub, tmp_path):
    _, error = fetching(hub, tmp_path, HF_HUB_OFFLINE="1").communicate()
    assert error.count("\n") == 1
    assert "the hub cannot be reached" in error
    assert "--set encoder.path=FOLDER" in error
