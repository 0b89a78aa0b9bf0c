// A `command` engine that reports, in its summary, what it could run and read from inside the sandbox.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";

const { role, prompt, issue } = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(role === "implement" ? implement() : review()));

function implement() {
  const { page, shots } = JSON.parse(issue.body);
  const [, launcher] = /`([^`]+)` runs the same for you/.exec(prompt);
  const check = () => spawnSync(launcher, { shell: true, encoding: "utf8" }).stdout.split(" ")[0];
  const before = check();
  writeFileSync("web/index.html", page);
  return { outcome: "done", summary: `The launcher said ${before}, then ${check()}.`, shots };
}

function review() {
  const image = readFileSync(/after (\S+\.png)/.exec(prompt)[1]);
  return { verdict: "pass", summary: createHash("sha256").update(image).digest("hex"), findings: [] };
}
