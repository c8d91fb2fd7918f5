import { closeSync } from "node:fs";
import { work } from "../loop/work.ts";
import { runAt } from "../store/run.ts";

// Started by `perform`, with the run's lock on fd 3. Closing that frees the caller sooner than exiting does.
const [root = "", gitDir = "", tag = ""] = process.argv.slice(2);
work(runAt({ root, gitDir }, tag)).then(() => {
  closeSync(3);
  process.exit();
});
