import { basename } from "node:path";
import { DeeploopError } from "../../base/errors.ts";
import { formatValue, oneLine, plural } from "../../base/format.ts";
import { render } from "../../base/render.ts";
import { type GovernedTask, listGovernedTasks } from "../../govern/tasks.ts";
import { type Mark, type Series, thin } from "../../report/series.ts";
import { listRecordedLoops, type RecordedLoop } from "../../store/recordings.ts";
import { improvement } from "../../verdict/change.ts";
import type { Entry } from "./entry.ts";
import { figureOf } from "./figure.ts";
import { pageOf } from "./paging.ts";
import type { View, Viewer } from "./view.ts";

/** A turn of a governed task, or a reading of a recorded loop. */
interface Step {
  step: number;
  value: number | null;
  best: number | null;
  state: string | null;
  reason: string;
}

function stepsOfTask({ turns, direction }: GovernedTask): Step[] {
  let best: number | null = null;
  return turns.map(({ turn, value, state, reason }) => {
    if (value !== null && (best === null || improvement(direction, best, value) > 0)) best = value;
    return { step: turn, value, best, state, reason };
  });
}

function stepsOfLoop({ readings }: RecordedLoop): Step[] {
  return readings.map((reading) => ({ ...reading, best: reading.best.value }));
}

/** `code` is the rule that ended it, if one has. */
function progressOf(steps: Step[], code: string | null): Pick<Entry, "state" | "tone" | "figure" | "trail"> {
  const values = steps.flatMap(({ value }) => value ?? []);
  const ends = [...new Set([values[0], steps.at(-1)?.best])].flatMap((value) => value ?? []);
  const state = code === "target" ? "target met" : code ? `ended: ${code}` : (steps.at(-1)?.state ?? "running");
  const tone = code === "target" ? "good" : code || state === "stalling" ? "warn" : "live";
  return { state, tone, figure: ends.map(formatValue).join(" → "), trail: thin(values, 40) };
}

export function taskEntry(task: GovernedTask): Entry {
  return {
    ...progressOf(stepsOfTask(task), task.code),
    href: `#/tasks/${encodeURIComponent(task.id)}`,
    title: oneLine(task.task, 120),
    detail: `${basename(task.repository)} · turn ${task.turns.at(-1)?.turn ?? 0} of ${task.max_turns}`,
    note: task.metric,
    time: task.turns.at(-1)?.at ?? task.started_at,
  };
}

export function loopEntry(loop: RecordedLoop): Entry {
  const last = loop.readings.at(-1);
  return {
    ...progressOf(stepsOfLoop(loop), last?.code ?? null),
    href: `#/loops/${encodeURIComponent(loop.id)}`,
    title: oneLine(loop.name, 120),
    detail: `${basename(loop.cwd)} · ${plural(last?.step ?? 0, "step")}`,
    note: "",
    time: loop.updated_at,
  };
}

export function taskView(id: string, viewer: Viewer): View {
  const task = listGovernedTasks().find((one) => one.id === id);
  if (!task) throw new DeeploopError("no_task", "There is no such governed task.");
  const axes = { metric: task.metric, unit: "turn", target: task.target };
  return stepsView(taskEntry(task), task.reason, stepsOfTask(task), axes, viewer);
}

export function loopView(id: string, viewer: Viewer): View {
  const loop = listRecordedLoops().find((one) => one.id === id);
  if (!loop) throw new DeeploopError("no_loop", "There is no such recorded loop.");
  const axes = { metric: "value", unit: "step", target: null };
  return stepsView(loopEntry(loop), loop.readings.at(-1)?.reason ?? "", stepsOfLoop(loop), axes, viewer);
}

type Axes = Pick<Series, "metric" | "unit" | "target">;

function stepsView(entry: Entry, reason: string, steps: Step[], axes: Axes, { width, query }: Viewer): View {
  const drawn = thin(steps);
  const line = drawn.flatMap(({ step, best }) => (best === null ? [] : [{ step, value: best }]));
  const marks = drawn.map(({ step, value, best, reason }): Mark => {
    const status = value === null ? "crash" : value === best ? "keep" : "discard";
    return { step, value, status, low: null, high: null, title: oneLine(reason, 200) };
  });
  const { items, pager } = pageOf(steps, query.page, `${entry.href}?`);
  const html = render("dashboard/steps.html.hbs", {
    ...entry,
    reason,
    pager,
    unit: axes.unit,
    chart: line.length > 0 && figureOf({ ...axes, line, marks, total: steps.length, final: null }, { width }),
    steps: items.map((step) => ({ ...step, value: step.value === null ? "no value" : formatValue(step.value) })),
  });
  return { title: entry.title, html };
}
