import type { Config } from "./model/config.ts";
import type { CliName, Price } from "./model/engine.ts";

/** That of a large model, so that a budget is more likely to end early than late. */
export const ASSUMED_PRICE: Price = { input: 5, cachedInput: 0.5, output: 30 };

export function priceOf({ prices = {} }: Config, kind: CliName, model: string | undefined): Price {
  const listed = new Map(Object.entries(prices));
  return listed.get(model ?? kind) ?? listed.get(kind) ?? ASSUMED_PRICE;
}
