import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { findCheckout } from "../../src/git/checkout.ts";
import { openGit } from "../../src/git/git.ts";
import { openWorktree } from "../../src/git/open-worktree.ts";
import { createProject, read } from "../git/project.ts";

/** Serves one repository under every path, and notes who asks for what. */
async function serve(repository, env) {
  const seen = new Set();
  const server = createServer(async (request, response) => {
    seen.add(`${request.url.replace(/\.git.*/, "")} ${request.headers.authorization ?? "anonymous"}`);
    const opening = request.method === "GET";
    const flags = opening ? ["--advertise-refs"] : [];
    const { stdout } = await execa("git", ["upload-pack", "--stateless-rpc", ...flags, repository], {
      input: await buffer(request),
      env: { ...env, GIT_PROTOCOL: request.headers["git-protocol"] },
      encoding: "buffer",
      stripFinalNewline: false,
    });
    response.setHeader(
      "content-type",
      `application/x-git-upload-pack-${opening ? "advertisement" : "result"}`,
    );
    response.end(stdout);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, seen };
}

test("submodules are fetched from the addresses in the user's checkout, and only origin's host sees the token", async () => {
  const { home, env, root, run, commit } = await createProject();
  const library = join(home, "library");
  run(home, "init", library);
  const pins = { near: commit(library, { "lib.c": "near" }), far: commit(library, { "lib.c": "far" }) };
  const [origin, elsewhere] = await Promise.all([serve(library, env), serve(library, env)]);
  function declare(urls) {
    for (const [name, url] of Object.entries(urls)) {
      run(root, "config", "--file", ".gitmodules", `submodule.${name}.path`, name);
      run(root, "config", "--file", ".gitmodules", `submodule.${name}.url`, url);
      run(root, "update-index", "--add", "--cacheinfo", `160000,${pins[name]},${name}`);
    }
    run(root, "add", ".gitmodules");
    run(root, "commit", "--message", "Declare submodules");
    return run(root, "rev-parse", "HEAD");
  }
  const branch = declare({
    near: `${elsewhere.url}/chosen-by-a-branch.git`,
    far: "../chosen-by-a-branch.git",
  });
  declare({ near: "../near.git", far: `${elsewhere.url}/far.git` });
  run(root, "remote", "set-url", "origin", `${origin.url}/owner/project.git`);
  const git = openGit({ checkout: await findCheckout(root, env), env, token: async () => "made-up" });

  const { path } = await openWorktree(git, "both", branch);

  expect([read(path, "near/lib.c"), read(path, "far/lib.c")]).toEqual(["near", "far"]);
  expect([...origin.seen]).toEqual([`/owner/near Basic ${btoa("x-access-token:made-up")}`]);
  expect([...elsewhere.seen]).toEqual(["/far anonymous"]);
});
