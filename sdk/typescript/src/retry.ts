import { ProblemError, UnreachableError } from "./errors.js";

/** The time between attempts and polls. A test can supply its own. */
export interface Clock {
  /** Milliseconds since any fixed moment. */
  now(): number;
  /** May end early once the signal aborts. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}

export const systemClock: Clock = {
  now: () => performance.now(),
  sleep: (ms, signal) =>
    new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", wake);
        resolve();
      };
      const timer = setTimeout(wake, signal?.aborted ? 0 : ms);
      signal?.addEventListener("abort", wake);
    }),
};

/** How a call is repeated. */
export interface Pace {
  firstMs: number;
  longestMs: number;
  /** The most that one attempt may take. */
  timeoutMs: number;
  /** Whether to wait for as long as Retry-After asks. */
  patient: boolean;
}

export const steady: Pace = { firstMs: 200, longestMs: 5000, timeoutMs: 20_000, patient: true };

/** For a stop, where every second is a second of heat. A hub may wait three seconds for its disk. */
export const urgent: Pace = { firstMs: 20, longestMs: 200, timeoutMs: 4000, patient: false };

/** Reports whether another attempt could do better. */
export function passing(error: unknown): boolean {
  if (error instanceof ProblemError) return error.status === 429 || error.status >= 500;
  return error instanceof UnreachableError && !error.untrusted;
}

/** The waits between the attempts of one call. */
export class Backoff {
  readonly #clock: Clock;
  readonly #pace: Pace;
  readonly #deadline: number;
  #nextMs: number;

  constructor(clock: Clock, pace: Pace, forMs: number) {
    this.#clock = clock;
    this.#pace = pace;
    this.#deadline = clock.now() + forMs;
    this.#nextMs = pace.firstMs;
  }

  /** Waits for the next attempt, or throws the error if there is to be none. */
  async after(error: unknown, signal?: AbortSignal): Promise<void> {
    signal?.throwIfAborted();
    // The jitter keeps clients that lost a hub together from coming back together.
    let wait = this.#nextMs * (0.75 + Math.random() / 2);
    this.#nextMs = Math.min(2 * this.#nextMs, this.#pace.longestMs);
    if (error instanceof ProblemError && this.#pace.patient) wait = Math.max(wait, error.retryAfterMs);
    if (!passing(error) || this.#clock.now() + wait > this.#deadline) throw error;
    await this.#clock.sleep(wait, signal);
    signal?.throwIfAborted();
  }
}
