import { existsSync, lstatSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { LimitFunction } from "p-limit";
import { matcher } from "../base/globs.ts";
import type { Observation } from "../evals/types.ts";
import { fillSubmodules } from "../git/submodules.ts";
import { gitIn, linkWorktree, type Worktree } from "../git/worktree.ts";
import type { Plan } from "../plan/schema.ts";
import { readNote, writeNote } from "../store/files.ts";
import { fingerprint, type Inventory, removeOthers, touchedIn, untrackedIn } from "./inventory.ts";
import { NOTHING_TO_DO, runStep, setUp, setupKey } from "./setup.ts";

/** What set-up or a build left in the checkout. */
interface Mark {
  key: string;
  paths: string[];
  fingerprint: string;
}

export interface CheckoutOptions {
  plan: Plan;
  /** The folder that ignored files and submodules come from. */
  source: string;
  progress(text: string): void;
  signal?: AbortSignal;
}

/** A reused folder in which a commit is measured. It never shows one measurement what another left behind. */
export class Checkout {
  readonly worktree: Worktree;
  private readonly options: CheckoutOptions;
  private readonly isCache: (path: string) => boolean;
  private readonly marks: { setup?: Mark; build?: Mark };
  /** Nothing has run here since the folder last matched its build. */
  private pristine = false;

  constructor(worktree: Worktree, options: CheckoutOptions) {
    this.worktree = worktree;
    this.options = options;
    this.isCache = options.plan.cache.length > 0 ? matcher(options.plan.cache) : () => false;
    const present = existsSync(join(worktree.path, ".git")) && existsSync(worktree.admin);
    this.marks = present ? { setup: readNote(this.markFile("setup")), build: readNote(this.markFile("build")) } : {};
  }

  holds(commit: string): boolean {
    return this.marks.build?.key === this.buildKey(commit);
  }

  /**
   * Makes the folder hold `commit` exactly as its build left it. The observation is that of set-up or the build, for
   * which checkouts take turns.
   */
  async place(commit: string, inTurn: LimitFunction): Promise<Observation> {
    await linkWorktree(this.worktree, commit);
    if (this.holds(commit) && (this.pristine || (await this.sweep()))) return NOTHING_TO_DO;
    this.mark("build", undefined);
    this.pristine = false;
    await this.switchTo(commit);
    const [key, untracked] = await Promise.all([setupKey(this.worktree, this.options.plan), this.untracked()]);
    return inTurn(() => this.build(commit, key, untracked));
  }

  private async build(commit: string, key: string, found: Inventory): Promise<Observation> {
    const prepared = await this.restoreSetup(commit, key, found);
    if (!("inventory" in prepared)) return prepared;

    const { plan, progress, signal } = this.options;
    if (plan.build) progress("Building");
    const built = await runStep("build", this.worktree.path, plan, signal);
    if (!built.ok) return built;
    const [untracked, touched] = plan.build ? await this.survey() : [prepared.inventory, new Map()];
    const paths = [...untracked.keys()].filter((path) => !prepared.inventory.has(path));
    this.mark("build", { key: this.buildKey(commit), paths, fingerprint: fingerprint(untracked, touched) });
    this.pristine = true;
    return built;
  }

  /** Runs something in the folder, after which it is swept before its next use. */
  use<T>(work: (folder: string) => Promise<T>): Promise<T> {
    this.pristine = false;
    return work(this.worktree.path);
  }

  /** Removes what was made since the build. False if something older was altered, so that it must be built again. */
  private async sweep(): Promise<boolean> {
    const [untracked, touched] = await this.survey();
    const known = new Set([this.marks.setup?.paths ?? [], this.marks.build?.paths ?? []].flat());
    const left = removeOthers(this.worktree, untracked, (path) => known.has(path));
    this.pristine = fingerprint(left, touched) === this.marks.build?.fingerprint;
    return this.pristine;
  }

  /** Leaves only what set-up made, and runs set-up again if that was altered or a lockfile changed. */
  private async restoreSetup(
    commit: string,
    key: string,
    untracked: Inventory,
  ): Promise<{ inventory: Inventory } | Observation> {
    const { plan, source, progress, signal } = this.options;
    const { setup } = this.marks;
    const known = new Set(setup?.paths);
    const left = removeOthers(this.worktree, untracked, (path) => known.has(path));
    if (setup?.key === key && setup.fingerprint === fingerprint(left)) return { inventory: left };

    const why =
      setup?.key === key ? ` again, as ${this.alteredSince(setup)} changed since. "cache" can exempt a path` : "";
    this.mark("setup", undefined);
    removeOthers(this.worktree, left, () => false);
    if (plan.setup) progress(`Running set-up${why}`);
    const result = await setUp(this.worktree, source, plan, signal);
    if (!result.ok) return result;
    if (plan.setup) await this.switchTo(commit);
    const inventory = await this.untracked();
    this.mark("setup", { key, paths: [...inventory.keys()], fingerprint: fingerprint(inventory) });
    return { inventory };
  }

  private alteredSince({ paths }: Mark): string {
    const timeOf = (file: string): number => lstatSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    const marked = timeOf(this.markFile("setup"));
    // A folder comes before what it holds, and changes with it.
    return paths.findLast((path) => timeOf(join(this.worktree.path, path)) > marked) ?? "one of its files";
  }

  private async switchTo(commit: string): Promise<void> {
    await gitIn(this.worktree, ["checkout", "--quiet", "--force", "--no-recurse-submodules", "--detach", commit]);
    await fillSubmodules(this.worktree.path, this.options.source, { force: true });
  }

  private untracked(): Promise<Inventory> {
    return untrackedIn(this.worktree, this.isCache);
  }

  private survey(): Promise<[Inventory, Inventory]> {
    return Promise.all([this.untracked(), touchedIn(this.worktree)]);
  }

  private buildKey(commit: string): string {
    const { setup, build, bring, cache } = this.options.plan;
    return JSON.stringify([commit, setup, build, bring, cache]);
  }

  private markFile(step: "setup" | "build"): string {
    return `${this.worktree.path}.${step}.json`;
  }

  private mark(step: "setup" | "build", mark: Mark | undefined): void {
    this.marks[step] = mark;
    if (mark) writeNote(this.markFile(step), mark);
    else rmSync(this.markFile(step), { force: true });
  }
}
