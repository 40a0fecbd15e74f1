import { CookwalaError, RefusalError, ReplyError } from "./errors.js";
import { follow, heartbeat } from "./events.js";
import { readReply, readStatus, stringify, textOf, tryObject, withDocuments } from "./json.js";
import { urgent } from "./retry.js";
import { fitsHeader, randomText, segment, Transport, type Call, type ClientOptions } from "./transport.js";
import { CORE_VERSION, FINAL_STATES } from "./types.js";
import type {
  AgentMandate, Capabilities, CloudEvent, ExecuteRequest, ExecutionLog, ExecutionStatus,
  MandateDecision, Measurement, Plan, Recipe, SafetyLimits, StopRequest,
} from "./types.js";

export interface CallOptions {
  /** Ends the call, which then throws the signal's reason. It does not stop a run. */
  signal?: AbortSignal | undefined;
}

export interface DryRunOptions extends CallOptions {
  /** The id of a device or a preset, or a manifest. The hub's own by default. */
  device?: string | Capabilities;
  humanPresent?: boolean;
  /** False rules out estimates as a way to verify a step. */
  allowModel?: boolean;
  servings?: number;
  allergenBlocks?: string[];
}

export interface StartOptions extends CallOptions {
  /** The revision to cook. By default it is the one that the hub holds now. */
  recipeHash?: string;
  /** A signed mandate, or its text, which is sent as it stands. */
  mandate?: AgentMandate | string;
  /** The mandate's agent by default, or else "person:local". */
  requestedBy?: string;
  servings?: number;
  serveBy?: string;
  allergenBlocks?: string[];
  /** Only a simulated device takes a request's word for this. */
  humanPresent?: boolean;
  /** Asks for the stricter limit on eggs. */
  vulnerable?: boolean;
  /** The id of the one of the hub's devices that is to cook. */
  device?: string;
  /** Set this and idempotencyKey to repeat a start after your own program restarts. */
  id?: string;
  idempotencyKey?: string;
}

export interface ResumeOptions extends CallOptions {
  /** False means no, or not yet. */
  confirm?: boolean;
  /** A yes takes one for each of the question's measures. */
  readings?: Measurement[];
}

export interface StopOptions extends CallOptions {
  reason?: string;
}

export interface EventOptions extends CallOptions {
  /** Keeps to the events of one run. */
  subject?: string;
  /** The id of the last event seen, or "0" to replay all. By default they begin when the loop does. */
  after?: string;
}

export interface MandateQuestion extends CallOptions {
  /** The token's actor by default, or else the mandate's agent. */
  agent?: string;
  /** A decimal such as "12.50". */
  amount?: string;
  currency?: string;
  provider?: string;
}

const pollEveryMs = 500;

const executionPath = (id: string) => `/v1/executions/${segment(id)}`;

/** Types do not reach a caller in JavaScript, and a misspelt allergen block or "no" must not be dropped. */
function noOthers(others: object): void {
  const [name] = Object.keys(others);
  if (name !== undefined) throw new TypeError(`there is no option ${JSON.stringify(name)}`);
}

/**
 * Talks to one hub. After a network error, a 429 or a 5xx, a call is sent again
 * under the same idempotency key, so a run starts once however many replies go missing.
 */
export class Client {
  readonly #transport: Transport;

  /** The address is the hub's URL up to but not including /v1. No connection is made yet. */
  constructor(address = "http://127.0.0.1:7878", options: ClientOptions = {}) {
    this.#transport = new Transport(address, options);
  }

  /** Returns the manifest of the hub's device. */
  async capabilities({ signal }: CallOptions = {}): Promise<Capabilities> {
    return readReply(await this.#get("/v1/capabilities", signal), "a manifest") as Capabilities;
  }

  /** Returns the limits that the hub enforces. */
  async safetyLimits({ signal }: CallOptions = {}): Promise<SafetyLimits> {
    return readReply(await this.#get("/v1/safety-limits", signal), "a pack of limits") as SafetyLimits;
  }

  /** Returns the names of the recipes that the hub holds, but for any that its household may not eat. */
  async recipes({ signal }: CallOptions = {}): Promise<string[]> {
    const names = tryObject(await this.#get("/v1/tools/recipes", signal))?.recipes;
    if (!Array.isArray(names)) throw new ReplyError("the reply is not a list of recipes; check that the address is a hub's");
    return names as string[];
  }

  async recipe(name: string, { signal }: CallOptions = {}): Promise<Recipe> {
    return readReply(await this.#recipeText(name, signal), "a recipe", "id") as Recipe;
  }

  /** Returns the hash of a recipe, or of the one that the hub holds under a name. */
  async recipeHash(recipe: string | Recipe, { signal }: CallOptions = {}): Promise<string> {
    const doc = typeof recipe === "string" ? await this.#recipeText(recipe, signal) : recipe;
    const reply = await this.#post({ path: "/v1/tools/hash", body: withDocuments({}, { doc }), signal });
    return (readReply(reply, "a hash", "hash") as { hash: string }).hash;
  }

  /** Asks whether a recipe could be cooked. A no is a plan whose state is "refused", and no error. */
  async dryRun(recipe: string | Recipe, options: DryRunOptions = {}): Promise<Plan> {
    const { device, humanPresent, allowModel, servings, allergenBlocks, signal, ...others } = options;
    noOthers(others);
    const body = stringify({
      [typeof recipe === "string" ? "recipeId" : "recipe"]: recipe,
      [typeof device === "string" ? "deviceId" : "device"]: device,
      humanPresent, allowModel, servings, allergenBlocks,
    });
    return readReply(await this.#post({ path: "/v1/tools/dryrun", body, signal }), "a plan", "state") as Plan;
  }

  /**
   * Asks for a recipe to be cooked, and throws a RefusalError if the hub will not.
   * One that is aborted may have begun a run: give an id, so that you can stop it.
   */
  async start(recipe: string, options: StartOptions = {}): Promise<ExecutionStatus> {
    const {
      id = `ex-${randomText(12)}`, idempotencyKey = randomText(26), recipeHash, mandate, requestedBy,
      servings, serveBy, allergenBlocks, humanPresent, vulnerable, device, signal, ...others
    } = options;
    noOthers(others);
    if (!fitsHeader(idempotencyKey)) throw new TypeError("a key travels in a header, so it is printable ASCII without spaces");
    const agent = mandate === undefined ? undefined : tryObject(textOf("mandate", mandate))?.agent;
    const request: ExecuteRequest = {
      core: CORE_VERSION, kind: "ExecuteRequest", id, idempotencyKey, recipe,
      recipeHash: recipeHash ?? (await this.recipeHash(recipe, { signal })),
      requestedBy: requestedBy ?? (typeof agent === "string" ? agent : "person:local"),
      servings, serveBy, allergenBlocks,
      "x-hub-human-present": humanPresent, "x-hub-vulnerable": vulnerable, "x-hub-device": device,
    };
    try {
      const headers = { "Idempotency-Key": idempotencyKey };
      const status = readStatus(await this.#post({ path: "/v1/executions", headers, body: withDocuments(request, { mandate }), signal }));
      if (status.state === "refused") throw new RefusalError(status);
      return status;
    } catch (error) {
      if (error instanceof CookwalaError) error.executionId = id;
      throw error;
    }
  }

  /** Returns where a run stands. */
  async status(id: string, { signal }: CallOptions = {}): Promise<ExecutionStatus> {
    return readStatus(await this.#get(executionPath(id), signal));
  }

  /**
   * Yields a run's status now and as it changes, and ends with the final one.
   * It may skip a status that did not last; events() skips nothing.
   */
  async *watch(id: string, { signal }: CallOptions = {}): AsyncGenerator<ExecutionStatus, void> {
    let seen = -1;
    for await (const status of this.#statuses(id, signal)) {
      const final = FINAL_STATES.includes(status.state);
      if (status.seq > seen || final) yield status;
      if (final) return;
      seen = Math.max(seen, status.seq);
    }
  }

  /** Returns a run's final status, whichever that is. A run that needs a person waits for one. */
  async wait(id: string, options: CallOptions = {}): Promise<ExecutionStatus> {
    let last: ExecutionStatus | undefined;
    for await (last of this.watch(id, options));
    return last as ExecutionStatus;
  }

  /**
   * Continues a paused run, or answers what it asks of a person. The seq is that of the status
   * which the person saw: if the run has moved on, the problem is a 412 and nothing is confirmed.
   */
  async resume(id: string, seq: number, options: ResumeOptions = {}): Promise<ExecutionStatus> {
    const { confirm, readings, signal, ...others } = { confirm: true, ...options }; // so undefined is no yes
    if (typeof options === "object") noOthers(others);
    if (typeof options !== "object" || typeof confirm !== "boolean") throw new TypeError("to say no, give { confirm: false }");
    if (!Number.isInteger(seq)) throw new TypeError("give the seq of the status that is being answered");
    let body = readings?.length ? stringify({ readings }) : undefined;
    if (!confirm) {
      // Core's resume has no body. A hub shows itself by what it adds to a status.
      if (!("x-hub-recipe" in (await this.status(id, { signal })))) {
        throw new CookwalaError("this executor would take a no for a yes; stop the run, or resume it when it is ready");
      }
      body = stringify({ confirm });
    }
    return readStatus(await this.#post({ path: `${executionPath(id)}/resume`, headers: { "If-Match": `"${String(seq)}"` }, body, signal }));
  }

  /** Puts the running step in its safe state until the run is resumed. */
  async pause(id: string, { signal }: CallOptions = {}): Promise<ExecutionStatus> {
    return readStatus(await this.#post({ path: `${executionPath(id)}/pause`, signal }));
  }

  /**
   * Asks for a run to end safely. It needs no token, and is repeated sooner than any
   * other call, whatever Retry-After says. After an error, assume that the heat is still on.
   */
  async stop(id: string, { reason, signal }: StopOptions = {}): Promise<ExecutionStatus> {
    const request: StopRequest = { core: CORE_VERSION, kind: "StopRequest", execution: id, requestedBy: "client" };
    // No reason is worth failing for.
    if (typeof reason === "string") request.reason = reason.slice(0, 300).replace(/\p{Surrogate}/gu, "?");
    return readStatus(await this.#post({ path: `${executionPath(id)}/stop`, body: stringify(request), pace: urgent, signal }));
  }

  /** Like stop(), for whatever is running. Returns undefined if nothing is. */
  async stopAll({ signal }: CallOptions = {}): Promise<ExecutionStatus | undefined> {
    const reply = await this.#transport.send({ method: "POST", path: "/v1/stop", pace: urgent, signal });
    return reply === undefined ? undefined : readStatus(reply);
  }

  /** Returns what happened in a run. Until it has ended, and for one that was refused, the problem is a 404. */
  async log(id: string, { signal }: CallOptions = {}): Promise<ExecutionLog> {
    return readReply(await this.#get(`${executionPath(id)}/log`, signal), "an ExecutionLog", "outcome") as ExecutionLog;
  }

  /**
   * Yields events in order, each once, and leaves out heartbeats. When the stream breaks or
   * falls silent it carries on where it was, unless reconnecting fails for as long as a call is retried.
   */
  async *events({ subject, after, signal }: EventOptions = {}): AsyncGenerator<CloudEvent, void> {
    if (!fitsHeader(after ?? "")) throw new TypeError('after is the id of an event, or "0"');
    for await (const event of follow(this.#transport, subject, after, signal)) {
      if (event.type !== heartbeat) yield event;
    }
  }

  /** Finds out whether a mandate allows an action, such as "start_cooking". Nothing is charged. */
  async checkMandate(mandate: AgentMandate | string, action: string, question: MandateQuestion = {}): Promise<MandateDecision> {
    const { agent, amount, currency, provider, signal, ...others } = question;
    noOthers(others);
    const body = withDocuments({ action, agent, amount, currency, provider }, { mandate });
    return readReply(await this.#post({ path: "/v1/mandates/check", body, signal }), "a decision") as MandateDecision;
  }

  /** Yields a run's status without end: at each of a hub's events, and by polling where there are none. */
  async *#statuses(id: string, signal?: AbortSignal): AsyncGenerator<ExecutionStatus, never> {
    yield await this.status(id, { signal });
    const events = follow(this.#transport, id, undefined, signal);
    try {
      for (;;) {
        // Events only report. If the hub itself is gone, or the caller has aborted, polling will say so.
        const event = (await events.next().catch(() => undefined))?.value;
        if (!event) break;
        // The stream opens with a heartbeat, whose status covers what came before it.
        const holdsStatus = event.subject === id && event.type.startsWith("cookwala.execution.");
        yield holdsStatus ? readStatus(JSON.stringify(event.data)) : await this.status(id, { signal });
      }
    } finally {
      await events.return(undefined as never);
    }
    for (;;) {
      yield await this.status(id, { signal });
      await this.#transport.clock.sleep(pollEveryMs, signal);
    }
  }

  async #recipeText(name: string, signal?: AbortSignal): Promise<string> {
    const text = await this.#get(`/v1/tools/recipes/${segment(name)}`, signal);
    readReply(text, "a recipe", "id");
    return text;
  }

  async #get(path: string, signal?: AbortSignal): Promise<string> {
    return (await this.#transport.send({ method: "GET", path, signal })) ?? "";
  }

  async #post(call: Omit<Call, "method">): Promise<string> {
    return (await this.#transport.send({ method: "POST", ...call })) ?? "";
  }
}
