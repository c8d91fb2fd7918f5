import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

test("the demo optimises a copy of the example with no consent, and says what is recorded", {
  timeout: 900_000,
}, async () => {
  const box = sandbox();
  const { stdout, stderr } = await box.cli(["demo", "--json"], { cwd: box.dir, env: { TMPDIR: box.dir } });
  const { state, final, repository } = JSON.parse(stdout);

  expect(stderr).toContain("Recorded patches stand in for the model");
  expect(stderr).toMatch(/#2 crash[\s\S]*#5 rejected/);
  expect(state).toBe("finished");
  expect(final.final).toBeLessThan(final.baseline);
  expect(repository.startsWith(box.dir)).toBe(true);
});
