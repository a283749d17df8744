import type { MessageCreateParams } from "@anthropic-ai/sdk/resources/messages";
import { demand } from "./errors.js";

interface Schema {
  type?: string | string[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: unknown;
  items?: Schema;
  minItems?: number;
  anyOf?: Schema[];
  allOf?: Schema[];
  enum?: unknown[];
  const?: unknown;
  format?: string;
  $ref?: string;
  $defs?: Record<string, Schema>;
  definitions?: Record<string, Schema>;
}

const KEYWORDS = new Set([
  ..."type properties required additionalProperties items minItems anyOf allOf enum const".split(" "),
  ..."format pattern default title description $schema $ref $defs definitions".split(" "),
]);
const FORMATS = new Set("date-time time date duration email hostname uri ipv4 ipv6 uuid".split(" "));

/** Checks a schema and returns it with all its descendants. */
function checked(schema: Schema, root: Schema, where: string, ancestors: Schema[] = []): Schema[] {
  demand(!ancestors.includes(schema), `${where}: recursive schemas are not supported`);
  for (const keyword of Object.keys(schema)) demand(KEYWORDS.has(keyword), `${where}: '${keyword}' is not supported`);
  if ([schema.type].flat().includes("object")) {
    demand(schema.additionalProperties === false, `${where}: 'additionalProperties' must be false`);
  }
  demand((schema.minItems ?? 0) <= 1, `${where}: 'minItems' must be 0 or 1`);
  demand(!schema.format || FORMATS.has(schema.format), `${where}: format '${schema.format}' is not supported`);
  const literals = [schema.const, ...(schema.enum ?? [])];
  demand(!literals.some((value) => value instanceof Object), `${where}: 'enum' and 'const' must be primitive`);

  const children = [...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? []), ...(schema.allOf ?? [])];
  if (schema.items) children.push(schema.items);
  if (schema.$ref) {
    const name = /^#\/(?:\$defs|definitions)\/(.+)$/.exec(schema.$ref)?.[1] ?? "";
    const target = schema.$ref === "#" ? root : (root.$defs ?? root.definitions)?.[name];
    demand(target, `${where}: '${schema.$ref}' is not a local definition`);
    children.push(target);
  }
  return [schema, ...children.flatMap((child) => checked(child, root, where, [...ancestors, schema]))];
}

/** Strict tools and the output format share their rules and their limits. */
export function checkStrictSchemas({ tools = [], output_config }: MessageCreateParams) {
  const roots = tools.flatMap((tool, index): [string, Schema][] =>
    "input_schema" in tool && tool.strict ? [[`tools.${index}.input_schema`, tool.input_schema as Schema]] : [],
  );
  demand(roots.length <= 20, "tools: at most 20 may be strict");
  if (output_config?.format) roots.push(["output_config.format.schema", output_config.format.schema]);

  const parameters = roots
    .flatMap(([where, root]) => checked(root, root, where))
    .flatMap(({ properties = {}, required = [] }) =>
      Object.entries(properties).map(([name, { anyOf, type }]) => ({
        optional: !required.includes(name),
        union: anyOf !== undefined || Array.isArray(type),
      })),
    );
  demand(parameters.filter(({ optional }) => optional).length <= 24, "Strict schemas allow 24 optional parameters");
  demand(parameters.filter(({ union }) => union).length <= 16, "Strict schemas allow 16 union parameters");
}
