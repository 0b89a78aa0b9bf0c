import type { Takes } from "../model/snapshot.ts";

/** What a task asks of a worker. */
export interface Needs {
  role: string;
  engine: string;
  repository: string;
}

export function suits({ roles, engines, repositories }: Takes, { role, engine, repository }: Needs): boolean {
  const allows = (list: string[] | undefined, name: string) =>
    list?.some((entry) => entry.toLowerCase() === name.toLowerCase()) ?? true;
  return allows(roles, role) && allows(engines, engine) && allows(repositories, repository);
}

export function renderNeeds({ role, engine, repository }: Needs): string {
  return `${role} with ${engine} in ${repository}`;
}

export function renderNoTaker(needs: Needs): string {
  return `No worker takes ${renderNeeds(needs)}. Start one with \`repo-ai worker\`.`;
}
