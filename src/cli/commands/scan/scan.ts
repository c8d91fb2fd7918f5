import { resolve } from "node:path";
import { loadRules } from "../../../scan/rules.ts";
import { scan } from "../../../scan/scan.ts";
import type { Handler } from "../../command.ts";
import { formatScan } from "./table.ts";

export const scanCommand: Handler<{ rules?: string[] }> = {
  async run({ args: [path = "."], options, cwd }) {
    const rules = loadRules(options.rules?.map((file) => resolve(cwd, file)));
    const report = await scan(resolve(cwd, path), rules);
    return { json: report, text: formatScan(report) };
  },
};
