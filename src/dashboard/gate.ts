import type { MiddlewareHandler } from "hono";
import type { Links } from "./links.ts";

export interface Env {
  Variables: { trusted: boolean; token: string };
}

/**
 * Lets in only the dashboard's own page. The Host check stops a name that was pointed at this machine, and the Origin
 * check stops another site. The token is no cookie, since a browser sends those to every port of a host.
 */
export function gate(links: Links, hostnames: string[]): MiddlewareHandler<Env> {
  return async (context, next) => {
    const { host = "", origin, authorization } = context.req.header();
    // Any port will do, as a tunnel may change it.
    if (!hostnames.includes(host.toLowerCase().replace(/:\d+$/, ""))) {
      return context.text("The dashboard does not answer to that host name.", 403);
    }
    if (origin !== undefined && origin !== `http://${host}`) {
      return context.text("The dashboard does not answer other sites.", 403);
    }
    const token = authorization?.replace(/^Bearer /, "") ?? context.req.query("token") ?? "";
    const grant = links.grantOf(token);
    if (!grant)
      return context.text("This link has no valid token. Open the one that `deeploop dashboard` prints.", 401);
    context.set("trusted", grant.trusted);
    context.set("token", token);
    return next();
  };
}
