import type { Usage } from "../../core/model/basics.ts";
import type { Price } from "../../core/model/engine.ts";
import type { Meter } from "../relay/meter.ts";

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/**
 * What a run has cost. `quoted` are the dollars that the CLI named, one figure a request. The other requests
 * are reckoned at `price`; nothing says which those are, so they are taken to be the dearest.
 */
export function reckonUsage(meters: Meter[], quoted: number[], price: Price): Usage {
  const cheapestFirst = meters.map((meter) => meter.usdAt(price)).sort((a, b) => a - b);
  const reckoned = sum(cheapestFirst.slice(quoted.length));
  const usd = sum(quoted) + reckoned;
  const outputTokens = sum(meters.map((meter) => meter.outputTokens));
  return {
    usd,
    outputTokens,
    unpricedTokens: usd > 0 ? 0 : outputTokens,
    estimated: false,
    ...(reckoned > 0 && { reckoned: true }),
  };
}
