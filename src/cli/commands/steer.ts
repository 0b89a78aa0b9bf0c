import { LoopError } from "../../core/errors.ts";
import type { ItemNumber, Millis } from "../../core/model/basics.ts";
import type { Order, Response, StepOrder } from "../../core/steering/order.ts";
import { renderResponse } from "../../core/steering/response.ts";
import { parseUntil, UNTIL_FORMS } from "../../core/steering/until.ts";
import { type LocalLoop, openLoop } from "../../loop/open-loop.ts";
import { steer } from "../../loop/steer.ts";
import type { Handler, Invocation, Output } from "../command.ts";
import { readText, textOption, usageError } from "../input.ts";
import { parseReference } from "../resolve-issue.ts";

type Compose = (number: ItemNumber, invocation: Invocation, loop: LocalLoop) => Order | Promise<Order>;

function ordering(compose: Compose): Handler {
  return async (invocation) => {
    const loop = await openLoop();
    return give(loop, await compose(parseReference(loop, invocation.argument), invocation, loop));
  };
}

async function give(loop: LocalLoop, order: Order): Promise<Output> {
  return outputOf(order, await steer(loop, order));
}

/** A checklist is a result even when it fails. Any other refusal is an error. */
function outputOf(order: Order, response: Response): Output {
  const { verb, number } = order;
  const step = "step" in order ? order.step : undefined;
  const { state, text, hint = "", checklist, conflicts, misuse } = response;
  if (state === "refused" && !checklist)
    throw new LoopError(misuse ? "usage" : "order-refused", text, { hint, usage: misuse });
  const landable = checklist && state !== "refused";
  return {
    json: { verb, number, step, state, message: text, landable, checklist, conflicts },
    text: renderResponse(response),
    exitCode: state === "refused" ? 1 : undefined,
  };
}

async function untilOf(invocation: Invocation, { github }: LocalLoop): Promise<Millis | undefined> {
  const text = textOption(invocation, "until");
  if (text === undefined) return undefined;
  await github.setClock();
  const until = parseUntil(text, github.now());
  if (until === undefined) throw usageError(`"${text}" is not a time.`, UNTIL_FORMS);
  return until;
}

async function wordsOf(text: string): Promise<string> {
  return text === "-" ? readText(undefined, "message", 1) : text;
}

export const startCommand = ordering((number) => ({ verb: "start", number }));
export const retryCommand = ordering((number) => ({ verb: "retry", number }));
export const reviewCommand = ordering((number) => ({ verb: "review", number }));
export const syncCommand = ordering((number) => ({ verb: "sync", number }));
export const unholdCommand = ordering((number) => ({ verb: "unhold", number }));

export const holdCommand = ordering(async (number, invocation, loop) => ({
  verb: "hold",
  number,
  reason: textOption(invocation, "reason") ?? "",
  until: await untilOf(invocation, loop),
}));

export const messageCommand = ordering(async (number, { args, options }) => ({
  verb: "message",
  number,
  message: await wordsOf(args.slice(1).join(" ")),
  now: options.now === true,
}));

export const sendBackCommand = ordering(async (number, invocation) => ({
  verb: "send-back",
  number,
  message: await wordsOf(textOption(invocation, "message") ?? ""),
}));

export const overrideCommand = ordering((number, invocation) => {
  const [engine, model] = [textOption(invocation, "engine"), textOption(invocation, "model")];
  if ((invocation.options.clear === true) === ((engine ?? model) !== undefined))
    throw usageError("`override` takes a choice, or else --clear.", "Give --engine, --model or both.");
  return { verb: "override", number, engine, model };
});

const landing = (verb: "landable" | "land") =>
  ordering((number, { options }) => ({ verb, number, acceptNotes: options.acceptNotes === true }));

export const landableCommand = landing("landable");
export const landCommand = landing("land");

function pausing(verb: "pause" | "resume"): Handler {
  return async (invocation) => {
    const { argument } = invocation;
    const engine = textOption(invocation, "engine");
    if (argument !== undefined && engine !== undefined)
      throw usageError(`\`${verb}\` takes an issue or an engine, not both.`, "Leave one of them out.");
    const loop = await openLoop();
    const until = await untilOf(invocation, loop);
    if (argument === undefined) return give(loop, { verb, engine, until });
    return give(loop, { verb, number: parseReference(loop, argument), until });
  };
}

export const pauseCommand = pausing("pause");
export const resumeCommand = pausing("resume");

function stepping(
  compose: (place: Pick<StepOrder, "number" | "step">, invocation: Invocation) => Order | Promise<Order>,
) {
  return ordering((number, invocation) => compose({ number, step: invocation.args[1] ?? "" }, invocation));
}

export const retryStepCommand = stepping((place) => ({ verb: "step-retry", ...place }));
export const reopenStepCommand = stepping((place) => ({ verb: "step-reopen", ...place }));
export const skipStepCommand = stepping((place) => ({ verb: "step-skip", ...place }));

export const completeStepCommand = stepping(async (place, invocation) => ({
  verb: "step-complete",
  ...place,
  summary: await wordsOf(textOption(invocation, "summary") ?? ""),
}));

export const blockStepCommand = stepping((place, invocation) => ({
  verb: "step-block",
  ...place,
  reason: textOption(invocation, "reason") ?? "",
}));

export const reassignStepCommand = stepping((place, invocation) => {
  const [role, engine, model, person] = ["role", "engine", "model", "person"].map((name) =>
    textOption(invocation, name),
  );
  if ((invocation.options.clear === true) === ((role ?? engine ?? model ?? person) !== undefined))
    throw usageError(
      "`step reassign` takes a choice, or else --clear.",
      "Give --role, --engine, --model or --person.",
    );
  return { verb: "step-reassign", ...place, role, engine, model, person };
});
