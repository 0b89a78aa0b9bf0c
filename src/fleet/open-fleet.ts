import { hostname } from "node:os";
import { join } from "node:path";
import type { Hono } from "hono";
import { LoopError } from "../core/errors.ts";
import type { Millis } from "../core/model/basics.ts";
import { SECOND } from "../core/time.ts";
import { Depot } from "../loop/consign/depot.ts";
import { pulseOf } from "../loop/consign/protocol.ts";
import { Register } from "../loop/consign/register.ts";
import { Roster } from "../loop/consign/roster.ts";
import type { Workforce } from "../loop/hub/workforce.ts";
import { openWorker } from "../loop/open-worker.ts";
import { Assignment } from "./assignment.ts";
import { Dispatcher } from "./dispatcher.ts";
import { Queues } from "./queues.ts";
import { fleetRoutes } from "./routes.ts";
import { connectRedis, readRedisUrl, readWorkerSecret } from "./settings.ts";

interface Options {
  env: NodeJS.ProcessEnv;
  dataDir: string;
  warn(message: string): void;
}

/** Has a hub's tasks run by workers on other machines. `app` is what they talk to. */
export async function openFleet({ env, dataDir, warn }: Options): Promise<Workforce & { app: Hono }> {
  const secret = readWorkerSecret(env);
  const stall = readStall(env);
  const register = await Register.open(join(dataDir, "fleet"));
  const queues = new Queues(await connectRedis(readRedisUrl(env), warn));
  const listeners: (() => void)[] = [];
  const onChange = () => {
    for (const listener of listeners) listener();
  };
  const roster = new Roster(`${hostname()} ${dataDir}`, onChange);
  const dispatcher = new Dispatcher({ roster, queues, stall, onChange, warn });
  // Workers that were there before this dashboard have all greeted it by then.
  let knowsAll = false;
  const greeted = setTimeout(() => {
    knowsAll = true;
    onChange();
  }, 2 * pulseOf(stall));
  const reminder = setTimeout(() => {
    if (roster.members.length === 0)
      warn("No worker has connected, so no task starts. Start one with `repo-ai worker`.");
  }, stall);

  return {
    app: fleetRoutes({ secret, stall, roster, register, dispatcher }),
    async workerFor(loop) {
      const depot = new Depot(loop);
      const secrets = async () => [...(await loop.github.secrets()), secret];
      const github = { secrets, readFailedLog: async () => undefined };
      const { vet } = await openWorker({ ...loop, github }, { sandbox: true });
      return {
        vet,
        run: async (task, controls) =>
          register.find(task.id)?.result ??
          dispatcher.run(
            new Assignment(depot, task, controls, { stall, register, secrets: await secrets() }),
          ),
        estate: {
          tasks: () =>
            register.entries.flatMap(({ clone, task }) => (clone === loop.checkout.gitDir ? task : [])),
          forget: (id) => register.forget(id),
        },
      };
    },
    slots: () => dispatcher.slots(),
    takers: () =>
      knowsAll || roster.staying.length > 0 ? roster.staying.map(({ takes }) => takes) : undefined,
    workers: () => dispatcher.workers(),
    onChange: (listener) => void listeners.push(listener),
    async close() {
      clearTimeout(greeted);
      clearTimeout(reminder);
      dispatcher.close();
      await queues.close();
    },
  };
}

function readStall({ REPO_AI_STALL_SECONDS: given }: NodeJS.ProcessEnv): Millis {
  const seconds = Number(given || 30);
  if (Number.isInteger(seconds) && seconds >= 3 && seconds <= 3600) return seconds * SECOND;
  throw new LoopError("usage", `REPO_AI_STALL_SECONDS is "${given}".`, {
    hint: "Give a whole number from 3 to 3600.",
    usage: true,
  });
}
