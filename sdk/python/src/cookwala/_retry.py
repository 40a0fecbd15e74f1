from __future__ import annotations

import random
from typing import NamedTuple, Protocol

from ._errors import CookwalaError, ProblemError, UnreachableError


class Clock(Protocol):
    """The time between attempts and polls, as the module time gives it. A test can supply its own."""

    def monotonic(self) -> float: ...

    def sleep(self, seconds: float, /) -> None: ...


class Pace(NamedTuple):
    """How a call is repeated, in seconds."""

    first: float
    longest: float
    timeout: float
    patient: bool
    """Whether to wait for as long as Retry-After asks."""


STEADY = Pace(first=0.2, longest=5, timeout=20, patient=True)

# For a stop, where every second is a second of heat. A hub may wait three seconds for its disk.
URGENT = Pace(first=0.02, longest=0.2, timeout=4, patient=False)

# The shared generator may be one that the caller has seeded and counts on.
_jitter = random.SystemRandom()


def passing(error: CookwalaError) -> bool:
    """Report whether another attempt could do better."""
    if isinstance(error, ProblemError):
        return error.status == 429 or error.status >= 500
    return isinstance(error, UnreachableError) and not error.untrusted


class Backoff:
    """The waits between the attempts of one call."""

    def __init__(self, clock: Clock, pace: Pace, seconds: float) -> None:
        self._clock = clock
        self._pace = pace
        self._deadline = clock.monotonic() + seconds
        self._next = pace.first

    def waited(self, error: CookwalaError) -> bool:
        """Wait for the next attempt, or return False if there is to be none."""
        # The jitter keeps clients that lost a hub together from coming back together.
        wait = self._next * _jitter.uniform(0.75, 1.25)
        self._next = min(2 * self._next, self._pace.longest)
        if isinstance(error, ProblemError) and self._pace.patient:
            wait = max(wait, error.retry_after)
        if not passing(error) or self._clock.monotonic() + wait > self._deadline:
            return False
        self._clock.sleep(wait)
        return True
