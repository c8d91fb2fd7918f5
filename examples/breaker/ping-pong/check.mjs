import { readFileSync } from "node:fs";

const [orders, rates] = ["orders.json", "rates.json"].map((file) => JSON.parse(readFileSync(file, "utf8")));
const total = orders.reduce((sum, { amount, currency }) => sum + amount / rates[currency], 0);

console.log(total === 65 ? "PASS: the orders total 65 USD" : `FAIL: expected a total of 65 USD, but got ${total}`);
process.exitCode = total === 65 ? 0 : 1;
