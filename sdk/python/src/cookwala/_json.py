from __future__ import annotations

import codecs
import json
from collections.abc import Mapping
from typing import Any, Union, cast

from ._errors import ReplyError
from .types import ExecutionStatus

Document = Union[str, bytes, Mapping[str, object]]


def try_object(text: bytes) -> dict[str, Any] | None:
    """Return None unless the text is one JSON object in UTF-8."""
    try:
        value = json.loads(text.decode())
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def read_reply(text: bytes | None, what: str, **members: type) -> dict[str, Any]:
    """Read a reply. The members that it must have keep some other server's cheerful 200 from passing for one."""
    value = try_object(text or b"")
    if value is None or not all(isinstance(value.get(name), kind) for name, kind in members.items()):
        raise ReplyError(f"the reply is not {what}; check that the address is a hub's")
    return value


def read_status(text: bytes | None) -> ExecutionStatus:
    return cast(ExecutionStatus, read_reply(text, "an ExecutionStatus", id=str, state=str, seq=int))


def encode(value: object) -> bytes:
    return json.dumps(value, allow_nan=False).encode()


def text_of(name: str, document: Document) -> bytes:
    """Return a document's text, which is as it was given if it was given as text."""
    if isinstance(document, str):
        document = document.encode()
    text = document.removeprefix(codecs.BOM_UTF8) if isinstance(document, bytes) else encode(document)
    # Anything more than one object could add members to the body that it is put into.
    if try_object(text) is None:
        raise ValueError(f"the {name} is not a JSON object in UTF-8; give the document or its text, not a file's name")
    return text


def body_of(members: Mapping[str, object], **documents: Document | None) -> bytes:
    """Write the members that are not None, and documents that are kept whole so that their signatures hold."""
    parts = {name: encode(value) for name, value in members.items() if value is not None}
    parts.update({name: text_of(name, document) for name, document in documents.items() if document is not None})
    return b"{" + b",".join(encode(name) + b":" + text for name, text in parts.items()) + b"}"
