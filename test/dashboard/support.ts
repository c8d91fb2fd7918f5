import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { chromiumPath, launchChromium } from "../support/browser.ts";

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 375, height: 720 }, isMobile: true, hasTouch: true, colorScheme: "dark" };
export const MARKUP = `</pre></textarea></title><img src=x onerror="window.ran=1"><script>window.ran=1</script>`;

export const browserTest = test.skipIf(!chromiumPath && !process.env.CI);

/** Starts the real dashboard, and stops it with the test. */
export async function serve(box, args = ["--port", "0"], options = {}) {
  const server = box.cli(["dashboard", "--json", ...args], options);
  const stop = async () => {
    server.kill();
    await server;
  };
  onTestFinished(stop);
  const ended = server.then(({ stdout, stderr }) => [stdout || stderr]);
  const links = JSON.parse((await Promise.race([once(server.stdout, "data"), ended]))[0]);
  expect(links.error).toBeUndefined();
  const { origin, port, search } = new URL(links.url);
  const at = (path) => `${origin}${path}${search}`;
  const act = async (path, fields = {}) =>
    (await fetch(at(`/do/${path}`), { method: "POST", body: new URLSearchParams(fields) })).json();
  const view = async (path) => (await (await fetch(at(`/view/${path}`))).json()).html;
  return { ...links, origin, port, at, act, view, stop };
}

/** A request with exactly these headers, which `fetch` would not send. */
export async function send(url, options = {}) {
  const [response] = await once(request(url, options).end(), "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

let browser: ReturnType<typeof launchChromium> | undefined;
afterAll(async () => (await browser)?.close());

/** A page that fails its test on any script error, or any request to another host. */
export async function open(url, device = DESKTOP) {
  browser ??= launchChromium();
  const page = await (await browser).newPage(device);
  const faults = [];
  page.setDefaultTimeout(90_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (sent) => ["", new URL(url).host].includes(new URL(sent.url()).host) || faults.push(sent.url()));
  page.on("dialog", (dialog) => dialog.accept());
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return Object.assign(page, {
    sees: (words, within = "body") => page.locator(within).getByText(words).first().waitFor(),
    push: (name) => page.getByRole("button", { name, exact: true }).click(),
    follow: (name) => page.getByRole("link", { name }).first().click(),
    overflows: () => page.evaluate((width) => document.documentElement.scrollWidth > width, device.viewport.width),
  });
}
