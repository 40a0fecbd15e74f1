import { ReplyError } from "./errors.js";
import type { ExecutionStatus } from "./types.js";

/** Returns undefined unless the text is one JSON object. */
export function tryObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}

/** Reads a reply. The strings that it must have keep some other server's cheerful 200 from passing for one. */
export function readReply(text: string, what: string, ...strings: string[]): unknown {
  const value = tryObject(text);
  if (!value || strings.some((name) => typeof value[name] !== "string")) {
    throw new ReplyError(`the reply is not ${what}; check that the address is a hub's`);
  }
  return value;
}

export const readStatus = (text: string) => readReply(text, "an ExecutionStatus", "id", "state") as ExecutionStatus;

/** Like JSON.stringify, which would turn NaN into null, and so into "not given". */
export function stringify(value: object): string {
  return JSON.stringify(value, (name, member: unknown) => {
    if (typeof member === "number" && !Number.isFinite(member)) throw new TypeError(`${name} is ${String(member)}; give a finite number`);
    return member;
  });
}

/** Returns a document's text, which is as it was given if it was given as text. */
export function textOf(name: string, document: string | object): string {
  const text = typeof document === "string" ? document.replace(/^\uFEFF/, "") : stringify(document);
  // Anything more than one object could add members to the body that it is put into.
  if (!tryObject(text)) throw new TypeError(`the ${name} is not a JSON object; give the document or its text, not a file's name`);
  return text;
}

/** Writes an object with documents inside it that are kept whole, so that their hashes and signatures hold. */
export function withDocuments(members: object, documents: Record<string, string | object | undefined>): string {
  const parts = [stringify(members).slice(1, -1)];
  for (const [name, document] of Object.entries(documents)) {
    if (document !== undefined) parts.push(`"${name}":${textOf(name, document)}`);
  }
  return `{${parts.filter(Boolean).join(",")}}`;
}
