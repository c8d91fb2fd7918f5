import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { lengthen } from "../support/long-run.ts";
import { project, startedRun } from "../support/run.ts";
import { browserTest, DESKTOP, MARKUP, open, PHONE, serve } from "./support.ts";

describe("in Chromium (needs chromium)", () => {
  browserTest.each([
    ["a desktop", DESKTOP, "commits"],
    ["a phone", PHONE, "one commit"],
  ])("on %s, a run is followed live from its start to its merge", async (_, device, merged) => {
    const run = project({ plan: { guards: [{ name: "tests", command: "true" }] } });
    const page = await open((await serve(run)).url, device);
    await page.sees("No runs here yet");
    await run.start();
    await page.follow("make the value smaller");
    await page.getByLabel("Steer").fill("Leave the parser alone");
    const { commit } = await run.attempt(80);
    await page.sees("20.0% better", "#experiment-1");
    expect(await page.locator('#chart a[href="#/runs/t/1"]').count()).toBe(1);

    await page.push("Send");
    await page.sees("Leave the parser alone", "#steer blockquote");
    expect((await run.json(["status", "--brief"])).brief).toContain("Leave the parser alone");
    await page.push("Pause");
    await page.sees("paused", "#heading");
    expect((await run.json(["status"])).state).toBe("paused");
    await page.push("Resume");
    await page.sees("Resumed.");
    expect((await run.json(["status"])).state).toBe("running");
    await page.push("Finish");
    await page.sees(/Confirmed by \d+ fresh measurements/);
    await page.sees("1 needs you");
    expect(await page.overflows()).toBe(false);

    const [download] = await Promise.all([page.waitForEvent("download"), page.follow("Save report")]);
    expect(run.read(await download.path())).toContain("20.0% better");
    await page.follow("Review and merge");
    await page.sees(commit);
    expect(run.read("src/value")).toBe("100\n");
    await page.push(merged === "commits" ? `Merge ${commit.slice(0, 12)}` : "Merge as one commit");
    await page.sees("It has been merged");
    expect(run.read("src/value")).toBe("80\n");
    expect(run.git("rev-parse", "HEAD") === commit).toBe(merged === "commits");
  });

  browserTest("the page recovers after a restart, and says when its link was revoked", async () => {
    const run = await startedRun();
    const first = await serve(run);
    const page = await open(`${first.url}#/runs/t`);
    await page.sees("No gain yet");
    await first.stop();
    await page.sees("Reconnecting");
    await run.attempt(50);
    const second = await serve(run, []);
    await page.sees("50.0% better", "#outcome");
    await page.sees("Live", "#connection");
    await second.stop();
    await serve(run, ["--revoke"]);
    await page.sees("Link expired");
  });

  browserTest("markup stays text in the hypothesis, diff, log, journal and report", async () => {
    const plan = { goal: MARKUP, metric: { name: "<b>value</b>", pattern: "value=(\\d+)" } };
    const run = await startedRun({ plan, before: "cat src/*.html 2>/dev/null" });
    run.edit({ "src/value": "90\n", "src/<i>a.html": `${MARKUP}\n` });
    await run.json(["try", `${MARKUP} ![a](x) [b](javascript:1)`]);
    appendFileSync(join(run.records, "journal.md"), `\nMy **own** note ${MARKUP} ![a](x) [b](javascript:1)\n`);
    const { url } = await serve(run);
    const page = await open(url, PHONE);
    const expectInert = async () => {
      expect(await page.locator('main :is(img, script, [href^="javascript"])').count()).toBe(0);
      expect([await page.evaluate("window.ran"), await page.overflows()]).toEqual([undefined, false]);
    };
    for (const [route, within] of [
      ["", ".entry"],
      ["runs/t", "#experiment-1"],
      ["runs/t/plan", "pre"],
      ["runs/t/journal", "article"],
      ["runs/t/1", ".diff"],
    ]) {
      await page.goto(`${url}#/${route}`);
      await page.sees(MARKUP, within);
      await expectInert();
      if (within === "article") expect(await page.locator("article strong").allTextContents()).toContain("own");
    }
    expect(await page.locator(".log pre").textContent()).toContain(MARKUP);

    const { html, chart } = await run.json(["report"]);
    await page.goto(`file://${html}`);
    await page.sees(MARKUP, ".kept");
    expect(await page.locator(".diff").first().textContent()).toContain(MARKUP);
    await expectInert();
    await page.goto(`file://${chart}`);
    expect(await page.locator("parsererror, script, img, b").count()).toBe(0);
    expect(await page.locator("svg").textContent()).toContain("<b>value</b>");
  });

  browserTest("a run of 5,000 experiments is paged, searched and opened by keyboard", async () => {
    const run = await startedRun();
    lengthen(run.records, 5000);
    const page = await open(`${(await serve(run)).url}#/runs/t`);
    await page.sees("#5000", "#experiments");
    expect(await page.locator("*").count()).toBeLessThan(3000);
    await page.follow("Oldest");
    await page.sees("The starting point", "#experiment-0");
    await page.getByLabel("Find a hypothesis").focus();
    await page.keyboard.type("#4321");
    await page.locator("#experiment-4321:only-child").waitFor();
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await page.sees("Experiment 4321");
    await page.goBack();
    await page.locator("#experiment-4321").waitFor();
    expect((await page.locator("#experiment-4321").boundingBox()).y).toBeLessThan(DESKTOP.viewport.height);
  });
});
