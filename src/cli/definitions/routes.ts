import type { Definition } from "../command.ts";

export const ROUTES: Definition[] = [];
