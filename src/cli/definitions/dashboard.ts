import type { Definition } from "../command.ts";

export const DASHBOARD: Definition[] = [];
