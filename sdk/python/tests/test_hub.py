"""Against the real hubs that .ci/sdk starts."""

from __future__ import annotations

import json
import os
import socket
import unittest
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit

from cookwala import Client, ProblemError, RefusalError, UnreachableError
from cookwala.types import CloudEvent
from rig import FakeClock, Request, serve

ADDRESS, TOKEN = os.environ["COOKWALA_HUB"], os.environ["COOKWALA_HUB_TOKEN"]
hub = Client(ADDRESS, token=TOKEN)


def relay(request: Request, messages: int = -1) -> bytes:
    """Return the hub's reply or, of a stream, only so many messages."""
    headers = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
    with socket.create_connection(("127.0.0.1", urlsplit(ADDRESS).port)) as upstream:
        upstream.sendall(f"{request.method} {request.path} HTTP/1.0\r\n{headers}\r\n".encode() + request.body)
        answer = b""
        while (messages < 0 or answer.count(b"\n\n") < messages) and (chunk := upstream.recv(1 << 16)):
            answer += chunk
    return answer if messages < 0 else b"".join(text + b"\n\n" for text in answer.split(b"\n\n")[:messages])


def cook(run: str) -> None:
    for status in hub.watch(run):
        if status["state"] == "needs_human":
            hub.resume(run, status["seq"])


def until_completed(events: Iterable[CloudEvent]) -> list[CloudEvent]:
    seen = []
    for event in events:
        seen.append(event)
        if event["type"] == "cookwala.execution.completed":
            break
    return seen


class HubTest(unittest.TestCase):
    def test_reads(self) -> None:
        self.assertEqual(hub.safety_limits()["kind"], "SafetyLimits")
        self.assertIn("tomato-soup", hub.recipes())
        soup = hub.recipe("tomato-soup")
        self.assertEqual(hub.recipe_hash(soup), hub.recipe_hash("tomato-soup"))
        self.assertEqual(hub.dry_run(soup, device=hub.capabilities(), human_present=True)["state"], "accepted")
        plan = hub.dry_run("tomato-soup", human_present=True, allergen_blocks=["milk"])
        self.assertEqual(plan["refusal"]["reason"], "allergen_block")

    def test_a_refusal(self) -> None:
        with self.assertRaises(RefusalError) as caught:
            hub.start("tomato-soup", human_present=True, allergen_blocks=["milk"])
        refusal = caught.exception
        self.assertEqual((refusal.reason, refusal.status["state"]), ("allergen_block", "refused"))
        self.assertTrue(refusal.remedy)

    def test_problems(self) -> None:
        for client, status in ((hub, 404), (Client(ADDRESS), 401)):
            with self.assertRaises(ProblemError) as caught:
                client.status("no/such run")
            self.assertEqual(caught.exception.status, status)

    def test_a_start_whose_replies_are_lost_cooks_once(self) -> None:
        made: list[str] = []

        def lose(request: Request) -> bytes:
            answer = relay(request)
            if request.path != "/v1/executions":
                return answer
            made.append(json.loads(answer.partition(b"\r\n\r\n")[2])["id"])
            return answer if len(made) == 3 else b""

        def count() -> int:
            listing = relay(requests[0]._replace(path="/v1/executions?limit=500"))
            return len(json.loads(listing.partition(b"\r\n\r\n")[2])["executions"])

        address, requests = serve(self, lose)
        lossy = Client(address, token=TOKEN, clock=FakeClock())
        lossy.capabilities()
        before = count()
        run = lossy.start("tomato-soup", human_present=True)["id"]
        cook(run)
        self.assertEqual((made, count(), hub.log(run)["outcome"]), ([run] * 3, before + 1, "served"))

        events = until_completed(hub.events(subject=run, after="0"))
        self.assertEqual([e["cookwalaseq"] for e in events], list(range(hub.wait(run)["seq"] + 1)))

        # Each connection is cut after its place, its heartbeat and one event.
        address, cut = serve(self, lambda request: relay(request, 3) + b"id: 99999\nda")
        broken = Client(address, token=TOKEN, clock=FakeClock())
        self.assertEqual(until_completed(broken.events(subject=run, after="0")), events)
        self.assertEqual(len(cut), len(events))

    def test_an_agent_under_a_mandate(self) -> None:
        agent = Client(ADDRESS, token=os.environ["COOKWALA_AGENT_TOKEN"])
        mandate = Path(os.environ["COOKWALA_MANDATE"]).read_text()
        self.assertTrue(agent.check_mandate(json.loads(mandate), "start_cooking")["allowed"])
        self.assertIn("scope_missing", agent.check_mandate(mandate, "order_groceries", amount="1.00")["reasons"])
        with self.assertRaises(RefusalError):
            agent.start("tomato-soup", human_present=True, mandate=mandate.replace("start_cooking", "plan_meals"))
        run = agent.start("tomato-soup", human_present=True, mandate=mandate)["id"]
        Client(ADDRESS).stop(run, reason="without a token")
        self.assertEqual(agent.wait(run)["state"], "stopped")

    def test_pause_resume_and_stop_over_tls(self) -> None:
        address, clock = os.environ["COOKWALA_SLOW_HUB"], FakeClock()
        with self.assertRaises(UnreachableError) as untrusted:
            Client(address, clock=clock).capabilities()
        self.assertEqual((untrusted.exception.untrusted, clock.sleeps), (True, []))

        slow = Client(address, ca=os.environ["COOKWALA_CA"])
        run = slow.start("tomato-soup", human_present=True)["id"]
        next(s for s in slow.watch(run) if s["state"] == "running")
        slow.pause(run)
        paused = next(s for s in slow.watch(run) if s["state"] == "paused")
        with self.assertRaises(ProblemError) as stale:
            slow.resume(run, paused["seq"] - 1)
        self.assertEqual(stale.exception.status, 412)
        slow.resume(run, paused["seq"])
        self.assertIsNotNone(slow.stop_all())
        self.assertEqual(slow.wait(run)["state"], "stopped")
        self.assertIsNone(slow.stop_all())
