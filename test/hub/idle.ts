import { MINUTE, SECOND } from "../../src/core/time.ts";
import { localWorkforce } from "../../src/loop/hub/local-workforce.ts";
import { openHub } from "../../src/loop/hub/open-hub.ts";
import { Alarm } from "../../src/loop/run/alarm.ts";

/**
 * Starts a hub on the listed repositories, and counts what it asks of GitHub in `span` after its first minutes.
 * Whenever every loop sleeps, this process's clock jumps to the first one's waking, so no pause is shortened.
 */
export async function measureIdle({ github, env, dataDir, repositories, span }) {
  const realNow = Date.now;
  let skipped = 0;
  Date.now = () => realNow() + skipped;
  const began = github.clock.now();
  const [from, to] = [began + 3 * MINUTE, began + 3 * MINUTE + span];
  const sleepers = new Map();
  let finish;
  const finished = new Promise((resolve) => (finish = resolve));

  class Skipping extends Alarm {
    async sleep(duration) {
      if (duration <= 0) return super.sleep(0);
      const sleeper = { until: Date.now() + duration, alarm: this, isDue: false };
      sleepers.set(this, sleeper);
      const rang = super.sleep(10 * MINUTE);
      setTimeout(skip);
      return (await rang.finally(() => sleepers.delete(this))) && !sleeper.isDue;
    }
  }
  function skip() {
    if (sleepers.size < repositories) return;
    if (github.clock.now() > to) return finish();
    const first = Math.min(...[...sleepers.values()].map(({ until }) => until));
    skipped += Math.max(first - Date.now(), 0);
    for (const sleeper of sleepers.values()) {
      if (sleeper.until > Date.now()) continue;
      sleeper.isDue = true;
      sleepers.delete(sleeper.alarm);
      sleeper.alarm.ring();
    }
  }

  const workforce = localWorkforce({ slots: 4, sandbox: false });
  const newAlarm = () => new Skipping();
  const hub = await openHub({ env, dataDir, workforce, sandbox: false, warn: console.warn, newAlarm });
  await finished;
  const states = hub.tenants().map(({ state }) => state);
  await hub.close();
  Date.now = realNow;
  github.clock.advance(skipped + SECOND);

  const all = github.log.filter(({ time }) => time >= began);
  const idle = all.filter(({ time }) => time >= from && time < to);
  const api = idle.filter(({ kind }) => kind !== "git");
  return {
    running: states.filter((state) => state === "running").length,
    requests: api.length,
    charged: api.filter(({ points }) => points > 0).length,
    points: api.reduce((sum, { points }) => sum + points, 0),
    writes: idle.filter(({ write }) => write).length,
    refused: all.filter(({ status }) => status === 403 || status === 429).length,
    /** The start counts too. */
    busiestMinute: busiestMinute(all.filter(({ kind }) => kind === "rest").map(({ time }) => time)),
  };
}

function busiestMinute(times) {
  let first = 0;
  return times.reduce((most, time, last) => {
    while (times[first] <= time - MINUTE) first += 1;
    return Math.max(most, last - first + 1);
  }, 0);
}
