// Lists and calls every tool with the official client, which checks each result
// against its tool's output schema. The arguments are the program and a transport.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const require = createRequire(join(process.env.COOKWALA_MCP_CLIENT, "index.js"));
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");

const [program, way] = process.argv.slice(2);

async function connect(transport) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  return client;
}

function greetingOf(transport) {
  return new Promise((resolve) => {
    let text = "";
    transport.stderr.on("data", (more) => {
      text += more;
      const found = /Hub: +(\S+)\n.*token: (\S+)\n.*token: (\S+)\n.*Mandate: +(.+)\n/.exec(text);
      if (found) resolve({ hub: found[1], owner: found[2], agent: found[3], mandate: found[4] });
    });
  });
}

const stdio = new StdioClientTransport({ command: program, args: ["mcp", "--demo", "--speed", "max"], stderr: "pipe" });
const [home, demo] = await Promise.all([greetingOf(stdio), connect(stdio)]);
const client = await {
  demo: () => demo,
  stdio: () => connect(new StdioClientTransport({
    command: program, args: ["mcp", "--hub", home.hub, "--mandate", home.mandate], env: { COOKWALA_HUB_TOKEN: home.agent },
  })),
  http: () => connect(new StreamableHTTPClientTransport(new URL("/v1/mcp", home.hub), {
    requestInit: { headers: { Authorization: `Bearer ${home.agent}`, "Cookwala-Mandate": readFileSync(home.mandate, "base64") } },
  })),
}[way]();

const { tools } = await client.listTools();
const uncalled = new Set(tools.map((tool) => tool.name));
for (const tool of tools) assert(tool.outputSchema && tool.annotations && tool.description, tool.name);

async function call(name, args = {}) {
  assert(tools.some((tool) => tool.name === name), `${name} is not listed`);
  const result = await client.callTool({ name, arguments: args });
  assert(!result.isError, `${name}: ${result.content[0].text}`);
  uncalled.delete(name);
  return result.structuredContent;
}

async function asOwner(path, headers = {}) {
  const reply = await fetch(home.hub + path, {
    method: "POST", headers: { Authorization: `Bearer ${home.owner}`, "Idempotency-Key": randomUUID(), ...headers },
  });
  assert(reply.ok, await reply.text());
}

const { recipes: [{ id }] } = await call("search_recipes", { query: "tomato soup" });
const { hash, recipe } = await call("get_recipe", { id, lang: "ar" });
assert.deepEqual(Object.keys(recipe.text), ["ar"]);
for (const node of recipe.process.nodes) assert.equal((await call("explain_step", { recipe_id: id, node: node.id })).op, node.op);
assert.equal((await call("dry_run", { recipe_id: id, human_present: true })).state, "accepted");
assert.equal((await call("dry_run", { recipe_id: id, device: "probe-oven" })).state, "refused");
assert((await call("list_operations")).operations.some((op) => op.id === "cw.op.simmer"));
assert.equal((await call("check_envelope", { op: "cw.op.simmer", readings: [{ t: 0, tempC: 90 }, { t: 9, tempC: 130 }] })).envelopeOk, false);
assert.equal((await call("parse_sms", { text: "OFFER 20KG RICE A" })).kg, 20);

const { mandate } = await call("get_mandate");
const provider = mandate.allowedProviders[0];
assert.deepEqual((await call("check_mandate", { action: "order_groceries", amount: "15.01", provider })).reasons, ["over_cap"]);
assert((await call("check_mandate", { mandate, action: "order_groceries", amount: 15, provider })).allowed);
assert.match(JSON.stringify((await call("get_constraints")).constraints), /lupin/);

const { quotes } = await call("ask_quotes");
const order = await call("place_order", { quote_id: quotes[0].id });
assert.equal((await call("get_order", { order_id: order.id })).state, "placed");
assert.equal((await call("cancel_order", { order_id: order.id })).state, "canceled");

let run = await call("start_run", { recipe_id: id, recipe_hash: hash, human_present: true });
while (!["completed", "failed", "stopped", "refused"].includes(run.state)) {
  if (run.state === "needs_human") await asOwner(`/v1/executions/${run.id}/resume`, { "If-Match": `${run.seq}` });
  run = await call("watch_run", { run_id: run.id, after_seq: run.seq });
}
assert.equal(run.state, "completed");
run = await call("start_run", { recipe_id: id, human_present: true });
assert.match((await call("stop_run", { run_id: run.id })).state, /^stop/);

const request = await call("open_mission", { wish: "dinner for 2 tomorrow at 19:30, under 10 USD" });
assert.equal(request.state, "awaiting_approval");
await asOwner(`/cookwala/household/mission-requests/${request.id}/approve`);
assert.equal((await call("get_mission", { request_id: request.id })).state, "opened");

assert.deepEqual([...uncalled], []);
console.log(`called ${tools.length} tools`);
await client.close();
await demo.close();
