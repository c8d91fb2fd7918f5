import { Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { etag } from "hono/etag";
import { secureHeaders } from "hono/secure-headers";
import { browserScript } from "../base/browser.ts";
import { DeeploopError, reportError } from "../base/errors.ts";
import { render } from "../base/render.ts";
import type { Repository } from "../git/repository.ts";
import { renderHtmlReport } from "../report/html.ts";
import { styleSheet } from "../report/style.ts";
import { actionRoutes } from "./actions.ts";
import type { Env } from "./gate.ts";
import { accountOf, runNamed } from "./runs.ts";
import { viewRoutes } from "./views/routes.ts";

const LARGEST_BODY = 64 * 1024;
const NONE = ["'none'"];

/** Every route. None takes a path, and none approves a plan. */
export function createApp(repository: Repository | undefined, gate: MiddlewareHandler<Env>): Hono<Env> {
  const script = browserScript("src/dashboard/browser/main.ts");
  const style = styleSheet("dashboard/controls.css", "dashboard/views.css");
  const contentSecurityPolicy = {
    ...{ defaultSrc: NONE, baseUri: NONE, formAction: NONE, frameAncestors: NONE },
    ...{ scriptSrc: ["'self'"], connectSrc: ["'self'"], styleSrc: ["'unsafe-inline'"], imgSrc: ["data:"] },
  };
  const tooLarge = (): never => {
    throw new DeeploopError("too_large", `A request may have at most ${LARGEST_BODY} bytes.`);
  };
  return new Hono<Env>()
    .use(secureHeaders({ contentSecurityPolicy, strictTransportSecurity: false }), gate)
    .use(bodyLimit({ maxSize: LARGEST_BODY, onError: tooLarge }), async (context, next) => {
      context.header("Cache-Control", "no-store");
      await next();
    })
    .use("/view/*", etag())
    .get("/", (context) => context.html(render("dashboard/page.html.hbs", { style, token: context.var.token })))
    .get("/main.js", (context) => context.body(script, 200, { "Content-Type": "text/javascript" }))
    .get("/report/:tag", async (context) => {
      return context.html(await renderHtmlReport(accountOf(runNamed(repository, context.req.param("tag")))));
    })
    .route("/view", viewRoutes(repository))
    .route("/do", actionRoutes(repository))
    .onError((error, context) => {
      const report = reportError(error);
      return context.json({ error: report }, { no_consent: 403 as const, internal: 500 as const }[report.code] ?? 400);
    });
}
