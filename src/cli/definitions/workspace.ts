import type { Definition } from "../command.ts";

export const LIFECYCLE: Definition[] = [];
