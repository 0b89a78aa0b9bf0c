import { isTemporary } from "../../src/core/errors.ts";
import { parseCommand } from "../../src/core/steering/parse-command.ts";
import { steer } from "../../src/loop/steer.ts";
import { ORDERS } from "./people.ts";
import { loopOf } from "./process.ts";
import { pickStep } from "./routes.ts";

/** `land` is left to comments: the command waits in real time for the writer's lease. */
export const TYPED_ORDERS = ORDERS.filter((order) => order !== "land" && order !== "dance");

/** A writer's command in a terminal. It runs to its end while the loops stand wherever the history left them. */
export async function typeOrder(world, { order, choice }) {
  const { hub, audit } = world;
  const issues = hub.all("issue");
  const issue = issues[choice % issues.length];
  const terminal = { login: "writer", skew: 0, name: hub.id("terminal"), machine: "terminal" };
  const loop = loopOf({ ...world, gates: { pass: async () => {} } }, terminal);
  const parsed = parseCommand(
    hub.post("writer", `/ai ${order.replace("STEP", pickStep(issue, choice))}`),
    issue.number,
  );
  audit.commanded(issue, parsed.verb);
  await steer(loop, parsed).catch((error) => isTemporary(error) || audit.crashed(error));
}
