export type Setting = readonly [key: string, value: string];

type Variables = Record<string, string | undefined>;

/** Adds git settings to those that an environment has already. They beat every config file. */
export function withGitSettings(env: Variables, settings: Setting[] = []): Variables {
  if (settings.length === 0) return env;
  const count = Number(env.GIT_CONFIG_COUNT) || 0;
  const added = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${count + index}`, key],
    [`GIT_CONFIG_VALUE_${count + index}`, value],
  ]);
  return { ...env, ...Object.fromEntries(added), GIT_CONFIG_COUNT: String(count + settings.length) };
}
