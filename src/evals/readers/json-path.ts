import { JSONPathEnvironment, type JSONPathQuery, type JSONValue } from "json-p3";
import { oneLine } from "../../base/format.ts";
import { DEEPEST, nestsTooDeeply } from "../../syntax/nesting.ts";
import { Unreadable } from "../unreadable.ts";
import { requireNumber } from "./number.ts";

/** By default `..` throws below 50 levels. The root and a number within the deepest level each count as one. */
const jsonPaths = new JSONPathEnvironment({ maxRecursionDepth: DEEPEST + 2 });

/** The one number at an RFC 9535 path, whose leading `$.` may be left out. */
export function readJsonPath(text: string, path: string): number {
  const [value, ...more] = compilePath(path).query(parseJson(text)).values();
  if (value === undefined) throw new Unreadable("no_value", `gave JSON with nothing at ${path}`);
  if (more.length > 0) throw new Unreadable("two_values", `gave ${more.length + 1} values at ${path}, not one`);
  return requireNumber(typeof value === "string" ? value : JSON.stringify(value));
}

function compilePath(path: string): JSONPathQuery {
  try {
    return jsonPaths.compile(path.startsWith("$") ? path : `$${/^[.[]/.test(path) ? "" : "."}${path}`);
  } catch (error) {
    throw new Unreadable("bad_eval", `has a "json_path" that is not valid: ${(error as Error).message}`);
  }
}

/** The document may follow a banner, such as the one that `npm run` prints. */
function parseJson(text: string): JSONValue {
  const json = text.slice(Math.max(0, text.search(/^[ \t]*(\{|\[\s*[[{"\d-])/m)));
  if (nestsTooDeeply(json)) {
    throw new Unreadable("too_large", `gave JSON nested more than ${DEEPEST} levels deep, which is the limit`);
  }
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new Unreadable(
      "bad_report",
      `gave JSON that is cut short or not valid: ${oneLine((error as Error).message, 120)}`,
    );
  }
}
