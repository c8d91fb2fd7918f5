import { template } from "./templates.ts";

/** Fills `templates/<name>`. Values are escaped in `*.html.hbs` only, and a misspelt field is an error. */
export function render(name: string, data: object): string {
  return template(name)(data);
}
