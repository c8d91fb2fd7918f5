import type { Register } from "../../command.ts";
import { selecting, wholeNumber } from "../loop/register.ts";

export const registerDashboard: Register = (program, bind) => {
  bind(
    program
      .command("dashboard")
      .description("Watch and steer in a browser, until Ctrl-C")
      .option("--port <n>", "the port, or 0 for any (default: the last one used here)", wholeNumber)
      .option("--lan [address]", "also listen on the local network, and print a QR code")
      .option("--revoke", "make the links that were printed earlier stop working"),
    () => import("./dashboard.ts"),
  );
  bind(
    selecting(program.command("report"))
      .description("Write a run's report: one HTML file, and Markdown for a pull request")
      .option("--out <folder>", "where to write it (default: beside the run's records)"),
    () => import("./report.ts"),
  );
};
