export interface Demand {
  /** Slots in use. */
  held: number;
  /** How many more it could use. */
  wanted: number;
}

/** Gives each free slot to whoever has the fewest, and among equals to the first. The result is in the same order. */
export function shareSlots(slots: number, demands: Demand[]): number[] {
  const free = demands.reduce((rest, { held }) => rest - held, slots);
  const served = demands
    .flatMap(({ held, wanted }, who) =>
      Array.from({ length: wanted }, (_, more) => ({ who, has: held + more })),
    )
    .toSorted((a, b) => a.has - b.has)
    .slice(0, Math.max(free, 0));
  return demands.map((_, index) => served.filter(({ who }) => who === index).length);
}
