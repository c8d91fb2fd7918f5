// Records consecutive wall times of one unchanged program, as a trace for `benchmarks/verdicts.ts --data DIR`.
// Usage: npx tsx benchmarks/record-noise.ts DIR/noise/NAME.json COUNT PROGRAM [ARGUMENT...]
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";

const [file, count, program, ...programArguments] = process.argv.slice(2);
if (!file || !program || !(Number.isInteger(Number(count)) && Number(count) > 0)) {
  console.error("Usage: record-noise.ts FILE COUNT PROGRAM [ARGUMENT...]");
  process.exit(2);
}

mkdirSync(dirname(file), { recursive: true });
const samples = Array.from({ length: Number(count) }, () => {
  const start = performance.now();
  execFileSync(program, programArguments, { stdio: "ignore" });
  return Number((performance.now() - start).toFixed(3));
});
writeFileSync(file, `${JSON.stringify({ id: basename(file, ".json"), unit: "ms", samples })}\n`);
