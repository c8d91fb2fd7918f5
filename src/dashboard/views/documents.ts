import { join } from "node:path";
import MarkdownIt from "markdown-it";
import { render } from "../../base/render.ts";
import { denial } from "../../plan/approval.ts";
import { describePlan } from "../../plan/describe.ts";
import { readRunPlan } from "../../plan/run-plan.ts";
import { assertOwnRecord } from "../../report/evidence.ts";
import { readJournal } from "../../store/journal.ts";
import type { Run } from "../../store/run.ts";
import { framed } from "./frame.ts";
import { pageOf } from "./paging.ts";
import type { View, Viewer } from "./view.ts";

/** HTML stays text. So do images and links, which could lead away from this machine or to a page of the dashboard's. */
const markdown = new MarkdownIt({ html: false }).disable(["image", "link", "autolink", "reference"]);

/** The journal, newest entry first. */
export function journalView(run: Run, viewer: Viewer): View {
  assertOwnRecord(run, join(run.dir, "journal.md"));
  const entries = readJournal(run)
    .replace(/^\uFEFF/, "")
    .split(/^(?=## (?:Experiment \d|Run |Merged))/m);
  const { items, pager } = pageOf(entries, viewer.query.page, `#/runs/${run.tag}/journal?`);
  const body = render("dashboard/journal.html.hbs", { entries: items.map((entry) => markdown.render(entry)), pager });
  return framed(run, "/journal", body, viewer);
}

export function planView(run: Run, viewer: Viewer): View {
  const loaded = readRunPlan(run);
  const denied = denial({ repository: run.root, hash: loaded.hash });
  const text = describePlan(loaded).replace(/^ {2}/gm, "");
  return framed(run, "/plan", render("dashboard/plan.html.hbs", { tag: run.tag, text, denied }), viewer);
}
