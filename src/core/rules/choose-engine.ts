import type { Board } from "../board.ts";
import type { Decision, Item } from "../item.ts";
import type { Role } from "../model/basics.ts";
import type { Config } from "../model/config.ts";
import type { Pause } from "../model/ledger.ts";
import type { Override } from "../model/steering.ts";
import { renderNoTaker, suits } from "../sharing/staffing.ts";
import { engineFor, overrideOf, roleOverride } from "../steering/engines.ts";
import { pauseOn } from "../steering/pause.ts";
import { directionsFor } from "../steering/state.ts";
import { renderDeadline } from "../time.ts";

/**
 * The engine that a task of this role gets, or what keeps it from starting. An attempt's engine is
 * `forced`: it beats every other choice and has no fallback.
 */
export function chooseEngine(
  { board, job }: Item,
  role: Role,
  forced?: Override,
): { override?: Override } | Decision {
  const { config, ledger } = board;
  const wishes = [roleOverride(config, role), directionsFor(ledger, job.number).override, forced];
  const first = wishes.reduce((under, over) => overlay(config, under, over), undefined);
  const kindOf = (override: Override | undefined) => engineFor(config, override).kind;

  const ordered = pauseOn(board, job.number, kindOf(first));
  if (ordered) return ordered;
  const rest = restOf(board, kindOf(first));
  if (!rest) return staffed(board, role, first);

  const fallbacks = rest.cause === "usage-limit" && !forced?.engine ? (config.fallbackEngines ?? []) : [];
  const fallback = fallbacks.find(({ kind }) => !restOf(board, kind) && !pauseOn(board, job.number, kind));
  if (fallback) return staffed(board, role, overrideOf(fallback));
  return {
    reason: "engine-paused",
    detail: `Until ${renderDeadline(rest.until, board.now)}: ${rest.detail}`,
  };
}

/** A task that no worker takes is left unclaimed, so that it holds neither a slot nor money. */
function staffed(
  { config, snapshot }: Board,
  role: Role,
  override?: Override,
): { override?: Override } | Decision {
  const needs = { role, engine: engineFor(config, override).kind, repository: snapshot.repository.name };
  const isTaken = snapshot.takers?.some((takes) => suits(takes, needs)) ?? true;
  return isTaken ? { override } : { reason: "postponed", detail: renderNoTaker(needs) };
}

/** A model belongs to its engine. One that is named alone is the config's engine's, and means nothing to another. */
function overlay(
  config: Config,
  under: Override | undefined,
  over: Override | undefined,
): Override | undefined {
  if (!over) return under;
  const { kind } = engineFor(config, under);
  if ((over.engine ?? config.engine.kind) === kind) return over.model ? over : (under ?? over);
  return over.engine ? over : under;
}

function restOf(board: Board, engine: string): Pause | undefined {
  const pause = board.ledger.pauses[engine];
  return pause && !board.reached(pause.until) ? pause : undefined;
}
