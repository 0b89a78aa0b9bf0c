import { capList } from "../../core/change/paths.ts";
import { plural } from "../../core/text.ts";
import { openProject } from "../../loop/project.ts";
import { renderMistakes } from "../../loop/routes/mistake.ts";
import { surveyComponents, writeManifest } from "../../loop/routes/survey-components.ts";
import type { Handler } from "../command.ts";
import { renderTable } from "../view/figures.ts";

const PATHS_SHOWN = 4;

export const manifestCommand: Handler = async ({ options }) => {
  const project = await openProject();
  if (options.generate) await writeManifest(project, options.force === true);
  const json = await surveyComponents(project);
  const { file, valid, components, mistakes } = json;
  if (!valid) return { json, text: renderMistakes(mistakes), exitCode: 2 };

  const rows = components.map(({ name, files, paths }) => [
    name,
    plural(files, "file"),
    capList(paths, PATHS_SHOWN).join(", "),
  ]);
  const lines = [
    renderTable(rows),
    ...components.flatMap(({ name, emptyPaths }) =>
      emptyPaths.map((path) => `${name}: ${path} holds no tracked file.`),
    ),
    ...(options.generate ? [`\nThey are in ${file}. Edit it as you like, and commit it.`] : []),
  ];
  return { json, text: lines.join("\n") };
};
