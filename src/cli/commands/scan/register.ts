import type { Register } from "../../command.ts";

export const registerScan: Register = (program, bind) => {
  bind(
    program
      .command("scan")
      .description("find the loops in a codebase that call a model, check the result and try again")
      .argument("[path]", "a folder or a file (default: the current folder)")
      .option("--rules <file>", "more rules, in YAML; can be repeated", (file, files: string[] = []) => [
        ...files,
        file,
      ]),
    async () => (await import("./scan.ts")).scanCommand,
  );
};
