import { join } from "node:path";
import { REGISTRY_VARIABLES, readNpmRegistries, userNpmrc } from "./registries.ts";
import type { Run } from "./run.ts";

const REGISTRIES = [
  "registry.npmjs.org",
  "registry.yarnpkg.com",
  "repo.yarnpkg.com",
  "nodejs.org",
  "jsr.io",
  "npm.jsr.io",
  "pypi.org",
  "files.pythonhosted.org",
  "crates.io",
  "index.crates.io",
  "static.crates.io",
  "proxy.golang.org",
  "sum.golang.org",
  "rubygems.org",
  "index.rubygems.org",
  "repo.maven.apache.org",
  "repo1.maven.org",
  "plugins.gradle.org",
  "plugins-artifacts.gradle.org",
  "services.gradle.org",
  "api.nuget.org",
  "repo.packagist.org",
  "repo.hex.pm",
  "pub.dev",
];

/** Hosts that only serve downloads, so that nothing can be written through them. */
const GITHUB_DOWNLOADS = [
  "codeload.github.com",
  "raw.githubusercontent.com",
  "objects.githubusercontent.com",
  "release-assets.githubusercontent.com",
];
const GITHUB = ["github.com", "*.github.com"];

export function allowedDomains({ config, env, site, target, privileged, guest }: Run): string[] {
  const npm = [userNpmrc(env), ...(guest ? [] : [join(site.checkout, ".npmrc")])].flatMap(readNpmRegistries);
  const mirrors = [
    ...npm.filter(({ key }) => key === "registry" || target === "install").map(({ url }) => url),
    ...REGISTRY_VARIABLES.flatMap((name) => env[name]?.split(/[,|]/) ?? []),
  ].flatMap(hostOf);
  return [
    ...REGISTRIES,
    ...mirrors.filter((host) => privileged || !/(^|\.)github\.com$/.test(host)),
    ...(config.sandbox.allowDomains ?? []),
    ...(target === "install" ? [...GITHUB_DOWNLOADS, ...(config.sandbox.installDomains ?? [])] : []),
    ...(privileged ? [...GITHUB, ...hostOf(gitHubServer(env))] : []),
  ];
}

export function gitHubServer(env: NodeJS.ProcessEnv): string {
  return env.GITHUB_SERVER_URL || "https://github.com";
}

/** The allow-list entry for a URL, or none for text that is not one. */
export function hostOf(url: string): string[] {
  if (!URL.canParse(url)) return [];
  const { host, port, protocol } = new URL(url);
  if (port || !["localhost", "127.0.0.1"].includes(host)) return host ? [host] : [];
  return [`${host}:${protocol === "https:" ? 443 : 80}`];
}
