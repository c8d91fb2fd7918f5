import { work } from "../loop/work.ts";
import { runAt } from "../store/run.ts";

// Started by `perform`, with the run's lock on fd 3. It holds that until it exits.
const [root = "", gitDir = "", tag = ""] = process.argv.slice(2);
work(runAt({ root, gitDir }, tag)).then(() => process.exit());
