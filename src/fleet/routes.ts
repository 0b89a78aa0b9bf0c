import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { auth } from "hono/utils/basic-auth";
import { timingSafeEqual } from "hono/utils/buffer";
import { isTemporary, messageOf } from "../core/errors.ts";
import type { Millis } from "../core/model/basics.ts";
import { cutStart } from "../core/text.ts";
import { isHello, isProgress, PROTOCOL, type Welcome } from "../loop/consign/protocol.ts";
import { keyOf, type Register } from "../loop/consign/register.ts";
import { relayFetch } from "../loop/consign/relay-git.ts";
import type { Roster } from "../loop/consign/roster.ts";
import { FILE_LIMITS, MEGABYTE } from "../loop/runners/artifacts.ts";
import { hideExact } from "../loop/task/secrets.ts";
import type { Assignment } from "./assignment.ts";
import type { Dispatcher } from "./dispatcher.ts";

const UPLOAD_MEGABYTES = Object.values(FILE_LIMITS).reduce((sum, limit) => sum + limit, 1);
const LOG_SENT = 4 * MEGABYTE;

interface Parts {
  secret: string;
  stall: Millis;
  roster: Roster;
  register: Register;
  dispatcher: Dispatcher;
}

/** What workers may ask. The secret opens `/fleet/workers`, and a task's pass opens `/fleet/task` for that task. */
export function fleetRoutes(parts: Parts): Hono {
  return new Hono().route("/fleet/workers", workerRoutes(parts)).route("/fleet/task", taskRoutes(parts));
}

function workerRoutes({ secret, stall, roster, dispatcher }: Parts) {
  return new Hono()
    .onError(explain)
    .use(async (c, next) =>
      (await timingSafeEqual(secret, passwordOf(c))) ? next() : c.text("The worker secret is wrong.", 401),
    )
    .use(limit(1))
    .post("/hello", async (c) => {
      const hello = await readJson(c);
      if (hello.protocol !== PROTOCOL)
        return c.text("The worker and the dashboard are different versions.", 400);
      if (!isHello(hello)) return c.text("This is not a worker's greeting.", 400);
      return c.json({ queue: roster.greet(hello).queue, stall } satisfies Welcome);
    })
    .post("/take", async (c) => {
      const { task, instance } = await readJson(c);
      const consignment = await dispatcher.take(String(task), String(instance));
      return consignment ? c.json(consignment) : gone(c);
    });
}

function taskRoutes({ dispatcher, register }: Parts) {
  /** A dashboard answers before its loops have taken up the tasks of the one before. */
  const isAwaited = (c: Context) =>
    register.entries.some(({ holder, result }) => !result && holder?.key === keyOf(passwordOf(c)));
  return new Hono<{ Variables: { held: Assignment } }>()
    .onError(explain)
    .use(async (c, next) => {
      const held = dispatcher.heldWith(passwordOf(c));
      if (!held) return isAwaited(c) ? c.text("The task's repository is not running yet.", 503) : gone(c);
      c.set("held", held);
      return next();
    })
    .get("/git/info/refs", (c) =>
      c.req.query("service") === "git-upload-pack"
        ? relayFetch(c.var.held.depot.loop, c.req.raw)
        : c.text("A worker may only fetch.", 403),
    )
    .post("/git/git-upload-pack", limit(10), (c) => relayFetch(c.var.held.depot.loop, c.req.raw))
    .get("/save", async (c) => {
      const bundle = await c.var.held.depot.bundleSave(c.var.held.task);
      return bundle ? c.body(new Uint8Array(bundle)) : c.text("Nothing is saved.", 404);
    })
    .get("/failed-logs/:index", async (c) => {
      const { depot, task, secrets } = c.var.held;
      const check = task.failedChecks[Number(c.req.param("index"))];
      const log = check && (await depot.loop.github.readFailedLog(check));
      return c.json({ log: log && hideExact(cutStart(log, LOG_SENT), secrets) });
    })
    .post("/progress", limit(2), async (c) => {
      const progress = await readJson(c);
      if (!isProgress(progress)) return c.text("This is not a task's progress.", 400);
      return c.json(c.var.held.hear(progress));
    })
    .post("/work", limit(UPLOAD_MEGABYTES), async (c) => {
      const { held } = c.var;
      const isStillHeld = () => dispatcher.heldWith(passwordOf(c)) === held;
      const upload = await c.req.formData().catch(() => undefined);
      if (!upload) return c.text("This is not a form with files.", 400);
      if (!isStillHeld()) return gone(c);
      const result = await held.depot.receive(held, upload);
      if (!isStillHeld()) return gone(c);
      if (result) await held.deliver(result);
      return c.json({});
    });
}

/** Basic authentication throughout, since git sends nothing else. */
const passwordOf = (c: Context) => auth(c.req.raw)?.password ?? "";
const gone = (c: Context) => c.text("This worker holds no such task.", 410);
const explain = (error: Error, c: Context) => c.text(messageOf(error), isTemporary(error) ? 503 : 500);

function limit(megabytes: number) {
  return bodyLimit({
    maxSize: megabytes * MEGABYTE,
    onError: (c) => c.text(`The request is over ${megabytes} MB.`, 413),
  });
}

async function readJson(c: Context): Promise<Record<string, unknown>> {
  return Object(await c.req.json().catch(() => undefined));
}
