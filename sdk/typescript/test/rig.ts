import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { TestContext } from "node:test";
import type { Clock } from "cookwala";

export interface Received {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export type Answer = (response: ServerResponse, request: Received) => unknown;

/** A clock that takes no time. */
export class FakeClock implements Clock {
  readonly sleeps: number[] = [];

  now(): number {
    return this.sleeps.reduce((sum, ms) => sum + ms, 0);
  }

  sleep(ms: number): Promise<void> {
    this.sleeps.push(ms);
    return Promise.resolve();
  }
}

/** Starts a loopback server that gives the answers in turn, and the last for ever. */
export async function serve(t: TestContext, ...answers: Answer[]): Promise<{ address: string; requests: Received[] }> {
  const requests: Received[] = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      const received = { method: request.method ?? "", path: request.url ?? "", headers: request.headers, body };
      return (answers[requests.push(received) - 1] ?? answers.at(-1))?.(response, received);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close().closeAllConnections();
  });
  return { address: `http://127.0.0.1:${String((server.address() as AddressInfo).port)}`, requests };
}

/** Collects what is yielded, up to and with the first item that is enough. */
export async function collect<T>(items: AsyncIterable<T>, enough: (item: T) => boolean = () => false): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) {
    all.push(item);
    if (enough(item)) break;
  }
  return all;
}

export function env(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set: run these tests with .ci/sdk`);
  return value;
}
