import { setTimeout as sleep } from "node:timers/promises";
import { LoopError } from "../../core/errors.ts";
import { SECOND } from "../../core/time.ts";
import { locateCheckout } from "../../loop/background/runs.ts";
import { findProject } from "../../loop/project.ts";
import { keptVariables } from "../../setup/service/launcher.ts";
import { loopServiceName, type Service, Services } from "../../setup/service/services.ts";
import type { Handler, Invocation, Output } from "../command.ts";
import { usageError } from "../input.ts";
import { buildProgram } from "../program.ts";

/** A command that refuses its flags, its config or its port has ended by then. */
const FIRST_MOMENTS = 3 * SECOND;

export const installServiceCommand: Handler = async ({ args, lists }) => {
  const { env } = process;
  const [command = "", ...flags] = args;
  refuseFlags(command, flags);
  const unset = lists.env?.find((name) => !env[name]);
  if (unset !== undefined)
    throw usageError("--env names a variable that is not set.", "Export it, and give only its name.");
  const name = await nameOf(command);
  const cwd = process.cwd();
  const passed = Object.values((await findProject({ cwd, env }))?.config.env ?? {}).flat();
  const variables = keptVariables(command, env, [...passed, ...(lists.env ?? [])]);

  const services = new Services(env);
  await services.install(name, { args, cwd, variables });
  const service = await readStarted(services, name);
  const kept = Object.keys(variables);
  return {
    json: { ...service, variables: kept },
    text: `${renderService(service)}\n  Folder:    ${cwd}\n  Variables: ${kept.join(", ")}\n${services.manager.note}`,
  };
};

export const serviceStatusCommand: Handler = async ({ argument }) => {
  const services = new Services(process.env);
  const found = await Promise.all((await namesOf(services, argument)).map((name) => services.read(name)));
  return {
    json: { services: found },
    text: found.map(renderService).join("\n") || renderAbsence(argument),
    exitCode: found.length > 0 && found.every(({ state }) => state === "running") ? undefined : 1,
  };
};

export const startServiceCommand: Handler = async ({ argument }) => {
  const services = new Services(process.env);
  const name = await chooseOne(services, argument);
  if (!name) throw usageError(renderAbsence(argument), "See `repo-ai service install --help`.");
  await services.manager.start(name);
  const service = await readStarted(services, name);
  return { json: service, text: renderService(service) };
};

export const stopServiceCommand: Handler = (invocation) =>
  endService(invocation, async (services, name) => {
    await services.manager.stop(name);
    return `${name} is stopped, until \`repo-ai service start\` or the next login.`;
  });

export const uninstallServiceCommand: Handler = (invocation) =>
  endService(invocation, async (services, name) => {
    await services.uninstall(name);
    return `${name} is stopped and removed. Its data and its work stay.`;
  });

async function endService(
  { argument }: Invocation,
  end: (services: Services, name: string) => Promise<string>,
): Promise<Output> {
  const services = new Services(process.env);
  const name = await chooseOne(services, argument);
  return { json: { name: name ?? null }, text: name ? await end(services, name) : renderAbsence(argument) };
}

function refuseFlags(name: string, flags: string[]): void {
  const command = buildProgram(false).commands.find((one) => one.name() === name);
  const { operands = [], unknown = [] } = command?.parseOptions(flags) ?? {};
  const ending = flags.filter((flag) => ["--detach", "--until-idle", "--in-session"].includes(flag));
  const [wrong] = [...operands, ...unknown, ...ending];
  if (wrong !== undefined)
    throw usageError(`As a service, \`${name}\` cannot take "${wrong}".`, `See \`repo-ai ${name} --help\`.`);
}

async function nameOf(word: string): Promise<string> {
  if (word === "run") return loopServiceName((await locateCheckout()).root);
  return word.startsWith("repo-ai-") ? word : `repo-ai-${word}`;
}

async function namesOf(services: Services, word: string | undefined): Promise<string[]> {
  const wanted = word === undefined ? undefined : await nameOf(word);
  return (await services.names()).filter((name) => name === (wanted ?? name));
}

async function chooseOne(services: Services, word: string | undefined): Promise<string | undefined> {
  const names = await namesOf(services, word);
  if (names.length > 1) throw usageError("Several services are installed.", `Name one: ${names.join(", ")}.`);
  return names[0];
}

async function readStarted(services: Services, name: string): Promise<Service> {
  await sleep(FIRST_MOMENTS);
  const service = await services.read(name);
  if (service.state === "running") return service;
  throw new LoopError("service-failed", `${name} is installed, but it ${renderState(service)}.`, {
    hint: `Its log says why: ${service.logCommand}`,
  });
}

function renderService(service: Service): string {
  const { name, logCommand, launcher } = service;
  return `${name} ${renderState(service)}.\n  Log:       ${logCommand}\n  Settings:  ${launcher}`;
}

function renderState({ state, pid, exitCode }: Service): string {
  if (state === "running") return `is running (process ${pid})`;
  return state === "failed" ? `failed with exit code ${exitCode}` : "is stopped";
}

function renderAbsence(word: string | undefined): string {
  return word === undefined ? "No service is installed." : `"${word}" is not installed as a service.`;
}
