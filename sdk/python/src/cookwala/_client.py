from __future__ import annotations

import os
import secrets
import ssl
import time
from collections.abc import Generator, Sequence
from contextlib import closing
from decimal import Decimal
from typing import cast

from ._errors import CookwalaError, RefusalError
from ._events import HEARTBEAT, follow
from ._json import body_of, encode, read_reply, read_status, text_of, try_object
from ._retry import STEADY, URGENT, Clock
from ._transport import Transport, fits_header, segment
from .types import (
    CORE_VERSION,
    FINAL_STATES,
    AgentMandate,
    Capabilities,
    CloudEvent,
    ExecutionLog,
    ExecutionStatus,
    MandateDecision,
    Measurement,
    Plan,
    Recipe,
    SafetyLimits,
    StopRequest,
)

_POLL_EVERY = 0.5


def _execution_path(execution_id: str) -> str:
    return "/v1/executions/" + segment(execution_id)


class Client:
    """Talks to one hub, and may be shared by threads.

    After a network error, a 429 or a 5xx, a call is sent again under the same
    idempotency key, so a run starts once however many replies go missing.
    """

    def __init__(
        self,
        address: str = "http://127.0.0.1:7878",
        *,
        token: str | None = None,
        ca: str | os.PathLike[str] | ssl.SSLContext | None = None,
        retry_for: float = 30,
        timeout: float = STEADY.timeout,
        clock: Clock = time,
    ) -> None:
        """Make no connection yet.

        address: the hub's URL up to but not including /v1.
        ca: a PEM file of the authorities to trust in place of the system's, or a whole context.
        retry_for: for how many seconds after a call's first attempt another may begin.
        timeout: the seconds that one attempt may take, and never over 4 for a stop.
        """
        self._transport = Transport(address, token, ca, retry_for, timeout, clock)

    def capabilities(self) -> Capabilities:
        """Return the manifest of the hub's device."""
        return cast(Capabilities, read_reply(self._transport.get("/v1/capabilities"), "a manifest"))

    def safety_limits(self) -> SafetyLimits:
        """Return the limits that the hub enforces."""
        return cast(SafetyLimits, read_reply(self._transport.get("/v1/safety-limits"), "a pack of limits"))

    def recipes(self) -> list[str]:
        """Return the names of the recipes that the hub holds, but for any that its household may not eat."""
        return list(read_reply(self._transport.get("/v1/tools/recipes"), "a list of recipes", recipes=list)["recipes"])

    def recipe(self, name: str) -> Recipe:
        """Return the recipe that the hub holds under a name such as "tomato-soup"."""
        return cast(Recipe, try_object(self._recipe_text(name)))

    def recipe_hash(self, recipe: str | Recipe) -> str:
        """Return the hash of a recipe, or of the one that the hub holds under a name."""
        body = body_of({}, doc=self._recipe_text(recipe) if isinstance(recipe, str) else recipe)
        return str(read_reply(self._transport.post("/v1/tools/hash", body), "a hash", hash=str)["hash"])

    def dry_run(
        self,
        recipe: str | Recipe,
        *,
        device: str | Capabilities | None = None,
        human_present: bool = False,
        allow_model: bool = True,
        servings: float | None = None,
        allergen_blocks: Sequence[str] | None = None,
    ) -> Plan:
        """Ask whether a recipe could be cooked. A no is a plan whose state is "refused", and no error.

        device: the id of a device or a preset, or a manifest. The hub's own by default.
        allow_model: False rules out estimates as a way to verify a step.
        """
        question = {
            "recipeId" if isinstance(recipe, str) else "recipe": recipe,
            "deviceId" if isinstance(device, str) else "device": device,
            "humanPresent": human_present,
            "allowModel": allow_model,
            "servings": servings,
            "allergenBlocks": allergen_blocks,
        }
        return cast(Plan, read_reply(self._transport.post("/v1/tools/dryrun", body_of(question)), "a plan", state=str))

    def start(
        self,
        recipe: str,
        *,
        recipe_hash: str | None = None,
        mandate: AgentMandate | str | bytes | None = None,
        requested_by: str | None = None,
        servings: float | None = None,
        serve_by: str | None = None,
        allergen_blocks: Sequence[str] | None = None,
        human_present: bool = False,
        vulnerable: bool = False,
        device: str | None = None,
        execution_id: str | None = None,
        idempotency_key: str | None = None,
    ) -> ExecutionStatus:
        """Ask for a recipe to be cooked, and raise RefusalError if the hub will not.

        recipe_hash: the revision to cook. By default it is the one that the hub holds now.
        mandate: a signed mandate, or its text, which is sent as it stands.
        requested_by: the mandate's agent by default, or else "person:local".
        human_present: only a simulated device takes a request's word for this.
        vulnerable: asks for the stricter limit on eggs.
        device: the id of the one of the hub's devices that is to cook.
        execution_id, idempotency_key: set both to repeat a start after your own program restarts.
        """
        execution_id = execution_id or "ex-" + secrets.token_hex(8)
        idempotency_key = idempotency_key or secrets.token_hex(16)
        if not fits_header(idempotency_key):
            raise ValueError("a key travels in a header, so it is printable ASCII without spaces")
        terms = None if mandate is None else try_object(text_of("mandate", mandate))
        request = {
            "core": CORE_VERSION,
            "kind": "ExecuteRequest",
            "id": execution_id,
            "idempotencyKey": idempotency_key,
            "recipe": recipe,
            "recipeHash": self.recipe_hash(recipe) if recipe_hash is None else recipe_hash,
            "requestedBy": requested_by or (terms or {}).get("agent", "person:local"),
            "servings": servings,
            "serveBy": serve_by,
            "allergenBlocks": allergen_blocks,
            "x-hub-human-present": human_present or None,
            "x-hub-vulnerable": vulnerable or None,
            "x-hub-device": device,
        }
        try:
            body = body_of(request, mandate=mandate)
            status = read_status(self._transport.post("/v1/executions", body, {"Idempotency-Key": idempotency_key}))
            if status["state"] == "refused":
                raise RefusalError(status)
        except CookwalaError as error:
            error.execution_id = execution_id
            raise
        return status

    def status(self, execution_id: str) -> ExecutionStatus:
        """Return where a run stands."""
        return read_status(self._transport.get(_execution_path(execution_id)))

    def watch(self, execution_id: str, *, timeout: float | None = None) -> Generator[ExecutionStatus, None, None]:
        """Yield a run's status now and as it changes, and end with the final one.

        It may skip a status that did not last; events() skips nothing. Once timeout
        seconds have passed, the next event or heartbeat raises TimeoutError, and the run goes on.
        """
        clock = self._transport.clock
        began, seen = clock.monotonic(), -1
        with closing(self._statuses(execution_id)) as statuses:
            for status in statuses:
                if status["state"] in FINAL_STATES:
                    yield status
                    return
                if status["seq"] > seen:
                    seen = status["seq"]
                    yield status
                if timeout is not None and clock.monotonic() - began >= timeout:
                    raise TimeoutError(f"{execution_id} has not ended after {timeout} s, and has not been stopped")

    def wait(self, execution_id: str, *, timeout: float | None = None) -> ExecutionStatus:
        """Return a run's final status, whichever that is. A run that needs a person waits for one."""
        return next(s for s in self.watch(execution_id, timeout=timeout) if s["state"] in FINAL_STATES)

    def resume(
        self, execution_id: str, seq: int, *, confirm: bool = True, readings: Sequence[Measurement] = ()
    ) -> ExecutionStatus:
        """Continue a paused run, or answer what it asks of a person.

        seq: that of the status which the person saw. If the run has moved on, the
            problem is a 412 and nothing is confirmed.
        confirm: False means no, or not yet.
        readings: a yes takes one for each of the question's measures.
        """
        if not isinstance(confirm, bool):  # "no" is true
            raise TypeError("confirm is True or False")
        body = encode({"readings": readings}) if readings else None
        if not confirm:
            # Core's resume has no body. A hub shows itself by what it adds to a status.
            if "x-hub-recipe" not in self.status(execution_id):
                raise CookwalaError("this executor would take a no for a yes; stop the run, or resume it when ready")
            body = encode({"confirm": False})
        path = _execution_path(execution_id) + "/resume"
        return read_status(self._transport.post(path, body, {"If-Match": f'"{seq:d}"'}))

    def pause(self, execution_id: str) -> ExecutionStatus:
        """Put the running step in its safe state until the run is resumed."""
        return read_status(self._transport.post(_execution_path(execution_id) + "/pause"))

    def stop(self, execution_id: str, *, reason: str = "") -> ExecutionStatus:
        """Ask for a run to end safely. After an error, assume that the heat is still on.

        It needs no token, and is repeated sooner than any other call, whatever Retry-After says.
        """
        request = StopRequest(core=CORE_VERSION, kind="StopRequest", execution=execution_id, requestedBy="client")
        if reason:  # no reason is worth failing for
            request["reason"] = str(reason)[:300].encode(errors="replace").decode()
        return read_status(self._transport.post(_execution_path(execution_id) + "/stop", encode(request), pace=URGENT))

    def stop_all(self) -> ExecutionStatus | None:
        """Like stop(), for whatever is running. Return None if nothing is."""
        reply = self._transport.post("/v1/stop", pace=URGENT)
        return None if reply is None else read_status(reply)

    def log(self, execution_id: str) -> ExecutionLog:
        """Return what happened in a run. Until it has ended, and for one that was refused, the problem is a 404."""
        reply = self._transport.get(_execution_path(execution_id) + "/log")
        return cast(ExecutionLog, read_reply(reply, "an ExecutionLog", outcome=str))

    def events(self, *, subject: str | None = None, after: str | None = None) -> Generator[CloudEvent, None, None]:
        """Yield events in order, each once, and leave out heartbeats.

        When the stream breaks or falls silent it carries on where it was, unless
        reconnecting fails for as long as a call is retried.

        subject: keeps to the events of one run.
        after: the id of the last event seen, or "0" to replay all. By default they begin when the loop does.
        """
        if after is not None and not fits_header(after):
            raise ValueError('after is the id of an event, or "0"')
        with closing(follow(self._transport, subject, after or "")) as events:
            yield from (event for event in events if event["type"] != HEARTBEAT)

    def check_mandate(
        self,
        mandate: AgentMandate | str | bytes,
        action: str,
        *,
        agent: str | None = None,
        amount: str | Decimal | None = None,
        currency: str | None = None,
        provider: str | None = None,
    ) -> MandateDecision:
        """Find out whether a mandate allows an action, such as "start_cooking". Nothing is charged.

        agent: the token's actor by default, or else the mandate's agent.
        amount: a decimal such as "12.50".
        """
        if isinstance(amount, Decimal):
            amount = format(amount, "f")
        question = {"action": action, "agent": agent, "amount": amount, "currency": currency, "provider": provider}
        reply = self._transport.post("/v1/mandates/check", body_of(question, mandate=mandate))
        return cast(MandateDecision, read_reply(reply, "a decision", allowed=bool))

    def _statuses(self, execution_id: str) -> Generator[ExecutionStatus, None, None]:
        """Yield a run's status without end: at each of a hub's events, and by polling where there are none."""
        yield self.status(execution_id)
        with closing(follow(self._transport, execution_id, "")) as events:
            while True:
                try:
                    event = next(events)
                except CookwalaError:
                    break  # events only report; if the hub itself is gone, polling will say so
                # The stream opens with a heartbeat, whose status covers what came before it.
                if event.get("subject") == execution_id and event["type"].startswith("cookwala.execution."):
                    yield read_status(encode(event.get("data")))
                else:
                    yield self.status(execution_id)
        while True:
            yield self.status(execution_id)
            self._transport.clock.sleep(_POLL_EVERY)

    def _recipe_text(self, name: str) -> bytes:
        text = self._transport.get("/v1/tools/recipes/" + segment(name)) or b""
        read_reply(text, "a recipe", id=str)
        return text
