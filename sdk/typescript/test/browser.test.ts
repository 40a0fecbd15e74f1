import assert from "node:assert/strict";
import { spawn, spawnSync, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { test, type TestContext } from "node:test";
import { env, serve } from "./rig.js";

const page = (hub: string) => `<!doctype html><script type="module">
  import { Client } from "/index.js";
  async function cook() {
    const hub = new Client("${hub}", { retryForMs: 0 });
    const refusal = await hub.start("tomato-soup", { humanPresent: true, allergenBlocks: ["milk"] }).catch((e) => e);
    const { id } = await hub.start("tomato-soup", { humanPresent: true });
    for await (const event of hub.events({ subject: id, after: "0" })) {
      if (event.data.state === "needs_human") await hub.resume(id, event.data.seq);
      if (event.data.state === "completed") break;
    }
    const redirect = await new Client(location.origin).recipes().catch((e) => e);
    return [refusal.reason, (await hub.log(id)).outcome, redirect.name].join();
  }
  fetch("/result", { method: "POST", body: await cook().catch(String) });
</script>`;

function run(t: TestContext, program: string, args: string[]): ChildProcess {
  const child = spawn(program, args, { env: { ...process.env, COOKWALA_HUB_TOKEN: "" }, stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(child, "exit");
  t.after(() => (child.kill(), exited));
  return child;
}

const missing = spawnSync("chromium", ["--version"]).error && !process.env.CI && "Chromium is not on PATH";

test("a page of another origin cooks", { skip: missing }, async (t) => {
  let hub = "";
  let report: (result: string) => void;
  const result = new Promise<string>((resolve) => (report = resolve));
  const site = await serve(t, (response, { path, body }) => {
    if (path === "/result") report(body);
    if (path.startsWith("/v1/")) return response.writeHead(307, { Location: "/" }).end();
    if (!path.endsWith(".js")) return response.writeHead(200, { "Content-Type": "text/html" }).end(page(hub));
    return response.writeHead(200, { "Content-Type": "text/javascript" }).end(readFileSync(`node_modules/cookwala/dist/${basename(path)}`));
  });
  const scratch = resolve(mkdtempSync("browser-"));
  const server = run(t, env("COOKWALA"), ["hub", "--data", `${scratch}/hub`, "--port", "0", "--speed", "max", "--cors", site.address]);
  hub = /http:\/\/[\d.:]+\d/.exec(String(await once(server.stdout ?? server, "data")))?.[0] ?? "";
  run(t, "chromium", [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
    "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", `--user-data-dir=${scratch}/profile`,
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []), site.address,
  ]);
  assert.equal(await result, "allergen_block,served,ProblemError");
});
