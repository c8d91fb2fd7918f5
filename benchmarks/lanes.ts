// What lanes add when thinking takes ten times as long as an experiment. The agent and the eval only wait.
import { pace, report, waitingProject } from "./throughput/pace.ts";

const [WAIT_SECONDS, TURNS] = [0.1, 10];

async function measure(turns, options) {
  const box = waitingProject(WAIT_SECONDS, turns * (options.lanes ?? 1));
  return pace(box, options).finally(box.remove);
}

for (const wins of [false, true]) {
  const whole = 3600 / (await measure(TURNS, { wins })).experiments;
  const think = (10 * whole).toFixed(2);
  console.log(
    `${wins ? "One winner in five" : "No winner"}: an experiment takes ${whole.toFixed(2)} s, thinking ${think} s`,
  );
  const one = await measure(TURNS, { think, wins });
  report("1 lane", one, one);
  report("4 lanes", await measure(TURNS, { think, wins, lanes: 4 }), one);
}
