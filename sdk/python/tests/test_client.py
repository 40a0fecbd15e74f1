"""What a real hub cannot be made to do."""

from __future__ import annotations

import json
import pickle
import socket
import typing
import unittest
from itertools import chain, islice, repeat
from unittest import mock

from cookwala import Client, CookwalaError, ProblemError, ReplyError, UnreachableError, types
from rig import FakeClock, reply, serve, stream

HASH = "sha256:" + "0" * 64
RUNNING = {"id": "ex-1", "state": "running", "seq": 1}
OK = reply(202, RUNNING)


def event(number: int) -> str:
    return f'id: {number}\ndata: {{"id": "{number}",\ndata: "type": "t"}}\n\n'


class ClientTest(unittest.TestCase):
    def client(self, *replies: bytes) -> Client:
        """The last reply is given for ever."""
        script = chain(replies, repeat(replies[-1]))
        address, self.requests = serve(self, lambda _: next(script))
        self.clock = FakeClock()
        return Client(address, token="secret", clock=self.clock)

    def test_retries_under_one_key(self) -> None:
        hub = self.client(b"", reply(502, b"<html>"), reply(429, {}, "Retry-After: 7"), OK[:-3], OK)
        self.assertEqual(hub.start("soup", recipe_hash=HASH), RUNNING)
        sent = {(r.headers["Idempotency-Key"], r.body) for r in self.requests}
        self.assertEqual((len(self.requests), len(sent), self.clock.sleeps[2]), (5, 1, 7))
        hub.pause("ex-1")
        self.assertNotEqual(self.requests[0].headers["Idempotency-Key"], self.requests[-1].headers["Idempotency-Key"])

    def test_gives_up_and_names_the_run(self) -> None:
        with self.assertRaises(UnreachableError) as caught:
            self.client(b"").start("soup", recipe_hash=HASH)
        self.assertEqual(caught.exception.execution_id, json.loads(self.requests[0].body)["id"])
        self.assertTrue(23 < self.clock.monotonic() <= 30)

    def test_a_long_retry_after_is_handed_back(self) -> None:
        for header in ("3600", "Fri, 01 Jan 2100 00:00:00 GMT"):
            with self.assertRaises(ProblemError) as caught:
                self.client(reply(503, {}, f"Retry-After: {header}")).status("ex-1")
            self.assertGreaterEqual(caught.exception.retry_after, 3600)
            self.assertEqual(len(self.requests), 1)

    def test_a_problem_is_not_retried_and_is_safe_to_print(self) -> None:
        problem = {"title": "bad", "detail": "a\x1b[2Jb", "refusal": "unsupported_version", "type": 5}
        with self.assertRaises(ProblemError) as caught:
            self.client(reply(400, problem)).status("ex-1")
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((str(error), error.refusal), ("bad (400): a [2Jb", "unsupported_version"))
        self.assertEqual(len(self.requests), 1)

    def test_stop_does_not_wait(self) -> None:
        self.client(*[reply(503, {}, "Retry-After: 20")] * 8, OK).stop("ex-1", reason="\ud800" * 400)
        self.assertLessEqual(max(self.clock.sleeps), 0.25)
        self.assertEqual(json.loads(self.requests[0].body)["reason"], "?" * 300)

    def test_another_servers_200_is_no_stop(self) -> None:
        for body in (b"", b"<html>", {"ok": True}, b" " * (8 << 20) + json.dumps(RUNNING).encode()):
            self.assertRaises(ReplyError, self.client(reply(200, body)).stop_all)

    def test_follows_no_redirect(self) -> None:
        with self.assertRaisesRegex(ProblemError, "not followed"):
            self.client(reply(307, b"", "Location: /elsewhere"), OK).status("ex-1")
        self.assertEqual(len(self.requests), 1)

    def test_an_id_is_one_segment(self) -> None:
        hub = self.client(OK)
        hub.status("../a?b#é")
        self.assertEqual(self.requests[0].path, "/v1/executions/..%2Fa%3Fb%23%C3%A9")
        for name in ("", ".", ".."):
            self.assertRaises(ValueError, hub.stop, name)

    def test_a_silent_server_times_out(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as silent, mock.patch("cookwala._events._SILENCE", 0.01):
            hub = Client(f"http://127.0.0.1:{silent.getsockname()[1]}", timeout=0.01, retry_for=0)
            self.assertRaisesRegex(UnreachableError, "timed out", hub.capabilities)
            self.assertRaisesRegex(UnreachableError, "timed out", next, hub.events())

    def test_a_mandate_goes_as_it_was_written(self) -> None:
        mandate = '{ "agent":"agent:é", "allowedProviders": [], "x-n": 1.50 }'.encode()
        self.client(OK).start("soup", recipe_hash=HASH, mandate=b"\xef\xbb\xbf" + mandate)
        self.assertIn(b":" + mandate, self.requests[0].body)
        self.assertEqual(json.loads(self.requests[0].body)["requestedBy"], "agent:é")

    def test_bad_arguments_send_nothing(self) -> None:
        hub = self.client(OK)
        for mandate in ("", "mandate.json", '{}, "servings": 9'):
            self.assertRaises(ValueError, hub.start, "soup", mandate=mandate)
        self.assertRaises(ValueError, hub.start, "soup", idempotency_key="two words")
        self.assertRaises(ValueError, hub.dry_run, "soup", servings=float("nan"))
        self.assertRaises(TypeError, hub.resume, "ex-1", 1, confirm="no")
        self.assertEqual(self.requests, [])
        for address in ("hub.example", "ftp://hub.example", "http://u:p@hub.example", "http://hub.example?", "http://"):
            self.assertRaisesRegex(ValueError, "no user", Client, address)
        self.assertRaises(ValueError, Client, token="secret\n")

    def test_resume_carries_the_seq_and_readings(self) -> None:
        self.client(OK).resume("ex-1", 4, readings=[{"value": 74, "unit": "degC"}])
        self.assertEqual(self.requests[0].headers["If-Match"], '"4"')
        self.assertEqual(json.loads(self.requests[0].body), {"readings": [{"value": 74, "unit": "degC"}]})

    def test_a_no_goes_only_to_a_hub(self) -> None:
        self.assertRaisesRegex(CookwalaError, "no for a yes", self.client(OK).resume, "ex-1", 1, confirm=False)
        self.assertEqual([r.method for r in self.requests], ["GET"])
        self.client(reply(200, {**RUNNING, "x-hub-recipe": "soup"})).resume("ex-1", 1, confirm=False)
        self.assertEqual(json.loads(self.requests[1].body), {"confirm": False})

    def test_events_come_once_across_connections(self) -> None:
        heartbeat = 'data: {"id": "h", "type": "cookwala.device.heartbeat"}\n\n'
        hub = self.client(
            stream("id: 8\n\n" + heartbeat),
            stream(": remark\n\n" + event(9) + event(10)[:-1]),
            reply(503),
            stream((event(8) + event(9) + event(10) + event(11)).replace("\n", "\r\n")),
        )
        self.assertEqual([e["id"] for e in islice(hub.events(), 3)], ["9", "10", "11"])
        self.assertEqual([r.headers["Last-Event-ID"] for r in self.requests], [None, "8", "9", "9"])

    def test_events_end_with_an_error(self) -> None:
        self.assertRaises(UnreachableError, list, self.client(stream(event(1)), b"").events())
        self.assertRaises(ReplyError, list, self.client(reply(200, b"<html>\n\n")).events())
        self.assertRaisesRegex(ReplyError, "limit", list, self.client(stream("data: " + "a" * (1 << 20))).events())

    def test_watch_polls_where_there_are_no_events(self) -> None:
        hub = self.client(OK, reply(404), OK, reply(200, {**RUNNING, "state": "completed", "seq": 2}))
        self.assertEqual([s["state"] for s in hub.watch("ex-1")], ["running", "completed"])
        self.assertRaises(TimeoutError, self.client(OK, reply(404), OK).wait, "ex-1", timeout=2)

    def test_every_type_resolves(self) -> None:
        for value in vars(types).values():
            if hasattr(value, "__total__"):
                typing.get_type_hints(value)
