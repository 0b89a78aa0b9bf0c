import { fence } from "../../core/text.ts";
import { parseObject } from "../answer.ts";

const MOST_TRIES = 50;

export function renderAnswerFormat(schema: object): string {
  return [
    "# Your answer",
    "Your last message must end with your answer: one JSON object of this schema, starting on a line of its own.",
    fence(JSON.stringify(schema), "json"),
  ].join("\n\n");
}

/** The object that a message ends with, fenced or bare. One that is followed by more words may be a quotation. */
export function parseFinalObject(message: string): Record<string, unknown> | undefined {
  const text = message.trimEnd().replace(/`{3,}$/, "");
  const starts = [...text.matchAll(/^\{/gm)].slice(-MOST_TRIES);
  return starts.map(({ index }) => parseObject(text.slice(index))).find(Boolean);
}
