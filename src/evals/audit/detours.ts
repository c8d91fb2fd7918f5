import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, relative } from "node:path";
import { fields, git } from "../../git/git.ts";

/** In a container the root may be "/app", which "./app" and "src/app" do not name, though "-I/app" does. */
const INSIDE_A_PATH = /(?<!\s-)[\w.@~})-]$/;

export interface Surroundings {
  /** The user's own checkout, and the engine's. */
  root: string;
  checkout: string;
  /** The files in scope, and the plan's commands. */
  scope: string[];
  commands: string[];
}

/** Ways by which a command in the engine's checkout would reach the user's copy of the code, each with its cure. */
export async function findDetours(where: Surroundings): Promise<string[]> {
  const { root, checkout, scope, commands } = where;
  const holdsScope = (place: string): boolean => {
    const inner = relative(root, place);
    return inner === "" || scope.some((path) => `${path}/`.startsWith(`${inner}/`));
  };
  const mention = (text: string): string | undefined =>
    text
      .split(root)
      .flatMap((rest, index, parts) =>
        index > 0 && !INSIDE_A_PATH.test(String(parts[index - 1]).slice(-3)) ? rest : [],
      )
      .map((rest) => root + (/^[^\s"'`:;,)]*/.exec(rest)?.[0] ?? ""))
      .find((place) => holdsScope(place) || scope.some((path) => join(root, path).startsWith(`${place}.`)));

  const links = packageEntries(checkout, scope)
    .filter((entry) => existsSync(entry) && holdsScope(realpathSync(entry)))
    .map(
      (entry) =>
        `${relative(checkout, entry)} is a link to ${realpathSync(entry)}. Have "setup" install the dependencies, as \`npm ci\` does, instead of linking yours`,
    );
  const installs = sitePackages(where)
    .flatMap((folder) => entriesOf(folder).filter((file) => /(\.pth|\.egg-link|__editable__.*\.py)$/.test(file)))
    .filter((file) => mention(readFileSync(file, "utf8")))
    .map(
      (file) =>
        `${file} is an editable install of your copy. Have "setup" make a virtual environment in the checkout, or begin the command with PYTHONPATH=. (or src)`,
    );
  const variables = ["PYTHONPATH", "NODE_PATH"]
    .filter((name) => mention(process.env[name] ?? ""))
    .map((name) => `$${name} names your copy. Set it in the command, to a relative path`);
  const naming = fields(await git(checkout, ["grep", "-IlzF", "-e", root, "--", ":!*.md"], { allow: [1] }));
  const texts = [
    ...commands.map((command) => [`the command \`${command}\``, command] as const),
    ...naming.map((file) => [file, readFileSync(join(checkout, file), "utf8")] as const),
  ];
  const absolute = texts
    .filter(([, text]) => mention(text))
    .map(([name, text]) => `${name} uses the absolute path ${mention(text)}. Make it relative`);
  return [...links, ...installs, ...variables, ...absolute];
}

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** What is at the top of the checkout, and in each node_modules at or above a file in scope. */
function packageEntries(checkout: string, scope: string[]): string[] {
  const folders = new Set(["."]);
  for (const path of scope)
    for (let above = dirname(path); !folders.has(above); above = dirname(above)) folders.add(above);
  const packages = [...folders].flatMap((folder) => entriesOf(join(checkout, folder, "node_modules")));
  return [...entriesOf(checkout), ...packages.flatMap((entry) => (/\/@[^/]+$/.test(entry) ? entriesOf(entry) : entry))];
}

/** The package folders of each Python that the commands could start. */
function sitePackages({ checkout, commands }: Surroundings): string[] {
  const named = commands.flatMap((command) => command.match(/\/[^\s"']+(?=\/bin\/)/g) ?? []);
  const onPath = (process.env.PATH ?? "").split(delimiter).map(dirname);
  const prefixes = new Set([...entriesOf(checkout), ...named, ...onPath, join(homedir(), ".local")]);
  return [...prefixes]
    .flatMap((prefix) => entriesOf(join(prefix, "lib")).filter((folder) => /\/python3[^/]*$/.test(folder)))
    .flatMap((folder) => [join(folder, "site-packages"), join(folder, "dist-packages")]);
}
