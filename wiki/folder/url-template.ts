import { ANCHOR_STYLES } from "../text/anchors.js";

const PLACEHOLDERS = ["path", "page", "start", "end", "anchor", ...ANCHOR_STYLES.map((style) => `anchor:${style}`)];

/** Why a template cannot make links, if so. It never repeats the template, which may hold a login. */
export function templateFault(written: string): string | undefined {
  const template = withoutLogin(written);
  if (!/^https?:\/\//.test(template)) return "must start with https:// or http://";
  const names = Array.from(template.matchAll(/\{([^{}]*)\}/g), ([, name = ""]) => name);
  const unknown = names.find((name) => !PLACEHOLDERS.includes(name));
  if (unknown !== undefined)
    return `has {${unknown.slice(0, 40)}}, which is none of ${PLACEHOLDERS.map((name) => `{${name}}`).join(", ")}`;
  const filled = template.replace(/\{[^{}]*\}/g, "1");
  if (/[{}]/.test(filled)) return "has a brace without its pair";
  if (!names.includes("path") && !names.includes("page")) return "must hold {path} or {page}";
  // A file's name must not get to choose the site.
  if (/^https?:\/\/[/\\]*[^/\\?#]*\{/.test(template)) return "must have a host and a / before its first placeholder";
  if (/^[^#]*\{anchor/.test(template)) return "must have # before {anchor}";
  return URL.canParse(filled) ? undefined : "is not a valid URL";
}

/** A template without a user, a password or a token, which whoever reads a page would get. */
export function withoutLogin(template: string): string {
  return template
    .replace(/^(https?:\/\/)(?:[^/:@]*:(?!\d+\/)[^{]*|[^/]*)@/i, "$1")
    .replace(/(?<=[?&])(?:\w+[_-])?(?:token|password|secret|(?:api)?key|sig|signature)=[^&#{]*(?:&|(?=#|$))/gi, "")
    .replace(/[?&](?=#|$)/, "");
}
