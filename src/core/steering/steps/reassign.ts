import type { Role } from "../../model/basics.ts";
import type { Kept } from "../../model/step-orders.ts";
import { kindOf, worksOnPulls } from "../../roles.ts";
import { findRole, namesOf } from "../../routes/catalogue.ts";
import { LIMITS, oneLine } from "../../text.ts";
import { refuseChoice } from "../override.ts";
import { already, done, type Effect, misuse, type OrderOf, type Origin, refuse } from "../target.ts";
import { interrupt, type Place, refuseOver } from "./place.ts";
import { ordersFor, withOrders } from "./standing.ts";

/** It is posted as a mention. */
const LOGIN = /^[A-Za-z0-9][\w-]{0,38}$/;

export function blockStep(place: Place, order: OrderOf<"step-block">, { by }: Origin): Effect {
  const reason = oneLine(order.reason).trim();
  if (reason === "" || reason.length > LIMITS.message)
    return misuse(`A reason has 1 to ${LIMITS.message} characters.`, "Say what the step waits for.");
  if (place.when === "over") return refuseOver(place);
  return keep(place, { by, reason }, `The route stops at ${place.name}, until a \`step retry\`.`);
}

export function reassignStep(place: Place, order: OrderOf<"step-reassign">, { by }: Origin): Effect {
  const { item, step, key, name, when } = place;
  const { role, engine, model } = order;
  if (when === "over") return refuseOver(place);
  if (step.approve || step.action)
    return refuse(`${name} is no agent's step.`, "`step block` stops the route there.");
  if (order.person !== undefined) {
    const person = order.person.replace(/^@/, "");
    if (!LOGIN.test(person)) return misuse("That is not a login.", "Give a person's name on GitHub.");
    if (role ?? engine ?? model)
      return misuse("A step is a person's or an agent's.", "Give the person alone.");
    return keep(place, { by, person }, `${name} is ${person}'s to do. \`step complete\` ends it.`);
  }

  const refusal =
    refuseChoice(item.board.config, order) ?? (role === undefined ? undefined : refuseRole(place, role));
  if (refusal) return refusal;
  const before = ordersFor(item.job, key);
  const choice =
    [role, engine, model].filter(Boolean).join(" with ") || "the route's role and the usual engine";
  const text = `${name} goes to ${choice}.`;
  const isSame =
    role === before.role && engine === before.override?.engine && model === before.override?.model;
  if (isSame && !before.kept?.person) return already(text);
  const job = interrupt(place);
  const { kept } = ordersFor(job, key);
  const override = (engine ?? model) === undefined ? undefined : { engine, model };
  return {
    response: done(text),
    job: withOrders(job, key, { role, override, kept: kept?.person ? undefined : kept }),
  };
}

function keep(place: Place, kept: Kept, text: string): Effect {
  const before = ordersFor(place.item.job, place.key).kept;
  if (before && before.reason === kept.reason && before.person === kept.person) return already(text);
  return { response: done(text), job: withOrders(interrupt(place), place.key, { kept }) };
}

/** The kind decides what an agent may touch, and the steps after it count on the `data` that it returns. */
function refuseRole({ item, roles: [usual] }: Place, role: Role): Effect | undefined {
  const { catalogue } = item.board.snapshot;
  const dataOf = (name: Role) => JSON.stringify(findRole(catalogue, name)?.returns);
  const fitting = namesOf(catalogue, "roles").filter(
    (name) =>
      usual && kindOf(name) === kindOf(usual) && !worksOnPulls(name) && dataOf(name) === dataOf(usual),
  );
  if (fitting.includes(role)) return undefined;
  const problem = findRole(catalogue, role) ? "That role cannot take this step." : "There is no such role.";
  return misuse(problem, `Choose from: ${fitting.join(", ") || "none, until the step has begun"}.`);
}
