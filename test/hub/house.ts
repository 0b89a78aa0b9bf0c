import { join } from "node:path";
import { localWorkforce } from "../../src/loop/hub/local-workforce.ts";
import { openHub } from "../../src/loop/hub/open-hub.ts";
import { test as base } from "../world/world.ts";

/** A world with more repositories, and a hub in this process. */
export const test = base.extend({
  house: async ({ world }, use) => {
    const hubs = [];
    const dataDir = join(world.home, "data");
    const config = (more = {}) => JSON.stringify({ engine: world.agents.engine, pollSeconds: 0.2, ...more });
    await use({
      dataDir,
      config,
      addRepository: (name, settings = {}, files = {}) =>
        world.github.addRepository({ name, files: { ".repo-ai.json": config(settings), ...files } }),
      ready: (repository, title = "Add a greeting") =>
        repository.owner.openIssue({ title, body: "Please.", labels: ["ai-ready"] }),
      async open({ slots = 4, sandbox = false, ...more } = {}) {
        const workforce = localWorkforce({ slots, sandbox });
        const warnings = [];
        const warn = (message) => warnings.push(message);
        const hub = await openHub({ env: world.env, dataDir, workforce, sandbox, warn, ...more });
        hubs.push(hub);
        return { ...hub, warnings, tenant: ({ repo }) => hub.tenants().find(({ name }) => name === repo) };
      },
    });
    await Promise.all(hubs.map((hub) => hub.close()));
  },
});
