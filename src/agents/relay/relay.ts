import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { messageOf } from "../../core/errors.ts";
import { MINUTE, SECOND } from "../../core/time.ts";
import { parseObject } from "../answer.ts";
import { Lines } from "../output.ts";
import type { Refusal } from "../refusal.ts";
import { Meter } from "./meter.ts";
import { type Failure, parseFailure, parseReply } from "./replies.ts";
import { findService, MODEL_PATH, passedHeaders } from "./requests.ts";
import type { Vendor } from "./vendors.ts";

const MOST_FAILURES = 6;
const LONGEST_WAIT = MINUTE;
const LARGEST_REQUEST = 100_000_000;

export interface RelayOptions {
  vendor: Vendor;
  key: string;
  /** The vendor's address, or a gateway's. */
  url: string;
  /** Asked before each request. */
  mayAsk?(): boolean;
  /** Makes the relay try failed requests again, and takes the failure at which it gives up. */
  onRefusal?(refusal: Refusal): void;
  onRetry?(refusal: Refusal): void;
}

/**
 * Stands between one run of a CLI and its model, outside the sandbox. The CLI gets a token that dies with the
 * run, and never the key. The CLIs report failures as prose and some report usage only at their end, whereas
 * here each request's status and tokens are seen as they happen.
 */
export class Relay {
  readonly token = randomBytes(24).toString("hex");
  /** One for each request that the vendor may charge for. */
  readonly meters: Meter[] = [];
  /** Of the latest request, if that failed. */
  refusal: Refusal | undefined;
  #failures = 0;
  /** Requests take turns. Sent side by side, any number would pass one look at the budget. */
  #queue = Promise.resolve();
  readonly #options: RelayOptions;
  readonly #server = createServer((request, response) => {
    const status = this.#screen(request);
    if (status) return void response.writeHead(status).end();
    this.#queue = this.#queue.then(() => this.#serve(request, response)).catch(() => void response.destroy());
  });

  constructor(options: RelayOptions) {
    this.#options = options;
  }

  /** Listens for as long as `work` takes, which is given the relay's address. */
  async during<T>(work: (url: string) => Promise<T>): Promise<T> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    try {
      return await work(`http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`);
    } finally {
      this.#server.close().closeAllConnections();
    }
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (response.destroyed) return;
    const gone = new AbortController();
    response.on("close", () => gone.abort());
    const asked = parseObject(await readText(request));
    const service = asked ? findService(asked) : "body";
    if (service) {
      const message = `repo-ai passes on only plain model requests, and refused this one for its "${service}".`;
      return void response.writeHead(400).end(JSON.stringify({ error: { message } }));
    }
    // Written again, so that the vendor reads exactly what was checked.
    const body = JSON.stringify(asked);

    while (this.#options.mayAsk?.() ?? true) {
      const meter = new Meter(body.length);
      this.meters.push(meter);
      const reply = await this.#ask(request, body, gone.signal);
      if (reply.ok) return this.#stream(reply, response, meter);
      this.meters.pop();
      const text = (await reply.text()).replaceAll(this.#options.key, "[key]");
      const failure = parseFailure(reply, parseReply(text) ?? {}, Date.now());
      const wait = this.#record(failure);
      // A CLI would repeat a 429 that is the request's own fault, and not show its message.
      const status = !failure && reply.status === 429 ? 400 : reply.status;
      if (!failure || wait === undefined) return void respond(response, reply, status).end(text);
      this.#options.onRetry?.(failure);
      await delay(wait, undefined, { signal: gone.signal });
    }
    response.writeHead(402).end();
  }

  /** The status with which a request is turned away. */
  #screen({ method, url = "", headers }: IncomingMessage): number | undefined {
    const [header, prefix] = this.#options.vendor.auth;
    if (headers[header] !== prefix + this.token) return 401;
    if (method !== "POST" || !MODEL_PATH.test(url)) return 404;
    return Number(headers["content-length"]) <= LARGEST_REQUEST ? undefined : 413;
  }

  async #ask(request: IncomingMessage, body: string, signal: AbortSignal): Promise<Response> {
    const { vendor, key, url } = this.#options;
    const headers = passedHeaders(request.headers);
    try {
      headers.set(vendor.auth[0], vendor.auth[1] + key);
      // A redirect would take the key to another address.
      const init = { method: "POST", headers, body, signal, redirect: "manual" } as const;
      return await fetch(url.replace(/\/+$/, "") + request.url, init);
    } catch (error) {
      signal.throwIfAborted();
      const reason = messageOf((error instanceof Error && error.cause) || error);
      return Response.json({ error: { message: `It could not be reached: ${reason}` } }, { status: 502 });
    }
  }

  async #stream(reply: Response, response: ServerResponse, meter: Meter): Promise<void> {
    let failure: Failure | undefined;
    const read = (text: string) => {
      const event = parseReply(text);
      if (!event) return;
      meter.add(event);
      failure ??= parseFailure(reply, event, Date.now());
    };
    const isStream = reply.headers.get("content-type")?.includes("event-stream");
    const lines = new Lines(read);
    respond(response, reply, reply.status).flushHeaders();
    try {
      for await (const text of reply.body?.pipeThrough(new TextDecoderStream()) ?? []) {
        lines.push(isStream ? text : text.replaceAll("\n", " "));
        response.write(text);
      }
      lines.flush();
    } catch (error) {
      if (!response.destroyed)
        this.#record({ cause: "outage", detail: "The model's reply broke off.", lasts: false });
      throw error;
    }
    meter.isWhole = true;
    // OpenAI sends its rate limits inside a stream, in place of any output.
    if (failure?.cause === "usage-limit") this.meters.pop();
    this.#record(failure);
    response.end();
  }

  /** Notes how a request went. Returns how long to wait before another try, if one is worth it. */
  #record(failure: Failure | undefined): number | undefined {
    const { onRefusal } = this.#options;
    this.#failures = failure ? this.#failures + 1 : 0;
    this.refusal = failure && { cause: failure.cause, detail: failure.detail, until: failure.until };
    if (!failure || !this.refusal || !onRefusal) return undefined;
    const wait = failure.until ? failure.until - Date.now() : SECOND * 2 ** (this.#failures - 1);
    if (!failure.lasts && wait <= LONGEST_WAIT && this.#failures < MOST_FAILURES) return Math.max(0, wait);
    onRefusal(this.refusal);
    return undefined;
  }
}

/** The body has been decoded, so the headers that describe its encoding are left out. */
function respond(response: ServerResponse, { headers }: Response, status: number): ServerResponse {
  const passed = [...headers].filter(([name]) => /^(content-type|retry-after|x-.*)$/.test(name));
  return response.writeHead(status, Object.fromEntries(passed));
}
