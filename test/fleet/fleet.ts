import { join } from "node:path";
import { execa } from "execa";
import { freePort } from "../support/free-port.ts";

export const SECRET = "made-up-for-this-test";
const TOKEN = "made-up-dashboard-token";

/** Resolves once the process has printed `text`, to the means of watching and killing it. */
async function started(child, text) {
  let printed = "";
  child.stderr.on("data", (chunk) => (printed += chunk));
  await new Promise((resolve, reject) => {
    child.stdout.on("data", (chunk) => {
      printed += chunk;
      if (printed.includes(text)) resolve();
    });
    child.then(() => reject(new Error(printed)));
  });
  return {
    pid: child.pid,
    printed: () => printed,
    kill(signal = "SIGKILL") {
      child.kill(signal);
      return child.then(() => {});
    },
  };
}

/** A Redis of its own, and the means to start real dashboards and workers on it. */
export async function startFleet(machine, { stallSeconds = 15, program = "redis-server" } = {}) {
  const redisPort = await freePort();
  const startRedis = () =>
    started(
      execa(program, ["--bind", "127.0.0.1", "--port", redisPort, "--save", ""], {
        cwd: machine.home,
        reject: false,
      }),
      "Ready to accept",
    );
  let redis = await startRedis();
  const env = {
    REDIS_URL: `redis://127.0.0.1:${redisPort}`,
    REPO_AI_WORKER_SECRET: SECRET,
    REPO_AI_STALL_SECONDS: String(stallSeconds),
  };

  async function dashboard({ on = machine, port = "", flags = [], cwd = on.root } = {}) {
    port ||= await freePort();
    const url = `http://127.0.0.1:${port}`;
    const child = on.cli(["dashboard", "--port", port, ...flags], {
      cwd,
      env: { ...env, REPO_AI_DASHBOARD_TOKEN: TOKEN },
    });
    const runWorker = (id, { flags = ["--no-sandbox"], env: more = {} } = {}) =>
      machine.cli(["worker", "--url", url, "--id", id, "--data", join(machine.home, id), ...flags], {
        cwd: machine.home,
        env: { ...env, GH_TOKEN: undefined, GITHUB_API_URL: undefined, ...more },
      });
    return {
      ...(await started(child, "The dashboard is at")),
      url,
      port,
      runWorker,
      worker: (id, options) => started(runWorker(id, options), "is taking tasks"),
      get: (path) => fetch(`${url}${path}`, { headers: { authorization: `Bearer ${TOKEN}` } }),
    };
  }

  return {
    env,
    redisPort,
    dashboard,
    flushRedis: () => execa("redis-cli", ["-h", "127.0.0.1", "-p", redisPort, "flushall"]),
    /** It saves nothing, so it comes back empty. */
    async restartRedis() {
      await redis.kill();
      redis = await startRedis();
    },
    close: () => redis.kill(),
  };
}
