import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { CookwalaError } from "cookwala";
import { type Conditions, DocumentError, type DocumentInput, dryRun, loadDryRun, ModuleError } from "cookwala/dryrun";

const { COOKWALA: program = "cookwala", COOKWALA_CHECKOUT: checkout = "../.." } = process.env;
const now = "2026-10-01T12:00:00Z";
const bundled = (...path: string[]) => join(checkout, "internal/cookbook", ...path);
const [soupFile, robotFile] = [bundled("recipes/tomato-soup.cookwala.json"), bundled("devices/kitchen-robot.json")];
const [soup, robot] = [readFileSync(soupFile, "utf8"), readFileSync(robotFile, "utf8")];

async function same(recipe: string, device: string, conditions: Conditions, flags: string[]) {
  // A data folder that is not there has no household, whose rules would apply.
  const native = spawnSync(program, ["dryrun", recipe, "--device", device, "--json", "--now", now, "--data", "no-data", ...flags], { encoding: "utf8" });
  assert.ok(native.stdout, native.error ?? native.stderr);
  const plan = await dryRun(readFileSync(recipe), readFileSync(device), { ...conditions, now });
  assert.deepEqual(plan, JSON.parse(native.stdout), `${recipe} on ${device} ${flags.join(" ")}`);
  return plan.state;
}

test("it equals the command on every bundled recipe and device, with and without a person", async () => {
  const states = new Set<string>();
  for (const recipe of readdirSync(bundled("recipes"))) {
    for (const device of readdirSync(bundled("devices"))) {
      for (const humanPresent of [false, true]) {
        states.add(await same(bundled("recipes", recipe), bundled("devices", device), { humanPresent }, humanPresent ? ["--human-present"] : []));
      }
    }
  }
  assert.deepEqual([...states].sort(), ["accepted", "refused"]);
});

test("each condition is its flag", async () => {
  const cases: [string, string, Conditions, string][] = [
    ["tomato-soup", "kitchen-robot", { servings: 400 }, "--servings=400"],
    ["poached-eggs", "kitchen-robot", { allergenBlocks: ["egg"] }, "--block-allergen=egg"],
    ["poached-eggs", "kitchen-robot", { vulnerable: true }, "--vulnerable"],
    ["steel-cut-oats", "kitchen-robot", { altitudeM: 6000 }, "--altitude=6000"],
    ["tomato-soup", "plain-hob", { noModel: true }, "--no-model"],
  ];
  for (const [recipe, device, conditions, flag] of cases) {
    await same(bundled("recipes", `${recipe}.cookwala.json`), bundled("devices", `${device}.json`), { humanPresent: true, ...conditions }, ["--human-present", flag]);
  }
});

test("text, bytes and values give one plan", async () => {
  const plan = await dryRun(soup, robot, { now: new Date(now) });
  for (const recipe of [JSON.parse(soup) as object, new TextEncoder().encode(soup).buffer, Buffer.from(`\ufeff${soup}`, "utf16le")]) {
    assert.deepEqual(await dryRun(recipe, robot, { now }), plan);
  }
});

test("a bad document is a typed error, and the module goes on", async () => {
  const loop: Record<string, unknown> = {};
  loop.loop = loop;
  const bad = ["", "{", "[]", '{"a": 1, "a": 2}', "[".repeat(100_000), " ".repeat(20 << 20) + "{}", new Uint8Array([0xc3, 0x28]), loop, { tempC: NaN }, undefined];
  for (const input of bad as DocumentInput[]) {
    await assert.rejects(dryRun(input, robot), (e) => e instanceof DocumentError && e instanceof CookwalaError && e.document === "recipe");
    await assert.rejects(dryRun(soup, input), (e) => e instanceof DocumentError && e.document === "device");
  }
  await assert.rejects(dryRun('{\n  "process": {"nodes": 3}\n}', robot), { line: 2, pointer: "/process/nodes" });
  assert.equal((await dryRun(soup, robot, { humanPresent: true })).state, "accepted");
});

test("a bad condition is never taken for none", async () => {
  for (const conditions of [{ allergenBlock: ["egg"] }, { allergenBlocks: "egg" }, { servings: 0 }, { servings: NaN }, { altitudeM: 9000 }, { now: "noon" }]) {
    await assert.rejects(dryRun(soup, robot, conditions as Conditions), TypeError);
  }
});

test("the module can be given as an ArrayBuffer", async () => {
  const { buffer } = new Uint8Array(readFileSync(join(checkout, "internal/site/module/cookwala.wasm.gz")));
  const own = await loadDryRun(buffer);
  assert.equal((await own(soup, robot, { humanPresent: true })).state, "accepted");
});

test("a module that is missing or is not one is a typed error", async () => {
  await assert.rejects(loadDryRun(new URL("missing.wasm.gz", import.meta.url)), ModuleError);
  await assert.rejects(loadDryRun(new TextEncoder().encode("<html>")), ModuleError);
});
