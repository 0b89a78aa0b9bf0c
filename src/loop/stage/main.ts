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
  if ("tunnelPort" in order) {
    const app = await startApp(start ?? "", port);
    feedTunnel(order.tunnelPort, app.port);
    tell({ kind: "serving" });
    throw await app.ended;
  }
  if (capture) {
    const app = start ? await startApp(start, port) : undefined;
    return captureByCommand(capture, { url: app?.url, shots: order.shots }, tell);
  }
  const chromium = findChromium(order.chromium);
  return capturePages(chromium, (await startApp(start ?? "", port)).url, order.shots, tell);
}

await perform((await json(process.stdin)) as StageOrder).catch((error: unknown) =>
  tell({ kind: "trouble", message: messageOf(error) }),
);
// The supervisor then ends the app and whatever it started.
process.stdout.write("", () => process.exit());
