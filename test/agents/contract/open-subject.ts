import { openEngine } from "../../../src/agents/open-engine.ts";
import { openSandbox } from "../../../src/agents/sandbox.ts";
import { type Machine, serve } from "../machine.ts";
import { type Step, type Subject, scriptOf, subjectEnvironment } from "./subjects.ts";

/** The real CLI, with a scripted model. */
export async function openSubject(machine: Machine, { kind, model }: Subject, steps: Step[], enabled = true) {
  const { requests, handle } = scriptOf(steps);
  const env = await subjectEnvironment(kind, machine.home, (await serve(handle)).url);
  const options = machine.options({ enabled, env, config: { engine: { kind, model } } });
  return { requests, options, engine: openEngine({ ...options, sandbox: openSandbox(options) }) };
}
