import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Owner } from "../checkouts/places.ts";
import { git } from "../git/git.ts";
import { homeFolder } from "../store/home.ts";
import { tryAcquire } from "../store/lock.ts";
import type { Bundle } from "./bundle.ts";

const TIPS = 30;

/** A worker's own bare repository. A worker that starts again finds it, and its built checkouts, as they were. */
export class Depot implements Owner {
  readonly tag = "worker";
  readonly gitDir: string;
  private readonly folder: string;

  /** Takes the first of the plan's depots that no other process holds, for the life of this one. */
  constructor(planHash: string) {
    const folderAt = (place: number): string => homeFolder("workers", `${planHash.slice(0, 12)}-${place}`);
    let place = 1;
    while (!tryAcquire(join(folderAt(place), "lock"))) place++;
    this.folder = folderAt(place);
    this.gitDir = join(this.folder, "commits.git");
  }

  /** Makes ready for the commits of the run that began at `root`, and returns the latest that are here. */
  async open(root: string): Promise<string[]> {
    if (!existsSync(this.gitDir)) {
      const [draft, format] = [join(this.folder, "draft.git"), root.length === 64 ? "sha256" : "sha1"];
      rmSync(draft, { recursive: true, force: true });
      await git(this.folder, ["init", "--quiet", "--bare", `--object-format=${format}`, draft]);
      renameSync(draft, this.gitDir);
    }
    const latest = ["--sort=-committerdate", `--count=${TIPS}`, "--format=%(objectname)"];
    return (await this.git(["for-each-ref", ...latest, `refs/deeploop/${root}`])).split("\n").filter(Boolean);
  }

  async receive(root: string, { commits, content }: Bundle): Promise<void> {
    const [file, shallow] = [join(this.folder, "incoming.bundle"), join(this.gitDir, "shallow")];
    writeFileSync(file, content);
    if (!existsSync(shallow) || !readFileSync(shallow, "utf8").includes(root)) appendFileSync(shallow, `${root}\n`);
    await this.git(["bundle", "unbundle", file]);
    rmSync(file);
    const updates = commits.map((commit) => `update refs/deeploop/${root}/${commit} ${commit}\n`);
    await this.git(["update-ref", "--stdin"], updates.join(""));
  }

  /** Each bundle leaves a pack. This joins them when there are many, and never in the background of a measurement. */
  async compact(): Promise<void> {
    await this.git(["-c", "gc.autoDetach=false", "gc", "--auto", "--quiet"]);
  }

  private git(args: string[], input?: string): Promise<string> {
    return git(this.folder, args, { env: { GIT_DIR: this.gitDir }, input });
  }
}
