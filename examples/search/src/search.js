import { rank } from "./rank.js";
import { score } from "./score.js";
import { tokenize } from "./tokenize.js";

/** A search over some texts. It gives the positions of those that hold every word of a query, best first. */
export function createSearch(documents) {
  return function search(query, limit = 5) {
    const terms = [...new Set(tokenize(query))];
    const hits = documents.map((text, id) => ({ id, score: score(text, terms) })).filter((hit) => hit.score > 0);
    return rank(hits, limit);
  };
}
