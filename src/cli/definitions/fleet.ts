import type { Definition } from "../command.ts";

export const FLEET: Definition[] = [];
