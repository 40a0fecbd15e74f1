// What a real hub cannot be made to do.
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { Client, ProblemError, ReplyError, UnreachableError } from "cookwala";
import { collect, FakeClock, serve, type Answer } from "./rig.js";

const recipeHash = "sha256:" + "0".repeat(64);
const running = { id: "ex-1", state: "running", seq: 1 };

const reply = (code: number, body: unknown = "", headers = {}): Answer => (response) =>
  response.writeHead(code, headers).end(typeof body === "string" ? body : JSON.stringify(body));
const ok = reply(202, running);
const drop: Answer = (response) => response.destroy();
const cutShort: Answer = (response) => response.writeHead(200, { "Content-Length": 99 }).write("{", () => response.destroy());
const silent: Answer = () => undefined;
const eventStream = { "Content-Type": "text/event-stream" };
const stream = (text: string) => reply(200, text, eventStream);
const event = (n: number) => `id: ${String(n)}\ndata: {"id": "${String(n)}",\ndata: "type": "t"}\n\n`;

async function rig(t: TestContext, ...answers: Answer[]) {
  const { address, requests } = await serve(t, ...answers);
  const clock = new FakeClock();
  const body = (i: number) => JSON.parse(requests[i]?.body ?? "") as Record<string, unknown>;
  return { hub: new Client(address, { token: "secret", clock }), address, requests, clock, body };
}

test("retries under one key", async (t) => {
  const { hub, requests, clock } = await rig(t, drop, reply(502, "<html>"), reply(429, {}, { "Retry-After": "7" }), cutShort, ok);
  assert.deepEqual(await hub.start("soup", { recipeHash }), running);
  const sent = () => new Set(requests.map((r) => String(r.headers["idempotency-key"]) + r.body)).size;
  assert.deepEqual([requests.length, sent(), clock.sleeps[2]], [5, 1, 7000]);
  await hub.pause("ex-1");
  await hub.pause("ex-1");
  assert.equal(sent(), 3);
});

test("gives up, and names the run", async (t) => {
  const { hub, clock, body } = await rig(t, drop);
  await assert.rejects(hub.start("soup", { recipeHash }), (e) => e instanceof UnreachableError && e.executionId === body(0).id);
  assert.ok(clock.now() > 23_000 && clock.now() <= 30_000);
});

test("a long Retry-After is handed back", async (t) => {
  for (const header of ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"]) {
    const { hub, requests } = await rig(t, reply(503, {}, { "Retry-After": header }));
    await assert.rejects(hub.status("ex-1"), (e) => e instanceof ProblemError && e.retryAfterMs >= 3_600_000);
    assert.equal(requests.length, 1);
  }
});

test("a problem is not retried, and is safe to print", async (t) => {
  const { hub, requests } = await rig(t, reply(400, { title: "bad", detail: "a\x1b[2Jb", refusal: "unsupported_version", type: 5 }));
  await assert.rejects(hub.status("ex-1"), { message: "bad (400): a [2Jb", status: 400, refusal: "unsupported_version", type: "" });
  assert.equal(requests.length, 1);
});

test("stop does not wait", async (t) => {
  const { hub, clock, body } = await rig(t, ...Array<Answer>(8).fill(reply(503, {}, { "Retry-After": "20" })), ok);
  await hub.stop("ex-1", { reason: "\ud800".repeat(400) });
  assert.ok(Math.max(...clock.sleeps) <= 250);
  assert.equal(body(0).reason, "?".repeat(300));
});

test("another server's 200 is no stop", async (t) => {
  for (const body of ["", "<html>", { ok: true }, " ".repeat(8 << 20) + JSON.stringify(running)]) {
    await assert.rejects((await rig(t, reply(200, body))).hub.stopAll(), ReplyError);
  }
});

test("follows no redirect", async (t) => {
  const { hub, requests } = await rig(t, reply(307, "", { Location: "/elsewhere" }), ok);
  await assert.rejects(hub.status("ex-1"), /not followed/);
  assert.equal(requests.length, 1);
});

test("an id is one segment", async (t) => {
  const { hub, requests } = await rig(t, ok);
  await hub.status("../a?b#é");
  assert.equal(requests[0]?.path, "/v1/executions/..%2Fa%3Fb%23%C3%A9");
  for (const id of ["", ".", ".."]) await assert.rejects(hub.stop(id), TypeError);
});

test("a silent server times out", async (t) => {
  const { address } = await rig(t, silent);
  await assert.rejects(new Client(address, { timeoutMs: 10, retryForMs: 0 }).capabilities(), { name: "UnreachableError", message: /timed out/ });
});

test("a signal ends a call with its reason", async (t) => {
  const caller = new AbortController();
  const { hub, requests } = await rig(t, ok, () => {
    caller.abort(new Error("enough"));
  });
  await assert.rejects(hub.wait("ex-1", { signal: caller.signal }), { message: "enough" });
  assert.equal(requests.length, 2);
});

test("a mandate goes as it was written", async (t) => {
  const mandate = '{ "agent":"agent:é", "allowedProviders": [], "x-n": 1.50 }';
  const { hub, requests, body } = await rig(t, ok);
  await hub.start("soup", { recipeHash, mandate: "\uFEFF" + mandate });
  assert.ok(requests[0]?.body.includes(":" + mandate));
  assert.equal(body(0).requestedBy, "agent:é");
});

test("bad arguments send nothing", async (t) => {
  const { hub, requests } = await rig(t, ok);
  for (const mandate of ["", "mandate.json", '{}, "servings": 9']) await assert.rejects(hub.start("soup", { mandate }), TypeError);
  await assert.rejects(hub.start("soup", { idempotencyKey: "two words" }), TypeError);
  await assert.rejects(hub.start("soup", { allergenBlock: ["milk"] } as never), /no option "allergenBlock"/);
  await assert.rejects(hub.dryRun("soup", { servings: NaN }), TypeError);
  for (const no of [false, { confirm: "no" }, { confirm: undefined }, { confirmed: false }]) await assert.rejects(hub.resume("ex-1", 1, no as never), TypeError);
  assert.deepEqual(requests, []);
  for (const address of ["hub.example", "ftp://hub.example", "http://u:p@hub.example", "http://hub.example?", "http://"]) {
    assert.throws(() => new Client(address), /no user/);
  }
  assert.throws(() => new Client(undefined, { token: "secret\n" }), TypeError);
});

test("resume carries the seq and readings", async (t) => {
  const { hub, requests, body } = await rig(t, ok);
  await hub.resume("ex-1", 4, { readings: [{ value: 74, unit: "degC" }] });
  assert.deepEqual([requests[0]?.headers["if-match"], body(0)], ['"4"', { readings: [{ value: 74, unit: "degC" }] }]);
});

test("a no goes only to a hub", async (t) => {
  const { hub, requests, body } = await rig(t, ok, reply(200, { ...running, "x-hub-recipe": "soup" }));
  await assert.rejects(hub.resume("ex-1", 1, { confirm: false }), /no for a yes/);
  assert.equal(requests.length, 1);
  await hub.resume("ex-1", 1, { confirm: false });
  assert.deepEqual(body(2), { confirm: false });
});

test("events come once across connections", async (t) => {
  const { hub, requests } = await rig(
    t,
    stream('id: 8\n\ndata: {"id": "h", "type": "cookwala.device.heartbeat"}\n\n'),
    stream(": remark\n\n" + event(9) + event(10).slice(0, -1)),
    reply(503),
    stream([8, 9, 10, 11].map(event).join("").replaceAll("\n", "\r\n")),
  );
  assert.deepEqual((await collect(hub.events(), (e) => e.id === "11")).map((e) => e.id), ["9", "10", "11"]);
  assert.deepEqual(requests.map((r) => r.headers["last-event-id"]), [undefined, "8", "9", "9"]);
});

test("a stream that falls silent is opened again", async (t) => {
  const { hub } = await rig(t, (response) => response.writeHead(200, eventStream).write(event(1)), stream(event(2)));
  const timers = t.mock.method(globalThis, "setTimeout");
  const events = hub.events();
  await events.next();
  const second = events.next();
  await new Promise(setImmediate);
  const watchdog = timers.mock.calls.filter((call) => call.arguments[1] === 15_000).at(-1);
  (watchdog?.arguments[0] as () => void)();
  assert.equal((await second).value?.id, "2");
  await events.return();
});

test("events end with an error", async (t) => {
  await assert.rejects(collect((await rig(t, stream(event(1)), drop)).hub.events()), UnreachableError);
  await assert.rejects(collect((await rig(t, reply(200, "<html>\n\n"))).hub.events()), ReplyError);
  await assert.rejects(collect((await rig(t, stream("data: " + "a".repeat(1 << 20)))).hub.events()), /limit/);
});

test("watch polls where there are no events", async (t) => {
  const { hub } = await rig(t, ok, reply(404), ok, reply(200, { ...running, state: "completed", seq: 2 }));
  assert.deepEqual((await collect(hub.watch("ex-1"))).map((s) => s.state), ["running", "completed"]);
});
