import { homedir, hostname } from "node:os";
import { join, resolve } from "node:path";
import { runWorker } from "../../fleet/run-worker.ts";
import { isName } from "../../loop/consign/protocol.ts";
import type { Handler } from "../command.ts";
import { textOption, usageError } from "../input.ts";
import { interruptSignal } from "../interrupt.ts";
import { parseWhole } from "../parse-amount.ts";
import { printLine, warn } from "../print.ts";

export const workerCommand: Handler = async (invocation) => {
  const { options, lists, json } = invocation;
  const { env } = process;
  const id = textOption(invocation, "id") ?? hostname();
  if (!isName(id))
    throw usageError(`"${id}" cannot name a worker.`, "Give --id up to 80 letters, digits, dots and dashes.");
  const listed = (flag: string) =>
    lists[flag]?.flatMap((value) => value.split(",")).map((name) => name.trim());
  const repositories = listed("repository");
  const unfit = repositories?.find((name) => !/^[\w.-]+\/[\w.-]+$/.test(name));
  if (unfit !== undefined) throw usageError(`"${unfit}" is not a repository.`, "Give OWNER/NAME.");
  const stateHome = env.XDG_STATE_HOME || join(homedir(), ".local", "state");

  const delivered = await runWorker({
    url: parseUrl(textOption(invocation, "url") ?? "http://dashboard:8080"),
    id,
    slots: parseWhole("--slots", options.slots, 1, 256) ?? 2,
    takes: { roles: listed("role"), engines: listed("engine"), repositories },
    dataDir: resolve(textOption(invocation, "data") ?? join(stateHome, "repo-ai", "workers", id)),
    sandbox: options.sandbox !== false,
    env,
    signal: interruptSignal("Stopping: agents' work goes back to the dashboard. Ctrl-C again quits at once."),
    log: (line) => printLine(json ? process.stderr : process.stdout, line),
    warn,
  });
  return { json: { id, delivered }, text: "" };
};

function parseUrl(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol)) return `${url.origin}${url.pathname.replace(/\/+$/, "")}`;
  throw usageError(
    "--url is not an http:// or https:// address.",
    "Give the dashboard's, such as http://dashboard:8080.",
  );
}
