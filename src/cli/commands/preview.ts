import { join, resolve } from "node:path";
import { Album, capture } from "../../loop/evidence/capture.ts";
import { lookAtWork, serveWork } from "../../loop/evidence/look-at-work.ts";
import { writeImages } from "../../loop/evidence/show-reviewer.ts";
import { openLoop } from "../../loop/open-loop.ts";
import type { Handler, Invocation } from "../command.ts";
import { textOption, usageError } from "../input.ts";
import { interruptSignal } from "../interrupt.ts";
import { printLine, printOutput } from "../print.ts";
import { parseReference } from "../resolve-issue.ts";

export const previewCommand: Handler = async (invocation) => {
  const port = Number(textOption(invocation, "port") ?? 0);
  if (!Number.isInteger(port) || port < 0 || port > 65535)
    throw usageError("--port is not a port.", "Give a number from 1 to 65535.");
  const { look, controls } = await open(invocation);
  await serveWork(look, {
    ...controls,
    port,
    onServing: (url) =>
      printOutput({ json: { url }, text: `Serving at ${url}. Ctrl-C stops it.` }, invocation.json),
  });
  return { text: "" };
};

export const shotCommand: Handler = async (invocation) => {
  const { look, number, controls } = await open(invocation);
  const shots = invocation.lists.route?.map((route) => ({ route })) ?? look.shots;
  const album = new Album();
  await capture(look.workshop, { ...look, shots, album }, controls);

  const folder = resolve(
    textOption(invocation, "out") ?? join(look.workshop.stateDir, "shots", String(number)),
  );
  await writeImages(folder, album.images);
  const pictures = album.pictures.map(({ caption, before, after }) => ({
    caption,
    before: before && join(folder, before),
    after: after && join(folder, after),
  }));
  const { notes } = album;
  const lines = [
    ...pictures.map(
      ({ caption, before = "none", after = "none" }) => `${caption}\n  before  ${before}\n  after   ${after}`,
    ),
    ...notes.map((note) => `Not captured: ${note}`),
  ];
  return {
    json: { pictures, notes },
    text: lines.join("\n"),
    exitCode: pictures.length === 0 ? 1 : notes.length > 0 ? 3 : undefined,
  };
};

async function open(invocation: Invocation) {
  const loop = await openLoop();
  const number = parseReference(loop, invocation.argument);
  const options = { sandbox: invocation.options.sandbox !== false, name: textOption(invocation, "preview") };
  const look = await lookAtWork(loop, number, options);
  const onActivity = (line: string) => printLine(process.stderr, line);
  return { look, number, controls: { signal: interruptSignal(), onActivity } };
}
