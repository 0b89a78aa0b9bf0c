import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Server } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { Tail } from "../../agents/output.ts";

const POLL_MS = 50;
const DRAIN_MS = 500;
const OUTPUT_QUOTED = 200;

/** Resolves with the exit code, and a sentence for when it was unwelcome. Its output goes to stderr. */
export async function runShell(
  command: string,
  env: NodeJS.ProcessEnv,
): Promise<{ code: number; error: Error }> {
  const child = spawn("/bin/sh", ["-c", command], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const tail = new Tail();
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding("utf8").on("data", (chunk: string) => {
      tail.push(chunk);
      process.stderr.write(chunk);
    });
  const closed = new Promise((resolve) => child.on("close", resolve));
  const code: number = (await once(child, "exit"))[0] ?? 1;
  // What it left in the background, such as a display server, holds the pipes open.
  await Promise.race([closed, sleep(DRAIN_MS)]);
  const last = stripVTControlCharacters(tail.text).trim().replaceAll(process.cwd(), ".").split("\n");
  // Whole lines only: a cut could leave a part of a secret that no longer looks like one.
  const words = last.findLast((line) => /error|not found/i.test(line)) ?? last.at(-1) ?? "";
  const quoted = words && words.length <= OUTPUT_QUOTED ? `: ${words}` : "";
  return { code, error: new Error(`the command ended with code ${code}${quoted}`) };
}

/** Resolves once the app takes connections. Whoever started the stage limits how long that may take. */
export async function startApp(command: string, fixedPort: number | undefined) {
  // Where the network is the machine's own, that would be another program, such as the user's own dev server.
  if (fixedPort && (await isListening(fixedPort))) throw new Error(`port ${fixedPort} is in use`);
  const port = fixedPort ?? (await findFreePort());
  const ended = runShell(command, { PORT: String(port), BROWSER: "none" }).then(({ error }) => error);
  while (!(await isListening(port))) {
    const error = await Promise.race([ended, sleep(POLL_MS)]);
    if (error) throw error;
  }
  return { port, url: `http://localhost:${port}`, ended };
}

export async function listenOnLoopback(server: Server, port = 0): Promise<number> {
  await once(server.listen(port, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

async function findFreePort(): Promise<number> {
  const server = createServer();
  const port = await listenOnLoopback(server);
  await once(server.close(), "close");
  return port;
}

function isListening(port: number): Promise<boolean> {
  const socket = connect(port, "localhost");
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}
