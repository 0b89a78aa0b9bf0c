import type { Usage } from "./model/basics.ts";

export const NO_USAGE: Usage = { usd: 0, outputTokens: 0, unpricedTokens: 0, estimated: false };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    usd: a.usd + b.usd,
    outputTokens: a.outputTokens + b.outputTokens,
    unpricedTokens: a.unpricedTokens + b.unpricedTokens,
    estimated: a.estimated || b.estimated,
    ...((a.reckoned || b.reckoned) && { reckoned: true }),
  };
}

export function renderUsd(usd: number): string {
  return `$${usd.toFixed(2)}`;
}

export function renderUsage({ usd, unpricedTokens, estimated, reckoned }: Usage): string {
  const doubts = [estimated && "on a subscription", reckoned && "from tokens"].filter(Boolean).join(", and ");
  const dollars = doubts ? `about ${renderUsd(usd)} (an estimate: ${doubts})` : renderUsd(usd);
  if (unpricedTokens === 0) return usd === 0 ? `${renderUsd(0)} reported` : dollars;
  const tokens = `${unpricedTokens} output tokens`;
  return usd === 0 ? tokens : `${dollars} and ${tokens}`;
}
