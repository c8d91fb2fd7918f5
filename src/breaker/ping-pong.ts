import { ALIKE, finding, type Mark } from "./novelty.ts";
import { likeness } from "./text.ts";
import type { Finding } from "./types.ts";

const TURNS = 5;
const RETURNS = 4;

/** A failure that goes from agent to agent. Many agents that each meet it once, side by side, are no loop. */
export function pingPong(mark: Mark, all: readonly Mark[]): Finding | undefined {
  if (mark.outcome !== "failed") return undefined;
  const met = all.filter(({ fault }) => fault === mark.fault);
  if (mark.recipient !== undefined) return handedBack(mark, all);
  return alternating(met, "role") ?? alternating(met, "agent") ?? relayed(met, all);
}

const turnsOf = (met: Mark[], side: "role" | "agent"): Mark[] =>
  met.filter((one, index) => one[side] !== met[index + 1]?.[side]).slice(-TURNS);

function alternating(met: Mark[], side: "role" | "agent"): Finding | undefined {
  const turns = turnsOf(met, side);
  const parties = new Set(turns.map((turn) => turn[side] || "the main agent"));
  if (turns.length < TURNS || parties.size !== 2) return undefined;
  return finding("ping-pong", turns, `${[...parties].join(" and ")} keep handing the same failure back and forth.`);
}

/** Each agent gives up at the failure, and a new one is started on it. */
function relayed(met: Mark[], all: readonly Mark[]): Finding | undefined {
  const turns = turnsOf(met, "agent");
  const passedOn = (turn: Mark, next: Mark | undefined): boolean => {
    const later = all.filter(({ step }) => step > turn.step);
    const started = later.some(({ step, recipient }) => recipient !== undefined && step < Number(next?.step));
    return next === undefined || (started && !later.some(({ agent }) => agent === turn.agent));
  };
  if (turns.length < TURNS || !turns.every((turn, index) => passedOn(turn, turns[index + 1]))) return undefined;
  return finding("ping-pong", turns, `The same failure was handed to ${TURNS} agents in turn.`);
}

/** As the agent in charge sees it: one delegate keeps reporting the same failure, in whatever words, after another's turn. */
function handedBack(mark: Mark, all: readonly Mark[]): Finding | undefined {
  const handOffs = all.filter(({ recipient }) => recipient !== undefined);
  const turns = handOffs
    .filter((one, index) => one.recipient !== handOffs[index + 1]?.recipient)
    .slice(1 - 2 * RETURNS);
  const returns = turns.filter(({ recipient, outcome, fault, words }) => {
    const alike = fault === mark.fault || likeness(words, mark.words) >= ALIKE;
    return recipient === mark.recipient && outcome === "failed" && alike;
  });
  if (returns.length < RETURNS) return undefined;
  return finding("ping-pong", turns, `${mark.recipient} has handed the same failure back ${RETURNS} times.`);
}
