"""`corefkit serve`, on loopback, and its page in a browser."""

import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection

import pytest

pytest.importorskip("fastapi")
pytest.importorskip("uvicorn")

from corefkit.service._answers import Answer, Batcher

TEXT, EXPLICIT = "Maria waved. Tom thanked her.", "Maria waved. Tom thanked Maria."
TOKEN, LIMIT = "open sesame", 5000


@contextmanager
def serving(*flags, token=""):
    """The process and its port."""
    command = [sys.executable, "-m", "corefkit", "serve", "--port", "0", *map(str, flags)]
    environment = {**os.environ, "COREFKIT_TOKEN": token}
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=environment, **streams) as process:
        try:
            line = process.stdout.readline()
            assert line.startswith("Listening on http://127.0.0.1:"), line
            yield process, int(line.rpartition(":")[2])
        finally:
            process.kill()


@pytest.fixture(scope="module")
def port():
    with serving("--max-body", LIMIT, token=TOKEN) as (_, port):
        yield port


def ask(port, path, body=None, token=TOKEN):
    connection = HTTPConnection("127.0.0.1", port, timeout=100)
    content = body if isinstance(body, bytes | None) else json.dumps(body)
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    connection.request("GET" if body is None else "POST", path, content, headers)
    with connection.getresponse() as response:
        answer = response.status, json.loads(response.read())
    connection.close()
    return answer


@contextmanager
def begun(port, *headers):
    """A POST whose body is still to be sent, and the file of its answer."""
    lines = ["POST /resolve HTTP/1.1", "Host: localhost", f"Authorization: Bearer {TOKEN}"]
    with socket.create_connection(("127.0.0.1", port), timeout=100) as connection:
        connection.sendall("\r\n".join([*lines, *headers, "", ""]).encode())
        with connection.makefile("rb") as answer:
            yield connection, answer


@pytest.mark.parametrize(
    ("path", "flags"),
    [
        ("/resolve", []),
        ("/resolve?rewrite=true", ["--rewrite"]),
        (
            "/resolve?singletons=keep&min_confidence=0.99",
            ["--singletons=keep", "--min-confidence=.99"],
        ),
        ("/resolve?quotations=true", ["--quotations"]),
        ("/chunks?size=20", ["--to=chunks", "--set=writer.size=20"]),
    ],
)
def test_answers_equal_the_command_lines(cli, port, tmp_path, path, flags):
    history = ["Tell me about the Eiffel Tower."]
    records = [
        {"id": 1, "text": f"🎉 {TEXT} “Go,” she said.", "stars": 5},
        {"text": "Is it old?", "history": history},
    ]
    (file := tmp_path / "request.jsonl").write_text("\n".join(map(json.dumps, records)))
    lines = cli("resolve", file, "--history-field", "history", *flags).stdout.splitlines()
    assert ask(port, path, records) == (200, [*map(json.loads, lines)])


def test_requests_at_once_get_their_own_answers(port):
    def call(number):
        query = "?rewrite=true" * (number % 2)
        return ask(port, f"/resolve{query}", {"id": number, "text": TEXT})[1]

    with ThreadPoolExecutor(16) as pool:
        answers = [(one["id"], one.get("rewritten")) for one in pool.map(call, range(48))]
    assert answers == [(number, EXPLICIT if number % 2 else None) for number in range(48)]


def test_a_bad_record_gets_422_alone_and_keeps_its_place_in_a_list(port):
    status, records = ask(port, "/resolve", [[1], {"id": "a", "body": TEXT}, {"text": TEXT}])
    assert (status, ["error" in record for record in records]) == (200, [True, True, False])
    assert ask(port, "/resolve", []) == (200, [])
    bodies = [{"body": TEXT}, {"text": TEXT, "history": 3}, "a", b"", b"{", b"\xff", b"[" * 4000]
    for path in ("/resolve", "/chunks"):
        assert {(s, "error" in one) for s, one in (ask(port, path, b) for b in bodies)} == {
            (422, True)
        }


@pytest.mark.parametrize(
    "path", ["/resolve?min_confidence=2", "/resolve?rewrit=1", "/chunks?size=0"]
)
def test_a_bad_query_is_named(port, path):
    status, answer = ask(port, path, {"text": TEXT})
    assert (status, answer["error"].split(":")[0] in path) == (422, True)


def test_a_path_is_only_a_text(port):
    assert ask(port, "/resolve", {"text": __file__})[1]["text"] == __file__


def test_only_a_post_needs_the_token(port):
    for token in (None, "wrong", "é"):
        assert {ask(port, path, {"text": TEXT}, token)[0] for path in ("/resolve", "/chunks")} == {
            401
        }
    status, health = ask(port, "/health", token=None)
    assert (status, health["model"], "version" in health) == (200, "ranking", True)
    assert set(ask(port, "/openapi.json", token=None)[1]["paths"]) == {
        "/resolve",
        "/chunks",
        "/health",
    }


def test_another_address_needs_a_token(cli, monkeypatch):
    monkeypatch.delenv("COREFKIT_TOKEN", raising=False)
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it would listen"))
    for host in ("0.0.0.0", "::", ""):
        result = cli("serve", "--host", host)
        assert (result.exit_code, "set COREFKIT_TOKEN" in result.stderr) == (2, True)


def test_a_port_in_use_is_reported(cli, port, monkeypatch):
    monkeypatch.setattr("corefkit.cli.commands.serve.import_less", lambda *_: None)
    result = cli("serve", "--port", port)
    assert (result.exit_code, f"cannot listen on port {port}" in result.stderr) == (1, True)


def test_a_long_body_is_refused_before_it_has_arrived(port):
    with begun(port, f"Content-Length: {LIMIT + 1}") as (_, answer):
        assert b" 413 " in answer.readline()
    with begun(port, "Transfer-Encoding: chunked") as (connection, answer):
        connection.sendall(b"%x\r\n%s\r\n" % (LIMIT + 1, b" " * (LIMIT + 1)))
        assert b" 413 " in answer.readline()


def test_a_full_queue_gets_503_and_sigterm_loses_nothing_and_no_text_is_logged(toy):
    body = json.dumps({"text": "Maria waved.", "clusters": [[[1, 3]]]}).encode()  # is warned of
    headers = f"Content-Length: {len(body)}", "Expect: 100-continue"
    with serving("--max-queue", 1, *toy.flags) as (process, port):
        assert "error" in ask(port, "/resolve", {"text": "POISON"})[1]
        with begun(port, *headers) as (connection, answer):
            assert b" 100 " in answer.readline()  # so it has its place
            with begun(port, *headers) as (_, refusal):
                assert b" 503 " in refusal.readline()
                assert b"retry-after: 1\r\n" in iter(refusal.readline, b"\r\n")
            process.send_signal(signal.SIGTERM)
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.5)
            connection.sendall(body)
            assert b" 200 " in (rest := answer.read()) and b"Maria waved." in rest
        assert (process.communicate(timeout=60)[0], process.returncode) == ("", 0)


def test_known_entities_name_the_chains(toy, tmp_path):
    (tmp_path / "cast.csv").write_text("name,other_names\nMaria Lopez,Maria\n")
    with serving("--known", tmp_path / "cast.csv", *toy.flags) as (_, port):
        assert ask(port, "/resolve", {"text": TEXT})[1]["entities"][0]["name"] == "Maria Lopez"


def test_requests_that_wait_form_one_batch_and_only_the_one_at_fault_fails(caplog):
    batches, entered, release = [], threading.Event(), threading.Event()

    def answerer(requests):
        entered.set()
        release.wait()
        batches.append(bodies := [body for _, body in requests])
        if b"secret" in bodies:
            raise ValueError("secret")
        return [Answer(200, body.decode()) for body in bodies]

    async def run():
        batcher = Batcher(answerer)
        first = asyncio.create_task(batcher.answer(None, b"a"))
        await asyncio.to_thread(entered.wait)
        later = asyncio.gather(*(batcher.answer(None, body) for body in (b"b", b"secret", b"c")))
        await asyncio.sleep(0)
        release.set()
        return [await first, *await later]

    assert [answer.status for answer in asyncio.run(run())] == [200, 200, 500, 200]
    assert batches[:2] == [[b"a"], [b"b", b"secret", b"c"]]
    assert "ValueError" in caplog.text and "secret" not in caplog.text


def test_the_page_shows_chains_and_a_text_stays_text(browser, port):
    page, address, seen = browser.new_page(), f"http://127.0.0.1:{port}/", []
    page.set_viewport_size({"width": 360, "height": 700})
    page.on("request", lambda request: seen.append(request.url))
    for event in ("pageerror", "dialog"):
        page.on(event, lambda fault: seen.append(str(fault)))
    page.goto(address)
    text = f"🎉 {TEXT}\n\n<img src=x onerror=alert(1)> <b>{'long' * 40}</b>"
    page.fill("#text", text)
    page.get_by_role("button").click()
    page.get_by_label("Token").fill(TOKEN)
    page.get_by_role("button").click()
    page.wait_for_selector("#result")
    assert page.text_content("#marked") == text
    assert page.locator("#marked [data-chain='1']").all_text_contents() == ["Maria", "her"]
    assert page.text_content("#rewritten") == text.replace(TEXT, EXPLICIT)
    assert page.locator("#chains li").first.text_content() == "Maria 2 mentions"
    assert page.locator("img, b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert all(url.startswith(address) for url in seen)
    page.close()
