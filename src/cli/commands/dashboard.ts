import { healthApp } from "../../dashboard/health.ts";
import { metricsApp } from "../../dashboard/metrics.ts";
import { serveDashboard } from "../../dashboard/serve.ts";
import { readToken } from "../../dashboard/token.ts";
import { webhookApp } from "../../dashboard/webhooks.ts";
import { Presence } from "../../loop/background/presence.ts";
import { withTokenFile } from "../../loop/hub/enlist.ts";
import { findFolders } from "../../loop/hub/folders.ts";
import type { Hub } from "../../loop/hub/hub.ts";
import { localWorkforce } from "../../loop/hub/local-workforce.ts";
import { openHub } from "../../loop/hub/open-hub.ts";
import type { LocalLoop } from "../../loop/open-loop.ts";
import { readSecret } from "../../loop/read-secret.ts";
import type { Handler } from "../command.ts";
import { textOption } from "../input.ts";
import { interruptSignal } from "../interrupt.ts";
import { stayLean } from "../lean.ts";
import { parseWhole } from "../parse-amount.ts";
import { printLine, printOutput, warn } from "../print.ts";
import { HubJournal } from "../view/hub-journal.ts";
import { Lookout } from "../view/lookout.ts";
import { STOPPED } from "../view/runs.ts";

export const dashboardCommand: Handler = async (invocation) => {
  const { options, lists, json } = invocation;
  const env = withTokenFile(process.env);
  const port = parseWhole("--port", options.port, 0, 65535) ?? 8080;
  const slots = parseWhole("--agents", options.agents, 0, 1000) ?? 4;
  const sandbox = options.sandbox !== false;
  const folders = findFolders(
    { data: textOption(invocation, "data"), repos: textOption(invocation, "repos") },
    env,
  );
  const { token, source } = readToken(folders.dataDir, env);
  const webhookSecret = readSecret(env, "REPO_AI_WEBHOOK_SECRET");

  stayLean();
  const signal = interruptSignal(
    "Stopping: agents' work is kept and their claims are released. Ctrl-C again quits at once.",
  );
  const stopped = new Promise((resolve) => signal.addEventListener("abort", resolve));
  const fleet = readSecret(env, "REDIS_URL")
    ? await (await import("../../fleet/open-fleet.ts")).openFleet({ env, dataDir: folders.dataDir, warn })
    : undefined;
  if (fleet && (options.agents !== undefined || !sandbox))
    warn("With REDIS_URL, workers run the agents, so --agents and --no-sandbox do nothing here.");
  const workforce = fleet ?? localWorkforce({ slots, sandbox });
  const hub = await openHub({
    ...folders,
    env,
    cwd: process.cwd(),
    workforce,
    sandbox: sandbox || !!fleet,
    warn,
  });
  const journal = new HubJournal(hub);
  hub.subscribe((event) => {
    for (const line of journal.linesFor(event))
      printLine(json ? process.stderr : process.stdout, `${new Date().toISOString()} ${line}`);
  });
  const leave = showPresence(hub);

  let page: Awaited<ReturnType<typeof serveDashboard>> | undefined;
  try {
    page = await serveDashboard(hub, {
      port,
      host: textOption(invocation, "host"),
      allowedHosts: lists.allowHost,
      token,
      dataDir: folders.dataDir,
      open: [healthApp(hub), webhookApp(hub, webhookSecret), ...(fleet ? [fleet.app] : [])],
      guarded: [metricsApp(hub)],
    });
    const { url, link } = page;
    const empty =
      hub.tenants().length === 0 ? "\nAdd a repository there, or with `repo-ai repos add OWNER/NAME`." : "";
    // Anything but a terminal may be a log, which more people read.
    const where = process.stdout.isTTY ? link : `${url}\nIts token is in ${source}`;
    printOutput({ json: { url, link }, text: `The dashboard is at ${where}${empty}` }, json);
    await stopped;
  } finally {
    // Workers hand in their last results through the server, so it closes last.
    await hub.close();
    await Promise.all([leave(), page?.close()]);
  }
  return { text: "" };
};

/** Keeps the status files of the checkout that the dashboard was started in. Returns the function that ends them. */
function showPresence(hub: Hub): () => Promise<void> {
  let presence: Presence | undefined;
  let watching: { loop: LocalLoop; lookout: Lookout } | undefined;
  const home = () => hub.tenants().find(({ inCheckout }) => inCheckout);
  const leave = async () => {
    const leaving = presence?.leave(STOPPED);
    presence = undefined;
    await leaving;
  };
  hub.subscribe(({ repository, event }) => {
    const { name, loop, state } = home() ?? {};
    if (!name) return void leave();
    if (!loop || name !== repository) return;
    if (!presence) {
      presence = new Presence(loop, "foreground", () => home()?.wake());
      presence.enter();
    }
    if (watching?.loop !== loop) watching = { loop, lookout: new Lookout(loop) };
    // A loop that has ended tells of no trouble, and its last board must not pass for the present one.
    const news =
      state === "broken" ? { kind: "trouble" as const, message: "", until: loop.github.now() } : event;
    const glance = news && watching.lookout.see(news);
    if (glance) presence.show(glance);
  });
  return leave;
}
