import type { Job } from "../../model/ledger.ts";
import type { PartOfStep, RouteStep, StepRecord } from "../../model/route.ts";
import { isBuilder } from "../../roles.ts";
import { own } from "../catalogue.ts";
import { scopeOf } from "./ownership.ts";

/** It runs only if a wave's combined work fails the checks. */
const INTEGRATOR = "integrate";

/** The tasks that a step with `each` has come to: a reporter for each component, or one wave of builders. */
export function partsOfEach(job: Job, { id, role, brief, waves = 1 }: RouteStep): PartOfStep[] {
  const { fan, steps } = job.route ?? {};
  if (fan?.step !== id || !role) return [];
  const partsUnder = (lead: string) =>
    fan.components.map((component) => ({
      role,
      step: { id, part: lead + component.name, brief, scope: scopeOf(component, fan.components) },
      workspace: isBuilder(role) ? `${job.branch}.part-${component.name}` : undefined,
    }));
  if (!isBuilder(role)) return partsUnder("");

  const recordOf = ({ step }: PartOfStep): StepRecord | undefined => own(steps, `${id}/${step.part}`);
  for (let wave = 1; ; wave++) {
    const builders = partsUnder(`${wave}/`);
    if (!builders.every(recordOf) || !builders.some((part) => recordOf(part)?.commit)) return builders;
    const checks = { role: INTEGRATOR, step: { id, part: `${wave}`, endsWave: true } };
    if (!recordOf(checks) || wave >= waves) return [...builders, checks];
  }
}
