import { randomUUID } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { ClaudeEngine } from "../../core/model/engine.ts";
import {
  readConversation,
  recordName,
  saveConversation,
  visitedSpeaker,
  writeRecord,
} from "../conversation.ts";
import type { Visit, VisitResult } from "../engine.ts";
import { renderProjectInstructions } from "../instructions.ts";
import type { EngineOptions } from "../open-engine.ts";
import { plant } from "../plant.ts";
import { homeOf, realPath } from "../policy/paths.ts";
import { claudeRequest } from "./access.ts";
import { renderSetting } from "./invocation.ts";

export function attachClaude(
  engine: ClaudeEngine,
  options: EngineOptions,
  visit: Visit,
): Promise<VisitResult> {
  const { site, signal, prompt } = visit;
  const speaker = visitedSpeaker(site, engine);
  const { program, folder, request } = claudeRequest(options, site, speaker.role);
  if (folder) {
    // A new config folder would start with questions. Trust lets nothing in: no source of settings is read.
    const projects = Object.fromEntries(
      [site.worktree, site.checkout].map((path) => [realPath(path), { hasTrustDialogAccepted: true }]),
    );
    plant(site, join(folder, ".claude.json"), JSON.stringify({ hasCompletedOnboarding: true, projects }));
  }

  const earlier = readConversation(site, speaker);
  const kept = folder ?? options.env.CLAUDE_CONFIG_DIR ?? join(homeOf(options.env), ".claude");
  const resumes = earlier !== undefined && hasTranscript(kept, earlier.session);
  const conversation = resumes ? earlier : { session: randomUUID(), usd: 0 };
  saveConversation(site, speaker, conversation);
  const setting = renderSetting({
    site,
    model: speaker.model,
    may: { edit: true, shell: true },
    confined: options.sandbox.enabled,
    session: conversation.session,
    resumes,
    instructionsFile: writeRecord(site, recordName(speaker, "md"), renderProjectInstructions(visit)),
  });
  const argv = [program, ...setting, ...(prompt ? ["--", prompt] : [])];
  return options.sandbox.runProgram({ ...request, argv, terminal: true, signal });
}

/** A conversation in which nothing was said has none, and Claude Code refuses to resume it. */
function hasTranscript(folder: string, session: string): boolean {
  const projects = join(folder, "projects");
  return (
    existsSync(projects) &&
    readdirSync(projects).some((name) => existsSync(join(projects, name, `${session}.jsonl`)))
  );
}
