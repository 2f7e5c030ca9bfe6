import io
import json
import random
import zipfile

import numpy as np
import pytest

from corefkit._files.atomic import replacing
from corefkit._models.model_file import Model
from corefkit.errors import ModelError, OutputError, PluginError

MODEL = Model({"recipe": {}}, {"learner": {"weights": [np.arange(99, dtype="f2")], "bias": 0.5}})


def content(model=MODEL):
    stream = io.BytesIO()
    model.write(stream)
    return stream.getvalue()


def rezipped(path, name, change):
    with zipfile.ZipFile(io.BytesIO(content())) as old, zipfile.ZipFile(path, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return path


def test_a_model_comes_back_whole_and_gives_the_same_bytes_again(tmp_path):
    MODEL.save(tmp_path / "m")
    opened = Model.open(tmp_path / "m")
    [weights] = opened.states["learner"]["weights"]
    assert (weights.dtype, weights.tolist()) == (np.float16, list(range(99)))
    assert content(opened) == content()


def test_an_altered_member_is_refused(tmp_path):
    path = rezipped(tmp_path / "m", "states.json", lambda text: text.replace(b"0.5", b"0.6"))
    with pytest.raises(ModelError, match="altered or damaged"):
        Model.open(path)


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    path = rezipped(tmp_path / "m", "manifest.json", lambda _: json.dumps({"format": 2}))
    with pytest.raises(ModelError, match=r"format 2.*upgrade"):
        Model.open(path)


def test_a_truncated_or_mutated_file_is_refused_or_is_still_the_same_model(tmp_path):
    rng, sound, refused = random.Random(0), content(), 0
    for _ in range(300):
        damaged = bytearray(sound[: rng.choice([len(sound), rng.randrange(1, len(sound))])])
        damaged[rng.randrange(len(damaged))] ^= 1 << rng.randrange(8)
        (tmp_path / "m").write_bytes(damaged)
        try:
            assert content(Model.open(tmp_path / "m")) == sound
        except ModelError:
            refused += 1
    assert refused > 200


@pytest.mark.parametrize("value", [object(), np.array([object()])])
def test_a_state_that_would_need_pickle_cannot_be_saved(value):
    with pytest.raises(PluginError, match="only JSON values and arrays"):
        content(Model({}, {"learner": {"model": value}}))


def test_an_interrupted_write_leaves_the_earlier_file_and_nothing_else(tmp_path):
    (path := tmp_path / "out").write_text("earlier")
    with pytest.raises(KeyboardInterrupt), replacing(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("out", "earlier")]


def test_an_unwritable_path_is_reported(tmp_path):
    with pytest.raises(OutputError, match="cannot write"):
        MODEL.save(tmp_path / "missing" / "m")
