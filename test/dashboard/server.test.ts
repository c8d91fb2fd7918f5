import { once } from "node:events";
import { readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { chooseAddress } from "../../src/dashboard/network.ts";
import { project, startedRun } from "../support/run.ts";
import { send, serve } from "./support.ts";

const IN_CLAUDE = { env: { CLAUDE_CODE_SESSION_ID: "s1" } };

test("a request with no token, or a foreign Host or Origin, is refused", async () => {
  const run = await startedRun();
  const { url, origin, at, port } = await serve(run);
  for (const [method, path] of [
    ["GET", "/"],
    ["GET", "/main.js"],
    ["GET", "/view/runs/t"],
    ["GET", "/report/t"],
    ["POST", "/do/runs/t/pause"],
  ]) {
    const statusOf = async (to, headers) => (await send(to, { method, headers })).status;
    expect(await statusOf(origin + path)).toBe(401);
    expect(await statusOf(`${origin}${path}?token=${"0".repeat(32)}`)).toBe(401);
    for (const host of [`example.test:${port}`, `127.0.0.1.example.test:${port}`])
      expect(await statusOf(at(path), { host })).toBe(403);
    for (const foreign of ["http://example.test", "http://127.0.0.1:1", "null"])
      expect(await statusOf(at(path), { origin: foreign })).toBe(403);
  }
  expect((await run.json(["status"])).state).toBe("running");

  const { status, headers } = await send(url, { headers: { host: "localhost:9000", origin: "http://localhost:9000" } });
  expect(status).toBe(200);
  expect(headers).toMatchObject({ "referrer-policy": "no-referrer", "cache-control": "no-store" });
  expect(headers["content-security-policy"]).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
  const folder = join(run.env.DEEPLOOP_HOME, "dashboards");
  for (const name of readdirSync(folder)) expect(run.read(join(folder, name))).not.toContain(url.slice(-32));
});

test("a merge needs the exact commit, and a link that the model has not seen", async () => {
  const run = await startedRun();
  const { commit, anchor: earlier } = await run.attempt(70);
  await run.json(["finish"]);
  const [users, models] = [await serve(run), await serve(run, ["--port", "0"], IN_CLAUDE)];
  const order = { commit, squash: "false" };
  for (const path of ["runs/t/merge", "runs/t/answer", "questions/0123abcd", "allowlist/add"])
    expect((await models.act(path, order)).error.code).toBe("no_consent");
  expect(await models.view("runs/t/merge")).toMatch(/<fieldset[^>]*disabled/);
  const borrowed = `${users.origin}/do/runs/t/merge${new URL(models.url).search}`;
  expect((await fetch(borrowed, { method: "POST", body: new URLSearchParams(order) })).status).toBe(403);
  expect((await run.json(["dashboard", "--lan", "127.0.0.1"], IN_CLAUDE)).error.code).toBe("no_consent");

  expect((await users.act("runs/t/merge")).error.code).toBe("usage");
  expect((await users.act("runs/t/merge", { ...order, commit: earlier })).error.code).toBe("no_consent");
  expect(run.read("src/value")).toBe("100\n");
  expect((await users.act("runs/t/merge", order)).message).toContain("Merged");
  expect(run.read("src/value")).toBe("70\n");
});

test("it approves no plan, serves no other file, and outlives damaged records", async () => {
  const run = await startedRun();
  const { act, view, at } = await serve(run);
  await run.json(["revoke"]);
  for (const action of ["resume", "finish"]) expect((await act(`runs/t/${action}`)).error.code).toBe("not_approved");
  expect(await view("runs/t/plan")).toContain("deeploop approve --tag t");
  expect((await act("runs/t/steer", { text: "x".repeat(100_000) })).error.code).toBe("too_large");

  writeFileSync(join(run.dir, "private"), "not for the page");
  for (const [record, route] of [
    ["logs/0.log", "0"],
    ["journal.md", "journal"],
  ]) {
    rmSync(join(run.records, record));
    symlinkSync(join(run.dir, "private"), join(run.records, record));
    expect(await view(`runs/t/${route}`)).toContain("is a link to elsewhere");
  }
  expect(await view("runs/..%2F.deeploop%2Ft")).toContain("There is no run");
  expect((await send(at("/src/value"))).status).toBe(404);

  writeFileSync(join(run.records, "state.json"), "{");
  expect(await view("")).toMatch(/cannot be read.*not valid JSON/s);
});

test("a port in use is an error only if it was asked for", async () => {
  const box = project();
  const first = await serve(box, ["--port", "0"], { cwd: box.dir });
  await first.stop();
  const occupant = createServer().listen(first.port, "127.0.0.1");
  onTestFinished(() => occupant.close());
  await once(occupant, "listening");
  expect((await box.json(["dashboard", "--port", first.port])).error.code).toBe("port_taken");
  expect((await box.json(["dashboard", "--port", "70000"])).error.code).toBe("usage");
  const second = await serve(box, [], { cwd: box.dir });
  expect(second.port).not.toBe(first.port);
  expect(await second.view("")).toContain("Your loops");
});

// A second loopback address stands in for the network's.
test.skipIf(process.platform !== "linux")("--lan adds one address and a QR code (needs Linux's loopback)", async () => {
  const box = project();
  const plain = await serve(box);
  await expect(send(plain.url.replace("127.0.0.1", "127.0.0.2"))).rejects.toThrow("ECONNREFUSED");
  const server = box.cli(["dashboard", "--port", "0", "--lan", "127.0.0.2"]);
  onTestFinished(() => server.kill());
  const printed = String((await once(server.stdout, "data"))[0]);
  expect(printed).toMatch(/(^[█▀▄ ]{30,}\n){15}/m);
  const [local, network] = printed.match(/http:\S+/g);
  expect(network).toBe(local.replace("127.0.0.1", "127.0.0.2"));
  expect([(await send(local)).status, (await send(network)).status]).toEqual([200, 200]);
  expect((await send(new URL(network).origin)).status).toBe(401);
});

test("--lan picks a private address, and never all of them", () => {
  const having = (...addresses) => ({ eth: addresses.map((address) => ({ address })) });
  expect(chooseAddress(true, having("203.0.113.5", "172.17.0.1", "fe80::1", "192.168.1.9"))).toBe("192.168.1.9");
  expect(() => chooseAddress(true, having("127.0.0.1", "203.0.113.5"))).toThrow("no private IPv4 address");
  for (const named of ["0.0.0.0", "laptop"]) expect(() => chooseAddress(named, {})).toThrow("one IPv4 address");
});
