import type { Audience, Seat } from "../../../agents/crew.ts";
import { formatDuration, formatValue, oneLine } from "../../../base/format.ts";
import { describeCounts } from "../../../loop/wording.ts";
import type { Run } from "../../../store/run.ts";
import { readStanding } from "../../../store/standing.ts";

const PLAIN_PROGRESS_MS = 30_000;

export interface View extends Audience {
  close(): void;
}

/** Shows a driver's work on stderr: verdicts scroll past, and in a terminal the lanes and the standing stay below. */
export async function openView(run: Run): Promise<View> {
  const stream = process.stderr;
  if (!stream.isTTY || process.env.TERM === "dumb") return plainView();
  const redraw = (await import("log-update")).createLogUpdate(stream, { showCursor: true });
  let panel = "";
  return {
    say(text) {
      redraw.clear();
      stream.write(`${printable(text)}\n`);
      if (panel) redraw(panel);
    },
    show(seats, activity) {
      const lines = [...linesOf(seats, activity).slice(0, (stream.rows || 24) - 4), standingOf(run)];
      panel = ["", ...lines.map((line) => oneLine(line, (stream.columns || 80) - 1))].join("\n");
      redraw(panel);
    },
    close() {
      panel = "";
      redraw.clear();
    },
  };
}

function plainView(): View {
  let [spokeAt, waited] = [performance.now(), ""];
  const say = (text: string): void => {
    process.stderr.write(`${printable(text)}\n`);
    spokeAt = performance.now();
  };
  const show: View["show"] = (seats, activity) => {
    const wait = [activity, ...seats.map(({ doing }) => doing)].find((text) => text.startsWith("Waiting"));
    if (wait && wait !== waited) say(wait);
    else if (performance.now() - spokeAt >= PLAIN_PROGRESS_MS) say(linesOf(seats, activity).join("; "));
    waited = wait ?? waited;
  };
  return { say, show, close() {} };
}

/** What an agent or a command wrote must not steer the terminal. */
function printable(text: string): string {
  return oneLine(text, 2000);
}

function linesOf(seats: readonly Seat[], activity: string): string[] {
  if (seats.length === 0) return [activity];
  return seats.map(({ number, doing, since, trying }) => {
    const time = formatDuration(Math.max(1, Math.round((performance.now() - since) / 1000)));
    return [`lane ${number}`, doing, time.replace(".0 ", " "), trying].filter(Boolean).join(" · ");
  });
}

function standingOf(run: Run): string {
  const { state, digest } = readStanding(run);
  const { metric, value } = digest?.baseline ?? {};
  return [
    run.tag,
    digest && `${metric} ${formatValue(value ?? 0)} → ${formatValue(digest.best)}`,
    digest && describeCounts(digest),
    state.tokens > 0 && `${state.tokens} tokens`,
    state.dollars > 0 && `$${state.dollars.toFixed(2)}`,
    "Ctrl-C pauses",
  ]
    .filter(Boolean)
    .join(" · ");
}
