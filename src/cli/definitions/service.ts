import type { Definition } from "../command.ts";

const service = () => import("../commands/service.ts");
const WHICH = { service: "dashboard, worker, run, or a name from `service status`" };

export const SERVICE: Definition = {
  usage: "service",
  summary: "Keep the dashboard, a worker or the loop running, under systemd or launchd",
  commands: [
    {
      usage: "install <command> [flags...]",
      summary: "Run a command from this folder, now and at each login",
      arguments: {
        command: { summary: "what to run", choices: ["dashboard", "worker", "run"] },
        flags: "the command's own flags, after --",
      },
      options: { "--env <name>": { summary: "keep this variable of yours too", repeatable: true } },
      load: async () => (await service()).installServiceCommand,
    },
    {
      usage: "status [service]",
      summary: "Say whether each service runs, and where its log is",
      arguments: WHICH,
      load: async () => (await service()).serviceStatusCommand,
    },
    {
      usage: "stop [service]",
      summary: "Stop a service, once its agents' work is saved",
      arguments: WHICH,
      load: async () => (await service()).stopServiceCommand,
    },
    {
      usage: "start [service]",
      summary: "Start a stopped service, as it was installed",
      arguments: WHICH,
      load: async () => (await service()).startServiceCommand,
    },
    {
      usage: "uninstall [service]",
      summary: "Stop a service and remove it with its secrets; its data and work stay",
      arguments: WHICH,
      load: async () => (await service()).uninstallServiceCommand,
    },
  ],
};
