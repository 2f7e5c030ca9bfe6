"""Every command that writes, under every fault: a file is the earlier one or a whole new one."""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from pathlib import Path

import pytest

resource = pytest.importorskip("resource", reason="needs POSIX limits and signals")

ROOM = 200  # bytes that a file may have on the full disk
KILLED_WHILE_WRITING = f"""
import os, resource, signal
from corefkit.cli.app import main
signal.signal(signal.SIGXFSZ, lambda *_: os.kill(os.getpid(), signal.SIGKILL))
resource.setrlimit(resource.RLIMIT_FSIZE, ({ROOM}, {ROOM}))
main()
"""
STUDY = """
recipe = "toy.toml"
corpora.tiny = {train = "train.conllu", test = "dev.conllu"}
systems = [{name = "toy"}]
"""
CORPUS = """
import attrs, corefkit
from corefkit.contracts import Download

@attrs.frozen
class Mine:
    "One file."
    splits, credit = ("dev",), "Us"
    def licence(self, selection): return "None"
    def downloads(self): return [Download({!r}, "mine/dev.conllu", {!r}, {})]
    def documents(self, root, selection, read): return read(root / "mine/dev.conllu", "corefud")

@corefkit.hookimpl
def corefkit_corpora(): return {{"mine": Mine}}
"""
RESOLVE = "resolve in/dev.conllu --plugin in/toy.py --model in/toy.corefkit"
TRAIN = "train in/train.conllu --plugin in/toy.py --recipe in/toy.toml"
COMMANDS = {  # each with the file that it writes first, if an earlier one may be there
    "resolve": (f"{RESOLVE} -o out/a.jsonl", "a.jsonl"),
    "convert": ("convert in/dev.conllu -o out/a.conll.gz", "a.conll.gz"),
    "mirror": ("convert in/dev.conllu in/train.conllu -o out/", "dev.jsonl"),
    "train": (f"{TRAIN} -o out/m.corefkit", "m.corefkit"),
    "instances": (f"{TRAIN} -o out/m.corefkit --instances out/a.csv", "a.csv"),
    "study": ("study in/study.toml --plugin in/toy.py -o out", "results.json"),
    "fetch": ("data fetch mine --plugin in/corpus.py", "mine/dev.conllu"),
    "new": ("plugins new out/mine --kind reader", None),
}


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def given(toy, examples, tmp_path_factory):
    """The commands' inputs, which a server on this machine also offers."""
    folder = tmp_path_factory.mktemp("given")
    shutil.copytree(examples / "tiny", folder, dirs_exist_ok=True)
    for name in ("story.ann", "story.txt"):
        shutil.copy(examples / "formats" / name, folder)
    for source in (toy.plugin, toy.recipe, toy.model):
        shutil.copy(source, folder / f"toy{source.suffix}")
    (folder / "study.toml").write_text(STUDY)
    content = (folder / "dev.conllu").read_bytes()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        url = f"http://127.0.0.1:{server.server_port}/dev.conllu"
        digest = hashlib.sha256(content).hexdigest()
        (folder / "corpus.py").write_text(CORPUS.format(url, digest, len(content)))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield folder
        server.shutdown()


@pytest.fixture(autouse=True)
def desk(given, tmp_path, monkeypatch):
    shutil.copytree(given, tmp_path / "in")
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COREFKIT_DATA", "out")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("corefkit.study._reporting.plots.draw", lambda _: {"png": b"", "svg": b""})


def contents(folder, hidden=False):
    """The files below a folder, less what Python leaves beside a plugin."""
    paths = [p for p in Path(folder).rglob("*") if p.is_file() and p.suffix != ".pyc"]
    return {p.as_posix(): p.read_bytes() for p in paths if hidden or "/." not in p.as_posix()}


def with_earlier(name):
    command, earlier = COMMANDS[name]
    if earlier:
        (path := Path("out", earlier)).parent.mkdir(exist_ok=True)
        path.write_text("earlier")
    return command.split(), contents("out")


def check_recovery(cli, command):
    """The command goes on to the files of a run that nothing broke."""

    def lasting():  # the others of a study's files hold times
        files = contents("out")
        return {n: c for n, c in files.items() if command[0] != "study" or "predictions" in n}

    again = cli(*command)
    assert again.exit_code == 0, again.stderr
    assert "damaged" not in again.stderr
    recovered = lasting()
    shutil.rmtree("out")
    Path("out").mkdir()
    assert cli(*command).exit_code == 0
    assert recovered == lasting() != {}


@contextmanager
def full_disk():
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (ROOM, before[1]))
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys, "dont_write_bytecode", True)
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_full_disk(cli, name):
    command, before = with_earlier(name)
    with full_disk():
        result = cli(*command)
    assert result.exit_code == 1
    assert result.stderr.splitlines()[-1].startswith("error: out/")
    assert "cannot write" in result.stderr
    assert contents("out", hidden=name != "fetch") == before  # a download keeps its part
    check_recovery(cli, command)


@pytest.mark.parametrize("name", [name for name in COMMANDS if name != "fetch"])  # it has threads
def test_ctrl_c_at_the_last_moment(cli, name, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    command, before = with_earlier(name)
    with monkeypatch.context() as patch:
        patch.setattr(os, "rename", interrupted)
        result = cli(*command)
    assert result.exit_code == 130
    assert "error" not in result.stderr
    Path("out/.a.jsonl.resume").unlink(missing_ok=name != "resolve")  # the finished work
    assert contents("out", hidden=True) == before


@pytest.mark.parametrize("name", COMMANDS)
def test_kill_9_in_the_middle_of_a_write(cli, name):
    command, before = with_earlier(name)
    killed = subprocess.run([sys.executable, "-B", "-c", KILLED_WHILE_WRITING, *command])
    assert killed.returncode == -signal.SIGKILL
    assert contents("out") == before
    assert any(".part" in path for path in contents("out", hidden=True))
    check_recovery(cli, command)


def test_a_study_that_cannot_publish_leaves_its_earlier_results(cli):
    command = COMMANDS["study"][0].split()
    assert cli(*command).exit_code == 0
    before = contents("out")
    with full_disk():
        assert "out/predictions/" in cli(*command).stderr
    assert contents("out", hidden=True) == before


@pytest.mark.parametrize("name", ["train", "study"])
def test_a_dead_worker(cli, name):
    command, before = with_earlier(name)
    corpus = Path("in/train.conllu")
    corpus.write_text((whole := corpus.read_text()).replace("\tthe\t", "\tFATAL\t"))
    result = cli(*command, "--jobs", 2)
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "worker process died" in result.stderr
    assert {n: c for n, c in contents("out", hidden=True).items() if "cache" not in n} == before
    corpus.write_text(whole)
    check_recovery(cli, command)


def a_loop(path):
    path.symlink_to(path.name)


def read_only(path):
    path.touch(0o444)


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        *product([name for name in COMMANDS if name != "new"], [a_loop, read_only]),
        *product(["mirror", "train", "instances", "study", "fetch"], [Path.mkdir]),
    ],
)
def test_an_unwritable_file_is_found_before_the_work(cli, name, spoil, monkeypatch):
    def work(*_, **__):
        pytest.fail("the work began")

    command, earlier = COMMANDS[name]
    (path := Path("out", earlier)).parent.mkdir(exist_ok=True)
    spoil(path)
    if name in ("convert", "mirror"):
        monkeypatch.setattr("corefkit_formats.conll.corefud.CorefudReader.read", work)
    monkeypatch.setattr("corefkit._pipeline.stages.annotate", work)
    monkeypatch.setattr("requests.Session.get", work)
    if os.geteuid() == 0:  # who may write anything
        monkeypatch.setattr(os, "access", lambda path, mode: Path(path).stat().st_mode & mode << 6)
    result = cli(*command.split())
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert result.stderr.startswith(f"error: {path}: ")


@pytest.mark.parametrize("name", COMMANDS)
def test_a_file_in_the_place_of_the_folder_is_reported(cli, name):
    Path("out").rmdir()
    Path("out").write_text("earlier")
    result = cli(*COMMANDS[name][0].split())
    assert (result.exit_code, Path("out").read_text()) == (1, "earlier")
    assert result.stderr.startswith("error: out")


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
@pytest.mark.parametrize(
    ("command", "used"),
    [
        (f"{RESOLVE} --to json -o", "dev.conllu toy.corefkit toy.py"),
        (f"{TRAIN} --dev in/story.ann -o", "train.conllu toy.toml toy.py story.txt"),
        (f"{TRAIN} -o out/m --instances", "train.conllu"),
        ("convert in --include *.ann --to json -o", "story.ann story.txt"),
    ],
    ids=["resolve", "train", "instances", "convert"],
)
def test_no_output_is_an_input_by_another_name(cli, command, used, link):
    before = contents("in")
    for name in used.split():
        link(other := Path("out", f"other-{name}"), Path("in", name).resolve())
        assert f"{other}: is an input" in cli(*command.split(), other).stderr
    assert contents("in") == before


def test_a_mirrored_folder_is_refused_before_any_of_it_is_written(cli):
    Path("out/a.txt").write_text("Hi")
    Path("out/b.jsonl").write_text('{"text": "Hi"}')
    before = contents("out")
    assert "b.jsonl: is an input" in cli("convert", "out", "-o", "out").stderr
    assert contents("out") == before


def program(*args, **streams):
    command = [sys.executable, "-m", "corefkit", *args]
    return subprocess.run(command, text=True, timeout=60, **{"stderr": subprocess.PIPE, **streams})


@pytest.fixture
def closed():
    """A pipe whose reader has gone."""
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as stream:
        yield stream


def test_redirections_keep_what_their_files_hold():
    (log := Path("log")).write_text('{"text": "Hi"}\n')
    with log.open("a") as appending, log.open() as reading:
        assert "is an input" in program("convert", log, stdout=appending).stderr
        assert "is an input" in program("convert", "-o", log, stdin=reading).stderr
        program("convert", "in/story.txt", "-o", "/dev/stdout", stdout=appending)
    assert [line[:8] for line in log.read_text().splitlines()] == ['{"text":', '{"id": "']


@pytest.mark.parametrize(
    "command", ["convert in/dev.conllu", "score in/dev.conllu in/dev.conllu", "plugins list"]
)
def test_a_closed_pipe_is_quiet_and_a_full_one_is_not(command, closed):
    done = program(*command.split(), stdout=closed)
    assert (done.returncode, done.stderr) == (0, "")
    if Path("/dev/full").exists():
        with Path("/dev/full").open("w") as full:
            done = program(*command.split(), stdout=full)
        assert (done.returncode, done.stderr.count("\n")) == (1, 1)
        assert done.stderr.startswith("error: standard output: cannot write: No space left")


def test_a_file_is_written_though_nobody_reads_the_warnings(closed):
    for streams in ({"stderr": closed}, {"preexec_fn": lambda: os.closerange(1, 3)}):
        assert program("convert", "in/dev.conllu", "-o", "out/a.csv", **streams).returncode == 0
        Path("out/a.csv").unlink()
