import { Redis } from "ioredis";
import { LoopError, messageOf } from "../core/errors.ts";
import { readSecret } from "../loop/read-secret.ts";

const SHORTEST_SECRET = 16;
const START_REDIS =
  "Start Valkey or Redis (`redis-server`), and give the dashboard and its workers its address: REDIS_URL=redis://HOST:6379. Without it, `repo-ai dashboard` runs agents itself.";

export function readWorkerSecret(env: NodeJS.ProcessEnv): string {
  const secret = readSecret(env, "REPO_AI_WORKER_SECRET") ?? "";
  if (secret.length >= SHORTEST_SECRET && /^[!-~]+$/.test(secret)) return secret;
  const problem = secret
    ? `must be ${SHORTEST_SECRET} or more ASCII characters, without spaces`
    : "is not set";
  throw new LoopError("no-worker-secret", `REPO_AI_WORKER_SECRET ${problem}.`, {
    hint: "Give the dashboard and its workers the same one, such as from `openssl rand -hex 32`. REPO_AI_WORKER_SECRET_FILE may name a file.",
    usage: true,
  });
}

export function readRedisUrl(env: NodeJS.ProcessEnv): string {
  const url = readSecret(env, "REDIS_URL");
  if (url && /^rediss?:\/\/[^/]/.test(url) && URL.canParse(url)) return url;
  const problem = url
    ? "REDIS_URL is not a redis:// or rediss:// address."
    : "A fleet needs Redis, and REDIS_URL is not set.";
  throw new LoopError("no-redis", problem, { hint: START_REDIS, usage: true });
}

/** Redis must answer at first. Any later outage is waited out, with one warning. */
export async function connectRedis(url: string, warn: (message: string) => void): Promise<Redis> {
  const redis = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null });
  const { host } = new URL(url);
  await new Promise((resolve, reject) => {
    redis.on("error", reject).connect().then(resolve, reject);
  }).catch((error: unknown) => {
    redis.disconnect();
    throw new LoopError("no-redis", `Redis at ${host} cannot be used: ${messageOf(error)}`, {
      hint: START_REDIS,
    });
  });
  const watch = () =>
    redis.once("reconnecting", () => {
      warn(`Redis at ${host} is gone. Running tasks go on, and new ones wait for it.`);
      redis.once("ready", watch);
    });
  return watch();
}
