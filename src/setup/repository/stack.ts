import { join } from "node:path";
import { isObject, parseObject } from "../../agents/answer.ts";
import type { CheckStep } from "../../core/model/checks.ts";
import { listFolder, readText } from "../../git/files.ts";
import { findRecipe } from "../../loop/task/dependencies/recipe.ts";

export interface Commands {
  installCommand: string | undefined;
  checks: CheckStep[];
}

interface Stack {
  has(...files: string[]): boolean;
  read(file: string): Promise<string>;
}

const NODE_CHECKS = ["lint", "typecheck", "type-check", "test"];
const NODE_MANAGERS = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
};
const PYTHON_RUNNERS = { "uv.lock": "uv run", "poetry.lock": "poetry run", "Pipfile.lock": "pipenv run" };

/** From the files at the top of the checkout. Nothing is run. */
export async function inferCommands(root: string): Promise<Commands> {
  const files = await listFolder(root);
  const stack: Stack = {
    has: (...wanted) => wanted.some((file) => files.includes(file)),
    read: async (file) => (await readText(join(root, file)).catch(() => "")) ?? "",
  };
  const packageJson = await stack.read("package.json");
  const manifest = parseObject(packageJson) ?? {};
  const installCommand = findRecipe(
    undefined,
    files.map((path) => ({ path, mode: "", blob: "" })),
    packageJson,
  )?.command;
  const checks = [...nodeChecks(stack, manifest), ...(await pythonChecks(stack)), ...otherChecks(stack)];
  return { installCommand, checks: checks.length > 0 ? checks : await makeChecks(stack) };
}

function nodeChecks(stack: Stack, { scripts }: Record<string, unknown>): CheckStep[] {
  const manager = Object.entries(NODE_MANAGERS).find(([file]) => stack.has(file))?.[1] ?? "npm";
  const usable = (name: string) => {
    const script = isObject(scripts) && scripts[name];
    // `npm init` writes a test script that only fails, and a watcher never ends.
    return typeof script === "string" && !/no test specified|--watch(All)?(\s|$)/.test(script);
  };
  const whole = ["verify", "check"].find(usable);
  // A `check` often checks types or style alone.
  const names = whole === "verify" ? [whole] : (whole ? [whole, "test"] : NODE_CHECKS).filter(usable);
  return names.map((name) => ({
    name,
    run: name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`,
    ...(usable(`${name}:fix`) && { fix: `${manager} run ${name}:fix` }),
  }));
}

async function pythonChecks(stack: Stack): Promise<CheckStep[]> {
  const named = ["pyproject.toml", "setup.cfg", "Pipfile", "requirements.txt", "requirements-dev.txt"];
  const texts = await Promise.all(named.map(stack.read));
  const uses = (tool: RegExp, ...files: string[]) =>
    stack.has(...files) || texts.some((text) => tool.test(text));
  const runner = Object.entries(PYTHON_RUNNERS).find(([file]) => stack.has(file))?.[1] ?? "python3 -m";
  // A tool that is only configured may be pre-commit's, and not installed.
  return present([
    uses(/(^|["'])ruff\b/m) && {
      name: "ruff",
      run: `${runner} ruff check .`,
      fix: `${runner} ruff check --fix .`,
    },
    uses(/\bpytest\b/, "pytest.ini", "conftest.py") && { name: "pytest", run: `${runner} pytest` },
  ]);
}

function otherChecks({ has }: Stack): CheckStep[] {
  const [rust, go, ruby] = [has("Cargo.toml"), has("go.mod"), has("Gemfile")];
  return present([
    rust &&
      has("rustfmt.toml", ".rustfmt.toml") && {
        name: "rustfmt",
        run: "cargo fmt --check",
        fix: "cargo fmt",
        paths: ["*.rs"],
      },
    rust && { name: "cargo-test", run: "cargo test" },
    go && { name: "go-vet", run: "go vet ./...", paths: ["*.go", "go.mod"] },
    go && { name: "go-test", run: "go test ./..." },
    ruby && has(".rspec") && { name: "rspec", run: "bundle exec rspec" },
    ruby && !has(".rspec") && has("Rakefile") && { name: "rake", run: "bundle exec rake test" },
    has("phpunit.xml", "phpunit.xml.dist") && { name: "phpunit", run: "vendor/bin/phpunit" },
    has("gradlew") && { name: "gradle", run: "./gradlew check" },
    has("pom.xml") && { name: "maven", run: `${has("mvnw") ? "./mvnw" : "mvn"} --batch-mode verify` },
  ]);
}

async function makeChecks({ read }: Stack): Promise<CheckStep[]> {
  const makefile = await read("Makefile");
  const target = ["check", "test"].find((name) => new RegExp(`^${name}\\s*:(?!=)`, "m").test(makefile));
  return target ? [{ name: target, run: `make ${target}` }] : [];
}

function present(steps: (CheckStep | false)[]): CheckStep[] {
  return steps.filter((step) => step !== false);
}
