import { readFileSync } from "node:fs";
import { join } from "node:path";
import Handlebars from "handlebars";
import { packageRoot } from "./package.ts";

/** Fills `templates/<name>`. Values are escaped in `*.html.hbs` only, and a misspelt field is an error. */
export function render(name: string, data: object): string {
  const source = readFileSync(join(packageRoot, "templates", name), "utf8");
  return Handlebars.compile(source, { strict: true, noEscape: !name.endsWith(".html.hbs") })(data);
}
