from __future__ import annotations

import os
import re
import secrets
import ssl
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from email.utils import mktime_tz, parsedate_tz
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from urllib.parse import quote, urlsplit

from ._errors import CookwalaError, ProblemError, ReplyError, UnreachableError
from ._json import try_object
from ._retry import STEADY, Backoff, Clock, Pace

_MEDIA_TYPE = "application/vnd.cookwala+json"
_MAX_REPLY = 8 << 20
_MAX_PROBLEM = 64 << 10


def fits_header(text: str) -> bool:
    return re.fullmatch("[!-~]*", text) is not None


def segment(name: str) -> str:
    """Make an id one segment of a path. A proxy would take "." or ".." for a move, however it is spelt."""
    if name in ("", ".", ".."):
        raise ValueError(f"{name!r} is not an id")
    return quote(name, safe="")


class Transport:
    """Makes a connection for each attempt, so threads share nothing. http.client follows no redirect."""

    def __init__(
        self,
        address: str,
        token: str | None,
        ca: str | os.PathLike[str] | ssl.SSLContext | None,
        retry_for: float,
        timeout: float,
        clock: Clock,
    ) -> None:
        secure, self._host, self._port, self._prefix = _split(address)
        if not fits_header(token or ""):
            raise ValueError("the token has a space, a line break or a character that is not ASCII")
        if not (retry_for >= 0 and 0 < timeout < 1e6):
            raise ValueError("retry_for has to be 0 or more, and timeout between 0 and a million seconds")
        if ca is not None and not secure:
            raise ValueError("a ca is of use only with an https:// address")
        self._tls = None
        if secure:
            self._tls = ca if isinstance(ca, ssl.SSLContext) else ssl.create_default_context(cafile=ca)
        self._token = token
        self._retry_for = retry_for
        self._timeout = timeout
        self.clock = clock

    def backoff(self, pace: Pace) -> Backoff:
        return Backoff(self.clock, pace, self._retry_for)

    def get(self, path: str) -> bytes | None:
        return self._send("GET", path, None, {}, STEADY)

    def post(
        self, path: str, body: bytes | None = None, headers: Mapping[str, str] | None = None, pace: Pace = STEADY
    ) -> bytes | None:
        return self._send("POST", path, body, {"Idempotency-Key": secrets.token_hex(16), **(headers or {})}, pace)

    def _send(self, method: str, path: str, body: bytes | None, headers: Mapping[str, str], pace: Pace) -> bytes | None:
        """Return the body of the first successful reply, or None for a 204."""
        timeout = self._timeout if pace is STEADY else min(self._timeout, pace.timeout)
        backoff = self.backoff(pace)
        while True:
            deadline = self.clock.monotonic() + timeout
            try:
                with self.open(method, path, body, headers, timeout) as response:
                    return None if response.status == 204 else self._read(response, _MAX_REPLY, deadline)
            except CookwalaError as error:
                if not backoff.waited(error):
                    raise

    @contextmanager
    def open(
        self, method: str, path: str, body: bytes | None, headers: Mapping[str, str], timeout: float
    ) -> Iterator[HTTPResponse]:
        """Make one attempt, and give the reply if it is a success."""
        headers = {"Accept": f"{_MEDIA_TYPE}, application/json, application/problem+json", **headers}
        if body is not None:
            headers["Content-Type"] = _MEDIA_TYPE
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        connection = (
            HTTPSConnection(self._host, self._port, timeout=timeout, context=self._tls)
            if self._tls
            else HTTPConnection(self._host, self._port, timeout=timeout)
        )
        deadline = self.clock.monotonic() + timeout
        try:
            with closing(connection):
                connection.request(method, self._prefix + path, body, headers)
                with connection.getresponse() as response:
                    if response.status // 100 != 2:
                        raise self._problem(response, deadline)
                    yield response
        except (OSError, HTTPException) as error:
            untrusted = isinstance(error, ssl.SSLCertVerificationError) or "WRONG_VERSION_NUMBER" in str(error)
            raise UnreachableError(str(error) or type(error).__name__, untrusted) from error

    def _read(self, response: HTTPResponse, limit: int, deadline: float) -> bytes:
        body = bytearray()
        while chunk := response.read1(64 << 10):
            body += chunk
            if len(body) > limit:
                raise ReplyError(f"the reply is over the limit of {limit >> 20} MiB")
            # The socket's timeout alone would let a reply drip for ever.
            if self.clock.monotonic() > deadline:
                raise UnreachableError("timed out")
        if response.length:
            raise UnreachableError("the reply was cut short")
        return bytes(body)

    def _problem(self, response: HTTPResponse, deadline: float) -> ProblemError:
        problem = {"title": response.reason}
        # A proxy's error page is no problem document, and its status code still counts.
        with suppress(CookwalaError, OSError, HTTPException):
            problem.update(try_object(self._read(response, _MAX_PROBLEM, deadline)) or {})
        if response.status < 400 and response.getheader("Location"):
            problem["detail"] = "a redirect is not followed; give the hub's own address"
        return ProblemError(response.status, problem, _retry_after(response.getheader("Retry-After", "")))


def _split(address: str) -> tuple[bool, str, int, str]:
    with suppress(ValueError):
        url = urlsplit(address)
        secure = url.scheme == "https"
        plain = fits_header(address) and "@" not in url.netloc and not re.search("[?#]", address)
        if plain and url.hostname and (secure or url.scheme == "http"):
            return secure, url.hostname, url.port or (443 if secure else 80), url.path.rstrip("/")
    # The address is not quoted, as it may hold a password.
    raise ValueError("a hub's address is a URL such as https://hub.local:7878, with no user, query or fragment")


def _retry_after(header: str) -> float:
    if re.fullmatch("[0-9]+", header):
        return float(header)
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(header):
            return max(mktime_tz(date) - time.time(), 0)
    return 0
