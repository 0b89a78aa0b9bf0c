import { GraphqlResponseError, withCustomRequest } from "@octokit/graphql";
import { Octokit } from "@octokit/rest";
import type { LoopError } from "../../core/errors.ts";
import type { Millis } from "../../core/model/basics.ts";
import { SECOND } from "../../core/time.ts";
import type { Account } from "./account.ts";
import type { Clock } from "./clock.ts";
import { leaseOver, networkOutage, noApiAt, Outage } from "./failures.ts";
import { Gate } from "./gate.ts";
import { isLimitError, isLimitReply, type Pause } from "./pause.ts";
import { type GraphqlError, type GraphqlReply, type Reply, renderRefusal } from "./reply.ts";

const API_VERSION = "2022-11-28";
const TIMEOUT = 30 * SECOND;
/** For one repository, so that one which hangs leaves the others most of their account's. */
const CONCURRENT_REQUESTS = 20;
const SILENT = { debug() {}, info() {}, warn() {}, error() {} };

export interface Credential {
  token(): Promise<string>;
  /** Gives up a token that GitHub rejected. False when there is no other to try. */
  discard(token: string): boolean;
  /** What to tell the user when no token works. */
  rejection(): LoopError;
}

export interface Connection extends Partial<Pick<Account, "gate" | "meter">> {
  apiUrl: string;
  clock: Clock;
  pause: Pause;
}

export interface SendOptions {
  /** No request starts after this. */
  until?: Millis;
  etag?: string;
  /** Answer with a redirect instead of following it. */
  stopAtRedirect?: boolean;
}

export type Variables = Record<string, unknown>;

/** What Octokit needs from us for one attempt. */
interface Attempt {
  headers: Record<string, string>;
  request: { signal: AbortSignal; redirect: "follow" | "manual" };
}

/**
 * Every request goes through here. Limits, outages and a rejected token are thrown as `LoopError`s, and any
 * other reply is a value. Nothing is repeated, except once after a 401, which cannot have had an effect.
 */
export class Api {
  readonly #apiUrl: string;
  readonly #octokit: Octokit;
  readonly #credential: Credential;
  readonly #clock: Clock;
  readonly #pause: Pause;
  readonly #gate = new Gate(CONCURRENT_REQUESTS);
  readonly #accountGate: Gate;
  readonly #meter: Connection["meter"];

  constructor(
    { apiUrl, clock, pause, gate = new Gate(Infinity), meter }: Connection,
    credential: Credential,
  ) {
    this.#apiUrl = apiUrl;
    this.#octokit = new Octokit({ baseUrl: apiUrl, userAgent: "repo-ai", log: SILENT });
    this.#credential = credential;
    this.#clock = clock;
    this.#pause = pause;
    this.#accountGate = gate;
    this.#meter = meter;
  }

  /** `T` is the body of a success. */
  async rest<T>(route: string, parameters: Variables, options: SendOptions = {}): Promise<Reply<T>> {
    const send = (attempt: Attempt) => this.#octokit.request(route, { ...parameters, ...attempt });
    return (await this.#send(send, options)) as Reply<T>;
  }

  /** A limit among the errors starts the pause but is not thrown: other parts of a mutation may have landed. */
  async graphql<T>(query: string, variables: Variables, options: SendOptions = {}): Promise<GraphqlReply<T>> {
    const reply = await this.#send((attempt) => this.#post(query, { ...variables, ...attempt }), options);
    if (reply.status === 404) throw noApiAt(this.#apiUrl);
    if (reply.status >= 300) {
      return { data: undefined, errors: [{ type: "FORBIDDEN", message: renderRefusal(reply) }] };
    }
    const { data, errors = [] } = (reply.data ?? {}) as { data?: T | null; errors?: GraphqlError[] };
    if (!data && errors.length === 0) throw new Outage("broken", "the reply held no data");
    if (errors.some(isLimitError)) await this.#pause.noteLimit(reply.headers);
    return { data: data ?? undefined, errors };
  }

  /** For a read, which a limit spoils whole. */
  async query<T>(query: string, variables: Variables, options?: SendOptions): Promise<GraphqlReply<T>> {
    const reply = await this.graphql<T>(query, variables, options);
    if (reply.errors.some(isLimitError)) throw this.#pause.error();
    return reply;
  }

  /** Octokit's GraphQL client keeps the headers of a success to itself, so a hook takes the whole reply. */
  async #post(query: string, parameters: Variables & Attempt): Promise<Reply> {
    let reply: Reply = { status: 0, headers: {}, data: undefined };
    const hook = async (send: (options: unknown) => Promise<Reply>, options: unknown) => {
      reply = await send(options);
      return reply;
    };
    await withCustomRequest(this.#octokit.request)(query, {
      ...parameters,
      request: { ...parameters.request, hook },
    }).catch((error: unknown) => {
      if (!(error instanceof GraphqlResponseError)) throw error;
    });
    return reply;
  }

  #send(send: (attempt: Attempt) => Promise<Reply>, options: SendOptions): Promise<Reply> {
    return this.#gate.pass(async () => {
      for (let tries = 1; ; tries += 1) {
        const token = await this.#credential.token();
        const reply = await this.#accountGate.pass(() => this.#attempt(send, token, options));
        if (reply.status !== 401) return this.#accept(reply);
        if (tries > 1 || !this.#credential.discard(token)) throw this.#credential.rejection();
      }
    });
  }

  async #attempt(send: (attempt: Attempt) => Promise<Reply>, token: string, options: SendOptions) {
    if (this.#pause.until()) throw this.#pause.error();
    if (options.until !== undefined && this.#clock.now() >= options.until) throw leaseOver();
    const sentAt = Date.now();
    const reply = await send({
      headers: {
        authorization: `${isJwt(token) ? "Bearer" : "token"} ${token}`,
        "x-github-api-version": API_VERSION,
        ...(options.etag && { "if-none-match": options.etag }),
      },
      request: {
        signal: AbortSignal.timeout(TIMEOUT),
        redirect: options.stopAtRedirect ? "manual" : "follow",
      },
    }).catch(replyOf);
    this.#clock.correct(reply.headers.date?.toString(), sentAt);
    return reply;
  }

  async #accept(reply: Reply): Promise<Reply> {
    const { status, headers, data } = reply;
    this.#meter?.note(headers);
    if (isLimitReply(reply)) {
      await this.#pause.noteLimit(headers);
      throw this.#pause.error();
    }
    await this.#pause.noteQuota(headers);
    if (status === 502 || status === 504) throw new Outage("overloaded", `HTTP ${status}`);
    if (status >= 500) throw new Outage("broken", `HTTP ${status}`);
    // Octokit hands over a JSON body that was cut short as text.
    if (status === 200 && typeof data === "string" && String(headers["content-type"]).includes("json")) {
      throw new Outage("broken", "the reply was cut short");
    }
    return reply;
  }
}

/** Octokit throws every status from 304 up, and reports a network failure as a 500 without a response. */
function replyOf(error: Error & { response?: Reply; status?: number }): Reply {
  if (error.response) return error.response;
  throw error.status === undefined ? error : networkOutage(error);
}

function isJwt(token: string): boolean {
  return token.startsWith("eyJ");
}
