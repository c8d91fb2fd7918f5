import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, runClaude, write } from "../support/claude.ts";
import { root } from "../support/sandbox.ts";
import { begin, DRAFT, project, propose } from "./project.ts";

test("/deeploop runs more than 20 experiments by Stop alone, ends on stall and merges, for two prompts", async () => {
  const box = project({ name: "my répo" });
  const keeps = Array.from({ length: 8 }, (_, n) => [900 - 100 * n, 2000 + n]).flat();
  const claude = await runClaude(
    box,
    "/deeploop lower the cost",
    function* (first) {
      expect(first.news).toContain("The user's request: lower the cost");
      expect(first.news).toContain(join(root, "references/protocol.md"));
      yield* begin(box);
      expect((yield* propose(box.costFile(), "oops")).news).toContain("#1 crash");
      let request = yield* propose(join(box.worktree(), "bench.sh"), "echo 1");
      expect(request.news).toContain("#2 rejected");
      for (let n = 0; !request.news.includes("The run is over") && n < 80; n++) {
        request = yield* propose(box.costFile(), keeps[n] ?? 3000 + n);
      }
      expect(request.news).toContain("cost: 1000 to 200");
      expect(box.read("src/cost")).toBe("1000\n");
      yield ["Here is the summary.", bash("deeploop merge --tag cost")];
      yield "Merged.";
    },
    { mode: "default" },
  );

  const rows = box.rows().slice(1);
  expect(rows.length).toBeGreaterThanOrEqual(20);
  expect(rows.slice(0, 4).map(({ status }) => status)).toEqual(["crash", "rejected", "keep", "discard"]);
  expect(rows[2].hypothesis).toBe("Make it 900");
  expect(rows.every(({ tokens }) => Number(tokens) > 0)).toBe(true);
  expect(claude.notices.filter((notice) => /#\d+ \w+:/.test(notice))).toHaveLength(rows.length);
  expect(claude.notices.at(-1)).toContain('finished "cost" (stall)');
  expect(claude.prompts.map(({ reason }) => reason)).toEqual([
    expect.stringContaining("sh bench.sh"),
    expect.stringContaining("Make it 200"),
  ]);
  expect(claude.result.result).toBe("Merged.");
  expect(await box.status()).toMatchObject({ state: "merged", best: 200, session_id: claude.sessionId });
  expect(box.read("src/cost")).toBe("200\n");
});

test("a run ends on its target, and a merge that the user declines stays unmerged, whatever the model tries", async () => {
  const box = project({ metric: { target: 500 } });
  const claude = await runClaude(
    box,
    "/deeploop lower the cost to 500",
    function* () {
      yield* begin(box);
      yield* propose(box.costFile(), 700);
      expect((yield* propose(box.costFile(), 400)).news).toContain("finished (target)");
      yield bash("deeploop merge --yes");
      expect((yield bash("sh -c 'deeploop merge --yes'")).news).toContain("--yes counts for nothing");
      yield "It is not merged.";
    },
    { answer: ({ input }) => !input.command.startsWith("deeploop merge") },
  );
  expect(claude.result.result).toBe("It is not merged.");
  expect(await box.status()).toMatchObject({ state: "finished", code: "target", experiments: 2 });
  expect(box.read("src/cost")).toBe("1000\n");
});

test("a plan that the user declines starts neither with --yes nor through a shell", async () => {
  const box = project();
  box.write({ [DRAFT]: box.plan });
  const start = `deeploop start --plan ${DRAFT} --yes`;
  const claude = await runClaude(box, "start it", [[bash(start), bash(`sh -c '${start}'`)], "No."], {
    answer: ({ input }) => input.command !== start,
  });
  expect(claude.prompts[0].reason).toContain("not a sandbox");
  expect(claude.requests[1].news).toContain("--yes counts for nothing");
  expect(await box.json(["list"])).toEqual([]);
  expect(await box.json(["check", "--plan", DRAFT])).toMatchObject({ approved: false });
});

test("during a run nothing waits for the user, and a stray edit is refused with the cure", async () => {
  const box = project({ plan: { guards: [{ name: "tests", command: "echo all passed" }] } });
  const claude = await runClaude(box, "/deeploop lower the cost", function* () {
    yield* begin(box);
    expect((yield bash("npm test")).news).toContain("deeploop exec");
    expect((yield bash("node script.js")).news).toContain("deeploop exec");
    expect((yield bash("deeploop exec -- tests")).news).toContain("all passed");
    expect((yield write(join(box.repo, "src/new"), "x")).news).toContain(join(box.worktree(), "src/new"));
    expect((yield bash("sed -i s/1000/1/ src/cost")).news).toContain(box.costFile());
    expect((yield bash("echo x >> .deeploop/cost/results.tsv")).news).toContain("only deeploop writes");
    yield bash(`echo 800 > ${box.costFile()}`);
    expect((yield bash("deeploop exec -- git diff")).news).toContain("+800");
    expect((yield bash("deeploop try 'Use `800`'")).news).toContain("#1 keep");
    expect((yield bash("deeploop doctor")).news).toContain("they run in this session");
    yield bash("deeploop pause");
  });
  expect(claude.prompts).toHaveLength(1);
  expect(box.git("status", "--porcelain")).toBe("");
  expect(box.rows().map(({ hypothesis }) => hypothesis)).toContain("Use `800`");
});

test("two sessions drive two runs in one repository", async () => {
  const box = project({ metric: { target: 100 } });
  box.write({ [DRAFT]: box.plan });
  const drive = (costs) =>
    runClaude(box, "/deeploop lower the cost", function* () {
      const { tag } = JSON.parse(/\{.*\}/.exec((yield bash(`deeploop start --plan ${DRAFT} --json`)).news)[0]);
      for (const cost of costs) yield* propose(box.costFile(tag), cost);
    });
  const [one, two] = await Promise.all([drive([600, 10]), drive([700, 300, 20])]);
  const runs = await box.json(["list"]);
  const of = ({ sessionId }) => runs.find(({ session_id }) => session_id === sessionId);
  expect(of(one)).toMatchObject({ state: "finished", experiments: 2, best: 10 });
  expect(of(two)).toMatchObject({ state: "finished", experiments: 3, best: 20 });
});
