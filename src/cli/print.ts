import { type LoopError, messageOf } from "../core/errors.ts";
import type { Output } from "./command.ts";

const STEERING = /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu;

/** Titles and agents' words must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(STEERING, "");
}

/** JSON that is printable and loses nothing: `JSON.stringify` leaves some controls unescaped. */
export function renderJson(value: unknown): string {
  return JSON.stringify(value).replace(
    STEERING,
    (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function printLine(stream: NodeJS.WritableStream, text: string): void {
  stream.write(`${printable(text)}\n`);
}

export function warn(message: string): void {
  printLine(process.stderr, `Warning: ${message}`);
}

export function printOutput({ json, text, exitCode }: Output, asJson: boolean): void {
  if (asJson && json !== undefined) process.stdout.write(`${renderJson(json)}\n`);
  else if (!asJson && text !== "") printLine(process.stdout, text);
  process.exitCode = exitCode;
}

/** By name, since the bundle's entry and its commands each have a copy of the class. */
function isLoopError(error: unknown): error is LoopError {
  return error instanceof Error && error.name === "LoopError";
}

export function printError(error: unknown, asJson: boolean): void {
  const known = isLoopError(error) ? error : undefined;
  const {
    hint = "This is a bug in repo-ai. Please report it.",
    usage,
    nextCommandArgs,
  } = known?.details ?? {};
  const message = known || !(error instanceof Error) ? messageOf(error) : (error.stack ?? error.message);
  if (asJson)
    process.stderr.write(
      `${renderJson({ error: { code: known?.code ?? "bug", message, hint, nextCommandArgs } })}\n`,
    );
  else printLine(process.stderr, `${message}\n${hint}`);
  process.exitCode = usage ? 2 : 1;
}
