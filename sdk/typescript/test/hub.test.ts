// Against the real hubs that .ci/sdk starts.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Client, RefusalError, type AgentMandate, type CloudEvent, type State } from "cookwala";
import { collect, env, FakeClock, serve, type Received } from "./rig.js";

const [address, token] = [env("COOKWALA_HUB"), env("COOKWALA_HUB_TOKEN")];
const hub = new Client(address, { token });
const present = { humanPresent: true };

const relay = ({ method, path, headers, body }: Received) =>
  fetch(address + path, { method, headers: headers as Record<string, string>, body: body || null });

async function countRuns(): Promise<number> {
  const page = await relay({ method: "GET", path: "/v1/executions?limit=500", headers: { authorization: `Bearer ${token}` }, body: "" });
  return ((await page.json()) as { executions: unknown[] }).executions.length;
}

test("reads", async () => {
  assert.equal((await hub.safetyLimits()).kind, "SafetyLimits");
  assert.ok((await hub.recipes()).includes("tomato-soup"));
  const soup = await hub.recipe("tomato-soup");
  assert.equal(await hub.recipeHash(soup), await hub.recipeHash("tomato-soup"));
  assert.equal((await hub.dryRun(soup, { ...present, device: await hub.capabilities() })).state, "accepted");
  assert.equal((await hub.dryRun("tomato-soup", { ...present, allergenBlocks: ["milk"] })).refusal?.reason, "allergen_block");
});

test("a refusal", async () => {
  const refusal: unknown = await hub.start("tomato-soup", { ...present, allergenBlocks: ["milk"] }).catch((e: unknown) => e);
  assert.ok(refusal instanceof RefusalError && refusal.remedy);
  assert.deepEqual([refusal.reason, refusal.status.state], ["allergen_block", "refused"]);
});

test("problems", async () => {
  await assert.rejects(hub.status("no/such run"), { name: "ProblemError", status: 404, title: "not-found" });
  await assert.rejects(new Client(address).recipes(), { name: "ProblemError", status: 401 });
});

test("a start whose replies are lost cooks once", async (t) => {
  const made: string[] = [];
  const lossy = await serve(t, async (response, request) => {
    const answer = await relay(request);
    const text = await answer.text();
    if (request.path === "/v1/executions" && made.push((JSON.parse(text) as { id: string }).id) < 3) return response.destroy();
    return response.writeHead(answer.status).end(text);
  });
  const before = await countRuns();
  const { id } = await new Client(lossy.address, { token, clock: new FakeClock() }).start("tomato-soup", present);
  for await (const status of hub.watch(id)) {
    if (status.state === "needs_human") await hub.resume(id, status.seq);
  }
  assert.deepEqual([made, await countRuns(), (await hub.log(id)).outcome], [[id, id, id], before + 1, "served"]);

  const replay = (client: Client) => collect(client.events({ subject: id, after: "0" }), (e: CloudEvent) => e.type === "cookwala.execution.completed");
  const events = await replay(hub);
  assert.deepEqual(events.map((e) => e.cookwalaseq), [...Array((await hub.wait(id)).seq + 1).keys()]);

  // Each connection is cut after its place, its heartbeat and one event.
  const cutting = await serve(t, async (response, request) => {
    const reader = (await relay(request)).body?.pipeThrough(new TextDecoderStream()).getReader();
    let text = "";
    while (text.split("\n\n").length < 4) text += (await reader?.read())?.value ?? assert.fail("the stream ended");
    await reader?.cancel();
    response.writeHead(200, { "Content-Type": "text/event-stream" }).end(text.split("\n\n", 3).join("\n\n") + "\n\nid: 99999\nda");
  });
  assert.deepEqual(await replay(new Client(cutting.address, { token, clock: new FakeClock() })), events);
  assert.equal(cutting.requests.length, events.length);
});

test("an agent under a mandate", async () => {
  const agent = new Client(address, { token: env("COOKWALA_AGENT_TOKEN") });
  const mandate = readFileSync(env("COOKWALA_MANDATE"), "utf8");
  assert.ok((await agent.checkMandate(JSON.parse(mandate) as AgentMandate, "start_cooking")).allowed);
  assert.ok((await agent.checkMandate(mandate, "order_groceries", { amount: "1.00" })).reasons.includes("scope_missing"));
  await assert.rejects(agent.start("tomato-soup", { ...present, mandate: mandate.replace("start_cooking", "plan_meals") }), RefusalError);
  const { id } = await agent.start("tomato-soup", { ...present, mandate });
  await new Client(address).stop(id, { reason: "without a token" });
  assert.equal((await agent.wait(id)).state, "stopped");
});

test("pause, resume and stop over TLS", async () => {
  const slow = new Client(env("COOKWALA_SLOW_HUB"));
  const { id } = await slow.start("tomato-soup", present);
  const seqAt = async (state: State) => (await collect(slow.watch(id), (s) => s.state === state)).at(-1)?.seq ?? NaN;
  await seqAt("running");
  await slow.pause(id);
  const seq = await seqAt("paused");
  await assert.rejects(slow.resume(id, seq - 1), { status: 412 });
  await slow.resume(id, seq);
  assert.equal((await slow.stopAll())?.id, id);
  assert.equal((await slow.wait(id)).state, "stopped");
  assert.equal(await slow.stopAll(), undefined);
});

test("an untrusted certificate is not retried", () => {
  const program = `import { Client } from "cookwala";
    const clock = { now: () => 0, sleep: () => process.exit(1) };
    await new Client(process.argv[1], { clock }).capabilities().catch((e) => console.log(e.name, e.untrusted));`;
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", program, env("COOKWALA_SLOW_HUB")], { env: {}, encoding: "utf8" });
  assert.equal(output, "UnreachableError true\n");
});
