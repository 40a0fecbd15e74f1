import { ReplyError, UnreachableError } from "./errors.js";
import { readReply } from "./json.js";
import { passing, steady } from "./retry.js";
import { Attempt, chunksOf, type Transport } from "./transport.js";
import type { CloudEvent } from "./types.js";

export const heartbeat = "cookwala.device.heartbeat";

/** Three missed heartbeats. */
const silenceMs = 15_000;
const maxEvent = 1 << 20;

/** Yields events and heartbeats, each once, over as many connections as it takes. */
export async function* follow(transport: Transport, subject?: string, last?: string, signal?: AbortSignal): AsyncGenerator<CloudEvent, never> {
  const path = "/v1/events" + (subject ? `?subject=${encodeURIComponent(subject)}` : "");
  let backoff = transport.backoff(steady);
  for (;;) {
    const attempt = new Attempt(signal);
    let heard = false;
    try {
      attempt.allow(silenceMs);
      const headers = { Accept: "text/event-stream", ...(last ? { "Last-Event-ID": last } : {}) };
      const response = await transport.open({ method: "GET", path, headers }, attempt);
      if (!response.headers.get("Content-Type")?.startsWith("text/event-stream")) {
        throw new ReplyError("the reply is not a stream of events; check that the address is a hub's");
      }
      for await (const { id, data } of messagesOf(response)) {
        heard = true;
        attempt.hold(); // a slow caller is not a silent hub
        // A bare id is the hub's word on where the stream stands, even if that is further back.
        if (!(id && data && passed(id, last))) {
          last = id || last;
          if (data) yield readReply(data, "a CloudEvent", "id", "type") as CloudEvent;
        }
        signal?.throwIfAborted();
        attempt.allow(silenceMs);
      }
      throw new UnreachableError("the stream of events ended");
    } catch (error) {
      attempt.end();
      if (heard && passing(error)) {
        // It worked for a while, so the retries begin afresh.
        await transport.clock.sleep(steady.firstMs, signal);
        backoff = transport.backoff(steady);
      } else {
        await backoff.after(error, signal);
      }
    } finally {
      attempt.end();
    }
  }
}

/** Reports whether the event with this id has come before. */
function passed(id: string, last = ""): boolean {
  return id === last || (/^\d+$/.test(id) && /^\d+$/.test(last) && BigInt(id) < BigInt(last));
}

/** Yields each server-sent event once the blank line that ends it has come. */
async function* messagesOf(response: Response): AsyncGenerator<{ id: string; data: string }, void> {
  const decoder = new TextDecoder();
  let message = { id: "", data: "" };
  let rest = "";
  const check = (size: number) => {
    if (size > maxEvent) throw new ReplyError("an event is over the limit of 1 MiB");
  };
  for await (const chunk of chunksOf(response)) {
    const lines = (rest + decoder.decode(chunk, { stream: true })).split(/\r?\n/);
    rest = lines.pop() ?? "";
    for (const line of lines) {
      const value = line.replace(/^\w*: ?/, "");
      if (line === "") {
        yield message;
        message = { id: "", data: "" };
      } else if (line.startsWith("id:")) {
        message.id = value;
      } else if (line.startsWith("data:")) {
        message.data += value + "\n";
        check(message.data.length);
      }
    }
    check(rest.length);
  }
}
