import type { CheckSettings } from "../../core/model/checks.ts";
import type { Explanation } from "../config/explain.ts";

type Slip = Explanation & { path: (string | number)[] };

/** Every shell command in `checks` and `previews`, by its place in the config. */
export function listPlanCommands({ checks = [], previews = [] }: CheckSettings): [Slip["path"], string][] {
  const of = <Item>(list: string, items: Item[], keys: (keyof Item & string)[]) =>
    items.flatMap((item, index) =>
      keys.flatMap((key): [Slip["path"], string][] =>
        typeof item[key] === "string" ? [[[list, index, key], item[key]]] : [],
      ),
    );
  return [...of("checks", checks, ["run", "fix"]), ...of("previews", previews, ["start", "capture"])];
}

/** What fits the schema, and would check less than it seems to. */
export function findPlanSlip(settings: CheckSettings): Slip | undefined {
  const { checks, checkCommand, previews = [] } = settings;
  if (checks && checkCommand) {
    return {
      path: ["checkCommand"],
      problem: 'both "checks" and "checkCommand" are set',
      hint: 'Make the command a step of "checks".',
    };
  }
  const [blank] = listPlanCommands(settings).find(([, command]) => !command.trim()) ?? [];
  if (blank) return { path: blank, problem: `"${blank.at(-1)}" is empty`, hint: "Write a shell command." };
  const idle = previews.findIndex(({ start, capture }) => !start && !capture);
  if (idle >= 0) {
    return {
      path: ["previews", idle],
      problem: 'a preview has neither "start" nor "capture"',
      hint: 'Set "start" to the command that serves the app.',
    };
  }
  return findTwin("checks", checks ?? []) ?? findTwin("previews", previews);
}

function findTwin(list: string, items: { name: string }[]): Slip | undefined {
  const names = items.map(({ name }) => name);
  const index = names.findIndex((name, at) => names.indexOf(name) < at);
  if (index < 0) return undefined;
  return {
    path: [list, index, "name"],
    problem: `two "${list}" are named "${names[index]}"`,
    hint: "Give each a name of its own.",
  };
}
