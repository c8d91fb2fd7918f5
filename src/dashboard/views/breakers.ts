import { basename } from "node:path";
import { oneLine, plural } from "../../base/format.ts";
import { render } from "../../base/render.ts";
import type { Repository } from "../../git/repository.ts";
import { readAllowlist } from "../../supervise/allowlist.ts";
import { listBreakers } from "../../supervise/records.ts";
import type { BreakerRecord } from "../../supervise/types.ts";
import { renderAttention } from "./attention.ts";
import type { Entry } from "./entry.ts";
import { pageOf } from "./paging.ts";
import { ago, UNTRUSTED } from "./phrases.ts";
import type { View, Viewer } from "./view.ts";

export function breakerEntry({ name, project, mode, alarms, incidents, ...record }: BreakerRecord): Entry {
  const [state, tone] = record.stopped ? ["stopped", "bad"] : record.question ? ["asking", "warn"] : [mode, "discard"];
  return {
    href: "#/breakers",
    title: oneLine(name, 120),
    detail: basename(project),
    state,
    tone,
    figure: plural(alarms, "alarm"),
    note: incidents.map(({ outcome }) => `last: ${outcome}`).at(-1) ?? "",
    trail: [],
    time: record.updatedAt,
  };
}

/** The open questions, the allowlist, and each breaker's latest alarms. */
export function breakersView(repository: Repository | undefined, viewer: Viewer): View {
  const { items, pager } = pageOf(listBreakers().reverse(), viewer.query.page, "#/breakers?");
  const breakers = items.map((record) => ({
    ...breakerEntry(record),
    id: record.id,
    when: ago(record.updatedAt),
    incidents: record.incidents.toReversed().map((incident) => ({ ...incident, when: ago(incident.at) })),
  }));
  const html = render("dashboard/breakers.html.hbs", {
    attention: renderAttention([], viewer),
    allowed: readAllowlist(),
    project: repository?.root ?? "",
    untrusted: !viewer.trusted && UNTRUSTED,
    breakers,
    pager,
  });
  return { title: "Breakers", html };
}
