import type { ItemNumber, Millis } from "../model/basics.ts";
import type { Ledger } from "../model/ledger.ts";
import type { Directions, Steering } from "../model/steering.ts";

const UNSTEERED: Steering = { items: {}, pauses: {}, heard: {}, owed: [] };
const UNDIRECTED = Object.freeze({});

export function steeringOf({ steering }: Ledger): Steering {
  return steering ?? UNSTEERED;
}

export function withSteering(ledger: Ledger, change: Partial<Steering>): Ledger {
  return { ...ledger, steering: { ...steeringOf(ledger), ...change } };
}

export function directionsFor(ledger: Ledger, number: ItemNumber): Partial<Directions> {
  return steeringOf(ledger).items[number] ?? UNDIRECTED;
}

export function direct(ledger: Ledger, number: ItemNumber, change: Partial<Directions>, at: Millis): Ledger {
  const { items } = steeringOf(ledger);
  return withSteering(ledger, { items: { ...items, [number]: { ...items[number], ...change, at } } });
}
