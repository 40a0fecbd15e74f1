"""A client for a Cookwala hub. The documents' types are in cookwala.types."""

from ._client import Client
from ._errors import CookwalaError, ProblemError, RefusalError, ReplyError, UnreachableError
from ._retry import Clock

__all__ = ["Client", "Clock", "CookwalaError", "ProblemError", "RefusalError", "ReplyError", "UnreachableError"]
