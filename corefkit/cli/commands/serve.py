"""`corefkit serve`."""

import gc
import os
import signal
import socket
import warnings
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated

import typer

from corefkit.cli.messages import examples, say
from corefkit.cli.options import Components, KnownOption, ModelChoice, with_groups
from corefkit.cli.startup import import_less
from corefkit.errors import CorefkitError, CorefkitWarning, UsageError, require_extra

app = typer.Typer()


@app.command(epilog=examples("corefkit serve", "corefkit serve --port 9000 --known cast.csv"))
@with_groups
def serve(
    *,
    choice: ModelChoice,
    known: KnownOption = None,
    host: Annotated[
        str,
        typer.Option(metavar="ADDRESS", help="Any but a loopback address needs COREFKIT_TOKEN."),
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes a free one.")
    ] = 8000,
    max_body: Annotated[
        int, typer.Option(metavar="BYTES", min=1, help="A longer body gets 413.")
    ] = 2_000_000,
    max_queue: Annotated[
        int, typer.Option(metavar="N", min=1, help="With so many under way, a request gets 503.")
    ] = 256,
    components: Components,
) -> None:
    """Resolve, rewrite and chunk texts over HTTP, with the model loaded once.

    Where COREFKIT_TOKEN is set, a POST needs the header Authorization: Bearer TOKEN.
    On SIGTERM or Ctrl-C, the requests that are under way are finished first.
    """
    token = os.environ.get("COREFKIT_TOKEN", "").strip()
    if not token and not _is_loopback(host):
        raise UsageError(f"other machines may reach {host or 'any address'}; set COREFKIT_TOKEN")
    require_extra("serve", "the service", "fastapi", "uvicorn")
    import uvicorn

    from corefkit.service import create_app

    settings, registry = components.settings("recipe", "reader", "rewriter"), components.registry
    import_less(registry, choice.model, settings.recipe)
    settings.recipe.update({f"reader.{name}": value for name, value in settings.reader.items()})
    with _listener(host, port) as listener:
        service = create_app(
            choice.load(settings, registry, known=known),
            name=choice.model and Path(choice.model).name,
            token=token,
            max_body=max_body,
            max_queue=max_queue,
            options=settings.rewriter,
        )
        # Both a warning about a record and a request's address may hold a user's text.
        warnings.simplefilter("ignore", CorefkitWarning)
        # Uvicorn's other parser, httptools, would read headers of any length.
        config = uvicorn.Config(service, http="h11", access_log=False, log_level="error")
        server = uvicorn.Server(config)
        # Uvicorn passes the signal on when it has finished, which is no failure.
        signal.signal(signal.SIGTERM, lambda *_: setattr(server, "should_exit", True))
        shown = f"[{host}]" if ":" in host else host
        say(f"Listening on http://{shown}:{listener.getsockname()[1]}")
        gc.freeze()  # or each full collection would search the model for garbage
        server.run([listener])


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower() == "localhost"


def _listener(host: str, port: int) -> socket.socket:
    """It is opened before the model loads, so that a port in use is reported at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise CorefkitError(f"cannot listen on port {port} of {host}: {cause}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms
    return listener
