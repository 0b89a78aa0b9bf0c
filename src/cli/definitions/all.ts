import { type Definition, inGroup } from "../command.ts";
import { ATTEMPTS } from "./attempts.ts";
import { BOARD } from "./board.ts";
import { CHECKS } from "./checks.ts";
import { DASHBOARD } from "./dashboard.ts";
import { FLEET } from "./fleet.ts";
import { ROUTES } from "./routes.ts";
import { RUNNING } from "./running.ts";
import { FOR_SCRIPTS } from "./scripts.ts";
import { SEEING } from "./seeing.ts";
import { SETUP } from "./setup.ts";
import { SNAPSHOTS } from "./snapshots.ts";
import { STEERING } from "./steering.ts";
import { LIFECYCLE } from "./workspace.ts";

export const COMMANDS: Definition[] = [
  ...inGroup("machine", SETUP),
  ...inGroup("board", BOARD),
  ...inGroup("machine", RUNNING),
  ...inGroup("machine", [...DASHBOARD, ...FLEET, ...CHECKS]),
  ...inGroup("board", ROUTES),
  ...inGroup("steering", [...STEERING, ...ATTEMPTS]),
  ...inGroup("seeing", SEEING),
  {
    usage: "workspace",
    summary: "The work that agents left on this machine",
    group: "machine",
    commands: [...LIFECYCLE, ...SNAPSHOTS, ...ATTEMPTS],
  },
  ...inGroup("scripts", FOR_SCRIPTS),
];
