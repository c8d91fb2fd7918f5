import { refresh } from "./refresh.ts";
import { currentRoute, element, request } from "./request.ts";

const NOTICE_MS = 8000;
let fading: number | undefined;

/** Sends a form to the action that its `data-do` names, and says what came of it. */
export async function submit(form: HTMLFormElement, button: HTMLElement | null): Promise<void> {
  const { do: action, ask, next } = form.dataset;
  if (!action || form.hasAttribute("aria-busy") || (ask && !confirm(ask))) return;
  const body = new FormData(form, button);
  form.setAttribute("aria-busy", "true");
  try {
    const response = await request(`/do/${action}`, { method: "POST", body });
    if (response.status === 401) return announce(await response.text(), true);
    const { message, error } = await response.json();
    announce(error?.message ?? message, !response.ok);
    if (response.ok) form.reset();
    if (response.ok && next && form.isConnected) location.hash = next;
  } catch {
    announce("The dashboard did not answer. See whether that took effect before you try again.", true);
  } finally {
    form.removeAttribute("aria-busy");
    await refresh();
  }
}

/** Narrows the list of experiments as the user types, without a step in the history for each letter. */
export function search(text: string): void {
  const { path, query } = currentRoute();
  query.set("find", text);
  query.delete("page");
  location.replace(`#/${path}?${query}`);
}

/** A failure stays until it is dismissed. */
function announce(message: string, failed: boolean): void {
  element("message").textContent = message;
  element("notice").className = failed ? "bad" : "good";
  clearTimeout(fading);
  if (!failed) fading = window.setTimeout(dismiss, NOTICE_MS + message.length * 60);
}

export function dismiss(): void {
  element("notice").className = "";
  element("message").textContent = "";
}
