// The time of one experiment, as a metric for a deeploop run on deeploop itself. Usage: npx tsx benchmarks/one-experiment.ts
import { project } from "./engine/project.ts";

const box = project();
await box.json(...box.startArgs("t"));
const began = performance.now();
for (const [value, expected] of [
  [900, "keep"],
  [901, "discard"],
  [902, "discard"],
]) {
  box.edit(value);
  const { status } = await box.json("try", "A change");
  if (status !== expected) throw new Error(`Expected ${expected}, but got ${status}`);
}
console.log(`METRIC ms=${(performance.now() - began) / 3}`);
box.remove();
