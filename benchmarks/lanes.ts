// What lanes add when thinking takes ten times as long as an experiment. The agent and the eval only wait, so the runs
// that are compared go side by side, under the same load.
import { pace, report, waitingProject } from "./throughput/pace.ts";

const [WAIT_SECONDS, TURNS] = [0.5, 10];

async function measure(options) {
  const box = waitingProject(WAIT_SECONDS, TURNS * (options.lanes ?? 1));
  return pace(box, options).finally(box.remove);
}

async function compare(wins) {
  const whole = 3600 / (await measure({ wins })).experiments;
  const think = (10 * whole).toFixed(2);
  const [one, four] = await Promise.all([1, 4].map((lanes) => measure({ think, wins, lanes })));
  console.log(
    `${wins ? "One winner in five" : "No winner"}: an experiment takes ${whole.toFixed(2)} s, thinking ${think} s`,
  );
  report("1 lane", one, one);
  report("4 lanes", four, one);
}

await Promise.all([false, true].map(compare));
