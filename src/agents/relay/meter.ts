import type { Price } from "../../core/model/engine.ts";
import type { Reply } from "./replies.ts";

const CHARACTERS_PER_TOKEN = 4;

/** The tokens of one request, as far as its reply has come. */
export class Meter {
  /** The reply has come to its end. */
  isWhole = false;
  /** Vendors send running totals, some in parts. `input` includes `cached`. */
  #reported = { input: 0, cached: 0, output: 0 };
  #events = 0;
  readonly #requestLength: number;

  constructor(requestLength: number) {
    this.#requestLength = requestLength;
  }

  add(event: Reply): void {
    const counts = countTokens(event.response ?? event.message ?? event);
    this.#events++;
    for (const kind of ["input", "cached", "output"] as const)
      this.#reported[kind] = Math.max(this.#reported[kind], Number(counts[kind]) || 0);
  }

  /** A vendor also charges for a reply that is cut off before its count. An event has at least one token. */
  get outputTokens(): number {
    const { output } = this.#reported;
    return this.isWhole && output > 0 ? output : Math.max(output, this.#events);
  }

  usdAt(price: Price): number {
    const { cached } = this.#reported;
    const input = this.#reported.input || this.#requestLength / CHARACTERS_PER_TOKEN;
    const forInput = Math.max(0, input - cached) * price.input + cached * (price.cachedInput ?? price.input);
    return (forInput + this.outputTokens * price.output) / 1e6;
  }
}

function countTokens({ usage, usageMetadata: google }: Reply) {
  if (google) {
    const output = (google.candidatesTokenCount ?? 0) + (google.thoughtsTokenCount ?? 0);
    return { input: google.promptTokenCount, cached: google.cachedContentTokenCount, output };
  }
  // Anthropic alone leaves the cache's tokens out of the input's.
  const apart = (usage?.cache_read_input_tokens ?? 0) + (usage?.cache_creation_input_tokens ?? 0);
  const details = usage?.input_tokens_details ?? usage?.prompt_tokens_details;
  return {
    input: (usage?.input_tokens ?? usage?.prompt_tokens ?? 0) + apart,
    cached: details?.cached_tokens ?? usage?.cache_read_input_tokens,
    output: usage?.output_tokens ?? usage?.completion_tokens,
  };
}
