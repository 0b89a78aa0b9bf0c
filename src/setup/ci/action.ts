import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parseDocument } from "yaml";
import { packagePath } from "../../agents/package-root.ts";
import { LoopError } from "../../core/errors.ts";
import { listFolder, readText } from "../../git/files.ts";
import { findCiWorkflow, WORKFLOW_FOLDER } from "../../github/read/workflows.ts";
import type { Project } from "../../loop/project.ts";
import { planWrite, readUserFile } from "../files/user-file.ts";
import type { Fix } from "../fix.ts";
import { findActionLocation } from "./action-location.ts";

const PLACEHOLDER = "OWNER/repo-ai@REF";
const CI_TRIGGER = "workflows: [CI]";
const LOCATION = /^[\w.-]+\/[\w./-]+@[\w./-]+$/;

const NEXT_STEPS = new Map([
  ["bookkeeping", "Commit and push the workflow. It starts no agent: run the loop somewhere too."],
  [
    "loop",
    `Commit and push the workflow, and add the secret ANTHROPIC_API_KEY or CLAUDE_CODE_OAUTH_TOKEN.
Other engines need OPENAI_API_KEY, GEMINI_API_KEY or OPENROUTER_API_KEY.
Also add the secret REPO_AI_TOKEN, or an App as the variable REPO_AI_APP_ID and the secret REPO_AI_APP_PRIVATE_KEY.
By default the job's own token may not open pull requests, and their CI would wait for your approval.`,
  ],
]);

const NO_CI = "No CI workflow was found. If there is one, put its name under `workflow_run`.";

export const actionFix: Fix = {
  name: "action",
  async plan(site, { template = "bookkeeping", uses }) {
    const next = NEXT_STEPS.get(String(template));
    if (!next)
      throw refuse(`There is no template "${template}".`, "Give --template bookkeeping or --template loop.");
    const project = await site.project();
    const name = `repo-ai-${template}.yml`;
    const file = await readUserFile(
      join(project.checkout.root, WORKFLOW_FOLDER, name),
      project.checkout.root,
    );

    const location = uses ?? (await findActionLocation(packagePath(), site.env));
    if (location === undefined && file.text !== undefined)
      return {
        steps: [],
        notes: [`${file.name} is there already. To renew it, give --uses OWNER/NAME@REF.`],
      };
    const source = await readFile(packagePath("workflows", name), "utf8");
    const ci = await findCiName(project);
    const text = source
      .replaceAll(PLACEHOLDER, checked(location))
      .replace(CI_TRIGGER, (trigger) => (ci && ci !== "CI" ? `workflows: [${renderPattern(ci)}]` : trigger));

    const steps = await planWrite(file, file.text?.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
    if (file.text === undefined) return { steps, notes: [next, ...(ci ? [] : [NO_CI])] };
    const consent = {
      question: `Replace ${file.name}, and lose any edits of yours?`,
      option: "force",
      declined: `${file.name} differs from the template and was kept. --force replaces it.`,
    };
    return { steps: steps.map((step) => ({ ...step, consent })) };
  },
};

function checked(location: string | boolean | undefined): string {
  if (typeof location === "string" && LOCATION.test(location) && location !== PLACEHOLDER) return location;
  throw refuse(
    location === undefined
      ? "The workflow must say where the action lives on GitHub, and this copy of repo-ai does not know."
      : `"${location}" is not the location of an action.`,
    "Give --uses OWNER/NAME@REF: a repository that holds repo-ai, and a commit or tag of it.",
  );
}

/** A `workflow_run` trigger goes by a workflow's name, while `ciWorkflow` may be its file. */
async function findCiName({ checkout, config }: Project): Promise<string | undefined> {
  const folder = join(checkout.root, WORKFLOW_FOLDER);
  const files = (await listFolder(folder)).filter((file) => /\.ya?ml$/.test(file));
  const workflows = await Promise.all(
    files.map(async (file) => {
      const name = parseDocument((await readText(join(folder, file))) ?? "").get("name");
      return { file, name: String(name ?? `${WORKFLOW_FOLDER}/${file}`), active: true };
    }),
  );
  return findCiWorkflow(workflows, config.ciWorkflow)?.name;
}

/** GitHub reads the name as a pattern, and rejects the trigger if that is "C/C++ CI". */
function renderPattern(name: string): string {
  return JSON.stringify(name.replace(/[\\*?+![\]]/g, "\\$&"));
}

function refuse(message: string, hint: string): LoopError {
  return new LoopError("usage", message, { hint, usage: true });
}
