import { ProblemError, ReplyError, UnreachableError } from "./errors.js";
import { tryObject } from "./json.js";
import { Backoff, steady, systemClock, type Clock, type Pace } from "./retry.js";

export interface ClientOptions {
  /** A bearer token, sent with every call. */
  token?: string | undefined;
  /** How long after a call's first attempt another may begin. 30 s by default; 0 means one attempt. */
  retryForMs?: number;
  /** The most that one attempt may take. 20 s by default, and never over 4 s for a stop. */
  timeoutMs?: number;
  /** In place of the platform's, for instance to trust a hub's own certificate. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  clock?: Clock;
}

/** One request, however many times it is sent. */
export interface Call {
  method: "GET" | "POST";
  path: string;
  headers?: Record<string, string>;
  body?: string | undefined;
  pace?: Pace;
  signal?: AbortSignal | undefined;
}

const mediaType = "application/vnd.cookwala+json";
const maxReply = 8 << 20;
const maxProblem = 64 << 10;
const longestTimer = 2 ** 31 - 1;

export const fitsHeader = (text: string) => /^[!-~]*$/.test(text);

/** Uses getRandomValues since randomUUID is missing from pages served over plain HTTP. */
export function randomText(length: number): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(length)), (byte) => (byte % 32).toString(32)).join("");
}

/** Makes an id one segment of a path. A URL has no spelling of "." or ".." that is not a move. */
export function segment(id: string): string {
  if (!id || id === "." || id === "..") throw new TypeError(`${JSON.stringify(id)} is not an id`);
  return encodeURIComponent(id);
}

/** One try at a call, which ends when the caller aborts or its time runs out. */
export class Attempt {
  readonly #controller = new AbortController();
  readonly #caller: AbortSignal | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly signal = this.#controller.signal;

  constructor(caller: AbortSignal | undefined) {
    caller?.throwIfAborted();
    this.#caller = caller;
    caller?.addEventListener("abort", this.end);
  }

  /** Gives it this long from now. */
  allow(ms: number): void {
    this.hold();
    const expire = () => {
      this.#controller.abort(new Error(`timed out after ${String(ms / 1000)} s`));
    };
    this.#timer = setTimeout(expire, Math.min(ms, longestTimer));
  }

  /** Stops the count. */
  hold(): void {
    clearTimeout(this.#timer);
  }

  /** Lets go of the connection. */
  readonly end = (): void => {
    this.hold();
    this.#caller?.removeEventListener("abort", this.end);
    this.#controller.abort();
  };
}

export class Transport {
  readonly clock: Clock;
  readonly #base: string;
  readonly #token: string;
  readonly #retryForMs: number;
  readonly #timeoutMs: number;
  readonly #fetch: NonNullable<ClientOptions["fetch"]>;

  constructor(address: string, options: ClientOptions) {
    this.#base = baseOf(address);
    this.#token = options.token ?? "";
    this.#retryForMs = options.retryForMs ?? 30_000;
    this.#timeoutMs = options.timeoutMs ?? steady.timeoutMs;
    // A browser's fetch fails if it is called as another object's method.
    const send = options.fetch;
    this.#fetch = (url, init) => (send ?? fetch)(url, init);
    this.clock = options.clock ?? systemClock;
    if (!fitsHeader(this.#token)) throw new TypeError("the token has a space, a line break or a character that is not ASCII");
    if (!(this.#retryForMs >= 0 && this.#timeoutMs > 0)) throw new TypeError("retryForMs has to be 0 or more, and timeoutMs more than 0");
  }

  backoff(pace: Pace): Backoff {
    return new Backoff(this.clock, pace, this.#retryForMs);
  }

  /** Returns the body of the first successful reply, or undefined for a 204. */
  async send(call: Call): Promise<string | undefined> {
    const pace = call.pace ?? steady;
    if (call.method === "POST") call = { ...call, headers: { "Idempotency-Key": randomText(26), ...call.headers } };
    const backoff = this.backoff(pace);
    for (;;) {
      const attempt = new Attempt(call.signal);
      attempt.allow(pace === steady ? this.#timeoutMs : Math.min(this.#timeoutMs, pace.timeoutMs));
      try {
        const response = await this.open(call, attempt);
        return response.status === 204 ? undefined : await readText(response, maxReply);
      } catch (error) {
        attempt.end();
        await backoff.after(error, call.signal);
      } finally {
        attempt.end();
      }
    }
  }

  /** Makes one attempt, and returns the reply if it is a success. */
  async open(call: Call, attempt: Attempt): Promise<Response> {
    const headers: Record<string, string> = { Accept: `${mediaType}, application/json, application/problem+json`, ...call.headers };
    if (call.body !== undefined) headers["Content-Type"] = mediaType;
    if (this.#token) headers.Authorization = `Bearer ${this.#token}`;
    // A redirect would take the token and the request to a place that nobody chose.
    const init: RequestInit = { method: call.method, headers, body: call.body ?? null, redirect: "manual", signal: attempt.signal };
    const response = await this.#fetch(this.#base + call.path, init).catch(unreachable);
    if (!response.ok) throw await readProblem(response);
    return response;
  }
}

function baseOf(address: string): string {
  // The address is not quoted, as it may hold a password.
  const unfit = new TypeError("a hub's address is a URL such as https://hub.local:7878, with no user, query or fragment");
  let url: URL;
  try {
    url = new URL(address);
  } catch {
    throw unfit;
  }
  if (!/^https?:$/.test(url.protocol) || url.username || url.password || /[?#]/.test(address)) throw unfit;
  return url.href.replace(/\/+$/, "");
}

function unreachable(cause: unknown): never {
  throw new UnreachableError(cause);
}

/** Yields a body as it comes. Safari cannot iterate over a stream. */
export async function* chunksOf(response: Response): AsyncGenerator<Uint8Array, void> {
  const reader = response.body?.getReader();
  while (reader) {
    const { done, value } = await reader.read().catch(unreachable);
    if (done) return;
    yield value;
  }
}

async function readText(response: Response, limit: number): Promise<string> {
  const decoder = new TextDecoder();
  let text = "";
  let size = 0;
  for await (const chunk of chunksOf(response)) {
    if ((size += chunk.length) > limit) throw new ReplyError(`the reply is over the limit of ${String(limit >> 20)} MiB`);
    text += decoder.decode(chunk, { stream: true });
  }
  return text + decoder.decode();
}

async function readProblem(response: Response): Promise<ProblemError> {
  // A proxy's error page is no problem document, and its status code still counts.
  const problem = { title: response.statusText, detail: "", ...tryObject(await readText(response, maxProblem).catch(() => "")) };
  if (response.type === "opaqueredirect" || (response.status < 400 && response.headers.has("Location"))) {
    problem.detail = "a redirect is not followed; give the hub's own address";
  }
  const header = response.headers.get("Retry-After") ?? "";
  const wait = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return new ProblemError(response.status, problem, wait > 0 ? wait : 0);
}
