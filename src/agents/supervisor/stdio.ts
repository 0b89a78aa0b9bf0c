import { execFileSync } from "node:child_process";
import { closeSync, constants, openSync, unlinkSync, writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import type { Order } from "./protocol.ts";

/** Only a process that escaped the tree can hold a pipe open for this long. */
const DRAIN_MS = 5000;

interface Stdio {
  descriptors: number[];
  /** Resolves when everything that was written has been passed on to the loop. */
  drain(): Promise<void>;
}

/**
 * A file and real pipes, made in the working folder. Node's own "pipes" are sockets, on which
 * `cat /dev/stdin` and `echo > /dev/stderr` fail.
 */
export function openStdio({ input, interleave, terminal }: Order): Stdio {
  if (terminal) return { descriptors: [0, 1, 2], async drain() {} };
  writeFileSync("stdin", input, { mode: 0o600 });
  const stdin = openSync("stdin", "r");
  unlinkSync("stdin");
  const stdout = openPipe("stdout", process.stdout);
  const stderr = interleave ? stdout : openPipe("stderr", process.stderr);
  const descriptors = [stdin, stdout.descriptor, stderr.descriptor];
  return {
    descriptors,
    async drain() {
      for (const descriptor of new Set(descriptors)) closeSync(descriptor);
      await Promise.race([Promise.all([stdout.drained, stderr.drained]), delay(DRAIN_MS)]);
    },
  };
}

function openPipe(name: string, target: NodeJS.WriteStream): { descriptor: number; drained: Promise<void> } {
  execFileSync("mkfifo", ["-m", "600", name], { env: { PATH: `/usr/bin:/bin:${process.env.PATH}` } });
  const source = new Socket({
    fd: openSync(name, constants.O_RDONLY | constants.O_NONBLOCK),
    writable: false,
  });
  const descriptor = openSync(name, "w");
  unlinkSync(name);
  return { descriptor, drained: forward(source, target) };
}

/** Goes on reading after the loop has died, so that the program is not blocked while it shuts down. */
async function forward(source: Socket, target: NodeJS.WriteStream): Promise<void> {
  target.on("error", () => {});
  for await (const chunk of source) await new Promise((resolve) => target.write(chunk, resolve));
}
