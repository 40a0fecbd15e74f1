export { Client } from "./client.js";
export type { CallOptions, DryRunOptions, EventOptions, MandateQuestion, ResumeOptions, StartOptions, StopOptions } from "./client.js";
export { CookwalaError, ProblemError, RefusalError, ReplyError, UnreachableError } from "./errors.js";
export type { Clock } from "./retry.js";
export type { ClientOptions } from "./transport.js";
export * from "./types.js";
