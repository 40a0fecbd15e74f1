import type { ExecutionStatus, RefusalReason } from "./types.js";

/** Whatever went wrong between a client and its hub. A bad argument is a `TypeError`. */
export class CookwalaError extends Error {
  override name = "CookwalaError";
  /** For a start, the id of the run that it asked for, and that may be cooking. */
  executionId?: string;

  constructor(message: string, options?: ErrorOptions) {
    // The message may hold a server's words, and is printed to terminals.
    super(message.slice(0, 1000).replace(/[\p{Cc}\p{Bidi_Control}]/gu, " "), options);
  }
}

/** The hub turned the call down (RFC 9457). */
export class ProblemError extends CookwalaError {
  override name = "ProblemError";
  readonly type: string;
  /** A name such as "not-found", or else the status code's own text. */
  readonly title: string;
  readonly detail: string;
  readonly refusal: RefusalReason | undefined;

  constructor(
    /** The HTTP status code. */
    readonly status: number,
    problem: Record<string, unknown>,
    /** How long the hub asked to be left alone, or 0. */
    readonly retryAfterMs = 0,
  ) {
    const text = (member: unknown) => (typeof member === "string" ? member : "");
    const [title, detail] = [text(problem.title), text(problem.detail)];
    super(`${title} (${String(status)})${detail && ": " + detail}`);
    this.type = text(problem.type);
    this.title = title;
    this.detail = detail;
    this.refusal = (text(problem.refusal) || undefined) as RefusalReason | undefined;
  }
}

/** The hub will not cook this. Nothing was heated. */
export class RefusalError extends CookwalaError {
  override name = "RefusalError";
  readonly reason: RefusalReason | undefined;
  readonly detail: string | undefined;
  /** What would get past the refusal. */
  readonly remedy: string | undefined;

  constructor(readonly status: ExecutionStatus) {
    const { reason, detail } = status.refusal ?? {};
    const remedy = status["x-hub-remedy"];
    super([`refused (${reason ?? "no reason given"})`, detail, remedy].filter(Boolean).join(": "));
    this.reason = reason;
    this.detail = detail;
    this.remedy = remedy;
  }
}

/** No whole answer came. The call may have taken effect all the same. */
export class UnreachableError extends CookwalaError {
  override name = "UnreachableError";
  /** Set if the hub's certificate is not trusted or it speaks no TLS, which no retry will mend. */
  readonly untrusted: boolean;

  constructor(cause: unknown) {
    // Node's fetch says only "fetch failed", and has the reason inside.
    const inner = cause instanceof Error && cause.cause instanceof Error ? cause.cause : cause;
    const code = inner instanceof Error && "code" in inner ? String(inner.code) : "";
    super(`no answer from the hub: ${inner instanceof Error ? inner.message || code : String(inner)}`, { cause });
    this.untrusted = /CERT|UNABLE_TO_VERIFY|WRONG_VERSION_NUMBER/.test(code);
  }
}

/** An answer came that is too long, or is not what the API describes. */
export class ReplyError extends CookwalaError {
  override name = "ReplyError";
}
