import { readRole } from "../../agents/role.ts";
import { LoopError } from "../../core/errors.ts";
import type { Catalogue, Listing } from "../../core/model/route.ts";
import { kindOf } from "../../core/roles.ts";
import { findRole, findRoute, namesOf, own } from "../../core/routes/catalogue.ts";
import { renderRule } from "../../core/routes/choose.ts";
import { SHIPPED } from "../../core/routes/shipped.generated.js";

type Custom = Catalogue | undefined;

export function describeRoute(custom: Custom, name: string) {
  const route = findRoute(custom, name) ?? refuse(custom, "routes", name);
  return { name, source: sourceOf(custom, "routes", name), rule: renderRule(name, route), ...route };
}

export function describeRole(custom: Custom, name: string) {
  const { instructions: _, ...contract } = findRole(custom, name) ?? refuse(custom, "roles", name);
  return { name, kind: kindOf(name), source: sourceOf(custom, "roles", name), ...contract };
}

/** What its agent is told, and the schema of its whole answer. */
export function readInstructions(custom: Custom, role: string) {
  const { instructions, schema } = readRole({ role, contract: own(custom?.roles, role) });
  return { instructions, schema };
}

function sourceOf(custom: Custom, what: Listing, name: string): "shipped" | "added" | "overridden" {
  if (!Object.hasOwn(custom?.[what] ?? {}, name)) return "shipped";
  return Object.hasOwn(SHIPPED[what], name) ? "overridden" : "added";
}

function refuse(custom: Custom, what: Listing, name: string): never {
  const one = what.slice(0, -1);
  throw new LoopError(`no-such-${one}`, `There is no ${one} "${name}".`, {
    hint: `Use one of: ${namesOf(custom, what).join(", ")}.`,
    usage: true,
  });
}
