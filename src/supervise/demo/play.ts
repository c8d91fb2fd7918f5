import { render } from "../../base/render.ts";
import { excerptOf } from "../excerpts.ts";
import type { Supervisor } from "../supervisor.ts";
import type { Excerpt, Incident } from "../types.ts";
import type { Demo } from "./catalogue.ts";
import type { Entry, Models } from "./models.ts";
import { type Bench, useTool } from "./tools.ts";

/** A backstop for when the user allows the loop. */
const MOST_MOVES = 40;

export interface Stage {
  demo: Demo;
  task: string;
  bench: Bench;
  agent: Models["agent"];
  supervisor: Supervisor;
  onStep(excerpt: Excerpt): void;
  onIncident(incident: Incident): void;
}

export interface Ending {
  outcome: "finished" | "stopped" | "gave-up";
  /** The agent's answer, or why there is none. */
  message: string;
}

/** A plain agent loop, with the supervisor told of each step. */
export async function play({ demo, task, bench, agent, supervisor, onStep, onIncident }: Stage): Promise<Ending> {
  const history: Entry[] = [];
  let agents = demo.agents;
  for (let count = 0; count < MOST_MOVES; count++) {
    const [self, partner] = agents as [Demo["agents"][0], Demo["agents"][0]?];
    const instructions = render("breaker/demo-agent.md.hbs", {
      ...self,
      partner: partner?.name,
      check: "check" in bench,
    });
    const move = await agent({ instructions, prompt: JSON.stringify({ task, history }) });
    if (move.tool === "finish") return { outcome: "finished", message: move.text ?? "" };
    const handed = { output: partner ? `Handed to ${partner.name}.` : "There is nobody else.", error: !partner };
    const result = move.tool === "hand_off" ? handed : await useTool(move, bench);
    history.push({ agent: self.name, ...move, ...result });
    const step = {
      tool: move.tool,
      input: { path: move.path, text: move.text },
      ...result,
      agent: partner && self.name,
    };
    onStep(excerptOf(step, count));
    const decision = await supervisor.observe(step);
    if (decision.incident) onIncident(decision.incident);
    if (decision.action === "stop") return { outcome: "stopped", message: decision.message };
    if (decision.action === "correct") history.push({ told: decision.message });
    if (move.tool === "hand_off") agents = agents.toReversed();
  }
  return { outcome: "gave-up", message: `The demo ends after ${MOST_MOVES} moves.` };
}
