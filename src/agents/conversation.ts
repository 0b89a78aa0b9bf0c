// These records lie at the top of a workspace's scratch space, which an agent can read and cannot change.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Role } from "../core/model/basics.ts";
import type { CliEngine } from "../core/model/engine.ts";
import { modelFor } from "../core/steering/engines.ts";
import { parseObject } from "./answer.ts";
import type { Site } from "./engine.ts";

const LAST_BUILDER = "last-builder.json";

/** An engine in a role. Each has one conversation in a workspace. */
export interface Speaker {
  engine: string;
  role: Role;
  model?: string;
}

export interface Conversation {
  session: string;
  /** What has been charged for it so far. Claude Code reports only the running total. */
  usd: number;
}

export function speakerOf(engine: CliEngine, role: Role): Speaker {
  return { engine: engine.kind, role, model: modelFor(engine, role) };
}

/** Whom a person who steps in talks to. From then on that is the workspace's last builder. */
export function visitedSpeaker(site: Site, engine: CliEngine): Speaker {
  const speaker = speakerOf(engine, lastBuilder(site)?.role ?? "implement");
  saveLastBuilder(site, speaker);
  return speaker;
}

export function readConversation(site: Site, speaker: Speaker): Conversation | undefined {
  const { session, usd } = readRecord(site, recordName(speaker, "json"));
  return typeof session === "string" && typeof usd === "number" ? { session, usd } : undefined;
}

export function saveConversation(site: Site, speaker: Speaker, conversation: Conversation): void {
  writeRecord(site, recordName(speaker, "json"), JSON.stringify(conversation));
}

/** The engine that last had leave to edit this workspace's files. */
export function lastBuilder(site: Site): Speaker | undefined {
  const { engine, role, model } = readRecord(site, LAST_BUILDER);
  if (typeof engine !== "string" || typeof role !== "string") return undefined;
  return { engine, role: role as Role, ...(typeof model === "string" && { model }) };
}

export function saveLastBuilder(site: Site, speaker: Speaker): void {
  writeRecord(site, LAST_BUILDER, JSON.stringify(speaker));
}

export function recordName({ engine, role }: Speaker, extension: string): string {
  return `${engine}-${role}.${extension}`;
}

/** Returns the file's path. */
export function writeRecord({ scratch }: Site, name: string, text: string): string {
  const path = join(scratch, name);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(`${path}.new`, text);
  renameSync(`${path}.new`, path);
  return path;
}

function readRecord({ scratch }: Site, name: string): Record<string, unknown> {
  const path = join(scratch, name);
  return (existsSync(path) && parseObject(readFileSync(path, "utf8"))) || {};
}
