import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "bullmq";
import { isTemporary, messageOf } from "../core/errors.ts";
import { SECOND } from "../core/time.ts";
import { Client, isGone } from "../loop/consign/client.ts";
import {
  type Consignment,
  type Hello,
  type Hint,
  PROTOCOL,
  pulseOf,
  type Welcome,
} from "../loop/consign/protocol.ts";
import { Shift, type Station } from "../loop/consign/shift.ts";
import { Yard } from "../loop/consign/yard.ts";
import { connectRedis, readRedisUrl, readWorkerSecret } from "./settings.ts";

const OWN_SECRET =
  /^(REPO_AI_(WORKER_SECRET|DASHBOARD_TOKEN|WEBHOOK_SECRET)|REDIS_URL|GH_TOKEN|GITHUB_TOKEN|GITHUB_APP_PRIVATE_KEY)(_FILE)?$/;

export interface WorkerOptions extends Pick<Hello, "id" | "slots" | "takes"> {
  url: string;
  dataDir: string;
  sandbox: boolean;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  log(line: string): void;
  warn(message: string): void;
}

/** Takes tasks until it is stopped, through any outage of the dashboard or Redis. Returns how many it delivered. */
export async function runWorker(options: WorkerOptions): Promise<number> {
  const { url, id, slots, takes, env, signal, log, warn } = options;
  const redisUrl = readRedisUrl(env);
  const secret = readWorkerSecret(env);
  const client = new Client(`${url}/fleet/workers`, secret);
  const hello: Hello = { protocol: PROTOCOL, instance: randomUUID(), id, slots, takes };
  const station = openStation(options, [secret, new URL(redisUrl).password].filter(Boolean));
  const redis = await connectRedis(redisUrl, warn);
  const shifts = new Set<Promise<unknown>>();
  let delivered = 0;

  /** Resolves when the slot is free again, which is before the result has been delivered. */
  async function follow(hint: Hint, stall: number): Promise<void> {
    if (signal.aborted) return;
    const given = await client
      .json<Consignment>("take", { task: hint.task, instance: hello.instance })
      .catch((error: unknown) => {
        // The dashboard offers again whatever it still has.
        if (isGone(error) || isTemporary(error)) return undefined;
        warn(messageOf(error));
        throw error;
      });
    if (given) await new Promise<void>((onIdle) => track(work(given, stall, onIdle).finally(onIdle)));
  }

  async function work(given: Consignment, stall: number, onIdle: () => void): Promise<void> {
    const name = `${given.task.repository}#${given.task.issue.number} ${given.task.role}`;
    log(`${name} started`);
    try {
      log(`${name} ${(await new Shift({ ...station, stall }, given).run(onIdle)).kind}`);
      delivered += 1;
    } catch (error) {
      warn(`${name} was not delivered. ${messageOf(error)}`);
    }
  }

  function track(promise: Promise<void>): Promise<void> {
    const tracked = promise.finally(() => shifts.delete(tracked));
    shifts.add(tracked);
    return tracked;
  }

  function listen({ queue, stall }: Welcome): Worker<Hint> {
    log(`${id} is taking tasks from ${new URL(url).origin}`);
    const process = ({ data }: { data: Hint }) => track(follow(data, stall));
    const timing = { lockDuration: stall, stalledInterval: stall / 2, maxStalledCount: 3 };
    // A lock that Redis has lost stops nothing: the dashboard says who holds a task.
    return new Worker<Hint>(queue, process, { connection: redis, concurrency: slots, ...timing }).on(
      "error",
      () => {},
    );
  }

  let listening: (Welcome & { worker: Worker<Hint> }) | undefined;
  let away = false;
  try {
    while (!signal.aborted) {
      try {
        const welcome = await client.json<Welcome>("hello", hello, 10 * SECOND);
        away = false;
        if (welcome.queue !== listening?.queue || welcome.stall !== listening.stall) {
          await listening?.worker.close(true);
          listening = { ...welcome, worker: listen(welcome) };
        }
      } catch (error) {
        if (!isTemporary(error)) throw error;
        if (!away) warn(`${error.message}. Waiting for it.`);
        away = true;
      }
      await sleep(listening ? pulseOf(listening.stall) : SECOND, undefined, { signal }).catch(() => {});
    }
  } finally {
    await listening?.worker.pause(true);
    await client.json("hello", { ...hello, slots: 0 }, SECOND).catch(() => {});
    while (shifts.size > 0) await Promise.allSettled(shifts);
    await listening?.worker.close(true);
    redis.disconnect();
  }
  return delivered;
}

function openStation(
  { url, dataDir, env: given, sandbox, signal, warn }: WorkerOptions,
  secrets: string[],
): Omit<Station, "stall"> {
  const variables = Object.entries(given);
  const files = variables.flatMap(([name, path]) =>
    OWN_SECRET.test(name) && name.endsWith("_FILE") && path ? resolve(path) : [],
  );
  // LFS content is on GitHub, where a worker cannot go.
  const env = {
    ...Object.fromEntries(variables.filter(([name]) => !OWN_SECRET.test(name))),
    GIT_LFS_SKIP_SMUDGE: "1",
  };
  const yard = new Yard(dataDir, env);
  return {
    url,
    yard,
    env,
    hiddenPaths: [dataDir, ...files],
    secrets,
    sandbox,
    signal,
    verified: new Set(),
    warn,
  };
}
