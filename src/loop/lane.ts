import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { stampOf } from "../checkouts/inventory.ts";
import { commitTree, updateRef } from "../git/commits.ts";
import { type GitOptions, git, runGit } from "../git/git.ts";
import { type Differences, differences, writeTree } from "../git/snapshot.ts";
import { fillSubmodules } from "../git/submodules.ts";
import { gitIn, linkWorktree, type Worktree, within, worktreeAt } from "../git/worktree.ts";
import { readNote, writeNote } from "../store/files.ts";
import { appendJournal } from "../store/journal.ts";
import type { Run } from "../store/run.ts";
import { retain } from "./refs.ts";

interface LaneNote {
  /** The commit that the lane was last reset to, and its tree. */
  base: string;
  tree: string;
  /** What `bring` copied, and the ignored paths that set-up made. Whatever the ignore rules become, none is an edit. */
  own: string[];
  /** Other files that set-up or `exec` made, with their stamps. One is an edit once it has been written again. */
  traces: Record<string, string>;
  /** Ignored paths that have been seen, so that a new one is named once. */
  ignored: string[];
  /** The key of the last set-up; empty once the first has begun. */
  setup: string | null;
  /** The ref of edits that were undone unmeasured, until the next experiment. */
  saved?: string;
  /** The hypothesis of an agent's finished change, until the lane is reset. */
  proposed?: string;
  /** The candidate whose row is being written, and the snapshot that it came from. */
  recording?: { commit: string; tree: string };
}

export interface Snapshot {
  base: string;
  tree: string;
  edited: boolean;
  /** New files that an ignore rule kept out. */
  ignored: string[];
}

/**
 * A worktree in which a model edits. The engine reads it through an index of its own, so that whatever the model
 * stages, commits or checks out, a snapshot is the whole difference from where the lane began.
 */
export class Lane {
  readonly run: Run;
  readonly worktree: Worktree;
  /** The run's own worktree, on its branch. Any others are detached. */
  readonly main: boolean;
  private readonly index: string;
  private readonly noteFile: string;
  private readonly git: GitOptions;

  constructor(run: Run, name?: string) {
    this.run = run;
    this.main = name === undefined;
    const [id, path] = this.main
      ? [run.tag, run.worktree]
      : [`${run.tag}+lane${name}`, join(run.dir, "lanes", `${name}`)];
    this.worktree = worktreeAt(run.gitDir, id, path);
    this.index = join(run.mirror, `deeploop-${name ?? "main"}.index`);
    this.noteFile = join(run.mirror, `lane-${name ?? "main"}.json`);
    this.git = within(this.worktree, this.index);
  }

  get path(): string {
    return this.worktree.path;
  }

  get note(): LaneNote {
    return { base: "", tree: "", own: [], traces: {}, ignored: [], setup: null, ...readNote<LaneNote>(this.noteFile) };
  }

  remember(fields: Partial<LaneNote>): void {
    writeNote(this.noteFile, { ...this.note, ...fields });
  }

  get whole(): boolean {
    return this.note.base !== "" && [this.index, join(this.worktree.admin, "HEAD"), this.path].every(existsSync);
  }

  /** Makes the worktree at `anchor` if any part of it is missing. One that is whole keeps its edits. */
  async open(anchor: string): Promise<void> {
    const [present, known] = [existsSync(this.path), this.note.base !== "" && existsSync(this.index)];
    const registered = existsSync(join(this.worktree.admin, "HEAD"));
    if (!present) rmSync(this.noteFile, { force: true });
    await linkWorktree(this.worktree, anchor);
    if (present && known) return registered ? undefined : this.publish(this.note.base);
    rmSync(this.index, { force: true });
    if (readdirSync(this.path).length > 1) {
      await gitIn(this.worktree, ["read-tree", anchor], this.index);
      await this.reset(anchor);
    } else {
      const [tree] = await Promise.all([this.treeOf(anchor), this.readTree(anchor)]);
      await this.settle(anchor, { tree });
    }
  }

  /** The model's edits: what differs from the index, less what deeploop itself put there. */
  async differences(options = this.git): Promise<Differences> {
    const found = await differences(this.path, options);
    const { own, traces } = this.note;
    const owned = new Set(own);
    const isOwn = (path: string): boolean => path !== "." && (owned.has(path) || isOwn(dirname(path)));
    const isTrace = (path: string): boolean =>
      Object.hasOwn(traces, path) && traces[path] === stampOf(this.worktree, path);
    return { ...found, untracked: found.untracked.filter((path) => !isOwn(path) && !isTrace(path)) };
  }

  /** Whether there may be something to measure. Needs no lock. */
  async hasEdits(): Promise<boolean> {
    if (!this.whole) return true;
    const [{ changed, untracked }, staged] = await Promise.all([
      this.differences({ ...this.git, env: { ...this.git.env, GIT_OPTIONAL_LOCKS: "0" } }),
      runGit(this.path, ["diff-index", "--cached", "--quiet", this.note.base], { ...this.git, allow: [1] }),
    ]);
    return changed.length + untracked.length > 0 || staged.exitCode !== 0;
  }

  /** Records the files as a tree. */
  async snapshot(): Promise<Snapshot> {
    const { changed, untracked, ignored } = await this.differences();
    const note = this.note;
    const tree = await writeTree(this.path, [...changed, ...untracked], this.git);
    const seen = new Set(note.ignored);
    const unseen = ignored.filter((path) => !seen.has(path));
    if (unseen.length > 0) this.remember({ ignored });
    return { base: note.base, tree, edited: tree !== note.tree, ignored: unseen };
  }

  /** Resets the files to `commit`. Any edit but the snapshot `measured` is first saved to a ref, which is returned. */
  async reset(commit: string, measured?: string): Promise<string | undefined> {
    const [{ base, tree, edited }, wanted] = await Promise.all([this.snapshot(), this.treeOf(commit)]);
    const saved = edited && tree !== measured && tree !== wanted ? await this.save(tree, base || commit) : undefined;
    if (tree !== wanted) await this.readTree(commit);
    await this.settle(commit, { tree: wanted, ...(measured !== undefined && { saved }) });
    return saved;
  }

  /** Puts tracked files back as the index has them. Any that may hold edits are first saved to a ref. */
  async restore(paths: string[], mayBeEdit: (path: string) => boolean): Promise<void> {
    if (paths.length === 0) return;
    if (paths.some(mayBeEdit)) {
      const index = `${this.index}.saving`;
      cpSync(this.index, index);
      await this.save(await writeTree(this.path, paths, within(this.worktree, index)), this.note.base);
      rmSync(index);
    }
    await git(this.path, ["checkout-index", "--force", "-z", "--stdin"], { ...this.git, input: paths.join("\0") });
  }

  async treeOf(commit: string): Promise<string> {
    const { base, tree } = this.note;
    return base === commit ? tree : git(this.run.root, ["rev-parse", `${commit}^{tree}`]);
  }

  private async save(tree: string, parent: string): Promise<string> {
    const commit = await commitTree(this.run.root, tree, [parent], "Edits that were not measured");
    const saved = await retain(this.run, "saved", commit);
    appendJournal(this.run, `- **Edits that were not measured** are saved as \`${saved}\`.`);
    this.remember({ saved });
    return saved;
  }

  private readTree(commit: string): Promise<string> {
    return gitIn(this.worktree, ["read-tree", "--reset", "-u", "--no-recurse-submodules", commit], this.index);
  }

  /** Takes `commit`, which the files now match, as where the lane began. */
  private async settle(commit: string, fields: Partial<LaneNote>): Promise<void> {
    await this.publish(commit);
    await fillSubmodules(this.path, this.run.root, { force: false });
    this.remember({ ...fields, base: commit, proposed: undefined, recording: undefined });
  }

  /** Shows the model's own git commands a clean checkout of `commit`. */
  private async publish(commit: string): Promise<void> {
    const [index, branch] = [join(this.worktree.admin, "index"), `refs/heads/${this.run.branch}`];
    // Git takes an index's own time to tell which entries it cannot trust.
    cpSync(this.index, `${index}.next`, { preserveTimestamps: true });
    renameSync(`${index}.next`, index);
    if (!this.main) return void (await gitIn(this.worktree, ["update-ref", "--no-deref", "HEAD", commit]));
    // Most often both are right already, which a file tells sooner than git does.
    const holds = (file: string, line: string): boolean =>
      existsSync(file) && readFileSync(file, "utf8") === `${line}\n`;
    if (!holds(join(this.run.gitDir, branch), commit)) await updateRef(this.run.root, branch, commit);
    if (!holds(join(this.worktree.admin, "HEAD"), `ref: ${branch}`))
      await gitIn(this.worktree, ["symbolic-ref", "HEAD", branch]);
  }
}

/** The run's own worktree, and every other lane that it has had. */
export function lanesOf(run: Run): Lane[] {
  const folder = join(run.dir, "lanes");
  return [undefined, ...(existsSync(folder) ? readdirSync(folder) : [])].map((name) => new Lane(run, name));
}
