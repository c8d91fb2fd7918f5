import { render } from "../base/render.ts";
import { STATUSES } from "../store/row.ts";
import { drawCourse, type Frame } from "./chart.ts";
import type { Series } from "./series.ts";

/** A chart with its legend, as HTML. With two frames, the style sheet shows the one that fits the screen. */
export function renderFigure(series: Series, frames: Frame[]): string {
  const { marks, total, unit } = series;
  const verdicts = unit === "experiment";
  return render("report/figure.html.hbs", {
    charts: frames.map((frame) => drawCourse(series, frame)),
    line: verdicts ? "anchor" : "best so far",
    statuses: verdicts ? STATUSES.filter((status) => marks.some((mark) => mark.status === status)) : [],
    intervals: marks.some(({ low }) => low !== null),
    thinned: marks.length < total && `${marks.length} of ${total} drawn`,
  });
}
