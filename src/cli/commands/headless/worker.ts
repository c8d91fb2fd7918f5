import { existsSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { DeeploopError } from "../../../base/errors.ts";
import { findRepository } from "../../../git/repository.ts";
import { planConsent } from "../../../plan/describe.ts";
import { loadPlan } from "../../../plan/load.ts";
import type { ConsentRequest } from "../../../plan/tickets.ts";
import type { Invocation, Output } from "../../command.ts";
import { grantPlan } from "../loop/grant.ts";
import { interruptibly } from "./interruption.ts";
import { connected, takeAddress } from "./queue.ts";

type Work = Invocation<{ queue: string; plan: string }>;

/** A worker needs no checkout. In one, its root is the folder that counts, as for every other command. */
async function sourceOf(cwd: string): Promise<string> {
  return findRepository(cwd).then(
    ({ root }) => root,
    () => realpathSync(cwd),
  );
}

export async function consent({ cwd, options }: Work): Promise<ConsentRequest | undefined> {
  const { shown } = takeAddress(options.queue);
  const request = planConsent("worker", loadPlan(resolve(cwd, options.plan)), await sourceOf(cwd));
  const warning = `The edited code comes from whoever can write to ${shown}.`;
  return request && { ...request, prompt: `${request.prompt}\n${warning}` };
}

export async function run(invocation: Work): Promise<Output> {
  const { cwd, options } = invocation;
  const [loaded, source] = [loadPlan(resolve(cwd, options.plan)), await sourceOf(cwd)];
  const missing = loaded.plan.bring.find((path) => !existsSync(join(source, path)));
  if (missing !== undefined) {
    const cure = `Ignored files do not travel: put it at ${join(source, missing)}.`;
    throw new DeeploopError("bad_plan", `The plan brings ${missing}, which this worker lacks. ${cure}`);
  }
  grantPlan(invocation, loaded, source);
  const { serve } = await import("../../../workers/serve.ts");
  const say = (text: string): void => void process.stderr.write(`${text}\n`);
  await connected(takeAddress(options.queue), (party) =>
    interruptibly((signal) => serve(party, { loaded, source, say, signal })),
  );
  return { json: { state: "stopped", plan: loaded.hash }, text: "The worker has stopped." };
}
