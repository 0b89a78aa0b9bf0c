import type { BuilderAnswer, ReporterAnswer, ReviewerAnswer, StepAnswer } from "./model/answer.ts";
import type { Findings, StoryPlan } from "./model/campaign.ts";
import type { Config } from "./model/config.ts";
import type { Ledger } from "./model/ledger.ts";
import type { ManifestFile, RoleFile, RouteFile } from "./model/route.ts";
import type { Result, Task } from "./model/task.ts";

export interface SchemaError {
  instancePath: string;
  keyword: string;
  params: Record<string, unknown>;
  message?: string;
}

/** Compiled from `schema/` by `npm run build`. */
export interface Validator<T> {
  (value: unknown): value is T;
  errors?: SchemaError[] | null;
}

export const isBuilderAnswer: Validator<BuilderAnswer>;
export const isReviewerAnswer: Validator<ReviewerAnswer>;
export const isReporterAnswer: Validator<ReporterAnswer>;
export const isStepAnswer: Validator<StepAnswer>;
export const isStoryPlan: Validator<StoryPlan>;
export const isFindings: Validator<Findings>;
export const isManifest: Validator<ManifestFile>;
export const isRole: Validator<RoleFile>;
export const isRoute: Validator<RouteFile>;
/** Also fills in the defaults. */
export const isConfig: Validator<Config>;
export const isLedger: Validator<Ledger>;
export const isResult: Validator<Result>;
export const isTask: Validator<Task>;
