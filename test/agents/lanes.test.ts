import { expect, test } from "vitest";
import { awaiting, project, SUM, until } from "./project.ts";

/** Lanes 1 and 2 both edit the base before either is measured. Later turns run `later`. */
function race(first, second, later = "true") {
  const meet = `touch "$HOME/$DEEPLOOP_LANE"; ${awaiting("$HOME/1")}; ${awaiting("$HOME/2")}`;
  const opening = `${meet}; if [ "$DEEPLOOP_LANE" = 1 ]; then ${first}; else ${second}; fi`;
  return ["--lanes", "2", "--agent-command", `if [ -e "$HOME/$DEEPLOOP_LANE" ]; then ${later}; else ${opening}; fi`];
}

test("two changes that each win alone but lose together are not both kept", async () => {
  const command = `if grep -qx 90 src/a && grep -qx 90 src/b; then echo 500; else ${SUM}; fi`;
  const box = project({ metric: { command } });
  const status = await box.json([...box.begin, ...box.offer(["a", "a", 90], ["b", "b", 90]), "--lanes", "2"]);

  const [kept, lost] = box.rows();
  expect([kept, lost]).toMatchObject([{ status: "keep" }, { status: "discard", value: "500", anchor: kept.commit }]);
  expect(status).toMatchObject({ experiments: 2, best: 290 });
});

test("a winner whose anchor has moved is rebased, and both gains are on the branch", async () => {
  const box = project({ limits: { experiments: 2 } });
  const status = await box.json([...box.begin, ...race("echo 90 > src/a", "echo 80 > src/b")]);

  const [first, second] = box.rows();
  expect(second).toMatchObject({ status: "keep", value: "270", anchor: first.commit });
  expect(box.git("rev-list", "main..deeploop/t").split("\n")).toEqual([second.commit, first.commit]);
  expect(status.final).toMatchObject({ baseline: 300, final: 270 });
});

test("a conflict goes back to its agent, and adds no row", async () => {
  const box = project({ limits: { experiments: 2 } });
  const remake = 'if grep -q "conflicts with it in src/a"; then echo 10 > src/a; echo remade; fi';
  await box.json([...box.begin, ...race("echo 90 > src/a", "echo 80 > src/a", remake)]);
  expect(box.rows()).toMatchObject([{ status: "keep" }, { status: "keep", hypothesis: "remade", value: "210" }]);
});

test("the same losing change from two lanes is one row", async () => {
  const box = project();
  await box.json([...box.begin, ...race("echo 110 > src/a", "echo 110 > src/a")]);
  expect(box.rows()).toMatchObject([{ status: "discard" }]);
});

test("each agent is told what the others are trying", async () => {
  const box = project({ limits: { experiments: 3 } });
  const announce = `echo "Trying: a wild idea"; ${awaiting("$HOME/heard")}; echo 101 > src/a`;
  const listen = 'grep -q "^- a wild idea" && touch "$HOME/heard"; echo "$$" > src/b; echo listened';
  const command = `if [ "$DEEPLOOP_LANE" = 1 ]; then ${announce}; else ${listen}; fi`;
  await box.json([...box.begin, "--lanes", "2", "--agent-command", command, "--agent-timeout", "60s"]);
  expect(box.rows().map(({ hypothesis }) => hypothesis)).toContain("Trying: a wild idea");
});

test("timed measurements never overlap, and lanes stop exactly at the limit", async () => {
  const alone = 'mkdir "$HOME/busy" || touch "$HOME/overlap"; sleep 0.02; rmdir "$HOME/busy"; grep -qx 100 src/a';
  const box = project({ metric: { command: alone, wall_time: true, budget: "0.2s" }, limits: { experiments: 5 } });
  const command = `deeploop exec -- metric > /dev/null; echo "$$" > "src/lane$DEEPLOOP_LANE"`;
  expect(await box.json([...box.begin, "--lanes", "4", "--agent-command", command])).toMatchObject({ experiments: 5 });
  expect(() => box.read("../home/overlap")).toThrow("ENOENT");
});

test("a driver that is killed after each row loses no lane's change, and doubles none", async () => {
  const names = ["a", "b", "c", "d", "e", "f"];
  const box = project({}, Object.fromEntries(names.map((name) => [`src/${name}`, "100\n"])));
  const offered = [...box.offer(...names.map((name, index) => [name, name, index % 2 ? 110 : 90])), "--lanes", "3"];
  const again = ["run", "--tag", "t", ...offered];
  for (let args = [...box.begin, ...offered]; box.rows().length < names.length - 1; args = again) {
    const [before, { child }] = [box.rows().length, box.launch(args)];
    await until(() => box.rows().length > before);
    child.kill("SIGKILL");
    await child;
  }
  expect(await box.json(again)).toMatchObject({ state: "finished", best: 570 });
  expect(
    box
      .rows()
      .map(({ hypothesis }) => hypothesis)
      .sort(),
  ).toEqual(names);
});
