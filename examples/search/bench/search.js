import assert from "node:assert/strict";
import { createSearch } from "../src/search.js";

const DOCUMENTS = 120;
const QUERIES = 250;

// The texts and queries change with the seed, so answers cannot be stored or written into the code.
let state = Number(process.env.DEEPLOOP_SEED ?? 1) >>> 0;
function random() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return state / 2 ** 32;
}
const some = (count, make) => Array.from({ length: count }, make);
const vocabulary = some(300, () => some(5, () => String.fromCharCode(97 + random() * 26)).join(""));
// As in real text, a few words are common and most are rare.
const word = () => vocabulary[Math.floor(random() ** 4 * vocabulary.length)];
const documents = some(DOCUMENTS, () => some(16, word));
const queries = some(QUERIES, () => [...new Set(some(3, word))]);
const texts = documents.map((words) => words.join(" "));

// Creating the search is timed too, so work cannot be moved out of the clock's sight.
const began = performance.now();
const search = createSearch(texts);
const results = queries.map((terms) => search(terms.join(" ")));
const ms = performance.now() - began;

queries.forEach((terms, index) => {
  const expected = documents
    .map((words, id) => ({ id, words, count: words.filter((each) => terms.includes(each)).length }))
    .filter(({ words }) => terms.every((term) => words.includes(term)))
    .sort((a, b) => b.count - a.count)
    .slice(0, 5)
    .map(({ id }) => id);
  assert.deepEqual(results[index], expected, `wrong results for "${terms.join(" ")}"`);
});
console.log(`METRIC ms=${ms.toFixed(3)}`);
