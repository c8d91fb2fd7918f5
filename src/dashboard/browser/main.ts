import { dismiss, search, submit } from "./forms.ts";
import { refresh } from "./refresh.ts";
import { element } from "./request.ts";

const INTERVAL_MS = 1000;
const HIDDEN_INTERVAL_MS = 15_000;

/** Asking again needs nothing special after a restart, a tunnel's break or a phone's sleep. */
async function follow(): Promise<void> {
  await refresh();
  setTimeout(follow, document.hidden ? HIDDEN_INTERVAL_MS : INTERVAL_MS);
}

addEventListener("hashchange", refresh);
document.addEventListener("visibilitychange", refresh);
addEventListener("submit", (event) => {
  event.preventDefault();
  submit(event.target as HTMLFormElement, event.submitter);
});
addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement && target.type === "search") search(target.value);
});
addEventListener("keydown", ({ key }) => key === "Escape" && dismiss());
element("dismiss").addEventListener("click", dismiss);
follow();
