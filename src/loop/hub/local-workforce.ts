import { hostname } from "node:os";
import type { Task } from "../../core/model/task.ts";
import { Gate } from "../../github/transport/gate.ts";
import { openWorker } from "../open-worker.ts";
import type { Workforce } from "./workforce.ts";

/** Each trial starts a sandbox and the engine. */
const TRIALS_AT_ONCE = 2;

/** Runs every repository's tasks on this machine. */
export function localWorkforce({ slots, sandbox }: { slots: number; sandbox: boolean }): Workforce {
  const trials = new Gate(TRIALS_AT_ONCE);
  /** The config that last passed its trial, by checkout. */
  const tried = new Map<string, string>();
  const tasks = new Set<Task>();
  const listeners: (() => void)[] = [];
  const changed = () => {
    for (const listener of listeners) listener();
  };

  return {
    async workerFor(loop) {
      const worker = await openWorker(loop, { sandbox });
      const config = JSON.stringify(loop.config);
      if (tried.get(loop.checkout.root) !== config) await trials.pass(worker.verify);
      tried.set(loop.checkout.root, config);
      return {
        ...worker,
        run(task, controls) {
          tasks.add(task);
          changed();
          return worker.run(task, controls).finally(() => {
            tasks.delete(task);
            changed();
          });
        },
      };
    },
    slots: () => slots,
    workers: () => [
      {
        id: hostname(),
        slots,
        takes: {},
        tasks: [...tasks].map(({ id, repository, role }) => ({ id, repository, role })),
        seenAt: Date.now(),
      },
    ],
    onChange: (listener) => void listeners.push(listener),
    close: async () => {},
  };
}
