from __future__ import annotations

import re
from collections.abc import Generator, Iterator
from http.client import HTTPResponse
from typing import cast
from urllib.parse import urlencode

from ._errors import CookwalaError, ReplyError, UnreachableError
from ._json import read_reply
from ._retry import STEADY, passing
from ._transport import Transport
from .types import CloudEvent

HEARTBEAT = "cookwala.device.heartbeat"

_SILENCE = 15.0  # three missed heartbeats
_MAX_EVENT = 1 << 20


def follow(transport: Transport, subject: str | None, last: str) -> Generator[CloudEvent, None, None]:
    """Yield events and heartbeats, each once, over as many connections as it takes."""
    path = "/v1/events" + ("?" + urlencode({"subject": subject}) if subject else "")
    backoff = transport.backoff(STEADY)
    while True:
        heard = False
        headers = {"Accept": "text/event-stream", **({"Last-Event-ID": last} if last else {})}
        try:
            with transport.open("GET", path, None, headers, _SILENCE) as response:
                if response.headers.get_content_type() != "text/event-stream":
                    raise ReplyError("the reply is not a stream of events; check that the address is a hub's")
                for event_id, data in _messages(response):
                    heard = True
                    # A bare id is the hub's word on where the stream stands, even if that is further back.
                    if event_id and data and _passed(event_id, last):
                        continue
                    last = event_id or last
                    if data:
                        yield cast(CloudEvent, read_reply(data, "a CloudEvent", id=str, type=str))
        except CookwalaError as error:
            if heard and passing(error):
                # It worked for a while, so the retries begin afresh.
                transport.clock.sleep(STEADY.first)
                backoff = transport.backoff(STEADY)
            elif not backoff.waited(error):
                raise


def _passed(event_id: str, last: str) -> bool:
    """Report whether the event with this id has come before."""
    numbered = all(re.fullmatch("[0-9]{1,20}", text) for text in (event_id, last))
    return event_id == last or (numbered and int(event_id) < int(last))


def _messages(response: HTTPResponse) -> Iterator[tuple[str, bytes]]:
    """Yield the id and data of each server-sent event, once the blank line that ends it has come."""
    event_id, data = "", bytearray()
    while line := response.readline(_MAX_EVENT + 1):
        if len(data) + len(line) > _MAX_EVENT:
            raise ReplyError("an event is over the limit of 1 MiB")
        field, _, value = line.rstrip(b"\r\n").partition(b":")
        value = value.removeprefix(b" ")
        if line in (b"\n", b"\r\n"):
            yield event_id, bytes(data)
            event_id, data = "", bytearray()
        elif field == b"id":
            event_id = value.decode("latin-1")  # as a header will be encoded
        elif field == b"data":
            data += value + b"\n"
    raise UnreachableError("the stream of events ended")
