import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { constants } from "node:os";
import type { Writable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import type { Launch } from "./confine.ts";
import { ProcessTree } from "./process-tree.ts";
import type { Order, Report } from "./protocol.ts";
import { openStdio } from "./stdio.ts";

/** How long a program gets to save its conversation and report its cost. */
const GRACE_MS = 3000;
/** The sandbox's proxy waits for every host to hang up, which one may never do. Our exit ends that. */
const CLOSE_MS = 3000;
/** As a shell reports it. */
const CANNOT_RUN = 127;

export async function runOrder(order: Order, stop: AbortSignal): Promise<Report> {
  const marker = `REPO_AI_RUN_${randomBytes(8).toString("hex")}`;
  const launch = await prepareLaunch(order, marker);
  try {
    return { exitCode: await runTree(order, launch, marker, stop), refusedHosts: launch.refusedHosts };
  } finally {
    await Promise.race([launch.close(), delay(CLOSE_MS)]);
  }
}

async function prepareLaunch(order: Order, marker: string): Promise<Launch> {
  if (!order.policy) {
    return { argv: order.argv, env: { ...order.env, [marker]: "1" }, refusedHosts: [], async close() {} };
  }
  const { confine } = await import("./confine.ts");
  return confine(order, order.policy, marker);
}

async function runTree(order: Order, launch: Launch, marker: string, stop: AbortSignal): Promise<number> {
  if (stop.aborted) return exitCodeOf(order.stopSignal);
  const [program = "", ...args] = launch.argv;
  const stdio = openStdio(order);
  const child = spawn(program, args, {
    cwd: order.cwd,
    env: launch.env,
    detached: true,
    stdio: order.secret === undefined ? stdio.descriptors : [...stdio.descriptors, "pipe"],
  });
  // A program that exits without reading the secret breaks the pipe, and its exit code says the rest.
  (child.stdio[3] as Writable | undefined)?.on("error", () => {}).end(order.secret);

  const exited = exitOf(child);
  if (child.pid !== undefined) {
    const tree = new ProcessTree(child.pid, marker);
    process.on("SIGWINCH", () => tree.signal("SIGWINCH"));
    await Promise.race([exited, new Promise((resolve) => stop.addEventListener("abort", resolve))]);
    if (stop.aborted && tree.signal(order.stopSignal)) await Promise.race([exited, delay(GRACE_MS)]);
    await tree.kill();
  }
  await stdio.drain();
  return exited;
}

function exitOf(child: ChildProcess): Promise<number> {
  return new Promise((resolve) => {
    child.on("exit", (code, signal) => resolve(code ?? exitCodeOf(signal ?? "SIGKILL")));
    child.on("error", (error) => process.stderr.write(`${error.message}\n`, () => resolve(CANNOT_RUN)));
  });
}

function exitCodeOf(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}
