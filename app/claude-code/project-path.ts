import path from "node:path";

/** Relative for what lies within the project, so that its settings can be shared; absolute for the rest. */
export function projectPath(project: string, target: string): string {
  const absolute = path.resolve(project, target);
  const relative = path.relative(project, absolute);
  const isOutside = relative.split(path.sep)[0] === ".." || path.isAbsolute(relative);
  return (isOutside ? absolute : relative || ".").replaceAll(path.sep, "/");
}
