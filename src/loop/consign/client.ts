import { LoopError, messageOf } from "../../core/errors.ts";
import { cut, oneLine } from "../../core/text.ts";
import { MINUTE } from "../../core/time.ts";

/** The dashboard's routes that one password opens. */
export class Client {
  readonly url: string;
  readonly #password: string;

  constructor(url: string, password: string) {
    this.url = url;
    this.#password = password;
  }

  async json<Reply>(path: string, body?: unknown, timeout = MINUTE): Promise<Reply> {
    const bytes = await this.send(path, body === undefined ? undefined : JSON.stringify(body), timeout);
    return JSON.parse(bytes.toString());
  }

  async send(path: string, body?: string | FormData, timeout = 10 * MINUTE): Promise<Buffer> {
    const { origin } = new URL(this.url);
    const unreachable = (error: unknown): never => {
      const why = messageOf(error instanceof Error ? (error.cause ?? error) : error);
      throw new LoopError("dashboard-unreachable", `The dashboard at ${origin} does not answer: ${why}`, {
        hint: "Start `repo-ai dashboard`, or correct --url.",
        temporary: true,
      });
    };
    const reply = await fetch(`${this.url}/${path}`, {
      method: body === undefined ? "GET" : "POST",
      headers: { authorization: `Basic ${btoa(`worker:${this.#password}`)}` },
      body,
      redirect: "error",
      signal: AbortSignal.timeout(timeout),
    }).catch(unreachable);
    const bytes = Buffer.from(await reply.arrayBuffer().catch(unreachable));
    if (reply.ok) return bytes;
    const message = `The dashboard at ${origin} answered ${reply.status}: ${cut(oneLine(bytes.toString()), 300)}`;
    throw new LoopError(reply.status === 410 ? "task-gone" : "dashboard-refused", message, {
      hint: "Run the same version of repo-ai on both, with the same REDIS_URL and REPO_AI_WORKER_SECRET.",
      temporary: reply.status > 500,
    });
  }
}

export const isGone = (error: unknown) => error instanceof LoopError && error.code === "task-gone";
