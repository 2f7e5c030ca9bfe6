"""Downloading a corpus: checked, resumable, and never half a file under its final name.

Neither pooch nor urllib3's `Retry` goes on with a file that was cut off, so that is done here.
"""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from multiprocessing.pool import ThreadPool
from pathlib import Path
from urllib.parse import quote

import requests
from attrs import evolve
from requests.adapters import HTTPAdapter
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import HTTPError

from corefkit import progress
from corefkit._io.atomic import check_file, hidden_beside, make_folder, replacing, reported
from corefkit.contracts import Download
from corefkit.errors import InputError, UsageError, warn

_ATTEMPTS = 3
_CONNECTIONS = 6
_SECONDS_OF_SILENCE = 30
_BUSY = (429, 500, 502, 503, 504)


def missing(downloads: Sequence[Download], root: Path) -> list[Download]:
    """The files that are not under `root` at their right size."""
    sizes = [(download, _size(root / download.path)) for download in downloads]
    return [one for one, size in sizes if (not size if one.git_blob else size != one.size)]


def fetch(downloads: Sequence[Download], root: Path, mirror: str | None = None) -> int:
    """Bring the files under `root` in line with their checksums, and count those downloaded.

    A `mirror` is the address of a folder that is laid out as `root` is.
    """
    if mirror is not None:
        if not mirror.startswith(("http://", "https://")):
            raise UsageError(f"a mirror's address starts with http:// or https://, not {mirror!r}")
        downloads = [evolve(d, url=f"{mirror.rstrip('/')}/{quote(d.path)}") for d in downloads]
    needed = [download for download in downloads if not _is_right(root / download.path, download)]
    retry = _Retry(4, connect=1, backoff_factor=1, status_forcelist=_BUSY, raise_on_status=False)
    with (
        progress.step("Downloading", sum(download.size for download in needed)) as advance,
        requests.Session() as session,
        ThreadPool(_CONNECTIONS) as pool,  # Ctrl-C does not wait for these threads
    ):
        session.headers["Accept-Encoding"] = "identity"  # so that a range counts the file's bytes
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=retry))
        return len(list(pool.imap_unordered(partial(_download, session, root, advance), needed)))


class _Retry(Retry):
    def sleep_for_retry(self, response: BaseHTTPResponse) -> bool:
        if seconds := self.get_retry_after(response):
            warn(f"the server is busy; waiting {seconds:.0f} s, as it asks")
        return super().sleep_for_retry(response)


def _download(
    session: requests.Session, root: Path, advance: Callable[[float], None], download: Download
) -> None:
    """One file. Its bytes gather in a hidden `.part` file, from which a later try goes on."""
    target = root / download.path
    part = hidden_beside(target, ".part")
    make_folder(target.parent)
    check_file(target)
    with reported(target):
        for _ in range(_ATTEMPTS):
            if _size(part) < download.size:
                _receive(session, download, part)
            content = part.read_bytes() if part.exists() else b""  # another fetch may write there
            if _matches(content, download):
                break
            if len(content) >= download.size or download.git_blob:
                part.unlink(missing_ok=True)
        else:
            is_cut = len(content) < download.size and not download.git_blob
            cause = "the server sent only part of it" if is_cut else "its checksum does not match"
            raise _failure(download, cause)
        if target.exists():
            warn("did not match its checksum, and is replaced", target)
        with replacing(target) as stream:
            advance(stream.write(content))
        part.unlink(missing_ok=True)


def _receive(session: requests.Session, download: Download, part: Path) -> None:
    """Add to `part` as much as the server sends."""
    headers = {"Range": f"bytes={_size(part)}-"} if _size(part) else {}
    try:
        response = session.get(
            download.url, headers=headers, stream=True, timeout=_SECONDS_OF_SILENCE
        )
    except requests.RequestException as error:
        raise _failure(download, _root_cause(error)) from error
    with response, suppress(HTTPError):  # the connection broke off
        if not response.ok:
            answer = f"{response.status_code} {response.reason}"
            raise _failure(download, f"the server answered {answer}")
        resumes = response.status_code == HTTPStatus.PARTIAL_CONTENT
        with part.open("ab" if resumes else "wb") as stream:
            while chunk := response.raw.read1(1 << 16, decode_content=True):
                stream.write(chunk)
                if stream.tell() > download.size:
                    break


def _root_cause(error: BaseException) -> str:
    return _root_cause(error.__context__) if error.__context__ else str(error)


def _failure(download: Download, cause: str) -> InputError:
    return InputError(f"cannot download {download.url}: {cause}; run the command again to resume")


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def _is_right(path: Path, download: Download) -> bool:
    return path.is_file() and _size(path) <= download.size and _matches(path.read_bytes(), download)


def _matches(content: bytes, download: Download) -> bool:
    if download.git_blob:
        blob = b"blob %d\0%b" % (len(content), content)
        return hashlib.sha1(blob).hexdigest() == download.git_blob
    return hashlib.sha256(content).hexdigest() == download.sha256
