import type { Definition } from "../command.ts";

export const CHECKS: Definition[] = [];
