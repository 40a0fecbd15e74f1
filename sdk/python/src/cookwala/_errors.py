from __future__ import annotations

from collections.abc import Mapping
from typing import cast

from .types import ExecutionStatus, RefusalReason


class CookwalaError(Exception):
    """Whatever went wrong between a client and its hub. A bad argument is a ValueError or a TypeError."""

    execution_id: str | None = None
    """For a start, the id of the run that it asked for, and that may be cooking."""

    def __str__(self) -> str:
        # The message may hold a server's words, and is printed to terminals.
        return "".join(c if c.isprintable() else " " for c in self._message()[:1000])

    def _message(self) -> str:
        return super().__str__()


class ProblemError(CookwalaError):
    """The hub turned the call down (RFC 9457)."""

    def __init__(self, status: int, problem: Mapping[str, object], retry_after: float = 0) -> None:
        super().__init__(status, problem, retry_after)
        texts = {name: value for name, value in problem.items() if isinstance(value, str)}
        self.status = status
        """The HTTP status code."""
        self.type = texts.get("type", "")
        self.title = texts.get("title", "")
        """A name such as "not-found", or else the status code's own text."""
        self.detail = texts.get("detail", "")
        self.refusal = cast("RefusalReason | None", texts.get("refusal"))
        self.retry_after = retry_after
        """The seconds for which the hub asked to be left alone, or 0."""

    def _message(self) -> str:
        return f"{self.title} ({self.status})" + (f": {self.detail}" if self.detail else "")


class RefusalError(CookwalaError):
    """The hub will not cook this. Nothing was heated."""

    def __init__(self, status: ExecutionStatus) -> None:
        super().__init__(status)
        refusal = status.get("refusal")
        self.status = status
        self.reason = refusal.get("reason") if refusal else None
        self.detail = refusal.get("detail") if refusal else None
        self.remedy = status.get("x-hub-remedy")
        """What would get past the refusal."""

    def _message(self) -> str:
        return ": ".join(filter(None, [f"refused ({self.reason or 'no reason given'})", self.detail, self.remedy]))


class UnreachableError(CookwalaError):
    """No whole answer came. The call may have taken effect all the same."""

    def __init__(self, why: str, untrusted: bool = False) -> None:
        super().__init__(why)
        self.untrusted = untrusted
        """Set if the hub's certificate is not trusted or it speaks no TLS, which no retry will mend."""

    def _message(self) -> str:
        return f"no answer from the hub: {self.args[0]}"


class ReplyError(CookwalaError):
    """An answer came that is too long, or is not what the API describes."""
