import { closest, distance } from "fastest-levenshtein";
import type * as z from "zod";
// Through `z.core`, the bundle would hold the whole of zod, with every locale.
import { toDotPath } from "zod/v4/core";
import { DeeploopError } from "../base/errors.ts";

const DEEPEST = 32;

/** Checks the JSON that a user wrote against its schema. Each fault is named, and a misspelt key gets the right one. */
export function parseDocument<S extends z.ZodType>(schema: S, text: string, file: string, code: string): z.output<S> {
  const fail = (cause: string): never => {
    throw new DeeploopError(code, `${file}: ${cause}`);
  };
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (error) {
    fail(`not valid JSON: ${withLine((error as Error).message, text)}`);
  }
  if (isDeeper(document, DEEPEST)) fail(`nested more than ${DEEPEST} levels deep, which is the limit`);
  // Compiling a schema costs more than checking one document.
  const result = schema.safeParse(document, { error: explain, jitless: true });
  if (result.success) return result.data;
  const faults = result.error.issues.slice(0, 20).map(({ path, message }) => {
    return path.length > 0 ? `${toDotPath(path)}: ${message}` : message;
  });
  return fail(faults.length > 1 ? `\n  ${faults.join("\n  ")}` : String(faults[0]));
}

function withLine(message: string, text: string): string {
  const position = /at position (\d+)$/.exec(message);
  return position ? `${message} (line ${text.slice(0, Number(position[1])).split("\n").length})` : message;
}

function isDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeper(inner, levels - 1));
}

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "unrecognized_keys") return issue.input === undefined ? "is missing" : undefined;
  const known = Object.keys((issue.inst as z.ZodObject).shape);
  return issue.keys
    .slice(0, 5)
    .map((key) => {
      const written = key.toLowerCase().slice(0, 80);
      const nearest = closest(written, known);
      const near = distance(written, nearest) <= Math.max(2, nearest.length / 3);
      return `unknown key "${key.slice(0, 80)}". ${near ? `Did you mean "${nearest}"?` : `Keys: ${known.join(", ")}.`}`;
    })
    .join(" ");
}
