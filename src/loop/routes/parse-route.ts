import schema from "../../../schema/route.schema.json" with { type: "json" };
import type { RoleContract, Route, RouteFile, RouteStep } from "../../core/model/route.ts";
import { isBuilder, kindOf, type RoleKind, worksOnPulls } from "../../core/roles.ts";
import { isRoute } from "../../core/validators.generated.js";
import { nearest } from "../config/explain.ts";
import type { Source } from "./files.ts";
import { type Flaw, flawsAmong, type Rule, repeats } from "./mistake.ts";
import { type Placed, parseSettings } from "./parse-settings.ts";
import { findUnseen } from "./unseen.ts";

type Path = Flaw["path"];

const FORMS = ["role", "parallel", "approve", "action"] as const;

/** By name. One that has a mistake still exists, but its contract is not known. */
export type KnownRoles = Map<string, RoleContract | undefined>;

export function parseRoute({ file }: Source, text: string, roles: KnownRoles): Route | Placed[] {
  const settings = parseSettings(text, { fits: isRoute, schema });
  if ("problem" in settings) return [settings];
  const route = settings.value;
  const flaws = [
    ...flawsInRoles(route, [...roles.keys()]),
    ...flawsInConditions(route, roles),
    ...flawsInSteps(route),
    ...findUnseen(["when", "labels"], route.when?.labels),
  ];
  if (flaws.length > 0) return flaws.map(settings.place);
  const when = route.when && {
    ...route.when,
    labels: route.when.labels?.map((label) => label.toLowerCase()),
  };
  return { file, ...route, when };
}

function* flawsInRoles({ steps, reviewers = [] }: RouteFile, roles: string[]): Generator<Flaw> {
  function* check(path: Path, role: string, kinds: RoleKind[], hint: string): Generator<Flaw> {
    if (!roles.includes(role)) {
      const meant = nearest(role, roles);
      yield {
        path,
        problem: `there is no role "${role}"`,
        hint: meant ? `Did you mean "${meant}"?` : `Write .repo-ai/roles/${role}.md.`,
      };
    } else if (worksOnPulls(role)) {
      yield {
        path,
        problem: `${role} works only on a pull request`,
        hint: "The loop starts it when it is needed.",
      };
    } else if (!kinds.includes(kindOf(role))) {
      yield { path, problem: `${role} is a ${kindOf(role)}`, hint };
    }
  }
  for (const [index, { role, parallel = [] }] of steps.entries()) {
    if (role)
      yield* check(["steps", index, "role"], role, ["builder", "reporter"], "List it under `reviewers`.");
    for (const [at, part] of parallel.entries())
      yield* check(
        ["steps", index, "parallel", at, "role"],
        part.role,
        ["reporter"],
        "Only reporters run in parallel.",
      );
  }
  for (const [index, role] of reviewers.entries())
    yield* check(["reviewers", index], role, ["reviewer"], "A reviewer's name starts with `review-`.");
}

/** A field that is never there would skip its step in silence, and that step may be a gate. */
function flawsInConditions({ steps }: RouteFile, roles: KnownRoles): Flaw[] {
  return steps.flatMap((step, index) => {
    const [id, field] = step.if?.split(".") ?? [];
    const source = steps.slice(0, index).find((other) => other.id === id);
    if (!source || field === undefined) return [];
    const { role, each } = source;
    if (role && !roles.get(role)) return [];
    const hasData = role && (!each || isBuilder(role));
    const fields = Object.keys((hasData && roles.get(role)?.returns?.properties) || {});
    const hint =
      fields.length > 0
        ? `Use one of: ${fields.join(", ")}.`
        : "Name a step whose one role `returns` that field.";
    return flawsAmong(
      [[!fields.includes(field), "if", `the step ${id} hands on no "${field}"`, hint]],
      ["steps", index],
    );
  });
}

function* flawsInSteps({ steps }: RouteFile): Generator<Flaw> {
  yield* repeats(["steps"], "id", steps);
  for (const [index, step] of steps.entries()) {
    const path = ["steps", index];
    yield* repeats([...path, "parallel"], "id", step.parallel ?? []);
    const forms = FORMS.filter((form) => step[form]);
    if (forms.length !== 1) {
      const has = forms.length === 0 ? "says nothing to do" : `has ${forms.join(" and ")}`;
      yield {
        path,
        problem: `the step ${step.id} ${has}`,
        hint: `Give it exactly one of ${FORMS.join(", ")}.`,
      };
    }
    if (step.brief !== undefined && !step.role)
      yield {
        path: [...path, "brief"],
        problem: "no agent would get this brief",
        hint: "Put it beside a `role`.",
      };
    if (step.action === "comment" && !steps.slice(0, index).some(({ role, parallel }) => role || parallel))
      yield {
        path: [...path, "action"],
        problem: "there is nothing to post yet",
        hint: "Put an agent's step before it.",
      };
    yield* flawsInOrder(path, step, steps.slice(0, index));
    const problem = doubtAboutTest(step, steps.slice(0, index), steps.slice(index + 1));
    if (problem) {
      const hint = "A builder with `expect: failing-test` is followed by one with `expect: passing-test`.";
      yield { path: [...path, "expect"], problem, hint };
    }
  }
}

function flawsInOrder(path: Path, step: RouteStep, before: RouteStep[]): Flaw[] {
  const { role, each, waves, expect, action } = step;
  const previous = before.at(-1);
  const followsReporter = previous?.role && !previous.each && kindOf(previous.role) === "reporter";
  const [id, ...fields] = step.if?.split(".") ?? [];
  const rules: Rule[] = [
    [each && !role, "each", "no role would take the components", "Put it beside a `role`."],
    [
      step.confidential && !(role || step.parallel),
      "confidential",
      "only an agent's hand-off can be confidential",
      "Put it beside `role` or `parallel`.",
    ],
    [each && expect, "each", "a step with `each` cannot expect a test", "Give the test a step of its own."],
    [
      waves && !(each && role && isBuilder(role)),
      "waves",
      "only builders work in waves",
      "Put it beside a builder's `role` and `each`.",
    ],
    [
      (action === "story" || action === "suggest") && !followsReporter,
      "action",
      `${action} has no data to act on`,
      "Put one reporter's step just before it.",
    ],
    [
      action === "story" && before.some((other) => other.action === "story"),
      "action",
      "an issue can become only one story",
      "Remove one of the two steps.",
    ],
    [
      step.if !== undefined && (fields.length > 1 || !before.some((other) => other.id === id)),
      "if",
      "the condition names no earlier step",
      "Write `<step>` or `<step>.<field>`.",
    ],
  ];
  return flawsAmong(rules, path);
}

/** So that no route ends in a pull request that holds only a failing test. */
function doubtAboutTest(step: RouteStep, before: RouteStep[], after: RouteStep[]): string | undefined {
  const builds = ({ role }: RouteStep) => role !== undefined && isBuilder(role);
  if (!step.expect) return undefined;
  if (!builds(step)) return "only a builder can be expected to leave a test";
  if (step.expect === "failing-test")
    return after.find(builds)?.expect === "passing-test"
      ? undefined
      : "the next builder does not have to make this test pass";
  return before.findLast(builds)?.expect === "failing-test"
    ? undefined
    : "the builder before it leaves no failing test";
}
