import { defuse } from "../../defuse.ts";
import { hasClearSections } from "../../filing/sections.ts";
import { shapeBody } from "../../filing/shape.ts";
import { blockersOf } from "../../issue-text/dependencies.ts";
import { withoutHidden } from "../../issue-text/visible.ts";
import type { ItemNumber } from "../../model/basics.ts";
import type { PlannedIssue } from "../../model/campaign.ts";
import type { Handoff } from "../../model/route.ts";
import { renderSchemaError } from "../../schema-error.ts";
import { quote } from "../../show/comment.ts";
import { gistOf } from "../../show/suggestions.ts";
import { cut, LIMITS, oneLine, plural } from "../../text.ts";
import { isStoryPlan } from "../../validators.generated.js";

type Child = Required<PlannedIssue>;

/** A sound plan: its sub-issues, each after those that it depends on, and the words by which it is approved. */
export interface Story {
  children: Child[];
  question: string;
}

const SHORTEST_BODY = 30;
/** The loop's comment must hold all of it, since nobody may approve what was cut off. */
const LONGEST_SHOWN = 2 * LIMITS.pullBody;
const PLAIN_PATH = /^(?!\/)(?!(?:.*\/)?\.\.(?:\/|$))[^\s`\\<>\p{C}]{1,300}$/u;

/** The story in a planner's hand-off, or what is wrong with it. */
export function parseStory({ summary, data }: Handoff): Story | { problems: string[] } {
  if (!isStoryPlan(data)) return { problems: [`\`data\` is not a plan: ${renderSchemaError(isStoryPlan)}.`] };
  const given = data.issues.map(({ id, title, body, dependsOn = [], paths = [] }) => ({
    id,
    title: defuse(oneLine(withoutHidden(title))),
    body: defuse(withoutHidden(body)).trim(),
    dependsOn: [...new Set(dependsOn)],
    paths,
  }));
  const problems = given.flatMap((child) => flawsIn(child, given));
  if (problems.length > 0) return { problems };

  const children = inOrder(given);
  const stuck = given.filter((child) => !children.includes(child)).map(({ id }) => id);
  if (stuck.length > 0) return { problems: [`These wait for a cycle of dependencies: ${stuck.join(", ")}.`] };
  const question = renderQuestion(summary, children);
  const excess = quote(defuse(question)).length - LONGEST_SHOWN;
  if (excess > 0) return { problems: [`The plan is ${excess} characters too long to be shown whole.`] };
  return { children, question };
}

/** The text of a sub-issue, once those that it depends on have their numbers. */
export function renderChild({ body, paths }: Child, blockers: ItemNumber[]): string {
  return shapeBody(body, { dependsOn: blockers.map((number) => `#${number}`), paths }).trim();
}

function flawsIn(child: Child, all: Child[]): string[] {
  const { id, title, body, dependsOn, paths } = child;
  const earlier = all.slice(0, all.indexOf(child));
  const unknown = dependsOn.filter((wanted) => !all.some((other) => other.id === wanted));
  const rules: [broken: boolean, problem: string][] = [
    [earlier.some((other) => other.id === id), "its id is used twice"],
    [
      gistOf(title) === "" || title.length > LIMITS.title,
      `it has no title of at most ${LIMITS.title} characters`,
    ],
    [earlier.some((other) => gistOf(other.title) === gistOf(title)), "its title is used twice"],
    [body.length < SHORTEST_BODY, "its body is too thin to implement"],
    [unknown.length > 0, `it depends on ${unknown.join(", ")}, which the plan does not have`],
    [!paths.every((path) => PLAIN_PATH.test(path)), "a path is not a plain one from the repository's root"],
    [!takesLists(child), "its body names blockers, has a Paths section, or leaves a code block open"],
  ];
  return rules.filter(([broken]) => broken).map(([, problem]) => `${id}: ${problem}.`);
}

/** Whether the issue that is filed will say what was shown, and have exactly the blockers that it is given. */
function takesLists(child: Child): boolean {
  if (!hasClearSections(child.body, ["Depends on", "Paths"])) return false;
  const blockersIn = (body: string) => blockersOf({ body, blockedBy: [] }, "").join();
  const bare = { ...child, paths: [] };
  return (
    blockersIn(child.body) === "" &&
    renderChild(bare, []) === child.body &&
    blockersIn(renderChild(bare, [1])) === "#1"
  );
}

/** Leaves out those that are in a cycle, or wait for one. */
function inOrder(given: Child[]): Child[] {
  const placed = new Map<string, Child>();
  for (;;) {
    const next = given.find(
      ({ id, dependsOn }) => !placed.has(id) && dependsOn.every((one) => placed.has(one)),
    );
    if (!next) return [...placed.values()];
    placed.set(next.id, next);
  }
}

function renderQuestion(summary: string, children: Child[]): string {
  const placeOf = (id: string) => children.findIndex((child) => child.id === id) + 1;
  const sections = children.map(({ title, body, dependsOn, paths }, at) =>
    [
      `### ${at + 1}. ${title}`,
      dependsOn.length > 0 && `After: ${dependsOn.map(placeOf).join(", ")}`,
      paths.length > 0 && `Paths: ${paths.map((path) => `\`${path}\``).join(", ")}`,
      quote(body),
    ]
      .filter(Boolean)
      .join("\n\n"),
  );
  return [
    `File these ${plural(children.length, "sub-issue")}, and have each implemented with no further approval?`,
    quote(cut(summary, LIMITS.summary)),
    ...sections,
  ].join("\n\n");
}
