// Stands in for systemctl and launchctl, by the name that it is called with. It really runs the unit's command.
import { execFileSync, spawn } from "node:child_process";
import { appendFileSync, existsSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const [program, ...words] = process.argv.slice(2);
const { HOME } = process.env;
const [verb, ...args] = words.filter((word) => word !== "--user");
const name = basename(args.at(-1) ?? "").replace(/\.(service|plist)$/, "");
const pidFile = join(HOME, `${name}.pid`);
const unit = join(HOME, ".config/systemd/user", `${name}.service`);
const loaded = existsSync(pidFile);
const pid = loaded ? Number(readFileSync(pidFile, "utf8")) : 0;
appendFileSync(join(HOME, "manager-calls"), `${verb}\n`);

function isAlive() {
  try {
    return (
      loaded && !execFileSync("ps", ["-o", "state=", "-p", String(pid)], { encoding: "utf8" }).startsWith("Z")
    );
  } catch {
    return false;
  }
}

function start([file, ...rest], log) {
  const out = openSync(log, "a");
  const child = spawn(file, rest, { cwd: "/", env: { HOME }, detached: true, stdio: ["ignore", out, out] });
  writeFileSync(pidFile, String(child.pid));
  child.unref();
}

const systemctl = {
  enable() {
    const words = /^ExecStart=(.*)$/m.exec(readFileSync(unit, "utf8"))[1].match(/"(\\.|[^"\\])*"/g);
    const argv = words.map((word) => JSON.parse(word).replace(/([%$])\1/g, "$1"));
    if (!isAlive()) start(argv, join(HOME, "journal"));
  },
  async stop() {
    if (!existsSync(unit)) process.exit(5);
    if (isAlive()) process.kill(pid, "SIGTERM");
    while (isAlive()) await sleep(50);
    rmSync(pidFile, { force: true });
  },
  show() {
    const result = loaded && !isAlive() ? "exit-code\nExecMainStatus=2" : "success";
    console.log(`MainPID=${isAlive() ? pid : 0}\nResult=${result}`);
  },
  disable() {},
  "daemon-reload"() {},
};

const launchctl = {
  bootstrap() {
    if (loaded) process.exit(5);
    const read = "import json, plistlib, sys; print(json.dumps(plistlib.load(open(sys.argv[1], 'rb'))))";
    const plist = JSON.parse(execFileSync("python3", ["-c", read, args[1]], { encoding: "utf8" }));
    start(plist.ProgramArguments, plist.StandardOutPath);
  },
  bootout() {
    if (!loaded) process.exit(3);
    if (isAlive()) process.kill(pid, "SIGTERM");
  },
  print() {
    if (isAlive()) return console.log(`${args[0]} = {\n\tstate = running\n\tpid = ${pid}\n}`);
    rmSync(pidFile, { force: true });
    process.exit(113);
  },
};

await { systemctl, launchctl }[program][verb]();
