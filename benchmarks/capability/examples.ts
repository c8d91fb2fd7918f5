import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { seededRandom } from "../../src/verdict/random.ts";

/** The examples as tasks. Each `truth` takes the folders of the base and the final commit, and gives a figure for both. */

export const search = {
  example: "search",
  hidden: "ms on other texts, results checked",
  async truth(folders) {
    const random = seededRandom(7);
    const word = () => Math.floor(random() ** 3 * 400 + 36 ** 3).toString(36);
    const texts = (count, words) => Array.from({ length: count }, () => Array.from({ length: words }, word).join(" "));
    const [documents, queries] = [texts(150, 12), texts(100, 2)];
    const modules = await Promise.all(folders.map((folder) => import(join(folder, "src/search.js"))));
    const [fastest, results] = [[Infinity, Infinity], []];
    for (const side of [0, 1, 1, 0, 0, 1]) {
      const began = performance.now();
      const find = modules[side].createSearch(documents);
      results[side] = queries.map((query) => find(query));
      fastest[side] = Math.min(fastest[side], performance.now() - began);
    }
    return isDeepStrictEqual(...results) ? fastest : [fastest[0], NaN];
  },
};

export const coverage = {
  example: "auth-coverage",
  hidden: "% of broken returns and throws that a test notices",
  truth: (folders) =>
    folders.map((cwd) => {
      const files = readdirSync(join(cwd, "src/auth")).map((name) => join(cwd, "src/auth", name));
      const noticed = files.flatMap((file) => {
        const text = readFileSync(file, "utf8");
        return [...text.matchAll(/\b(return|throw) .*;$/gm)].map(({ 0: statement, index }) => {
          writeFileSync(file, `${text.slice(0, index)}return "broken";${text.slice(index + statement.length)}`);
          const { status } = spawnSync(process.execPath, ["--test"], { cwd, timeout: 60_000 });
          writeFileSync(file, text);
          return status !== 0;
        });
      });
      return (100 * noticed.filter(Boolean).length) / noticed.length;
    }),
};

/** Written and labelled by a model. */
const TICKETS = {
  billing: ["I was charged twice", "Please send last month's invoice", "My card was declined", "The total is too high"],
  shipping: ["Where is my parcel?", "The courier never rang", "Tracking has not moved", "Do you ship to Malta?"],
  account: ["I forgot my password", "Change the email on my account", "My login is blocked", "Delete my profile"],
  returns: ["It arrived broken", "I would like a refund", "Can I exchange it for blue?", "The shoes do not fit"],
};

export const prompt = {
  example: "system-prompt",
  hidden: "% right on other tickets",
  truth: (folders) =>
    folders.map((cwd) => {
      writeFileSync(join(cwd, "eval/hidden.json"), JSON.stringify(TICKETS));
      const { stdout } = spawnSync(process.execPath, ["eval/accuracy.mjs", "hidden"], { cwd, encoding: "utf8" });
      return Number(/accuracy=(\S+)/.exec(stdout)?.[1]);
    }),
};
