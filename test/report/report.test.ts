import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { lengthen } from "../support/long-run.ts";
import { startedRun } from "../support/run.ts";

test("the finish writes both reports, with the gain, each keep, what failed and a recipe that works", async () => {
  const guards = [{ name: "tests", command: "! grep -q 13 src/value" }];
  const run = await startedRun({ plan: { guards, metric: { target: 25 }, notify: "true SECRET" } });
  await run.attempt(50);
  await run.attempt(13);
  run.edit(60);
  await run.json(["try", "Try <b>this</b> | [that](x) `or`\n# the other"]);
  await run.attempt(25);
  const [html, markdown, chart] = ["html", "md", "svg"].map((form) => run.read(join(run.records, `report.${form}`)));
  for (const report of [html, markdown]) {
    for (const words of [
      "75.0% better",
      "100 → 25 value",
      "tests passed",
      "Rejected by",
      "saved about 196 experiments",
    ])
      expect(report).toContain(words);
    for (const secret of [run.dir, "SECRET"]) expect(report).not.toContain(secret);
  }
  expect(html).not.toMatch(/<script|<link|\ssrc=|url\(/);
  expect(html).toContain('<span class="added">+25</span>');
  expect(chart).toMatch(/^<svg[^>]* xmlns=.*target 25/s);
  const rendered = new MarkdownIt({ html: true }).render(markdown);
  expect(rendered).toContain("Try &lt;b&gt;this&lt;/b&gt; | [that](x) `or` # the other");
  expect(rendered).toContain('<img src="report.svg"');
  expect(markdown.match(/\| 50\.0% \|/g)).toHaveLength(2);

  const shell = (command, cwd) => execaSync("sh", ["-c", command], { cwd, env: run.env }).stdout;
  const [checkouts, measure] = /```sh\n(.*)\n# .*?\n(.*)\n```/s.exec(markdown).slice(1);
  shell(checkouts, run.repo);
  const values = ["t-base", "t-final"].map((folder) => shell(measure, join(run.dir, folder)));
  expect(values).toEqual(["METRIC value=100", "METRIC value=25"]);

  await run.json(["revert", "4"]);
  expect(run.read(join(run.records, "report.md"))).toMatch(/\*\*50\.0% better\*\*.*Reverted \(1\)/s);
  expect((await run.cli(["finish"])).stdout).toContain(`Report: ${join(run.records, "report.html")}`);
});

test("a gain that the finish does not confirm is not reported as one", async () => {
  const run = await startedRun({ before: '[ -e "$OUT/level" ] && echo "METRIC value=100" && exit' });
  await run.attempt(50);
  expect(run.read((await run.json(["report"])).markdown)).toContain("An estimate, until the run finishes");
  run.write({ "../level": "" });
  await run.json(["finish"]);
  const markdown = run.read(join(run.records, "report.md"));
  expect(markdown).toMatch(/\*\*No confirmed gain\*\*.*does not confirm a gain.*has no guard/s);
  expect(markdown).not.toContain("Confirmed by");
});

test("a report that cannot be written does not fail the finish", async () => {
  const run = await startedRun();
  mkdirSync(join(run.records, "report.html"));
  const { stdout, exitCode } = await run.cli(["finish"]);
  expect([exitCode, (await run.json(["status"])).state]).toEqual([0, "finished"]);
  expect(stdout).not.toContain("Report:");
  expect(run.read(join(run.records, "journal.md"))).toContain("The report was not written");
});

test("the report of 5,000 experiments fits a pull request", async () => {
  const run = await startedRun();
  lengthen(run.records, 5000);
  const files = await run.json(["report", "--out", "../shared"]);
  expect(files.markdown).toBe(join(run.dir, "shared/report.md"));
  expect(run.read(files.markdown).length).toBeLessThan(65_536);
  expect(run.read(files.html).match(/<details/g)).toHaveLength(
    run.rows().filter((row) => row.status === "keep").length,
  );
  expect(run.read(files.chart)).not.toContain("NaN");
});

test("the Markdown counts every win, though it lists only the largest", async () => {
  const run = await startedRun({ plan: { metric: { mode: "user", direction: "higher", command: "cat src/value" } } });
  lengthen(run.records, 1000);
  const wins = run.rows().filter((row) => row.status === "keep").length;
  expect(wins).toBeGreaterThan(40);
  expect(run.read((await run.json(["report"])).markdown)).toContain(`**${wins} wins**`);
});
