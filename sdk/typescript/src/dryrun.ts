// The dry run of `cookwala dryrun`, with no hub: the same Go code, as WebAssembly.
// The build puts the module and Go's runtime beside this file. The runtime defines `Go`.
import "./wasm/wasm_exec.js";

import { CookwalaError } from "./errors.js";
import type { Plan } from "./types.js";

/** JSON as text, as the bytes of a file, or as a value. Only the first two keep their lines and columns. */
export type DocumentInput = string | Uint8Array | ArrayBuffer | object;

/** The flags of `cookwala dryrun`. */
export interface Conditions {
  /** A person is within reach throughout. */
  humanPresent?: boolean;
  /** No step may be verified by an estimate. */
  noModel?: boolean;
  /** A diner is very young, old, pregnant or ill. */
  vulnerable?: boolean;
  /** The recipe's own yield, if left out. */
  servings?: number;
  allergenBlocks?: readonly string[];
  /** From -500 to 6000. */
  altitudeM?: number;
  /** The time against which calibrations are judged, if not the present. */
  now?: Date | string;
}

interface Problem {
  file: "recipe" | "device" | "options";
  line?: number;
  column?: number;
  pointer: string;
  suggestion?: string;
}

/** A recipe or a manifest cannot be read. A refusal is no error: it is in the plan. */
export class DocumentError extends CookwalaError {
  override name = "DocumentError";
  /** Both count from 1. */
  readonly line: number | undefined;
  readonly column: number | undefined;
  /** A JSON pointer to what is wrong; empty for the whole document. */
  readonly pointer: string;
  readonly suggestion: string | undefined;

  constructor(
    readonly document: "recipe" | "device",
    message: string,
    place: Partial<Problem> = {},
  ) {
    super(message);
    this.line = place.line;
    this.column = place.column;
    this.pointer = place.pointer ?? "";
    this.suggestion = place.suggestion;
  }
}

/** The WebAssembly module could not be loaded, or failed. The next call tries afresh. */
export class ModuleError extends CookwalaError {
  override name = "ModuleError";

  constructor(what: string, cause: unknown) {
    super(`the dry run's module ${what}: ${cause instanceof Error ? cause.message : String(cause)}`, { cause });
  }
}

/** It rejects with a `DocumentError`, a `ModuleError`, or a `TypeError` for a bad condition. */
export type DryRun = (recipe: DocumentInput, device: DocumentInput, conditions?: Conditions) => Promise<Plan>;

interface Exports {
  dryRun(recipe: Uint8Array, device: Uint8Array, options: string): string;
}

const scope = globalThis as unknown as {
  Go: new () => { importObject: WebAssembly.Imports; run(instance: WebAssembly.Instance): Promise<void> };
  cookwalaModule?: Exports;
};

async function read(address: URL | string): Promise<Uint8Array<ArrayBuffer>> {
  if (String(address).startsWith("file:")) {
    // In a variable, the name is left alone by bundlers for browsers.
    const name = "node:fs/promises";
    const fs = (await import(/* webpackIgnore: true */ /* @vite-ignore */ name)) as { readFile(path: URL): Promise<Uint8Array<ArrayBuffer>> };
    return fs.readFile(new URL(address));
  }
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${String(address)} answered ${String(response.status)}`);
  return new Uint8Array(await response.arrayBuffer());
}

async function compile(source: URL | string | Uint8Array | ArrayBuffer): Promise<WebAssembly.Module> {
  const code = source instanceof Uint8Array || source instanceof ArrayBuffer ? new Uint8Array(source) : await read(source);
  // Some servers have the browser unzip a .gz file, and some do not.
  if (code[0] !== 0x1f) return WebAssembly.compile(code);
  return WebAssembly.compile(await new Response(new Blob([code]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

async function start(module: WebAssembly.Module): Promise<Exports> {
  const go = new scope.Go();
  // It has set the global by the time that it first waits.
  const ended = go.run(await WebAssembly.instantiate(module, go.importObject));
  const exports = scope.cookwalaModule;
  delete scope.cookwalaModule;
  if (exports) return exports;
  await ended;
  throw new Error("it is not Cookwala's");
}

function bytesOf(name: "recipe" | "device", input: DocumentInput): Uint8Array {
  if (input instanceof ArrayBuffer) return new Uint8Array(input);
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  // JSON would have null in its place, and a limit of NaN would pass for none.
  const finite = (key: string, value: unknown) => {
    if (typeof value === "number" && !Number.isFinite(value)) throw new RangeError(`${key} is ${String(value)}`);
    return value;
  };
  try {
    return new TextEncoder().encode(typeof input === "string" ? input : JSON.stringify(input, finite));
  } catch (cause) {
    throw new DocumentError(name, `${name}: cannot be written as JSON: ${String(cause)}`);
  }
}

/**
 * Loads the module, which is about 3 MB, and returns its dry run. The source is the
 * package's own file unless another address, or the file's bytes, is given.
 */
export async function loadDryRun(source: URL | string | Uint8Array | ArrayBuffer = new URL("./wasm/cookwala.wasm.gz", import.meta.url)): Promise<DryRun> {
  const unloaded = (cause: unknown) => Promise.reject(new ModuleError("did not load", cause));
  const module = await compile(source).catch(unloaded);
  let running: Exports | undefined = await start(module).catch(unloaded);

  return async (recipe, device, conditions = {}) => {
    const inputs = [bytesOf("recipe", recipe), bytesOf("device", device), JSON.stringify(conditions)] as const;
    let answer: { result?: Plan; problem?: Problem; error?: string };
    try {
      running ??= await start(module);
      answer = JSON.parse(running.dryRun(...inputs)) as typeof answer;
    } catch (cause) {
      // Go cannot recover from the end of the host's stack or memory, so it is started again.
      running = undefined;
      throw new ModuleError("failed", cause);
    }
    const { result, problem, error = "" } = answer;
    if (result) return result;
    if (!problem) throw new ModuleError("failed", error);
    throw problem.file === "options" ? new TypeError(error) : new DocumentError(problem.file, error, problem);
  };
}

let loaded: Promise<DryRun> | undefined;

/** Says whether a device can cook a recipe, and how. The first call loads the module. */
export const dryRun: DryRun = async (recipe, device, conditions) => {
  loaded ??= loadDryRun().catch((error: unknown) => {
    loaded = undefined;
    throw error;
  });
  return (await loaded)(recipe, device, conditions);
};
