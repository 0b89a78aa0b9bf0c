import type { Config } from "../model/config.ts";
import type { Override } from "../model/steering.ts";
import { enginesOf } from "./engines.ts";
import { directionsFor } from "./state.ts";
import { already, done, type Effect, misuse, type OrderOf, type Target } from "./target.ts";

/** It ends up in a command line, where it must not pass for a flag. */
const MODEL_NAME = /^[A-Za-z0-9][\w.:@/[\]-]{0,199}$/;

export function refuseUnknownEngine(config: Config, engine: string | undefined): Effect | undefined {
  const kinds: string[] = enginesOf(config).map(({ kind }) => kind);
  if (engine === undefined || kinds.includes(engine)) return undefined;
  return misuse("There is no such engine here.", `Choose from: ${kinds.join(", ")}.`);
}

export function refuseChoice(config: Config, { engine, model }: Override): Effect | undefined {
  if (model === undefined || MODEL_NAME.test(model)) return refuseUnknownEngine(config, engine);
  return misuse("That is not a model's name.", "Give one that the engine knows, such as `opus`.");
}

export function override({ board, number }: Target, order: OrderOf<"override">): Effect {
  const refusal = refuseChoice(board.config, order);
  if (refusal) return refusal;

  const before = directionsFor(board.ledger, number).override;
  // A model belongs to its engine, so a new model keeps the engine, and a new engine drops the model.
  const { model, engine = model && before?.engine } = order;
  const choice = [engine, model].filter(Boolean).join(" with ") || "the config's engine and model";
  const text = `The next tasks of #${number} use ${choice}.`;
  if (engine === before?.engine && model === before?.model) return already(text);
  return { response: done(text), directions: { override: engine || model ? { engine, model } : undefined } };
}
