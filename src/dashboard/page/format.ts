import type { Usage } from "../../core/model/basics.ts";
import { MINUTE, renderMinutes } from "../../core/time.ts";
import { renderUsd } from "../../core/usage.ts";

export const percent = (share: number) => `${Math.round(share * 100)}%`;

export const whole = (count: number) => count.toLocaleString("en");

export const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

export function span(millis: number): string {
  return millis < MINUTE ? "under a minute" : renderMinutes(millis / MINUTE);
}

export function cost(spend: Usage | undefined): string | undefined {
  return spend?.usd ? `${spend.estimated || spend.reckoned ? "≈" : ""}${renderUsd(spend.usd)}` : undefined;
}

const formatting = (options: Intl.DateTimeFormatOptions) =>
  new Intl.DateTimeFormat(undefined, options).format;

export const clock = formatting({ timeStyle: "medium", hourCycle: "h23" });
export const stamp = formatting({
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
});
export const utcDay = formatting({ month: "short", day: "numeric", timeZone: "UTC" });
