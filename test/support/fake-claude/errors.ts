import { randomUUID } from "node:crypto";
import type { z } from "zod";
import type { Failure } from "./types.js";

/** The client's fault, as opposed to a scripted error. */
export class Rejection extends Error {
  constructor(
    message: string,
    readonly status = 400,
    readonly type = "invalid_request_error",
  ) {
    super(message);
  }
}

export function demand(condition: unknown, otherwise: string): asserts condition {
  if (!condition) throw new Rejection(otherwise);
}

export function demandShape<T>(shape: z.ZodType<T>, value: unknown) {
  const { data, error } = shape.safeParse(value);
  if (error) throw new Rejection(error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; "));
  return data;
}

export function newId(prefix: string) {
  return `${prefix}_${randomUUID().replaceAll("-", "").slice(0, 24)}`;
}

export function errorBody({ type, message, errorCode }: Omit<Failure["error"], "status">) {
  const details = errorCode === undefined ? undefined : { error_code: errorCode };
  return { type: "error", error: { type, message, details }, request_id: newId("req") };
}
