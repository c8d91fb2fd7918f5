import { expect, test } from "vitest";
import { packing } from "../../benchmarks/capability/packing.ts";
import { checkOut } from "../../benchmarks/capability/repository.ts";
import { sandbox } from "../support/sandbox.ts";

const { DEEPLOOP_LIVE_E2E, DEEPLOOP_LIVE_E2E_MODEL, DEEPLOOP_LIVE_E2E_TIMEOUT } = process.env;
const timeout = Number(DEEPLOOP_LIVE_E2E_TIMEOUT || 600) * 1000;

test("a real model, on your own claude login, makes a gain that a hidden check confirms", {
  timeout,
}, async (context) => {
  if (DEEPLOOP_LIVE_E2E !== "1") context.skip("it spends money: set DEEPLOOP_LIVE_E2E=1");
  const plan = { ...JSON.parse(packing.files["plan.json"]), limits: { experiments: 3, dollars: 3 } };
  const box = sandbox({ ...packing.files, "plan.json": plan });
  const model = DEEPLOOP_LIVE_E2E_MODEL ? ["--model", DEEPLOOP_LIVE_E2E_MODEL] : [];
  const env = { ...process.env, DEEPLOOP_HOME: box.env.DEEPLOOP_HOME, CLAUDE_CODE_SESSION_ID: undefined };

  const status = await box.json(["run", "--plan", "plan.json", "--yes", ...model], {
    env,
    cancelSignal: context.signal,
  });
  expect(status).toMatchObject({ state: "finished" });
  expect(status.tokens).toBeGreaterThan(0);
  const [before, after] = await packing.truth([box.repo, checkOut(box.repo, status.anchor, `${box.dir}/final`)]);
  expect(after).toBeLessThan(before);
});
