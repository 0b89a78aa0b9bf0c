import { delimiter } from "node:path";
import { execa } from "execa";
import { pathFolders } from "../find-program.ts";
import { packagePath } from "../package-root.ts";
import { realPath } from "../policy/paths.ts";
import type { Order, Report } from "./protocol.ts";

/** The sandbox finds its programs by these, and goes out through the user's own proxy if there is one. */
const SUPERVISOR_VARIABLES = /^(HOME|TMPDIR|NODE_EXTRA_CA_CERTS|(HTTPS?|NO)_PROXY)$/i;

interface Options {
  /** The loop's own environment. */
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  onStdout(chunk: string): void;
  onStderr(chunk: string): void;
}

/** Runs one program under a supervisor process of its own, which outlives the loop just long enough to end it. */
export async function supervise(order: Order, { env, signal, onStdout, onStderr }: Options): Promise<Report> {
  const supervisor = execa(process.execPath, [packagePath("dist", "supervisor.js")], {
    // In a session of its own, a terminal's Ctrl-C reaches only the loop, which decides what to stop.
    detached: true,
    env: {
      ...Object.fromEntries(Object.entries(env).filter(([name]) => SUPERVISOR_VARIABLES.test(name))),
      // The sandbox's shell is looked up out here and started in there, before links under /run are put back.
      PATH: pathFolders(env).map(realPath).join(delimiter),
    },
    extendEnv: false,
    stdio: order.terminal ? "inherit" : ["ignore", "pipe", "pipe"],
    ipcInput: order,
    buffer: { stdout: false, stderr: false, ipc: true },
    reject: false,
  });
  supervisor.stdout?.setEncoding("utf8").on("data", onStdout);
  supervisor.stderr?.setEncoding("utf8").on("data", onStderr);

  // Sending fails only when the supervisor is gone already.
  const stop = () => void supervisor.sendMessage("stop").catch(() => {});
  signal.addEventListener("abort", stop);
  // The terminal does not control the program's session. So the program cannot type into the person's
  // shell, and does not hear of a new window size by itself.
  const resize = () => void supervisor.kill("SIGWINCH");
  if (order.terminal) process.on("SIGWINCH", resize);
  const { ipcOutput, shortMessage } = await supervisor;
  process.off("SIGWINCH", resize);
  signal.removeEventListener("abort", stop);

  return (ipcOutput[0] as Report | undefined) ?? { error: shortMessage ?? "The supervisor sent no report." };
}
