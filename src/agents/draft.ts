import { mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { DeeploopError } from "../base/errors.ts";
import { packageRoot } from "../base/package.ts";
import { render } from "../base/render.ts";
import type { Repository } from "../git/repository.ts";
import { preflight } from "../loop/preflight.ts";
import { loadPlan } from "../plan/load.ts";
import { readText } from "../store/files.ts";
import { ignoreRecords } from "../store/run.ts";
import type { Agent, Turn } from "./agent.ts";
import { waitOut } from "./backoff.ts";

const ATTEMPTS = 3;

export interface Drafting extends Pick<Turn, "signal" | "spend"> {
  say(text: string): void;
}

/** Has an agent write a plan that could start, in a folder of its own, and returns the file. None of its commands runs. */
export async function draftPlan(
  repository: Repository,
  goal: string,
  agent: Agent,
  drafting: Drafting,
): Promise<string> {
  const { signal, spend, say } = drafting;
  const { root } = repository;
  ignoreRecords(repository);
  mkdirSync(join(root, ".deeploop", "drafts"), { recursive: true });
  const folder = mkdtempSync(join(root, ".deeploop", "drafts", "plan-"));
  const file = join(folder, "plan.json");
  const guide = readText(join(packageRoot, "references", "evals.md"));
  const turn = {
    folder,
    project: root,
    drafting: true,
    label: "drafting",
    env: { DEEPLOOP_DRAFT: file },
    signal,
    spend,
    note: say,
  };

  say("The agent is drafting a plan.");
  let [fault, attempts, refusals] = ["", 0, 0];
  while (attempts < ATTEMPTS && !signal.aborted) {
    const prompt = render("draft.md.hbs", { goal, root, file, fault, guide });
    const reply = await agent.take({ ...turn, prompt, others: () => [], announce: () => {} });
    if (reply.kind === "limited") {
      await waitOut(reply, ++refusals, signal, say);
      continue;
    }
    if (reply.kind === "failed" && reply.fatal) throw new DeeploopError("agent", reply.reason);
    fault = reply.kind === "failed" ? reply.reason : await faultOf(repository, file);
    if (!fault) return file;
    attempts++;
    if (!signal.aborted) say(`The draft will not do: ${fault}`);
  }
  const cause = signal.aborted ? "Drafting was interrupted." : `The agent drafted no sound plan in ${ATTEMPTS} tries.`;
  throw new DeeploopError("no_plan", `${cause} Write ${file} yourself, and pass it to \`deeploop run --plan\`.`);
}

async function faultOf(repository: Repository, file: string): Promise<string> {
  try {
    await preflight(repository, loadPlan(file));
    return "";
  } catch (error) {
    if (error instanceof DeeploopError && error.code !== "no_commit") return error.message;
    throw error;
  }
}
