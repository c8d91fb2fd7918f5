import { cpSync, lstatSync, mkdtempSync, realpathSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, sep } from "node:path";
import { quote } from "shell-quote";
import { DeeploopError } from "../../base/errors.ts";
import { packageRoot } from "../../base/package.ts";
import { clip } from "../../breaker/text.ts";
import { fields, runGit } from "../../git/git.ts";
import { runCommand } from "../../shell/command.ts";
import type { Demo } from "./catalogue.ts";
import type { Bench } from "./tools.ts";

const CHECK_SECONDS = 120;

/** The agents work in a copy, so the user's own files are safe from them. */
export async function setUpBench(demo: Demo, own: { repo?: string; check?: string }): Promise<Bench> {
  const example = join(packageRoot, "examples", "breaker", demo.name);
  if (own.repo !== undefined && !statSync(own.repo, { throwIfNoEntry: false })?.isDirectory()) {
    throw new DeeploopError("no_folder", `${own.repo} is not a folder.`);
  }
  const source = realpathSync(own.repo ?? example);
  const ignored = own.repo === undefined ? new Set() : await ignoredIn(source);
  const root = realpathSync(mkdtempSync(join(tmpdir(), "deeploop-breaker-")));
  // A link could lead a write out of the copy.
  const wanted = (path: string): boolean => {
    const stats = lstatSync(path);
    return (stats.isFile() || stats.isDirectory()) && basename(path) !== ".git" && !ignored.has(path);
  };
  cpSync(source, root, { recursive: true, filter: wanted });
  // The demo's check runs from the package, where no agent can rewrite it.
  const builtIn =
    own.repo === undefined && demo.check ? quote([process.execPath, join(example, demo.check)]) : undefined;
  const command = own.check ?? builtIn;
  if (command === undefined) return { root };
  return {
    root,
    async check() {
      const { output, exitCode } = await runCommand(command, { cwd: root, timeout: CHECK_SECONDS });
      return { output: clip(output, 4000), error: exitCode !== 0 };
    },
  };
}

/** Ignored files are often secrets, and what the agents read goes to the model. */
async function ignoredIn(folder: string): Promise<Set<string>> {
  const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const { stdout } = await runGit(folder, args, { allow: [128] });
  return new Set(fields(stdout).map((path) => folder + sep + path.replace(/\/$/, "")));
}
