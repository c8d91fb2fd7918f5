import { Idiomorph } from "idiomorph";
import type { Update } from "../views/view.ts";
import { currentRoute, element, request } from "./request.ts";

const PATIENCE_MS = 10_000;
/** Room for the padding of the page and of a card, which the style sheet narrows on a phone. */
const gutter = (): number => (innerWidth <= 640 ? 58 : 82);

interface Shown {
  hash: string;
  path?: string;
  page?: string | null;
  /** Its ETag. */
  tag: string;
  title: string;
  still: boolean;
}

let shown: Shown = { hash: "", tag: "", title: "", still: false };
const scrolled = new Map<string | undefined, number>();
let latest = 0;

/** Asks for the present view, and changes only what differs, so that focus, scroll and typing are left alone. */
export async function refresh(): Promise<void> {
  const ticket = ++latest;
  const { hash } = location;
  const { path, query } = currentRoute();
  const same = hash === shown.hash;
  query.set("width", String(element("view").clientWidth - gutter()));
  if (same && shown.still) query.set("still", "true");
  try {
    const headers: HeadersInit = same && shown.tag ? { "If-None-Match": shown.tag } : {};
    const response = await request(`/view/${path}?${query}`, { headers, signal: AbortSignal.timeout(PATIENCE_MS) });
    const update: Update | undefined = response.ok ? await response.json() : undefined;
    if (ticket !== latest) return;
    showConnection(update || response.status === 304 ? "live" : response.status === 401 ? "expired" : "offline");
    if (!update) return;
    if (update.html !== undefined) draw(update.html, path, query.get("page") !== shown.page && query.has("page"));
    const { title = shown.title, still = update.html === undefined } = update;
    shown = { hash, path, page: query.get("page"), tag: response.headers.get("ETag") ?? "", title, still };
    showWaiting(update.waiting, title);
  } catch {
    if (ticket === latest) showConnection("offline");
  }
}

function draw(html: string, path: string, turned: boolean): void {
  const view = element("view");
  if (path !== shown.path) {
    scrolled.set(shown.path, scrollY);
    view.innerHTML = html;
    // Coming back from an experiment returns to its place in the list.
    scrollTo(0, shown.path?.startsWith(`${path}/`) ? (scrolled.get(path) ?? 0) : 0);
    view.focus({ preventScroll: true });
    return;
  }
  // What the user has typed, opened or set going is theirs.
  const callbacks = {
    beforeNodeMorphed: (node: Node) =>
      !(node instanceof Element && node.matches("textarea, input:not([type]), input:focus")),
    beforeAttributeUpdated: (name: string) => name !== "open" && name !== "aria-busy",
  };
  Idiomorph.morph(view, html, { morphStyle: "innerHTML", callbacks });
  if (turned) view.querySelector(".list:has(.pager)")?.scrollIntoView();
}

function showConnection(state: "live" | "offline" | "expired"): void {
  if (document.body.dataset.connection === state) return;
  document.body.dataset.connection = state;
  element("connection").textContent = { live: "Live", offline: "Reconnecting…", expired: "Link expired" }[state];
}

function showWaiting(count: number, title: string): void {
  document.title = `${count > 0 ? `(${count}) ` : ""}${title} · deeploop`;
  element("waiting").hidden = count === 0;
  element("waiting").textContent = `${count} ${count === 1 ? "needs" : "need"} you`;
}
