import type { Turn } from "./engine.ts";

export function renderProjectInstructions({
  projectInstructions,
}: Pick<Turn, "projectInstructions">): string {
  const text = projectInstructions.trim();
  return text && `# The project's instructions\n\n${text}`;
}

/** What is said to an agent that has no conversation to go on with. */
export function renderOpening({ prompt, followUp }: Turn): string {
  return followUp === undefined ? prompt : `${prompt}\n\n${followUp}`;
}
