import { LoopError } from "../core/errors.ts";
import type { Millis } from "../core/model/basics.ts";
import type { Order, Response } from "../core/steering/order.ts";
import { parseUntil, UNTIL_FORMS } from "../core/steering/until.ts";
import type { Loop } from "../loop/loop.ts";
import { steer } from "../loop/steer.ts";

export type Fields = Record<string, unknown>;

export function badRequest(message: string, hint = "docs/dashboard.md describes the API."): LoopError {
  return new LoopError("usage", message, { hint, usage: true });
}

/** The order writes under a name of its own, as a command's would: sharing the loop's lease would let both write. */
export function give(loop: Loop, fields: Fields): Promise<Response> {
  const owner = { ...loop.owner, process: `${loop.owner.process}-${loop.newId()}` };
  return steer({ ...loop, owner }, parseOrder(fields, loop.github.now()));
}

export function parseOrder(fields: Fields, now: Millis): Order {
  const { verb, number } = fields;
  const text = (name: string) => textOf(fields, name);
  const until = untilOf(text("until"), now);
  if (number === undefined && (verb === "pause" || verb === "resume"))
    return { verb, engine: text("engine"), until };
  if (typeof number !== "number" || !Number.isInteger(number) || number < 1 || number >= 2 ** 31)
    throw badRequest("`number` must be an issue's or a pull request's.");

  const step = text("step") ?? "";
  switch (verb) {
    case "start":
    case "retry":
    case "review":
    case "sync":
    case "unhold":
    case "resume":
      return { verb, number };
    case "hold":
      return { verb, number, reason: text("reason") ?? "", until };
    case "pause":
      return { verb, number, until };
    case "send-back":
      return { verb, number, message: text("message") ?? "" };
    case "message":
      return { verb, number, message: text("message") ?? "", now: fields.now === true };
    case "override":
      return { verb, number, engine: text("engine"), model: text("model") };
    case "landable":
    case "land":
      return { verb, number, acceptNotes: fields.acceptNotes === true };
    case "step-retry":
    case "step-reopen":
    case "step-skip":
      return { verb, number, step };
    case "step-complete":
      return { verb, number, step, summary: text("summary") ?? "" };
    case "step-block":
      return { verb, number, step, reason: text("reason") ?? "" };
    case "step-reassign":
      return {
        verb,
        number,
        step,
        role: text("role"),
        engine: text("engine"),
        model: text("model"),
        person: text("person"),
      };
    default:
      throw badRequest("`verb` must be one of the steering verbs.");
  }
}

/** A form sends a field that was left blank as an empty text. */
export function textOf(fields: Fields, name: string): string | undefined {
  const value = fields[name] ?? "";
  if (typeof value !== "string") throw badRequest(`\`${name}\` must be a text.`);
  return value.trim() || undefined;
}

function untilOf(text: string | undefined, now: Millis): Millis | undefined {
  if (text === undefined) return undefined;
  const until = parseUntil(text, now);
  if (until === undefined) throw badRequest(`"${text}" is not a time.`, UNTIL_FORMS);
  return until;
}
