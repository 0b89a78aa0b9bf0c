import type { Component, Scope } from "../../model/route.ts";

/** Holds every file that no other path does. */
export const REST = ".";

/** What the names under a manifest's path start with, once a slash is added to their end. */
function prefixOf(path: string): string {
  if (path === REST) return "";
  return path.endsWith("*") ? path.slice(0, -1) : `${path}/`;
}

/** Finds the owner of the longest path that holds a file. */
function lookUp<Owner>(
  owners: (readonly [path: string, owner: Owner])[],
): (file: string) => Owner | undefined {
  const prefixes = owners
    .map(([path, owner]) => ({ prefix: prefixOf(path), owner }))
    .sort((a, b) => b.prefix.length - a.prefix.length);
  return (file) => {
    const closed = `${file}/`;
    return prefixes.find(({ prefix }) => closed.startsWith(prefix))?.owner;
  };
}

/** Each component's files. */
export function divide(components: Component[], files: string[]): (Component & { files: string[] })[] {
  const shares = components.map((component) => ({ ...component, files: [] as string[] }));
  const shareOf = lookUp(shares.flatMap((share) => share.paths.map((path) => [path, share] as const)));
  for (const file of files) shareOf(file)?.files.push(file);
  return shares;
}

export function scopeOf(component: Component, all: Component[]): Scope {
  const prefixes = component.paths.map(prefixOf);
  const others = all.filter((other) => other !== component).flatMap(({ paths }) => paths);
  return {
    paths: component.paths,
    except: others.filter((path) => prefixes.some((prefix) => prefixOf(path).startsWith(prefix))),
  };
}

/** Drops each path whose files would fall to the same component without it. */
export function withoutRedundantPaths(components: Component[]): Component[] {
  const all = components.flatMap(({ name, paths }) => paths.map((path) => [path, name] as const));
  const heirOf = (path: string) => {
    const above = all.filter(([other]) => other !== path && prefixOf(path).startsWith(prefixOf(other)));
    return lookUp(above)(prefixOf(path));
  };
  return components.map(({ name, paths }) => ({
    name,
    paths: paths.filter((path) => heirOf(path) !== name),
  }));
}

export function outsideOf({ paths, except }: Scope, files: string[]): string[] {
  const isInside = lookUp([...paths, ...except].map((path, at) => [path, at < paths.length] as const));
  return files.filter((file) => !isInside(file));
}
