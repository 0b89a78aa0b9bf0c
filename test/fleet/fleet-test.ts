import { needsProgram } from "../support/programs.ts";
import { test as base } from "../world/world.ts";
import { startFleet } from "./fleet.ts";

/** `openFleet` starts Redis for a world. */
export const test = base.extend({
  openFleet: async ({ skip }, use) => {
    const program = needsProgram({ skip }, "redis-server", "Install redis-server.");
    const fleets = [];
    await use(async (world, options = {}) => {
      fleets.push(await startFleet(world, { program, ...options }));
      return fleets.at(-1);
    });
    await Promise.all(fleets.map((fleet) => fleet.close()));
  },
  fleet: async ({ openFleet, world }, use) => use(await openFleet(world)),
});
