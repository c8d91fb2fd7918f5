import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

export function git(cwd, ...args) {
  const identity = ["user.name=Benchmark", "user.email=benchmark@example.com", "commit.gpgSign=false"];
  return execFileSync("git", [...identity.flatMap((setting) => ["-c", setting]), ...args], { cwd, stdio: "pipe" })
    .toString()
    .replace(/\n$/, "");
}

function write(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** Makes a task's repository in `dir`. Its recorded patches go beside it, where an agent does not see them. */
export function lay(task, dir) {
  const [repo, patches] = [join(dir, "repo"), join(dir, "patches")];
  if (task.example) {
    cpSync(resolve(import.meta.dirname, "../../examples", task.example), repo, { recursive: true });
    cpSync(join(repo, "patches"), patches, { recursive: true });
    rmSync(join(repo, "patches"), { recursive: true });
  }
  for (const [name, text] of Object.entries(task.files ?? {})) write(join(repo, name), text);
  git(repo, "init", "--quiet", "--initial-branch=main");
  git(repo, "add", "--all");
  git(repo, "commit", "--quiet", "--message=Begin");
  for (const [index, [hypothesis, file, from, to]] of (task.edits ?? []).entries()) {
    write(join(repo, file), readFileSync(join(repo, file), "utf8").replace(from, to));
    write(join(patches, `${index + 10}.patch`), `Subject: ${hypothesis}\n\n${git(repo, "diff", "-U1")}\n`);
    git(repo, "checkout", "--quiet", "--", file);
  }
  return { repo, patches };
}

/** A copy of one commit's files. */
export function checkOut(repo, commit, folder) {
  git(repo, "worktree", "add", "--quiet", "--detach", folder, commit);
  return folder;
}
