import { json } from "node:stream/consumers";
import { messageOf } from "../../core/errors.ts";
import { startApp } from "./app.ts";
import { captureByCommand } from "./capture-command.ts";
import { capturePages, findChromium } from "./capture-pages.ts";
import type { StageOrder, Tell } from "./order.ts";
import { feedTunnel } from "./tunnel.ts";

const tell: Tell = (event) => process.stdout.write(`${JSON.stringify(event)}\n`);

async function perform(order: StageOrder): Promise<void> {
  const { start, port, capture } = order.preview;
  const app = start === undefined ? undefined : await startApp(start, port);
  if (app) tell({ kind: "serving" });
  if ("shots" in order && capture)
    return captureByCommand(capture, { url: app?.url, shots: order.shots }, tell);
  if (!app) throw new Error('the preview has no "start" command');
  if ("shots" in order) return capturePages(findChromium(order.chromium), app.url, order.shots, tell);
  feedTunnel(order.tunnelPort, app.port);
  throw await app.ended;
}

await perform((await json(process.stdin)) as StageOrder).catch((error: unknown) =>
  tell({ kind: "trouble", message: messageOf(error) }),
);
// The supervisor then ends the app and whatever it started.
process.stdout.write("", () => process.exit());
