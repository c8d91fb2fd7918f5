import { type Context, Hono } from "hono";
import { reportError } from "../../base/errors.ts";
import { render } from "../../base/render.ts";
import type { Repository } from "../../git/repository.ts";
import type { Run } from "../../store/run.ts";
import type { Env } from "../gate.ts";
import { runNamed, runsOf } from "../runs.ts";
import { countWaiting } from "./attention.ts";
import { breakersView } from "./breakers.ts";
import { journalView, planView } from "./documents.ts";
import { experimentView } from "./experiment.ts";
import { loopView, taskView } from "./loops.ts";
import { mergeView } from "./merge.ts";
import { overview } from "./overview.ts";
import { runView } from "./run.ts";
import type { Update, View, Viewer } from "./view.ts";

type Show<Subject> = (subject: Subject, viewer: Viewer) => View | Promise<View>;

/** The page's address after `#` names a view here. One that fails says why, and is asked for again. */
export function viewRoutes(repository: Repository | undefined): Hono<Env> {
  const app = new Hono<Env>();
  const on = (path: string, show: Show<Record<string, string>>): void => {
    app.get(path, async (context) => {
      let view: View | undefined;
      try {
        if (!context.req.query("still")) view = await show(context.req.param(), viewerOf(context));
      } catch (error) {
        view = { title: "Not available", html: render("dashboard/fault.html.hbs", reportError(error)) };
      }
      return context.json({ ...view, waiting: countWaiting(runsOf(repository)) } satisfies Update);
    });
  };
  const onRun = (path: string, show: Show<Run>): void =>
    on(`/runs/:tag${path}`, ({ tag = "" }, viewer) => show(runNamed(repository, tag), viewer));

  onRun("", runView);
  onRun("/journal", journalView);
  onRun("/plan", planView);
  onRun("/merge", mergeView);
  on("/runs/:tag/:experiment{[0-9]+}", ({ tag = "", experiment }, viewer) =>
    experimentView(runNamed(repository, tag), Number(experiment), viewer),
  );
  on("/tasks/:id", ({ id = "" }, viewer) => taskView(id, viewer));
  on("/loops/:id", ({ id = "" }, viewer) => loopView(id, viewer));
  on("/breakers", (_, viewer) => breakersView(repository, viewer));
  on("/*", (_, viewer) => overview(repository, viewer));
  return app;
}

function viewerOf({ req, var: { trusted, token } }: Context<Env>): Viewer {
  const width = Math.min(1200, Math.max(240, Number(req.query("width")) || 1000));
  return { trusted, token, width, query: req.query() };
}
