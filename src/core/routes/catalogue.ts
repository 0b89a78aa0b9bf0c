import type { Role } from "../model/basics.ts";
import type { Catalogue, Listing, RoleContract, Route } from "../model/route.ts";
import type { Task } from "../model/task.ts";
import { isReviewer, worksOnPulls } from "../roles.ts";
import { SHIPPED } from "./shipped.generated.js";

/** Names come from labels and files, and `constructor` is a valid one. */
export function own<Value>(record: Record<string, Value> | undefined, key: string): Value | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

export function findRoute(custom: Catalogue | undefined, name: string): Route | undefined {
  return own(custom?.routes, name) ?? own(SHIPPED.routes, name);
}

export function findRole(custom: Catalogue | undefined, role: Role): RoleContract | undefined {
  return own(custom?.roles, role) ?? own(SHIPPED.roles, role);
}

const SHIPPED_NAMES = {
  roles: Object.keys(SHIPPED.roles).sort(),
  routes: Object.keys(SHIPPED.routes).sort(),
};

/** The repository's own come first. */
export function namesOf(custom: Catalogue | undefined, what: Listing): readonly string[] {
  const shipped = SHIPPED_NAMES[what];
  return custom ? [...new Set([...Object.keys(custom[what]).sort(), ...shipped])] : shipped;
}

/** A shipped role of a route's step does `implement`'s work, and has its settings unless it is given its own. */
export function settingFor<Value>(
  settings: Partial<Record<Role, Value>> | undefined,
  role: Role,
): Value | undefined {
  const inherits = Object.hasOwn(SHIPPED.roles, role) && !isReviewer(role) && !worksOnPulls(role);
  return own(settings, role) ?? (inherits ? settings?.implement : undefined);
}

export function contractOf({ role, contract }: Pick<Task, "role" | "contract">): RoleContract {
  const found = contract ?? own(SHIPPED.roles, role);
  if (!found) throw new Error(`The task has no contract for the role ${role}, and none is shipped.`);
  return found;
}
