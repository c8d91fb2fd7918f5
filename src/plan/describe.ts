import { formatDuration, formatList, formatValue, plural, visible } from "../base/format.ts";
import { describeEval } from "../evals/schema.ts";
import { denial } from "./approval.ts";
import type { LoadedPlan } from "./load.ts";
import type { Limits } from "./schema.ts";
import type { ConsentRequest } from "./tickets.ts";

export function describeLimits({ experiments, time, tokens, dollars }: Limits): string {
  const parts = [plural(experiments, "experiment"), formatDuration(time), tokens && `${tokens} tokens`];
  return [...parts, dollars && `$${dollars}`].filter(Boolean).join(", ");
}

/** The plan as the user approves it, with every command that it can run. */
export function describePlan({ plan, added }: LoadedPlan): string {
  const { metric } = plan;
  const target = metric.target === undefined ? "" : `, target ${formatValue(metric.target)}`;
  const addedPaths = added.map(({ path }) => path);
  const lines: [string, string | undefined][] = [
    ["Goal", plan.goal],
    ["May edit", plan.scope.join(", ")],
    ["Protected", plan.protect.join(", ")],
    ["Adds", formatList(addedPaths, 20)],
    ["Copies in", plan.bring.join(", ")],
    ["Set-up", plan.setup],
    ["Build", plan.build],
    ["Metric", [`${metric.name}, ${metric.direction} is better${target}`, ...describeEval(metric)].join("\n")],
    ...plan.guards.map((guard): [string, string] => ["Guard", `${guard.name}: ${describeEval(guard).join("\n")}`]),
    ["Held out", plan.holdout],
    ["Profile", plan.profile],
    ["Notify", plan.notify],
    ["Also runs", plan.allow.map((command) => `${command} [any arguments]`).join("\n")],
    ["Limits", describeLimits(plan.limits)],
  ];
  return lines.flatMap(([label, text]) => (text ? `  ${label.padEnd(10)} ${visible(text, 13)}` : [])).join("\n");
}

export function planPrompt(loaded: LoadedPlan, repository: string): string {
  const warning =
    "These commands, and the edited code that they run, will run unattended with your permissions. This is not a sandbox.";
  return `Approve this plan for ${repository}?\n${describePlan(loaded)}\n${warning}`;
}

/** What to ask the user before this plan may run in `repository`; undefined if they have already approved it. */
export function planConsent(action: string, loaded: LoadedPlan, repository: string): ConsentRequest | undefined {
  if (denial({ repository, hash: loaded.hash }) === undefined) return undefined;
  return { action, subject: `${repository}\0${loaded.hash}`, prompt: planPrompt(loaded, repository) };
}
