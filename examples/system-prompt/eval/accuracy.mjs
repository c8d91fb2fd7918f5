import { readFileSync } from "node:fs";
import { ask } from "./model.mjs";

const prompt = readFileSync("prompt.md", "utf8");
// The tickets were written and labelled by a model, for this example.
const queues = JSON.parse(readFileSync(new URL(`${process.argv[2]}.json`, import.meta.url), "utf8"));
const cases = Object.entries(queues).flatMap(([queue, tickets]) => tickets.map((ticket) => ({ queue, ticket })));

let right = 0;
for (const { queue, ticket } of cases) {
  const reply = (await ask(prompt, ticket)).trim().toLowerCase();
  if (reply === queue) right++;
  else console.log(`wanted ${queue}, got ${reply}: ${ticket}`);
}
console.log(`METRIC accuracy=${(100 * right) / cases.length}`);
