import { formatDuration, formatValue } from "../../../base/format.ts";
import { hooksWarning } from "../../../claude/presence.ts";
import { type RunStatus, statusOf } from "../../../loop/status.ts";
import { describeCounts, describeFinal, describeRow, liveKeepCount } from "../../../loop/wording.ts";
import type { Digest } from "../../../store/digest.ts";
import { readStanding } from "../../../store/standing.ts";
import type { Invocation, Output } from "../../command.ts";
import { type Selection, selected } from "./selection.ts";

const BARS = "▁▂▃▄▅▆▇█";

export async function run(invocation: Invocation<Selection & { brief?: boolean; line?: boolean }>): Promise<Output> {
  const { brief, line } = invocation.options;
  const run = await selected(invocation, "running").catch((error) => {
    // A status bar has no room for a complaint that there is no run.
    if (!line || !["no_run", "no_repository"].includes(error.code)) throw error;
  });
  if (!run) return { json: null, text: "" };
  const standing = readStanding(run);
  const { state, session_id } = standing.state;
  const status = { ...statusOf(run, standing), warning: (state === "running" && hooksWarning(session_id)) || null };
  if (brief) {
    const text = (await import("../../../loop/brief.ts")).renderBrief(run);
    return { json: { ...status, brief: text }, text };
  }
  return { json: status, text: (line ? inOneLine : inFull)(status, standing.digest) };
}

function sparkline({ trail, level }: Digest): string {
  const points = trail.at(-1) === level ? trail : [...trail, level];
  const [low, high] = [Math.min(...points), Math.max(...points)];
  return points.map((point) => BARS[Math.round(((point - low) / (high - low || 1)) * (BARS.length - 1))]).join("");
}

/** By the final figure, or else by the measured changes: the raw values move with the machine's drift. */
function standingOf(digest: Digest, final: RunStatus["final"]): string {
  const { metric, value } = digest.baseline;
  const figures = final ? [final.baseline, final.final] : [value ?? 0, digest.level];
  return `${metric} ${figures.map(formatValue).join(" → ")} ${sparkline(digest)}`;
}

function inOneLine({ tag, state, activity, experiments, final }: RunStatus, digest: Digest | undefined): string {
  return [`deeploop ${tag}`, activity ? "measuring" : state, `#${experiments}`, digest && standingOf(digest, final)]
    .filter(Boolean)
    .join(" · ");
}

function inFull(status: RunStatus & { warning: string | null }, digest: Digest | undefined): string {
  const { tag, state, code, reason, final, waiting, tokens, dollars } = status;
  const spent = [
    formatDuration(status.elapsed),
    tokens > 0 && `${tokens} tokens`,
    dollars > 0 && `$${dollars.toFixed(2)}`,
  ];
  const on = (command: string): string => `deeploop ${command} --tag ${tag}`;
  const paused = status.session_id ? on("resume") : `${on("resume")}, or ${on("run")} to have an agent drive it`;
  const finished = on(!final ? "finish" : digest && liveKeepCount(digest) > 0 ? "merge" : "drop");
  const next = { running: "", paused, finished, merged: "" }[state];
  const lines: [string, unknown][] = [
    ["Why", reason],
    ["Standing", digest ? standingOf(digest, final) : "no baseline yet"],
    ["Final", final && digest && describeFinal(digest.baseline.metric, final)],
    ["So far", digest && describeCounts(digest)],
    ["Last", digest?.experiments && describeRow(digest.last)],
    ["Spent", spent.filter(Boolean).join(", ")],
    ["Now", status.activity],
    ["Now", status.interrupted && "its last step was cut short; `deeploop resume` carries on"],
    ["Waiting", waiting && `since ${waiting.since}: ${waiting.reason}`],
    ["Warning", status.warning],
    ["Worktree", state !== "merged" && status.worktree],
    ["Session", status.resume_command],
    ["Next", next],
  ];
  const shown = lines.flatMap(([label, text]) => (text ? `  ${label.padEnd(9)} ${text}` : []));
  return [`${tag}: ${state}${code ? ` (${code})` : ""}`, ...shown].join("\n");
}
