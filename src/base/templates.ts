import { readFileSync } from "node:fs";
import { join } from "node:path";
import Handlebars from "handlebars";
import { templateOptions } from "../../launcher/template-options.cjs";
import { packageRoot } from "./package.ts";

/** Compiles `templates/<name>`. In a bundle, the launcher replaces this file with the precompiled templates. */
export function template(name: string): (data: object) => string {
  return Handlebars.compile(readFileSync(join(packageRoot, "templates", name), "utf8"), templateOptions(name));
}
