import { namesOf } from "../../core/routes/catalogue.ts";
import { describeStep } from "../../core/routes/render.ts";
import { oneLine, plural } from "../../core/text.ts";
import { openProject } from "../../loop/project.ts";
import { describeRole, describeRoute, readInstructions } from "../../loop/routes/describe.ts";
import { renderMistakes } from "../../loop/routes/mistake.ts";
import { inspectCatalogue, readCatalogue } from "../../loop/routes/read-catalogue.ts";
import type { Handler } from "../command.ts";
import { renderTable } from "../view/figures.ts";

const rootOf = async () => (await openProject()).checkout.root;
const readOwn = async () => readCatalogue(await rootOf());
const lines = (...given: (string | false | undefined)[]) =>
  given.filter((line) => typeof line === "string").join("\n");

export const listRoutesCommand: Handler = async () => {
  const custom = await readOwn();
  const routes = namesOf(custom, "routes").map((name) => describeRoute(custom, name));
  const rows = routes.map(({ name, source, rule, description }) => [
    name,
    source,
    rule,
    oneLine(description),
  ]);
  return { json: { routes }, text: renderTable(rows) };
};

export const showRouteCommand: Handler = async ({ argument = "" }) => {
  const route = describeRoute(await readOwn(), argument.toLowerCase());
  const { name, source, file, description, rule, steps, reviewers, merge } = route;
  const text = lines(
    `${name}: ${oneLine(description)}`,
    `From: ${file} (${source})`,
    `Taken for: ${rule}`,
    "",
    ...steps.flatMap((step, index) => [
      `${index + 1}. ${step.id}: ${describeStep(step)}`,
      step.confidential && "   Confidential: a public repository's ledger does not get its notes.",
      step.if && `   Only if: ${step.if}`,
      ...[step.brief ?? step.approve ?? []].flat().map((words) => `   ${oneLine(words)}`),
      ...(step.parallel ?? []).map(({ id, role, brief = "" }) =>
        `   - ${id} (${role}) ${oneLine(brief)}`.trimEnd(),
      ),
    ]),
    reviewers && `Also reviewed by: ${reviewers.join(", ")}`,
    merge && "Only a person merges it.",
  );
  return { json: route, text };
};

export const validateRoutesCommand: Handler = async () => {
  const { catalogue, mistakes = [] } = (await inspectCatalogue(await rootOf())) ?? {};
  const [roles = [], routes = []] = [catalogue?.roles, catalogue?.routes].map((named) =>
    Object.keys(named ?? {}),
  );
  const json = { valid: mistakes.length === 0, roles, routes, mistakes };
  if (json.valid)
    return {
      json,
      text: `.repo-ai/ defines ${plural(roles.length, "role")} and ${plural(routes.length, "route")}, without a mistake.`,
    };
  return {
    json,
    text: renderMistakes(mistakes),
    exitCode: 2,
  };
};

export const listRolesCommand: Handler = async () => {
  const custom = await readOwn();
  const roles = namesOf(custom, "roles").map((name) => describeRole(custom, name));
  // A skill's second sentence is for Claude Code.
  const rows = roles.map(({ name, kind, source, description }) => [
    name,
    kind,
    source,
    oneLine(description).replace(/\. .*/, "."),
  ]);
  return { json: { roles }, text: renderTable(rows) };
};

export const showRoleCommand: Handler = async ({ argument = "" }) => {
  const custom = await readOwn();
  const role = describeRole(custom, argument.toLowerCase());
  const { name, kind, source, file, description, tools, gets, returns, paths, areas } = role;
  const told = readInstructions(custom, name);
  const text = lines(
    `${name}: ${oneLine(description)}`,
    `From: ${file} (${source})`,
    `Gets: ${["the issue", ...gets].join(", ")}`,
    `Tools: ${tools.join(", ")}`,
    `Returns: a ${kind}'s answer${returns ? `, with data: ${JSON.stringify(returns)}` : ""}`,
    paths && `Paths: ${paths.join(", ")}`,
    areas && `Areas: ${areas.join(", ")}`,
    "",
    told.instructions,
  );
  return { json: { ...role, ...told }, text };
};
