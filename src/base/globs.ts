import picomatch from "picomatch";

/** Whether a path from the repository's root matches any of the globs. A folder's name stands for all that it holds. */
export function matcher(globs: readonly string[]): (path: string) => boolean {
  const bare = globs.map((glob) => glob.replace(/^\.?\/|\/$/g, "")).map((glob) => (/^\.?$/.test(glob) ? "**" : glob));
  const matches = picomatch([...bare, ...bare.map((glob) => `${glob}/**`)], { dot: true });
  // A name such as "app/[id].ts" also stands for itself.
  return (path) => matches(path) || bare.some((name) => `${path}/`.startsWith(`${name}/`));
}
