// Where each rule would have ended optimisation runs: npx tsx benchmarks/when-to-stop.ts [--data DIR]
import { parseArgs } from "node:util";
import { advance, attemptsLeft, beginProgress, type Progress, read } from "../src/convergence/optimisation.ts";
import { estimate, mean } from "./convergence/estimate.ts";
import { type Run, realRuns, syntheticRuns } from "./convergence/runs.ts";

/** The attempts that a rule lets a run make. */
type Rule = (run: Run) => number;
type Score = Record<"gain" | "spent" | "regret", number>;

const COST_OF_SPENDING = 0.5;
const LEAST_GAIN = 0.93;
const CANDIDATE_FLOORS = [0.001, 0.0025, 0.005, 0.0075, 0.01, 0.0125, 0.015, 0.02, 0.03, 0.04];

const { data } = parseArgs({ options: { data: { type: "string" } } }).values;
const runs = data ? realRuns(data) : syntheticRuns();
const groups = [...new Set(runs.map((run) => run.group))].map((name) => runs.filter((run) => run.group === name));

function score({ bests }: Run, stop: number): Score {
  const attempts = bests.length - 1;
  const gainAt = (step: number) => (bests[step] - bests[0]) / (bests[attempts] - bests[0]);
  const lossAt = (step: number) => 1 - gainAt(step) + (COST_OF_SPENDING * step) / attempts;
  const end = Math.min(stop, attempts);
  const hindsight = Math.min(...bests.map((_, step) => lossAt(step)));
  return { gain: gainAt(end), spent: end / attempts, regret: lossAt(end) - hindsight };
}

function average(scores: Score[]): Score {
  const of = (key: keyof Score) => mean(scores.map((each) => each[key]));
  return { gain: of("gain"), spent: of("spent"), regret: of("regret") };
}

const byGroup = (rule: Rule): Score[] => groups.map((group) => average(group.map((run) => score(run, rule(run)))));

function monitor(stops: (progress: Progress) => boolean): Rule {
  return ({ bests, direction }) => {
    let progress = beginProgress(bests[0], direction);
    for (let step = 1; step < bests.length; step++) {
      progress = advance(progress, { step, best: bests[step] });
      if (stops(progress)) return step;
    }
    return Infinity;
  };
}

const withoutGain = (count: number): Rule => monitor(({ attempts, last }) => attempts - (last?.attempt ?? 0) >= count);

/** Gain per attempt, with a half-life of 3, under 0.3% of the gain so far; or 25 attempts with none. */
const gainRate: Rule = ({ bests }) => {
  const decay = 0.5 ** (1 / 3);
  let rate = 0;
  for (let step = 1; step < bests.length; step++) {
    rate = rate * decay + (1 - decay) * Math.abs(bests[step] - bests[step - 1]);
    const total = Math.abs(bests[step] - bests[0]);
    if (total === 0 ? step >= 25 : step >= 5 && rate < 0.003 * total) return step;
  }
  return Infinity;
};

/** Scores each group with the floor that did best on all the others: the least regret that keeps enough gain. */
function crossValidated(): Score[] {
  const candidates = CANDIDATE_FLOORS.map((floor) =>
    byGroup(monitor((progress) => attemptsLeft(progress, floor) <= 0)),
  );
  return groups.map((_, heldOut) => {
    const trained = candidates.map((scores) => ({ scores, ...average(scores.toSpliced(heldOut, 1)) }));
    const enough = trained.filter(({ gain }) => gain >= LEAST_GAIN).sort((a, b) => a.regret - b.regret);
    return (enough[0] ?? trained[0]).scores[heldOut];
  });
}

const preset = (name: "thorough" | "balanced" | "thrifty") =>
  monitor((progress) => read(progress, { preset: name }).stop);
const results: Record<string, Score[]> = {
  ...(data && { "LoopGain 0.6.4": byGroup((run) => run.loopgain ?? Infinity) }),
  "5 without a gain": byGroup(withoutGain(5)),
  "15 without a gain": byGroup(withoutGain(15)),
  "20 experiments": byGroup(() => 20),
  "gain rate": byGroup(gainRate),
  thorough: byGroup(preset("thorough")),
  balanced: byGroup(preset("balanced")),
  thrifty: byGroup(preset("thrifty")),
  "balanced, cross-validated": crossValidated(),
};

const source = data ? "real runs" : "seeded synthetic runs (give --data DIR for real ones)";
console.log(`${runs.length} ${source}, in ${groups.length} groups of equal weight; 95% intervals over groups`);
const rows = Object.entries(results).map(([name, scores]) => {
  const of = (key: keyof Score) => scores.map((each) => each[key]);
  const against = of("regret").map((regret, group) => regret - results.balanced[group].regret);
  const shares = { "gain %": estimate(of("gain"), 1, 100), "spent %": estimate(of("spent"), 1, 100) };
  return [name, { ...shares, regret: estimate(of("regret"), 3), "regret less balanced's": estimate(against, 3) }];
});
console.table(Object.fromEntries(rows));
