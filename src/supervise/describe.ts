import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { quote } from "shell-quote";
import { oneLine } from "../base/format.ts";
import { packageRoot } from "../base/package.ts";
import type { Excerpt, Incident, Question } from "./types.ts";

export function describeExcerpt({ step, agent, tool, input, output }: Excerpt): string {
  return `${step}  ${agent ? `[${oneLine(agent, 24)}] ` : ""}${tool}(${oneLine(input, 70)}) -> ${oneLine(output, 70)}`;
}

export function describeQuestion({ name, incident }: Question): string {
  const { alarm, excerpts, message } = incident;
  const steps = excerpts.map((excerpt) => `  ${describeExcerpt(excerpt)}`);
  return [`Paused ${name}: ${oneLine(alarm.message, 300)}`, ...steps, `Suggested correction: ${message}`].join("\n");
}

/** Installed only as a plugin, deeploop is not on the PATH of the user's terminal. */
function executable(): string {
  const onPath = (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, "deeploop")));
  return onPath ? "deeploop" : quote([join(packageRoot, "bin", "deeploop")]);
}

export function describeAnswers({ id, incident, expiresAt }: Question): string {
  return [
    `Answer in a terminal or the dashboard by ${new Date(expiresAt).toLocaleTimeString()}, or the agent stops:`,
    `  ${executable()} breaker answer --id ${id} ACTION`,
    `ACTION is terminate, continue (once), allow (${oneLine(incident.alarm.tool, 80)} may repeat), or prompt "your correction".`,
  ].join("\n");
}

export function describeIncident({ alarm, outcome, message, judge }: Incident): string {
  const unjudged = judge?.fault ? [`  The judge's reply was not used: ${judge.fault}`] : [];
  const consequence = oneLine(message.replace(alarm.message, ""), 600);
  const heading = `Alarm at step ${alarm.step} (${alarm.pattern}): ${oneLine(alarm.message, 300)}`;
  return [heading, ...unjudged, `  ${outcome}${consequence && `: ${consequence}`}`].join("\n");
}
