import { tokenize } from "./tokenize.js";

/** How often the terms occur in a text, or 0 unless all of them do. */
export function score(text, terms) {
  const counts = terms.map((term) => tokenize(text).filter((word) => word === term).length);
  return counts.includes(0) ? 0 : counts.reduce((sum, count) => sum + count, 0);
}
