import { type Definition, inGroup } from "../command.ts";
import { ISSUE } from "./issue.ts";

const commands = () => import("../commands/routes.ts");

export const ROUTES: Definition[] = inGroup("board", [
  {
    usage: "route <n>",
    summary: "Say which route an issue takes, why, and the alternatives",
    arguments: ISSUE,
    load: async () => (await import("../commands/route.ts")).routeCommand,
  },
  {
    usage: "routes",
    summary: "The routes that issues can take, with those in .repo-ai/routes/",
    commands: [
      {
        usage: "list",
        summary: "List the routes, and when each is taken",
        load: async () => (await commands()).listRoutesCommand,
      },
      {
        usage: "show <name>",
        summary: "Show a route's steps",
        arguments: { name: "the route" },
        load: async () => (await commands()).showRouteCommand,
      },
      {
        usage: "validate",
        summary: "Report each mistake in the repository's roles and routes, with its file and line",
        load: async () => (await commands()).validateRoutesCommand,
      },
    ],
  },
  {
    usage: "audit",
    summary: "Prepare the audit and swarm routes",
    commands: [
      {
        usage: "manifest",
        summary: "Show and validate the components in .repo-ai/components.yml",
        options: {
          "--generate": "split the tracked files into components, and write the file",
          "--force": "with --generate, replace a file that differs",
        },
        load: async () => (await import("../commands/manifest.ts")).manifestCommand,
      },
    ],
  },
  {
    usage: "roles",
    summary: "The roles that agents can have, with those in .repo-ai/roles/",
    commands: [
      { usage: "list", summary: "List the roles", load: async () => (await commands()).listRolesCommand },
      {
        usage: "show <name>",
        summary: "Show a role's contract and instructions",
        arguments: { name: "the role" },
        load: async () => (await commands()).showRoleCommand,
      },
    ],
  },
]);
