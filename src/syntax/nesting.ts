export const DEEPEST = 100;

/** Whether JSON nests past the limit. Asked of the text, as parsing megabytes of "[" takes gigabytes. */
export function nestsTooDeeply(json: string): boolean {
  let depth = 0;
  let quoted = false;
  for (let at = 0; at < json.length && depth <= DEEPEST; at++) {
    const character = json[at];
    if (character === '"') quoted = !quoted;
    else if (quoted) at += Number(character === "\\");
    else if (character === "[" || character === "{") depth++;
    else if (character === "]" || character === "}") depth--;
  }
  return depth > DEEPEST;
}
